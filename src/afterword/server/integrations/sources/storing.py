"""Stores what a source has sent, so that each of its records has exactly one conversation.

A record that the source has sent before has an `Origin`. If it has changed, it replaces its own conversation.
If that conversation was erased, it is left out. A new record is stored as an upload would be, but never under
an id that another source's conversation has, unless both sources read it from the same place.

A vendor's id always means one conversation. Files may reuse ids, so there a changed record counts as new,
unless it is plainly a later version of its stored conversation, or may be one of an erased conversation.
"""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from django.db.models import F
from django.utils import timezone
from django.utils.crypto import salted_hmac

from afterword.core import conversation as core
from afterword.core.errors import InputError, TooLargeError, parse
from afterword.core.receipts import ReceiptOutcome
from afterword.core.resend import Relation, compare
from afterword.server.grading.evaluations.queueing import history_until
from afterword.server.ingest.conversations.append import append
from afterword.server.ingest.conversations.erased_copies import fingerprints, may_be_copy
from afterword.server.ingest.conversations.models import Conversation, decode, sent_under
from afterword.server.ingest.conversations.services import Intake
from afterword.server.integrations.sources import unread, write_back
from afterword.server.integrations.sources.kinds import KINDS
from afterword.server.integrations.sources.models import Origin, StoredSource
from afterword.server.platform.web.api import ConflictError
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.agents.services import lock
from afterword.sources.base import UnreadConversationError

_MISSING_PART = core.Message(role="system", content=core.MISSING_PART)


def _none_are_gone(agent: Agent, conversations: Sequence[core.Conversation], reuses_ids: bool) -> list[bool]:
    return [False] * len(conversations)


# Says of each conversation whether it was erased, or is past retention. `server/wiring.py` sets it.
are_gone: Callable[[Agent, Sequence[core.Conversation], bool], list[bool]] = _none_are_gone


@dataclass(frozen=True)
class _Record:
    key: str
    sent_id: str
    content: str
    conversation: core.Conversation


@dataclass
class _Plan:
    """What is to become of each record, by its key. It holds for as long as deciding again gives the same."""

    new_ids: dict[str, str] = field(default_factory=dict)  # The id to store a new record under.
    changed: dict[str, int] = field(default_factory=dict)  # The conversation that a changed record replaces.
    left_out: bool = False


