"""Traced programs, the client and `afterword import`, against the real server."""

import gzip
import json
import random
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from afterword.client import Client
from afterword.formats.conversations.traces import protobuf_logs, protobuf_spans, trace_conversation
from tests.formats.conversations.live import INPUT_TOKENS, OUTPUT_TOKENS, RECIPES, STORY, run_program, story
from tests.formats.conversations.reading import to_conversation
from tests.formats.conversations.samples import FLAGGED
from tests.formats.conversations.spans import chat, export
from tests.support.http import LoopbackServer, Response, wait_for
from tests.support.judge import ScriptedJudge
from tests.support.samples import RUBRIC
from tests.support.server import Server


@pytest.fixture(scope="module")
def server(tmp_path_factory, template):
    with ScriptedJudge() as judge:
        env = judge.env | {"AFTERWORD_TRACE_QUIET_SECONDS": "1"}
        with Server(tmp_path_factory.mktemp("server"), env, template=template) as running:
            running.judge = judge
            yield running


@pytest.fixture(autouse=True)
def environment(server, monkeypatch):
    monkeypatch.setenv("AFTERWORD_URL", server.url)
    monkeypatch.setenv("AFTERWORD_API_KEY", server.key)


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_traced_program_is_graded_with_only_environment_variables(server, recipe):
    def relay(request):
        """Keeps a copy of the spans, since a program takes seconds to run."""
        headers = {name: value for name, value in request.headers.items() if name != "Transfer-Encoding"}
        reply = httpx2.post(server.url + request.path, content=request.body, headers=headers)
        statuses.add(reply.status_code)
        return Response(reply.content, reply.status_code, {"Content-Type": reply.headers["Content-Type"]})

    program, variables = RECIPES[recipe]
    packed, statuses = recipe in ("pydantic_ai", "google_adk_logs"), set()
    with LoopbackServer(relay) as collector:
        run_program(
            program,
            collector.url,
            OTEL_EXPORTER_OTLP_HEADERS=f"Authorization=Bearer%20{server.key}",
            OTEL_EXPORTER_OTLP_COMPRESSION="gzip" if packed else "none",
            OTEL_SERVICE_NAME=recipe,
            OTEL_RESOURCE_ATTRIBUTES=f"afterword.agent.id={recipe}",
            **variables,
        )
    assert statuses == {200}

    def graded_whole():
        """On a slow machine, the first turn is graded before the second arrives."""
        return [e for e in server.graded(recipe, 1) if e["grade_step"] == 1 and not e["outdated"]]

    [evaluation] = wait_for(graded_whole, 120)
    assert (evaluation["grade_step"], evaluation["tool_failures"][0]["tool"]) == (1, "find_order")
    stored = server.api.get(f"/agents/{recipe}/conversations/{evaluation['interaction_id']}").json()
    conversation = to_conversation(stored)
    assert story(conversation) == STORY
    assert conversation.agent_version == "v1"  # Not the framework's own version.
    replies = [message for message in conversation.messages if message.role == "assistant"]
    assert {message.name for message in replies} == {None if recipe == "anthropic" else "support"}
    for stats in (message.turn_stats for message in replies):
        assert (stats.input_tokens, stats.output_tokens) == (INPUT_TOKENS, OUTPUT_TOKENS)
        assert stats.latency_ms is not None
        assert 0 < stats.cost_usd < 0.001

    twice = []
    for request in collector.requests * 2:
        read = protobuf_logs if request.path == "/v1/logs" else protobuf_spans
        twice += read(gzip.decompress(request.body) if packed else request.body)
    for seed in range(20):
        random.Random(seed).shuffle(twice)
        traced = trace_conversation(conversation.id, twice)
        assert (traced.conversation.messages, traced.problem) == (conversation.messages, None)


@pytest.mark.parametrize("recipe", ["google_adk", "anthropic"])
def test_a_program_that_records_no_content_is_told_the_switch_of_its_recipe(recipe):
    program, variables = RECIPES[recipe]
    with LoopbackServer(lambda request: Response()) as collector:
        run_program(program, collector.url)
    spans = [span for r in collector.requests if r.path == "/v1/traces" for span in protobuf_spans(r.body)]
    [(name, value)] = variables.items()
    assert f"{name}={value}" in trace_conversation("c", spans).problem


