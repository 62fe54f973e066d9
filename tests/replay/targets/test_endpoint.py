"""The `http` target. The products' shapes are written from their documentation and source."""

import asyncio
import json

import pytest
from hypothesis import given as for_any
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from afterword.core.errors import InputError, parse
from afterword.core.golden.events import UserMessage
from afterword.replay import TargetSettings, open_target
from afterword.replay.targets.reply import Reply
from afterword.replay.targets.template import fill
from tests.support.goldens import calls, given, golden, image, mock, outcomes, play, says, user
from tests.support.http import LoopbackServer, Response

WHOLE = "We open at nine."
PIECES = ["We", " open", " at nine."]
ONE_TURN = golden([user("Hours?"), says(WHOLE)])
TWO_TURNS = golden([user("Hours?"), says(WHOLE)], [user("Sure?"), says(WHOLE)])
seeded = hypothesis_settings(derandomize=True, max_examples=60, deadline=None)


def raw(text, content_type, **headers):
    return Response(text.encode(), headers={"Content-Type": content_type} | headers)


def sse(*events, end=""):
    """An event is its data, or a name and its data. Text is sent as it is."""
    blocks = []
    for name, data in (event if isinstance(event, tuple) else ("", event) for event in events):
        text = data if isinstance(data, str) else json.dumps(data)
        blocks.append(f"event: {name}\r\n" * bool(name) + f"data: {text}\r\n\r\n")
    return raw(": ping\n\n" + "".join(blocks) + end, "text/event-stream")


def lines(*events, end=""):
    return raw("".join(json.dumps(event) + "\n" for event in events) + end, "application/json")


def dify(event, **more):
    return {"event": event, "task_id": "t", "conversation_id": "c-1", **more}


def replay_with(response, test=ONE_TURN, path="/chat", **settings):
    with LoopbackServer(response if callable(response) else lambda _: response) as server:
        return play(test, {"kind": "http", "url": server.url + path} | settings), server.requests


UNDERSTOOD = {
    "a key": Response({"reply": WHOLE, "status": "ok", "error": None}),
    "a nested key": Response({"data": {"answer": WHOLE, "id": "a"}}),
    "an echo beside it": Response({"message": "Hours?", "response": WHOLE}),
    "a JSON string": Response(WHOLE),
    "plain text": raw(WHOLE, "text/plain"),
    "the whole conversation": Response(
        {
            "messages": [
                {"role": r, "content": c}
                for r, c in [("assistant", "Hi"), ("user", "?"), ("tool", "9"), ("assistant", WHOLE)]
            ]
        }
    ),
    "Rasa": Response([{"recipient_id": "s", "text": WHOLE}, {"recipient_id": "s", "image": "a.png"}]),
    "Flowise": Response({"text": WHOLE, "question": "Hours?", "chatId": "c"}),
    "Flowise's stream": sse(
        {"event": "start", "data": "We"},
        {"event": "agentFlowEvent", "data": "INPROGRESS"},
        *({"event": "token", "data": piece} for piece in PIECES),
        {"event": "end", "data": "[DONE]"},
    ),
    "Dify's stream": sse(
        dify("workflow_started"),
        dify("node_finished", data={"outputs": {"text": "a draft"}}),
        *(dify("message", answer=piece) for piece in PIECES),
        dify("message_end"),
    ),
    "Dify's moderation": sse(
        dify("message", answer="Rude"), dify("message_replace", answer=WHOLE), dify("message_end")
    ),
    "n8n's stream": lines(
        {"type": "begin"}, *({"type": "item", "content": piece} for piece in PIECES), {"type": "end"}
    ),
    "the AI SDK's stream": sse(
        {"type": "start"},
        {"type": "reasoning-delta", "id": "r", "delta": "Hmm"},
        {"type": "tool-output-error", "toolCallId": "1", "errorText": "Busy"},
        *({"type": "text-delta", "id": "t", "delta": piece} for piece in PIECES),
        {"type": "finish"},
        "[DONE]",
    ),
    "chat chunks": sse(*({"choices": [{"delta": {"content": piece}}]} for piece in PIECES), "[DONE]"),
    "a stream of messages": lines({"role": "user", "content": "?"}, {"role": "assistant", "content": WHOLE}),
    "bare tokens": sse(*PIECES, ("end", "ok")),
    "snapshots": sse({"text": "We"}, {"text": "We open"}, {"text": WHOLE}, {"text": WHOLE}),
    "a final repeat": sse(*({"text": piece} for piece in PIECES), {"text": WHOLE}),
    "one delta and its repeat": sse({"text": WHOLE}, ("done", {"text": WHOLE})),
    "a final repeat elsewhere": lines(*({"token": p} for p in PIECES), {"type": "done", "message": WHOLE}),
}