class SourceIntake:
    """Stores whole conversations. Like `Intake`, make it outside a transaction, and then call `save`."""

    def __init__(
        self, source: StoredSource, found: Sequence[core.Conversation | InputError], keys: Sequence[str] = ()
    ) -> None:
        self._source, self._reuses_ids = source, KINDS[source.kind].reuses_ids
        self._unreadable = [item for item in found if isinstance(item, InputError)]
        records = (
            _record(item, key)
            for item, key in zip(found, keys or [""] * len(found), strict=True)
            if isinstance(item, core.Conversation)
        )
        self._records = {record.key: record for record in records}  # Of two copies, the later one counts.
        self._prepare(self._decide())

    @property
    def errors(self) -> list[InputError]:
        return [*self._unreadable, *self._refused.values()]

    def save(self) -> None:
        """Call this in a transaction, after `locked`."""
        # Lock the conversations first, so that none is erased between the decision and the write.
        rows = Conversation.objects.select_for_update().filter(pk__in=self._plan.changed.values())
        list(rows.order_by("pk").values_list("pk"))
        if (plan := self._decide()) != self._plan:
            self._prepare(plan)
        origins, added = [], 0
        with history_until(self._source.created_at if not self._source.token else None):
            for records, intake in self._intakes:
                for record, receipt in zip(records, intake.save(), strict=True):
                    origins.append(_origin(self._source, record, receipt.row))
                    added += receipt.outcome is ReceiptOutcome.ADDED
        _save_origins(self._source, origins, added, plan.left_out)
        named = (e.conversation_id for e in self._unreadable if isinstance(e, UnreadConversationError))
        _mark_incomplete(self._source, [*map(_digest, named), *self._refused])
        unread.keep(self._source, self._reasons)

    def _decide(self) -> _Plan:
        plan, new = _Plan(), []
        origins = {origin.key: origin for origin in self._source.origins.filter(key__in=self._records)}
        for key, record in self._records.items():
            if not (origin := origins.get(key)):
                new.append(record)
            elif not origin.conversation_id:
                may_differ = origin.content not in ("", record.content) if origin.expired else origin.erased
                if self._reuses_ids and may_differ:
                    new.append(record)
                else:
                    plan.left_out = True
            elif origin.content == record.content or self._is_late_copy(record, origin):
                continue
            elif self._reuses_ids and not _is_later_version(record.conversation, origin):
                new.append(record)
            else:
                plan.changed[key] = origin.conversation_id
        gone = are_gone(self._source.agent, [record.conversation for record in new], self._reuses_ids)
        kept = [
            record
            for record, is_gone in zip(new, gone, strict=True)
            if not is_gone and not self._was_erased(record, origins.get(record.key))
        ]
        plan.left_out |= len(kept) < len(new)
        shared = self._stored_by_other_sources(kept)
        plan.changed |= {key: row.pk for key, row in shared.items() if not _is_part(self._records[key], row)}
        kept = [record for record in kept if record.key not in shared]
        ids = _free_ids({record.sent_id for record in kept}, self._held_by_other_sources)
        plan.new_ids = {record.key: ids[record.sent_id] for record in kept}
        return plan

    def _was_erased(self, record: _Record, origin: Origin | None) -> bool:
        """Unlike `are_gone`, this holds after a secret reset, and if the conversation had another id here."""
        erased = [origin.erased] if origin and origin.erased else []
        return may_be_copy(self._source.agent, record.conversation, erased)

    def _stored_by_other_sources(self, records: list[_Record]) -> dict[str, Conversation]:
        """Find the records that are stored already, as when one project is connected with two keys."""
        originals = {record.key: _originals(record.conversation.metadata) for record in records}
        if self._reuses_ids or not any(originals.values()):
            return {}
        others = StoredSource.objects.filter(agent=self._source.agent, kind=self._source.kind)
        origins = Origin.objects.filter(source__in=others.exclude(pk=self._source.pk), key__in=originals)
        return {
            origin.key: row
            for origin in origins.select_related("conversation").order_by("pk")
            if (row := origin.conversation) and originals[origin.key] & _originals(row.metadata)
        }

    def _is_late_copy(self, record: _Record, origin: Origin) -> bool:
        """Tell whether a webhook has retried an old event after a newer one.

        A fetch is never out of date, but another source of the same project may see more of the session.
        """
        if not (row := origin.conversation):
            return False
        if not self._source.token:
            return _is_part(record, row) and row.origins.exclude(source=self._source).exists()
        stored = core.Conversation.model_construct(messages=row.messages())
        return compare(stored, record.conversation).relation is Relation.OLDER_COPY

    def _held_by_other_sources(self, ids: set[str]) -> set[str]:
        rows = sent_under(self._source.agent, ids)
        others = Origin.objects.filter(conversation__in=rows).exclude(source=self._source)
        return _ids_of(others.values_list("conversation__external_id", "conversation__original_id"))

    def _prepare(self, plan: _Plan) -> None:
        self._plan = plan
        self._intakes: list[tuple[list[_Record], Intake]] = []
        self._refused: dict[str, InputError] = {}  # By the record's key.
        for key, conversation_pk in plan.changed.items():
            self._add_intake([self._records[key]], rebuilds=conversation_pk)
        if plan.new_ids:
            self._add_intake([self._records[key] for key in plan.new_ids])
        self._reasons = unread.reasons_for(self._source.agent, self.errors)

    def _add_intake(self, records: list[_Record], rebuilds: int | None = None) -> None:
        conversations = [
            record.conversation.model_copy(update={"id": self._plan.new_ids.get(record.key, record.sent_id)})
            for record in records
        ]
        try:
            self._intakes.append((records, Intake(self._source.agent, conversations, rebuilds=rebuilds)))
        except InputError as error:
            if len(records) == 1:
                self._refused[records[0].key] = error
                return
            for record in records:  # So that a refused conversation does not take the others with it.
                self._add_intake([record])


def _originals(metadata: dict[str, Any]) -> set[str]:
    """Return what names a conversation at its vendor's, whichever key read it: its traces, or its link."""
    names = metadata.get(core.TRACE_IDS) or [metadata.get(core.SOURCE_URL)]
    return {str(name) for name in names if name} if isinstance(names, list) else set()


