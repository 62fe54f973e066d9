"""A call may wait minutes for its place. What is erased meanwhile must not leave the machine."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from afterword.judge.gate import last_check
from afterword.server.worker.database import in_database

# A fast judge's calls hardly wait, and a query for each would keep their places idle.
TRUSTED_SECONDS = 1


class UnwantedError(Exception):
    """Ends work that nobody waits for any more."""


@contextmanager
def only_while(is_wanted: Callable[[], bool]) -> Iterator[None]:
    """For work that is known to be wanted now. Its later requests to a judge may raise `UnwantedError`."""
    trusted_until = time.monotonic() + TRUSTED_SECONDS

    async def check() -> None:
        if time.monotonic() >= trusted_until and not await in_database(is_wanted):
            raise UnwantedError

    token = last_check.set(check)
    try:
        yield
    finally:
        last_check.reset(token)
