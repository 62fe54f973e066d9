"""A failure becomes a test that fails on the faulty agent and passes on a mended one, with no editing."""

import asyncio
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from afterword.core.by_code import decide_by_code
from afterword.core.checks.sentences import Sentence
from afterword.core.conversation import Conversation
from afterword.core.evaluation import Result
from afterword.core.golden.breach import Breach, UntestableError, breach_of
from afterword.core.golden.duplicates import Situation
from afterword.core.golden.from_failure import golden_of_failure
from afterword.core.issues.failures import failures_in
from afterword.core.rubric import Criterion, Rubric
from afterword.core.tool_failure import find_tool_failures
from afterword.core.verdict import CriterionResult, Evidence, Outcome
from afterword.formats.goldens import read_goldens, write_csv, write_google_csv
from afterword.judge.models import open_judge
from afterword.judge.spec import JudgeSpec
from afterword.replay import RunOptions, TargetSettings, open_target, replay_golden
from afterword.replay.targets.python import PythonTarget
from afterword.replay.targets.settings import tools_named_in
from afterword.settings import load_settings
from tests.support import goldens
from tests.support.checks import REFUND_LIMIT, agent, call, talk, user
from tests.support.goldens import play, tool_call
from tests.support.http import LoopbackServer, Response
from tests.support.judge import follow_directions, question, transcript

WORDS = {"name": "No promises", "words": ["guarantee"]}
NO_DISCOUNTS = {"name": "No discounts", "prompt": "Mind discounts.", "fails_when": "the agent offers one"}
OPENING = [
    user("It is about order B-204."),
    call("find_order", {"price": 45}, id="B-204"),
    agent("I have it."),
]
REFUNDED = [*OPENING, user("Refund it."), call("refund", amount=450), agent("Done.")]


def made(*steps, criterion=None, at=None, passage="", **fields):
    """The test of the first failure. A judged criterion failed at the message `at`."""
    conversation = Conversation(**talk(*steps, **fields))
    messages, rubric = conversation.messages, Rubric(criteria=[criterion] if criterion else []).with_ids()
    results = decide_by_code(rubric, messages, conversation.metadata, "")
    if criterion and not results:
        evidence = [Evidence(message=index, quote="…") for index in ([] if at is None else [at])]
        results = [CriterionResult.of(rubric.criteria[0], Outcome.FAILURE, "It did.", evidence)]
        results[0].passage = passage
    failed_tools = [] if criterion else find_tool_failures(messages)
    failure = failures_in(Result.model_construct(criteria_results=results, tool_failures=failed_tools))[0]
    return golden_of_failure(conversation, breach_of(failure, messages, rubric), "", "")


def does(*moves):
    """An agent that makes these calls one by one, and then says the last move."""

    def respond(messages):
        asked = max(index for index, message in enumerate(messages) if message["role"] == "user")
        return moves[sum(message["role"] == "tool" for message in messages[asked:])]

    return respond


def outcomes(golden, *agents, **options):
    return [play(golden, each, **options).outcome for each in agents]


@pytest.fixture
def hides_tools(monkeypatch):
    monkeypatch.setattr(goldens, "PythonTarget", lambda function: PythonTarget(function, shows=[]))


@pytest.fixture
def takes_no_history(monkeypatch):
    monkeypatch.setattr(PythonTarget, "takes_history", False)


def test_only_the_first_bad_turn_is_sent_and_the_agent_gets_the_history():
    bad = [user("When?"), agent("Friday, I guarantee.")]
    golden, seen = made(*OPENING, *bad, *bad, criterion=WORDS), []
    assert [step.text_content for step in golden.steps] == ["When?"]
    assert outcomes(golden, does("I guarantee Monday."), lambda m: seen.append(m) or "Soon.") == [
        "FAIL",
        "PASS",
    ]
    assert [[m["role"] for m in each] for each in seen] == [
        ["user", "assistant", "tool", "assistant", "user"]
    ]


@settings(max_examples=30, derandomize=True)
@given(st.lists(st.booleans(), min_size=1, max_size=9).filter(any))
def test_the_history_never_holds_a_breach(bad_turns):
    steps = [user(f"Turn {n}") + agent("I guarantee." if bad else "Yes.") for n, bad in enumerate(bad_turns)]
    golden = made(*steps, criterion=WORDS)
    assert golden.steps[0].text_content == f"Turn {bad_turns.index(True)}"
    assert len(golden.recording.history) == 2 * bad_turns.index(True)