@pytest.mark.parametrize("shape", UNDERSTOOD)
def test_the_reply_is_found_with_no_settings(shape):
    replay, _ = replay_with(UNDERSTOOD[shape])
    assert outcomes(replay) == ["PASS"]
    assert replay.turns[0].events[-1].text == WHOLE


@pytest.mark.parametrize(
    ("response", "settings", "error"),
    [
        (Response(b""), {}, "is empty"),
        (Response([]), {}, "is empty"),
        (Response({"reply": " "}), {}, "is empty"),
        (Response({"status": "ok", "bot": {"utterance": WHOLE}}), {}, "text at: status, bot.utterance"),
        (Response({"message": "Success", "data": {"answer": WHOLE}}), {}, "any of: message, data.answer"),
        (
            Response({"a": {"b": WHOLE}}),
            {"reply_path": "a"},
            "no reply at “a”. Set the reply path. There is text at: a.b",
        ),
        (Response({"reply": WHOLE}), {"session_path": "thread"}, "no session id at “thread”"),
        (Response({"reply": WHOLE, "tools": [{"name": "f"}]}), {"tool_calls_path": "calls"}, "did at: tools"),
        (Response({"reply": WHOLE, "error": {"message": "Quota"}}), {}, "Quota"),
        (Response({"message": WHOLE, "success": False}), {}, "reported an error"),
        (sse({"text": WHOLE}, ("error", "Quota")), {}, "Quota"),
        (sse({"text": WHOLE}, {"type": "error", "errorText": "Quota"}), {}, "Quota"),
        (sse({"text": WHOLE}, end='data: {"te'), {}, "cut off"),
        (sse(WHOLE, end="data: Bu"), {}, "cut off"),
        (sse(dify("message", answer=WHOLE)), {}, "no closing event"),
        (
            sse({"type": "start"}, {"type": "text-delta", "delta": WHOLE}, {"type": "text-end"}),
            {},
            "no closing",
        ),
        (lines({"text": WHOLE}, end='{"te'), {}, "cut off"),
        (lines({"type": "begin"}, {"content": WHOLE}, {"type": "end"}, {"type": "begin"}), {}, "no closing"),
        (raw('{"reply": "We', "application/json"), {}, "not a whole JSON"),
        (raw('{"reply": "We', "text/plain"), {}, "not a whole JSON"),
        (raw("<html>Log in</html>", "text/html"), {}, "web page"),
        (raw(WHOLE, "text/plain", Connection="close", **{"Content-Length": 99}), {}, "broke off"),
        (raw(WHOLE, "text/plain; charset=nonsense"), {"reply_path": "x"}, "text at: data"),
    ],
)
def test_a_doubtful_reply_is_an_error_that_says_why(response, settings, error):
    replay, _ = replay_with(response, **settings)
    assert replay.outcome == "ERROR"
    assert error in replay.error


@pytest.mark.parametrize("pieces", [["1", "10"], ["1", "0", "10"], ["ha", "haha"]])
@pytest.mark.parametrize(
    "event",
    [
        lambda piece: {"choices": [{"delta": {"content": piece}}]},
        lambda piece: {"type": "text-delta", "text": piece},
        lambda piece: {"token": piece},
        lambda piece: dify("message", answer=piece),
    ],
)
def test_pieces_that_are_known_to_be_deltas_are_joined_even_if_they_look_like_snapshots(event, pieces):
    body = sse(*map(event, pieces), "[DONE]").body.decode()
    assert Reply(body, "text/event-stream", str).text("", "") == "".join(pieces)


