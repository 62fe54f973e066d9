"""Recognises incoming conversations that were erased or have expired, so that no source brings them back."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db.models import Max, Q
from django.utils import timezone

from afterword.core.conversation import Conversation
from afterword.server.governance.retention.models import ErasureRecord, RecordKind
from afterword.server.governance.retention.periods import policy_of
from afterword.server.ingest.conversations.erased_copies import may_be_copy
from afterword.server.platform.audit.log import keyed_digest
from afterword.server.setup.agents.models import Agent


def are_gone(agent: Agent, conversations: Sequence[Conversation], reuses_ids: bool) -> list[bool]:
    """Say of each whether it was erased, its user was erased after it ended, or it is past retention.

    If their source `reuses_ids`, an erased id is not enough: the messages must be alike too.
    """
    if not conversations:
        return []
    # Earlier records are about a deleted agent that had the same id.
    records = ErasureRecord.objects.filter(agent_id=agent.id, at__gte=agent.created_at)
    ids = [keyed_digest(conversation.id_or_digest()) for conversation in conversations]
    by_id = Q(digest__in=ids)
    if reuses_ids:
        by_id |= Q(original_digest__in=ids) & ~Q(fingerprint="")
    named = records.filter(by_id, kind__in=[RecordKind.CONVERSATION, RecordKind.INCOGNITO])
    erased = defaultdict(list)
    for digest, original, fingerprint in named.values_list("digest", "original_digest", "fingerprint"):
        erased[digest].append(fingerprint)
        if reuses_ids and fingerprint:
            erased[original].append(fingerprint)

    users = [keyed_digest(conversation.user_id or "") for conversation in conversations]
    of_users = ErasureRecord.objects.filter(
        digest__in=set(users) - {""}, kind=RecordKind.USER, agent_id__in=[agent.id, ""]
    )
    erased_at: dict[str, datetime] = dict(of_users.order_by("at").values_list("digest", "at"))

    now, days = timezone.now(), policy_of(agent.id).days
    limits = [
        now - timedelta(days=days) if days else None,
        # The period may have been shorter once.
        records.filter(digest="", kind=RecordKind.RETENTION).aggregate(last=Max("ended_before"))["last"],
    ]
    return [
        (own_id in erased and (not reuses_ids or may_be_copy(agent, conversation, erased[own_id])))
        or any(
            limit and (conversation.completed_at or now) < limit for limit in (*limits, erased_at.get(user))
        )
        for conversation, own_id, user in zip(conversations, ids, users, strict=True)
    ]
