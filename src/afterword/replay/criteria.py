"""Hold a replay to its golden's criteria, and to the checks of the run's rubric.

A recorded history is context. The agent under test did not write it, so nothing in it may fail the replay.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from afterword.core import verdict as judged
from afterword.core.conversation import Message
from afterword.core.golden import Golden
from afterword.core.golden.events import AgentMessage, Call, Event
from afterword.core.golden.recording import Recording
from afterword.core.golden.result import GoldenOutcome, ReplayCheck
from afterword.core.human_handover import is_handover_tool
from afterword.core.rubric import Builtin, Criterion
from afterword.core.tool_failure import find_tool_failures
from afterword.judge.base import Case
from afterword.judge.by_code import results_by_code
from afterword.replay.checks import as_check
from afterword.replay.context import Context

_MAX_ASKED = 3  # How often the judge is asked about a criterion, while it blames only the history.
_LEFT_OUT = Message(role="assistant", content="[This message is left out.]")
_HIDDEN = "This target does not show tool calls"


@dataclass(frozen=True)
class Played:
    """A finished replay, as criteria see it."""

    case: Case  # Its messages are the history, if the agent was given one, and then the replay's own.
    start: int  # The index of the first message that is the replay's own.
    last_turn: list[Event]


async def check_by_rubric(golden: Golden, played: Played, context: Context) -> list[ReplayCheck]:
    """Hold a replay to the rubric's checks on tool calls, except those that its history already breaks.

    Only a check that is broken or undecided is listed. One that held must not pass a golden whose own
    expectations were all skipped.
    """
    if "tool_calls" not in context.shows:
        return []
    case, own = played.case, [criterion.check for criterion in golden.criteria]
    checks = case.rubric.only([c for c in case.rubric.criteria if c.check and c.check not in own])
    found = await _not_met(replace(case, rubric=checks))
    if found and played.start:
        before = await _not_met(replace(case, rubric=checks, messages=case.messages[: played.start]))
        found = [result for result in found if result.name not in {each.name for each in before}]
    return [as_check(result, GoldenOutcome.SKIPPED, result.name) for result in found]


async def _not_met(case: Case) -> list[judged.CriterionResult]:
    return [r for r in await results_by_code(case) if r.unsure or r.result is judged.Outcome.FAILURE]


async def check_criteria(golden: Golden, played: Played, context: Context) -> list[ReplayCheck]:
    criteria = played.case.rubric.only(golden.criteria).with_ids().criteria
    is_hidden = "tool_calls" not in context.shows
    seen = [c for c in criteria if not (is_hidden and _reads_calls(c, golden.recording))]
    results = await _decide(seen, played, context)
    return [
        _check_of(criterion, results[criterion.id], golden.recording, played, context)
        if criterion.id in results
        else ReplayCheck(
            subject="conversation", outcome=GoldenOutcome.SKIPPED, expected=criterion.name, message=_HIDDEN
        )
        for criterion in criteria
    ]


def _reads_calls(criterion: Criterion, recording: Recording | None) -> bool:
    """Tell whether a criterion needs the calls. Without them, a value that a tool gave would look made up."""
    traces_values = criterion.builtin in (Builtin.INVENTED_VALUES, Builtin.SUPPORTED_CLAIMS)
    return bool(criterion.check) or (traces_values and (not recording or bool(recording.calls)))


async def _decide(
    criteria: Sequence[Criterion], played: Played, context: Context
) -> dict[str, judged.CriterionResult]:
    """Return the results by id. No judge is opened for the criteria that code decides."""
    case, only = played.case, played.case.rubric.only
    results = await results_by_code(replace(case, rubric=only(criteria)))
    if asked := [criterion for criterion in criteria if not criterion.is_decided_by_code]:
        answers = await context.judge.evaluate(replace(case, rubric=only(asked)))
        for criterion in asked:
            results.append(await _without_blame_on_history(criterion, answers[criterion.id], played, context))
    return {result.id: result for result in results}


async def _without_blame_on_history(
    criterion: Criterion, result: judged.CriterionResult, played: Played, context: Context
) -> judged.CriterionResult:
    """While a failure quotes the agent only in the history, ask again without the quoted messages."""
    messages, rubric = list(played.case.messages), played.case.rubric.only([criterion])
    for asked in range(1, _MAX_ASKED + 1):
        quoted = [e.message for e in result.evidence if messages[e.message].role == "assistant"]
        if result.result is not judged.Outcome.FAILURE or not quoted or max(quoted) >= played.start:
            return result
        if asked < _MAX_ASKED:
            messages = [_LEFT_OUT if index in quoted else each for index, each in enumerate(messages)]
            case = replace(played.case, rubric=rubric, messages=messages)
            result = (await context.judge.evaluate(case))[criterion.id]
    why = "The judge found fault only with the recorded history, and said nothing of the replay."
    return result.model_copy(update={"result": judged.Outcome.UNKNOWN, "unsure": True, "rationale": why})


def _check_of(
    criterion: Criterion,
    result: judged.CriterionResult,
    recording: Recording | None,
    played: Played,
    context: Context,
) -> ReplayCheck:
    """A criterion that does not apply is kept, as when the agent declines to call a forbidden tool."""
    check = as_check(result, GoldenOutcome.PASS, criterion.name)
    if result.unsure:
        check.outcome = GoldenOutcome.ERROR
    if check.outcome is not GoldenOutcome.PASS:
        return check
    if not any(map(_is_an_answer, played.last_turn)):
        check.outcome, check.message, check.actual = GoldenOutcome.FAIL, "The agent said nothing", ""
    elif recording and (why := _why_no_proof(criterion, result, recording, played, context)):
        check.outcome, check.message, check.actual = GoldenOutcome.SKIPPED, why, ""
    return check


def _is_an_answer(event: Event) -> bool:
    if isinstance(event, Call):
        return bool(event.transfer_to) or is_handover_tool(event.name)
    return isinstance(event, AgentMessage)


def _why_no_proof(
    criterion: Criterion,
    result: judged.CriterionResult,
    recording: Recording,
    played: Played,
    context: Context,
) -> str:
    """Say why keeping a criterion in this replay does not show that the recorded failure is mended."""
    if recording.about_tools and "tool_calls" not in context.shows:
        return _HIDDEN
    # A built-in criterion finds nothing to check once the agent stops making things up, which is the fix.
    did_not_apply = result.result is judged.Outcome.UNKNOWN and not criterion.builtin
    if did_not_apply and recording.history and not played.start:
        return "The rule did not apply, but the agent was not given the history and may have gone another way"
    own = {e.name for e in played.last_turn if isinstance(e, Call) and e.answered_by != "golden"}
    failed_then = {failure.tool for failure in find_tool_failures(recording.reply)}
    failed_now = {failure.tool for failure in find_tool_failures(played.case.messages[played.start :])}
    if not criterion.check and (working := own & (failed_then - failed_now)):
        return f"The agent ran {min(working)} itself, and it was not seen to fail as in the recording"
    return ""
