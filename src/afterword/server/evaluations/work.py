"""What a worker does for evaluations."""

import logging

from afterword.core.evaluation import ErrorCode, judged
from afterword.judge.base import JudgeError
from afterword.server.evaluations import batches, outages, running
from afterword.server.evaluations.queueing import EVALUATE
from afterword.server.judges import catalogue, pool
from afterword.server.worker import jobs
from afterword.server.worker.database import in_database
from afterword.server.worker.jobs import Ticket

logger = logging.getLogger(__name__)


@jobs.handles(EVALUATE)
async def evaluate(ticket: Ticket) -> None:
    if not (attempt := await in_database(running.begin, ticket)):
        return
    case, name = attempt.case, attempt.run.model_name
    try:
        judge = await pool.judge_for(await in_database(catalogue.resolve, name))
        answer = await judge.evaluate(case)
    except JudgeError as error:
        pool.say_once(name, error)
        await in_database(running.retry_or_fail, attempt, error)
    except Exception as error:
        logger.exception("The judge %s broke down", name)
        unexpected = JudgeError(ErrorCode.JUDGE_UNAVAILABLE, f"{name} broke down ({type(error).__name__}).")
        await in_database(running.retry_or_fail, attempt, unexpected)
    else:
        await in_database(
            running.finish, attempt, judged(case.messages, case.rubric, answer.value), answer.usage
        )


@jobs.handles(batches.ADVANCE)
async def advance_batch(ticket: Ticket) -> None:
    await in_database(batches.advance, ticket)


@jobs.handles(outages.COME_BACK)
async def evaluate_after_outage(ticket: Ticket) -> None:
    await in_database(outages.come_back, ticket)


@jobs.every("*/5 * * * *")
def tend_batches() -> None:
    batches.resume_skipped()
    batches.forget_drafts()
