"""The Phoenix source, against a real Phoenix server that is sent spans by OpenTelemetry's exporter."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from opentelemetry.trace import Status, StatusCode, set_span_in_context

from afterword.sources import phoenix
from afterword.sources.base import GradeReport, SourceError
from afterword.sources.phoenix import Phoenix
from tests.formats.conversations.reading import lines, only
from tests.support.http import wait_for
from tests.support.phoenix import KEY, phoenix_server
from tests.support.tracing_platform import sync

SINCE = datetime.now(UTC) - timedelta(days=30)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with phoenix_server(tmp_path_factory.mktemp("phoenix")) as client:
        yield client


class Project:
    def __init__(self, server, name):
        self.server, self.name, self.path = server, name, f"/v1/projects/{name}"
        self.url = str(server.base_url).rstrip("/")
        self.source = Phoenix(url=self.url, api_key=KEY, project=name)
        self._sent = 0

    def turn(self, session, asked, answer, age=timedelta(minutes=2), tool_error=None):
        """Return a trace's spans, with the root last."""
        finished = InMemorySpanExporter()
        provider = TracerProvider(resource=Resource({"openinference.project.name": self.name}))
        provider.add_span_processor(SimpleSpanProcessor(finished))
        tracer, at = provider.get_tracer("tests"), int((datetime.now(UTC) - age).timestamp() * 10**9)
        labels = {"user.id": "user-1", "metadata": json.dumps({"plan": "gold"})}
        labels |= {"openinference.span.kind": "CHAIN"} | ({"session.id": session} if session else {})
        root = tracer.start_span("turn", attributes=labels, start_time=at)
        call = {
            "openinference.span.kind": "LLM",
            "llm.input_messages.0.message.role": "user",
            "llm.input_messages.0.message.content": asked,
            "llm.output_messages.0.message.role": "assistant",
            "llm.output_messages.0.message.content": answer,
            "llm.token_count.prompt": 12,
        }
        inside = set_span_in_context(root)
        tracer.start_span("chat", inside, attributes=call, start_time=at + 10**5).end(at + 2 * 10**5)
        if tool_error:
            kind = {"openinference.span.kind": "TOOL"}
            tool = tracer.start_span("find", inside, attributes=kind, start_time=at + 3 * 10**5)
            tool.set_status(Status(StatusCode.ERROR, tool_error))
            tool.end(at + 4 * 10**5)
        root.end(at + 5 * 10**5)
        return list(finished.get_finished_spans())

    def send(self, spans):
        OTLPSpanExporter(f"{self.url}/v1/traces", headers={"Authorization": f"Bearer {KEY}"}).export(spans)
        self._sent += len(spans)
        wait_for(lambda: len(self.get("spans", limit=1000).get("data", [])) == self._sent)

    def get(self, subject, **params):
        reply = self.server.get(f"{self.path}/{subject}", params=params)
        return reply.json() if reply.is_success else {}


@pytest.fixture
def project(server, request):
    return Project(server, request.node.name[-40:].strip("_]").replace("[", "_"))


def test_a_session_is_fetched_whole_with_its_labels_and_a_link(project):
    project.send(project.turn("s 1/a", "Hello?", "Hello.", age=timedelta(days=60)))
    project.send(project.turn("s 1/a", "Refund it.", "One moment.", tool_error="The ledger is locked"))
    project.send(project.turn("too old", "Hello?", "Hello.", age=timedelta(days=60)))

    [conversation], _ = sync(project.source, SINCE)

    assert lines(conversation)[:3] == ["user: Hello?", "assistant: Hello.", "user: Refund it."]
    assert lines(conversation)[-1] == "find failed: The ledger is locked"
    assert (conversation.id, conversation.user_id) == ("s 1/a", "user-1")
    assert conversation.metadata["plan"] == "gold"
    assert conversation.metadata["source_url"] == f"{project.url}/redirects/sessions/s%201%2Fa"


def test_only_what_arrived_since_is_fetched_again_however_late_it_is(project, monkeypatch):
    monkeypatch.setattr(phoenix, "PAGE_SIZE", 3)
    model, tool, root = project.turn("late", "Refund it.", "Done.", timedelta(days=20), "Locked")
    project.send([model, root, *(span for n in range(7) for span in project.turn(f"p{n}", "Hi?", "Hi."))])
    found, cursor = sync(project.source, SINCE)
    assert {conversation.id for conversation in found} == {"late", *(f"p{n}" for n in range(7))}
    found, cursor = sync(project.source, SINCE, cursor)
    assert found == []

    project.send([tool])

    [conversation], cursor = sync(project.source, SINCE, cursor)
    assert lines(conversation)[-1] == "find failed: Locked"
    assert sync(project.source, SINCE, cursor)[0] == []


def test_a_turn_is_fetched_once_its_root_has_ended(project):
    model, root = project.turn("running", "Refund it.", "One moment.")
    project.send([model])
    found, cursor = sync(project.source, SINCE)
    assert found == []

    project.send([root])

    assert [conversation.id for conversation in sync(project.source, SINCE, cursor)[0]] == ["running"]


def test_a_count_is_scaled_from_the_first_pages(project, monkeypatch):
    project.send([span for _ in range(10) for span in project.turn(None, "Hi?", "Hi.")])
    assert project.source.count(SINCE) == 10
    monkeypatch.setattr(phoenix, "PAGE_SIZE", 2)
    assert project.source.count(SINCE) in range(10, 21)


@pytest.mark.parametrize("subject", ["session", "trace"])
def test_a_grade_is_replaced_and_withdrawn_and_changes_nothing_else(project, subject):
    for number in range(2):
        project.send(project.turn(f"graded-{number}" if subject == "session" else None, "Hi?", "Hi."))
    (one, other), cursor = sync(project.source, SINCE)

    def write(conversation, grade):
        project.source.write_back(GradeReport(conversation.id, conversation.metadata, grade, "Because."))
        written = project.get(f"{subject}_annotations", **{f"{subject}_ids": [one.id, other.id]})["data"]
        return sorted(annotation["result"]["label"] for annotation in written)

    assert write(one, "Critical") == ["Critical"]
    assert write(other, "Warning") == ["Critical", "Warning"]
    assert write(one, "Pass") == ["Pass", "Warning"]
    assert write(one, None) == write(one, None) == ["Warning"]
    assert sync(project.source, SINCE, cursor)[0] == []


@pytest.mark.parametrize(
    ("settings", "said"), [({"api_key": "wrong"}, "refused the key"), ({"project": "x"}, "no project named")]
)
def test_a_wrong_setting_is_named(project, settings, said):
    with pytest.raises(SourceError, match=said) as raised:
        Phoenix(**{"url": project.url, "api_key": KEY} | settings).fetch(SINCE, {})
    assert raised.value.permanent


def test_the_spans_of_the_api_read_the_same_as_a_file(project):
    project.send(project.turn("filed", "Refund it.", "One moment.", tool_error="Locked"))
    [fetched], _ = sync(project.source, SINCE)
    assert only(project.get("spans")).messages == fetched.messages


def test_a_pasted_key_loses_the_white_space_around_it():
    assert Phoenix(url="http://phoenix.test", api_key=" key\n").api_key.get_secret_value() == "key"
