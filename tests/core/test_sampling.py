from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterword.core.sampling import AlwaysRule, Forecast, Sampling, position_of, still_to_come, weight_of
from afterword.core.statistics.drift import Series
from afterword.core.statistics.rate import Rate, WeightedCount, fisher_exact_p
from benchmarks.sampling import SCENARIOS, simulate


def weighted(hits, misses):
    """Each side is a list of a number and its weight."""
    hit, missed = (
        sum((WeightedCount.of(*part) for part in side), WeightedCount()) for side in (hits, misses)
    )
    return Rate.of(hit, hit + missed)


def test_rates_are_unbiased_and_their_intervals_cover_with_always_rules_code_and_pacing():
    figures, spending = simulate(SCENARIOS["A budget for 20%, gold always"], days=400, size=1_000)
    for bias, unweighted, _ in figures.values():
        assert abs(bias) < 0.005 < 0.03 < abs(unweighted)
    # One rate's coverage over so few days has a standard error of a whole point, so take their mean.
    assert 0.93 <= fmean(coverage for _, _, coverage in figures.values()) <= 0.97
    assert fmean(spending) > 0.95
    assert max(spending) <= 1


def test_a_conversations_number_never_changes_and_differs_between_agents():
    assert position_of("shop", "c-1") == pytest.approx(0.6985486)
    assert position_of("shop", "c-1") != position_of("other", "c-1")


@given(st.integers(0, 500), st.integers(1, 500), st.floats(1.5, 10_000))
def test_equal_weights_change_neither_a_rate_nor_its_interval(hits, misses, weight):
    plain, rate = Rate(hits, hits + misses), weighted([(hits, weight)], [(misses, weight)])
    assert weighted([(hits, 1)], [(misses, 1)]) == plain == rate.effective
    assert (rate.value, *rate.interval()) == pytest.approx((plain.value, *plain.interval()), abs=1e-9)


_SIDES = st.lists(st.tuples(st.integers(0, 50), st.sampled_from([0, 1, 3.3, 100, 10_000])), max_size=3)


@given(_SIDES, _SIDES)
def test_any_weights_give_an_interval_around_the_rate_and_a_p_value(hits, misses):
    rate = weighted(hits, misses)
    low, high = rate.interval()
    assert 0 <= low <= (rate.value or 0) + 1e-9 <= high + 2e-9 <= 1 + 2e-9
    assert 0 <= fisher_exact_p(rate, Rate(3, 10)) <= 1 + 1e-9


def test_a_few_light_hits_do_not_hide_that_the_sample_is_small():
    assert weighted([(3, 1)], [(50, 100)]).interval()[1] > 0.06


def test_hand_picked_conversations_make_no_rate():
    assert weighted([(4, weight_of(0.1, False))], []).value is None


def test_a_shift_in_who_is_sampled_is_no_drift_but_a_real_rise_is():
    def last_hour(rate):
        series = Series(0)
        for hour in range(48):
            series.add_rate(hour, weighted([(50, 1), (50, 2)], [(50, 1), (950, 2)]))
        series.add_rate(48, rate)
        return series.look()

    assert not last_hour(weighted([(50, 1), (5, 20)], [(50, 1), (95, 20)]))
    assert last_hour(weighted([(50, 1), (40, 20)], [(50, 1), (60, 20)])).is_rise


def test_always_rules_come_out_of_the_budget_first_but_never_starve_the_sample():
    forecast = Forecast(conversations=1_000, always_share=0.2, cost=1)
    assert [forecast.probability(0.5, left) for left in (5_000, 400, 160)] == [0.5, 0.25, 0.01]


def test_the_forecast_follows_yesterdays_rhythm_or_else_the_present_pace():
    assert still_to_come(200, 10, same_hour_yesterday=100, rest_of_yesterday=5_000) == 10_000
    assert still_to_come(200, 10, same_hour_yesterday=0, rest_of_yesterday=0) == 2_000


def test_a_rule_needs_all_its_values_and_compares_them_as_text():
    sampling = Sampling(always=[AlwaysRule(metadata={"tier": "3", "vip": True})])
    assert sampling.always_judges({"tier": 3, "vip": "true", "other": 1})
    assert not sampling.always_judges({"tier": 3})
