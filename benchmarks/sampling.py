"""Simulates days of sampled traffic, to measure the rates' bias, their intervals' coverage and the spending.

    python -m benchmarks.sampling [DAYS]

The draw, the pacing, the weights and the intervals are the product's own functions.
"""

import math
import random
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import fmean

from afterword.core.sampling import Forecast, position_of, still_to_come, weight_of
from afterword.core.statistics.rate import Rate, WeightedCount

GOLD_SHARE = 0.05
CRITICAL_BY_CODE = 0.04
CRITICAL_FAILURES = 0.3  # Of those that the judge finds.
# Each hour's share of a day's conversations. The afternoon has nine times as many as the night.
RHYTHM = [(1 - 0.8 * math.cos((hour - 3) * math.pi / 12)) / 24 for hour in range(24)]


@dataclass(frozen=True)
class Scenario:
    rate: float = 1
    has_always_rule: bool = True
    budget_share: float | None = None  # Of what it would cost to judge a usual day.
    burst: float = 0  # This share of a usual day comes on top at 10:00, with no warning.


SCENARIOS = {
    "10%": Scenario(0.1, has_always_rule=False),
    "10%, gold always": Scenario(0.1),
    "A budget for 20%, gold always": Scenario(budget_share=0.2),
    "The same, with a burst": Scenario(budget_share=0.2, burst=0.5),
}


def chance_of_failure(is_gold, hour):
    """Gold customers and the evening fare worse, so that an unweighted rate is wrong."""
    return 0.1 + 0.3 * is_gold + 0.15 * (hour >= 16)


def arrivals(scenario, size):
    return [round(size * (share + scenario.burst * (hour == 10))) for hour, share in enumerate(RHYTHM)]


def true_rates(scenario, size):
    hourly = [
        GOLD_SHARE * chance_of_failure(1, h) + (1 - GOLD_SHARE) * chance_of_failure(0, h) for h in range(24)
    ]
    failure = fmean(hourly, weights=arrivals(scenario, size))
    return {
        "pass": (1 - CRITICAL_BY_CODE) * (1 - failure),
        "critical": CRITICAL_BY_CODE + (1 - CRITICAL_BY_CODE) * failure * CRITICAL_FAILURES,
        "critical by code": CRITICAL_BY_CODE,
        "criterion": failure,
    }


def one_day(scenario, size, name, generator):
    """Return the day's rates, and the share of its budget that was spent. Each evaluation costs 1."""
    usual, today = arrivals(Scenario(), size), arrivals(scenario, size)
    budget, spent = scenario.budget_share * size if scenario.budget_share else math.inf, 0
    grades, answers = defaultdict(Counter), defaultdict(Counter)  # Numbers by weight.
    for hour, number in enumerate(today):
        coming = still_to_come(today[hour - 1], 24 - hour, usual[hour - 1], sum(usual[hour:]))
        paced = Forecast(coming, GOLD_SHARE, 1).probability(scenario.rate, budget - spent)
        for index in range(number):
            is_gold, by_code = generator.random() < GOLD_SHARE, generator.random() < CRITICAL_BY_CODE
            fails = generator.random() < chance_of_failure(is_gold, hour)
            probability = 0 if spent >= budget else 1 if is_gold and scenario.has_always_rule else paced
            drawn = position_of(name, f"{hour}-{index}") < probability
            spent += drawn
            if drawn:
                answers[fails][weight_of(probability, drawn)] += 1
            if drawn or by_code:
                failure = "critical" if generator.random() < CRITICAL_FAILURES else "warning"
                grade = "critical by code" if by_code else failure if fails else "pass"
                grades[grade][weight_of(probability, drawn, is_critical_by_code=by_code)] += 1
    rates = {grade: _rate(grades, grade) for grade in ("pass", "critical by code")}
    rates["critical"] = _rate(grades, "critical", "critical by code")
    return rates | {"criterion": _rate(answers, True)}, spent / budget


def _rate(found, *keys):
    sums = defaultdict(WeightedCount)
    for each, weights in found.items():
        sums[each] = sum((WeightedCount.of(n, weight) for weight, n in weights.items()), WeightedCount())
    return Rate.of(sum((sums[key] for key in keys), WeightedCount()), sum(sums.values(), WeightedCount()))


def simulate(scenario, days, size):
    """Return each rate's bias, unweighted bias and coverage, and each day's share of the budget."""
    generator = random.Random(1)
    results = [one_day(scenario, size, f"agent-{day}", generator) for day in range(days)]
    figures = {}
    for name, truth in true_rates(scenario, size).items():
        rates = [rates[name] for rates, _ in results]
        figures[name] = (
            fmean(rate.value for rate in rates) - truth,
            fmean(rate.hits / rate.count for rate in rates) - truth,
            fmean(low <= truth <= high for low, high in map(Rate.interval, rates)),
        )
    return figures, [spent for _, spent in results]


if __name__ == "__main__":
    for title, scenario in SCENARIOS.items():
        figures, spending = simulate(scenario, int(sys.argv[1]) if sys.argv[1:] else 1_000, size=3_000)
        print(title)
        if scenario.budget_share:
            print(f"  spent {fmean(spending):.1%} of the budget, and at most {max(spending):.1%}")
        for name, (bias, unweighted, coverage) in figures.items():
            points = f"{100 * bias:+.2f} points ({100 * unweighted:+.1f} unweighted)"
            print(f"  {name}: bias {points}, covered {coverage:.1%}")
