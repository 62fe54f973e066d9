"""Reads a conversation's metadata as keys and text values, for filters, segments and sampling rules alike."""

import json
from collections import deque
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from afterword.core.conversation import ORIGIN_KEYS, OTHER_FIELDS

NOT_SEGMENTS = (*ORIGIN_KEYS, OTHER_FIELDS)
MAX_VALUES_READ = 500  # Of one conversation. The server indexes each in a row, under a lock.


def metadata_values(metadata: Mapping[str, Any]) -> dict[str, list[str]]:
    """Return each key's values as text. Nested keys are joined by dots, and a list gives several values."""
    values: dict[str, list[str]] = {}
    for key, text in dict.fromkeys((key, value_as_text(value)) for key, value in _leaves(metadata)):
        values.setdefault(key, []).append(text)
    return values


def matching_pairs(metadata: Mapping[str, Any]) -> set[tuple[str, str]]:
    """Return every key and text that this metadata matches. The number 4.0 matches "4.0" and "4"."""
    return {
        (key, text)
        for key, value in _leaves(metadata)
        for text in (value_as_text(value), *([repr(value)] if isinstance(value, float) else []))
    }


def value_as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return json.dumps(int(value) if isinstance(value, float) and value.is_integer() else value)


def _leaves(metadata: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    return islice(_breadth_first(metadata), MAX_VALUES_READ)


def _breadth_first(metadata: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """Yield the least nested values first, so that one long list cannot crowd out the other keys."""
    waiting = deque((key, value) for key, value in metadata.items() if key not in NOT_SEGMENTS)
    while waiting:
        key, value = waiting.popleft()
        if isinstance(value, dict):
            waiting.extend((f"{key}.{inner}", item) for inner, item in value.items())
        elif isinstance(value, list):
            waiting.extend((key, item) for item in value[:MAX_VALUES_READ])
        elif value is not None:
            yield key, value
