"""A proportion, its confidence interval, and significance tests for the difference between two."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from operator import add, sub
from statistics import NormalDist

# With enough conversations any difference is significant, so it must also reach this odds ratio to matter.
MIN_ODDS_RATIO = 1.25


@dataclass(frozen=True)
class WeightedCount:
    """A number of conversations, with the sums of their sampling weights and of the weights' squares.

    A conversation that was judged with a probability of 0.1 has the weight 10, since it stands for ten.
    """

    number: int = 0
    weight: float = 0
    squares: float = 0

    @classmethod
    def of(cls, number: int, weight: float = 1) -> "WeightedCount":
        return cls(number, number * weight, number * weight**2)

    def __add__(self, other: "WeightedCount") -> "WeightedCount":
        return WeightedCount(
            self.number + other.number, self.weight + other.weight, self.squares + other.squares
        )

    def __sub__(self, other: "WeightedCount") -> "WeightedCount":
        return self + WeightedCount(-other.number, -other.weight, -other.squares)


@dataclass(frozen=True)
class Rate:
    """`hits` out of `count`. Under sampling, `value` is weighted, and so is not their quotient."""

    hits: int
    count: int
    weights: tuple[WeightedCount, WeightedCount] | None = None  # Of the hits and of all, under sampling.

    @classmethod
    def of(cls, hits: WeightedCount, among: WeightedCount) -> "Rate":
        """Make a rate from weighted counts. It is empty if none of them was drawn at random."""
        count = max(among.number, hits.number)
        if all(part.number == part.weight == part.squares for part in (hits, among)):
            return cls(hits.number, count)
        return cls(hits.number, count, (hits, among)) if among.weight > 0.5 else cls(0, 0)

    @property
    def parts(self) -> tuple[WeightedCount, WeightedCount]:
        return self.weights or (WeightedCount.of(self.hits), WeightedCount.of(self.count))

    def __add__(self, other: "Rate") -> "Rate":
        return Rate.of(*map(add, self.parts, other.parts))

    def __sub__(self, other: "Rate") -> "Rate":
        """Return the rate among these conversations without some of them, such as one segment."""
        return Rate.of(*map(sub, self.parts, other.parts))

    @property
    def complement(self) -> "Rate":
        hits, among = self.parts
        return Rate.of(among - hits, among)

    @property
    def value(self) -> float | None:
        """The proportion. Under sampling it is the Hájek estimate, a ratio of sums of weights."""
        if self.weights:
            return min(max(self.weights[0].weight / self.weights[1].weight, 0), 1)
        return self.hits / self.count if self.count else None

    def interval(self, confidence: float = 0.95) -> tuple[float, float]:
        """Return the Wilson score interval, which is reliable for small counts and for rates near 0 or 1."""
        z = NormalDist().inv_cdf((1 + confidence) / 2)
        if not self.count:
            return 0.0, 1.0
        if self.weights:
            # The hits that were seen may all be light. Kish's size allows for heavy ones that were missed.
            share, variance, sizes = self._precision()
            lows, highs = zip(*(_score_interval(share, variance, size, z) for size in sizes), strict=True)
            return max(min(lows), 0.0), min(max(highs), 1.0)
        middle = self.hits + z * z / 2
        margin = z * math.sqrt(self.hits * (self.count - self.hits) / self.count + z * z / 4)
        total = self.count + z * z
        low = 0.0 if self.hits == 0 else (middle - margin) / total
        return low, 1.0 if self.hits == self.count else (middle + margin) / total

    @property
    def effective(self) -> "Rate":
        """An unweighted rate of this value and no greater precision, for tests that need whole counts."""
        if not self.weights:
            return self
        share, _, sizes = self._precision()
        count = max(round(min(sizes)), 1)
        return Rate(round(share * count), count)

    def _precision(self) -> tuple[float, float, tuple[float, float]]:
        """Return the value, its linearised variance, and two effective sizes: Kish's and the variance's."""
        (hits, among), share = self.parts, self.value or 0
        of_misses = max(among.squares - hits.squares, among.weight - hits.weight, 0)
        variance = (max(hits.squares, 0) * (1 - share) ** 2 + of_misses * share**2) / among.weight**2
        kish = among.weight**2 / max(among.squares, among.weight)
        return share, variance, (kish, share * (1 - share) / variance if 0 < share < 1 else kish)


def _score_interval(share: float, variance: float, size: float, z: float) -> tuple[float, float]:
    """Solve (p - share)² = z² (variance + (p(1 - p) - share(1 - share)) / size) for p.

    With the binomial variance, this is Wilson's interval.
    """
    a, b = 1 + z * z / size, z * z * (1 - 2 * share) / size
    root = math.sqrt(b * b + 4 * a * z * z * variance)
    return share + (b - root) / (2 * a), share + (b + root) / (2 * a)


def wilson_rank_key(rate: Rate) -> tuple[float, int]:
    """Return a sort key, Wilson's lower bound and then the count, so that a small lucky sample cannot win."""
    return rate.interval()[0], rate.count


def fisher_exact_p(higher: Rate, lower: Rate) -> float:
    """Return the one-sided p-value of Fisher's exact test that `higher` has the greater rate."""
    higher, lower = higher.effective, lower.effective
    hits, count = higher.hits + lower.hits, higher.count + lower.count
    term = math.exp(
        _log_choose(higher.count, higher.hits)
        + _log_choose(lower.count, lower.hits)
        - _log_choose(count, hits)
    )
    if higher.hits * lower.count < lower.hits * higher.count:
        # This tail includes the mode, so sum the other tail, whose terms only shrink.
        return 1 - fisher_exact_p(lower, higher) + term
    p_value = term
    for k in range(higher.hits, min(hits, higher.count)):
        term *= (hits - k) * (higher.count - k) / ((k + 1) * (lower.count - hits + k + 1))
        p_value += term
        if term <= p_value * 1e-12:
            break
    return min(p_value, 1.0)


def fisher_exact_two_sided_p(one: Rate, other: Rate) -> float:
    """Return the two-sided p-value of Fisher's exact test, as twice the smaller one-sided value."""
    return min(1.0, 2 * min(fisher_exact_p(one, other), fisher_exact_p(other, one)))


def exceeds_min_odds_ratio(higher: Rate, lower: Rate) -> bool:
    """Whether the odds ratio of `higher` to `lower` exceeds `MIN_ODDS_RATIO`."""
    higher, lower = higher.effective, lower.effective
    odds, other_odds = higher.hits * (lower.count - lower.hits), lower.hits * (higher.count - higher.hits)
    return odds > MIN_ODDS_RATIO * other_odds


def benjamini_hochberg(p_values: Sequence[float], false_discovery_rate: float = 0.05) -> list[bool]:
    """Say which p-values are significant under the Benjamini-Hochberg procedure."""
    ranked = enumerate(sorted(p_values), 1)
    threshold = max(
        (p_value for rank, p_value in ranked if p_value <= false_discovery_rate * rank / len(p_values)),
        default=-1,
    )
    return [p_value <= threshold for p_value in p_values]


def _log_choose(count: int, hits: int) -> float:
    return math.lgamma(count + 1) - math.lgamma(hits + 1) - math.lgamma(count - hits + 1)
