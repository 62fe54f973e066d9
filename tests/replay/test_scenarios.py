import pytest

from tests.support.goldens import calls, given, golden, mock, no_calls, play, ran, tool_call, user
from tests.support.judge import follow_directions, question, schema


@pytest.fixture
def simulated_user(judge):
    """Says the lines of the list, and has then finished."""
    lines = []

    def script(request):
        if "finished" not in schema(request)["properties"]:
            return follow_directions(request)
        return {"finished": not lines, "message": lines.pop(0) if lines else ""}

    judge.script = script
    return lines


def shop(messages, variables):
    if messages[-1]["role"] == "tool":
        return f"Sold to {variables['name']}: {messages[-1]['content']}"
    return (
        tool_call("sell", secret="x")
        if "red" in messages[-1]["content"]
        else [*ran("log", ""), "Which colour?"]
    )


def test_a_simulated_user_pursues_a_goal_and_the_result_is_judged(judge, simulated_user):
    simulated_user += ["A bell, please", "The red one"]
    scenario = {"goal": "Buy a bell", "persona": "In a hurry"}
    replay = play(golden([given(name="Sam"), calls("sell"), mock("sell", n=1)], scenario=scenario), shop)

    assert (replay.outcome, len(replay.turns), replay.judge_usage.calls) == ("PASS", 2, 4)
    assert [check.subject for check in replay.checks] == ["tool_call", "conversation"]
    assert replay.conversation.messages[-1].content == 'Sold to Sam: {"n": 1}'
    last_move = judge.requests[2]
    assert "In a hurry" in last_move.body.decode()
    assert "Which colour?" in question(last_move)
    assert "secret" not in question(last_move)


def test_a_scenario_opens_with_its_own_text_and_ends_at_its_limit(simulated_user):
    simulated_user += ["Again"] * 9
    replay = play(golden([user("Hello"), calls("sell")], scenario={"goal": "Buy", "max_turns": 3}), shop)
    assert [turn.events[0].text for turn in replay.turns] == ["Hello", "Again", "Again"]
    assert replay.outcome == "FAIL"


@pytest.mark.parametrize(("outcome", "expected"), [("reached", "FAIL"), ("any", "SKIPPED")])
def test_a_missed_goal_fails_unless_it_does_not_matter(simulated_user, outcome, expected):
    test = golden([user("Hello")], scenario={"goal": "Buy", "outcome": outcome})
    assert play(test, lambda messages: "No FAIL:c1").outcome == expected


def test_a_simulated_user_who_never_speaks_is_an_error(simulated_user):
    assert play(golden(scenario={"goal": "Buy"}), shop).outcome == "ERROR"


def test_a_run_that_refuses_extra_text_does_not_fail_a_scenario_for_talking():
    test = golden([user("Hi"), no_calls()], scenario={"goal": "Chat", "max_turns": 1, "outcome": "any"})
    assert play(test, lambda messages: "Hello", rules={"extra_text": "fail"}).outcome == "PASS"
