"""Send a turn's inputs to the agent, and answer its tool calls."""

from collections import Counter
from collections.abc import Awaitable, Callable
from itertools import takewhile
from typing import Any, TypeVar

from pydantic import BaseModel, Field

from afterword.core.conversation import MAX_MESSAGES
from afterword.core.golden import Action, Rules
from afterword.core.golden.events import AgentMessage, Call, Event, UserMessage
from afterword.core.golden.turns import Turn
from afterword.core.rubric import Rubric
from afterword.replay.context import Checker
from afterword.replay.mocks import Mocks
from afterword.replay.targets.base import Input, Session, Target, TargetError, answered_within

Value = TypeVar("Value")

Checkpoint = Callable[[], Awaitable[None]]


class RunOptions(BaseModel, frozen=True):
    rules: Rules = Rules()  # A golden's own rules override these.
    repeat: int = Field(default=1, ge=1, le=100)
    concurrency: int = Field(default=8, ge=1, le=256)
    timeout: float = Field(default=120, gt=0)  # Seconds for each answer of the agent.
    max_tool_rounds: int = Field(default=20, ge=1, le=1_000)  # The limit for each user message.
    rubric: Rubric = Rubric()  # Every replay must meet its checks on tool calls.
    instructions: str = ""  # The agent's, as context for a golden's criteria.


class ToolLoopError(Exception):
    """The agent kept calling tools. That is the agent's fault, so the outcome is Fail and not Error."""


class Driver:
    """Drives the agent's session.

    Events are appended to the caller's list at once, so an error loses none.
    """

    session: Session

    def __init__(self, target: Target, options: RunOptions, checkpoint: Checkpoint | None) -> None:
        self._target, self._options, self._checkpoint = target, options, checkpoint
        self._checker = Checker()  # Choosing a call's response compares its arguments with the expected ones.
        self._events_seen = 0
        # These carry over to a turn that opens with a tool response: the answers held back until then, or
        # what the agent did next if it ran the tool itself.
        self._kept_answers: list[Call] = []
        self._early_events: list[Event] = []

    async def start(self, history: list[Event], variables: dict[str, Any], answers: list[Call]) -> None:
        """Start a new session. `answers` are for the unanswered calls at the end of `history`."""
        self.session = await self._with_timeout(self._target.start(history, variables))
        self._kept_answers, self._early_events = answers, []

    async def play(self, turn: Turn, mocks: Mocks, events: list[Event]) -> None:
        events += self._early_events
        inputs: list[Input] = [self._kept_answers] if self._kept_answers else []
        inputs += turn.messages
        self._kept_answers, self._early_events = [], []
        for given in inputs:
            await self.exchange(given, mocks, events, is_last=given is inputs[-1])

    def keep_for_the_next_turn(self, turn: Turn, events: list[Event]) -> None:
        if self._kept_answers or not turn.closing_mocks:
            return
        if end := _end_of_turn(turn, events):
            self._early_events = events[end:]
            del events[end:]
        elif "tool_calls" not in self._target.shows | self.session.shows:
            # The call is hidden, so the reply cannot be split at it. Give it to each turn that expects text.
            self._early_events = list(takewhile(lambda e: isinstance(e, AgentMessage), reversed(events)))[
                ::-1
            ]
            if not turn.rows(Action.EXPECTATION_TEXT):
                del events[len(events) - len(self._early_events) :]

    async def exchange(self, given: Input, mocks: Mocks, events: list[Event], is_last: bool = False) -> None:
        if isinstance(given, UserMessage):
            events.append(given)
        for _ in range(self._options.max_tool_rounds + 1):
            if self._checkpoint:
                await self._checkpoint()
            reply = await self._with_timeout(self.session.send(given))
            self._events_seen += len(reply) + 1
            if self._events_seen > MAX_MESSAGES // 2:
                raise TargetError(f"The agent sent more than {MAX_MESSAGES // 2:,} messages and calls")
            events += reply
            given = [event for event in reply if isinstance(event, Call) and event.awaits_answer]
            if not given:
                return
            for call in given:
                await self._checker.run(mocks.answer, call)
            if is_last and mocks.have_reached_the_next_turn:
                self._kept_answers = given
                return
        raise ToolLoopError(f"The agent was still calling tools after {self._options.max_tool_rounds} rounds")

    async def _with_timeout(self, answer: Awaitable[Value]) -> Value:
        return await answered_within(self._options.timeout, answer)


def _end_of_turn(turn: Turn, events: list[Event]) -> int | None:
    """Find where this turn's events end: after the last call that the next turn answers.

    Calls that follow it still belong to this turn if the turn names them.
    """
    answered_next = {mock.tool_name for mock in turn.closing_mocks}
    allowance = Counter(mock.tool_name for mock in (*turn.mocks, *turn.closing_mocks))
    allowance |= Counter(step.tool_name for step in turn.rows(Action.EXPECTATION_TOOL_CALL))
    end = None
    for index, event in enumerate(events):
        if isinstance(event, UserMessage):
            end = None
        elif isinstance(event, Call) and allowance[event.name] > 0:
            allowance[event.name] -= 1
            if end or event.name in answered_next:
                end = index + 1
    return end