def exchange(question):
    return [{"role": "user", "content": question}, {"role": "assistant", "content": "Hello."}]


def test_the_client_records_and_reads(server):
    server.add_agent("recorded", RUBRIC)
    client = Client("recorded")
    name = client.record(exchange("Hi"), id="a/b ü")
    assert client.evaluation(name, wait=30).grade == "pass"
    client.record(FLAGGED["anthropic"], id=name)
    assert client.evaluation(name, wait=30).grade == "needs_attention"
    assert [e.interaction_id for e in client.evaluations(grade="needs_attention")] == [name]
    assert client.metrics()["grades"]["needs_attention"] == 1
    assert client.evaluation("unknown") is None


def test_an_import_shows_its_cost_keeps_its_dates_and_adds_nothing_twice(server, afterword):
    server.add_agent("imported", RUBRIC)
    asked = len(server.judge.requests)
    old = [{"completed_at": "2024-05-01T10:00:00Z", "messages": exchange(question)} for question in "abc"]
    lines = "\n".join(map(json.dumps, old))

    first = afterword("import", "-", "--agent", "imported", input=f"{lines}\noops\n")
    assert first.exit_code == 2
    assert "line 4" in first.stderr
    assert "Evaluating 3 conversations will cost about 3 credits ($0.003)." in first.stdout
    assert [e["status"] for e in server.evaluations("imported")] == ["skipped"] * 3

    second = afterword("import", "-", "--agent", "imported", "--evaluate", "--json", input=lines)
    totals = {"imported": 3, "bad": 0, "credit_cost": 3, "queued": 3, "added": 0, "unchanged": 3}
    assert json.loads(second.stdout).items() >= totals.items()
    name = server.graded("imported", 3)[0]["interaction_id"]
    stored = server.api.get(f"/agents/imported/conversations/{name}").json()["conversation"]
    assert stored["completed_at"] == "2024-05-01T10:00:00Z"

    third = afterword("import", "-", "--agent", "imported", "--evaluate", "--json", input=lines)
    assert (third.exit_code, json.loads(third.stdout)["queued"]) == (0, 0)
    assert (len(server.evaluations("imported")), len(server.judge.requests) - asked) == (3, 3)


def test_an_import_to_an_unknown_agent_says_so(afterword):
    result = afterword("import", "-", "--agent", "nobody", input=json.dumps(FLAGGED["afterword"]))
    assert (result.exit_code, "no agent with the id 'nobody'" in result.stderr) == (2, True)


def test_spans_that_were_acknowledged_survive_a_kill(server):
    spans = export(chat(1, "u:Hi", "a:Hello"), service_name="killed")
    server.api.post(f"{server.url}/v1/traces", json=spans).raise_for_status()
    server.kill()
    server.restart_after_a_kill()
    assert [evaluation["grade"] for evaluation in server.graded("killed", 1)] == ["pass"]


def test_a_second_import_does_not_overwrite_another_conversation_with_the_same_id(server, afterword):
    server.add_agent("tickets", RUBRIC)
    for text in ("March's ticket", "April's ticket"):
        line = json.dumps({"id": "1", "messages": [{"role": "user", "content": text}]})
        result = afterword("import", "-", "--agent", "tickets", input=line)
    assert (result.exit_code, "1 added, 0 extended" in result.stdout) == (0, True)
    assert "April" in server.api.get("/agents/tickets/conversations/1").text
    assert len(server.evaluations("tickets")) == 2


def test_requests_that_race_store_an_append_once_and_keep_every_users_conversation(server):
    server.add_agent("raced", RUBRIC)
    path, said = "/agents/raced/conversations", [{"role": "user", "content": "Hi"}]
    server.send("raced", {"id": "/a//b/", "messages": said})

    def append_and_send(user):
        key = {"Idempotency-Key": "once"}
        server.api.post(
            f"{path}/%2Fa%2F%2Fb%2F/messages", json={"messages": said}, headers=key
        ).raise_for_status()
        server.send("raced", {"id": "shared", "user_id": user, "messages": said})

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(append_and_send, "abcdabcd"))
    assert len(server.api.get(f"{path}/%2Fa%2F%2Fb%2F").json()["conversation"]["messages"]) == 2
    assert len(server.evaluations("raced")) == 5
