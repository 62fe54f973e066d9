"""What a worker does for traces."""

import asyncio

from afterword.server.traces import completion
from afterword.server.traces.services import COMPLETE
from afterword.server.worker import jobs
from afterword.server.worker.database import in_database
from afterword.server.worker.jobs import Ticket


@jobs.handles(COMPLETE)
async def complete(ticket: Ticket) -> None:
    if begun := await in_database(completion.begin, ticket):
        thread, spans = begun
        traced, mid_turn = await asyncio.to_thread(completion.make, thread, spans)
        await in_database(completion.finish, ticket, thread, traced, mid_turn)


@jobs.every("17 * * * *")
def forget_unmade_threads() -> None:
    completion.forget_unmade()
