"""The ledger of jobs, as features use it. All but `handles` and `every` belong inside a transaction.

A handler may be run twice for one job, as when a worker is taken for dead. So it does its slow work outside
any transaction, and then records the result in one that starts with `finish` or `postpone`.
"""

import threading
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from datetime import timedelta
from enum import IntEnum, StrEnum
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from afterword.server.worker.models import Job


class Queue(StrEnum):
    """Each has its own slots, so that a slow judge delays no alert."""

    HOSTED_JUDGE = "hosted_judge"
    EMBEDDED_JUDGE = "embedded_judge"
    ALERTS = "alerts"
    REPLAYS = "replays"
    GENERAL = "general"


class Urgency(IntEnum):
    LIVE = 0
    BACKFILL = 1


@dataclass(frozen=True)
class Ticket:
    """The right to work on a job, until it is dispatched again."""

    job: int
    attempt: int
    kind: str
    target: int
    queue: str

    @classmethod
    def of(cls, job: Job) -> "Ticket":
        return cls(job.pk, job.attempt, job.kind, job.target, job.queue)

    @property
    def workflow_id(self) -> str:
        return f"{self.kind}:{self.job}:{self.attempt}"


Handler = Callable[[Ticket], Awaitable[None]]
_Chore = TypeVar("_Chore", bound=Callable[[], None])

HANDLERS: dict[str, Handler] = {}
CHORES: dict[str, tuple[str, Callable[[], None]]] = {}
changed = threading.Event()


def handles(kind: str) -> Callable[[Handler], Handler]:
    return lambda handler: HANDLERS.setdefault(kind, handler)


def every(cron: str) -> Callable[[_Chore], _Chore]:
    """Runs a function on a schedule (UTC), once however many workers there are."""

    def register(chore: _Chore) -> _Chore:
        CHORES[chore.__name__] = (cron, chore)
        return chore

    return register


def schedule(
    kind: str,
    targets: Iterable[int],
    queue: Queue = Queue.GENERAL,
    urgency: Urgency = Urgency.LIVE,
    delay: float = 0,
) -> None:
    due_at = timezone.now() + timedelta(seconds=delay)
    Job.objects.bulk_create(
        Job(kind=kind, target=t, queue=queue, priority=urgency, due_at=due_at) for t in targets
    )
    transaction.on_commit(changed.set)


def cancel(kind: str, targets: Iterable[int]) -> None:
    Job.objects.filter(kind=kind, target__in=targets).delete()


def hasten(kind: str, targets: Iterable[int]) -> None:
    Job.objects.filter(kind=kind, target__in=targets).update(priority=Urgency.LIVE, due_at=timezone.now())
    transaction.on_commit(changed.set)


def holds(ticket: Ticket) -> bool:
    return _job(ticket).select_for_update().exists()


def finish(ticket: Ticket) -> bool:
    """False when the job was cancelled or has passed to another worker: then record nothing."""
    transaction.on_commit(changed.set)
    return _job(ticket).delete()[0] > 0


def postpone(ticket: Ticket, seconds: float, queue: Queue | None = None) -> bool:
    """Has the job dispatched again later. False as for `finish`."""
    transaction.on_commit(changed.set)
    changes: dict[str, Any] = {"due_at": timezone.now() + timedelta(seconds=seconds), "dispatched_at": None}
    return _job(ticket).update(**changes, queue=queue or ticket.queue) > 0


def _job(ticket: Ticket) -> QuerySet[Job]:
    return Job.objects.filter(pk=ticket.job, attempt=ticket.attempt, dispatched_at__isnull=False)


def claim(queue: Queue, slots: int) -> list[Ticket]:
    """Marks the most urgent due jobs as dispatched, until `slots` of the queue's jobs are."""
    now = timezone.now()
    waiting = Job.objects.filter(queue=queue, dispatched_at=None, priority__in=list(Urgency), due_at__lte=now)
    dispatched = Job.objects.filter(queue=queue, dispatched_at__isnull=False)
    # Looking first spares an idle or full queue the write lock.
    if not waiting.exists() or dispatched.count() >= slots:
        return []
    with transaction.atomic():
        room = max(slots - dispatched.count(), 0)
        jobs = list(waiting.select_for_update(skip_locked=True).order_by("priority", "due_at", "pk")[:room])
        Job.objects.filter(pk__in=[job.pk for job in jobs]).update(
            attempt=F("attempt") + 1, dispatched_at=now
        )
    return [Ticket(job.pk, job.attempt + 1, job.kind, job.target, job.queue) for job in jobs]
