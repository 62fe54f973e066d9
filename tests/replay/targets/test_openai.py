import socket

import pytest

from afterword.core.errors import InputError, parse
from afterword.replay import TargetSettings
from afterword.replay.targets import http
from tests.support.goldens import (
    PNG,
    calls,
    given,
    golden,
    hands_to,
    image,
    messages_of,
    mock,
    outcomes,
    play,
    says,
    tool_call,
    user,
)
from tests.support.http import LoopbackServer, Response
from tests.support.judge import completion, http_error

HELLO = golden([user("Hi"), says("Hello")])


def replay_with(replies, test=HELLO, **settings):
    replies = list(replies)
    with LoopbackServer(lambda _: replies.pop(0)) as server:
        return play(
            test, {"kind": "openai", "url": f"{server.url}/v1/", "model": "m"} | settings
        ), server.requests


def models(*names):
    return Response({"data": [{"id": name} for name in names]})


def test_with_no_settings_the_model_is_found_and_the_tools_come_from_the_goldens():
    test = golden(
        [
            given(name="Sam"),
            user("Look"),
            image(),
            calls("find", id="B-1", n=[1]),
            mock("find", ok=1),
            says("Yes"),
        ],
        [user("Thanks"), says("Bye")],
    )
    (call,) = tool_call("find", id="B-1", n=[1])["tool_calls"]
    call["extra_content"] = {"signature": "s"}
    replies = [models("only"), completion(None, tool_calls=[call]), completion("Yes"), completion("Bye")]
    replay, (_, first, second, third) = replay_with(replies, test, model="")

    assert outcomes(replay) == ["PASS", "PASS"]
    assert (first.path, first.json["model"], first.headers["Authorization"]) == (
        "/v1/chat/completions",
        "only",
        None,
    )
    assert first.json["tools"][0]["function"]["parameters"]["properties"] == {
        "id": {"type": "string"},
        "n": {"type": "array", "items": {"type": "number"}},
    }
    system, asked = first.json["messages"]
    assert '"name": "Sam"' in system["content"]
    assert asked["content"][1]["image_url"]["url"] == f"data:image/png;base64,{PNG}"
    assert second.json["messages"][2:] == [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": call["id"], "content": '{"ok": 1}'},
    ]
    assert [m["role"] for m in third.json["messages"]] == [
        "system",
        "user",
        "assistant",
        "tool",
        "assistant",
        "user",
    ]


def test_an_address_is_sent_as_it_was_given():
    with LoopbackServer(lambda _: completion("Hello")) as server:
        play(HELLO, {"kind": "openai", "url": f"{server.url}/team%2Fbot%3F/v1?v=1", "model": "m"})
    assert server.requests[0].path == "/team%2Fbot%3F/v1/chat/completions?v=1"


def test_one_of_several_models_is_not_guessed_and_a_server_without_a_list_needs_none():
    assert "--model" in replay_with([models("a", "b")], model="")[0].error
    assert replay_with([http_error(404), completion("Hello")], model="")[0].outcome == "PASS"


def test_a_transfer_is_checked_only_if_the_model_has_a_tool_for_one():
    test = golden([user("Hi"), hands_to("sales")])
    assert replay_with([completion("Hi")], test)[0].outcome == "SKIPPED"
    tools = [{"type": "function", "function": {"name": "transfer_to_sales"}}]
    assert replay_with([completion("Hi")], test, tools=tools)[0].outcome == "FAIL"


@pytest.mark.parametrize(("reply", "outcome"), [("One moment. Found", "PASS"), ("One moment. Lost", "FAIL")])
@pytest.mark.parametrize("aside", [[], [says("One moment", text_match="contains")]])
def test_where_calls_are_hidden_the_reply_reaches_the_turn_that_a_response_opens(aside, reply, outcome):
    test = golden(
        [user("Look"), *aside, calls("find")],
        [mock("find"), calls("check")],
        [mock("check"), says("Found", text_match="contains")],
    )
    replay, _ = replay_with([completion(reply)], test, shows=[])
    assert outcomes(replay) == ["PASS" if aside else "SKIPPED", "SKIPPED", outcome]


