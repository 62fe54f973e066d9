"""The recheck of a run's answers, where an admin has named a judge for it."""

from functools import partial

from django.db import transaction

from afterword.core.verdict import Verdict
from afterword.judge.base import Answer, Case, Usage
from afterword.judge.gate import urgent
from afterword.judge.prices import generous_price_of
from afterword.judge.recheck import case_to_recheck, not_rechecked, recheck
from afterword.server.evaluations.running import Attempt
from afterword.server.judges import catalogue, pool
from afterword.server.usage import credits
from afterword.server.worker import jobs
from afterword.server.worker.database import in_database

SECONDS = 30  # An alert may be waiting.


async def rechecked(attempt: Attempt, first: Answer[Verdict]) -> tuple[Verdict, list[Usage]]:
    """The verdict to store, and the calls to charge."""
    doubts = case_to_recheck(attempt.case, first.value)
    if not doubts or not (name := await in_database(catalogue.rechecker)) or name == attempt.run.model_name:
        return first.value, [first.usage]
    # Not even credits that others hold are waited for.
    if not await in_database(_reserve, attempt.ticket, name, doubts, first.usage):
        return not_rechecked(name, doubts, first.value, "Too few credits were free."), [first.usage]
    urgent.set(True)  # Behind the runs that wait at the gate, its seconds would pass unused.
    verdict, usage = await recheck(name, partial(pool.evaluate, name), doubts, first.value, SECONDS)
    return verdict, [first.usage, usage] if usage else [first.usage]


@transaction.atomic
def _reserve(ticket: jobs.Ticket, name: str, doubts: Case, unsettled: Usage) -> bool:
    most = partial(generous_price_of, catalogue.describe(name), doubts)
    return jobs.holds(ticket) and credits.reserve_another(ticket, unsettled, most)
