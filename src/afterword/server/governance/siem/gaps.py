"""Limits how many events wait for a destination, and sends again what the limit has cost it.

Past the limit, the oldest events are dropped and counted in a `Gap`, and the audit log says so. Grades and
audit entries go first, because they can be made again from their own rows once the destination is back.
"""

import uuid
from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from afterword.core.evaluation import Status
from afterword.core.grade import Grade
from afterword.server.governance.siem import delivery
from afterword.server.governance.siem.models import Destination, Gap, Pending
from afterword.server.grading.evaluations.models import GradedConversation, Run
from afterword.server.platform.audit import log
from afterword.server.platform.audit.models import Entry, EntryKind
from afterword.server.platform.audit.wording import minute_in_utc
from afterword.server.platform.tasks import background
from afterword.server.platform.web.environment import environment

BATCH = 500
MAX_REFILL = 50_000  # About what a destination takes in a minute.
# A run's event is dated a moment after the run, or minutes after it if writing was paused in between.
_RUN_TO_EVENT = timedelta(hours=1)
_CAN_BE_MADE_AGAIN = Q(entry__isnull=False) | Q(facts__type=delivery.FINISHED)


@background.periodic_task("* * * * *")
def limit_siem_backlogs() -> None:
    limit = environment().siem_backlog
    for destination in Destination.objects.all():
        if limit and destination.pending_set.all()[limit:].exists():
            # Leave some room, so that a long outage is not reported anew every minute.
            _drop(destination, destination.pending_set.count() - limit * 9 // 10)
        if gap := destination.gaps.filter(closed_at=None).first():
            _report(gap)
            if not (destination.paused or destination.failures):
                _refill(gap, min(limit // 2 or MAX_REFILL, MAX_REFILL))


def _lock(destination_id: int) -> bool:
    """Lock a destination before its events, as `delivery.record` does. Return False if it was removed."""
    return Destination.objects.select_for_update().filter(pk=destination_id).exists()


# Dropping.


def _drop(destination: Destination, number: int) -> None:
    waiting = destination.pending_set.order_by("pk")
    for rows in (waiting.filter(_CAN_BE_MADE_AGAIN), waiting):
        while number > 0 and (ids := list(rows.values_list("pk", flat=True)[: min(number, BATCH)])):
            _drop_batch(destination, Pending.objects.filter(pk__in=ids))
            number -= len(ids)


@transaction.atomic
def _drop_batch(destination: Destination, rows: QuerySet[Pending]) -> None:
    if not _lock(destination.pk) or not (dropped := list(rows)):
        return
    times = [row.at for row in dropped]
    new = Gap(destination=destination, since=times[0], until=times[0])
    gap = destination.gaps.filter(closed_at=None).first() or new
    runs = [row.run for row in dropped if row.run and row.facts["type"] == delivery.FINISHED]
    entries = [row.entry for row in dropped if row.entry]
    gap.since, gap.until = min(gap.since, *times), max(gap.until, *times)
    gap.runs, gap.entries = _range_of([*gap.runs, *runs]), _range_of([*gap.entries, *entries])
    gap.dropped += len(dropped)
    gap.lost += len(dropped) - len(runs) - len(entries)
    gap.save()
    rows.delete()


def _range_of(ids: list[int]) -> list[int]:
    return [min(ids), max(ids)] if ids else []


@transaction.atomic
def _report(gap: Gap) -> None:
    unreported = Gap.objects.filter(pk=gap.pk, reported__lt=gap.dropped)
    if unreported.exists() and _lock(gap.destination_id) and unreported.update(reported=gap.dropped):
        _tell(gap, EntryKind.ERASED, "Dropped events that waited for a SIEM")


def _tell(gap: Gap, kind: EntryKind, action: str) -> None:
    """Write an audit entry, and send it to the gap's destination even if that takes no other entries."""
    entry = log.record(
        kind,
        action,
        target=f"destination {gap.destination_id}",
        dropped=gap.dropped,
        cannot_be_sent_again=gap.lost,
        since=minute_in_utc(gap.since),
        until=minute_in_utc(gap.until),
    )
    if not gap.destination.include_audit:
        delivery.store([Pending(destination=gap.destination, event_id=uuid.uuid4(), entry=entry.pk)])


# Sending again.


def _refill(gap: Gap, most: int) -> None:
    """Queue the gap's events until about `most` are waiting. Close the gap when none is left."""
    for _ in range(gap.destination.pending_set.count(), most, BATCH):
        runs, entries = _next_runs(gap), _next_entries(gap)
        with transaction.atomic():
            as_read = Gap.objects.filter(pk=gap.pk, dropped=gap.dropped, closed_at=None)
            if not _lock(gap.destination_id) or not as_read.exists():
                return
            graded = [_as_graded(run) for run in runs if not _is_withdrawn(run)]
            delivery.export_again(gap.destination, graded, entries)
            gap.runs, gap.entries = _rest_of(gap.runs, runs), _rest_of(gap.entries, entries)
            gap.closed_at = None if gap.runs or gap.entries else timezone.now()
            gap.save(update_fields=["runs", "entries", "closed_at"])
            if gap.closed_at:
                _tell(gap, EntryKind.CHANGED, "Queued a SIEM's dropped events again")
                return


def _next_runs(gap: Gap) -> list[Run]:
    if not gap.runs:
        return []
    runs = Run.objects.filter(
        pk__range=gap.runs,
        finished_at__range=(gap.since - _RUN_TO_EVENT, gap.until),
        status=Status.COMPLETED,
        details__has_key="grade",
    )
    related = runs.select_related("conversation__summary__current").prefetch_related("rubric")
    return list(related.order_by("pk")[: BATCH // 2])


def _next_entries(gap: Gap) -> list[Entry]:
    if not gap.entries or not gap.destination.include_audit:
        return []
    return list(Entry.objects.filter(pk__range=gap.entries).order_by("pk")[: BATCH // 2])


def _rest_of(ids: list[int], queued: Sequence[Run | Entry]) -> list[int]:
    return [queued[-1].pk + 1, ids[1]] if queued and queued[-1].pk < ids[1] else []


def _is_withdrawn(run: Run) -> bool:
    """Such a Pass would arrive after its withdrawal, and so be the last that the SIEM hears."""
    return run.conversation.summary.current_id is None and run.result.grade is Grade.PASS


def _as_graded(run: Run) -> GradedConversation:
    """Include people's labels, since the event will arrive after those of their corrections."""
    summary = run.conversation.summary
    corrected = summary.result if summary.current_id == run.pk else None
    return GradedConversation(run, run.conversation, corrected or run.result)
