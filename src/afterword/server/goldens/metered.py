"""The agent's judge as one replay sees it: opened by its first question, and paid for call by call."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from decimal import Decimal

from django.db import transaction
from django.db.models import F

from afterword.core.verdict import Verdict
from afterword.judge.base import Answer, Case, Judge, JudgeError, JudgeSetupError, Reply, Usage, Value
from afterword.judge.prices import generous_price, price
from afterword.judge.spec import JudgeSpec
from afterword.server.conversations.models import encode
from afterword.server.goldens import playing, runs
from afterword.server.goldens.models import GoldenRun
from afterword.server.judges import catalogue, pool
from afterword.server.usage import credits
from afterword.server.usage.credits import Funds
from afterword.server.usage.models import Reservation
from afterword.server.worker import jobs
from afterword.server.worker.database import in_database

_NO_CREDITS = "This month's credits are used up. An admin can raise the limit under Usage & Limits"
_WAIT_FOR_CREDITS_SECONDS = 0.5
# Allowances in the price of a question, which counts a token a byte.
_SCHEMA_TOKENS = 1_000
_REPLY_TOKENS = 5_000

# A slow judge gets one question of all replays at a time, so a live conversation waits for one at most.
_turn = asyncio.Lock()

Price = Callable[[JudgeSpec], Decimal | None]


class UnwantedError(Exception):
    """Ends a replay that nobody waits for any more."""


class MeteredJudge:
    concurrency = 1  # A job holds one reservation.

    def __init__(self, attempt: playing.Attempt) -> None:
        self.name, self._ticket, self._run = attempt.run.judge, attempt.ticket, attempt.run

    async def evaluate(self, case: Case) -> Answer[Verdict]:
        size = len(encode(list(case.messages)))
        return await self._paid(
            lambda j: j.evaluate(case), lambda spec: generous_price(spec, case.rubric, size)
        )

    async def ask(self, instructions: str, question: str, reply: type[Reply]) -> Answer[Reply]:
        size = len(f"{instructions}{question}".encode()) + _SCHEMA_TOKENS
        return await self._paid(
            lambda j: j.ask(instructions, question, reply), lambda spec: price(spec, size, _REPLY_TOKENS)
        )

    async def close(self) -> None:
        """The pool's judge stays open."""

    async def _paid(self, call: Callable[[Judge], Awaitable[Answer[Value]]], most: Price) -> Answer[Value]:
        spec = await in_database(catalogue.describe, self.name)
        async with _turn if catalogue.queue_of(spec) is jobs.Queue.EMBEDDED_JUDGE else nullcontext():
            return await self._charged(call, lambda: most(spec))

    async def _charged(
        self, call: Callable[[Judge], Awaitable[Answer[Value]]], most: Callable[[], Decimal | None]
    ) -> Answer[Value]:
        while (funds := await in_database(self._reserve, most)) is Funds.HELD_BY_OTHERS:  # noqa: ASYNC110
            await asyncio.sleep(_WAIT_FOR_CREDITS_SECONDS)
        if funds is Funds.EXHAUSTED:
            raise JudgeSetupError(_NO_CREDITS)
        try:
            answer = await call(await pool.judge_for(await in_database(catalogue.resolve, self.name)))
        except JudgeError as error:
            pool.say_once(self.name, error)
            await in_database(self._settle, None)
            raise
        await in_database(self._settle, answer.usage)
        return answer

    @transaction.atomic
    def _reserve(self, most: Callable[[], Decimal | None]) -> Funds:
        if not playing.is_wanted(self._ticket):
            raise UnwantedError
        return credits.reserve(self._ticket, most)

    @transaction.atomic
    def _settle(self, usage: Usage | None) -> None:
        runs.locked(self._run.pk)
        if not jobs.holds(self._ticket):
            return
        Reservation.objects.filter(job=self._ticket.job).delete()
        if usage:
            spent = credits.charge(self._run.agent_id, usage)
            GoldenRun.objects.filter(pk=self._run.pk).update(credits=F("credits") + spent)
