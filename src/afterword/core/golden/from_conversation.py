"""Convert a real conversation to a golden, for a user to correct."""

from collections.abc import Iterator
from typing import Any

from afterword.core.conversation import Conversation
from afterword.core.errors import InputError, parse
from afterword.core.golden.events import TRANSFER_TOOL, AgentMessage, Call, Event, UserMessage, events_of
from afterword.core.golden.golden import Golden
from afterword.core.golden.imported import GoldenFileNote, Imported
from afterword.core.golden.step import ANY_AGENT, Action
from afterword.core.text import shorten


def golden_from_conversation(conversation: Conversation, name: str = "") -> Imported:
    """Build a golden that expects what the agent did, and mocks each tool with what it returned."""
    events = [e for e in events_of(conversation.messages) if not isinstance(e, UserMessage) or e.text.strip()]
    requests = [(index, event) for index, event in enumerate(events) if isinstance(event, UserMessage)]
    if not requests:
        return Imported(
            problems=[GoldenFileNote(message="The user said nothing, so there is nothing to replay")]
        )
    start, first = requests[0]
    source = conversation.id_or_digest()
    fields = {
        "display_name": name or f"{shorten(first.text, 60)} ({source})",
        "description": f"From the conversation {source}.",
        "steps": list(_steps(events[start:])),
    }
    try:
        return Imported(goldens=[parse(Golden, fields)], notes=list(_notes(events, start)))
    except InputError as error:
        return Imported(problems=[GoldenFileNote(place=p.place, message=p.message) for p in error.problems])


def _steps(events: list[Event]) -> Iterator[dict[str, Any]]:
    turn = 0
    for index, event in enumerate(events):
        if isinstance(event, UserMessage) and not (index and isinstance(events[index - 1], UserMessage)):
            turn += 1
        if not _is_aside(events, index):
            yield from (
                {"turn_index": turn, "action_type": action, **cells} for action, cells in _rows(event)
            )


def _is_aside(events: list[Event], index: int) -> bool:
    """Whether this is a remark before a tool call, such as "One moment", which a replay need not repeat."""
    following = events[index + 1] if index + 1 < len(events) else None
    return isinstance(events[index], AgentMessage) and isinstance(following, Call)


def _rows(event: Event) -> Iterator[tuple[Action, dict[str, Any]]]:
    match event:
        case UserMessage():
            yield Action.INPUT_TEXT, {"text_content": event.text}
        case AgentMessage():
            cells = {"response_agent": event.agent.strip() or ANY_AGENT, "text_content": event.text}
            yield Action.EXPECTATION_TEXT, cells
        case Call() if event.name == TRANSFER_TOOL and event.transfer_to:
            yield Action.EXPECTATION_AGENT_TRANSFER, {"agent_transfer_target": event.transfer_to}
        case Call():
            tool = {"tool_name": event.name}
            arguments = event.arguments if isinstance(event.arguments, dict) else None
            yield Action.EXPECTATION_TOOL_CALL, tool | {"tool_call_args_json": arguments}
            if event.answered_by:
                yield Action.INPUT_TOOL_RESPONSE, tool | {"tool_response_json": event.response_object}


def _notes(events: list[Event], start: int) -> Iterator[GoldenFileNote]:
    if start:
        yield GoldenFileNote(message="What the agent did before the user's first message was left out")
    for index, event in enumerate(events[start:], start):
        if isinstance(event, AgentMessage) and _is_aside(events, index):
            yield GoldenFileNote(
                message=f"“{shorten(event.text, 60)}”, said before a tool call, is not expected"
            )
        elif isinstance(event, Call) and not isinstance(event.arguments, dict):
            yield GoldenFileNote(
                message=f"The arguments of {event.name} are not a JSON object, and were left out"
            )
        elif isinstance(event, UserMessage) and {"[image]", "[audio]", "[file]"} & {*event.text.splitlines()}:
            yield GoldenFileNote(
                message="An attachment was not kept", remedy="Add an image as an INPUT_IMAGE step."
            )