def _is_part(record: _Record, row: Conversation) -> bool:
    return _originals(record.conversation.metadata) < _originals(row.metadata)


def mark_refused(source: StoredSource, conversation: core.Conversation, event_id: str | None) -> None:
    """Keep a conversation from passing without a refused event's messages, until they are sent again."""
    if event_id:
        if conversation.messages:
            mark = _mark_for(event_id).model_copy(update={"created_at": conversation.messages[0].created_at})
            append_event(source, conversation.model_copy(update={"messages": [mark]}), event_id)
        return
    origin = source.origins.filter(key=_digest(conversation.id_or_digest())).first()
    if not (origin and (row := origin.conversation)) or row.message_count >= len(conversation.messages):
        return
    if not KINDS[source.kind].reuses_ids or _is_later_version(conversation, origin):
        _mark_incomplete(source, [origin.key])


def _mark_for(event_id: str) -> core.Message:
    return _MISSING_PART.model_copy(update={"name": f"event-{_digest(event_id)[:8]}"})


def _mark_incomplete(source: StoredSource, keys: list[str]) -> None:
    """Keep a stored copy from passing when the source's later version could not be read.

    Clearing `content` marks it only once, and lets the next readable version replace it.
    """
    origins = source.origins.filter(key__in=keys).exclude(content="")
    for row in Conversation.objects.filter(origins__in=origins):
        with suppress(TooLargeError):  # It has no room even for this.
            append(source.agent, row.external_id, [_MISSING_PART], row.status)
    origins.filter(conversation__isnull=False).update(content="")


def _is_later_version(new: core.Conversation, origin: Origin) -> bool:
    """Tell whether `new` is all of the origin's conversation, extended or corrected."""
    if not (row := origin.conversation) or row.belongs_to_other_than(new.user_id):
        return False
    if row.incognito:  # It cannot be compared. Counting it as the same stores nothing private.
        return True
    old = [message for message in row.messages() if message != _MISSING_PART]
    began, begins = ([m.created_at for m in side if m.role == "user"][:1] for side in (old, new.messages))
    if began == begins and any(began) and len(new.messages) >= len(old):
        return True
    comparison = compare(core.Conversation.model_construct(user_id=row.user_id or None, messages=old), new)
    is_whole = len(comparison.messages) <= len(new.messages)
    return is_whole and comparison.relation not in (Relation.DIFFERENT, Relation.OLDER_COPY)


def append_event(source: StoredSource, conversation: core.Conversation, event_id: str) -> None:
    """Add one event's messages to their conversation, once. Call this in a transaction, after `locked`."""
    agent, record, messages = source.agent, _record(conversation), conversation.messages
    origin = source.origins.filter(key=record.key).first()
    rows = Conversation.objects.select_for_update()
    if not (row := origin and rows.filter(pk=origin.conversation_id or 0).first()):
        if not messages:
            return
        # After an expiry the thread may go on, since an event brings none of the old messages with it.
        if (origin and not origin.expired) or are_gone(agent, [record.conversation], False)[0]:
            _save_origins(source, [], added=0, left_out=True)
            return

        def in_use(ids: set[str]) -> set[str]:
            return _ids_of(sent_under(agent, ids).values_list("external_id", "original_id"))

        free_id = _free_ids({record.sent_id}, in_use)[record.sent_id]
        (receipt,) = Intake(agent, [record.conversation.model_copy(update={"id": free_id})]).save()
        row, messages = receipt.row, []  # The append below then only records the event's id.
        _save_origins(source, [_origin(source, record, row)], added=1, left_out=False)
    is_late = _is_late(row, messages)
    try:
        appended = append(
            agent,
            row.external_id,
            messages,
            row.status if is_late else conversation.status,
            incognito=conversation.incognito,
            idempotency_key=event_id,
        )
    except ConflictError:  # The event is known, though with other content, which may be its mark.
        stored, mark = row.messages(), _mark_for(event_id)
        places = [at for at, m in enumerate(stored) if (m.role, m.name) == (mark.role, mark.name)]
        if places and messages and messages[0].name != mark.name:
            _rebuild(row, [*stored[: places[0]], *messages, *stored[places[0] + 1 :]])
        return
    if is_late and appended.outcome is ReceiptOutcome.EXTENDED and not (row := appended.row).incognito:
        _rebuild(row, sorted(row.messages(), key=lambda message: message.created_at or row.completed_at))


