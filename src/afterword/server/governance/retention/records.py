"""Records each erasure, so that it can be repeated after an older backup is restored."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from afterword.core import conversation as core
from afterword.server.governance.retention import periods, user_data
from afterword.server.governance.retention.models import ErasureRecord, Policy, RecordKind
from afterword.server.grading.evaluations.models import ConversationSummary
from afterword.server.ingest.conversations.erased_copies import fingerprints
from afterword.server.ingest.conversations.erasure import erase
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.ingest.conversations.services import Intake
from afterword.server.ingest.traces.erasure import erase_threads
from afterword.server.ingest.traces.models import Thread
from afterword.server.ingest.traces.threads import make_incognito
from afterword.server.platform.audit.log import keyed_digest
from afterword.server.setup.agents import services as agents
from afterword.server.setup.agents.models import Agent

_AT_ONCE = 100
_FIELDS = [field.name for field in ErasureRecord._meta.fields if not field.primary_key]


def record_erased(agent: Agent, conversations: list[Conversation], expired: bool) -> None:
    if not expired:  # `record_retention` writes one record for all expired conversations.
        _record_conversations(RecordKind.CONVERSATION, conversations, fingerprints(conversations))


def record_incognito(agent: Agent, conversations: list[Conversation]) -> None:
    _record_conversations(RecordKind.INCOGNITO, conversations, {})


def _record_conversations(
    kind: RecordKind, conversations: Sequence[Conversation], fingerprint_of: dict[int, str]
) -> None:
    sample_keys = dict(
        ConversationSummary.objects.filter(conversation__in=conversations).values_list("pk", "sample_key")
    )
    records = (
        ErasureRecord(
            kind=kind,
            agent_id=row.agent_id,
            digest=keyed_digest(row.external_id),
            original_digest=keyed_digest(row.original_id or ""),
            conversation_pk=row.pk,
            sample_key=sample_keys.get(row.pk),
            fingerprint=fingerprint_of.get(row.pk, ""),
        )
        for row in conversations
    )
    ErasureRecord.objects.bulk_create(records, ignore_conflicts=True)


def record_threads(names: Iterable[tuple[str, str]], incognito: bool) -> None:
    """Record threads by their agent and key, for a backup in which they were not yet a conversation."""
    kind = RecordKind.INCOGNITO if incognito else RecordKind.CONVERSATION
    ErasureRecord.objects.bulk_create(
        ErasureRecord(kind=kind, agent_id=agent_id, digest=keyed_digest(key)) for agent_id, key in names
    )


def record_user(agent_id: str, user_id: str) -> None:
    ErasureRecord.objects.create(kind=RecordKind.USER, agent_id=agent_id, digest=keyed_digest(user_id))


def record_agent(agent: Agent) -> None:
    ErasureRecord.objects.create(kind=RecordKind.AGENT, agent_id=agent.id, agent_created_at=agent.created_at)


def record_retention(agent_id: str) -> None:
    """Write one record for all that has expired, or the records would grow as fast as the conversations."""
    policy = Policy.objects.filter(agent=agent_id).select_related("agent").first()
    if policy and policy.days:
        ErasureRecord.objects.create(
            kind=RecordKind.RETENTION,
            agent_id=agent_id,
            agent_created_at=policy.agent.created_at,
            ended_before=timezone.now() - timedelta(days=policy.days),
            keep_tested=policy.keep_tested,
        )


def all_records() -> set[tuple[Any, ...]]:
    """Return this database's records as tuples, which can be compared with another database's."""
    return set(ErasureRecord.objects.values_list(*_FIELDS).iterator())


@transaction.atomic
def apply(records: set[tuple[Any, ...]], secrets: Iterable[str]) -> None:
    """Store the records of another database that this one lacks, and erase what they name.

    Their digests may have been made with any of the `secrets`.
    """
    missing = [ErasureRecord(**dict(zip(_FIELDS, row, strict=True))) for row in records - all_records()]
    ErasureRecord.objects.bulk_create(missing, batch_size=_AT_ONCE, ignore_conflicts=True)
    by_kind = {kind: [record for record in missing if record.kind == kind] for kind in RecordKind}
    keys = set(secrets)

    for record in by_kind[RecordKind.AGENT]:
        if agent := _agent_of(record):
            _erase_all(Conversation.objects.filter(agent=agent))
            agents.delete_agent(agent)
    for record in by_kind[RecordKind.RETENTION]:
        if _agent_of(record) and record.ended_before:
            expired = periods.ended_before(record.agent_id, record.ended_before, record.keep_tested)
            _erase_all(expired, expired=True)
    for agent_id, user_id in _users_named_by(by_kind[RecordKind.USER], keys):
        threads = user_data.waiting_threads(agent_id, user_id)
        _erase_all(user_data.conversations_of(agent_id, user_id))
        _erase_all(Conversation.objects.filter(thread__in=threads))
        erase_threads(Thread.objects.filter(pk__in=threads))

    for row in _conversations_named_by(by_kind[RecordKind.CONVERSATION], keys):
        erase(row)
    for row in _conversations_named_by(by_kind[RecordKind.INCOGNITO], keys):
        _turn_incognito(row)
    # When the backup was made, a conversation may still have been spans that were waiting for more.
    erase_threads(Thread.objects.filter(pk__in=_threads_named_by(by_kind[RecordKind.CONVERSATION], keys)))
    make_incognito(_threads_named_by(by_kind[RecordKind.INCOGNITO], keys))


def _agent_of(record: ErasureRecord) -> Agent | None:
    agent = Agent.objects.filter(pk=record.agent_id).first()
    return agent if agent and agent.created_at == record.agent_created_at else None


def _digests(name: str, secrets: set[str]) -> set[str]:
    return {keyed_digest(name, secret) for secret in secrets}


def _users_named_by(records: list[ErasureRecord], secrets: set[str]) -> list[tuple[str, str]]:
    """Return the agent's and the user's id for each record whose user is in this database."""
    if not (wanted := {record.digest for record in records}):
        return []
    users = {digest: user for user in user_data.all_user_ids() for digest in _digests(user, secrets) & wanted}
    return [(record.agent_id, users[record.digest]) for record in records if record.digest in users]


def _conversations_named_by(records: list[ErasureRecord], secrets: set[str]) -> Iterator[Conversation]:
    for record in records:
        if record.conversation_pk is None:  # It names a thread.
            continue
        rows = Conversation.objects.filter(pk=record.conversation_pk, agent=record.agent_id)
        if record.sample_key is not None:
            yield from rows.filter(summary__sample_key=record.sample_key)
        else:
            yield from (row for row in rows if record.digest in _digests(row.external_id, secrets))


def _threads_named_by(records: list[ErasureRecord], secrets: set[str]) -> list[int]:
    wanted = {(record.agent_id, record.digest) for record in records}
    waiting = Thread.objects.filter(conversation=None).values_list("pk", "agent", "key") if wanted else []
    return [
        pk
        for pk, agent_id, key in waiting
        if any((agent_id, digest) in wanted for digest in _digests(key, secrets))
    ]


def _erase_all(rows: QuerySet[Conversation], expired: bool = False) -> None:
    while first := rows.only("agent").first():
        erase(*rows.filter(agent=first.agent_id).only("pk")[:_AT_ONCE], expired=expired)


def _turn_incognito(row: Conversation) -> None:
    """Store the conversation again as incognito, keeping its date and its status."""
    if not row.incognito:
        kept = {"id": row.external_id, "status": row.status, "completed_at": row.completed_at}
        copy = core.Conversation(messages=row.messages(), incognito=True).model_copy(update=kept)
        Intake(row.agent, [copy], rebuilds=row.pk).save()
