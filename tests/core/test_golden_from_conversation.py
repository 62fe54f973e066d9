from afterword.core.conversation import Conversation
from afterword.core.golden.from_conversation import golden_from_conversation
from tests.support.goldens import calls, golden, hands_to, mock, outcomes, play, ran, says, tool_call, user


def convert(*messages):
    return golden_from_conversation(Conversation(id="c-1", messages=list(messages)))


def asks(text):
    return {"role": "user", "content": text}


def answers(text, **more):
    return {"role": "assistant", "content": text, **more}


def test_calls_become_expectations_and_their_results_mocks():
    imported = convert(
        {"role": "system", "content": "Be kind."},
        answers("Welcome!"),
        asks("Where is B-1?"),
        answers("One moment."),
        *ran("find", '{"at": "depot"}', order="B-1"),
        *ran("eta", "Friday"),
        answers("At the depot."),
        asks("Cancel it."),
        *ran("transfer_to_agent", "", agent_name="returns"),
        answers("Done.", name="returns"),
    )
    lookups = [
        calls("find", order="B-1"),
        mock("find", at="depot"),
        calls("eta"),
        mock("eta", result="Friday"),
    ]
    expected = golden(
        [user("Where is B-1?"), *lookups, says("At the depot.")],
        [user("Cancel it."), hands_to("returns"), says("Done.", "returns")],
    )
    assert imported.goldens[0].steps == expected.steps
    assert imported.goldens[0].display_name == "Where is B-1? (c-1)"
    greeting, aside = imported.notes
    assert "before the user's first message" in greeting.message
    assert "One moment" in aside.message


def test_the_agent_that_had_the_conversation_passes_its_golden():
    def agent(messages):
        return (
            f"It is {messages[-1]['content']}" if messages[-1]["role"] == "tool" else tool_call("find", id=1)
        )

    imported = convert(asks("Where?"), *ran("find", '{"at": 5}', id=1), answers('It is {"at": 5}'))
    assert outcomes(play(imported.goldens[0], agent)) == ["PASS"]


def test_a_conversation_without_a_user_gives_a_problem():
    imported = convert(answers("Hello?"))
    assert (imported.goldens, len(imported.problems)) == ([], 1)


def test_a_lost_attachment_is_listed():
    assert "attachment" in convert(asks("Look\n[image]")).notes[0].message
