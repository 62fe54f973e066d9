"""Build the history from which a stable replay starts each turn.

The history is what the golden expects. Where the golden omits a reply, an argument or a variable, it is
filled in from what the agent really did, since an agent needs a complete conversation to continue.
"""

from typing import Any

from afterword.core.conversation import Message
from afterword.core.golden import ANY_AGENT, Action, GoldenStep
from afterword.core.golden.events import AgentMessage, Call, Event, UserMessage, events_of
from afterword.core.golden.turns import Turn
from afterword.core.matching import example_of, same_agent
from afterword.replay.call_checks import CallReview
from afterword.replay.mocks import UNRECORDED, Mocks
from afterword.replay.targets.settings import Visibility


class History:
    def __init__(self, shows: set[Visibility]) -> None:
        self._shows = shows
        self.events: list[Event] = []
        self.variables: dict[str, Any] = {}
        self._agent = ""

    def add_recorded(self, messages: list[Message]) -> None:
        """Start from a real conversation, without the calls if the target shows none."""
        for event in events_of(messages):
            if not isinstance(event, Call):
                self.events.append(event)
            elif "tool_calls" in self._shows:
                if not event.answered_by:  # Servers of chat completions refuse a call that has no result.
                    event.answer(UNRECORDED, "golden")
                self.events.append(event)

    def add(self, turn: Turn, actual: list[Event], review: CallReview, variables: dict[str, Any]) -> None:
        said = [event for event in actual if isinstance(event, AgentMessage)]
        agents = [event.agent for event in actual if not isinstance(event, UserMessage) and event.agent]
        self._agent = agents[0] if agents else self._agent
        self.variables = variables
        mocks, tolerated = Mocks(turn), list(review.tolerated)
        texts = [step for step in turn.rows(Action.EXPECTATION_TEXT) if _is_whole_text(step)]
        for item in turn.script:
            if isinstance(item, UserMessage):
                self.events.append(item)
                continue
            while tolerated and (item in texts or _came_before(tolerated[0], review.call_for(item), actual)):
                self._add_call(tolerated.pop(0))
            if item in texts:
                self.events.append(AgentMessage(text=item.text_content, agent=self._speaker(item, agents)))
            elif call := review.call_for(item) or self._missing_call(item, mocks):
                self._add_call(call)
            elif item.action_type is Action.EXPECTATION_VARIABLES and not item.skip:
                self.variables = _overlay(self.variables, example_of(item.updated_variables_json))
        for call in tolerated:
            self._add_call(call)
        if not texts:
            self.events += [AgentMessage(text=event.text, agent=self._agent) for event in said]

    def before(self, turn: Turn) -> tuple[list[Event], list[Call]]:
        """Return the history before `turn`, and the tool responses that the turn opens with.

        The history ends with the calls that those responses answer.
        """
        answers: list[Call] = []
        for mock in reversed(turn.opening_mocks):
            calls = [e for e in self.events if isinstance(e, Call) and e.name == mock.tool_name]
            call = calls[-1] if calls else Call(name=mock.tool_name, agent=self._agent)
            self.events = [event for event in self.events if event is not call]
            response = {"response": mock.tool_response_json or {}, "answered_by": "golden"}
            answers.insert(0, call.model_copy(update=response))
        events = [*self.events, *(call.model_copy(update={"answered_by": None}) for call in answers)]
        self.events += answers
        return events, answers

    def _add_call(self, call: Call) -> None:
        # One call can match two rows, as a tool call and as a transfer. Add it only once.
        if not any(call is event for event in self.events):
            self.events.append(call)
        self._agent = call.transfer_to or call.agent or self._agent

    def _missing_call(self, step: GoldenStep, mocks: Mocks) -> Call | None:
        """Make up an expected call that the agent did not make.

        Return None if the agent never shows calls of that kind, since it may be unable to read one.
        """
        if step.action_type is Action.EXPECTATION_AGENT_TRANSFER and "transfers" in self._shows:
            return Call.transfer(step.agent_transfer_target, by=self._agent)
        if step.action_type is not Action.EXPECTATION_TOOL_CALL or "tool_calls" not in self._shows:
            return None
        call = Call(
            name=step.tool_name, arguments=example_of(step.tool_call_args_json) or {}, agent=self._agent
        )
        call.answer(mocks.response_for(step), "golden")
        return call

    def _speaker(self, step: GoldenStep, real_agents: list[str]) -> str:
        """Return the agent's name as the target spells it, since the name decides which agent resumes."""
        if step.response_agent != ANY_AGENT:
            same = (agent for agent in real_agents if same_agent(agent, step.response_agent))
            self._agent = next(same, step.response_agent)
        return self._agent


def _is_whole_text(step: GoldenStep) -> bool:
    return step.text_match in ("semantic", "exact")


def _came_before(call: Call, other: Call | None, events: list[Event]) -> bool:
    order = [id(event) for event in events]
    return other is not None and order.index(id(call)) < order.index(id(other))


def _overlay(actual: Any, expected: Any) -> Any:
    if isinstance(actual, dict) and isinstance(expected, dict):
        return actual | {
            key: _overlay(actual.get(key), item) if item else item for key, item in expected.items()
        }
    return expected
