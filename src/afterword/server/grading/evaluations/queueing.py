"""Decides which conversations get a run, and when. This is step 1 of `pipeline.py`.

Call these functions inside a transaction.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime, timedelta

from django.db.models import F, Max, QuerySet
from django.utils import timezone

from afterword.core.evaluation import ErrorCode, Result, Status
from afterword.core.rubric import Tag
from afterword.server.grading.evaluations import pacing, summaries
from afterword.server.grading.evaluations.erasure import suggestions_of
from afterword.server.grading.evaluations.models import UNFINISHED, Batch, ConversationSummary, Run, State
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.platform.tasks import background
from afterword.server.platform.tasks.background import Priority
from afterword.server.platform.web.environment import environment
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.judges import catalogue
from afterword.server.setup.rubrics.config import DEBOUNCE_SECONDS, EvaluationConfig, Frequency
from afterword.server.setup.rubrics.suggestions import withdraw_suggestions
from afterword.server.setup.rubrics.versions import current_version

EVALUATE, GRADE_BY_CODE = "evaluate", "grade_by_code"
# A queue of its own, so that an early grade waits neither for a judge nor for long tasks such as reports.
EARLY_QUEUE = f"{background.GENERAL}/early_grades"
# A conversation that ended longer ago than this is history being loaded, and lets live ones go first.
LIVE_FOR = timedelta(hours=1)
# This many conversations in one request may be history without dates, so they count as bulk work.
BULK_FROM = 50

_history_until: ContextVar[datetime | None] = ContextVar("history_until", default=None)


@contextmanager
def history_until(moment: datetime | None) -> Iterator[None]:
    """Count as history the conversations stored in this block that ended before `moment`, however recent."""
    token = _history_until.set(moment)
    try:
        yield
    finally:
        _history_until.reset(token)


def queue_runs(agent: Agent, conversations: list[Conversation], hold: bool) -> None:
    """Create a run for each completed conversation. It is queued, or else skipped with a reason."""
    config = current_version(agent.id).config
    spec = catalogue.describe(config.model_name)
    known_ids = [c.pk for c in conversations if c.revision > 1]
    known = summaries.locked(known_ids) if known_ids else []
    withdraw_queued(known)
    by_id = {summary.pk: summary for summary in known}
    rows = [by_id.get(c.pk) or ConversationSummary(conversation=c, agent_id=agent.id) for c in conversations]
    suggested = _delete_results([summary for summary in known if summary.conversation.never_evaluated])

    due = [s for s in rows if s.conversation.status == "completed" or pacing.is_suspect(s)]
    runs = [_new_run(summary.conversation) for summary in due]
    recent = Priority.LIVE if sum(not run.of_history for run in runs) < BULK_FROM else Priority.BULK
    by_delay = defaultdict(list)
    for summary, run in zip(due, runs, strict=True):
        if code := reason_not_to_run(run.conversation, config, hold):
            run.set_result(Result(status=Status.SKIPPED, error_code=code))
            continue
        if _has_just_gone_idle(summary):
            run.of_history, delay = False, 0.0
        elif run.of_history:
            delay = 0
        elif config.frequency is Frequency.DEBOUNCED:
            delay = DEBOUNCE_SECONDS
        else:
            delay = pacing.delay_for_turn(summary, catalogue.queue_for(spec, Priority.LIVE))
        run.priority = Priority.BACKFILL if run.of_history else recent
        run.queue = catalogue.queue_for(spec, Priority(run.priority))
        by_delay[delay].append(run)
    Run.objects.bulk_create(runs)
    for summary, run in zip(due, runs, strict=True):
        summary.latest = run
    summaries.update(rows)
    withdraw_suggestions(agent.id, suggested)
    for delay, queued in by_delay.items():
        _enqueue(agent.id, queued, delay)
    _enqueue_early_grades(runs)


def reason_not_to_run(
    conversation: Conversation, config: EvaluationConfig, hold: bool = False
) -> ErrorCode | None:
    if conversation.never_evaluated:
        return ErrorCode(conversation.never_evaluated)
    if not config.enabled:
        return ErrorCode.DISABLED
    return ErrorCode.MANUAL_ONLY if hold or config.frequency is Frequency.MANUAL else None


def _has_just_gone_idle(summary: ConversationSummary) -> bool:
    """Tell whether silence has just completed the conversation. It then counts as live, and waits no more."""
    if summary.state != State.ACTIVE:
        return False
    idle_at = summary.conversation.completed_at + timedelta(seconds=environment().idle_seconds)
    return idle_at <= timezone.now() < idle_at + LIVE_FOR


def run_now(summary: ConversationSummary, revision: int) -> None:
    """Have the judge read a locked conversation at once, unless a run has started on `revision` or later."""
    run = summary.latest
    if not run or (run.status != Status.QUEUED and run.revision < revision):  # A turn is under way.
        run = _new_run(summary.conversation)
        run.save()
        summary.latest = run
        summaries.update([summary])
    if run.status == Status.QUEUED:
        enqueue_again(summary.agent_id, [run], priority=Priority.LIVE)


def why_ineligible(conversation: Conversation) -> str:
    return conversation.never_evaluated or ("active" if conversation.status == "active" else "")


def queue_requested(
    conversation_ids: Sequence[int], batch: Batch | None = None, resumes: bool = False
) -> list[Run]:
    """Return a run for each eligible conversation: a new one, unless one that is under way will do.

    A run that `resumes` an earlier one counts as requested by a person only if that one was.
    """
    priority = Priority.BACKFILL if batch else Priority.BULK if resumes else Priority.LIVE
    eligible = [s for s in summaries.locked(conversation_ids) if not why_ineligible(s.conversation)]
    by_agent = defaultdict(list)
    for summary in eligible:
        by_agent[summary.agent_id].append(summary)
    changed = []
    for agent_id, rows in by_agent.items():
        rubric_id = current_version(agent_id).pk
        under_way = {s.pk: s.latest for s in rows if s.latest and _will_apply(s.latest, rubric_id)}
        if not resumes:
            Run.objects.filter(pk__in=[run.pk for run in under_way.values()]).update(requested=True)
        if priority is Priority.LIVE:
            waiting = [run for run in under_way.values() if run.status == Status.QUEUED]
            enqueue_again(agent_id, waiting, priority=priority)
        fresh = [summary for summary in rows if summary.pk not in under_way]
        runs = Run.objects.bulk_create(
            _new_run(s.conversation, batch, not resumes or bool(s.latest and s.latest.requested))
            for s in fresh
        )
        for summary, run in zip(fresh, runs, strict=True):
            summary.latest = run
        changed += fresh
        backlog = _backlog_among(runs) if priority is Priority.BULK else set()
        enqueue_again(agent_id, [run for run in runs if run.pk not in backlog], priority=priority)
        enqueue_again(agent_id, [run for run in runs if run.pk in backlog], priority=Priority.BACKFILL)
    summaries.update(changed)  # In one call, which locks the rollups in a fixed order.
    return [summary.latest for summary in eligible if summary.latest]


def _will_apply(run: Run, rubric_id: int) -> bool:
    """Tell whether a run is unfinished and will be judged by this version of the rubric."""
    return run.status == Status.QUEUED or (run.status == Status.IN_PROGRESS and run.rubric_id == rubric_id)


def _backlog_among(runs: Sequence[Run]) -> set[int]:
    """Return the ids of the resumed runs that are history or part of a backfill, and so not live."""
    same_messages = Run.objects.filter(
        conversation__in=[run.conversation_id for run in runs], revision=F("conversation__revision")
    )
    backfilled = set(same_messages.exclude(batch=None).values_list("conversation", flat=True))
    return {run.pk for run in runs if run.of_history or run.conversation_id in backfilled}


def _new_run(conversation: Conversation, batch: Batch | None = None, requested: bool = False) -> Run:
    live_from = max(filter(None, [timezone.now() - LIVE_FOR, _history_until.get()]))
    return Run(
        conversation=conversation,
        batch=batch,
        requested=requested,
        of_history=conversation.completed_at < live_from,
        revision=conversation.revision,
        size=conversation.size,
        completed_at=conversation.completed_at,
    )


def enqueue_again(
    agent_id: str, runs: Sequence[Run], delay: float = 0, priority: Priority | None = None
) -> None:
    """Put an agent's stored runs on the queue of its present judge, perhaps with another priority."""
    if not runs:
        return
    spec = catalogue.describe(current_version(agent_id).config.model_name)
    changed = defaultdict(list)
    for run in runs:
        new_priority = priority or Priority(run.priority)
        if (place := (catalogue.queue_for(spec, new_priority), new_priority)) != (run.queue, run.priority):
            run.queue, run.priority = place
            changed[place].append(run.pk)
    for (queue, new_priority), ids in changed.items():
        Run.objects.filter(pk__in=ids).update(queue=queue, priority=new_priority)
    _enqueue(agent_id, runs, delay)
    if not delay:  # A run that is only put off has been looked at already.
        _enqueue_early_grades(runs)


