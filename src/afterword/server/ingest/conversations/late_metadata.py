"""Adds metadata that arrives after its conversation, such as the user's rating."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from afterword.core.conversation import Message
from afterword.core.errors import InputError
from afterword.core.text import JsonObject
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.ingest.conversations.redaction import before_storage
from afterword.server.ingest.conversations.services import after_attribute_change, find_conversation
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.agents.services import lock

MAX_ADDED_KEYS = 100
MAX_ADDED_BYTES = 100_000


def add_metadata(agent: Agent, external_id: str, metadata: JsonObject) -> Conversation:
    """Change a conversation's metadata. The revision stays, and so does the grade."""
    given = metadata_as_stored(agent, external_id, metadata)
    with transaction.atomic():
        lock(agent)
        row = find_conversation(agent, external_id, locked=True)
        if merge_metadata(row, given):
            after_attribute_change([row])
    return row


def metadata_as_stored(
    agent: Agent, external_id: str, metadata: JsonObject, new_messages: Sequence[Message] = ()
) -> dict[str, Any]:
    """Redact the metadata as if it had come with the messages, whose secrets it may repeat."""
    if len(str(metadata).encode()) > MAX_ADDED_BYTES:
        raise InputError.at("metadata", f"is larger than the limit of {MAX_ADDED_BYTES // 1000} kB")
    if not metadata or not (redact := before_storage(agent)):
        return metadata
    messages = [*find_conversation(agent, external_id).messages(), *new_messages]
    return dict(redact.knowing(messages).strict.json(metadata))


def merge_metadata(row: Conversation, given: dict[str, Any]) -> bool:
    """Set these keys of a locked conversation, and remove those that are None. Return whether it was saved.

    An incognito conversation keeps nothing.
    """
    if row.incognito or not given:
        return False
    removed = {key for key, value in given.items() if value is None}
    row.metadata = {key: value for key, value in (row.metadata | given).items() if key not in removed}
    row.added_keys = sorted({*row.added_keys, *given} - removed)
    if len(row.added_keys) > MAX_ADDED_KEYS:
        raise InputError.at("metadata", f"the limit is {MAX_ADDED_KEYS} keys added to one conversation")
    row.save(update_fields=["metadata", "added_keys"])
    return True