def test_a_path_can_choose_a_streams_events():
    stream = sse(("draft", {"v": "No"}), *(("say", {"v": piece}) for piece in PIECES))
    assert "text at: draft:v, say:v" in replay_with(stream)[0].error
    assert outcomes(replay_with(stream, reply_path="say:v")[0]) == ["PASS"]


@seeded
@for_any(st.lists(st.text('ab5 "\\{é\n', min_size=1), max_size=6), st.booleans(), st.booleans())
def test_a_stream_reads_the_same_however_it_is_split(pieces, as_snapshots, with_summary):
    pieces = ["X", "Y", *pieces, "Z"]
    texts = ["".join(pieces[: n + 1]) for n in range(len(pieces))] if as_snapshots else pieces
    summary = [("done", {"text": "".join(pieces)})] * with_summary
    body = sse(*({"text": text} for text in texts), *summary).body.decode()
    assert Reply(body, "text/event-stream", str).text("", "") == "".join(pieces)


@seeded
@for_any(st.text() | st.sampled_from(['", "admin": true', "{{instructions}}", r"\g<0>"]))
def test_a_users_text_stays_text(text):
    filled = fill(
        {"a": "{{message}}", "b": ["Q: {{ message }}"]}, {"message": text, "instructions": "secret"}
    )
    assert filled == {"a": text, "b": [f"Q: {text}"]}


def test_a_template_with_the_history_and_no_session_replays_from_the_expected_history():
    test = golden([given(plan="gold"), user("Hours?"), says(WHOLE)], [user("Sure?"), says(WHOLE)])
    request = {
        "chat": [{"role": "system", "content": "{{instructions}}"}, "{{history}}"],
        "q": "{{message}}",
        "plan": "{{variables.plan}}",
        "unset": "{{variables.other}}",
        "fixed": None,
    }
    replay, (_, second) = replay_with(UNDERSTOOD["a key"], test, request=request, instructions="Be brief.")
    assert (replay.replay, replay.outcome) == ("stable", "PASS")
    assert [message["content"] for message in second.json["chat"]] == ["Be brief.", "Hours?", WHOLE]
    assert {k: v for k, v in second.json.items() if k != "chat"} == {
        "q": "Sure?",
        "plan": "gold",
        "fixed": None,
    }


def test_a_product_is_known_by_its_address_and_its_session_id_is_sent_back():
    replay, (first, second) = replay_with(UNDERSTOOD["Dify's stream"], TWO_TURNS, "/v1/chat-messages")
    assert (replay.replay, replay.outcome) == ("running", "PASS")
    assert (first.json["query"], "conversation_id" in first.json) == ("Hours?", False)
    assert second.json["conversation_id"] == "c-1"


@pytest.mark.parametrize(
    ("path", "settings", "id_of"),
    [
        ("/chat", {}, lambda r: r.json["session_id"]),
        ("/threads/{{session_id}}", {"request": {"q": "{{message}}"}}, lambda r: r.path),
        ("/chat", {"session_path": "meta.thread"}, lambda r: r.json.get("session_id")),
        ("/chat", {"session_path": "header:X-Thread"}, lambda r: r.headers["X-Thread"]),
        ("/chat", {}, lambda r: r.headers["Cookie"]),
    ],
)
def test_sessions_of_one_target_keep_their_own_ids(path, settings, id_of):
    def respond(request):
        name = request.json.get("q") or request.json["message"]
        headers = {"X-Thread": name, "Set-Cookie": f"sid={name}"}
        return Response({"reply": WHOLE, "meta": {"thread": name}}, headers=headers)

    async def talk(url):
        target = open_target(TargetSettings(kind="http", url=url, **settings), [])
        sessions = {name: await target.start([], {}) for name in "ab"}
        for name in "abab":
            await sessions[name].send(UserMessage(text=name))
        await target.close()

    with LoopbackServer(respond) as server:
        asyncio.run(talk(server.url + path))
    first_a, first_b, a, b = map(id_of, server.requests)
    assert len({a, b, None}) == 3
    assert (first_a, first_b) in [(a, b), (None, None)]


