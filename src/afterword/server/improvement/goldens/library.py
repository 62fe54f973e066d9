"""Finds, saves and deletes an agent's goldens."""

import hashlib
import json
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from django.db import transaction
from django.db.models import Count, Min, QuerySet
from django.http import Http404
from django.utils import timezone

from afterword.core import conversation as core
from afterword.core.errors import InputError, Problem
from afterword.core.golden import Golden
from afterword.core.golden.from_conversation import golden_from_conversation
from afterword.core.golden.golden import id_from_name
from afterword.core.golden.imported import GoldenFileNote
from afterword.server.improvement.goldens.models import Label, LabelKind, Result, StoredGolden, Upload
from afterword.server.ingest.conversations.erasure import RemovedContent
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.platform.web.api import ConflictError
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.agents.services import lock

_BATCH_SIZE = 500
_CONTENT = ["evaluation_id", "name", "revision", "saved_at", "saved_by", "turns", "digest", "data"]


@dataclass(frozen=True)
class Entry:
    """A validated golden, serialised so that storing it needs no further parsing."""

    evaluation_id: str
    name: str
    tags: list[str]
    groups: list[str]
    turns: int
    data: str

    @classmethod
    def of(cls, golden: Golden) -> "Entry":
        return cls(
            golden.evaluation_id,
            golden.display_name,
            golden.tags,
            golden.evaluation_groups,
            turns=0 if golden.scenario else len({step.turn_index for step in golden.steps}),
            data=json.dumps(golden.to_json(), ensure_ascii=False),
        )

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.data.encode()).hexdigest()

    @property
    def has_own_id(self) -> bool:
        """Tell whether someone gave the id, which is otherwise derived from the name."""
        return self.evaluation_id != id_from_name(self.name)

    def with_id(self, evaluation_id: str) -> "Entry":
        if evaluation_id == self.evaluation_id:
            return self
        data = json.dumps(json.loads(self.data) | {"evaluation_id": evaluation_id}, ensure_ascii=False)
        return replace(self, evaluation_id=evaluation_id, data=data)


def write(agent: Agent, changes: Sequence[tuple[Entry, StoredGolden | None]], by: str) -> list[StoredGolden]:
    """Store each entry, replacing the row paired with it, if any. The caller holds the agent's lock."""
    written = []
    for start in range(0, len(changes), _BATCH_SIZE):
        batch = changes[start : start + _BATCH_SIZE]
        rows = [_row(agent, entry, old, by) for entry, old in batch]
        Label.objects.filter(golden__in=[old.pk for _, old in batch if old]).delete()
        StoredGolden.objects.bulk_create(
            rows, update_conflicts=True, unique_fields=["id"], update_fields=_CONTENT
        )
        Label.objects.bulk_create(
            Label(golden_id=row.pk, kind=kind, name=name, folded=folded)
            for row, (entry, _) in zip(rows, batch, strict=True)
            for kind, names in ((LabelKind.TAG, entry.tags), (LabelKind.GROUP, entry.groups))
            for folded, name in {name.casefold(): name for name in names}.items()
        )
        written += rows
    return written


def _row(agent: Agent, entry: Entry, old: StoredGolden | None, by: str) -> StoredGolden:
    return StoredGolden(
        pk=old.pk if old else None,
        agent_id=agent.pk,
        evaluation_id=entry.evaluation_id,
        name=entry.name,
        revision=old.revision + 1 if old else 1,
        saved_at=timezone.now(),
        saved_by=by,
        turns=entry.turns,
        digest=entry.digest,
        data=entry.data,
    )


def chosen(agent: Agent, tag: str = "", group: str = "", search: str = "") -> QuerySet[StoredGolden]:
    """Return the agent's goldens that have the tag, are in the group, and have `search` in their name."""
    rows = StoredGolden.objects.filter(agent=agent).order_by("pk")
    if search := search.strip():
        rows = rows.filter(name__icontains=search)
    for kind, name in ((LabelKind.TAG, tag), (LabelKind.GROUP, group)):
        if name:
            rows = rows.filter(labels__kind=kind, labels__folded=name.casefold())
    return rows


def label_counts(agent: Agent, kind: LabelKind) -> dict[str, int]:
    labels = Label.objects.filter(golden__agent=agent, kind=kind).values("folded")
    rows = labels.annotate(shown=Min("name"), number=Count("pk")).order_by("folded")
    return {row["shown"]: row["number"] for row in rows}


def find_golden(agent: Agent, evaluation_id: str) -> StoredGolden:
    if not (row := chosen(agent).filter(evaluation_id=evaluation_id).first()):
        raise Http404(f"The agent {agent.id} has no golden with the id {evaluation_id!r}.")
    return row