def _enqueue(agent_id: str, runs: Sequence[Run], delay: float) -> None:
    ids = defaultdict(list)
    for run in runs:
        ids[run.queue, Priority(run.priority)].append(run.pk)
    for (queue, priority), own in ids.items():
        is_grouped = priority is not Priority.LIVE and queue.startswith(background.HOSTED_JUDGE)
        size = background.group_size() if is_grouped else 1
        background.enqueue(
            EVALUATE, own, queue, priority=priority, delay=delay, partition_key=agent_id, group_size=size
        )


def _enqueue_early_grades(runs: Sequence[Run]) -> None:
    """Have code look at once at the runs that wait for a slow judge. See `early_grades.py`."""
    slow = [run for run in runs if run.queue.startswith(background.EMBEDDED_JUDGE)]
    for priority in {Priority(run.priority) for run in slow}:
        ids = [run.pk for run in slow if run.priority == priority]
        background.enqueue(GRADE_BY_CODE, ids, EARLY_QUEUE, priority=priority, group_size=100)


def enqueue_unfinished() -> None:
    """Enqueue every unfinished run, as after a restore."""
    waiting = Run.objects.filter(status__in=UNFINISHED).only("queue", "priority").order_by("pk")
    for agent_id in set(waiting.values_list("conversation__agent", flat=True)):
        after = 0
        while runs := list(waiting.filter(conversation__agent=agent_id, pk__gt=after)[:5_000]):
            enqueue_again(agent_id, runs)
            after = runs[-1].pk


