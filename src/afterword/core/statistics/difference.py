"""Confidence intervals for the difference between two sides of a comparison, b minus a."""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from statistics import NormalDist, fmean
from typing import Self

from afterword.core.statistics.rate import Rate

Interval = tuple[float, float]

# With fewer values than this, the variance cannot be estimated well enough.
FEWEST_AMOUNTS = 10


@dataclass(frozen=True)
class Sides(ABC):
    """The sizes and the estimates of the two samples being compared."""

    counts: tuple[int, int]
    values: tuple[float | None, float | None]

    @abstractmethod
    def interval(self, risk: float) -> Interval | None:
        """Return the confidence interval whose alpha is `risk`, or None without enough data."""

    def with_counts(self, a: int, b: int) -> Self:
        """Return the same estimates with other sample sizes, for forecasting."""
        return replace(self, counts=(a, b))


class Rates(Sides):
    @classmethod
    def of(cls, a: Rate, b: Rate) -> Self:
        return cls((a.effective.count, b.effective.count), (a.value, b.value))

    def interval(self, risk: float) -> Interval | None:
        """Return Newcombe's hybrid interval, built from likelihood-ratio limits instead of Wilson's.

        At a small alpha Wilson's limits are too narrow: one rare failure in a small sample would be
        significant.
        """
        (a, b), z = self.values, _normal_quantile(risk)
        if a is None or b is None:
            return None
        return _mover_interval(
            a,
            _likelihood_ratio_limits(a, self.counts[0], z),
            b,
            _likelihood_ratio_limits(b, self.counts[1], z),
        )


def newcombe(a: Rate, b: Rate) -> Interval | None:
    """Return Newcombe's 95% hybrid score interval for b minus a, with no correction for repeated looks."""
    if a.value is None or b.value is None:
        return None
    return _mover_interval(a.value, a.interval(), b.value, b.interval())


@dataclass(frozen=True)
class Means(Sides):
    variances: tuple[float, float]

    @classmethod
    def of(cls, a: Counter[int], b: Counter[int]) -> Self:
        """Build from two histograms, each mapping a value to its frequency."""
        return cls((a.total(), b.total()), (_mean(a), _mean(b)), (_variance(a), _variance(b)))

    def interval(self, risk: float) -> Interval | None:
        """Return a conservative Welch's t interval.

        It has the smaller sample's degrees of freedom. Each variance is at least the pooled one, because a
        small sample may have missed a rare large value.
        """
        a, b = self.values
        if a is None or b is None or min(self.counts) < FEWEST_AMOUNTS:
            return None
        pooled = fmean(self.variances, weights=self.counts)
        error = math.sqrt(sum(max(v, pooled) / n for v, n in zip(self.variances, self.counts, strict=True)))
        margin = _student_t_quantile(risk, min(self.counts) - 1) * error
        return b - a - margin, b - a + margin


@dataclass(frozen=True)
class Pairs(Sides):
    """Paired samples: the same cases on both sides. A case counts once, however often it was replayed."""

    mean_square: float  # The mean of the squared differences.

    @classmethod
    def of(cls, pairs: Sequence[tuple[float, float]]) -> Self:
        if not pairs:
            return cls((0, 0), (None, None), 0)
        means = fmean(a for a, _ in pairs), fmean(b for _, b in pairs)
        return cls((len(pairs), len(pairs)), means, fmean((b - a) ** 2 for a, b in pairs))


class PairedRates(Pairs):
    """Paired samples in which a case's value is the share of its replays that passed."""

    def interval(self, risk: float) -> Interval | None:
        """Return the Bonett-Price adjusted Wald interval, which adds one fixed case and one broken case."""
        (a, b), count = self.values, self.counts[0]
        if a is None or b is None:
            return None
        middle = (b - a) * count / (count + 2)
        variance = (self.mean_square * count + 2) / (count + 2) - middle**2
        margin = _normal_quantile(risk) * math.sqrt(variance / (count + 2))
        return max(-1, middle - margin), min(1, middle + margin)


class PairedMeans(Pairs):
    def interval(self, risk: float) -> Interval | None:
        """Return a normal interval for the mean difference.

        The variance is taken around zero, or a few cases that moved alike would look certain.
        """
        (a, b), count = self.values, self.counts[0]
        if a is None or b is None or count < FEWEST_AMOUNTS:
            return None
        margin = _normal_quantile(risk) * math.sqrt(self.mean_square / count)
        return b - a - margin, b - a + margin


def _mean(histogram: Counter[int]) -> float | None:
    total = histogram.total()
    return sum(amount * n for amount, n in histogram.items()) / total if total else None


def _variance(histogram: Counter[int]) -> float:
    mean = _mean(histogram) or 0
    return sum(n * (amount - mean) ** 2 for amount, n in histogram.items()) / max(1, histogram.total() - 1)


def _mover_interval(a: float, of_a: Interval, b: float, of_b: Interval) -> Interval:
    return b - a - math.hypot(b - of_b[0], of_a[1] - a), b - a + math.hypot(of_b[1] - b, a - of_a[0])


def _likelihood_ratio_limits(rate: float, count: int, z: float) -> Interval:
    return 1 - _upper_limit(1 - rate, count, z), _upper_limit(rate, count, z)


@lru_cache(maxsize=10_000)  # A forecast asks for the same limits many times.
def _upper_limit(rate: float, count: int, z: float) -> float:
    """Return the upper likelihood-ratio limit, with a continuity correction.

    It is close to Clopper-Pearson's.
    """
    if (seen := rate + 0.5 / count) >= 1 - 1e-9:
        return 1
    low, high = seen, 1.0
    for _ in range(28):
        p = (low + high) / 2
        divergence = seen * math.log(seen / p) + (1 - seen) * math.log((1 - seen) / max(1 - p, 1e-300))
        low, high = (p, high) if 2 * count * divergence < z * z else (low, p)
    return high


def _normal_quantile(risk: float) -> float:
    return -NormalDist().inv_cdf(risk / 2)


def _student_t_quantile(risk: float, degrees: int) -> float:
    """Approximate Student's t quantile, to within 1% for nine or more degrees of freedom."""
    return math.sqrt(degrees * math.expm1(_normal_quantile(risk) ** 2 * (degrees - 1.5) / (degrees - 1) ** 2))
