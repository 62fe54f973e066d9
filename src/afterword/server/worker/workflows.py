"""The two DBOS workflows. Their arguments are ids and codes, never users' text."""

import asyncio
import logging
from contextlib import suppress
from datetime import datetime
from typing import Any

from dbos import DBOS
from django.db import Error, transaction

from afterword.judge.gate import urgent
from afterword.server.worker import jobs
from afterword.server.worker.database import in_database, use_thread_of
from afterword.server.worker.jobs import Ticket
from afterword.server.worker.models import Job
from afterword.server.worker.together import in_hand

logger = logging.getLogger(__name__)

MAX_BACKOFF_SECONDS = 600


@DBOS.workflow(name="job")
async def jobs_workflow(claimed_by: str, tickets: list[tuple[Any, ...]]) -> None:
    """All that one look at a queue found. A workflow for each job would cost more than the job."""
    await _jobs_step(claimed_by, [Ticket(*fields) for fields in tickets])


@DBOS.step(name="job")
async def _jobs_step(claimed_by: str, tickets: list[Ticket]) -> None:
    use_thread_of(tickets[0].queue)
    in_hand.update(tickets)
    if claimed_by != DBOS.executor_id:
        with suppress(Error):  # They are then taken back, and dispatched again.
            await in_database(_take_over, tickets, DBOS.executor_id)
    await asyncio.gather(*map(_carry_out, tickets))


@transaction.atomic
def _take_over(tickets: list[Ticket], worker_id: str) -> None:
    Job.objects.filter(pk__in=[ticket.job for ticket in jobs.held(tickets)]).update(worker=worker_id)


async def _carry_out(ticket: Ticket) -> None:
    urgent.set(ticket.priority == jobs.Urgency.LIVE)
    try:
        await jobs.HANDLERS[ticket.kind](ticket)
    except Exception:
        # Caught here, since DBOS would store the exception's text.
        logger.exception(
            "A job failed and will be tried again", extra={"job": ticket.job, "kind": ticket.kind}
        )
        with suppress(Error):  # As above.
            await in_database(jobs.postpone, ticket, min(2 ** min(ticket.attempt, 10), MAX_BACKOFF_SECONDS))
    finally:
        in_hand.discard(ticket)


@DBOS.workflow(name="chore")
async def chore_workflow(scheduled_for: datetime, name: Any) -> None:
    await _chore_step(name)


@DBOS.step(name="chore")
async def _chore_step(name: str) -> None:
    try:
        await in_database(jobs.CHORES[name][1])
    except Exception:
        logger.exception("The chore %s failed", name)
