"""A span, reduced to what a conversation needs, whichever convention it followed."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from afterword.core.conversation import Count, Identifier, Message, Shape, TurnStats
from afterword.core.errors import InputError, parse
from afterword.core.text import JsonObject, Text
from afterword.core.tool_failure.pauses import is_pause

Nanoseconds = Annotated[int, Field(ge=0, lt=7 * 10**18)]
Name = Annotated[Text, AfterValidator(lambda name: name[:200])]

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Tool(Shape):
    name: Text = "tool"
    call_id: Text = ""
    arguments: str = ""
    result: str = ""
    failed: bool = False  # By the result's own flag; the span may still say that all went well.


class Span(Shape):
    trace_id: Identifier
    span_id: Identifier
    parent_id: Annotated[Text, Field(max_length=200)] = ""
    start: Nanoseconds = 0
    end: Nanoseconds = 0
    # A "log" is a log record that holds messages of its parent span.
    kind: Literal["model", "tool", "agent", "guardrail", "log", "other"] = "other"
    conversation_id: Identifier | None = None
    agent_id: Text | None = None  # The Afterword agent that the span names, else its service.
    agent_version: Identifier | None = None
    user_id: Identifier | None = None
    incognito: bool = False
    # It is copied to every message below this span, so a long one is cut.
    speaker: Name | None = None
    library: Text = ""  # The tracing library, used to explain how to turn on content capture.
    inputs: list[Message] = []
    outputs: list[Message] = []
    tool: Tool | None = None
    error: Text | None = None  # Not None if the span failed, though it may be empty.
    problem: Text | None = None  # Why its messages could not be read.
    unread: list[Text] = []  # The sentences in an agent's structured result that are not its reply.
    is_role_guessed: bool = False  # Its input is text with no role, which was taken for the user's.
    name: Name = ""  # It may show a guardrail or a router.
    model: Name = ""  # For a price, if no cost is stated.
    turn_stats: TurnStats | None = None  # Of a model call. Its latency defaults to the span's duration.
    metadata: JsonObject = Field(default_factory=dict)  # For its conversation. The earliest value wins.
    cached_tokens: Count = 0  # The input tokens that were read from the provider's cache, at a lower price.
    position: Count = 0  # Of a log record in its request, since records may have the same time.

    @property
    def is_paused(self) -> bool:
        """Whether it stopped for an approval, an interrupt or a hand-off."""
        return is_pause(self.error or "") or bool(self.tool and is_pause(self.tool.result))

    @property
    def failed(self) -> bool:
        return (self.error is not None or bool(self.tool and self.tool.failed)) and not self.is_paused

    @property
    def has_content(self) -> bool:
        return any(m.content for m in (*self.inputs, *self.outputs) if m.role != "system") or any(
            call.function.arguments for message in self.outputs for call in message.tool_calls
        )


def stand_in(fields: dict[str, Any]) -> Iterator[Span]:
    """Yield an empty span in the place of an invalid one, so that its conversation shows the gap."""
    if fields.get("kind") not in ("model", "tool", "agent", "log"):
        return
    kept = {key: fields.get(key) for key in ("trace_id", "span_id", "incognito")}
    for key in ("parent_id", "conversation_id", "agent_id", "user_id", "start", "end"):
        with suppress(InputError):
            kept[key] = getattr(parse(Span, kept | {key: fields.get(key)}), key)
    kind, name = ("log", "log record") if fields["kind"] == "log" else ("model", "span")
    with suppress(InputError):
        yield parse(Span, kept | {"kind": kind, "problem": f"the {name} is not valid"})


def in_order(spans: Iterable[Span]) -> list[Span]:
    return sorted(
        spans, key=lambda span: (span.start, len(span.inputs), span.end, span.trace_id, span.span_id)
    )


def moment(nanoseconds: int) -> datetime | None:
    """Convert a Unix time in nanoseconds. Return None for a clock that was never set."""
    when = _EPOCH + timedelta(microseconds=nanoseconds // 1000)
    return when if when.year > 1970 else None


def nanoseconds(when: datetime) -> int:
    return (when - _EPOCH) // timedelta(microseconds=1) * 1000
