from afterword.server.retention import erasures
from afterword.server.worker import jobs
from afterword.server.worker.database import in_database


@jobs.handles(erasures.ERASE)
async def erase_some(ticket: jobs.Ticket) -> None:
    await in_database(erasures.advance, ticket)


@jobs.every("41 * * * *")
def erase_what_has_expired() -> None:
    erasures.expire_daily()
