"""The client against servers that misbehave; tests/whole/test_sources.py has it against the real one."""

import subprocess
import sys
import threading

import pytest
from openai.types.chat import ChatCompletionMessage

from afterword.client import Client, ServerError, connection, recorder
from tests.support.http import LoopbackServer, Response, wait_for

HELLO = [{"role": "user", "content": "Hello"}]
ACCEPTED = Response({"conversations": []}, 202)


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(connection, "FIRST_DELAY", 0.001)


def refusal(status, message="No."):
    return Response({"error": {"code": "no", "message": message}}, status)


def ids(request):
    return [conversation["id"] for conversation in request.json["conversations"]]


def held(release, respond=lambda _: ACCEPTED):
    return LoopbackServer(lambda request: release.wait(10) and respond(request))


def test_recording_does_not_wait_and_keeps_what_the_messages_were():
    release = threading.Event()
    with held(release) as server:
        client = Client("shop", server.url, "key")
        messages = [*HELLO, ChatCompletionMessage(role="assistant", content="Hi \ud83d")]
        name = client.record(messages, user_id="u-9")
        messages.clear()
        assert not client.flush(0.05)
        release.set()
        assert client.flush()
    [request] = server.requests
    assert (request.path, request.headers["Authorization"]) == (
        "/api/v1/agents/shop/conversations",
        "Bearer key",
    )
    said = [*HELLO, {"role": "assistant", "content": "Hi \ud83d"}]
    assert request.json["conversations"] == [{"id": name, "user_id": "u-9", "messages": said}]


def test_an_outage_is_waited_out(caplog):
    replies = [
        refusal(503),
        refusal(429),
        Response(b"<html>", 502),
        refusal(500),
        *[refusal(503)] * 3,
        ACCEPTED,
    ]
    with LoopbackServer(lambda _: replies.pop(0)) as server:
        client = Client("shop", server.url, "key")
        client.record(HELLO, id="a")
        assert client.flush()
    assert [ids(request) for request in server.requests] == [["a"]] * 8
    assert "Dropped" not in caplog.text


@pytest.mark.parametrize("status", [400, 500])
def test_a_refused_conversation_is_logged_and_loses_no_other(caplog, status):
    release = threading.Event()
    with held(
        release, lambda request: refusal(status, "Bad role.") if "bad" in ids(request) else ACCEPTED
    ) as server:
        client = Client("shop", server.url, "key")
        for name in ("a", "b", "bad", "c"):
            client.record(HELLO, id=name)
        release.set()
        assert client.flush()
    assert [name for r in server.requests if "bad" not in ids(r) for name in ids(r)] == ["a", "b", "c"]
    assert "Dropped conversation bad: Bad role." in caplog.text


def test_recording_never_raises(caplog, monkeypatch):
    loop = []
    loop.append(loop)
    with LoopbackServer() as server:
        keyless = Client("shop", server.url)
        for messages in (None, loop, HELLO):
            assert keyless.record(messages)
        assert keyless.flush()
        monkeypatch.setattr(recorder, "MAX_WAITING_BYTES", 10)
        Client("shop", server.url, "key").record(HELLO)
    assert (caplog.text.count("Dropped conversation"), server.requests) == (4, [])
    assert "AFTERWORD_API_KEY" in caplog.text
    assert "too much is waiting" in caplog.text


def run_agent(server, program):
    start = f"import os, afterword.client as c\nclient = c.Client('shop', {server.url!r}, 'key')\n"
    start += f"hello = {HELLO}\n"
    return subprocess.run([sys.executable, "-c", start + program], capture_output=True, text=True, check=True)


def test_what_is_waiting_is_sent_at_exit_and_by_a_forked_child_once():
    program = "client.record(hello, id='a')\nclient.flush()\nclient.record(hello, id='b')\n"
    program += "os.wait() if os.fork() else client.record(hello, id='child')"
    with LoopbackServer(lambda _: ACCEPTED) as server:
        run_agent(server, program)
    assert sorted(name for request in server.requests for name in ids(request)) == ["a", "b", "child"]


def test_reading_raises_the_servers_message():
    with (
        LoopbackServer(lambda _: refusal(404, "No such agent.")) as server,
        pytest.raises(ServerError, match="No such agent"),
    ):
        Client("shop", server.url, "key").metrics()


