"""Imports a file of goldens after a preview of what it would change, and writes goldens as a download."""

import hashlib
import uuid
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, get_args

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from pydantic import TypeAdapter

from afterword.core.golden.imported import GoldenFileNote
from afterword.core.text import shorten, storable, storable_json
from afterword.formats.goldens import template_csv, write_csv, write_google_csv
from afterword.server.improvement.goldens import library
from afterword.server.improvement.goldens.library import Entry, write
from afterword.server.improvement.goldens.models import LabelKind, StoredGolden, Upload
from afterword.server.platform.audit.log import note
from afterword.server.platform.web.api import ConflictError
from afterword.server.platform.web.attachments import attachment_headers
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.agents.services import lock

# Uploads.


_ENTRIES = TypeAdapter(list[Entry])


@dataclass
class Plan:
    added: list[Entry] = field(default_factory=list)
    replaced: list[tuple[Entry, StoredGolden]] = field(default_factory=list)
    unchanged: list[Entry] = field(default_factory=list)
    new_groups: list[str] = field(default_factory=list)
    problems: list[GoldenFileNote] = field(default_factory=list)

    @property
    def fingerprint(self) -> str:
        """Identify the revisions that the plan would overwrite, so that a stale preview can be detected."""
        return hashlib.sha256(str([(old.pk, old.revision) for _, old in self.replaced]).encode()).hexdigest()


def plan_for(agent: Agent, entries: list[Entry], locking: bool = False) -> Plan:
    rows = library.chosen(agent).only("evaluation_id", "name", "revision", "digest")
    stored = list(rows.select_for_update(no_key=True) if locking else rows)
    matches, plan = _match(entries, stored), Plan()
    matched, ids = {row.pk for row in matches.values()}, {row.evaluation_id for row in stored}
    names_that_stay = {row.name for row in stored if row.pk not in matched}
    for index, entry in enumerate(entries):
        if not (old := matches.get(index)):
            plan.added.append(entry.with_id(str(uuid.uuid4())) if entry.evaluation_id in ids else entry)
            continue
        if entry.name in names_that_stay:
            message = f"has the id of “{shorten(old.name, 60)}”, and the name of another test case"
            plan.problems.append(
                GoldenFileNote(place=entry.name, message=message, remedy="Change one of the two.")
            )
        entry = entry if entry.has_own_id else entry.with_id(old.evaluation_id)
        if entry.digest == old.digest:
            plan.unchanged.append(entry)
        else:
            plan.replaced.append((entry, old))
    known = {name.casefold() for name in library.label_counts(agent, LabelKind.GROUP)}
    groups = {name.casefold(): name for entry in entries for name in entry.groups}
    plan.new_groups = [name for folded, name in groups.items() if folded not in known]
    return plan


@transaction.atomic
def import_entries(agent: Agent, entries: list[Entry], by: str, previewed: str | None = None) -> Plan:
    """Import the entries, unless the plan has problems. `previewed` is the previewed plan's fingerprint."""
    lock(agent)
    plan = plan_for(agent, entries, locking=True)
    if previewed not in (None, plan.fingerprint):
        raise ConflictError("Someone changed these test cases after the preview was made.")
    if not plan.problems:
        write(agent, [*plan.replaced, *((entry, None) for entry in plan.added)], by)
    return plan


def save_upload(agent: Agent, file_name: str, entries: list[Entry], notes: list[GoldenFileNote]) -> Upload:
    return Upload.objects.create(
        agent=agent,
        file_name=storable(file_name),
        entries=_ENTRIES.dump_json(entries).decode(),
        notes=storable_json([note.model_dump() for note in notes]),
    )


def entries_of(upload: Upload) -> list[Entry]:
    return _ENTRIES.validate_json(upload.entries)


def _match(entries: list[Entry], stored: list[StoredGolden]) -> dict[int, StoredGolden]:
    """Match entries to stored goldens: by explicit id, then by name, then by an id derived from the name."""
    by_id, by_name = {row.evaluation_id: row for row in stored}, {row.name: row for row in stored}
    rounds = (
        [by_id.get(entry.evaluation_id) if entry.has_own_id else None for entry in entries],
        [by_name.get(entry.name) for entry in entries],
        [by_id.get(entry.evaluation_id) for entry in entries],
    )
    matches: dict[int, StoredGolden] = {}
    taken = set()
    for candidates in rounds:
        for index, row in enumerate(candidates):
            if row and index not in matches and row.pk not in taken:
                matches[index] = row
                taken.add(row.pk)
    return matches


# Downloads.

Format = Literal["csv", "google-csv", "json"]
FORMATS: tuple[Format, ...] = get_args(Format)


def template() -> HttpResponse:
    return _csv(template_csv(), "golden-template.csv")


def export(request: HttpRequest, agent: Agent, rows: QuerySet[StoredGolden], to: Format) -> HttpResponse:
    note(request, contents=f"{len(rows):,} of {library.chosen(agent).count():,} test cases")
    name = f"{agent.id}-goldens"
    if to == "json":
        lines = "".join(f"{row.data}\n" for row in rows)
        return _download(lines.encode(), "application/jsonl", f"{name}.jsonl")
    goldens = [row.golden for row in rows]
    return _csv(write_csv(goldens) if to == "csv" else write_google_csv(goldens)[0], f"{name}.csv")


def google_losses(rows: Iterable[StoredGolden]) -> list[GoldenFileNote]:
    return write_google_csv([row.golden for row in rows])[1]


def _csv(text: str, name: str) -> HttpResponse:
    # Without a byte order mark, Excel reads UTF-8 as a Windows encoding.
    return _download(text.encode("utf-8-sig"), "text/csv; charset=utf-8", name)


def _download(content: bytes, media_type: str, name: str) -> HttpResponse:
    headers = attachment_headers(name)
    return HttpResponse(content, content_type=media_type, headers=headers)