def withdraw_queued(rows: Sequence[ConversationSummary]) -> None:
    """Withdraw each latest run that has not started. The caller then updates the summaries."""
    if queued := [s.latest for s in rows if s.latest and s.latest.status == Status.QUEUED]:
        _withdraw(queued, rows)


def withdraw_superseded(runs: QuerySet[Run], locked: Sequence[ConversationSummary]) -> None:
    """Withdraw unfinished runs whose conversations have gone on since, and update those summaries."""
    if affected := _withdraw(list(runs), locked):
        summaries.update(affected)


def _withdraw(runs: Sequence[Run], rows: Sequence[ConversationSummary]) -> list[ConversationSummary]:
    """Delete unfinished runs, and return the summaries that pointed at them.

    A run with an early grade is ended instead, since its grade stands and its alert may still be on its way.
    """
    ids, kept = {run.pk for run in runs}, {run.pk: run for run in runs if run.has_early_grade}
    for run in kept.values():
        run.keep_early_grade(
            ErrorCode.MANUAL_ONLY, "The run was cancelled or replaced before the judge answered."
        )
        run.save(update_fields=["status", "error_code", "details", "finished_at"])
    Run.objects.filter(pk__in=ids - kept.keys()).delete()
    if affected := [summary for summary in rows if summary.latest_id in ids or summary.current_id in ids]:
        _point_at_previous_runs(affected)
    for summary in affected:
        if summary.current_id in kept:
            summary.current = kept[summary.current_id]
    return affected


def _point_at_previous_runs(rows: Sequence[ConversationSummary]) -> None:
    runs = Run.objects.filter(conversation__in=[summary.pk for summary in rows])
    newest = runs.values("conversation").annotate(last=Max("pk")).values("last")
    previous = {run.conversation_id: run for run in Run.objects.filter(pk__in=newest)}
    for summary in rows:
        summary.latest = previous.get(summary.pk)


def _delete_results(rows: Sequence[ConversationSummary]) -> list[Tag]:
    """Delete the runs of conversations that have turned incognito, system or empty.

    Return the tags that those runs had suggested.
    """
    if not rows:
        return []
    suggested = suggestions_of([summary.pk for summary in rows])
    Run.objects.filter(conversation__in=[summary.pk for summary in rows]).delete()
    for summary in rows:
        summary.latest, summary.current, summary.added_tags = None, None, []
        summary.corrected, summary.topic = None, 0
    return suggested
