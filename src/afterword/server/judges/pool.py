"""The worker's open judges, shared by all of its jobs so that a model is loaded once."""

import asyncio
import logging
import threading

from afterword.judge.base import Judge, JudgeError, JudgeSetupError, Progress
from afterword.judge.models import open_judge
from afterword.judge.spec import JudgeSpec
from afterword.server.web.environment import environment
from afterword.server.worker.upkeep import report_activity

logger = logging.getLogger(__name__)

progress_listeners: list[Progress] = []

open_judges: dict[JudgeSpec, Judge] = {}
_opening = threading.Lock()
_said: dict[str, str] = {}


async def judge_for(spec: JudgeSpec) -> Judge:
    # The first opening imports a provider's SDK, which would stall every other job.
    return open_judges.get(spec) or await asyncio.to_thread(_open, spec)


def say_once(judge: str, error: JudgeError) -> None:
    if isinstance(error, JudgeSetupError) and _said.get(judge) != str(error):
        _said[judge] = str(error)
        logger.error("%s", error)


def _open(spec: JudgeSpec) -> Judge:
    with _opening:
        if spec not in open_judges:
            open_judges[spec] = open_judge(spec, environment(), _show_progress)
        return open_judges[spec]


def _show_progress(task: str, done: int, total: int) -> None:
    report_activity(f"{task}: {done // 10**6:,} of {total // 10**6:,} MB" if done < total else "")
    for listener in progress_listeners:
        listener(task, done, total)
