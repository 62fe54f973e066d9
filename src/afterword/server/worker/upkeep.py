"""Heartbeats, and taking back the jobs of workflows that will never finish."""

from datetime import timedelta

from dbos import DBOS
from django.db import transaction
from django.utils import timezone

from afterword.server.worker import jobs
from afterword.server.worker.models import Job, Worker

SILENT_AFTER = timedelta(seconds=10)
# A dispatcher marks a job and then enqueues it, which may be this far apart.
ENQUEUE_GRACE = timedelta(seconds=5)
KEEP_WORKFLOWS = timedelta(minutes=10)
PRUNE_AT_ONCE = 500

_activity = ""


def report_activity(text: str) -> None:
    global _activity
    _activity = text[:200]


def activities() -> list[str]:
    alive = Worker.objects.filter(seen_at__gt=timezone.now() - SILENT_AFTER)
    return list(alive.exclude(activity="").values_list("activity", flat=True))


@transaction.atomic
def beat(worker_id: str) -> int:
    """Says that this worker is alive, and returns how many are."""
    now = timezone.now()
    on_time = Worker.objects.filter(id=worker_id, seen_at__gt=now - SILENT_AFTER / 2).exists()
    Worker(worker_id, seen_at=now, activity=_activity).save()
    # Whatever held this beat up, such as a busy database, may have held up the others too.
    if on_time:
        Worker.objects.filter(seen_at__lt=now - SILENT_AFTER).delete()
    return Worker.objects.count()


def take_back_lost_jobs() -> None:
    """Covers a dead worker, a crash before the enqueue, and the loss of DBOS's own tables."""
    overdue = Job.objects.filter(queue__in=list(jobs.Queue), dispatched_at__lt=timezone.now() - ENQUEUE_GRACE)
    tickets = {ticket.workflow_id: ticket for ticket in map(jobs.Ticket.of, overdue)}
    if not tickets:
        return
    workflows = DBOS.list_workflows(workflow_ids=list(tickets), load_input=False, load_output=False)
    alive = set(Worker.objects.values_list("id", flat=True))
    for workflow in workflows:
        if workflow.status == "ENQUEUED" or (workflow.status == "PENDING" and workflow.executor_id in alive):
            del tickets[workflow.workflow_id]
    for ticket in tickets.values():
        jobs.postpone(ticket, 0)


def prune_workflows() -> None:
    """Deletes old workflows that have ended, or that a dead worker left pending."""
    before = (timezone.now() - KEEP_WORKFLOWS).isoformat()
    old = DBOS.list_workflows(end_time=before, limit=PRUNE_AT_ONCE, load_input=False, load_output=False)
    alive = set(Worker.objects.values_list("id", flat=True))
    running = {w.workflow_id for w in old if w.status == "PENDING" and w.executor_id in alive}
    if ended := [w.workflow_id for w in old if w.status != "ENQUEUED" and w.workflow_id not in running]:
        DBOS.delete_workflows(ended)
