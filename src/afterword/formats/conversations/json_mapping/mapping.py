"""A mapping: where a JSON record keeps its messages, their speakers and their text."""

import json
from collections.abc import Iterator
from enum import StrEnum
from typing import Any, Self

from pydantic import ConfigDict, field_validator, model_validator

from afterword.core.conversation import Shape
from afterword.core.errors import InputError, parse
from afterword.formats.conversations.json_mapping.paths import Path, Place, items_at, value_at, values_at
from afterword.formats.conversations.table.mapping import DateOrder


class Speaker(StrEnum):
    USER = "user"
    AGENT = "agent"
    TOOL = "tool"
    NOTE = "private_note"
    SYSTEM = "system"
    LEFT_OUT = "left_out"


class JsonMapping(Shape):
    """How to read one shape of JSON. `docs/reference/json-mappings.md` describes each field."""

    model_config = ConfigDict(extra="forbid")

    records: Path = ()

    # These paths start at a record. Without `messages`, a record is one message, and its id groups it.
    messages: Path | None = None
    id: Path | None = None
    user_id: Path | None = None
    completed_at: Path | None = None
    opening: Path | None = None  # The user's first message, which help desks keep beside the replies.
    metadata: list[Path] = []

    # These paths start at a message, which has either a speaker and text, or a question and an answer.
    speaker: Path | None = None
    speakers: dict[str, Speaker] = {}
    question: Path | None = None
    text: list[Path] = []  # With a `question`, this is the answer.
    time: Path | None = None
    private: Path | None = None
    public: Path | None = None
    tool_name: Path | None = None
    tool_arguments: Path | None = None
    tool_result: Path | None = None
    tool_error: Path | None = None
    tool_success: Path | None = None
    left_out: list[Path] = []

    date_order: DateOrder | None = None

    @field_validator("speakers")
    @classmethod
    def _in_one_case(cls, speakers: dict[str, Speaker]) -> dict[str, Speaker]:
        return {speaker_key(value): speaker for value, speaker in speakers.items()}

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if bool(self.speaker) == bool(self.question):
            raise ValueError("should have either `speaker` or `question`")
        if not self.text or not all(self.text):
            raise ValueError("should have a path in `text`")
        if self.speaker and self.messages is None and not self.id:
            raise ValueError("should have an `id`, which says which messages belong together")
        return self

    @property
    def groups_records(self) -> bool:
        return self.messages is None and bool(self.id)

    def fit(self, value: Any) -> int:
        """Count the main paths that a value's first message has. With none, the value has another shape."""
        for _, record in records_in(value, self.records, self.messages):
            for _, item in self.messages_in(record):
                if count := self._main_paths_in(item):
                    return count + bool(values_at(record, self.id))
        return 0

    def makes_a_record(self, first_item: Any) -> bool:
        """Whether a file's list is one conversation, judging by its first item."""
        return self.records == self.messages == () and self._main_paths_in(first_item) > 0

    def messages_in(self, record: Any) -> Iterator[tuple[Place, Any]]:
        return items_at(record, self.messages or ())

    def speaker_of(self, message: Any) -> str:
        return speaker_key(value_at(message, self.speaker))

    def to_file(self) -> str:
        """Return the mapping as JSON, with a line for each field."""
        fields = self.model_dump(mode="json", exclude_defaults=True)
        lines = (f'  "{name}": {json.dumps(value, ensure_ascii=False)}' for name, value in fields.items())
        return "{\n" + ",\n".join(lines) + "\n}\n"

    def _main_paths_in(self, item: Any) -> int:
        return sum(bool(values_at(item, path)) for path in (self.speaker, self.question, *self.text))


def records_in(value: Any, records: Path, messages: Path | None) -> Iterator[tuple[Place, Any]]:
    """Yield the records in a value of a file. A record is a list only if it is the list of messages."""
    if messages != ():
        yield from items_at(value, records)
        return
    for found in values_at(value, records) if records else [value]:
        if isinstance(found, list) and found and all(isinstance(item, list) for item in found):
            for index, item in enumerate(found):
                yield (*records, index), item
        else:
            yield records, found


def speaker_key(value: Any) -> str:
    """Return a speaker's value as `JsonMapping.speakers` has it. A missing speaker is the empty string."""
    text = "" if value is None else value if isinstance(value, str) else json.dumps(value)
    return text.strip().casefold()


def read_mapping(text: str) -> JsonMapping:
    try:
        return parse(JsonMapping, json.loads(text))
    except (ValueError, RecursionError):
        raise InputError.at("", "is not a mapping, which is a JSON object") from None
