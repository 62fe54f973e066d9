"""What the detail page says of a conversation's origin, of its call, and of its agent's speed and cost."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

from afterword.core.conversation import RECORDING_URL, SOURCE_URL, Message, TurnStats

_LINKS = {SOURCE_URL: "View the original", RECORDING_URL: "Listen to the recording"}
# Anyone with a key can send metadata, so any other kind of address, such as `javascript:`, stays text.
_WEB_ADDRESS = re.compile(r"https?://[^\s/\\]\S*", re.IGNORECASE)


@dataclass(frozen=True)
class Record:
    links: list[tuple[str, str]]  # Each is a label and an address.
    facts: list[tuple[str, Any]]


def record_of(metadata: Mapping[str, Any], messages: Sequence[Message]) -> Record:
    """Word the metadata that Afterword knows, add the turns' totals, and show the rest as it was sent."""
    linked = [key for key in _LINKS if _WEB_ADDRESS.fullmatch(str(metadata.get(key)))]
    known = {key: fact for key, value in metadata.items() if (fact := _call_fact(key, value))}
    rest = [(key, value) for key, value in metadata.items() if key not in known and key not in linked]
    totals = _totals([message.turn_stats for message in messages if message.turn_stats])
    return Record([(_LINKS[key], metadata[key]) for key in linked], [*known.values(), *totals, *rest])


def describe_turn(stats: TurnStats) -> str:
    """Return a line such as "1.2 s · 900 tokens in, 12 out · $0.0015 · interrupted"."""
    parts = [
        stats.latency_ms is not None and delay(stats.latency_ms),
        _tokens([stats]),
        stats.cost_usd is not None and dollars(stats.cost_usd),
        stats.interrupted and "interrupted",
    ]
    return " · ".join(part for part in parts if part)


def _call_fact(key: str, value: Any) -> tuple[str, str] | None:
    match key, value:
        case "duration_seconds", int() | float() if 0 <= value < 1e9:
            minutes, seconds = divmod(round(value), 60)
            return "Duration", f"{minutes:,} min {seconds} s" if minutes else f"{seconds} s"
        case "ended_reason", str():
            return "Ending", value
        case "interruptions", int():
            return "Interruptions", f"{value:,}"
        case "call_cost_usd", int() | float() if 0 <= value < 1e9:
            return "Call's cost", dollars(value)
    return None


def _totals(turns: Sequence[TurnStats]) -> Iterator[tuple[str, str]]:
    if delays := [turn.latency_ms for turn in turns if turn.latency_ms is not None]:
        spread = f" median, {delay(max(delays))} longest" if len(delays) > 1 else ""
        yield "Latency", delay(median(delays)) + spread
    if tokens := _tokens(turns):
        yield "Agent's usage", tokens
    if costs := [turn.cost_usd for turn in turns if turn.cost_usd is not None]:
        yield "Agent's cost", dollars(sum(costs))


def _tokens(turns: Sequence[TurnStats]) -> str:
    """A count that no turn gives is left out, since it is unknown and not zero."""
    counts = {
        "in": [turn.input_tokens for turn in turns if turn.input_tokens is not None],
        "out": [turn.output_tokens for turn in turns if turn.output_tokens is not None],
    }
    text = ", ".join(f"{sum(given):,} {direction}" for direction, given in counts.items() if given)
    return text.replace(" ", " tokens ", 1)


def delay(milliseconds: float) -> str:
    return f"{milliseconds:.0f} ms" if milliseconds < 1000 else f"{milliseconds / 1000:,.1f} s"


def dollars(amount: float) -> str:
    if 0 < amount < 0.0001:
        return "under $0.0001"
    return f"${amount:.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"
