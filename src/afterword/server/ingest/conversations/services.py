"""Stores conversations. Each call is one transaction, so nothing is ever half stored.

1. `Intake` redacts the conversations, compares them with any that are stored under the same ids, and encodes
   and tokenises their messages. This is the slow part, so it is done before the write lock is taken.
2. `Intake.save` writes the conversations, their messages and their search terms.
3. In the same transaction it calls `after_store`, which queues a run for each: see `evaluations/pipeline.py`.
"""

import secrets
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property

from django.db import transaction
from django.http import Http404
from django.utils import timezone
from django.utils.crypto import salted_hmac

from afterword.core import conversation as core
from afterword.core.evaluation import reason_to_skip
from afterword.core.receipts import ReceiptOutcome, Totals
from afterword.core.resend import Comparison, Relation, compare, equal_but_for_stats, fingerprint
from afterword.server.ingest.conversations import erasure, search
from afterword.server.ingest.conversations.models import (
    Chunk,
    Conversation,
    ReplacedChunk,
    encode,
    messages_of,
    preview_of,
    sent_under,
)
from afterword.server.ingest.conversations.redaction import as_stored, before_storage
from afterword.server.platform.hooks import Hook
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.agents.services import lock
from afterword.server.setup.agents.versions import labels_by_time

# An incoming conversation is compared with this many of the earlier ones that were sent under its id.
MAX_COMPARED = 20
# A sender's clock may be this far ahead before its dates are reported as being in the future.
CLOCK_SKEW = timedelta(minutes=5)
# A conversation that ended this long before another with its id was last heard from counts as history.
HISTORY_AGE = timedelta(hours=1)
# The long conversations of one request share a budget of search terms, which are written under the lock.
LONG_CONVERSATION = 20_000  # Characters.
MAX_TERMS_A_REQUEST = 1_000_000
MIN_TERMS = 2_000

# `server/wiring.py` says when each of these is called, and lists its functions.
after_store: Hook[[Agent, list[Conversation], bool]] = Hook()
after_attribute_change: Hook[[list[Conversation]]] = Hook()


@dataclass(frozen=True)
class Receipt:
    row: Conversation
    outcome: ReceiptOutcome
    kept_apart_from: Conversation | None = None  # A different conversation that had the same id.
    redated: bool = False  # It was dated in the future, and is dated on arrival instead.


@dataclass(eq=False)
class Draft:
    """One conversation as it will be once the request is saved."""

    row: Conversation
    saved: list[core.Message] = field(default_factory=list)  # The messages that the database has now.
    messages: list[core.Message] = field(default_factory=list)
    replaced: list[core.Message] = field(default_factory=list)
    newly_replaced: list[core.Message] = field(default_factory=list)
    is_changed: bool = False  # It gets a new revision, and so a new evaluation.
    has_new_attributes: bool = False  # Its id, user, metadata or agent version has changed.
    was_incognito: bool = False
    # What to write. With `keeps_saved` it is appended to what is stored, and otherwise it replaces that.
    keeps_saved: bool = False
    chunk: str = ""
    replaced_chunk: str = ""
    terms: list[str] = field(default_factory=list)


def find_conversation(agent: Agent, external_id: str, locked: bool = False) -> Conversation:
    rows = Conversation.objects.filter(agent=agent, external_id=external_id)
    if not (row := (rows.select_for_update() if locked else rows).first()):
        raise Http404(f"The agent {agent.id} has no conversation with the id {external_id!r}.")
    return row


def store(agent: Agent, conversations: Sequence[core.Conversation], hold: bool = False) -> list[Conversation]:
    """Store conversations as `Intake` does, and return the row of each."""
    return [receipt.row for receipt in Intake(agent, conversations, hold=hold).save()]


def totals_of(receipts: Sequence[Receipt]) -> Totals:
    outcomes = Counter(receipt.outcome.value for receipt in receipts)
    kept_apart, redated = sum(bool(r.kept_apart_from) for r in receipts), sum(r.redated for r in receipts)
    return Totals(**outcomes, kept_apart=kept_apart, redated=redated)


