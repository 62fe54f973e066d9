"""A conversation, in the shape of OpenAI chat messages."""

import hashlib
import json
import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from datetime import UTC, datetime, tzinfo
from typing import Annotated, Any, Literal, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    field_validator,
    model_validator,
)

from afterword.core.errors import InputError
from afterword.core.text import JsonObject, Text, as_text, storable, storable_json

MAX_CONVERSATION_BYTES = 20_000_000
MAX_MESSAGES = 20_000
MAX_ID_LENGTH = 200

# Keys of a conversation's metadata that say where it came from. They are never sent to a judge.
SOURCE_URL = "source_url"
RECORDING_URL = "recording_url"
TRACE_IDS = "trace_ids"
ORIGIN_KEYS = (SOURCE_URL, RECORDING_URL, TRACE_IDS)

# The metadata's key for unknown text beside a record's messages. The sender did not ask for it to be judged.
OTHER_FIELDS = "other_fields"

# The metadata's key for whether a person took the conversation over from the agent: true or false.
HANDED_OVER = "handed_over"

# This begins the text of a private message, so that a judge or a person sees what it is.
PRIVATE_NOTE = "[private note, not shown to the user]"

# A system message with this text stands where messages were lost. Such a conversation is never a Pass.
MISSING_PART = "[Part of this conversation is missing.]"

Role = Literal["system", "user", "assistant", "tool"]
_ROLES = get_args(Role)
_ROLE_SYNONYMS = {"developer": "system", "function": "tool"}

# The time zone for times that have none. The file reader sets it to the zone that the user chose.
assumed_zone: ContextVar[tzinfo] = ContextVar("assumed_zone", default=UTC)
_TEXT_PARTS = {"text": "text", "input_text": "text", "output_text": "text", "refusal": "refusal"}
MEDIA_PARTS = {"image_url": "[image]", "input_audio": "[audio]", "file": "[file]"}


def _in_utc(moment: datetime) -> datetime:
    if not 1971 <= moment.year <= 2200:
        raise ValueError("should be between the years 1971 and 2200")
    return (moment if moment.tzinfo else moment.replace(tzinfo=assumed_zone.get())).astimezone(UTC)


def json_text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return storable(value or "")
    return json.dumps(storable_json(value), ensure_ascii=False)


Count = Annotated[int, Field(ge=0, lt=2**53)]
Moment = Annotated[datetime, AfterValidator(_in_utc)]
Identifier = Annotated[str, StringConstraints(min_length=1, max_length=MAX_ID_LENGTH), as_text]


