"""Finds the segments whose pass rate fell, and fell further than that of the other conversations."""

from collections.abc import Mapping
from statistics import NormalDist
from typing import NamedTuple, TypeVar

from afterword.core.statistics.rate import Rate, benjamini_hochberg, exceeds_min_odds_ratio, fisher_exact_p

MIN_COUNT = 10  # In each period, inside a segment and outside it. With fewer, the segment is not tested.
_Key = TypeVar("_Key")


class BeforeAndNow(NamedTuple):
    before: Rate
    now: Rate

    @property
    def drop(self) -> float:
        return (self.before.value or 0) - (self.now.value or 0)

    def without(self, part: "BeforeAndNow") -> "BeforeAndNow":
        return BeforeAndNow(self.before - part.before, self.now - part.now)


def significant_drops(segments: Mapping[_Key, BeforeAndNow], whole: BeforeAndNow) -> dict[_Key, float]:
    """Return the p-value of each segment that stands out, the lowest first.

    A fall of the whole shows in every segment, and singles out none. So a segment's p-value is the greater
    of two: that it fell, and that it fell further than the rest. Benjamini-Hochberg then allows for the
    number of segments tested.
    """
    p_values = {
        key: max(fisher_exact_p(*own), _further_p(own, whole.without(own)))
        for key, own in segments.items()
        if min(rate.count for rate in (*own, *whole.without(own))) >= MIN_COUNT
    }
    found = [
        key
        for key, is_significant in zip(p_values, benjamini_hochberg(list(p_values.values())), strict=True)
        if is_significant
        and exceeds_min_odds_ratio(*segments[key])
        and segments[key].drop > 2 * whole.without(segments[key]).drop
    ]
    return {key: p_values[key] for key in sorted(found, key=p_values.__getitem__)}


def _further_p(own: BeforeAndNow, rest: BeforeAndNow) -> float:
    """Return the one-sided p-value of a difference in differences, with Agresti and Caffo's variances."""
    adjusted = [Rate(rate.effective.hits + 1, rate.effective.count + 2) for rate in (*own, *rest)]
    variance = sum(rate.hits * (rate.count - rate.hits) / rate.count**3 for rate in adjusted)
    return NormalDist(sigma=variance**0.5).cdf(rest.drop - own.drop)
