"""Reads a conversation's segments from its metadata, latency and cost."""

import hashlib
from bisect import bisect
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from afterword.core.metadata import matching_pairs, metadata_values
from afterword.core.text import shorten
from afterword.server.ingest.conversations.models import Conversation

METADATA = "metadata."  # It stands before a key, in a dimension and in a URL's parameter.
USER, TOPIC, VERSION, LATENCY, COST = "user_id", "topic", "version", "latency_ms", "cost_usd"

BUILT_IN = {TOPIC: "Topic", VERSION: "Version", USER: "User", LATENCY: "Slowest reply", COST: "Agent's cost"}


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


def segments_of(conversation: Conversation) -> list[Segment]:
    """Return the segments of its metadata, latency and cost."""
    numbers = {LATENCY: conversation.latency_ms, COST: conversation.cost_usd}
    bands = [Segment(name, BANDS[name].value_of(n)) for name, n in numbers.items() if n is not None]
    values = metadata_values(conversation.metadata)
    return bands + [Segment(METADATA + key, text) for key, texts in values.items() for text in texts]


def facet_keys(metadata: Mapping[str, Any]) -> set[str]:
    """Return the keys by which lists find this metadata."""
    return {facet_key(key, text) for key, text in matching_pairs(metadata)}


def facet_key(key: str, value: str) -> str:
    """Return a digest, so that a value of any length is matched exactly and fits an index."""
    both = f"{len(key)} {key}{value}".encode(errors="surrogatepass")
    return hashlib.blake2b(both, digest_size=12).hexdigest()