def test_a_flush_does_not_sit_out_the_pause_after_an_outage(monkeypatch):
    monkeypatch.setattr(connection, "FIRST_DELAY", 60)
    replies = [refusal(503), ACCEPTED]
    with LoopbackServer(lambda _: replies.pop(0)) as server:
        client = Client("shop", server.url, "key")
        client.record(HELLO)
        wait_for(lambda: server.requests)
        assert client.flush(10)


def test_what_is_recorded_even_by_a_later_exit_handler_is_sent_or_logged():
    def run(server, seconds):
        program = f"""import atexit
atexit.register(lambda: c.Client('shop', {server.url!r}, 'key').record({HELLO}, id='last'))
import afterword.client as c
c.recorder.EXIT_SECONDS = {seconds}
c.Client('shop', {server.url!r}, 'key').record({HELLO}, id='first')"""
        return subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)

    with LoopbackServer(lambda _: ACCEPTED) as server:
        run(server, 20)
    assert [ids(request) for request in server.requests] == [["first"], ["last"]]
    with LoopbackServer(lambda _: refusal(503)) as server:
        logged = run(server, 0.2).stderr
    assert "Dropped conversation first: the program ended" in logged
    assert "Dropped conversation last" in logged


def test_an_address_that_cannot_work_is_not_waited_for(caplog):
    with LoopbackServer() as server:
        client = Client("shop", server.url.removeprefix("http://"), "key")
        client.record(HELLO)
        assert client.flush(10)
    assert "should start with http://" in caplog.text


def test_instructions_are_fetched_only_when_changed_and_outlast_an_outage():
    def version(name):
        fields = {
            "version": name,
            "prompt": "Be kind.",
            "instructions": "Be kind.",
            "skills": [],
            "tools": [],
        }
        return Response(fields, headers={"ETag": f'"{name}"'})

    replies = [refusal(503), version("v1"), Response(status=304), refusal(503), version("v2"), refusal(401)]
    with LoopbackServer(lambda _: replies.pop(0)) as server:
        client = Client("shop", server.url, "key")
        with pytest.raises(ServerError):
            client.instructions()
        assert [client.instructions().version for _ in range(4)] == ["v1", "v1", "v1", "v2"]
        with pytest.raises(ServerError):
            client.instructions()
    assert [r.headers["If-None-Match"] for r in server.requests] == [None, None, *['"v1"'] * 3, '"v2"']


def test_a_score_that_is_not_ready_is_asked_for_again_until_the_wait_is_over():
    queued = Response({"scoring": {"id": "s", "status": "queued", "model_name": "m"}}, 202)
    replies = [
        queued,
        Response({"scoring": queued.body["scoring"] | {"status": "completed", "total": 70}}),
        queued,
    ]
    with LoopbackServer(lambda _: replies.pop(0)) as server:
        client = Client("shop", server.url, "key")
        assert client.score("Hi", scorer="Tone").total == 70
        with pytest.raises(ServerError, match="no score within"):
            client.score(HELLO, [{"name": "Tone"}], wait=0)
    assert server.requests[1].path.startswith("/api/v1/agents/shop/scorings/s?")
    assert server.requests[2].json["messages"] == HELLO


def test_a_rating_is_sent_after_its_conversation_and_metadata_is_a_filter():
    with LoopbackServer(lambda _: ACCEPTED) as server:
        client = Client("shop", server.url, "key")
        client.record(HELLO, id="a/1")
        client.add_metadata("a/1", {"rating": 5})
        assert client.flush()
        client.metrics(metadata={"trial": True}, user_id="ann")
    paths = [request.path.removeprefix("/api/v1/agents/shop/") for request in server.requests]
    query = "days=30&user_id=ann&metadata.trial=true"
    assert paths == ["conversations", "conversations/a%2F1", f"evaluations/metrics?{query}"]


def test_an_append_is_retried_with_its_own_key_and_in_order_with_recordings():
    replies = [ACCEPTED, refusal(503)]
    with LoopbackServer(lambda _: replies.pop(0) if replies else ACCEPTED) as server:
        client = Client("shop", server.url, "key")
        client.record(HELLO, id="a/1")
        client.append("a/1", HELLO, status="active")
        client.append("a/1", HELLO)
        client.record(HELLO, id="a/1", replace=True)
        assert client.flush()
    paths = [request.path.removeprefix("/api/v1/agents/shop/conversations") for request in server.requests]
    assert paths == ["", *["/a%2F1/messages"] * 3, "?replace=true"]
    first, retry, second = (request.headers["Idempotency-Key"] for request in server.requests[1:4])
    assert first == retry != second