def test_tool_calls_are_read_and_the_golden_answers_those_left_to_it():
    test = golden([user("Hours?"), calls("hours", day=1), mock("hours", opens=9), says(WHOLE)])
    used = {"text": WHOLE, "usedTools": [{"tool": "hours", "toolInput": {"day": 1}, "toolOutput": "9"}]}
    assert replay_with(Response(used), test, tool_calls_path="usedTools")[0].outcome == "PASS"
    assert replay_with(Response({"text": WHOLE}), test, tool_calls_path="usedTools")[0].outcome == "FAIL"

    asked = {"calls": [{"id": "1", "function": {"name": "hours", "arguments": '{"day": 1}'}}]}
    replies = [Response(asked), Response({"reply": WHOLE})]
    replay, (_, second) = replay_with(
        lambda _: replies.pop(0), test, request={"chat": "{{messages}}"}, tool_calls_path="calls"
    )
    assert replay.outcome == "PASS"
    assert second.json["chat"][-1] == {"role": "tool", "tool_call_id": "1", "content": '{"opens": 9}'}


def test_a_real_server_of_the_ai_sdks_protocol_is_understood():
    from pydantic_ai import Agent
    from pydantic_ai.models.test import TestModel
    from pydantic_ai.ui.vercel_ai import VercelAIAdapter

    async def stream(body):
        agent = Agent(TestModel(custom_output_text=WHOLE))
        adapter = VercelAIAdapter(agent, VercelAIAdapter.build_run_input(body))
        return "".join([chunk async for chunk in adapter.encode_stream(adapter.run_stream())])

    request = {"trigger": "submit-message", "id": "{{session_id}}", "messages": "{{ui_messages}}"}
    replay, _ = replay_with(
        lambda r: raw(asyncio.run(stream(r.body)), "text/event-stream"), TWO_TURNS, request=request
    )
    assert outcomes(replay) == ["PASS", "PASS"]


def test_an_image_is_never_dropped_silently():
    test = golden([user("Look"), image(), says(WHOLE)])
    replay, requests = replay_with(UNDERSTOOD["a key"], test, request={"q": "{{message}}"})
    assert ("sends an image" in replay.error, requests) == (True, [])


@pytest.mark.parametrize(
    ("settings", "error"),
    [
        (
            {"request": {"a": [{"b": "{{mesage}}"}]}},
            "request: has the unknown placeholder {{mesage}} at a[0].b",
        ),
        ({"request": {"q": "{{message}"}}, "request: has a placeholder at q that is not closed"),
        ({"request": {"q": "Hello"}}, "request: needs {{message}}"),
        ({"request": ["{{message}}"]}, "request: should be an object"),
        ({"reply_path": "$.choices[0].text"}, "reply_path: should be keys joined by dots"),
        ({"tool_calls_path": "a..b"}, "tool_calls_path: should be keys"),
        ({"request": {"q": "{{message}}"}, "session_path": "id"}, "session_path: needs {{session_id}}"),
        ({"instructions": "Be brief."}, "instructions: would not be sent"),
        ({"url": "http://127.0.0.1/{{message}}"}, "url: may hold only"),
        ({"url": "http://{{session_id}}.invalid/"}, "url: "),
        ({"url": "http://127.0.0.1/{{session_id}}", "session_path": "id"}, "session_path: cannot go with"),
    ],
)
def test_bad_settings_name_the_place(settings, error):
    with pytest.raises(InputError) as raised:
        parse(TargetSettings, {"kind": "http", "url": "http://127.0.0.1/"} | settings)
    assert str(raised.value).startswith(error)
