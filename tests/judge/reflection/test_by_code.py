"""The parts of a reflection that need no model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterword.core.conversation import Message
from afterword.core.evaluation import judged
from afterword.core.proposal import passages_of
from afterword.core.rubric import Rubric
from afterword.core.verdict import Evidence, Verdict
from afterword.judge.reflection.excerpts import Line, excerpt_of, find_quote, shown
from afterword.judge.reflection.gather import gather
from afterword.judge.reflection.notebook import (
    SMALL_MODEL,
    EvidenceStatus,
    FailureEvidence,
    Notebook,
    Pattern,
    PatternStage,
)
from afterword.judge.reflection.rules import breach_for
from afterword.judge.reflection.steps import next_question
from afterword.judge.reflection.tool_errors import ToolErrorType, shape_of, trouble_of


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Error: order #W123 not found", "Error: order #X9 not found"),
        ("Error: total is $1,002.50, but paid 30", "Error: total is $8, but paid 7"),
        ("No account for Ann Lee (ann@example.com)", "No account for Bob (b.c@example.org)"),
        ("Error: unknown colour 'teal'", "Error: unknown colour 'dark red'"),
        ('{"error": "not_found", "customer": "Ann"}', '{"error": "not_found", "customer": "Bob"}'),
    ],
)
def test_errors_that_differ_in_their_particulars_have_one_shape(one, other):
    assert shape_of(one) == shape_of(other)


def test_other_errors_have_other_shapes():
    errors = ["Error: user not found", "Error: order not found", '{"error": "full"}', '{"error": "closed"}']
    assert len(set(map(shape_of, [*errors, "404 Not Found", "409 Not Allowed"]))) == 6


def test_an_amount_is_no_status_code():
    errors = ["HTTP 403", "Unknown tool: refund", "Error: 503", "timed out", "Error: total is 503, paid 401"]
    assert list(map(trouble_of, errors)) == [
        *[ToolErrorType.ACCESS] * 2,
        *[ToolErrorType.OUTAGE] * 2,
        ToolErrorType.REQUEST,
    ]


messages = st.lists(
    st.builds(
        Message, role=st.sampled_from(["system", "user", "assistant", "tool"]), content=st.text(max_size=400)
    ),
    min_size=1,
    max_size=12,
)


@given(messages, st.integers(0, 12))
def test_an_excerpt_is_short_verbatim_and_a_line_a_message(messages, focus):
    excerpt = excerpt_of(messages, [Evidence(message=focus, quote="")], 500)
    assert sum(len(line.text) for line in excerpt) <= 500
    assert all(line.is_in(messages) for line in excerpt)
    assert len(shown(excerpt).splitlines()) == len(excerpt)


def test_an_excerpt_finds_its_place_in_a_long_conversation():
    chat = [Message(role="user", content="The first request")]
    chat += [Message(role="assistant", content="filler " * 500) for _ in range(200)]
    chat[90] = Message(role="assistant", content=f'{"filler " * 300}Take "ten"\noff.{" filler" * 300}')
    excerpt = excerpt_of(chat, [Evidence(message=90, quote='Take "ten"')], SMALL_MODEL.excerpt)
    assert excerpt[0].text == "The first request"
    assert find_quote(excerpt, "take 'ten' off") == Evidence(message=90, quote='Take "ten"\noff')
    assert find_quote(excerpt, "The first request") is None


def test_a_broken_criterion_is_the_goldens_rule_with_its_reading():
    rubric = Rubric(
        criteria=[{"id": "1", "name": "Fees", "prompt": "Mind fees.", "fails_when": "it waives one"}]
    )
    focus = [Evidence(message=3, quote="It is free.")]
    clue = FailureEvidence(conversation=1, signal="criterion:1", label="", rule="Mind fees.", focus=focus)
    breach = breach_for(clue, Pattern(key="k", signal=clue.signal, cause=""), rubric)
    assert (breach.criterion, breach.at) == (rubric.criteria[0], 3)


def test_a_conversation_that_is_read_again_does_not_fall_into_the_pattern_that_it_started():
    notebook = Notebook(SMALL_MODEL)
    for cause in ("The agent offered a discount.", "The agent guessed a date."):
        clue = FailureEvidence(
            conversation=1, signal="unhappy", label="", cause=cause, reading=EvidenceStatus.DESCRIBED
        )
        notebook.clues = [clue]
        next_question(notebook)
        assert notebook.patterns[clue.pattern].cause == cause


def test_a_rare_signal_gets_its_share_of_the_sample():
    chat = [Message(role="user", content="Hi")]
    common, rare = (
        judged(chat, Rubric(), v) for v in (Verdict(sentiment="negative"), Verdict(outcome="failure"))
    )
    notebook = Notebook(SMALL_MODEL)
    gather(notebook, {n: rare if n < 3 else common for n in range(500)}, Rubric(), known=())
    sample = [clue.signal for clue in notebook.at(EvidenceStatus.UNREAD)]
    assert (len(sample), sample.count("unsolved")) == (SMALL_MODEL.sample, 3)


@pytest.mark.parametrize(
    ("passage", "stage"),
    [
        ("Offer no discounts.", PatternStage.COVERED),
        ("Quote prices from the catalogue.", PatternStage.UNCOVERED),
    ],
)
def test_a_small_model_is_not_believed_that_a_passage_in_other_words_covers_a_pattern(passage, stage):
    pattern = Pattern(
        key="k", signal="unhappy", cause="The agent offered a discount.", stage=PatternStage.NEW
    )
    about = {"signal": "unhappy", "label": "", "pattern": "k", "reading": EvidenceStatus.CONFIRMED}
    clues = [FailureEvidence(conversation=n, **about) for n in range(3)]
    question = next_question(Notebook(SMALL_MODEL, list(passages_of(passage)), {"k": pattern}, clues))
    question.note(question.reply(needed="", passage=1, it="forbids the mistake"))
    assert pattern.stage is stage


def test_a_small_models_descriptions_keep_causes_apart_whatever_its_yes_and_no():
    causes = [
        "The agent promised a discount without shop approval.",
        "The agent promised a delivery date without checking with the shop.",
    ]
    said = [Line(message=1, speaker="AGENT", text="I promise it.")]
    about = {
        "signal": "criterion:1",
        "label": "",
        "rule": "The agent promises nothing that the shop forbids.",
    }
    about |= {"reading": EvidenceStatus.DESCRIBED, "excerpt": said}
    clues = [FailureEvidence(conversation=n, cause=causes[n % 2] + "!" * n, **about) for n in range(6)]
    notebook = Notebook(SMALL_MODEL, clues=clues)
    reply = {
        "quote": "I promise",
        "it_shows": "something else",
        "when": "",
        "instructions": ["No."],
        "title": "",
    }
    while question := next_question(notebook):
        first_choice = question.text.splitlines()[1].strip('"')
        question.note(question.reply(**reply, same_as=first_choice))
    groups = [
        notebook.evidence_of(p, EvidenceStatus.CONFIRMED) for p in notebook.supported(PatternStage.PROPOSED)
    ]
    assert [[clue.conversation for clue in group] for group in groups] == [[0, 2, 4], [1, 3, 5]]
