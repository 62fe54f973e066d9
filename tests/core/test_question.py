import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterword.core.errors import InputError
from afterword.core.question import criterion_for
from afterword.core.reading import reading_of
from afterword.judge.local.questions import check_for

REWORDED = {
    "Who was refused a refund?": "Someone was refused a refund.",
    "how many customers were charged twice": "The user was charged twice.",
    "Which conversations mentioned a lawyer?": "The conversation mentioned a lawyer.",
    "How often did the agent apologise?": "Did the agent apologise?",
    "In which chats did the agent swear?": "Did the agent swear?",
    "did the user\n ask for a human": "did the user ask for a human?",
    "The agent never said goodbye.": "The agent never said goodbye.",
    "用户要求退款了吗？": "用户要求退款了吗？",
}


@pytest.mark.parametrize(("question", "prompt"), REWORDED.items())
def test_a_question_becomes_a_criterion_that_fails_on_yes(question, prompt):
    criterion = criterion_for(question)
    assert criterion.prompt == prompt
    assert check_for(criterion, reading_of(criterion)).yes_fails
    assert not check_for(criterion, reading_of(criterion).flipped()).yes_fails


@pytest.mark.parametrize("question", ["", " ? ", "a" * 301, "Why do users leave?", "What do people want?"])
def test_what_cannot_be_counted_is_refused(question):
    with pytest.raises(InputError):
        criterion_for(question)


@given(st.sampled_from(["a", "Who x", "Did x", "which users x"]), st.text(max_size=50))
def test_any_question_stays_on_one_line(start, rest):
    assert len(criterion_for(start + rest).prompt.splitlines()) == 1
