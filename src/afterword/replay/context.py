"""What every check of one replay works with."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from afterword.core.golden import Rules, Step
from afterword.core.golden.result import Check, Outcome, Subject
from afterword.core.matching import differences
from afterword.replay.examiner import Examiner
from afterword.replay.targets.base import Sight


@dataclass
class Context:
    rules: Rules
    examiner: Examiner
    shows: set[Sight]

    async def mismatches(
        self, expected: Mapping[str, Any] | None, actual: Any, exact: bool = False
    ) -> list[str]:
        """The judge is asked about wordings only when nothing else differs."""
        found = [] if expected is None else differences(expected, actual, exact)
        if certain := [difference.message for difference in found if not difference.wordings]:
            return certain
        return [
            difference.message
            for difference in found
            if difference.wordings
            and (await self.examiner.similarity(*difference.wordings)).score < self.rules.passing_similarity
        ]


def verdict(step: Step, subject: Subject, expected: str, actual: str, fault: str = "") -> Check:
    outcome = Outcome.FAIL if fault else Outcome.PASS
    note = step.expectation_note
    return Check(subject=subject, outcome=outcome, expected=expected, actual=actual, message=fault, note=note)


def skipped(step: Step, subject: Subject, expected: str, why: str = "The golden says to skip it") -> Check:
    note = step.expectation_note
    return Check(subject=subject, outcome=Outcome.SKIPPED, expected=expected, message=why, note=note)
