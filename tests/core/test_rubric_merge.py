import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from afterword.core.errors import InputError
from afterword.core.rubric import Rubric
from afterword.core.rubric_merge import merge


def rubric(*criteria, **more):
    return Rubric(criteria=criteria, **more).with_ids()


def rule(name, prompt=None, **more):
    return {"name": name, "prompt": prompt or f"Rule {name}.", **more}


def rules(merged):
    return {criterion.name: criterion.prompt for criterion in merged.rubric.criteria}


def updated(old, new, edit=lambda criteria: criteria):
    first = merge(Rubric(), old, "T")
    mine = rubric(*edit(first.rubric.model_dump()["criteria"]))
    return merge(mine, new, "T", old, first.links)


def test_a_namesake_with_another_rule_stays_and_the_templates_is_added_beside_it():
    merged = merge(rubric(rule("tone", "Mine.")), rubric(rule("Tone", "Theirs.")), "HIPAA")
    assert rules(merged) == {"tone": "Mine.", "Tone (HIPAA)": "Theirs."}
    assert "added as “Tone (HIPAA)”" in merged.kept[0]


def test_the_same_rule_is_not_added_twice_but_gains_its_clauses():
    mine = rubric(rule("Mine", "Same.", clauses=["ISO, 1"]))
    merged = merge(mine, rubric(rule("Theirs", "Same.", priority="critical", clauses=["GDPR, 5"])), "T")
    (only,) = merged.rubric.criteria
    assert (only.id, only.name, only.priority) == (mine.criteria[0].id, "Mine", "needs_review")
    assert list(map(str, only.clauses)) == ["ISO, 1", "GDPR, 5"]
    assert merged.kept == ["The criterion “Mine” keeps your priority."]


def test_a_tag_or_data_point_of_the_same_name_stays_as_it_is():
    mine = rubric(tags=[{"name": "Refund", "description": "Mine."}], data_points=[{"name": "Order"}])
    new = rubric(tags=[{"name": "refund"}], data_points=[{"name": "order", "type": "integer"}])
    merged = merge(mine, new, "T")
    assert (merged.rubric.model_dump(), len(merged.kept)) == (mine.model_dump(), 2)


def test_only_an_empty_rubric_takes_a_templates_settings():
    new = rubric(rule("A"), sentiment={"affects_grade": True})
    assert merge(Rubric(), new, "T").rubric.sentiment.affects_grade
    assert not merge(rubric(rule("B")), new, "T").rubric.sentiment.affects_grade


@pytest.mark.parametrize(("area", "quota"), [("criteria", 30), ("tags", 50), ("data_points", 40)])
def test_a_merge_may_fill_a_quota_and_past_it_names_the_quota(area, quota):
    def of(*names):
        return Rubric(**{area: [rule(str(name)) for name in names]}).with_ids()

    mine = of(*range(quota - 1))
    assert len(getattr(merge(mine, of("a"), "T").rubric, area)) == quota
    with pytest.raises(InputError, match=f"make {quota + 2} .* the limit is {quota} .* Remove 2 "):
        merge(mine, of(*"abc"), "T")


def test_an_update_changes_what_was_not_edited_and_keeps_what_was():
    old = rubric(*map(rule, "ABCDEF"))
    new = rubric(
        rule("A", "New A."), rule("B", "New B.", priority="critical"), rule("C", "New C."), rule("G")
    )

    def edit(criteria):
        a, b, _, d, e, _ = criteria
        return a | {"name": "Renamed"}, b | {"prompt": "My B."}, d, e | {"prompt": "My E."}

    merged = updated(old, new, edit)
    assert rules(merged) == {"Renamed": "New A.", "B": "My B.", "E": "My E.", "G": "Rule G."}
    assert merged.rubric.criteria[0].id == old.criteria[0].id
    assert merged.rubric.criteria[1].priority == "needs_attention"
    assert merged.kept == [
        "The criterion “E” is no longer in the template, but was changed here, so it stays.",
        "The criterion “B” keeps your rule.",
        "The criterion “C” was removed here, and stays out.",
    ]


def test_an_update_merges_clauses_one_by_one():
    old = rubric(rule("A", clauses=["X, dropped", "X, retitled: Old", "X, unwanted"]))
    new = rubric(rule("A", clauses=["X, retitled: New", "X, unwanted", "X, added"]))
    merged = updated(old, new, lambda c: [c[0] | {"clauses": [*c[0]["clauses"][:2], "Y, mine"]}])
    assert list(map(str, merged.rubric.criteria[0].clauses)) == ["Y, mine", "X, retitled: New", "X, added"]


def test_a_rename_follows_the_id_unless_the_name_is_taken():
    old, new = rubric(rule("A", id="a")), rubric(rule("B", "Rule A.", id="a"))
    assert rules(updated(old, new)) == {"B": "Rule A."}
    assert rules(updated(old, new, lambda c: [*c, rule("B")])) == {"A": "Rule A.", "B": "Rule B."}


def test_importing_the_same_version_again_brings_back_what_was_removed():
    same = rubric(rule("A"), rule("B"))
    assert list(rules(updated(same, same, lambda criteria: criteria[:1]))) == ["A", "B"]


_rules = st.builds(rule, st.sampled_from(["A", "a", "B", "A (T)"]), st.sampled_from("xyz"))
_rubrics = st.lists(_rules, unique_by=lambda r: r["name"].lower()).map(lambda found: rubric(*found))


@settings(max_examples=40)
@given(_rubrics, _rubrics)
def test_an_import_keeps_all_of_mine_covers_all_of_theirs_and_can_be_repeated(mine, new):
    merged = merge(mine, new, "T")
    assert merged.rubric.model_dump()["criteria"][: len(mine.criteria)] == mine.model_dump()["criteria"]
    assert {criterion.prompt for criterion in new.criteria} <= set(rules(merged).values())
    assert merge(merged.rubric, new, "T", new, merged.links).rubric.model_dump() == merged.rubric.model_dump()


def updated_over(mine, old, new):
    first = merge(mine, old, "T")
    return merge(first.rubric, new, "T", old, first.links, first.found)


@pytest.mark.parametrize("next_rules", [[], [rule("A", "Softer.", priority="warning")]])
def test_a_rule_that_was_there_before_the_template_is_neither_dropped_nor_changed_by_it(next_rules):
    mine = rubric(rule("A", priority="critical"), data_points=[{"name": "Order"}])
    new = rubric(*next_rules, data_points=[{"name": "Order", "type": "integer"}])
    merged = updated_over(mine, mine, new)
    assert merged.rubric.model_dump() == mine.model_dump()
    assert merged.kept


def test_an_update_changes_settings_only_where_the_template_set_them():
    old, new = rubric(rule("A")), rubric(rule("A"), sentiment={"enabled": False})
    assert not updated_over(Rubric(), old, new).rubric.sentiment.enabled
    assert updated_over(rubric(rule("B")), old, new).rubric.sentiment.enabled
