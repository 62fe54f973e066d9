"""The two DBOS workflows. Their arguments are ids and codes, never users' text."""

import logging
from datetime import datetime
from typing import Any

from dbos import DBOS

from afterword.server.worker import jobs
from afterword.server.worker.database import in_database, use_thread_of

logger = logging.getLogger(__name__)

MAX_BACKOFF_SECONDS = 600


@DBOS.workflow(name="job")
async def job_workflow(job: int, attempt: int, kind: str, target: int, queue: str) -> None:
    await _job_step(jobs.Ticket(job, attempt, kind, target, queue))


@DBOS.step(name="job")
async def _job_step(ticket: jobs.Ticket) -> None:
    use_thread_of(ticket.queue)
    try:
        await jobs.HANDLERS[ticket.kind](ticket)
    except Exception:
        # Caught here, since DBOS would store the exception's text.
        logger.exception("The job %s failed and will be tried again", ticket.workflow_id)
        await in_database(jobs.postpone, ticket, min(2 ** min(ticket.attempt, 10), MAX_BACKOFF_SECONDS))


@DBOS.workflow(name="chore")
async def chore_workflow(scheduled_for: datetime, name: Any) -> None:
    await _chore_step(name)


@DBOS.step(name="chore")
async def _chore_step(name: str) -> None:
    try:
        await in_database(jobs.CHORES[name][1])
    except Exception:
        logger.exception("The chore %s failed", name)