@transaction.atomic
def add(agent: Agent, golden: Golden, by: str) -> StoredGolden:
    lock(agent)
    entry = Entry.of(golden)
    # A renamed golden keeps the id derived from its first name, so this name's id may be taken.
    if not entry.has_own_id and _is_taken(agent, evaluation_id=entry.evaluation_id):
        entry = entry.with_id(str(uuid.uuid4()))
    _refuse_clashes(chosen(agent), entry)
    return write(agent, [(entry, None)], by)[0]


@transaction.atomic
def change(row: StoredGolden, golden: Golden, by: str, expected_revision: int | None) -> StoredGolden:
    lock(row.agent)
    if not (current := StoredGolden.objects.select_for_update(no_key=True).filter(pk=row.pk).first()):
        raise Http404("The golden was deleted.")
    entry = Entry.of(golden)
    if entry.digest == current.digest:
        return current
    if expected_revision not in (None, current.revision):
        raise ConflictError(f"Someone else saved revision {current.revision} in the meantime.")
    _refuse_clashes(chosen(row.agent).exclude(pk=row.pk), entry)
    write(row.agent, [(entry, current)], by)
    current.refresh_from_db()
    return current


@transaction.atomic
def delete(agent: Agent, rows: QuerySet[StoredGolden]) -> int:
    lock(agent)
    return _delete(rows)


@transaction.atomic
def add_from_conversation(conversation: Conversation, by: str) -> tuple[StoredGolden, list[GoldenFileNote]]:
    """Add a golden made from a conversation. Also return notes on what it leaves out."""
    agent = conversation.agent
    lock(agent)
    if not (source := Conversation.objects.select_for_update().filter(pk=conversation.pk).first()):
        raise Http404("The conversation was erased.")
    if source.incognito:
        raise InputError.at("", "The conversation is incognito, so none of it was kept")
    made = golden_from_conversation(core.Conversation(id=source.external_id, messages=source.messages()))
    if made.problems:
        raise InputError(*(Problem(problem.where, problem.message) for problem in made.problems))
    (golden,) = made.goldens
    golden = golden.model_copy(update={"evaluation_id": str(uuid.uuid4())})
    return add_made_from(source, golden, by), made.notes


def add_made_from(source: Conversation, golden: Golden, by: str) -> StoredGolden:
    """Add a golden under an unused name, and link it to `source` so that both are erased together."""
    row = _add_under_a_free_name(source.agent, golden, by)
    row.source = source
    row.save(update_fields=["source"])
    return row


@transaction.atomic
def add_generated(agent: Agent, goldens: Sequence[Golden], by: str) -> list[StoredGolden]:
    """Add the goldens whose ids are new, each under an unused name. Saving them twice adds them once."""
    lock(agent)
    return [
        _add_under_a_free_name(agent, golden, by)
        for golden in goldens
        if not _is_taken(agent, evaluation_id=golden.evaluation_id)
    ]


def _add_under_a_free_name(agent: Agent, golden: Golden, by: str) -> StoredGolden:
    names = (golden.display_name if n == 1 else f"{golden.display_name[:490]} {n}" for n in count(1))
    name = next(name for name in names if not _is_taken(agent, name=name))
    return add(agent, golden.model_copy(update={"display_name": name}), by)


def erase(agent_id: str, **lookups: Any) -> None:
    if _delete(StoredGolden.objects.filter(agent=agent_id, **lookups)):
        Upload.objects.filter(agent=agent_id).delete()  # An upload may be an export that contains them.


def _delete(rows: QuerySet[StoredGolden]) -> int:
    # Lock in the same order as a replay does, so that none is recorded while the goldens are deleted.
    for locked in (Result.objects.filter(golden__in=rows), rows):
        list(locked.select_for_update().order_by("pk").values_list("pk"))
    return rows.only("pk").delete()[1].get(StoredGolden._meta.label, 0)


def _is_taken(agent: Agent, **field: str) -> bool:
    return chosen(agent).filter(**field).exists()


def _refuse_clashes(others: QuerySet[StoredGolden], entry: Entry) -> None:
    if others.filter(name=entry.name).exists():
        raise InputError.at("display_name", "is already the name of another test case")
    if others.filter(evaluation_id=entry.evaluation_id).exists():
        raise InputError.at("evaluation_id", "is already the id of another test case")


def erase_goldens(agent: Agent, conversations: list[Conversation], expired: bool) -> None:
    """Erase the tests that were made from these conversations, since they copy their messages."""
    erase(agent.id, source__in=conversations)


def erase_removed_content(removed: RemovedContent) -> None:
    if removed.incognito:
        erase(removed.agent.id, source__in=removed.incognito)
