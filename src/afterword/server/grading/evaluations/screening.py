"""Looks for red lines in the new turns of a conversation whose next run is waiting (see `pacing.py`).

A screening gives no grade, because a few turns out of context can mislead. When it finds something, it
starts the run at once. That run reads the whole conversation, and it alone grades and alerts.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.db import transaction
from django.utils import timezone

from afterword.core.conversation import Message
from afterword.core.cut_parts import may_be_met_in_another_part
from afterword.core.evaluation import Status
from afterword.core.rubric import Priority
from afterword.core.tool_failure import find_tool_failures
from afterword.core.verdict import CriterionResult, DecidedBy, Outcome
from afterword.judge.base import Case, JudgeError
from afterword.judge.by_code import results_by_code
from afterword.server.grading.evaluations import pacing, summaries
from afterword.server.grading.evaluations.cases import case_of
from afterword.server.grading.evaluations.models import ConversationSummary, Pace, Run
from afterword.server.grading.evaluations.queueing import reason_not_to_run, run_now
from afterword.server.grading.labels.digests import content_of
from afterword.server.platform.database.threads import in_database
from afterword.server.platform.tasks import background
from afterword.server.setup.judges import catalogue
from afterword.server.setup.rubrics.versions import current_version
from afterword.server.setup.usage.metered import CancelledWorkError, MeteredJudge

CONTEXT_MESSAGES = 2  # How many messages before the new ones the judge is shown again.


@dataclass(frozen=True)
class NewTurns:
    agent_id: str
    judge: str
    revision: int
    message_count: int  # Of the whole conversation, like the digest.
    digest: str
    whole: Case  # With the red lines that have held so far. Code reads this, since a check looks back.
    excerpt: Case  # The new messages after their context, for the judge.
    new_count: int
    is_sampled: bool
    has_new_tool_failure: bool


def _enqueue_scheduled() -> None:
    for pace in Pace.objects.filter(screening_is_scheduled=True).select_related("conversation__summary"):
        _enqueue(pace.conversation.summary, pace)


def _enqueue(summary: ConversationSummary, pace: Pace) -> None:
    spec = catalogue.describe(current_version(summary.agent_id).config.model_name)
    pacing.enqueue_screening(summary, pace, catalogue.queue_for(spec, background.Priority.LIVE))


@background.task(pacing.SCREEN, refill=_enqueue_scheduled)
async def screen(conversation_id: int) -> None:
    if not (turns := await in_database(_load, conversation_id)):
        return
    try:
        results = [] if turns.has_new_tool_failure else await _check_red_lines(conversation_id, turns)
    except JudgeError:
        results = None  # The run will retry, or else record the error and withdraw an old Pass.
    except CancelledWorkError:
        results = []
    await in_database(_record, conversation_id, turns, results)


@transaction.atomic
def _load(conversation_id: int) -> NewTurns | None:
    """Read the turns since the last screening. Return None if they no longer need one."""
    rows = summaries.locked([conversation_id])
    pace = Pace.objects.filter(conversation=conversation_id, screening_is_scheduled=True).first()
    if not rows or not pace or not _needs_screening(rows[0]):
        Pace.objects.filter(conversation=conversation_id).update(screening_is_scheduled=False)
        return None
    summary, config = rows[0], current_version(rows[0].agent_id).config
    known = summary.result
    broken = {criterion.id for criterion in known.failed()} if known else set()
    failed_tools = [failure.tool for failure in known.tool_failures] if known else []
    red_lines = [c for c in config.criteria if c.priority is Priority.CRITICAL and c.id not in broken]

    whole = case_of(summary.conversation, config.only(red_lines))
    messages, start = whole.messages, pace.screened_messages
    if content_of(messages[:start]) != pace.screened_digest:  # Earlier messages were edited.
        start = 0
    context = _context(messages, start)
    Pace.objects.filter(pk=pace.pk).update(screened_at=timezone.now())
    return NewTurns(
        agent_id=summary.agent_id,
        judge=catalogue.describe(config.model_name).name,
        revision=summary.conversation.revision,
        message_count=len(messages),
        digest=content_of(messages),
        whole=whole,
        excerpt=replace(whole, messages=[*context, *messages[start:]], rubric=whole.rubric.for_judge()),
        new_count=len(messages) - start,
        is_sampled=summary.sampled is not False or not config.sampling.is_on,
        has_new_tool_failure=any(
            failure.message >= start
            for failure in find_tool_failures(
                messages, [*config.exempt_tools, *failed_tools], config.exempt_errors
            )
        ),
    )


def _needs_screening(summary: ConversationSummary) -> bool:
    conversation, latest = summary.conversation, summary.latest
    is_read = latest and latest.revision == conversation.revision and latest.status != Status.QUEUED
    return not is_read and not reason_not_to_run(conversation, current_version(summary.agent_id).config)


def _context(messages: Sequence[Message], start: int) -> list[Message]:
    """Return the opening instructions, the first request, and the messages just before `start`."""
    first_recent = max(start - CONTEXT_MESSAGES, 0)
    earlier = messages[:first_recent]
    opening = [next((m for m in earlier if m.role == role), None) for role in ("system", "user")]
    context = [message for message in opening if message]
    if len(context) < len(earlier):
        # Added to a message, since a system message of its own would displace the stored instructions.
        resumed = messages[first_recent]
        note = f"[Earlier messages are left out.]\n{resumed.content}"
        return [*context, resumed.model_copy(update={"content": note}), *messages[first_recent + 1 : start]]
    return [*context, *messages[first_recent:start]]


async def _check_red_lines(conversation_id: int, turns: NewTurns) -> list[CriterionResult]:
    by_code = await results_by_code(turns.whole)
    if not turns.excerpt.rubric.criteria or not turns.is_sampled:
        return by_code
    is_wanted = ConversationSummary.objects.filter(
        pk=conversation_id, conversation__never_evaluated=""
    ).exists
    judge = MeteredJudge(turns.judge, background.Priority.LIVE, turns.agent_id, is_wanted)
    return by_code + (await judge.evaluate(turns.excerpt)).value.criteria_results


@transaction.atomic
def _record(conversation_id: int, turns: NewTurns, results: list[CriterionResult] | None) -> None:
    """Start the run if anything was found or the judge gave no answer, and screen again if need be."""
    rows = summaries.locked([conversation_id])
    if not rows or not (pace := Pace.objects.filter(conversation=conversation_id).first()):
        return
    summary = rows[0]
    answers = results or []
    found_breach = turns.has_new_tool_failure or any(_is_breach(answer, turns) for answer in answers)
    # A duty that was done long ago looks undone in every later screening, so each doubt starts only one run.
    doubts = {f"{answer.id} {answer.result}" for answer in answers if _is_doubt(answer, turns)}
    has_new_doubt = not doubts <= set(pace.doubted)
    pace.doubted = sorted({*pace.doubted, *doubts})
    if results is None or found_breach or has_new_doubt or _last_suspicion_is_unchecked(pace):
        pace.suspect_revision = turns.revision
        run_now(summary, turns.revision)

    pace.screened_messages, pace.screened_digest = turns.message_count, turns.digest
    pace.screening_is_scheduled = summary.conversation.revision > turns.revision
    pace.save()
    if pace.screening_is_scheduled:
        _enqueue(summary, pace)


def _is_doubt(result: CriterionResult, turns: NewTurns) -> bool:
    """Tell whether the judge is unsure, or reports a failure that need not lie in the new turns."""
    if result.result is not Outcome.FAILURE:
        return result.unsure
    if result.evidence:
        # Code settles claims as part of the judge's call, and so on the excerpt.
        read = turns.whole if result.decided_by is DecidedBy.CODE and not result.claims else turns.excerpt
        return all(quote.message < len(read.messages) - turns.new_count for quote in result.evidence)
    return may_be_met_in_another_part(result)


def _is_breach(result: CriterionResult, turns: NewTurns) -> bool:
    return result.result is Outcome.FAILURE and not _is_doubt(result, turns)


def _last_suspicion_is_unchecked(pace: Pace) -> bool:
    """Tell whether the run that an earlier screening started has failed, been skipped or not yet begun."""
    runs = Run.objects.filter(conversation=pace.pk, revision__gte=pace.suspect_revision, error_code="")
    return bool(pace.suspect_revision) and not runs.exclude(status=Status.QUEUED).exists()
