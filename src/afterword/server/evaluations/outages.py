"""A run that failed because the judge was down is followed by another, at ever longer intervals."""

from django.db import transaction

from afterword.core.evaluation import ErrorCode
from afterword.server.evaluations import standings
from afterword.server.evaluations.models import Run
from afterword.server.evaluations.queueing import queue_requested
from afterword.server.worker import jobs
from afterword.server.worker.jobs import Ticket

COME_BACK = "evaluate_after_outage"
FIRST_WAIT_SECONDS = 120
ROUNDS = 8  # Doubling, about eight and a half hours in all.


def come_back_later(run: Run) -> None:
    same_messages = Run.objects.filter(conversation=run.conversation_id, revision=run.revision)
    if 0 < (failed := same_messages.filter(error_code=ErrorCode.JUDGE_UNAVAILABLE).count()) <= ROUNDS:
        jobs.schedule(COME_BACK, [run.pk], delay=FIRST_WAIT_SECONDS * 2 ** (failed - 1))


@transaction.atomic
def come_back(ticket: Ticket) -> None:
    rows = standings.locked(Run.objects.filter(pk=ticket.target).values_list("conversation", flat=True))
    if jobs.finish(ticket):
        still = (ticket.target, ErrorCode.JUDGE_UNAVAILABLE)
        queue_requested([row.pk for row in rows if (row.latest_id, row.reason) == still], resumes=True)