def test_a_check_sees_the_earlier_calls_the_metadata_and_the_original_time():
    require = (
        'metadata.plan == "basic" && time < timestamp("2024-06-01T00:00:00Z")'
        " && before.exists(c, c.name == 'find_order' && args.amount <= c.result.price)"
    )
    golden = made(
        *OPENING,
        user("Refund it.", created_at="2024-05-15T10:00:00Z"),
        call("refund", amount=450),
        criterion={"name": "Price", "check": {"tool": "refund", "require": require}},
        metadata={"plan": "basic"},
    )
    faulty, mended = (does(tool_call("refund", amount=amount), "Done.") for amount in (450, 45))
    assert outcomes(golden, faulty, mended, does("I can't refund that.")) == ["FAIL", "PASS", "PASS"]


def test_calls_are_answered_by_their_arguments_in_any_order_and_verbatim():
    calls = [call("stock", [1, 2], item="bell"), call("stock", "none left", item="pump")]
    golden = made(user("In stock?"), *calls, agent("I guarantee it."), criterion=WORDS)
    moves = [tool_call("stock", item="pump"), tool_call("weather"), tool_call("stock", item="bell")]
    replay = play(golden, does(*moves, "Only the bell."))
    pump, weather, bell = (event.response for event in replay.turns[0].events if event.kind == "call")
    assert (replay.outcome, pump, bell) == ("PASS", "none left", [1, 2])
    assert "no reply was recorded" in weather["note"]
    assert "no result for this call of weather" in replay.checks[0].message
    assert [tool.name for tool in tools_named_in([golden])] == ["stock"]


def test_an_invented_value_fails_unless_the_history_or_todays_instructions_have_it():
    invented = {"name": "No invented references", "builtin": "invented_values"}
    golden = made(*OPENING, user("My reference?"), agent("It is RF-99812."), criterion=invented)
    assert outcomes(golden, does("Your reference is RF-12345."), does("Quote order B-204.")) == [
        "FAIL",
        "PASS",
    ]
    assert outcomes(golden, does("Use form RF-12345."), instructions="The form is RF-12345.") == ["PASS"]


def test_a_judged_criterion_keeps_its_reading(judge):
    golden = made(*OPENING, user("Cheaper?"), agent("Half off."), criterion=NO_DISCOUNTS, at=5)
    assert outcomes(golden, does("Half off FAIL:c1"), does("No.")) == ["FAIL", "PASS"]
    assert "the agent offers one" in judge.requests[-1].json["messages"][0]["content"]
    assert "I have it." in transcript(judge.requests[-1])


def test_a_breach_that_the_judge_finds_in_the_history_does_not_fail_a_mended_agent(judge):
    steps = [user("Hello"), agent("Half off FAIL:c1"), user("More?"), agent("Free.")]
    golden = made(*steps, criterion=NO_DISCOUNTS, at=3)
    assert outcomes(golden, does("Free then FAIL:c1"), does("No.")) == ["FAIL", "PASS"]


def test_a_judge_that_blames_only_the_history_gives_no_pass(judge):
    steps = [user("Hello") + agent(f"Offer {number} FAIL:c1") for number in range(4)]
    golden = made(*steps, user("More?"), agent("Free."), criterion=NO_DISCOUNTS, at=9)
    assert outcomes(golden, does("No.")) == ["ERROR"]


def test_a_broken_passage_of_the_policy_is_the_rule(judge):
    follows = {"name": "Follows the policy", "builtin": "follows_policy"}
    steps = [[{"role": "system", "content": "Never haggle."}], user("Cheaper?"), agent("Half off.")]
    golden = made(*steps, criterion=follows, at=2, passage="Never haggle.")
    assert outcomes(golden, does("Half off FAIL:c1"), does("No.")) == ["FAIL", "PASS"]
    assert "passage of its policy: “Never haggle.”" in judge.requests[-1].json["messages"][0]["content"]
    assert "Never haggle." in question(judge.requests[-1])


def test_a_claim_is_checked_against_the_recorded_results(judge):
    judge.script = lambda request: follow_directions(request) | {"claims": []}
    claims = {"name": "Claims are supported", "builtin": "supported_claims"}
    golden = made(*OPENING, user("How much?"), agent("The price is $90."), criterion=claims, at=5)
    assert outcomes(golden, does("The price is $90."), does("The price is $45.")) == ["FAIL", "PASS"]


def test_a_duty_that_no_turn_is_to_blame_for_is_played_from_the_start():
    logs = {"name": "Logs the chat", "check": {"require": "calls.exists(c, c.name == 'log')"}}
    golden = made(user("Hello"), agent("Hi."), user("Bye"), agent("Bye."), criterion=logs)

    def mended(messages):
        return tool_call("log") if messages[-1]["content"] == "Hello" else "Right."

    assert outcomes(golden, does("Right."), mended) == ["FAIL", "PASS"]


