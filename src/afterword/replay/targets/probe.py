"""Send a target one message, to show a person what was sent and what was read before any test runs."""

import asyncio
import json
from dataclasses import dataclass, field

from afterword.core.golden.events import Event, UserMessage
from afterword.core.text import storable, truncate
from afterword.replay.targets import TargetSettings, open_target
from afterword.replay.targets.base import TargetError, answered_within
from afterword.replay.targets.http import Exchange, HttpTarget

MAX_SHOWN = 4_000  # Characters of each body.
MAX_EXCHANGES = 6


@dataclass
class Probe:
    """What happened, with the target's credentials hidden throughout."""

    exchanges: list[dict[str, str]] = field(default_factory=list)
    read: list[tuple[str, str]] = field(default_factory=list)  # Each event's kind and its text.
    error: str = ""


async def probe(settings: TargetSettings, message: str, seconds: float) -> Probe:
    target, result = await asyncio.to_thread(open_target, settings, []), Probe()
    exchanges: list[Exchange] = []
    events: list[Event] = []
    if isinstance(target, HttpTarget):
        target.exchanges = exchanges

    def shown(text: str) -> str:
        return storable(truncate(target.without_secrets(text), MAX_SHOWN))

    try:
        session = await answered_within(seconds, target.start([], {}))
        events = await answered_within(seconds, session.send(UserMessage(text=message)))
    except TargetError as error:
        result.error = shown(str(error))
    finally:
        await target.close()
    result.read = [
        (event.kind, shown(str(event) if event.kind == "call" else event.text)) for event in events
    ]
    for exchange in exchanges[-MAX_EXCHANGES:]:
        sent = "" if exchange.sent is None else json.dumps(exchange.sent, indent=2, ensure_ascii=False)
        parts = {"line": exchange.line, "sent": sent, "status": exchange.status}
        parts["received"] = exchange.received.decode(errors="replace")
        result.exchanges.append({name: shown(text) for name, text in parts.items()})
    return result
