"""Heartbeats, and taking back the jobs that nobody is doing."""

from datetime import timedelta

from dbos import DBOS
from django.db import transaction
from django.db.models.functions import Now
from django.utils import timezone

from afterword.server.worker import jobs, sessions
from afterword.server.worker.models import Job, Worker
from afterword.server.worker.together import in_hand

SILENT_AFTER = timedelta(seconds=10)
# A dispatcher marks a job and then enqueues it, which may be this far apart.
ENQUEUE_GRACE = timedelta(seconds=5)
KEEP_WORKFLOWS = timedelta(minutes=10)
PRUNE_AT_ONCE = 1_000

_activity = ""


def report_activity(text: str) -> None:
    global _activity
    _activity = text[:200]


def activities() -> list[str]:
    alive = Worker.objects.filter(seen_at__gt=Now() - SILENT_AFTER)
    return list(alive.exclude(activity="").values_list("activity", flat=True))


@transaction.atomic
def beat(worker_id: str) -> None:
    """Says that this worker is alive."""
    now = Now()  # The database's clock: a machine whose own ran fast would bury all the others.
    on_time = Worker.objects.filter(id=worker_id, seen_at__gt=now - SILENT_AFTER / 2).exists()
    Worker(worker_id, seen_at=now, activity=_activity).save()
    # Whatever held this beat up, such as a busy database, may have held up the others too.
    silent = Worker.objects.filter(seen_at__lt=now - SILENT_AFTER)
    if on_time and (dead := list(silent.values_list("id", flat=True))):
        sessions.end_those_of(dead)
        silent.filter(id__in=dead).delete()


def take_back_lost_jobs(worker_id: str) -> None:
    """Those of dead workers, and its own that it is not doing, as when DBOS has lost its tables."""
    running = in_hand.copy()
    others = Worker.objects.exclude(id=worker_id).values("id")
    overdue = Job.objects.filter(queue__in=list(jobs.Queue), dispatched_at__lt=timezone.now() - ENQUEUE_GRACE)
    unattended = overdue.exclude(worker__in=others)
    if lost := {jobs.Ticket.of(job) for job in unattended} - running:
        with transaction.atomic():
            # Waiting for a lock would stop the heart that is to free it.
            free = unattended.filter(pk__in=[ticket.job for ticket in lost]).select_for_update(
                skip_locked=True
            )
            for ticket in lost.intersection(map(jobs.Ticket.of, free)):
                jobs.postpone(ticket, 0)


def prune_workflows() -> None:
    """Deletes old workflows that have ended, or that a dead worker left pending."""
    before = (timezone.now() - KEEP_WORKFLOWS).isoformat()
    old = DBOS.list_workflows(end_time=before, limit=PRUNE_AT_ONCE, load_input=False, load_output=False)
    alive = set(Worker.objects.values_list("id", flat=True))
    running = {w.workflow_id for w in old if w.status == "PENDING" and w.executor_id in alive}
    if ended := [w.workflow_id for w in old if w.workflow_id not in running]:
        DBOS.delete_workflows(ended)