def _is_late(row: Conversation, messages: list[core.Message]) -> bool:
    """Tell whether a later message has overtaken these. Reading only the last chunk keeps this cheap."""
    if not (messages and messages[0].created_at and (chunk := row.chunks.order_by("pk").last())):
        return False
    last = decode(chunk.messages)[-1].created_at
    return bool(last and last > messages[0].created_at)


def _rebuild(row: Conversation, messages: list[core.Message]) -> None:
    fields = {"id": row.external_id, "status": row.status, "completed_at": row.completed_at}
    Intake(row.agent, [parse(core.Conversation, fields | {"messages": messages})], rebuilds=row.pk).save()


def locked(source: StoredSource) -> StoredSource | None:
    """Make the source's other writers wait, and read it again. Return None if it has been removed."""
    lock(source.agent)
    return StoredSource.objects.select_for_update(no_key=True).filter(pk=source.pk).first()


def erase_origins(agent: Agent, conversations: list[Conversation], expired: bool) -> None:
    origins = Origin.objects.filter(conversation__in=conversations)
    origins.update(sent_id="", expired=expired, write_due_at=None)
    if not expired:  # After an expiry the digest stays, to tell the old record from a new one with its id.
        origins.update(content="")
        for pk, fingerprint in fingerprints(list(Conversation.objects.filter(origins__in=origins))).items():
            origins.filter(conversation=pk).update(erased=fingerprint)
        unread.erase_unread(agent, conversations)


def _record(conversation: core.Conversation, key: str = "") -> _Record:
    sent_id = conversation.id_or_digest()
    # The date is left out, since a file gives its own to every undated conversation in it.
    content = conversation.model_dump_json(exclude={"completed_at"}, exclude_defaults=True)
    ended = conversation.completed_at or next((m.created_at for m in conversation.messages[-1:]), None)
    return _Record(
        key=_digest(key or sent_id),
        sent_id=sent_id,
        content=salted_hmac("source record", content, algorithm="sha256").hexdigest()[:32],
        conversation=conversation.model_copy(update={"id": sent_id, "completed_at": ended}),
    )


def _digest(key: str) -> str:
    """This digest is not keyed, so that records are still recognised after `afterword secret reset`."""
    return hashlib.sha256(key.encode()).hexdigest()[:32]


def _origin(source: StoredSource, record: _Record, row: Conversation) -> Origin:
    content = "" if row.incognito else record.content
    return Origin(source=source, key=record.key, conversation=row, sent_id=record.sent_id, content=content)


def _save_origins(source: StoredSource, origins: list[Origin], added: int, left_out: bool) -> None:
    Origin.objects.bulk_create(
        origins,
        update_conflicts=True,
        unique_fields=["source", "key"],
        update_fields=["conversation", "expired", "sent_id", "content"],
    )
    progress = {"last_left_out_at": timezone.now()} if left_out else {}
    StoredSource.objects.filter(pk=source.pk).update(added=F("added") + added, **progress)
    if source.write_back:  # A record may have joined a conversation that has its grade already.
        graded = Conversation.objects.filter(pk__in=[origin.conversation_id or 0 for origin in origins])
        write_back.mark_due(
            source.origins.filter(conversation__in=graded.exclude(summary__grade=""), may_be_written=False)
        )


def _ids_of(pairs: Iterable[tuple[str | None, str | None]]) -> set[str]:
    return {name for pair in pairs for name in pair if name}


def _free_ids(sent_ids: set[str], taken: Callable[[set[str]], set[str]]) -> dict[str, str]:
    """Choose for each id the first of ID, ID~2, ID~3 and so on that is not taken."""
    chosen: dict[str, str] = {}
    numbers = count(1)
    while remaining := sent_ids - chosen.keys():
        suffix = f"~{number}" if (number := next(numbers)) > 1 else ""
        tried = {sent_id: sent_id[: core.MAX_ID_LENGTH - len(suffix)] + suffix for sent_id in remaining}
        in_use = taken(set(tried.values()))
        chosen |= {sent_id: name for sent_id, name in tried.items() if name not in in_use}
    return chosen
