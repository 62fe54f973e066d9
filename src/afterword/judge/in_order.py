"""Running many coroutines at once, and taking their results in the order given."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Coroutine, Iterable
from typing import Any

from afterword.judge.base import Value


async def in_order(work: Iterable[Coroutine[Any, Any, Value]], ahead: int) -> AsyncGenerator[Value]:
    """Starts at most `ahead` before the oldest is taken. Closing it, or an error, cancels the rest."""
    running: deque[asyncio.Task[Value]] = deque()
    try:
        for coroutine in work:
            running.append(asyncio.create_task(coroutine))
            if len(running) >= ahead:
                yield await running.popleft()
        while running:
            yield await running.popleft()
    finally:
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)
