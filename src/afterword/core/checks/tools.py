"""The tools, fields and values that an agent's conversations show, to suggest when someone writes a check."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from afterword.core.checks.calls import calls_in
from afterword.core.conversation import Message

MAX_TOOLS = 200
MAX_FIELDS = 60  # Of a tool's arguments, and of its results.
MAX_DEPTH = 3
MAX_CHOICES = 12
MAX_CHOICE_LENGTH = 40
YES_AND_NO = ("true", "false", "yes", "no")  # Values that cannot be a user's own.


@dataclass
class FieldSeen:
    count: int = 0
    is_number: bool = False
    is_list: bool = False
    values: Counter[str] = field(default_factory=Counter)

    @property
    def choices(self) -> list[str]:
        """Return the values of a field that has only a few, such as a status. An id or a name has none."""
        return [] if len(self.values) > MAX_CHOICES else [value for value, _ in self.values.most_common()]


@dataclass
class ToolSeen:
    calls: int = 0
    arguments: dict[str, FieldSeen] = field(default_factory=dict)  # By dotted path.
    results: dict[str, FieldSeen] = field(default_factory=dict)


def tools_seen(conversations: Iterable[Sequence[Message]]) -> dict[str, ToolSeen]:
    """Describe each tool by its name, the most used first."""
    tools: dict[str, ToolSeen] = defaultdict(ToolSeen)
    for call in (call for messages in conversations for call in calls_in(messages)):
        tool = tools[call.name]
        tool.calls += 1
        _note(tool.arguments, call.args)
        _note(tool.results, None if call.failed else call.result)
    return dict(sorted(tools.items(), key=lambda item: -item[1].calls)[:MAX_TOOLS])


def _note(fields: dict[str, FieldSeen], whole: Any) -> None:
    # Shallow fields come first, so that a map with ids for keys cannot crowd them out.
    for path, value in sorted(_leaves(whole), key=lambda leaf: len(leaf[0])):
        if (name := ".".join(path)) not in fields and len(fields) >= MAX_FIELDS:
            continue
        seen = fields.setdefault(name, FieldSeen())
        seen.count += 1
        seen.is_list |= isinstance(value, list)
        seen.is_number |= isinstance(value, int | float) and not isinstance(value, bool)
        text = str(value).lower() if isinstance(value, bool) else value
        if isinstance(text, str) and 0 < len(text) <= MAX_CHOICE_LENGTH:
            seen.values[text] += 1


def _leaves(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    if not isinstance(value, dict):
        yield from [(path, value)] if path else []
    elif len(path) < MAX_DEPTH:
        for key, item in islice(value.items(), MAX_FIELDS):
            # A dot would be read as a step, and a key with a long number is an id.
            if "." not in key and sum(map(str.isdigit, key)) < 4:
                yield from _leaves(item, (*path, key))
