from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterword.core.clause import Clause
from afterword.core.errors import InputError, parse
from afterword.core.rubric import Criterion, Rubric
from afterword.core.rubric_change import reworded

RULE = {"name": "Private", "prompt": "The agent never reveals an address."}
ERASURE = "GDPR, Article 17: Right to erasure"


@pytest.mark.parametrize(
    ("line", "parts"),
    [
        (ERASURE, ("GDPR", "Article 17", "Right to erasure")),
        (" SOC  2 ,CC6.1:", ("SOC 2", "CC6.1", "")),
        ("ISO 27001:2022, A.5:34: Privacy, too: yes", ("ISO 27001:2022", "A.5:34", "Privacy, too: yes")),
    ],
)
def test_a_typed_line_is_split_at_its_first_comma_and_the_next_colon(line, parts):
    assert tuple(parse(Clause, line).model_dump().values()) == parts


@given(*[st.text("a:, \n\x1f", max_size=6)] * 3)
def test_whatever_is_accepted_survives_being_typed(framework, clause, title):
    with suppress(InputError):
        accepted = parse(Clause, {"framework": framework, "clause": clause, "title": title})
        assert Clause.model_validate(str(accepted)) == accepted


@pytest.mark.parametrize(
    ("more", "said"),
    [
        ({"clauses": "GDPR Article 17"}, r"clauses\[0\]: should be a framework, a comma and a clause"),
        ({"clauses": [f"GDPR, {n}" for n in range(11)]}, "the limit is 10"),
        ({"clauses": [{"framework": "\x1f", "clause": "17"}]}, "framework: should not be empty"),
        ({"clause": ERASURE}, "did you mean 'clauses'"),
    ],
)
def test_a_bad_clause_is_refused_by_place(more, said):
    with pytest.raises(InputError, match=said):
        parse(Criterion, RULE | more)


def test_a_clause_is_kept_once_and_rewords_nothing():
    cited = Rubric(criteria=[RULE | {"clauses": [ERASURE, ERASURE.lower()]}])
    assert len(cited.criteria[0].clauses) == 1
    assert reworded(Rubric(criteria=[RULE]), cited) == []