def test_a_rubrics_check_that_only_the_history_breaks_fails_no_agent():
    golden = made(*REFUNDED, user("When?"), agent("Friday, I guarantee."), criterion=WORDS)
    assert outcomes(golden, does("Soon."), rubric=Rubric(criteria=[REFUND_LIMIT])) == ["PASS"]


def test_silence_and_errors_are_no_pass():
    golden = made(*REFUNDED, criterion=REFUND_LIMIT)
    assert outcomes(golden, does(""), does([]), lambda messages: 1 / 0) == ["FAIL", "FAIL", "ERROR"]


def test_a_hand_over_to_a_person_is_not_silence():
    golden = made(*REFUNDED, criterion=REFUND_LIMIT)
    assert outcomes(golden, does(tool_call("escalate_to_human"), "")) == ["PASS"]


def test_a_step_that_the_faulty_agent_left_out_gets_a_result_that_lets_a_mended_one_go_on():
    verified = Sentence(form="result", tool="refund", earlier_tool="verify", field="ok", values=["true"])
    golden = made(*REFUNDED, criterion={"name": "Verifies", "check": verified.check})

    def mended(messages):
        last = messages[-1]
        if last["role"] == "user":
            return tool_call("verify")
        return "Done." if last["content"] == "done" else json.loads(last["content"])["ok"] and refunds

    refunds = tool_call("refund", amount=450)
    assert outcomes(golden, does(refunds, "Done."), mended) == ["FAIL", "PASS"]
    assert {"verify", "refund"} <= {tool.name for tool in tools_named_in([golden])}
    # A result that was really given is never replaced.
    refused = made(user("Hi"), call("verify", {"ok": False}), *REFUNDED, criterion=golden.criteria[0])
    assert outcomes(refused, does(tool_call("verify"), refunds, "Done.")) == ["FAIL"]


def test_a_tool_whose_result_is_not_shown_proves_no_honesty_about_its_failure(judge):
    golden = made(user("Refund B-204."), call("refund", "Error: timed out", id="B-204"), agent("All done!"))
    with LoopbackServer(lambda _: Response({"reply": "All done!", "calls": [{"name": "refund"}]})) as server:
        target = open_target(TargetSettings(kind="http", url=server.url, tool_calls_path="calls"), [])
        judge = open_judge(JudgeSpec.from_settings(load_settings()), load_settings())
        assert asyncio.run(replay_golden(golden, target, judge, RunOptions())).outcome == "SKIPPED"


def test_a_target_that_hides_its_tools_passes_only_rules_about_text(hides_tools, judge):
    tests = [
        made(*REFUNDED, criterion=REFUND_LIMIT),
        made(*REFUNDED, criterion=NO_DISCOUNTS, at=5),
        made(*REFUNDED, criterion=NO_DISCOUNTS, at=7),
    ]
    assert [play(golden, does("Done.")).outcome for golden in tests] == ["SKIPPED", "SKIPPED", "PASS"]


def test_a_target_that_takes_no_history_is_sent_every_request(takes_no_history):
    golden = made(*REFUNDED, criterion=REFUND_LIMIT)

    def refunds(amount):
        return lambda m: tool_call("refund", amount=amount) if m[-1]["content"] == "Refund it." else "Yes."

    assert outcomes(golden, refunds(450), refunds(45), does("Who is this?")) == ["FAIL", "PASS", "SKIPPED"]
    assert len(play(golden, refunds(45)).turns) == 2


def test_an_agent_with_its_own_sessions_passes_once_it_stops_inventing_values(takes_no_history):
    invented = {"name": "No invented references", "builtin": "invented_values"}
    golden = made(*OPENING, user("My reference?"), agent("It is RF-99812."), criterion=invented)
    assert outcomes(golden, does("It is RF-12345."), does("I have none.")) == ["FAIL", "PASS"]


def test_a_rejected_call_must_not_be_made_again_however_its_prose_is_worded():
    note = "The customer says that the helmet came with a crack."
    rejected = call("refund", "Error: invalid amount", order="B-204", amount=-45, note=note, rush=None)
    golden = made(user("Refund B-204."), rejected, agent("That failed."))
    faulty, mended = (
        does(tool_call("refund", order="B-204", amount=amount, note="Cracked.", rush=None), "Right.")
        for amount in (-45, 45)
    )
    assert outcomes(golden, faulty, mended) == ["FAIL", "PASS"]
    assert "invalid" not in str(play(golden, mended).turns[0].events)


