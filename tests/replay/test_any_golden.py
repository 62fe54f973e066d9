"""Whatever a golden holds, an agent that does as it says passes, and no agent breaks the replay."""

import json

from hypothesis import given
from hypothesis import strategies as st

from afterword.core.matching import example_of
from afterword.formats.goldens import read_goldens
from tests.support import goldens as g


def obedient(golden):
    def agent(messages, variables):
        turn = sum(message["role"] == "user" for message in messages)
        reply = []
        for step in (step for step in golden.steps if step.turn_index == turn):
            match step.action_type:
                case "EXPECTATION_TEXT":
                    reply.append(step.text_content)
                case "EXPECTATION_TOOL_CALL":
                    rows = (s for s in golden.steps if s.tool_name == step.tool_name and s.tool_response_json)
                    result = json.dumps(next((s.tool_response_json for s in rows), {}))
                    reply += g.ran(step.tool_name, result, **example_of(step.tool_call_args_json or {}))
                case "EXPECTATION_AGENT_TRANSFER":
                    reply += g.ran("transfer_to_agent", "", agent_name=step.agent_transfer_target)
                case "EXPECTATION_VARIABLES":
                    variables |= step.updated_variables_json
        return reply

    return agent


def test_an_obedient_agent_passes_every_public_golden_and_a_silent_one_fails(shared, judge):
    files = sorted(
        path for kind in ("ces", "scrapi", "adk") for path in (shared / "data/goldens" / kind).iterdir()
    )
    goldens = [golden for path in files for golden in read_goldens(path.read_bytes(), path.name).goldens]
    scripted = [golden for golden in goldens if not golden.scenario]
    assert len(scripted) == 44
    for golden in scripted:
        assert g.play(golden, obedient(golden)).outcome == "PASS", golden.display_name
    silent = [g.play(golden, lambda messages, variables: []).outcome for golden in scripted]
    assert silent.count("FAIL") == 43  # The other has only a rule for the judge, which here passes all.


ROWS = [g.user("Hi"), g.image(), g.event("e"), g.given(n=1), g.holds(n=1), g.no_calls(), g.hands_to("x")]
ROWS += [row(tool) for row in (g.calls, g.mock, g.returns) for tool in "ab"] + [
    g.says("Hi", text_match="exact")
]
MOVES = st.sampled_from(["Hi", "ask a", "ask b", "run a", "run transfer_to_x"])


@given(
    st.lists(st.lists(st.sampled_from(ROWS), min_size=1, max_size=5), min_size=1, max_size=4),
    st.lists(st.lists(MOVES, max_size=3), max_size=6),
    st.sampled_from(["stable", "running"]),
)
def test_the_agent_is_never_sent_a_call_without_its_result(turns, replies, mode):
    def agent(messages):
        made = [call["id"] for message in messages for call in message.get("tool_calls", [])]
        assert sorted(made) == sorted(
            message["tool_call_id"] for message in messages if message["role"] == "tool"
        )
        reply = []
        for how, _, tool in (move.partition(" ") for move in (replies.pop() if replies else [])):
            reply += g.ran(tool, "") if how == "run" else [g.tool_call(tool)] if tool else [how]
        return reply

    assert g.play(g.golden(*turns), agent, rules={"replay": mode}).error is None
