"""Keeps the reasons why a source's latest records could not be read, for its page."""

from collections.abc import Sequence

from afterword.core.errors import InputError
from afterword.core.text import storable
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.integrations.sources.models import StoredSource, UnreadRecord
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.redaction.policies import outbound, ready

MAX_KEPT = 100
MAX_LENGTH = 500


def reasons_for(agent: Agent, errors: Sequence[InputError]) -> list[str]:
    """Word the errors for storing. One may quote a value of its record, so they are redacted."""
    if not errors:
        return []
    redact = ready(outbound(agent))
    texts = ("; ".join(map(str, error.problems[:3])) for error in errors[-MAX_KEPT:])
    return list(dict.fromkeys(redact.shortened(storable(text), MAX_LENGTH) for text in texts))


def keep(source: StoredSource, reasons: list[str]) -> None:
    if not reasons:
        return
    source.unread.filter(reason__in=reasons).delete()  # A record that is fetched again is listed once.
    UnreadRecord.objects.bulk_create(UnreadRecord(source=source, reason=reason) for reason in reasons)
    older = source.unread.order_by("-pk").values_list("pk", flat=True)[MAX_KEPT:]
    source.unread.filter(pk__in=list(older)).delete()


def erase_unread(agent: Agent, conversations: list[Conversation]) -> None:
    """Delete all of the agent's, since nothing says which conversation an unread record belongs to."""
    UnreadRecord.objects.filter(source__agent=agent).delete()