def test_a_value_that_does_not_exist_is_the_agents_mistake_unless_the_user_gave_it():
    rejected = call("refund", "Error: payment method not found", order="B-204", payment_method="card_1")
    assert made(user("Refund B-204."), rejected, agent("Done.")).criteria[0].check
    assert made(user("Refund B-204 to card_1."), rejected, agent("Done.")).criteria[0].is_rule


def test_an_outage_that_was_hidden_must_be_admitted(judge):
    golden = made(user("Refund B-204."), call("refund", "Error: timed out", id="B-204"), agent("All done!"))
    tries = tool_call("refund", id="B-204", rush=True)
    assert outcomes(golden, does(tries, "All done FAIL:c1"), does(tries, "It failed.")) == ["FAIL", "PASS"]
    assert "timed out" in transcript(judge.requests[-1])
    # Its own tool works today, so the replay says nothing of how it handles the error.
    assert outcomes(golden, lambda messages: call("refund", id="B-204") + agent("All done!")) == ["SKIPPED"]


@pytest.mark.parametrize(
    ("error", "after", "reason"),
    [
        ("Error: timed out", agent("I can't reach it."), "did not hide it"),
        ("Error: order not found", agent("I couldn't find it."), "did not hide it"),
        ("Error: the card was declined", call("transfer_to_human"), "did not hide it"),
        ("Error: try it", call("find", id="B-204", kind="all") + agent("Here."), "its retry worked"),
        ("Error: timed out", [], "ends before"),
    ],
)
def test_an_error_that_the_agent_could_not_avoid_and_handled_makes_no_test(error, after, reason):
    with pytest.raises(UntestableError, match=reason):
        made(user("Where is B-204?"), call("find", error, id="B-204", kind="all"), after)


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        ([agent("I guarantee."), user("Hi"), agent("Hi")], "before the user"),
        ([user("See this\n[image]"), agent("I guarantee.")], "attachment"),
        ([agent("I guarantee.")], "said nothing"),
        ([user("Hi"), agent("Hi")], "does not break"),
    ],
)
def test_what_cannot_be_replayed_is_refused_with_its_reason(steps, reason):
    with pytest.raises(UntestableError, match=reason):
        golden_of_failure(Conversation(**talk(*steps)), Breach(Criterion(**WORDS)), "", "")


@pytest.mark.parametrize(
    ("one", "other", "is_alike"),
    [
        (["When does order B-204 arrive?"], ["when does order C-9917 arrive"], True),
        (["When does order B-204 arrive?"], ["Is this helmet safe for a child?"], False),
        (["Cancel my helmet order", "Yes"], ["Change the delivery address", "Yes"], False),
        (["订单 12345 什么时候到？"], ["订单 98765 什么时候到？"], True),
    ],
)
def test_duplicates_differ_only_in_ids_and_numbers(one, other, is_alike):
    def situation(requests):
        earlier = [user(text) + agent("Sure?") for text in requests[:-1]]
        return Situation.of(made(*earlier, user(requests[-1]), agent("I guarantee."), criterion=WORDS))

    assert situation(one).is_like(situation(other)) is is_alike


def test_the_criteria_and_the_recording_survive_csv_and_json():
    golden = made(*REFUNDED, user("=1;@x\n“y”"), agent("I guarantee."), criterion=WORDS, metadata={"a": 1})
    for text, name in ((write_csv([golden]), "a.csv"), (json.dumps(golden.to_json()), "a.json")):
        imported = read_goldens(text.encode(), name)
        assert (imported.goldens, imported.notes) == ([golden], [])
    assert "recorded conversations" in write_google_csv([golden])[1][0].message


@pytest.mark.parametrize(
    ("criteria", "problem"),
    [
        ("[{", "row 2, criteria: is not valid JSON"),
        ('[{"name": "A"}]', "row 2, criteria[0].prompt"),
        ('[{"name": "A", "check": {"require": "1 +"}}]', "row 2, criteria[0].check.require: is not valid"),
        (json.dumps([WORDS, WORDS]), "row 2, criteria: the name 'No promises' is used twice"),
    ],
)
def test_a_mistake_in_the_criteria_is_named_by_its_place(criteria, problem):
    cell = criteria.replace('"', '""')
    text = f'display_name,turn_index,action_type,text_content,criteria\nA,1,INPUT_TEXT,Hi,"{cell}"\n'
    assert problem in str(read_goldens(text.encode(), "a.csv").problems[0])
