"""Reads a conversation's segments from its metadata, latency and cost."""

import hashlib
import json
from bisect import bisect
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from afterword.core.conversation import ORIGIN_KEYS, OTHER_FIELDS
from afterword.core.text import shorten
from afterword.server.ingest.conversations.models import Conversation

METADATA = "metadata."  # It stands before a key, in a dimension and in a URL's parameter.
USER, TOPIC, VERSION, LATENCY, COST = "user_id", "topic", "version", "latency_ms", "cost_usd"

BUILT_IN = {TOPIC: "Topic", VERSION: "Version", USER: "User", LATENCY: "Slowest reply", COST: "Agent's cost"}

NOT_SEGMENTS = (*ORIGIN_KEYS, OTHER_FIELDS)
MAX_VALUES_INDEXED = 500  # Of one conversation. Each is a row that is written under the lock.


class Segment(NamedTuple):
    """One value of one dimension, such as `metadata.plan` and `gold`. A band's value is its lower edge."""

    dimension: str
    value: str

    @property
    def label(self) -> str:
        """Its value as pages show it. A topic's name must be looked up instead."""
        if bands := BANDS.get(self.dimension):
            return bands.describe(*bands.limits(self.value))
        return shorten(self.value, 100) or "(empty)"

    @property
    def name(self) -> str:
        return f"{dimension_name(self.dimension)}: {self.label}"

    @property
    def conditions(self) -> dict[str, Any]:
        """The fields of a `Filter` that selects it."""
        if bands := BANDS.get(self.dimension):
            low, high = bands.limits(self.value)
            return {f"min_{self.dimension}": low, f"under_{self.dimension}": high}
        if self.dimension.startswith(METADATA):
            return {"metadata": {self.dimension.removeprefix(METADATA): self.value}}
        return {self.dimension: self.value}


@dataclass(frozen=True)
class Bands:
    """Fixed ranges of a number, so that a band means the same in every period and for every agent."""

    edges: tuple[float, ...]
    unit: str  # A format for one edge.
    scale: float = 1

    def value_of(self, number: float) -> str:
        return f"{self.edges[bisect(self.edges, number) - 1]:g}"

    def limits(self, value: str) -> tuple[float, float | None]:
        return float(value), next((edge for edge in self.edges if edge > float(value)), None)

    def describe(self, low: float | None, high: float | None) -> str:
        start, end = (self.unit.format((edge or 0) * self.scale) for edge in (low, high))
        return f"{start} or more" if high is None else f"{start} to {end}" if low else f"under {end}"


BANDS = {
    LATENCY: Bands((0, 1_000, 2_000, 5_000, 10_000, 30_000), "{:g} s", scale=0.001),
    COST: Bands((0, 0.001, 0.01, 0.03, 0.1, 0.3, 1), "${:g}"),
}


def dimension_name(dimension: str) -> str:
    return BUILT_IN.get(dimension) or dimension.removeprefix(METADATA)


def metadata_values(metadata: Mapping[str, Any]) -> dict[str, list[str]]:
    """Return each key's values as text. Nested keys are joined by dots, and a list gives several values."""
    values: dict[str, list[str]] = {}
    for key, text in dict.fromkeys((key, _as_text(value)) for key, value in _leaves(metadata)):
        values.setdefault(key, []).append(text)
    return values


def segments_of(conversation: Conversation) -> list[Segment]:
    """Return the segments of its metadata, latency and cost."""
    numbers = {LATENCY: conversation.latency_ms, COST: conversation.cost_usd}
    bands = [Segment(name, BANDS[name].value_of(n)) for name, n in numbers.items() if n is not None]
    values = metadata_values(conversation.metadata)
    return bands + [Segment(METADATA + key, text) for key, texts in values.items() for text in texts]


def facet_keys(metadata: Mapping[str, Any]) -> set[str]:
    """Return the keys by which lists find this metadata. The number 4.0 is found as "4.0" and as "4"."""
    return {
        facet_key(key, text)
        for key, value in _leaves(metadata)
        for text in {_as_text(value), repr(value) if isinstance(value, float) else _as_text(value)}
    }


def facet_key(key: str, value: str) -> str:
    """Return a digest, so that a value of any length is matched exactly and fits an index."""
    both = f"{len(key)} {key}{value}".encode(errors="surrogatepass")
    return hashlib.blake2b(both, digest_size=12).hexdigest()


def _leaves(metadata: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    return islice(_breadth_first(metadata), MAX_VALUES_INDEXED)


def _breadth_first(metadata: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """Yield the least nested values first, so that one long list cannot crowd out the other keys."""
    waiting = deque((key, value) for key, value in metadata.items() if key not in NOT_SEGMENTS)
    while waiting:
        key, value = waiting.popleft()
        if isinstance(value, dict):
            waiting.extend((f"{key}.{inner}", item) for inner, item in value.items())
        elif isinstance(value, list):
            waiting.extend((key, item) for item in value[:MAX_VALUES_INDEXED])
        elif value is not None:
            yield key, value


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return json.dumps(int(value) if isinstance(value, float) and value.is_integer() else value)
