from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterword.core import matching
from afterword.core.matching import SlowPatternError, best_pairing, check_matchers, differences, example_of


def matcher(kind, value=None):
    return {"$matchType": kind, "$matchValue": value}


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        ({}, {"a": 1}),
        ({"a": 1}, {"a": 1.0, "b": 2}),
        ({"a": {"b": 1}}, {"a": {"b": 1, "c": 2}}),
        ({"a": [{"b": 1}]}, {"a": [{"b": 1, "c": 2}]}),
        ({"a": matcher("ignore")}, {}),
        ({"a": matcher("contains", "mug")}, {"a": "red mug"}),
        ({"a": matcher("contains", 2)}, {"a": [1, 2]}),
        ({"a": matcher("regexp", r"^B-\d+$")}, {"a": "B-204"}),
        ({"a": matcher("semantic", "a  refund")}, {"a": "a refund"}),
        ({"a": {"$matchType": "exact", "value": 1}}, {"a": 1}),
    ],
)
def test_values_that_match(expected, actual):
    assert differences(expected, actual) == []


@pytest.mark.parametrize(
    ("expected", "actual", "message"),
    [
        ({"a": 1}, {"a": "1"}, 'a is "1", not 1'),
        ({"a": 1}, {"a": True}, "a is true, not 1"),
        ({"a": None}, {}, "a is missing"),
        ({"a": [1, 2]}, {"a": [1, 3]}, "a[1] is 3, not 2"),
        ({"a": [1]}, {"a": [1, 2]}, "a is [1, 2], not [1]"),
        ({"a": {}}, {"a": {"b": 1}}, "a.b was not expected"),
        ({"a": matcher("contains", 2)}, {"a": [12]}, "a is [12], which does not contain 2"),
        ({"a": matcher("regexp", "^x")}, {"a": "ax"}, 'a is "ax", which does not match "^x"'),
        ({"a": 1}, "{a: 1", 'the value is "{a: 1", not {"a": 1}'),
    ],
)
def test_a_difference_is_named_by_its_place(expected, actual, message):
    assert [found.message for found in differences(expected, actual)] == [message]


def test_exact_allows_no_other_key():
    assert [found.message for found in differences({}, {"b": 2}, exact=True)] == ["b was not expected"]


def test_other_wording_is_left_to_a_judge():
    (found,) = differences({"a": matcher("semantic", "money back")}, {"a": "refund"})
    assert found.wordings == ("money back", "refund")


@pytest.mark.parametrize(
    "value",
    [
        matcher("fuzzy", 1),
        {"$matchType": "contains"},
        matcher("regexp", "("),
        matcher("regexp", "a{99999999}"),
    ],
)
def test_a_matcher_that_cannot_be_applied_is_refused(value):
    with pytest.raises(ValueError, match="has"):
        check_matchers({"a": [value]})


def test_a_pattern_that_never_ends_is_an_error(monkeypatch):
    monkeypatch.setattr(matching, "PATTERN_SECONDS", 0.01)
    with pytest.raises(SlowPatternError):
        differences({"a": matcher("regexp", "^(a|aa)+$")}, {"a": "a" * 200 + "b"})


def test_an_example_leaves_out_what_has_no_one_value():
    assert example_of({"a": matcher("ignore"), "b": matcher("contains", "x"), "c": 1}) == {"b": "x", "c": 1}


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=3),
)


@given(st.dictionaries(st.text(max_size=2), JSON, max_size=3))
def test_every_object_matches_itself_exactly(value):
    assert differences(value, value, exact=True) == []


@given(st.lists(st.lists(st.integers(0, 3), unique=True), max_size=4))
def test_pairing_meets_as_many_expectations_as_any_order_could(fits):
    best = max(
        sum(call in fit for fit, call in zip(fits, order, strict=False)) for order in permutations(range(4))
    )
    pairs = best_pairing(fits)
    assert len(set(pairs.values())) == best
    assert all(call in fits[expectation] for expectation, call in pairs.items())
