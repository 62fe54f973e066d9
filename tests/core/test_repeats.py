import random
from collections import Counter

import pytest

from afterword.core.statistics.repeats import Repeats


def play(before, after, is_screened=False):
    """Each side is a function that gives a replay's result."""
    repeats = Repeats([], [], is_screened)
    while side := repeats.next_side:
        getattr(repeats, side).append({"before": before, "after": after}[side]())
    return repeats


def scripted(marks):
    return iter([{"P": True, "F": False, "E": None}[mark] for mark in marks.ljust(12, "P")]).__next__


@pytest.mark.parametrize(
    ("before", "after", "effect"),
    [
        ("FFFF", "", "fixed"),
        ("FFF", "", "unclear"),
        ("", "FFFF", "broke"),
        ("F" * 10, "FF", "improved"),
        ("FFF", "FF", "still_fails"),
        ("", "", "passes_both"),
        ("EFFFF", "E", "fixed"),
        ("F" * 10, "PEPE", "no_verdict"),
        ("EE", "", "no_verdict"),
    ],
)
def test_a_case_changes_only_beyond_chance(before, after, effect):
    assert play(scripted(before), scripted(after)).effect == effect


def test_a_screened_case_is_repeated_only_if_its_first_replays_differ():
    assert play(scripted(""), scripted(""), True) == Repeats([True], [True], True)
    assert len(play(scripted(""), scripted("F"), True).after) == 10


@pytest.mark.parametrize("is_screened", [False, True])
@pytest.mark.parametrize("rate", [0.2, 0.5, 0.8])
def test_a_flaky_agent_that_did_not_change_is_seldom_called_better(rate, is_screened):
    chance = random.Random(0)
    effects = Counter(play(*[lambda: chance.random() < rate] * 2, is_screened).effect for _ in range(500))
    assert effects["fixed"] + effects["improved"] <= 0.05 * 500
