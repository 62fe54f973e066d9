"""Match the agent's tool calls to the responses that the golden provides."""

from typing import Any

from afterword.core.golden import Action, GoldenStep
from afterword.core.golden.events import Call
from afterword.core.golden.recording import Recording, calls_of
from afterword.core.golden.turns import Turn
from afterword.core.matching import differences, example_of

UNRECORDED = {"note": "This is a test, and no reply was recorded for this call."}


class RecordedCalls:
    """Answers calls from a recording, whichever of them the agent makes and in whatever order."""

    def __init__(self, recording: Recording, replays_history: bool) -> None:
        self.missed: list[Call] = []  # The agent's calls that the recording could not answer.
        self._rejecting = recording.rejecting_tool
        calls = recording.calls
        first = 0 if replays_history else len(calls_of(recording.history))
        self._answered = [call for call in calls if call.answered_by]
        self._due = [call for call in calls[first:] if call.answered_by]
        self._unused = list(self._due)

    def response_to(self, call: Call) -> Any:
        """Prefer a recorded call with the same arguments, and else take one of the same tool in this turn.

        A model seldom words a query the same way twice, and the failure may depend on the result.
        """
        same = [c for c in (*self._unused, *reversed(self._answered)) if c.arguments == call.arguments]
        others = [] if call.name == self._rejecting else [*self._unused, *reversed(self._due)]
        if not (found := next((c for c in (*same, *others) if c.name in (call.name, call.alias)), None)):
            self.missed.append(call)
            return UNRECORDED
        self._unused = [each for each in self._unused if each is not found]
        return found.response


class Mocks:
    """Pairs a tool's nth response with its nth expected call, in whatever order the agent makes the calls."""

    def __init__(self, turn: Turn, recorded: RecordedCalls | None = None) -> None:
        self._turn, self._recorded = turn, recorded
        self._used: set[int] = set()

    def answer(self, call: Call) -> None:
        mocks = self._of_tool(call.name, call.alias)
        if self._recorded and not mocks:
            call.answer(self._recorded.response_to(call), "golden")
            return
        unused = [mock for mock in mocks if id(mock) not in self._used]
        expected = self._expected_calls(call.name, call.alias)
        fitting = [mock for mock, step in zip(mocks, expected, strict=False) if _fits(step, call)]
        choices = [*(mock for mock in fitting if id(mock) not in self._used), *unused, *fitting, *mocks[-1:]]
        if choices:
            self._used.add(id(choices[0]))
        call.answer(self._response(choices, call.name), "golden")

    def response_for(self, expected: GoldenStep) -> dict[str, Any]:
        mocks = self._of_tool(expected.tool_name)
        position = [id(step) for step in self._expected_calls(expected.tool_name)].index(id(expected))
        return self._response(mocks[position:] or mocks[-1:], expected.tool_name)

    @property
    def have_reached_the_next_turn(self) -> bool:
        closing = self._turn.closing_mocks
        return bool(closing) and all(id(mock) in self._used for mock in closing)

    @property
    def unused(self) -> list[GoldenStep]:
        return [mock for mock in self._all if id(mock) not in self._used]

    @property
    def _all(self) -> list[GoldenStep]:
        return [*self._turn.mocks, *self._turn.closing_mocks]

    def _of_tool(self, *names: str) -> list[GoldenStep]:
        return [mock for mock in self._all if mock.tool_name in names]

    def _expected_calls(self, *names: str) -> list[GoldenStep]:
        return [step for step in self._turn.rows(Action.EXPECTATION_TOOL_CALL) if step.tool_name in names]

    def _response(self, choices: list[GoldenStep], tool: str) -> dict[str, Any]:
        """Return the first mock's response, or else the one that the golden expects, or else `{}`."""
        if choices:
            return choices[0].tool_response_json or {}
        expected = (s for s in self._turn.rows(Action.EXPECTATION_TOOL_RESPONSE) if s.tool_name == tool)
        return next((dict(example_of(step.tool_response_json) or {}) for step in expected), {})


def _fits(expected: GoldenStep, call: Call) -> bool:
    return all(found.wordings for found in differences(expected.tool_call_args_json or {}, call.arguments))
