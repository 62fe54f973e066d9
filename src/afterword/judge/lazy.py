"""A judge that is opened only when it is first asked, since many golden runs never need one."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace

from afterword.core.redaction import NOTHING, Redactor
from afterword.core.verdict import Verdict
from afterword.judge.base import Answer, Case, Judge, JudgeSetupError, Reply, Value
from afterword.judge.redacting import ask_masked


class LazyJudge:
    name = "not yet opened"
    concurrency = 1

    def __init__(self, open_judge: Callable[[], Judge], redactor: Redactor = NOTHING) -> None:
        self._open, self._redactor = open_judge, redactor
        self._judge: Judge | None = None
        self._fault: str | None = None

    async def evaluate(self, case: Case) -> Answer[Verdict]:
        case = replace(case, redactor=self._redactor) if self._redactor else case
        return await self._with_judge(lambda judge: judge.evaluate(case))

    async def ask(self, instructions: str, question: str, reply: type[Reply]) -> Answer[Reply]:
        return await self._with_judge(
            lambda judge: ask_masked(judge, self._redactor, instructions, question, reply)
        )

    async def close(self) -> None:
        if self._judge:
            await self._judge.close()

    async def _with_judge(self, question: Callable[[Judge], Awaitable[Value]]) -> Value:
        try:
            if self._judge is None:
                self._judge = self._open()
                self.name, self.concurrency = self._judge.name, self._judge.concurrency
                self._slots = asyncio.Semaphore(self.concurrency)
            async with self._slots:
                if self._fault:
                    raise JudgeSetupError(self._fault)
                return await question(self._judge)
        except JudgeSetupError as error:
            self._fault = str(error)
            raise