def test_an_agent_that_shows_only_text_is_sent_only_text():
    test = golden(
        [user("Look"), says("Wait", text_match="exact"), calls("find"), hands_to("sales")],
        [mock("find"), says("Found")],
        [user("Thanks"), says("Bye")],
    )
    replay, (_, last) = replay_with([completion("Found"), completion("Bye")], test, shows=[])
    assert outcomes(replay) == ["FAIL", "PASS", "PASS"]
    assert [message["content"] for message in last.json["messages"]] == ["Look", "Wait\nFound", "Thanks"]
    assert not any("tool_calls" in message for message in last.json["messages"])


@pytest.mark.parametrize("expected", [calls("find", id=1), calls("find")])
def test_arguments_that_are_not_json_fail(expected):
    call = {"id": "1", "function": {"name": "find", "arguments": '{"id": '}}
    replay, _ = replay_with(
        [completion(None, tool_calls=[call]), completion("")], golden([user("Hi"), expected])
    )
    assert messages_of(replay, "FAIL") == ["Wrong arguments: they are not a JSON object"]


def test_a_busy_server_is_asked_again(monkeypatch):
    monkeypatch.setattr(http, "FIRST_DELAY", 0)
    busy = [http_error(429, headers={"Retry-After": "0"}), http_error(503)]
    assert replay_with([*busy, completion("Hello")])[0].outcome == "PASS"
    assert "503" in replay_with([http_error(503)] * http.MAX_ATTEMPTS)[0].error


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (http_error(500), "answered 500"),
        (http_error(401, "sk-secret-key is wrong"), "[hidden] is wrong"),
        (Response(status=307, headers={"Location": "/elsewhere"}), "/elsewhere"),
        (Response(b"<html>"), "did not answer with JSON"),
        (Response({"choices": []}), "does not fit"),
        (Response({"error": "overloaded"}), "overloaded"),
        (Response(b" " * 1001), "larger than"),
    ],
)
def test_any_other_bad_reply_is_an_error_at_once(monkeypatch, reply, error):
    monkeypatch.setattr(http, "MAX_REPLY_BYTES", 1000)
    replay, requests = replay_with([reply], key="sk-secret-key")
    assert (replay.outcome, len(requests)) == ("ERROR", 1)
    assert error in replay.error


@pytest.mark.parametrize(
    "refuse",
    [
        lambda request: Response(status=307, headers={"Location": request.path}),
        lambda request: http_error(404, f"Cannot POST {request.path}"),
        lambda request: Response({"error": "x" * 280 + request.headers["Authorization"]}),
    ],
)
def test_an_error_holds_neither_a_key_of_the_query_nor_half_of_one(refuse):
    with LoopbackServer(refuse) as server:
        target = {"kind": "openai", "url": f"{server.url}?code=secret%3D1", "key": "secret-" * 5}
        error = play(HELLO, target).error
    assert ("[hidden]" in error, "secret" in error) == (True, False)


@pytest.mark.parametrize("kind", ["openai", "adk", "a2a", "agui"])
def test_an_agent_that_is_down_is_an_error(kind):
    with socket.socket() as bound_but_not_listening:
        bound_but_not_listening.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{bound_but_not_listening.getsockname()[1]}/?key=secret"
        replay = play(HELLO, {"kind": kind, "url": url})
    assert "could not be reached" in replay.error
    assert "secret" not in replay.error


@pytest.mark.parametrize(
    "change",
    [{"kind": "python"}, {"url": "file:///a"}, {"url": "http://me:pw@127.0.0.1"}, {"key": "a\r\nb: c"}],
)
def test_settings_cannot_name_code_or_a_file_or_smuggle_a_header(change):
    with pytest.raises(InputError, match=next(iter(change))):
        parse(TargetSettings, {"kind": "openai", "url": "http://127.0.0.1"} | change)
