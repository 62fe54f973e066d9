import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterword.core.statistics.agreement import Agreement
from afterword.core.statistics.corrected import Group, corrected_pass_rate
from afterword.core.statistics.rate import Rate
from afterword.core.verdict import Outcome

POOL, TRIALS = 2_000, 4_000


def simulate(failing, misses, false_alarms, unsure, labels):
    """The share of intervals that hold the true pass rate, and their mean width."""
    sure = 1 - unsure
    if_failing = np.array([sure * misses, sure * (1 - misses), unsure])
    if_passing = np.array([sure * (1 - false_alarms), sure * false_alarms, unsure])
    chances = [*(1 - failing) * if_passing, *failing * if_failing]
    random = np.random.default_rng(0)
    samples = random.multinomial(labels, chances, TRIALS)
    pools = samples + random.multinomial(POOL - labels, chances, TRIALS)
    estimates = [
        corrected_pass_rate(
            [
                Group(pool[i] + pool[i + 3], word, sample[i], sample[i + 3])
                for i, word in enumerate((1, 0, 0.5))
            ]
        )
        for sample, pool in zip(samples.tolist(), pools.tolist(), strict=True)
    ]
    coverage = sum(estimate.low <= 1 - failing <= estimate.high for estimate in estimates) / TRIALS
    width = sum(estimate.high - estimate.low for estimate in estimates) / TRIALS
    print(f"coverage {coverage:.1%}, width {width:.1%}")
    return coverage, width


@pytest.mark.parametrize(
    ("failing", "misses", "false_alarms", "unsure", "labels"),
    [
        (0.30, 0.20, 0.20, 0.25, 30),
        (0.30, 0.20, 0.20, 0.25, 100),
        (0.10, 0.15, 0.10, 0.25, 100),
        (0.10, 0.20, 0.10, 0, 100),
        (0.20, 0.10, 0.05, 0, 200),
        (0.50, 0.10, 0.10, 0, 100),
        (0.02, 0.30, 0.05, 0.10, 200),
    ],
)
def test_the_interval_holds_the_true_rate_19_times_in_20(failing, misses, false_alarms, unsure, labels):
    coverage, _ = simulate(failing, misses, false_alarms, unsure, labels)
    assert 0.93 <= coverage <= 0.97


@pytest.mark.parametrize(
    "setting", [(0.10, 0.20, 0.10, 0, 10), (0.02, 0.30, 0.05, 0.10, 30), (0.15, 0.02, 0.01, 0, 100)]
)
def test_with_few_labels_or_few_errors_to_see_it_errs_on_the_wide_side(setting):
    coverage, width = simulate(*setting)
    assert coverage >= 0.95
    assert width < 0.5


def test_the_judges_errors_are_taken_out():
    rate = corrected_pass_rate([Group(800, 1, passed=72, failed=8), Group(200, 0, passed=5, failed=15)])
    assert rate.value == pytest.approx(0.8 * 0.9 + 0.2 * 0.25)


def test_a_judge_that_never_disagreed_is_not_taken_for_perfect_but_does_narrow_the_interval():
    rate = corrected_pass_rate([Group(1_600, 1, passed=80), Group(400, 0, failed=20)])
    low, high = Rate(80, 100).interval()
    assert low < rate.low < 0.78 < 0.82 < rate.high < high


def test_what_was_skipped_or_never_seen_may_have_gone_either_way():
    seen = corrected_pass_rate([Group(900, 1, passed=27), Group(100, 0, failed=3)])
    assert (
        corrected_pass_rate([Group(900, 1, passed=27, skipped=9), Group(100, 0, failed=3)]).low
        < 0.6
        < seen.low
    )
    assert corrected_pass_rate([Group(900, 1, passed=27), Group(100, 0)]).high == 1 > seen.high


@given(st.lists(st.tuples(*[st.integers(0, 40)] * 4), min_size=1, max_size=3))
def test_an_estimate_needs_a_label_and_lies_within_its_interval(counts):
    rate = corrected_pass_rate([Group(size, 0.5, *labels) for size, *labels in counts])
    if any(size and passed + failed for size, passed, failed, _ in counts):
        assert 0 <= rate.low <= rate.value <= rate.high <= 1
        assert rate.low < rate.high
    else:
        assert rate is None


def test_an_unsure_answer_is_neither_right_nor_wrong():
    agreement = Agreement()
    for label, judged, number in [
        ("failure", "failure", 3),
        ("failure", "unknown", 1),
        ("success", "failure", 2),
        ("success", "unknown", 1),
        ("unknown", "unknown", 5),
        ("failure", None, 4),
    ]:
        agreement.add(Outcome(label), judged and Outcome(judged), number)
    figures = (agreement.agreed, agreement.misses, agreement.false_alarms, agreement.unsure)
    assert figures == (Rate(9, 12), Rate(1, 4), Rate(2, 8), Rate(4, 16))
