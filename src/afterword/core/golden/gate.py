"""Decides whether a run of goldens lets a change through."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from afterword.core.golden.result import GoldenOutcome, GoldenResult


@dataclass(frozen=True)
class Gate:
    """A run's results, and what they are held to. The exit status, JUnit and Markdown all come from this.

    With neither a baseline nor a least pass rate, every failure closes the gate. With both, both must hold.
    """

    results: Sequence[GoldenResult]
    baseline: Mapping[str, GoldenOutcome] | None = None  # Earlier outcomes, by `evaluation_id`.
    min_pass_rate: Fraction | None = None

    @property
    def outcome(self) -> GoldenOutcome:
        if self.having(GoldenOutcome.ERROR):
            return GoldenOutcome.ERROR
        if self.misses_pass_rate or not all(map(self.excuse, self.having(GoldenOutcome.FAIL))):
            return GoldenOutcome.FAIL
        if self.unchecked:
            return GoldenOutcome.ERROR
        return (
            GoldenOutcome.PASS
            if self.having(GoldenOutcome.PASS) or self.having(GoldenOutcome.FAIL)
            else GoldenOutcome.SKIPPED
        )

    def having(self, outcome: GoldenOutcome) -> list[GoldenResult]:
        return [result for result in self.results if result.outcome is outcome]

    @property
    def new_failures(self) -> list[GoldenResult]:
        return [result for result in self.having(GoldenOutcome.FAIL) if not self._failed_before(result)]

    @property
    def known_failures(self) -> list[GoldenResult]:
        return list(filter(self._failed_before, self.having(GoldenOutcome.FAIL)))

    @property
    def fixed(self) -> list[GoldenResult]:
        return list(filter(self._failed_before, self.having(GoldenOutcome.PASS)))

    @cached_property
    def unchecked(self) -> list[GoldenResult]:
        """Return the skipped goldens that could hide a new failure, and so leave the gate without a verdict.

        They are those that passed in the baseline, or all of them if the run checked nothing.
        """
        skipped = self.having(GoldenOutcome.SKIPPED)
        if self.baseline is None:
            return []
        if len(skipped) == len(self.results):
            return skipped
        return [result for result in skipped if self.baseline.get(result.evaluation_id) is GoldenOutcome.PASS]

    @cached_property
    def pass_rate(self) -> Fraction:
        """Return the share of all goldens that passed, so that skipping a golden never raises it."""
        return Fraction(len(self.having(GoldenOutcome.PASS)), len(self.results))

    @property
    def misses_pass_rate(self) -> bool:
        return self.min_pass_rate is not None and self.pass_rate < self.min_pass_rate

    def excuse(self, failure: GoldenResult) -> str:
        """Say why a failure does not close the gate. Return an empty string if it does."""
        if self.baseline is not None:
            return "Known failure" if self._failed_before(failure) else ""
        return "" if self.min_pass_rate is None or self.misses_pass_rate else "Within the least pass rate"

    def _failed_before(self, result: GoldenResult) -> bool:
        return (self.baseline or {}).get(result.evaluation_id) is GoldenOutcome.FAIL
