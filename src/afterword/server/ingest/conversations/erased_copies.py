"""Tells a copy of an erased conversation from a different one with its id, without keeping any text.

An erasure leaves a fingerprint: keyed checksums of a few messages, each too short to give its text away.
A copy may have been extended, shortened or corrected, so in doubt a conversation counts as the erased one.
"""

from collections.abc import Sequence

from afterword.core import conversation as core
from afterword.server.ingest.conversations.models import Conversation, messages_of
from afterword.server.ingest.conversations.redaction import before_storage
from afterword.server.platform.audit.log import keyed_digest
from afterword.server.setup.agents.models import Agent

_MESSAGES = 20
_NONE = "-"


def fingerprints(rows: Sequence[Conversation]) -> dict[int, str]:
    """Return each conversation's fingerprint by its primary key. It is empty if no messages are stored."""
    return {pk: " ".join(_checksums(messages)) for pk, messages in messages_of(rows).items()}


def may_be_copy(agent: Agent, conversation: core.Conversation, erased: Sequence[str]) -> bool:
    """Tell whether the conversation may be a version of any of those with these fingerprints."""
    if not erased:
        return False
    versions = (conversation, before_storage(agent).conversation(conversation))
    return any(_match(old.split(), _checksums(new.messages)) for new in versions for old in erased)


def _match(old: list[str], new: list[str]) -> bool:
    if not old or not new or old[0] != new[0]:  # They cannot be compared.
        return True
    (_, began, request, *said), (_, begins, _, *says) = old, new
    shared = len(set(said) & set(says))
    return began == begins != _NONE or request in says or 2 * shared >= min(len(said), len(says))


def _checksums(messages: Sequence[core.Message]) -> list[str]:
    """Return checksums of the server's secret, the start, the user's longest message, and the first messages.

    The first one shows whether the secret has been reset, after which the others say nothing.
    """
    said = [m for m in messages if m.role in ("user", "assistant") and m.content.strip()][:_MESSAGES]
    if not said:
        return []
    requests = [message for message in said if message.role == "user"]
    began = requests[0].created_at if requests else None
    return [
        keyed_digest("fingerprint")[:8],
        _checksum(began.isoformat()) if began else _NONE,
        _checksum(max((message.content for message in requests), key=len)) if requests else _NONE,
        *dict.fromkeys(_checksum(message.content) for message in said),
    ]


def _checksum(text: str) -> str:
    return keyed_digest("fingerprint " + " ".join(text.casefold().split()))[:4]
