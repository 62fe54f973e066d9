"""Tell whether a change fixed or broke one test case, from repeated replays with and without it."""

from dataclasses import dataclass
from typing import Literal

from afterword.core.statistics.rate import Rate, fisher_exact_p

# With ten replays a side, a fault that shows four times and then never is significant.
REPEATS = 10
# One-sided. The test is conservative: an unchanged case is called better about 2% of the time at most.
ALPHA = 0.05

Side = Literal["before", "after"]


@dataclass(frozen=True)
class Repeats:
    """Each side's replays so far: True if it passed, False if it failed, and None if it was not decided."""

    before: list[bool | None]
    after: list[bool | None]
    # Stop after one replay a side if the two agree. This suits a case that the change is not aimed at.
    is_screened: bool = False

    @property
    def rates(self) -> tuple[Rate, Rate]:
        before, after = (Rate(s.count(True), len(s) - s.count(None)) for s in (self.before, self.after))
        return before, after

    @property
    def is_abandoned(self) -> bool:
        """One undecided replay is made up for. A second may be hiding failures, so it ends the case."""
        return max(self.before.count(None), self.after.count(None)) > 1

    @property
    def next_side(self) -> Side | None:
        """Return the side to replay next, if any. They alternate, so that a passing fault reaches both."""
        before, after = self.rates
        is_screened_out = self.is_screened and before.count == 1 and before == after
        if self.is_abandoned or is_screened_out or after.count == REPEATS:
            return None
        return "before" if before.count == after.count else "after"

    @property
    def effect(self) -> str:
        """Compare the sides' pass rates by Fisher's exact test, one-sided in each direction."""
        before, after = self.rates
        if self.is_abandoned or not (before.count and after.count):
            return "no_verdict"
        always_passed, always_passes = before.hits == before.count, after.hits == after.count
        if fisher_exact_p(after, before) <= ALPHA:
            return "fixed" if always_passes else "improved"
        if fisher_exact_p(before, after) <= ALPHA:
            return "broke"
        if always_passed != always_passes:
            return "unclear"
        return "passes_both" if always_passes else "still_fails"
