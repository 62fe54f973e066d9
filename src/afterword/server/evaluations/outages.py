"""A run that failed because the judge was down is followed by another: when it is back, or after a while."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Exists, F, OuterRef

from afterword.core.evaluation import ErrorCode
from afterword.judge.retry import MAX_ATTEMPTS
from afterword.server.evaluations import standings
from afterword.server.evaluations.models import Run
from afterword.server.evaluations.queueing import queue_requested
from afterword.server.worker import jobs
from afterword.server.worker.jobs import Ticket

COME_BACK = "evaluate_after_outage"
FIRST_WAIT_SECONDS = 20
GROWTH = 1.5
ROUNDS = 20  # About a day and a half in all.
# A conversation that always times out looks like an outage, and its provider may bill each attempt.
_ONE_ATTEMPT_LEFT = {ErrorCode.JUDGE_UNAVAILABLE: MAX_ATTEMPTS[ErrorCode.JUDGE_UNAVAILABLE] - 1}

# The judges that this worker has given a run up on, since they last answered.
down: set[str] = set()


def come_back_later(run: Run) -> None:
    down.add(run.model_name)
    same_messages = Run.objects.filter(conversation=run.conversation_id, revision=run.revision)
    if 0 < (failed := same_messages.filter(error_code=ErrorCode.JUDGE_UNAVAILABLE).count()) <= ROUNDS:
        jobs.schedule(COME_BACK, [run.pk], urgency=jobs.Urgency.BACKFILL, delay=_wait_after(failed))


def _wait_after(failed: int) -> float:
    return FIRST_WAIT_SECONDS * GROWTH ** (failed - 1)


@transaction.atomic
def end(judge: str) -> None:
    """The last round is left to wait, or a judge that answers now and then would use all up in minutes."""
    its_own = Exists(Run.objects.filter(pk=OuterRef("target"), model_name=judge))
    jobs.make_due(COME_BACK, its_own, _wait_after(ROUNDS - 1))


@transaction.atomic
def come_back(tickets: Sequence[Ticket]) -> list[None]:
    failed = Run.objects.filter(pk__in=[ticket.target for ticket in tickets])
    rows = standings.locked(failed.values_list("conversation", flat=True))
    jobs.finish_held(held := jobs.held(tickets))
    still = {(ticket.target, ErrorCode.JUDGE_UNAVAILABLE.value) for ticket in held}
    due = {row.pk for row in rows if (row.latest_id, row.reason) in still}
    runs = queue_requested(sorted(due - _called_off(due)), resumes=True)
    Run.objects.filter(pk__in=[run.pk for run in runs]).update(failures=_ONE_ATTEMPT_LEFT)
    return [None] * len(tickets)


def _called_off(conversation_ids: set[int]) -> set[int]:
    """Those that failed in a batch which a person then cancelled, and are in no later one."""
    runs = Run.objects.filter(conversation__in=conversation_ids, revision=F("conversation__revision"))
    batched = runs.exclude(batch=None).order_by("pk")
    last = {pk: rest for pk, *rest in batched.values_list("conversation", "batch__cancelled", "error_code")}
    return {pk for pk, (cancelled, code) in last.items() if cancelled and code == ErrorCode.JUDGE_UNAVAILABLE}
