"""Against a server made of AG-UI's own request type and event encoder."""

import pytest
from ag_ui import core as ui
from ag_ui.encoder import EventEncoder

from tests.support.goldens import (
    PNG,
    calls,
    given,
    golden,
    hands_to,
    holds,
    image,
    messages_of,
    mock,
    outcomes,
    play,
    returns,
    says,
    user,
)
from tests.support.http import LoopbackServer, Response

FINISHED = ui.RunFinishedEvent(thread_id="t", run_id="r")


def replay_with(agent, test, **options):
    def respond(request):
        events = agent(ui.RunAgentInput.model_validate(request.json))
        body = ": keep-alive\r\n\r\n" + "".join(map(EventEncoder().encode, events))
        return Response(body.encode(), headers={"Content-Type": "text/event-stream"})

    with LoopbackServer(respond) as server:
        return play(test, {"kind": "agui", "url": server.url}, **options)


def text(*pieces, **more):
    yield ui.TextMessageStartEvent(message_id=pieces[0], **more)
    yield from (ui.TextMessageContentEvent(message_id=pieces[0], delta=piece) for piece in pieces)
    yield ui.TextMessageEndEvent(message_id=pieces[0])


def shop(run):
    last = run.messages[-1]
    yield ui.RunStartedEvent(thread_id=run.thread_id, run_id=run.run_id)
    if last.role == "tool":
        assert last.tool_call_id == run.messages[-2].tool_calls[0].id
        yield from text("Found\u2028", last.content, name="desk")
    elif isinstance(last.content, str):
        yield ui.ToolCallChunkEvent(tool_call_id="1", tool_call_name="find", delta='{"for": ')
        yield ui.ToolCallChunkEvent(delta=f'"{run.state["name"]}"}}')
        yield ui.StateSnapshotEvent(snapshot=run.state | {"cart": []})
    else:
        assert (last.content[0].source.value, len(run.messages)) == (PNG, 5)
        yield ui.ToolCallStartEvent(tool_call_id="2", tool_call_name="pay")
        yield ui.ToolCallArgsEvent(tool_call_id="2", delta="{}")
        yield ui.ToolCallEndEvent(tool_call_id="2")
        yield ui.ToolCallResultEvent(message_id="m", tool_call_id="2", content='{"ok": true}')
        yield ui.StateDeltaEvent(delta=[{"op": "add", "path": "/cart/-", "value": "bell"}])
        yield ui.TextMessageChunkEvent(message_id="end", delta="Pa")
        yield ui.TextMessageChunkEvent(delta="id")
    yield FINISHED


@pytest.mark.parametrize("mode", ["stable", "running"])
def test_text_calls_and_state_are_put_together_from_their_pieces(mode):
    test = golden(
        [
            given(name="Sam"),
            user("Hi"),
            calls("find", **{"for": "Sam"}),
            mock("find", n=1),
            says('Found {"n": 1}', "desk"),
        ],
        [image(), returns("pay", ok=True), holds(cart=["bell"]), says("Paid"), hands_to("sales")],
    )
    replay = replay_with(shop, test, rules={"replay": mode})
    assert outcomes(replay) == ["PASS", "PASS"]
    assert messages_of(replay, "SKIPPED") == ["This target does not show transfers"]


def test_a_server_that_only_sends_snapshots_is_understood():
    def agent(run):
        reply = ui.AssistantMessage(id="new", content="Hello")
        return [ui.MessagesSnapshotEvent(messages=[*run.messages, reply]), FINISHED]

    assert outcomes(replay_with(agent, golden([user("Hi"), says("Hello")]))) == ["PASS"]


def test_a_call_that_the_server_talks_past_is_not_answered():
    events = [ui.ToolCallStartEvent(tool_call_id="1", tool_call_name="log"), *text("Hello"), FINISHED]
    assert outcomes(replay_with(lambda _: events, golden([user("Hi"), calls("log"), says("Hello")]))) == [
        "PASS"
    ]


@pytest.mark.parametrize(
    ("ending", "error"),
    [
        ([], "without RUN_FINISHED"),
        ([ui.RunErrorEvent(message="out of memory")], "out of memory"),
        ([ui.StateDeltaEvent(delta=[{"op": "remove", "path": "/no"}]), FINISHED], "does not apply"),
    ],
)
def test_a_run_that_does_not_finish_is_an_error_even_after_the_right_text(ending, error):
    assert (
        error in replay_with(lambda _: [*text("Hello"), *ending], golden([user("Hi"), says("Hello")])).error
    )
