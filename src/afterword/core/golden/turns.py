"""Group a golden's rows into the turns that a replay plays."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby, pairwise, takewhile
from typing import Any

from afterword.core.golden.events import Call, Event, Image, UserMessage
from afterword.core.golden.golden import Golden
from afterword.core.golden.step import Action, GoldenStep


@dataclass
class Turn:
    index: int
    steps: list[GoldenStep]
    # The messages and expectations, in row order.
    script: list[UserMessage | GoldenStep] = field(default_factory=list)
    # Mocked tool responses. `mocks` answer this turn's calls. `opening_mocks` are listed at the start of this
    # turn but answer the previous turn's calls. `closing_mocks` are the next turn's `opening_mocks`.
    mocks: list[GoldenStep] = field(default_factory=list)
    opening_mocks: list[GoldenStep] = field(default_factory=list)
    closing_mocks: list[GoldenStep] = field(default_factory=list)

    @property
    def messages(self) -> list[UserMessage]:
        return [item for item in self.script if isinstance(item, UserMessage)]

    def reply_for(self, step: GoldenStep, events: list[Event]) -> list[Event]:
        """Return the events that `step` checks: those that followed the message in the rows above it."""
        above = sum(isinstance(i, UserMessage) for i in takewhile(lambda item: item is not step, self.script))
        if not above:
            return events
        starts = [index for index, event in enumerate(events) if isinstance(event, UserMessage)]
        bounds = [0, *starts[1:], len(events)]
        return events[bounds[above - 1] : bounds[above]]

    def take_back_mocks(self, before: "Turn", events: list[Event]) -> None:
        """Move opening mocks back to this turn if the previous turn neither made nor expected their call."""
        called = {name for call in events if isinstance(call, Call) for name in (call.name, call.alias)}
        called |= {step.tool_name for step in before.rows(Action.EXPECTATION_TOOL_CALL)}
        if self.messages:
            self.mocks[:0] = [mock for mock in self.opening_mocks if mock.tool_name not in called]
            self.opening_mocks = [mock for mock in self.opening_mocks if mock.tool_name in called]
            before.closing_mocks = self.opening_mocks

    def rows(self, *actions: Action) -> list[GoldenStep]:
        return [step for step in self.steps if step.action_type in actions]


def turns_of(golden: Golden) -> list[Turn]:
    turns = [Turn(index, list(steps)) for index, steps in groupby(golden.steps, lambda step: step.turn_index)]
    variables: dict[str, Any] = {}
    for turn in turns:
        turn.mocks = turn.rows(Action.INPUT_TOOL_RESPONSE)
        _fill_script(turn, variables)
    for before, turn in pairwise(turns):
        _move_opening_mocks(before, turn)
    return turns


def with_history_as_turns(golden: Golden) -> Golden:
    """Put the recorded user's messages before the golden's steps, for an agent that starts from nothing."""
    history = golden.recording.history if golden.recording else []
    said = [message.content for message in history if message.role == "user" and message.content.strip()]
    variables = list(takewhile(lambda step: step.updated_variables_json is not None, golden.steps))
    steps = [
        *variables,
        *(
            GoldenStep(turn_index=index, action_type=Action.INPUT_TEXT, text_content=text)
            for index, text in enumerate(said, 1)
        ),
        *(
            step.model_copy(update={"turn_index": step.turn_index + len(said)})
            for step in golden.steps[len(variables) :]
        ),
    ]
    return golden.model_copy(update={"steps": steps}) if said else golden


def _fill_script(turn: Turn, unsent_variables: dict[str, Any]) -> None:
    """Fill `turn.script`.

    Consecutive inputs become one message, and variables are sent with the next message.
    """
    for is_expectation, group in groupby(turn.steps, lambda step: step.action_type.is_expectation):
        steps = list(group)
        if is_expectation:
            turn.script += steps
            continue
        for step in steps:
            unsent_variables.update(step.updated_variables_json or {})
        if any(step.action_type.is_message for step in steps):
            turn.script.append(_message(steps, dict(unsent_variables)))
            unsent_variables.clear()


def _message(steps: list[GoldenStep], variables: dict[str, Any]) -> UserMessage:
    return UserMessage(
        text="\n".join(step.text_content for step in steps if step.text_content),
        event=" ".join(step.event_name for step in steps if step.event_name),
        images=[Image(mime_type=s.image_mime_type, data=s.image_content) for s in steps if s.image_mime_type],
        variables=variables,
    )


def _move_opening_mocks(before: Turn, turn: Turn) -> None:
    """Give the responses that open a turn to the previous turn, unless only this turn expects their call."""
    unanswered = Counter(step.tool_name for step in before.rows(Action.EXPECTATION_TOOL_CALL))
    unanswered -= Counter(step.tool_name for step in before.mocks)
    called_here = {step.tool_name for step in turn.rows(Action.EXPECTATION_TOOL_CALL)}
    silent = (Action.INPUT_TOOL_RESPONSE, Action.INPUT_UPDATED_VARIABLES)
    for step in takewhile(lambda step: step.action_type in silent, turn.steps):
        is_for_before = unanswered[step.tool_name] > 0 or step.tool_name not in called_here
        if step.tool_name and (is_for_before or not turn.messages):
            unanswered[step.tool_name] -= 1
            turn.mocks.remove(step)
            turn.opening_mocks.append(step)
    before.closing_mocks = turn.opening_mocks