class Shape(BaseModel):
    """A frozen model that treats `null` as a missing field, because SDKs and exporters write it that way."""

    model_config = ConfigDict(frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        return {k: v for k, v in data.items() if v is not None} if isinstance(data, dict) else data


class Function(Shape):
    name: Text
    arguments: Annotated[str, BeforeValidator(json_text)] = ""


class ToolCall(Shape):
    id: Text = ""
    type: Text = "function"
    function: Function


class TurnStats(Shape):
    """What a trace or a voice platform measured for one of the agent's messages."""

    latency_ms: Count | None = None  # How long the model took or, on a call, how long the caller waited.
    input_tokens: Count | None = None
    output_tokens: Count | None = None
    cost_usd: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    interrupted: bool | None = None  # The caller spoke over it.


class Message(Shape):
    role: Role
    content: str = ""
    name: Text | None = None
    tool_calls: list[ToolCall] = Field(default_factory=list)  # Pydantic would deep-copy a default of [].
    tool_call_id: Text | None = None
    is_error: bool | None = None
    created_at: Moment | None = None
    turn_stats: TurnStats | None = None
    private: bool | None = None  # A note that a support agent wrote for colleagues.

    @model_validator(mode="before")
    @classmethod
    def _older_spellings(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        data = dict(data)
        if isinstance(role := data.get("role"), str) and role not in _ROLES:
            role = storable(role).strip().lower()
            data["role"] = _ROLE_SYNONYMS.get(role, role)
        if data.get("function_call") and not data.get("tool_calls"):
            data["tool_calls"] = [{"function": data["function_call"]}]
        if data.get("refusal") and not data.get("content"):
            data["content"] = data["refusal"]
        return data

    @model_validator(mode="before")
    @classmethod
    def _mark_private_note(cls, data: Any) -> Any:
        match data:
            case {"private": True, "content": str(text)} if text and not text.startswith(PRIVATE_NOTE):
                return data | {"content": f"{PRIVATE_NOTE} {text}"}
        return data

    @field_validator("content", mode="before")
    @classmethod
    def _content_as_text(cls, content: Any) -> str:
        if isinstance(content, str):
            return storable(content)
        text = _text_of_parts(content)
        return json_text(content if text is None else text)

    def to_json(self) -> dict[str, Any]:
        data = self.model_dump(mode="json", exclude_none=True)
        if not self.tool_calls:
            del data["tool_calls"]
        return data


class Conversation(Shape):
    id: Identifier | None = None
    status: Literal["completed", "active"] = "completed"
    incognito: bool = False
    system: bool = False
    agent_version: Identifier | None = None
    user_id: Identifier | None = None
    completed_at: Moment | None = None
    metadata: JsonObject = Field(default_factory=dict)
    messages: list[Message]

    @field_validator("messages", mode="before")
    @classmethod
    def _count_messages(cls, messages: Any) -> Any:
        if messages == []:
            raise ValueError("should hold at least one message")
        if isinstance(messages, list) and len(messages) > MAX_MESSAGES:
            raise ValueError(f"has {len(messages):,} messages; the limit is {MAX_MESSAGES:,}")
        return messages

    def to_json(self) -> dict[str, Any]:
        data = self.model_dump(mode="json", exclude={"messages"}, exclude_none=True)
        return data | {"messages": [message.to_json() for message in self.messages]}

    def size(self) -> int:
        """Return the size of the JSON in bytes, which `MAX_CONVERSATION_BYTES` limits."""
        return len(self.model_dump_json(exclude_defaults=True).encode())

    def id_or_digest(self) -> str:
        """Return the id, or a hash of the content if there is none, so that a repeat is not stored twice."""
        if self.id:
            return self.id
        content = self.to_json()
        content["metadata"].pop(OTHER_FIELDS, None)  # What counts as unknown changes as the readers do.
        for message in content["messages"]:
            message.pop("turn_stats", None)  # A later export may add or correct them.
            message.pop("private", None)  # The content's marker already says so.
        return "c-" + hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


def said_by_agent(message: Message) -> str:
    """Return the message's text if the agent said it to the user, and otherwise nothing.

    Only the flag makes a note. A model can write the marker too, and the user would then read it.
    """
    return message.content if message.role == "assistant" and not message.private else ""


def why_unaddressable(conversation_id: str) -> str | None:
    """Say why the API could not read or delete a conversation under this id, or None if it could."""
    if re.search(r"[\x00-\x1f\x7f-\x9f]", conversation_id):
        return "should not hold a line break or another control character"
    if {".", ".."} & set(conversation_id.split("/")):
        return 'should not be "." or "..", alone or between slashes, since those are dropped from a URL'
    if conversation_id.endswith("/messages"):
        return 'should not end in "/messages", since that is the URL for appending'
    return None


def id_error(conversation_id: str) -> InputError | None:
    reason = why_unaddressable(conversation_id)
    return InputError.at(f"conversation {conversation_id!r}, id", reason) if reason else None


def answered_calls(messages: Sequence[Message]) -> Iterator[tuple[int, tuple[int, int] | None]]:
    """Yield each tool result's index, and its call as the index of a message and the place among its calls.

    Agents reuse call ids, so a result belongs to the latest message that has a call with its id. Calls with
    the same id, or with none, are answered in their order, by the tool's name where the result has one.
    """
    waiting: dict[tuple[str, str], deque[tuple[int, int]]] = {}
    answered = set()
    for index, message in enumerate(messages):
        if message.tool_calls:
            new: dict[tuple[str, str], deque[tuple[int, int]]] = defaultdict(deque)
            for place, call in enumerate(message.tool_calls):
                for key in (("id", call.id), ("name", call.function.name), ("any", "")):
                    new[key].append((index, place))
            waiting |= new
        if message.role == "tool":
            by_name = waiting.get(("name", message.name or "")) or waiting.get(("any", ""))
            calls = waiting.get(("id", message.tool_call_id)) if message.tool_call_id else by_name
            while calls and len(calls) > 1 and calls[0] in answered:
                calls.popleft()
            answered.add(position := calls[0] if calls else None)
            yield index, position


def tool_results(messages: Sequence[Message]) -> Iterator[tuple[int, str, int | None]]:
    """Yield each tool result's index, its tool's name, and the index of the message that called it."""
    for index, position in answered_calls(messages):
        name = messages[position[0]].tool_calls[position[1]].function.name if position else ""
        yield index, messages[index].name or name, position and position[0]


def _text_of_parts(content: Any) -> str | None:
    """Join a list of OpenAI's content parts into text. Return None for any other content."""
    if isinstance(content, list) and content and all(map(_is_part, content)):
        return "\n".join(map(_part_text, content))
    return None


def _is_part(item: Any) -> bool:
    """Tell a content part from an item of a tool result that happens to be a list."""
    if not isinstance(item, dict) or not isinstance(kind := item.get("type"), str):
        return False
    if kind in ("tool_use", "tool_result"):
        raise ValueError(f"has a {kind} part; send tool calls as tool_calls, and results as tool messages")
    return (
        isinstance(item.get(_TEXT_PARTS[kind]), str)
        if kind in _TEXT_PARTS
        else (kind in MEDIA_PARTS and kind in item)
    )


def _part_text(part: dict[str, Any]) -> str:
    kind = part["type"]
    return MEDIA_PARTS[kind] if kind in MEDIA_PARTS else str(part[_TEXT_PARTS[kind]])
