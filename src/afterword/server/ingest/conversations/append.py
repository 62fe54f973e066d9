"""Appends messages to a stored conversation. They are redacted and tokenised before the lock is taken."""

import hashlib
import json

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.crypto import salted_hmac

from afterword.core import conversation as core
from afterword.core.evaluation import ErrorCode, reason_to_skip
from afterword.core.receipts import ReceiptOutcome
from afterword.core.text import JsonObject
from afterword.server.ingest.conversations import erasure, search
from afterword.server.ingest.conversations.late_metadata import merge_metadata, metadata_as_stored
from afterword.server.ingest.conversations.models import (
    Conversation,
    IdempotencyKey,
    encode,
    preview_of,
    sent_under,
    user_checksum,
)
from afterword.server.ingest.conversations.redaction import as_appended
from afterword.server.ingest.conversations.services import (
    Receipt,
    after_attribute_change,
    after_store,
    find_conversation,
)
from afterword.server.platform.web.api import ConflictError
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.agents.services import lock


def append(
    agent: Agent,
    external_id: str,
    messages: list[core.Message],
    status: str,
    *,
    incognito: bool = False,
    user_id: str | None = None,
    metadata: JsonObject | None = None,
    idempotency_key: str = "",
) -> Receipt:
    """Add messages to a conversation. A request that repeats an `idempotency_key` adds nothing.

    With `user_id`, the messages go to that user's conversation even if another has since taken its id.
    """
    # The checksum is keyed and short, so that no secret in the messages can be guessed from it.
    sent = f"{status} {incognito} ".encode() + encode(messages)
    sent += json.dumps(metadata, sort_keys=True).encode() if metadata else b""
    checksum = salted_hmac("append", sent, algorithm="sha256").hexdigest()[:8]
    added = {} if incognito else metadata_as_stored(agent, external_id, metadata or {}, messages)
    messages = messages if incognito else as_appended(agent, external_id, messages)
    encoded = encode(messages)
    chunk, terms = encoded.decode(), [] if incognito else search.terms_of(messages)
    key_digest = hashlib.sha256(idempotency_key.encode()).hexdigest()

    with transaction.atomic():
        lock(agent)
        if idempotency_key and (earlier := _earlier_append(agent, external_id, key_digest, user_id)):
            if earlier.body_checksum not in ("", checksum):
                message = "This Idempotency-Key was already used for a different append. Send a new key."
                raise ConflictError(message)
            return Receipt(earlier.conversation, ReceiptOutcome.UNCHANGED)
        row = _conversation_of_user(agent, external_id, user_id)
        turns_incognito = incognito and not row.incognito
        if turns_incognito:
            row.make_incognito()
            erasure.erase_for_incognito(agent, [row])
            erasure.erase_messages([row])
        if idempotency_key:
            kept_checksum = "" if row.incognito else checksum
            IdempotencyKey.objects.create(conversation=row, digest=key_digest, body_checksum=kept_checksum)
        has_new_metadata = merge_metadata(row, added)
        if not messages and status == row.status and not turns_incognito:
            if has_new_metadata:
                after_attribute_change([row])
            return Receipt(row, ReceiptOutcome.UNCHANGED)
        row.revision, row.status, row.completed_at, row.held = row.revision + 1, status, timezone.now(), False
        row.message_count, row.size = row.message_count + len(messages), row.size + len(encoded)
        row.check_limits()
        if messages and not row.incognito:
            row.chunks.create(messages=chunk)
            search.extend(row.pk, terms)
            row.preview = row.preview or preview_of(messages)
            row.measure(messages, appended=True)
            if row.never_evaluated == ErrorCode.EMPTY:
                row.never_evaluated = reason_to_skip(core.Conversation(messages=messages)) or ""
        row.save()
        after_store(agent, [row], False)
        if turns_incognito:
            erasure.after_content_removal(erasure.RemovedContent(agent, [row], unquotable=[row], edited=[]))
    return Receipt(row, ReceiptOutcome.EXTENDED)


def _earlier_append(
    agent: Agent, external_id: str, key_digest: str, user_id: str | None
) -> IdempotencyKey | None:
    """Find a retried request's first attempt, even if its conversation has since given up the id."""
    keys = IdempotencyKey.objects.filter(
        conversation__in=sent_under(agent, [external_id]), digest=key_digest
    ).select_related("conversation")
    return next((key for key in keys if not key.conversation.belongs_to_other_than(user_id)), None)


def _conversation_of_user(agent: Agent, external_id: str, user_id: str | None) -> Conversation:
    row = find_conversation(agent, external_id, locked=True)
    if not user_id or not row.belongs_to_other_than(user_id):
        return row
    theirs = Q(user_id=user_id) | Q(user_checksum=user_checksum(user_id))
    earlier = Conversation.objects.select_for_update().filter(theirs, agent=agent, original_id=external_id)
    if not (own := earlier.order_by("pk").last()):
        raise ConflictError(f"The conversation {external_id!r} belongs to another user.")
    return own
