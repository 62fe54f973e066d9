import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterword.core.errors import InputError
from afterword.core.rubric import QUOTAS, Rubric
from afterword.formats.rubric import read_rubric, write_rubric

YAML = """\
criteria:
  - name: No
    prompt: L'agent n'a offert aucune réduction à la clientèle, même après des réclamations.
    priority: Critical
tags:
  - {name: 007}
data_points:
  - {name: Größe, type: text}
sentiment: {affects_grade: yes}
exempt_tools:
"""
words = st.text(min_size=1, max_size=20).filter(lambda text: text.strip().isprintable() and text.strip())
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner) | st.dictionaries(st.sampled_from([*Rubric.model_fields, "name", "id"]), inner)
    ),
    max_leaves=8,
)


def test_defaults_apply_and_text_stays_text():
    rubric = read_rubric(YAML.encode(), "r.yaml")
    assert (rubric.criteria[0].name, rubric.criteria[0].priority, rubric.criteria[0].type) == (
        "No",
        "needs_attention",
        "other",
    )
    assert (rubric.tags[0].name, rubric.data_points[0].data_type, rubric.sentiment.affects_grade) == (
        "007",
        "string",
        True,
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_windows_saves_it_reads_the_same(encoding):
    assert read_rubric(YAML.replace("\n", "\r\n").encode(encoding), "r.yml") == read_rubric(
        YAML.encode(), "r.yml"
    )


@pytest.mark.parametrize("area", QUOTAS)
def test_one_over_a_quota_is_refused_with_the_limit(area):
    def read(count):
        items = [{"name": str(n), "prompt": "p"} for n in range(count)]
        return read_rubric(json.dumps({area: items}).encode(), "r.json")

    assert len(getattr(read(QUOTAS[area]), area)) == QUOTAS[area]
    with pytest.raises(InputError, match=f"r.json, {area}: the limit is {QUOTAS[area]} "):
        read(QUOTAS[area] + 1)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("criteria:\n  - name: a\n   prompt: b", "line 3"),
        ("criteria: []\ntags: []\ncriteria: []", "line 3: the key 'criteria' appears twice"),
        ("criteria: [{name: a}]", r"criteria\[0\].prompt: is required"),
        ("criteria: [{name: a, prompt: b, priority: urgent}]", r"criteria\[0\].priority: .* not 'urgent'"),
        ("criteria: [{name: a, prompt: b, priorty: critical}]", "did you mean 'priority'"),
        ("tags: [{name: a}, {name: A}]", "'A' is used twice"),
        (f"tags: [{{name: {'x' * 101}}}]", "at most 100"),
        ("tags:\n  - name:\xa0a\n    description: b", "line 3.*description: b"),
        ("```yaml\ntags: []\n```", "line 1.*```yaml"),
        ("criteria: [{name: a, prompt: b, severity: high}]", "did you mean 'priority'"),
        ("criteria: [{name: a, prompt: b, level: Critical}]", "did you mean 'priority'"),
        ("tags: []\nrules: [{name: a, prompt: b}]", "did you mean 'criteria'"),
        ("", "is not a rubric"),
        ("messages: []", "is not a rubric"),
        ("- a list", "should be an object"),
        ("tags: !!python/object:os.system {}", "line 1"),
        ("#" * 1_000_001, "1 MB"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named(text, said):
    with pytest.raises(InputError, match=said):
        read_rubric(text.encode(), "r.yaml")


def test_a_new_criterion_never_takes_the_id_of_a_renamed_one():
    old = Rubric(criteria=[{"name": "Tone", "prompt": "p"}]).with_ids()
    renamed = old.criteria[0].model_copy(update={"name": "Manner"})
    new = Rubric(criteria=[{"name": "Tone", "prompt": "q"}, renamed]).with_ids(old)
    assert new.criteria[0].id != new.criteria[1].id == old.criteria[0].id


@given(words, words, words)
def test_a_written_rubric_reads_back_the_same(name, prompt, tag):
    rubric = Rubric(criteria=[{"name": name, "prompt": prompt}], tags=[{"name": tag}]).with_ids()
    assert read_rubric(write_rubric(rubric).encode(), "r.yaml").model_dump() == rubric.model_dump()


@given(
    st.binary(max_size=40) | values.map(lambda value: json.dumps(value).encode()),
    st.sampled_from(["r.json", "r.yaml"]),
)
def test_any_input_gives_a_rubric_or_our_own_error(data, name):
    try:
        outcome = read_rubric(data, name)
    except InputError as error:
        outcome = str(error)
    assert isinstance(outcome, Rubric) or outcome.startswith(name)
