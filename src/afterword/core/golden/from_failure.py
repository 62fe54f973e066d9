"""Make a golden that replays the turn in which an agent broke a rule, and asserts that rule."""

import bisect
from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import groupby
from typing import Any, NamedTuple

from afterword.core.by_code import decide_by_code
from afterword.core.conversation import (
    MEDIA_PARTS,
    MISSING_PART,
    ORIGIN_KEYS,
    OTHER_FIELDS,
    Conversation,
    Message,
)
from afterword.core.errors import InputError, parse
from afterword.core.golden.breach import Breach, UntestableError
from afterword.core.golden.golden import Golden, Rules
from afterword.core.golden.recording import Recording, calls_of
from afterword.core.golden.step import Action
from afterword.core.policy_tests import deciding_value, nested, result_read_by
from afterword.core.rubric import Criterion, Rubric
from afterword.core.text import shorten
from afterword.core.verdict import CriterionResult, Outcome

MAX_TURNS = 30  # Of a conversation that has to be played from its start.

_KEPT = {"role", "content", "name", "tool_calls", "tool_call_id", "is_error", "created_at"}


class _Turn(NamedTuple):
    """The user's messages are those from `start` to `reply`, and the agent's go on to `end`."""

    start: int
    reply: int
    end: int


def golden_of_failure(conversation: Conversation, breach: Breach, instructions: str, policy: str) -> Golden:
    """Build the test, or raise `UntestableError`. This blocks, so never call it on an event loop.

    The test ends with the first turn that broke the rule, so its history is clean. If no one turn is to
    blame, as when something was never done, the agent plays every turn.
    """
    kept = [index for index, message in enumerate(conversation.messages) if _is_replayed(message)]
    messages = [Message(**conversation.messages[index].model_dump(include=_KEPT)) for index in kept]
    system = dict.fromkeys(m.content for m in conversation.messages if m.role == "system")
    if MISSING_PART in system:
        raise UntestableError("Part of the conversation is missing.")
    background = "\n\n".join(filter(None, dict.fromkeys([*(system or [instructions]), policy])))
    metadata = {k: v for k, v in conversation.metadata.items() if k not in (*ORIGIN_KEYS, OTHER_FIELDS)}
    if not (turns := _turns_in(messages)):
        raise UntestableError("The user said nothing, so there is nothing to replay.")

    at = None if breach.at is None else min(bisect.bisect_left(kept, breach.at), len(kept) - 1)
    if breach.criterion.is_decided_by_code:
        at = _first_breach(breach.criterion, messages, turns, metadata, background)
    if at is None and len(turns) > MAX_TURNS:
        raise UntestableError(f"No one turn is to blame, and there are more than {MAX_TURNS} to replay.")
    if at is not None and at < turns[0].start:
        raise UntestableError("The rule was broken before the user said anything.")
    turn = turns[-1] if at is None else next(turn for turn in turns if at < turn.end)
    sent = messages[0 if at is None else turn.start : turn.reply]
    if any(mark in m.content.splitlines() for m in sent if m.role == "user" for mark in MEDIA_PARTS.values()):
        raise UntestableError("The user sent an attachment, which was not kept.")

    steps: list[dict[str, Any]] = [
        {"action_type": Action.INPUT_TEXT, "text_content": message.content}
        for message in messages[turn.start : turn.reply]
    ]
    steps += _mock_of_a_missed_step(breach.criterion, messages[: turn.end])
    if metadata:
        steps.insert(0, {"action_type": Action.INPUT_UPDATED_VARIABLES, "updated_variables_json": metadata})
    recording = Recording(
        history=messages[: turn.start],
        reply=messages[turn.reply : turn.end],
        time=_time_of(messages, turn),
        instructions="" if breach.criterion.words or breach.criterion.check else background,
        about_tools=at is not None and _is_about_tools(breach, messages[at]),
        rejecting_tool=breach.rejecting_tool,
    )
    fields = {
        "display_name": f"{breach.criterion.name}: {shorten(messages[turn.reply - 1].content, 60)}",
        "description": f"From the conversation {conversation.id_or_digest()}.",
        "steps": [step | {"turn_index": 1} for step in steps],
        "rules": Rules(
            extra_text="allow", extra_tool_calls="allow", replay="running" if at is None else "stable"
        ),
        "criteria": [breach.criterion],
        "recording": recording,
    }
    try:
        return parse(Golden, fields)
    except InputError as error:
        raise UntestableError(f"It cannot be written as a test: {error.problems[0]}.") from None


def _mock_of_a_missed_step(criterion: Criterion, messages: list[Message]) -> list[dict[str, Any]]:
    """Give a result to the tool that a check reads, if the agent never called it, as a mended one will."""
    sentence = result_read_by(criterion.check) if criterion.check else None
    if not sentence or any(call.name == sentence.earlier_tool for call in calls_of(messages)):
        return []
    result = nested({sentence.field: deciding_value(sentence, None, is_allowed=True)})
    mock = {"tool_name": sentence.earlier_tool, "tool_response_json": result}
    return [{"action_type": Action.INPUT_TOOL_RESPONSE, **mock}]


def _is_replayed(message: Message) -> bool:
    return message.role != "system" and (message.role != "user" or bool(message.content.strip()))


def _turns_in(messages: Sequence[Message]) -> list[_Turn]:
    turns: list[_Turn] = []
    start = 0
    for is_user, group in groupby(messages, lambda message: message.role == "user"):
        end = start + len(list(group))
        if is_user:
            turns.append(_Turn(start, end, end))
        elif turns:
            turns[-1] = turns[-1]._replace(end=end)
        start = end
    return turns


def _first_breach(
    criterion: Criterion,
    messages: Sequence[Message],
    turns: Sequence[_Turn],
    metadata: Mapping[str, Any],
    instructions: str,
) -> int | None:
    """Bisect for the turn that breaks a criterion that code decides, and return its last message.

    Return None for a duty of the whole conversation, which is unmet until the agent meets it.
    """
    rubric = Rubric(criteria=[criterion])

    def result(end: int) -> CriterionResult:
        return decide_by_code(rubric, messages[:end], metadata, instructions)[0]

    def fails(end: int) -> bool:
        return result(end).result is Outcome.FAILURE

    if not fails(len(messages)):
        raise UntestableError("The conversation, as it is stored, does not break the criterion as it is now.")
    if fails(0):
        return None
    turn = turns[bisect.bisect_left(turns, True, hi=len(turns) - 1, key=lambda turn: fails(turn.end))]
    if (before := result(turn.start)).result is Outcome.FAILURE:
        return 0
    if before.unsure and turn.start:
        raise UntestableError("The criterion cannot be decided for an earlier turn, so no agent could pass.")
    return turn.end - 1


def _time_of(messages: Sequence[Message], turn: _Turn) -> datetime | None:
    """Return the time of the turn's last call, or else the latest time that is known by its end."""
    calls = [index for index in range(turn.reply, turn.end) if messages[index].tool_calls]
    known = messages[: calls[-1] + 1 if calls else turn.end]
    return next((message.created_at for message in reversed(known) if message.created_at), None)


def _is_about_tools(breach: Breach, message: Message) -> bool:
    return not breach.criterion.is_decided_by_code and (message.role == "tool" or bool(message.tool_calls))
