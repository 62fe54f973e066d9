"""Sort out a table of messages that was saved as JSON: which conversation each is of, and in what order."""

from collections import defaultdict
from datetime import datetime, timedelta
from typing import Any

from afterword.core.errors import InputError
from afterword.formats.conversations.pieces import MESSAGE_TIMES, first, stated_time
from afterword.formats.conversations.table.mapping import THREADS

# The widest first: a ticket may span several sessions.
_CONVERSATION_KEYS = [
    thread + suffix
    for thread in (
        "conversation",
        "ticket",
        "case",
        "chat",
        "thread",
        "dialog",
        "dialogue",
        "conv",
        "session",
    )
    for suffix in ("_id", "Id", "ID")
]
_ANY_CONVERSATION_KEY = frozenset([*_CONVERSATION_KEYS, "conversation"])
# A table's other headings for a conversation. In JSON they may as well name a message or a tool call.
_DOUBTFUL_KEYS = [
    *(thread + suffix for thread in ("interaction", "transcript", "call") for suffix in ("_id", "Id", "ID")),
    *(thread + suffix for thread in THREADS for suffix in ("_number", "Number", "_no")),
]
_ROW_TIMES = (
    *MESSAGE_TIMES,
    "createdDateTime",
    "sent_at",
    "sentAt",
    "create_time",
    "created",
    "time",
    "ts",
    "date",
)
_CLOCK_SKEW = timedelta(seconds=5)


def conversation_of(row: Any) -> str | None:
    """Return the id of the conversation that a message says it belongs to."""
    if not isinstance(row, dict) or _ANY_CONVERSATION_KEY.isdisjoint(row):
        return None
    if row.get("kind") in ("request", "response"):  # Pydantic AI changes its id where a history is forked.
        return None
    name = first(row, *_CONVERSATION_KEYS, "conversation")
    name = name.get("id") if isinstance(name, dict) else name
    return str(name) if isinstance(name, str | int) and name != "" else None


def by_conversation(rows: list[Any]) -> dict[str, list[Any]] | None:
    """Group the rows by their conversation, or return None unless they name several.

    A single id does not name the list, since it may be that of a session with a list for each call.
    """
    names = list(map(conversation_of, rows))
    if not any(names):
        names = _doubtful_names(rows)
    if len({name for name in names if name}) < 2:
        return None
    groups = defaultdict(list)
    for index, (name, row) in enumerate(zip(names, rows, strict=True)):
        if name is None:
            raise InputError.at(f"[{index}]", "has no conversation id, in a list of several conversations")
        groups[name].append(row)
    return groups


def _doubtful_names(rows: list[Any]) -> list[str | None]:
    """Return the values of the first doubtful key that every row has, and that some rows share."""
    for key in _DOUBTFUL_KEYS:
        if all(isinstance(row, dict) and isinstance(row.get(key), str | int) for row in rows):
            names = [str(row[key]) or None for row in rows]
            if len(set(names)) < len(names):
                return names
    return []


def row_time(row: dict[str, Any]) -> datetime | None:
    return stated_time(first(row, *_ROW_TIMES))


def oldest_first(items: list[Any]) -> list[int] | None:
    """Return the items' indexes in the order of time, if the list is newest first. Otherwise return None.

    Only times that never rise prove that. Leading instructions without a time keep their place.
    """
    start, times = 0, []
    for index, item in enumerate(items):
        if not isinstance(item, dict):
            return None
        if time := row_time(item):
            times.append(time)
            if len(times) > 1 and time > times[-2]:
                return None
        elif index == start and item.get("role") in ("system", "developer"):
            start += 1
        else:
            return None
    if not times or times[0] == times[-1]:
        return None
    # A question and its answer are often timed by two clocks.
    asks_first = items[start].get("role") == "user" and items[-1].get("role") == "assistant"
    if asks_first and times[0] - times[-1] < _CLOCK_SKEW:
        return None
    return [*range(start), *reversed(range(start, len(items)))]
