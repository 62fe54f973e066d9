"""Shows what a source would bring, and what grading it would cost. Nothing is stored."""

import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from statistics import mean

from django.utils import timezone

from afterword.core.conversation import Conversation
from afterword.core.errors import InputError
from afterword.server.grading.evaluations.estimate import Estimate
from afterword.server.ingest.conversations.models import encode, preview_of
from afterword.server.ingest.conversations.redaction import before_storage
from afterword.server.integrations.sources import calls, storing, unread
from afterword.server.setup.agents.models import Agent
from afterword.sources.base import Cursor, PolledSource, SourceError

SHOWN = 5
MAX_STEPS = 20
MAX_SECONDS = 20
FURTHER_BACK = timedelta(days=30)  # Where to look for examples, if the backfill has none.
UNKNOWN_COUNT = 1_000  # The cost is given for this many, if the source cannot say how many it has.
TYPICAL_BYTES = 5_000


@dataclass(frozen=True)
class Preview:
    conversations: list[tuple[str, Conversation]]  # Each with the user's first words.
    unread: list[str]
    count: int | None  # Of the backfill's conversations.
    cost: Estimate


def preview(source: PolledSource, agent: Agent, since: datetime) -> Preview:
    """Raise `SourceError` if the source cannot be read."""
    with calls.as_source_errors():
        found, errors, is_all = _first_pages(source, since)
        count = len(found) if is_all else None
        if not is_all:
            with suppress(SourceError):
                count = source.count(since)
        elif not found and since > (earlier := timezone.now() - FURTHER_BACK):
            found, errors, _ = _first_pages(source, earlier)
        sizes = [len(encode(conversation.messages)) for conversation in found] or [TYPICAL_BYTES]
        cost = Estimate()
        cost.add(agent.id, UNKNOWN_COUNT if count is None else count, mean(sizes), max(sizes))
        gone = storing.are_gone(agent, found, source.reuses_ids)
        kept = [c for c, is_gone in zip(found, gone, strict=True) if not is_gone]
        redact = before_storage(agent)
        shown = [redact.conversation(conversation) for conversation in kept[:SHOWN]]
        titled = [("" if c.incognito else preview_of(c.messages), c) for c in shown]
        return Preview(titled, unread.reasons_for(agent, errors[:SHOWN]), count, cost)


def _first_pages(source: PolledSource, since: datetime) -> tuple[list[Conversation], list[InputError], bool]:
    """Fetch until there are enough conversations to show. Also return whether the source has no more."""
    found: dict[str, Conversation] = {}
    errors: list[InputError] = []
    cursor: Cursor = {}
    deadline = time.monotonic() + MAX_SECONDS
    for _ in range(MAX_STEPS):
        page = source.fetch(since, cursor)
        for index, item in enumerate(page.found):
            if isinstance(item, InputError):
                errors.append(item)
            else:
                found[page.keys[index] if page.keys else item.id_or_digest()] = item
        if page.is_last or len(found) >= SHOWN or time.monotonic() > deadline:
            break
        cursor = page.cursor
    return list(found.values()), errors, page.is_last
