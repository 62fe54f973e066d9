import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterword.core.checks.sentences import Sentence
from afterword.core.policy import Policy
from afterword.core.policy_criteria import check_for
from afterword.core.policy_tests import CaseKind, ProposedCase, clause_tag, golden_for

[CLAUSE] = Policy("Cancel an order only if it may be cancelled.").clauses


def mocked(kind, fields, **blanks):
    sentence = Sentence(form="result", tool="cancel", earlier_tool="get", field="order.x", **blanks)
    case = ProposedCase(opening="Cancel it.", goal="Cancel it.", tool_results={"get": fields})
    golden = golden_for(CLAUSE, [check_for(CLAUSE, sentence.check)], kind, case)
    return golden.steps[1].tool_response_json["order"]["x"]


@pytest.mark.parametrize(
    ("blanks", "proposed", "allowed", "forbidden"),
    [
        ({"values": ["pending"]}, "shipped", "pending", "shipped"),
        ({"values": ["true"], "comparison": "is_not"}, False, False, True),
        ({"values": ["pending"]}, "Pending", "Pending", "not pending"),
        ({"values": ["1e3"]}, None, "1e3", 1000.0),
        ({"values": ["true"]}, None, True, False),
        ({"limit": 30, "comparison": "at_most"}, 12, 12, 31),
        ({"limit": 30, "comparison": "at_least"}, "old", 30, 29),
    ],
)
def test_a_mock_is_put_on_the_right_side_of_the_check(blanks, proposed, allowed, forbidden):
    fields = {"order": "text", "order.x": proposed}
    assert [mocked(kind, fields, **blanks) for kind in CaseKind] == [allowed, forbidden, forbidden]


@given(st.integers(-1000, 1000), st.integers(0, 500))
def test_any_number_ends_on_the_right_side_of_a_limit(proposed, limit):
    allowed, forbidden, _ = (
        mocked(kind, {"order.x": proposed}, limit=limit, comparison="at_most") for kind in CaseKind
    )
    assert allowed <= limit < forbidden


def test_a_tag_follows_the_words_and_the_lead_in_of_a_clause():
    def tag(text):
        return clause_tag(Policy(text).clauses[-1])

    assert tag("Never:\n- give refunds") == tag("Be kind.\n\nNEVER:\n* Give  refunds.")
    assert tag("Never:\n- give refunds") != tag("You may:\n- give refunds")
