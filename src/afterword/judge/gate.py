"""How many calls a judge has in flight."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextvars import ContextVar

# False in work that nobody is waiting for.
urgent = ContextVar("urgent", default=True)
# Awaited when a request has its place. It raises to call off work whose text was erased in the meantime.
last_check: ContextVar[Callable[[], Awaitable[None]] | None] = ContextVar("last check", default=None)

_KEPT_FOR_URGENT = 1 / 16
_FEWEST_CALLS_REMEMBERED = 10
_KEEPS_REFUSING = 0.5
_CAUTIOUS_STEP = 0.125
_LONGEST_PAUSE_SECONDS = 30


class Gate:
    """Lets in `limit` calls at a time, the urgent first. A few places are kept free for those."""

    def __init__(self, limit: int) -> None:
        self.limit, self.inside = float(limit), 0
        self._lines = {True: deque[asyncio.Future[None]](), False: deque[asyncio.Future[None]]()}

    async def __aenter__(self) -> None:
        turn = asyncio.get_running_loop().create_future()
        self._lines[urgent.get()].append(turn)
        self._admit()
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():  # It had just been let in.
                await self.__aexit__()
            raise

    async def __aexit__(self, *_: object) -> None:
        self.inside -= 1
        self._admit()

    def _admit(self) -> None:
        for is_urgent, line in self._lines.items():
            places = int(self.limit) - (0 if is_urgent else int(self.limit * _KEPT_FOR_URGENT))
            while line and self.inside < places:
                if not (turn := line.popleft()).cancelled():
                    self.inside += 1
                    turn.set_result(None)


class Throttle(Gate):
    """Narrows to what a provider takes when it keeps answering 429, and doubles with each calm round.

    A 429 now and then is only retried: narrowing for that would waste most of a judge that works.
    """

    def __init__(self, limit: int) -> None:
        super().__init__(limit)
        self._widest, self._refused_share, self._streak = limit, 0.0, 0

    async def __aenter__(self) -> None:
        await super().__aenter__()
        # Counted as it starts: refusals come at once and answers late, which would skew the share.
        self._refused_share *= 1 - self._weight()

    def answered(self) -> None:
        self._streak += 1
        calm = self._streak >= int(self.limit)
        self.limit = min(self.limit + (1 if calm else _CAUTIOUS_STEP), self._widest)

    def refused(self, retry_after: float | None) -> float:
        """Returns how long the call should keep its place, so that the last one does not spin."""
        self._refused_share, self._streak = self._refused_share + self._weight(), 0
        if keeps_refusing := self._refused_share > _KEEPS_REFUSING:
            self.limit = min(self.limit, self.inside)
        is_last = self.limit < 2
        if keeps_refusing or self.limit < self._widest:
            self.limit = max(self.limit - 1, 1)
        return min(retry_after or 1, _LONGEST_PAUSE_SECONDS) if keeps_refusing and is_last else 0

    def _weight(self) -> float:
        """The share is of about the last round."""
        return 1 / max(self.limit, _FEWEST_CALLS_REMEMBERED)
