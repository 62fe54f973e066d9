"""When to try a judge again. The command line sleeps by this rule; the server schedules by it."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from itertools import count

from afterword.core.evaluation import ErrorCode
from afterword.judge.base import JudgeError, JudgeSetupError, Value

FIRST_DELAY = 0.25
MAX_DELAY = 30.0
MAX_RETRY_AFTER = 600.0
MAX_ATTEMPTS_WHEN_TOLD_TO_WAIT = 20
# A bad reply is paid for and a refusal tends to repeat, so they get fewer attempts than an outage.
MAX_ATTEMPTS = {ErrorCode.JUDGE_UNAVAILABLE: 7, ErrorCode.JUDGE_INVALID_REPLY: 5, ErrorCode.JUDGE_REFUSED: 2}


def retry_delay(error: JudgeError, attempts: int) -> float | None:
    """Seconds to wait after `attempts` failed attempts, or None to give up."""
    told_to_wait = error.retry_after is not None
    limit = MAX_ATTEMPTS_WHEN_TOLD_TO_WAIT if told_to_wait else MAX_ATTEMPTS[error.code]
    if isinstance(error, JudgeSetupError) or attempts >= limit or (error.retry_after or 0) > MAX_RETRY_AFTER:
        return None
    backoff = min(FIRST_DELAY * 2.0 ** (attempts - 1), MAX_DELAY)
    return max(backoff, error.retry_after or 0) * random.uniform(1, 1.25)


async def with_retries(attempt: Callable[[], Awaitable[Value]]) -> Value:
    attempts = count(1)
    while True:
        try:
            return await attempt()
        except JudgeError as error:
            if (delay := retry_delay(error, next(attempts))) is None:
                raise
        await asyncio.sleep(delay)
