"""Evaluates many conversations on request. A batch runs behind live work, and can be cancelled."""

import bisect
from datetime import timedelta

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from afterword.core.evaluation import ErrorCode, Status
from afterword.server.grading.evaluations import summaries
from afterword.server.grading.evaluations.estimate import estimate
from afterword.server.grading.evaluations.models import (
    UNFINISHED,
    Batch,
    ConversationSummary,
    GradedConversation,
    Run,
    State,
)
from afterword.server.grading.evaluations.pipeline import after_grade
from afterword.server.grading.evaluations.query.filters import By, Filter
from afterword.server.grading.evaluations.query.ordering import Order, Position
from afterword.server.grading.evaluations.query.pagination import first_ids
from afterword.server.grading.evaluations.queueing import queue_requested, withdraw_queued
from afterword.server.platform.database.threads import in_database
from afterword.server.platform.hooks import Hook
from afterword.server.platform.tasks import background
from afterword.server.setup.usage import credits

ADVANCE = "advance_batch"
# Runs are queued this many at a time, so that neither starting nor cancelling holds the database for long.
WINDOW = 500
RESUME_EVERY = timedelta(days=1)

# Called when the last of a batch's runs has finished.
after_batch: Hook[[Batch]] = Hook()


def draft(selection: Filter, resumes: bool = False) -> Batch:
    """Create a batch that has not started. It leaves out later arrivals, so its estimate stays right."""
    newest = ConversationSummary.objects.aggregate(newest=Max("pk"))["newest"] or 0
    fixed = selection.model_copy(
        update={"up_to": newest, "ids": selection.ids and sorted(set(selection.ids))}
    )
    return Batch.objects.create(selection=fixed.model_dump(mode="json"), resumes=resumes)


@transaction.atomic
def start(batch: Batch) -> list[Run]:
    """Queue the first runs of a batch, and return them. Starting it again does nothing."""
    if not Batch.objects.filter(pk=batch.pk, started_at=None).update(started_at=timezone.now()):
        return []
    batch.refresh_from_db()
    batch.total = estimate(Filter(**batch.selection)).conversations
    background.enqueue(ADVANCE, [batch.pk])
    return _queue_window(batch)


def _enqueue_unfinished() -> None:
    under_way = Batch.objects.filter(started_at__isnull=False, finished_at=None)
    background.enqueue(ADVANCE, under_way.values_list("pk", flat=True))


@background.task(ADVANCE, refill=_enqueue_unfinished)
async def advance_batch(batch_id: int) -> None:
    await in_database(advance, batch_id)


@transaction.atomic
def advance(batch_id: int) -> None:
    """Queue the batch's next runs when few are left, finish it when none are, and otherwise look again."""
    # A stronger lock would stop others from writing its runs, while they hold summaries that this waits for.
    batches = Batch.objects.select_for_update(no_key=True).defer("selection")
    if not (batch := batches.filter(pk=batch_id, started_at__isnull=False, finished_at=None).first()):
        return
    unfinished = batch.runs.filter(status__in=UNFINISHED).count()
    all_queued = batch.cancelled or batch.all_queued
    if all_queued and not unfinished:
        batch.finished_at = timezone.now()
        batch.save(update_fields=["finished_at"])
        after_batch(batch)
        return
    if not all_queued and unfinished < WINDOW:
        _queue_window(batch)
    background.enqueue(ADVANCE, [batch_id], delay=0.5)


@transaction.atomic
def cancel(batch: Batch) -> None:
    """Withdraw the batch's waiting runs. Those that the judge is already reading still finish."""
    Batch.objects.filter(pk=batch.pk, finished_at=None).update(cancelled=True)
    rows = summaries.locked(batch.runs.filter(status=Status.QUEUED).values_list("conversation", flat=True))
    ours = [summary for summary in rows if summary.latest and summary.latest.batch_id == batch.pk]
    graded_early = [
        s for s in ours if s.current == s.latest and s.current and s.current.status == Status.QUEUED
    ]
    withdraw_queued(ours)
    summaries.update(ours)
    # No judge will follow these early grades, so they are final.
    if final := [
        GradedConversation(s.current, s.conversation, s.current.result) for s in graded_early if s.current
    ]:
        after_grade(sorted(final, key=lambda each: each.conversation.agent_id))


@background.periodic_task("*/5 * * * *")
@transaction.atomic
def resume_skipped() -> None:
    """Evaluate conversations that were skipped for want of credits, the newest first, as far as credits go.

    This happens when the month turns or the limit changes, and then once a day, as the share that is kept
    for live conversations shrinks.
    """
    if (available := credits.remaining_for_background()) == 0:
        return
    since = max(credits.last_refill(), timezone.now() - RESUME_EVERY)
    if Batch.objects.filter(resumes=True, started_at__gte=since).exists():
        return
    skipped = ConversationSummary.objects.filter(
        state__in=[State.SKIPPED, State.GRADED], reason=ErrorCode.NO_CREDITS
    )
    if skipped.filter(latest__finished_at__lt=since).exists():
        selection = Filter(reason=ErrorCode.NO_CREDITS)
        if available is not None:  # Each costs a credit or more, so no more than this many can run.
            selection = Filter(ids=first_ids(selection, available, Order(By.END)))
        start(draft(selection, resumes=True))


def _queue_window(batch: Batch) -> list[Run]:
    selection = Filter(**batch.selection)
    if selection.ids is None:
        last = Position(conversation_id=batch.queued_through)
        ids = first_ids(selection, WINDOW, Order(By.ARRIVAL, descending=False), last)
    else:
        ids = selection.ids[bisect.bisect(selection.ids, batch.queued_through) :][:WINDOW]
    batch.queued_through, batch.all_queued = max(ids, default=0), len(ids) < WINDOW
    batch.save(update_fields=["queued_through", "all_queued", "total"])
    return queue_requested(ids, batch, batch.resumes)