class Intake:
    """Stores the conversations of one request.

    The constructor works out what to write, so call it outside any transaction. `save` then writes it.

    A conversation whose id is in use is compared with those that were sent under that id: see `core.resend`.
    With `replace`, those are erased instead. `rebuilds` is the primary key of a conversation that was built
    from traces. That one takes the incoming messages, however much they differ. With `apart`, an incoming
    conversation never continues or edits a stored one.
    """

    def __init__(
        self,
        agent: Agent,
        conversations: Sequence[core.Conversation],
        *,
        hold: bool = False,
        replace: bool = False,
        rebuilds: int | None = None,
        apart: bool = False,
    ) -> None:
        self._loosest_match = Relation.OLDER_COPY if apart else Relation.EDIT
        self._agent, self._hold, self._replace, self._rebuilds = agent, hold, replace, rebuilds
        redact = before_storage(agent)
        redacted = (as_stored(conversation, redact) for conversation in conversations)
        self._incoming = [(conversation.id_or_digest(), conversation) for conversation in redacted]
        for sent_id, _ in self._incoming:
            if not rebuilds and (error := core.id_error(sent_id)):
                raise error
        self._ids = {sent_id for sent_id, _ in self._incoming}
        self._same_ids = sent_under(agent, self._ids).values_list("pk", flat=True)  # Built once, run twice.
        self._make_plan(self._read_rows())

    @transaction.atomic
    def save(self) -> list[Receipt]:
        """Write the plan, and return a receipt for each conversation, in the order sent."""
        lock(self._agent)
        rows = self._read_rows(locked=True)
        if _snapshot(rows) != self._planned_on:  # Another request has just changed one of them.
            self._make_plan(rows)
        if self.to_erase:
            erasure.erase(*self.to_erase)
        changed = [draft for draft in self._drafts if draft.is_changed]
        erasure.erase_for_incognito(self._agent, [d.row for d in changed if d.saved and d.row.incognito])
        erasure.erase_messages([draft.row for draft in changed if draft.saved and not draft.keeps_saved])
        # Rows that give up their ids are saved before the new rows that take them.
        for draft in self._drafts:
            if draft.row.pk and (draft.is_changed or draft.has_new_attributes):
                draft.row.save()
        Conversation.objects.bulk_create(draft.row for draft in changed if not draft.row.pk)
        Chunk.objects.bulk_create(
            Chunk(conversation_id=d.row.pk, messages=d.chunk) for d in changed if d.chunk
        )
        ReplacedChunk.objects.bulk_create(
            ReplacedChunk(conversation_id=draft.row.pk, messages=draft.replaced_chunk)
            for draft in changed
            if draft.replaced_chunk
        )
        search.add({draft.row.pk: draft.terms for draft in changed if not draft.keeps_saved})
        for draft in changed:
            if draft.keeps_saved and draft.terms:
                search.extend(draft.row.pk, draft.terms)
        if changed:
            after_store(self._agent, [draft.row for draft in changed], self._hold)
            self._erase_quotes(changed)
        if amended := [d.row for d in self._drafts if d.has_new_attributes and not d.is_changed]:
            after_attribute_change(amended)
        return self._receipts

    def _make_plan(self, rows: list[Conversation]) -> None:
        """Decide what to write, given the stored conversations that the incoming ones may concern."""
        self._planned_on = _snapshot(rows)  # Taken first, since planning changes the rows.
        self._now, self._version_at = timezone.now(), labels_by_time(self._agent)
        saved = messages_of(rows)
        replaced = messages_of([row for row in rows if row.revision > 1], ReplacedChunk)
        stored = [
            Draft(row, saved[row.pk], saved[row.pk], replaced.get(row.pk, []), was_incognito=row.incognito)
            for row in rows
        ]
        self.to_erase = self._chosen_for_replacement(stored) if self._replace else set()
        self._drafts = [draft for draft in stored if draft.row not in self.to_erase]
        self._freed_ids = {name for row in self.to_erase for name in (row.external_id, row.original_id)}
        self._by_id = {draft.row.external_id: draft for draft in self._drafts}
        self._earlier: defaultdict[str | None, list[Draft]] = defaultdict(list)
        for draft in self._drafts:
            self._earlier[draft.row.original_id].append(draft)
        self._receipts = [self._plan_one(sent_id, conversation) for sent_id, conversation in self._incoming]
        self._encode([draft for draft in self._drafts if draft.is_changed])

    def _plan_one(self, sent_id: str, new: core.Conversation) -> Receipt:
        redated = bool(new.completed_at and new.completed_at > self._now + CLOCK_SKEW)
        if new.completed_at and new.completed_at > self._now:
            new = new.model_copy(update={"completed_at": self._now})
        if match := self._match(sent_id, new):
            draft, comparison = match
            outcome = self._update(draft, new, comparison)
            return Receipt(draft.row, outcome, redated=redated and outcome is not ReceiptOutcome.UNCHANGED)
        holder = self._by_id.get(sent_id)
        version = self._version_at(new.completed_at or self._now)
        draft = Draft(Conversation(agent=self._agent, external_id=sent_id, agent_version=version))
        _update_attributes(draft, new)
        self._revise(draft, new, new.messages)
        self._drafts.append(draft)
        self._by_id[sent_id] = draft
        if holder:
            # History that is being loaded must not take the id from a conversation that is still going on.
            goes_on = holder.row.status == "active" or holder.row.revision > 1
            is_history = goes_on and draft.row.completed_at < holder.row.completed_at - HISTORY_AGE
            older, self._by_id[sent_id] = (draft, holder) if is_history else (holder, draft)
            self._set_aside(older)
        outcome = ReceiptOutcome.REPLACED if sent_id in self._freed_ids else ReceiptOutcome.ADDED
        self._freed_ids.discard(sent_id)
        return Receipt(draft.row, outcome, holder.row if holder else None, redated)

    def _revise(self, draft: Draft, new: core.Conversation, messages: list[core.Message]) -> None:
        row = draft.row
        if not draft.is_changed:
            row.revision, draft.is_changed = row.revision + 1, True
        row.status, row.system, row.held = new.status, new.system, self._hold
        row.completed_at = new.completed_at or self._now
        # Incognito is permanent, so that a later request that omits the flag stores nothing private.
        if row.incognito or new.incognito:
            row.message_count = len(new.messages)
            draft.messages, draft.newly_replaced = [], []
            row.make_incognito()
        else:
            draft.messages, row.message_count, row.preview = messages, len(messages), preview_of(messages)
            merged = new if messages is new.messages else new.model_copy(update={"messages": messages})
            row.never_evaluated = reason_to_skip(merged) or ""
            row.measure(messages)

    def _encode(self, changed: list[Draft]) -> None:
        """Encode and tokenise what is to be written. If messages were only appended, write just those."""
        to_write = {}
        for draft in (draft for draft in changed if not draft.row.incognito):
            row, kept = draft.row, len(draft.saved)
            draft.keeps_saved = bool(kept) and equal_but_for_stats(draft.messages[:kept], draft.saved)
            to_write[draft] = draft.messages[kept:] if draft.keeps_saved else draft.messages
            encoded = encode(to_write[draft]) if to_write[draft] else b""
            row.size = len(encoded) + (row.size if draft.keeps_saved else 0)
            row.check_limits()
            draft.chunk = encoded.decode()
            draft.replaced_chunk = encode(draft.newly_replaced).decode() if draft.newly_replaced else ""
        long_ones = sum(len(draft.chunk) > LONG_CONVERSATION for draft in changed)
        limit = min(search.MAX_TERMS, max(MAX_TERMS_A_REQUEST // max(long_ones, 1), MIN_TERMS))
        for draft, messages in to_write.items():
            draft.terms = search.terms_of(messages, limit)

    # The methods below are for conversations whose ids are already in use.

    def _read_rows(self, locked: bool = False) -> list[Conversation]:
        """Read the rows that the incoming conversations are compared with, oldest first."""
        rows = Conversation.objects.select_for_update() if locked else Conversation.objects.all()
        if self._rebuilds and (rebuilt := list(rows.filter(pk=self._rebuilds))):
            return rebuilt
        # Read only primary keys first, which is cheaper in the usual case that every id is new.
        most = MAX_COMPARED * len(self._ids)
        if len(keys := list(self._same_ids[: most + 1])) > most:
            # Only the latest are compared. An exact copy of an older one is still found by its derived id.
            own = Conversation.objects.filter(agent=self._agent).values_list("pk", flat=True)
            latest = own.filter(original_id__in=self._ids).order_by("-pk")[:most]
            keys = [*latest, *own.filter(external_id__in=[*self._ids, *self._derived_ids])]
        return list(rows.filter(pk__in=keys).order_by("pk")) if keys else []

    @cached_property
    def _derived_ids(self) -> list[str]:
        return [_derived_id(sent_id, conversation) for sent_id, conversation in self._incoming]

    def _match(self, sent_id: str, new: core.Conversation) -> tuple[Draft, Comparison] | None:
        """Find the stored conversation of which `new` is a copy or a later version."""
        if self._rebuilds and (
            rebuilt := next((d for d in self._drafts if d.row.pk == self._rebuilds), None)
        ):
            is_same = rebuilt.row.incognito or equal_but_for_stats(rebuilt.messages, new.messages)
            return rebuilt, Comparison(Relation.IDENTICAL if is_same else Relation.EDIT, new.messages)
        named, earlier = self._by_id.get(sent_id), self._earlier[sent_id]
        candidates = [named, *reversed(earlier[-MAX_COMPARED:])]
        if len(earlier) >= MAX_COMPARED:
            candidates.append(self._by_id.get(_derived_id(sent_id, new)))
        possible = [
            draft for draft in candidates if draft and not draft.row.belongs_to_other_than(new.user_id)
        ]
        compared = [
            (draft, compare(_as_sent(draft), new, draft.replaced))
            for draft in possible
            if not draft.row.incognito
        ]
        if matches := [match for match in compared if match[1].relation <= self._loosest_match]:
            return min(matches, key=lambda m: (m[0].row.user_id != (new.user_id or ""), m[1].relation))
        # Incognito conversations cannot be compared. Treat them as the same, so that nothing private is kept.
        for draft in possible:
            is_likely = draft is named or bool(new.user_id and (draft.row.user_id or draft.row.user_checksum))
            if is_likely and (draft.row.incognito or new.incognito):
                return draft, Comparison(Relation.IDENTICAL)
        return None

    def _update(self, draft: Draft, new: core.Conversation, comparison: Comparison) -> ReceiptOutcome:
        row, relation = draft.row, comparison.relation
        if relation is not Relation.OLDER_COPY:
            _update_attributes(draft, new)
        if new.incognito and not row.incognito:
            self._revise(draft, new, new.messages)
            return ReceiptOutcome.REPLACED
        if relation in (Relation.EXTENSION, Relation.EDIT):
            draft.replaced = draft.replaced + comparison.replaced
            draft.newly_replaced += comparison.replaced
            self._revise(draft, new, comparison.messages)
            return ReceiptOutcome.EXTENDED if relation is Relation.EXTENSION else ReceiptOutcome.REPLACED
        if relation is Relation.IDENTICAL:
            # The same messages can complete a conversation, but only new ones can make it active again.
            completes = (row.status, new.status) == ("active", "completed")
            if completes or (row.system != new.system and not row.incognito):
                status = "completed" if completes else row.status
                self._revise(draft, new.model_copy(update={"status": status}), draft.messages)
                return ReceiptOutcome.EXTENDED if completes else ReceiptOutcome.REPLACED
        return ReceiptOutcome.UNCHANGED

    def _set_aside(self, draft: Draft) -> None:
        """Move a conversation to a derived id, so that a different one can have the id."""
        row, sent_id = draft.row, draft.row.external_id
        derived = _derived_id(sent_id, _as_sent(draft))
        if row.incognito or derived in self._by_id:  # Its content gives no unique id.
            derived = _with_suffix(sent_id, secrets.token_hex(6))
        row.external_id, row.original_id, draft.has_new_attributes = derived, sent_id, True
        self._by_id[derived] = draft
        self._earlier[sent_id].append(draft)

    def _chosen_for_replacement(self, stored: list[Draft]) -> set[Conversation]:
        """Choose what `replace` erases: each id's conversation, and the same user's earlier ones under it."""
        by_id = {draft.row.external_id: draft for draft in stored}
        chosen = set()
        for sent_id, new in self._incoming:
            named = by_id.get(sent_id)
            users = {"", new.user_id, named and named.row.user_id}
            chosen |= {d.row for d in stored if d.row.original_id == sent_id and d.row.user_id in users}
            # A retry of a replacement has nothing to erase, and must not alert a second time.
            if named and not _is_exact_copy(named, new):
                chosen.add(named.row)
        return chosen

    def _erase_quotes(self, changed: list[Draft]) -> None:
        """Tell other features of any content that has gone. New and appended messages remove none."""
        incognito = [d.row for d in changed if d.row.incognito and not d.was_incognito]
        unquotable = [d.row for d in changed if d.saved and d.row.never_evaluated]
        edited = [d.row for d in changed if d.saved and not d.keeps_saved and not d.row.incognito]
        if incognito or unquotable or edited:
            erasure.after_content_removal(erasure.RemovedContent(self._agent, incognito, unquotable, edited))


def _snapshot(rows: list[Conversation]) -> list[tuple[object, ...]]:
    """Return the fields that show whether a row has changed. A change to any other raises the revision."""
    return [(r.pk, r.revision, r.external_id, r.user_id, r.agent_version, r.metadata) for r in rows]


def _as_sent(draft: Draft) -> core.Conversation:
    row = draft.row
    return core.Conversation.model_construct(
        user_id=row.user_id or None, completed_at=row.completed_at, messages=draft.messages
    )


def _is_exact_copy(draft: Draft, new: core.Conversation) -> bool:
    """Tell whether the stored conversation is `new` exactly, and has never been anything else."""
    row = draft.row
    stored = (row.revision, row.status, row.system, row.incognito, row.user_id, row.metadata)
    sent = (1, new.status, new.system, new.incognito, new.user_id or "", new.metadata)
    is_same = stored == sent and equal_but_for_stats(draft.messages, new.messages)
    return is_same and new.completed_at in (None, row.completed_at)


def _derived_id(sent_id: str, conversation: core.Conversation) -> str:
    """Return the id for a conversation that gives up `sent_id`. Its digest is keyed, to reveal no content."""
    digest = salted_hmac("derived id", f"{sent_id} {fingerprint(conversation)}", algorithm="sha256")
    return _with_suffix(sent_id, digest.hexdigest()[:12])


def _with_suffix(sent_id: str, suffix: str) -> str:
    return f"{sent_id[: core.MAX_ID_LENGTH - len(suffix) - 1]}~{suffix}"


def _update_attributes(draft: Draft, new: core.Conversation) -> None:
    """Copy the agent version, user and metadata to the row. Those that the sender omits stay as they are."""
    row = draft.row
    before = (row.agent_version, row.user_id, row.metadata)
    row.agent_version = new.agent_version or row.agent_version
    if not row.incognito:
        added = {key: value for key, value in row.metadata.items() if key in row.added_keys}
        row.user_id = new.user_id or row.user_id
        row.metadata = new.metadata | added if new.metadata else row.metadata
    draft.has_new_attributes |= before != (row.agent_version, row.user_id, row.metadata)
