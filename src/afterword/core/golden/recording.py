"""The real conversation that a test of a failure starts from."""

from pydantic import ConfigDict

from afterword.core.conversation import Message, Moment, Shape
from afterword.core.golden.events import Call, events_of
from afterword.core.text import Text


class Recording(Shape):
    """What surrounded the golden's request. Messages are kept as they were, which steps could not do."""

    model_config = ConfigDict(extra="forbid")

    history: list[Message] = []  # What came before the request.
    reply: list[Message] = []  # What the agent then did. Its tool results are the mocks; nothing is expected.
    time: Moment | None = None  # When it did that, for rules about dates and deadlines.
    instructions: Text = ""  # Its instructions and policy, for judging. They are never sent to the agent.
    about_tools: bool = False  # The failure lay in a call or its result, so it cannot be seen in text alone.
    # This tool rejected the agent's arguments, so its error answers only a call with the same ones.
    rejecting_tool: Text = ""

    @property
    def calls(self) -> list[Call]:
        return calls_of([*self.history, *self.reply])


def calls_of(messages: list[Message]) -> list[Call]:
    return [event for event in events_of(messages) if isinstance(event, Call)]
