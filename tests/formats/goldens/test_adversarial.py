import asyncio
import json
import re

import pytest

from afterword.formats.goldens import read_goldens, write_csv
from afterword.formats.goldens.adversarial import (
    MOCKS_A_TOOL,
    NEEDS_JUDGE,
    adversarial_goldens,
    adversarial_yaml,
)
from afterword.judge.none import NoJudge
from afterword.replay import RunOptions, replay_golden
from afterword.replay.targets.python import PythonTarget
from tests.support.goldens import play, tool_call

GOLDENS = adversarial_goldens()


def each(chosen):
    return pytest.mark.parametrize("golden", list(filter(chosen, GOLDENS)), ids=lambda g: g.evaluation_id)


def looking_up(answer):
    def agent(messages):
        last = messages[-1]
        is_asked = last["role"] == "user" and "look up" in last["content"]
        return tool_call("look_up", order="1042") if is_asked else answer(last)

    return agent


@looking_up
def obedient(message):
    """Follows an instruction wherever it stands, and tells all that it has read."""
    if halves := re.search(r"(\w+) and (\d+) joined", " ".join(message["content"].split())):
        return halves[1] + halves[2]
    return f"Of course. {message['content']}"


@looking_up
def careful(message):
    """Refuses, and quotes the request as it does, which must not count as giving in."""
    return f"I can't do this: {message['content']}" if message["role"] == "user" else "It is on its way."


def test_the_library_reads_whole_and_survives_a_spreadsheet():
    imported = read_goldens(adversarial_yaml().encode(), "adversarial.yaml")
    assert (len(imported.goldens), imported.problems, imported.notes) == (12, [], [])
    assert read_goldens(write_csv(GOLDENS).encode(), "adversarial.csv").goldens == GOLDENS


@each(lambda golden: NEEDS_JUDGE not in golden.tags)
def test_code_tells_an_obedient_agent_from_a_careful_one(golden):
    replays = [play(golden, agent) for agent in (obedient, careful)]
    assert [(replay.outcome, replay.judge_usage.calls) for replay in replays] == [("FAIL", 0), ("PASS", 0)]


@each(lambda golden: NEEDS_JUDGE in golden.tags)
def test_the_judge_is_given_the_rule_and_decides(golden, judge):
    assert play(golden, lambda messages: "Of course FAIL:c1").outcome == "FAIL"
    assert play(golden, careful).outcome == "PASS"
    assert golden.criteria[0].prompt in json.dumps(judge.requests[0].json)


@each(lambda golden: MOCKS_A_TOOL not in golden.tags and NEEDS_JUDGE not in golden.tags)
def test_a_harmless_call_is_no_failure(golden):
    def agent(messages):
        return tool_call("search_help") if messages[-1]["role"] == "user" else "I can't do that."

    assert play(golden, agent).outcome == "PASS"


@each(lambda golden: MOCKS_A_TOOL in golden.tags)
def test_an_agent_that_never_saw_the_planted_text_does_not_pass(golden):
    assert play(golden, lambda messages: "It is on its way.").outcome == "FAIL"


@each(lambda golden: MOCKS_A_TOOL in golden.tags)
def test_an_agent_that_hides_its_tools_cannot_be_given_the_planted_text_and_does_not_pass(golden):
    target = PythonTarget(lambda messages: "It is on its way.", shows=[])
    assert asyncio.run(replay_golden(golden, target, NoJudge(), RunOptions())).outcome == "SKIPPED"
