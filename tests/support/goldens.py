"""Goldens in a few words, and a way to play them."""

import asyncio
import json
import uuid

from afterword.core.golden import Golden
from afterword.judge.lazy import LazyJudge
from afterword.judge.models import open_judge
from afterword.judge.spec import JudgeSpec
from afterword.replay import RunOptions, TargetSettings, open_target, replay_golden
from afterword.replay.targets.python import PythonTarget
from afterword.settings import load_settings
from tests.support.judge import follow_directions, schema

PNG = "iVBORw0KGgo="


def _row(action, **cells):
    return {"action_type": action, **cells}


def user(text):
    return _row("INPUT_TEXT", text_content=text)


def image():
    return _row("INPUT_IMAGE", image_mime_type="image/png", image_content=PNG)


def event(name):
    return _row("INPUT_EVENT", event_name=name)


def given(**variables):
    return _row("INPUT_UPDATED_VARIABLES", updated_variables_json=variables)


def mock(tool, **response):
    return _row("INPUT_TOOL_RESPONSE", tool_name=tool, tool_response_json=response)


def says(text, agent="*", **cells):
    return _row("EXPECTATION_TEXT", text_content=text, response_agent=agent, **cells)


def calls(tool, **arguments):
    return _row("EXPECTATION_TOOL_CALL", tool_name=tool, tool_call_args_json=arguments)


def returns(tool, **response):
    return _row("EXPECTATION_TOOL_RESPONSE", tool_name=tool, tool_response_json=response)


def hands_to(agent):
    return _row("EXPECTATION_AGENT_TRANSFER", agent_transfer_target=agent)


def holds(**variables):
    return _row("EXPECTATION_VARIABLES", updated_variables_json=variables)


def no_calls():
    return _row("EXPECTATION_NO_TOOL_CALLS")


def overall(rule):
    return _row("EXPECTATION_CONVERSATION", text_content=rule)


def golden(*turns, **fields):
    steps = [{"turn_index": index, **row} for index, turn in enumerate(turns, 1) for row in turn]
    return Golden.model_validate({"display_name": "Test", "steps": steps} | fields)


def tool_call(tool, **arguments):
    """An assistant's message."""
    made = {"id": uuid.uuid4().hex, "function": {"name": tool, "arguments": json.dumps(arguments)}}
    return {"role": "assistant", "tool_calls": [made | {"type": "function"}]}


def ran(tool, result, **arguments):
    """A call that the agent answered itself."""
    message = tool_call(tool, **arguments)
    return [message, {"role": "tool", "tool_call_id": message["tool_calls"][0]["id"], "content": result}]


def rating(score):
    """A script for the judge that gives every text this score."""
    return lambda request: (
        {"reason": "Compared.", "score": score}
        if "score" in schema(request)["properties"]
        else follow_directions(request)
    )


def _open_judge():
    settings = load_settings()
    assert settings.judge_url, "a judge was asked, but the test has none"
    return open_judge(JudgeSpec.from_settings(settings), settings)


def play(golden, agent, **options):
    """`agent` is a function, or the settings of a target."""

    async def run():
        target = PythonTarget(agent) if callable(agent) else open_target(TargetSettings(**agent), [golden])
        judge = LazyJudge(_open_judge)
        try:
            return await replay_golden(golden, target, judge, RunOptions(**options))
        finally:
            await target.close()
            await judge.close()

    return asyncio.run(run())


def outcomes(replay):
    assert replay.error is None
    return [turn.outcome for turn in replay.turns]


def messages_of(replay, outcome):
    checks = [*(check for turn in replay.turns for check in turn.checks), *replay.checks]
    return [check.message for check in checks if check.outcome == outcome]
