import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from afterword.server.conversations import merging, scrubbing, wiping
from afterword.server.worker import jobs
from afterword.server.worker.database import in_database
from afterword.server.worker.jobs import Ticket

PAUSE_SECONDS = 0.05  # Between steps, for the writers of other processes.
PAUSES_FOR_A_READER = (0.1, 0.3, *[1] * 30)  # Then the scrub is put off, and starts over.
MAX_BACKOFF_SECONDS = 30


@jobs.handles(scrubbing.SCRUB)
async def scrub_files(ticket: Ticket) -> None:
    if not (begun := await in_database(scrubbing.begin, ticket)):
        return
    path = scrubbing.database_file()
    try:
        await asyncio.to_thread(wiping.empty_the_log, path)  # While a reader stays, the rest is in vain.
        more = await in_database(merging.begin)
        while more:
            await asyncio.sleep(PAUSE_SECONDS)
            more = await in_database(merging.step)
        await _patiently(partial(wiping.empty_the_log, path))
        for start in wiping.steps(path):
            await _patiently(partial(wiping.wipe, path, start))
        # Pages that were written meanwhile may have taken a gap along.
        await _patiently(partial(wiping.empty_the_log, path))
    except wiping.InUseError:
        await in_database(jobs.postpone, ticket, min(ticket.attempt, MAX_BACKOFF_SECONDS))
    else:
        await in_database(scrubbing.finish, ticket, *begun)


async def _patiently(step: Callable[[], None]) -> None:
    await asyncio.sleep(PAUSE_SECONDS)
    for pause in PAUSES_FOR_A_READER:
        with suppress(wiping.InUseError):
            await asyncio.to_thread(step)
            return
        await asyncio.sleep(pause)
    await asyncio.to_thread(step)
