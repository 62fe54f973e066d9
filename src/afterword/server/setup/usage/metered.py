"""A judge for tasks that ask it one question at a time, and pay for each."""

import asyncio
import time
import uuid
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from dataclasses import replace
from decimal import Decimal
from functools import partial

from django.db import transaction

from afterword.core.verdict import Verdict
from afterword.judge.base import Answer, Case, Judge, JudgeSetupError, Reply, Usage, Value
from afterword.judge.prices import generous_price_of, question_price
from afterword.judge.redacting import ask_masked
from afterword.judge.spec import JudgeSpec
from afterword.server.platform.database.threads import in_database
from afterword.server.platform.tasks.background import Priority
from afterword.server.setup.judges import catalogue, pool
from afterword.server.setup.judges.pool import CancelledWorkError as CancelledWorkError
from afterword.server.setup.redaction.policies import before_judge
from afterword.server.setup.usage import credits
from afterword.server.setup.usage.credits import Funds

_WAIT_FOR_CREDITS_SECONDS = 0.5

# A slow judge gets one such question at a time, so a live conversation waits for one at most.
_slow_judge = asyncio.Lock()

Price = Callable[[JudgeSpec], Decimal | None]


class NoCreditsError(JudgeSetupError):
    def __init__(self, funds: Funds = Funds.EXHAUSTED) -> None:
        if funds is Funds.OVER_DAILY_BUDGET:
            super().__init__(
                "Too little of this agent's daily budget is free. An editor can raise it under Sampling"
            )
            return
        why = "This month's credits are used up"
        if funds is Funds.KEPT_FOR_LIVE:
            why += ", except for the share that is kept for live conversations"
        super().__init__(f"{why}. An admin can raise the limit under Usage & Limits")


class MeteredJudge:
    """A judge that reserves credits before each call, and charges the agent for it afterwards.

    It raises `JudgeError` like any judge, and `CancelledWorkError` once `is_wanted` returns False.
    `is_wanted` runs in the transaction that reserves, and again after a long wait for the judge.
    `on_charge` runs in the transaction that charges.
    """

    concurrency = 1

    def __init__(
        self,
        name: str,
        priority: Priority,
        agent_id: str,
        is_wanted: Callable[[], bool] = lambda: True,
        on_charge: Callable[[int], object] = lambda credits: None,
    ) -> None:
        self.name, self._priority, self._agent_id = name, priority, agent_id
        self._is_wanted, self._on_charge = transaction.atomic(is_wanted), on_charge
        self.credits = 0  # Charged so far.
        self.seconds = 0.0  # Spent on the calls that were answered, without the wait for a slot.

    async def evaluate(self, case: Case) -> Answer[Verdict]:
        case = replace(case, redactor=await in_database(before_judge, self._agent_id))
        return await self._paid(
            lambda judge: judge.evaluate(case), lambda spec: generous_price_of(spec, case)
        )

    async def ask(self, instructions: str, question: str, reply: type[Reply]) -> Answer[Reply]:
        redactor = await in_database(before_judge, self._agent_id)
        return await self._paid(
            lambda judge: ask_masked(judge, redactor, instructions, question, reply),
            lambda spec: question_price(spec, instructions + question),
        )

    async def close(self) -> None:
        """The pool's judge stays open."""

    async def _paid(self, call: Callable[[Judge], Awaitable[Answer[Value]]], most: Price) -> Answer[Value]:
        spec, key = await in_database(catalogue.describe, self.name), uuid.uuid4().hex
        async with _slow_judge if catalogue.is_slow(spec) else nullcontext():
            while (funds := await in_database(self._reserve, key, spec, most)) is Funds.HELD_BY_OTHERS:  # noqa: ASYNC110
                await asyncio.sleep(_WAIT_FOR_CREDITS_SECONDS)
            if funds is not Funds.RESERVED:
                raise NoCreditsError(funds)
            is_live, usage = self._priority is Priority.LIVE, None
            try:
                answer = await pool.call(self.name, partial(self._timed, call), is_live, self._is_wanted)
                usage = answer.usage
            finally:
                await in_database(self._settle, key, usage)
            return answer

    async def _timed(self, call: Callable[[Judge], Awaitable[Answer[Value]]], judge: Judge) -> Answer[Value]:
        start = time.monotonic()
        answer = await call(judge)
        self.seconds += time.monotonic() - start
        return answer

    @transaction.atomic
    def _reserve(self, key: str, spec: JudgeSpec, most: Price) -> Funds:
        if not self._is_wanted():
            raise CancelledWorkError
        limits = credits.locked_limits(self._agent_id, spec)
        return credits.reserve(key, partial(most, spec), self._priority, limits)

    @transaction.atomic
    def _settle(self, key: str, usage: Usage | None) -> None:
        if usage:
            # This comes first, since every feature locks its own rows before those of the spending.
            self._on_charge(credits.charge_for(usage))
            self.credits += credits.charge_for(usage)
        credits.settle([key], [(self._agent_id, usage)] if usage else [])
