"""One transaction for many jobs. Most of what a transaction costs is the same for one job as for twenty."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Generic, TypeVar

from django.db import InterfaceError, OperationalError

from afterword.server.worker.database import in_database
from afterword.server.worker.jobs import Ticket

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# The jobs that this process is doing.
in_hand: set[Ticket] = set()

SECONDS_A_JOB = 0.002
LONGEST_WAIT_SECONDS = 0.2
PAUSES = (0, 0.5, *[2] * 30)


class Together(Generic[Item, Outcome]):
    """Calls `function` once for all the items that arrive meanwhile. It returns an outcome for each,
    and may be called again with the same.

    If `patient`, it waits for company: the longer, the more jobs are under way, and alone not at all.
    """

    def __init__(self, function: Callable[[list[Item]], Sequence[Outcome]], patient: bool = False) -> None:
        self._function, self._patient = function, patient
        self._forming: tuple[list[Item], asyncio.Task[Sequence[Outcome]]] | None = None

    async def __call__(self, item: Item) -> Outcome:
        if not self._forming:
            items: list[Item] = []
            self._forming = items, asyncio.create_task(self._carry_out(items))
        items, outcomes = self._forming
        place = len(items)
        items.append(item)
        try:
            return (await asyncio.shield(outcomes))[place]
        except Exception:
            if len(items) == 1:
                raise
        # The fault may be another's.
        return (await in_database(self._function, [item]))[0]

    async def _carry_out(self, items: list[Item]) -> Sequence[Outcome]:
        others = max(len(in_hand) - len(items), 0) if self._patient else 0
        try:
            await asyncio.sleep(min(others * SECONDS_A_JOB, LONGEST_WAIT_SECONDS))
        finally:
            self._forming = None
        # What a judge has said is paid for, so a database that is away for a moment is waited for.
        for seconds in PAUSES:
            with suppress(OperationalError, InterfaceError):
                return await in_database(self._function, items)
            await asyncio.sleep(seconds)
        return await in_database(self._function, items)
