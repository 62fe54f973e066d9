"""What all checks of one replay share: the rules, the judge, and a time limit for comparisons."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from afterword.core.conversation import Conversation, Message
from afterword.core.golden import GoldenStep, Rules, Scenario
from afterword.core.golden.result import GoldenOutcome, JudgeUsage, ReplayCheck, Subject
from afterword.core.matching import Difference, differences, time_limit
from afterword.core.rubric import QUOTAS, Criterion, Rubric
from afterword.core.verdict import CriterionResult
from afterword.judge.base import Answer, Case, Judge, Value
from afterword.judge.retry import with_retries
from afterword.judge.similarity import Similarity, rate_similarity
from afterword.judge.simulated_user import UserMove, next_move
from afterword.replay.targets.settings import Visibility

TOTAL_SECONDS = 30.0


# Use a separate pool. The loop's default one also resolves host names, so slow checks would delay requests.
_threads = ThreadPoolExecutor(max_workers=2, thread_name_prefix="golden-check")


class Checker:
    """Runs comparisons within a time budget. Waiting for a thread, the agent or the judge does not count."""

    def __init__(self) -> None:
        self._seconds_left = TOTAL_SECONDS

    async def run(self, compare: Callable[..., Value], *arguments: object) -> Value:
        """Run a comparison in a thread. Raise `SlowCheckError` if it uses up the remaining budget."""

        def timed() -> Value:
            started = time.monotonic()
            with time_limit(self._seconds_left):
                value = compare(*arguments)
            self._seconds_left -= time.monotonic() - started
            return value

        return await asyncio.get_running_loop().run_in_executor(_threads, timed)


class ReplayJudge:
    """Asks the judge one replay's questions, with retries, and adds up their cost."""

    def __init__(self, judge: Judge) -> None:
        self.usage = JudgeUsage()
        self._judge = judge
        self._ratings: dict[tuple[str, str], Similarity] = {}

    async def similarity(self, expected: str, actual: str) -> Similarity:
        if (expected, actual) not in self._ratings:
            rating = await self._answer(lambda: rate_similarity(self._judge, expected, actual))
            self._ratings[expected, actual] = rating
        return self._ratings[expected, actual]

    async def next_move(self, scenario: Scenario, messages: Sequence[Message]) -> UserMove:
        return await self._answer(lambda: next_move(self._judge, scenario, messages))

    async def apply(self, rules: Sequence[str], conversation: Conversation) -> list[CriterionResult]:
        """Judge the conversation by each rule, and return the results in the rules' order."""
        if not rules:
            return []
        batch, rest = rules[: QUOTAS["criteria"]], rules[QUOTAS["criteria"] :]
        criteria = [Criterion(name=f"Expectation {n}", prompt=rule) for n, rule in enumerate(batch, 1)]
        rubric = Rubric.model_validate({"criteria": criteria, "sentiment": {"enabled": False}}).with_ids()
        case = Case(conversation.messages, rubric, metadata=conversation.metadata)
        results = await self.evaluate(case)
        return [results[criterion.id] for criterion in rubric.criteria] + await self.apply(rest, conversation)

    async def evaluate(self, case: Case) -> dict[str, CriterionResult]:
        """Return the results of the case's criteria, by id."""
        verdict = await self._answer(lambda: self._judge.evaluate(case))
        return {result.id: result for result in verdict.criteria_results}

    async def _answer(self, attempt: Callable[[], Awaitable[Answer[Value]]]) -> Value:
        answer = await with_retries(attempt)
        self.usage.calls += 1
        self.usage.input_tokens += answer.usage.input_tokens
        self.usage.output_tokens += answer.usage.output_tokens
        if answer.usage.dollars is not None:
            self.usage.dollars = (self.usage.dollars or 0) + answer.usage.dollars
        return answer.value


@dataclass
class Context:
    rules: Rules
    judge: ReplayJudge
    shows: set[Visibility]
    checker: Checker = field(default_factory=Checker)
    turn_times: list[datetime] = field(default_factory=list)  # When each turn so far began.

    def skip_if_needed(
        self, step: GoldenStep, subject: Subject, expected: str, needs: Visibility
    ) -> ReplayCheck | None:
        """Return a skipped check if the golden skips the step, or the target does not show what it needs."""
        if step.skip:
            return skipped(step, subject, expected)
        if needs not in self.shows:
            return skipped(step, subject, expected, f"This target does not show {needs.replace('_', ' ')}")
        return None

    async def mismatches(
        self, expected: Mapping[str, Any] | None, actuals: Sequence[Any], exact: bool = False
    ) -> list[list[str]]:
        """List, for each actual value, how it differs from the expected one."""
        if expected is None or not actuals:
            return [[] for _ in actuals]
        found = await self.checker.run(lambda: [differences(expected, actual, exact) for actual in actuals])
        return [await self._confirmed(each) for each in found]

    async def _confirmed(self, found: list[Difference]) -> list[str]:
        """Return the real differences. Ask the judge about wording only if nothing else differs."""
        if certain := [difference.message for difference in found if not difference.wordings]:
            return certain
        return [
            difference.message
            for difference in found
            if difference.wordings
            and (await self.judge.similarity(*difference.wordings)).score < self.rules.passing_similarity
        ]


def verdict(step: GoldenStep, subject: Subject, expected: str, actual: str, fault: str = "") -> ReplayCheck:
    outcome = GoldenOutcome.FAIL if fault else GoldenOutcome.PASS
    note = step.expectation_note
    return ReplayCheck(
        subject=subject, outcome=outcome, expected=expected, actual=actual, message=fault, note=note
    )


def skipped(
    step: GoldenStep, subject: Subject, expected: str, why: str = "The golden says to skip it"
) -> ReplayCheck:
    note = step.expectation_note
    return ReplayCheck(
        subject=subject, outcome=GoldenOutcome.SKIPPED, expected=expected, message=why, note=note
    )
