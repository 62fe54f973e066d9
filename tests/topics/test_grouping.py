import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from afterword.topics.embedder import WIDTH, unit
from afterword.topics.grouping import MAX_COMPARED, NO_TOPIC, SMALLEST_TOPIC, group

SUBJECTS = unit(np.random.default_rng(0).normal(size=(40, WIDTH)).astype(np.float32))
NONE = SUBJECTS[:0]


def about(subjects):
    noise = np.random.default_rng(1).normal(scale=0.02, size=(len(subjects), WIDTH))
    return unit(SUBJECTS[subjects] + noise.astype(np.float32))


@given(st.lists(st.integers(0, 7), max_size=30), st.integers(0, 4))
def test_known_topics_keep_their_numbers_and_each_other_subject_of_three_founds_one(subjects, known):
    found = dict(pairs := set(zip(subjects, group(about(subjects), SUBJECTS[:known]).tolist(), strict=True)))
    assert len(pairs) == len(found)  # No subject is split.
    founders = [s for s in found if s >= known and subjects.count(s) >= SMALLEST_TOPIC]
    assert sorted(found[s] for s in founders) == list(range(known, known + len(founders)))
    assert all(found[s] == (s if s < known else NO_TOPIC) for s in found if s not in founders)


def test_identical_openings_are_one_topic():
    assert set(group(SUBJECTS[[0] * 20], NONE)) == {0}


def test_openings_beyond_those_that_are_compared_get_their_topic_too():
    subjects = [0] * MAX_COMPARED + [1] * 200
    found = group(about(subjects), NONE)
    assert len(set(zip(subjects, found, strict=True))) == len(set(found) - {NO_TOPIC}) == 2


def test_beside_many_topics_a_new_one_needs_more_conversations():
    assert set(group(about([35] * 5), SUBJECTS[:30])) == {NO_TOPIC}
    assert set(group(about([35] * 6), SUBJECTS[:30])) == {30}
