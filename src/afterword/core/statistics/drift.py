"""Detect a significant rise in a criterion's failure rate.

Once an hour, each of several windows that end with the latest results is compared with the hours before it,
by Fisher's exact test. A Bonferroni correction divides a month's budget of false alerts among every test of a
full rubric, so the budget holds at any volume and for any rate.
"""

from dataclasses import dataclass, field

from afterword.core.rubric import QUOTAS
from afterword.core.statistics.rate import Rate, WeightedCount, exceeds_min_odds_ratio, fisher_exact_p

WINDOWS = (1, 3, 6, 12, 24, 72, 168, 336)  # Hours. Short ones catch a jump, and long ones a quiet agent.
MEMORY = 6 * 168
FALSE_ALERTS_A_MONTH = 0.5

_TESTS_A_MONTH = len(WINDOWS) * 31 * 24  # Of one criterion.


@dataclass(frozen=True)
class Shift:
    first_hour: int
    end_hour: int  # Exclusive.
    recent: Rate
    before: Rate
    p_value: float
    is_rise: bool


@dataclass
class Series:
    """One criterion's results by the hour, since its rate last shifted. Hours are counted from 1970."""

    first_hour: int
    failed: list[int] = field(default_factory=list)
    decided: list[int] = field(default_factory=list)
    # What sampling adds to an hour: its number, then the weight and squares of `failed` and `decided`.
    extras: list[list[float]] = field(default_factory=list)

    @property
    def end_hour(self) -> int:
        return self.first_hour + len(self.decided)

    def add(self, hour: int, failed: int, decided: int) -> None:
        if hour >= self.first_hour:
            self._extend_to(hour + 1)
            self.failed[hour - self.first_hour] += failed
            self.decided[hour - self.first_hour] += decided

    def add_rate(self, hour: int, rate: Rate) -> None:
        """Like `add`, for results that may be weighted."""
        self.add(hour, rate.hits, rate.count)
        if rate.weights and hour >= self.first_hour:
            self.extras.append([hour, *(n - w.number for w in rate.weights for n in (w.weight, w.squares))])

    def look(self, criteria: int = 1) -> Shift | None:
        """Test the windows that end with the latest results, and return any rise.

        Call this at most once an hour. `criteria` is the size of the rubric, which checks by code can make
        larger than the judge's quota.
        """
        alpha = FALSE_ALERTS_A_MONTH / (max(criteria, QUOTAS["criteria"]) * _TESTS_A_MONTH)
        everything = self._last(len(self.decided))
        shifts = filter(None, (self._shift(hours, everything, alpha) for hours in WINDOWS))
        if not (shift := min(shifts, key=lambda shift: shift.p_value, default=None)):
            return None
        # Start a new baseline, so that a rise alerts once, and again if it returns after a fix.
        self.first_hour, self.failed, self.decided, self.extras = self.end_hour, [], [], []
        return shift if shift.is_rise else None

    def _last(self, hours: int) -> Rate:
        failed, decided = (WeightedCount.of(sum(numbers[-hours:])) for numbers in (self.failed, self.decided))
        for hour, *extra in self.extras:
            if hour >= self.end_hour - hours:
                failed, decided = (
                    failed + WeightedCount(0, *extra[:2]),
                    decided + WeightedCount(0, *extra[2:]),
                )
        return Rate.of(failed, decided)

    def _shift(self, hours: int, everything: Rate, alpha: float) -> Shift | None:
        recent = self._last(hours)
        before = everything - recent
        for higher, lower in ((recent, before), (before, recent)):
            if exceeds_min_odds_ratio(higher, lower) and (p_value := fisher_exact_p(higher, lower)) < alpha:
                return Shift(
                    self.end_hour - hours, self.end_hour, recent, before, p_value, is_rise=higher is recent
                )
        return None

    def _extend_to(self, hour: int) -> None:
        expired = max(hour - MEMORY - self.first_hour, 0)
        self.first_hour += expired
        self.extras = [extra for extra in self.extras if extra[0] >= self.first_hour]
        for numbers in (self.failed, self.decided):
            del numbers[:expired]
            numbers.extend([0] * (hour - self.first_hour - len(numbers)))
