"""The worker's open judges, shared by all of its jobs so that a model is loaded once."""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from functools import cache

from afterword.core.evaluation import ErrorCode
from afterword.core.verdict import Verdict
from afterword.judge.base import Answer, Case, Judge, JudgeError, JudgeSetupError, Progress, Value
from afterword.judge.gate import Gate
from afterword.judge.models import open_judge
from afterword.judge.spec import JudgeSpec
from afterword.server.judges import catalogue
from afterword.server.judges.wanted import UnwantedError
from afterword.server.web.environment import environment
from afterword.server.worker.jobs import Queue
from afterword.server.worker.together import Together
from afterword.server.worker.upkeep import report_activity

logger = logging.getLogger(__name__)

progress_listeners: list[Progress] = []

open_judges: dict[JudgeSpec, Judge] = {}
_opening = threading.Lock()
_said: dict[str, str] = {}


@Together
def _resolve(names: list[str]) -> list[JudgeSpec]:
    return list(map(cache(catalogue.resolve), names))


@cache
def _gate(calls: int) -> Gate:
    """One for all of the worker's hosted judges."""
    return Gate(calls)


async def call(name: str, question: Callable[[Judge], Awaitable[Answer[Value]]]) -> Answer[Value]:
    """One attempt. Whatever goes wrong with the judge is a `JudgeError`."""
    try:
        judge = await judge_for(spec := await _resolve(name))
        hosted = catalogue.queue_of(spec) is Queue.HOSTED_JUDGE
        async with _gate(environment().judge_concurrency) if hosted else nullcontext():
            return await question(judge)
    except JudgeError as error:
        say_once(name, error)
        raise
    except UnwantedError:
        raise
    except Exception as error:
        logger.exception("The judge %s broke down", name)
        raise JudgeError(
            ErrorCode.JUDGE_UNAVAILABLE, f"{name} broke down ({type(error).__name__})."
        ) from None


async def evaluate(name: str, case: Case) -> Answer[Verdict]:
    return await call(name, lambda judge: judge.evaluate(case))


async def judge_for(spec: JudgeSpec) -> Judge:
    # The first opening imports a provider's SDK, which would stall every other job.
    return open_judges.get(spec) or await asyncio.to_thread(_open, spec)


def say_once(judge: str, error: JudgeError) -> None:
    if isinstance(error, JudgeSetupError) and _said.get(judge) != str(error):
        _said[judge] = str(error)
        logger.error("The judge %s is set up wrongly. `afterword doctor` says how.", judge)


def _open(spec: JudgeSpec) -> Judge:
    with _opening:
        if spec not in open_judges:
            open_judges[spec] = open_judge(spec, environment(), _show_progress)
        return open_judges[spec]


def _show_progress(task: str, done: int, total: int) -> None:
    report_activity(f"{task}: {done // 10**6:,} of {total // 10**6:,} MB" if done < total else "")
    for listener in progress_listeners:
        listener(task, done, total)
