"""Filters, pages and exports audit entries, newest first."""

import json
from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Any, Literal

from django.db.models import QuerySet
from django.http import HttpRequest, StreamingHttpResponse
from ninja import Schema
from pydantic import AwareDatetime, Field

from afterword.core.errors import InputError
from afterword.formats.table.writer import csv_stream
from afterword.formats.text import json_line
from afterword.server.platform.audit.log import keyed_digest, note
from afterword.server.platform.audit.models import ActorKind, Entry, EntryKind
from afterword.server.platform.audit.names import actors_called, agents_called, name_entries
from afterword.server.platform.audit.wording import minute_in_utc
from afterword.server.platform.web.attachments import dated_file

BATCH = 1_000

Format = Literal["csv", "jsonl"]
Moment = Annotated[AwareDatetime, Field(ge="1970-01-01T00:00:00Z", le="9000-01-01T00:00:00Z")]


class EntryOut(Schema):
    """An entry. The last four fields say in words what the others hold as ids and codes."""

    id: int
    at: datetime
    kind: EntryKind
    action: str
    actor: str
    actor_kind: ActorKind
    actor_id: int | None
    address: str
    agent_id: str
    target: str
    route: str
    details: dict[str, Any]
    end_user: str = Field(description="A keyed digest of the `user_id`.")
    conversation: str = Field(description="A keyed digest of the conversation's own id.")
    actor_name: str = Field(description="The person's present name, or else as `actor`.")
    agent_name: str
    object: str = Field(description="`target` in words, without any name that may come from a conversation.")
    description: str = Field(description="`details` in words, one fact a line.")

    @classmethod
    def of_all(cls, entries: list[Entry]) -> list["EntryOut"]:
        return [
            cls(
                **vars(named.entry),
                actor_name=named.actor_name,
                agent_name=named.agent_name,
                object=", ".join(each.text for each in named.objects),
                description="\n".join(named.entry.lines),
            )
            for named in name_entries(entries, for_export=True)
        ]


class EntryFilter(Schema):
    kind: EntryKind | None = None
    actor: str = Field(default="", description="A person's email, or a key's name.")
    actor_name: str = Field(default="", description="A part of a person's name or email, or of a key's name.")
    agent: str = ""
    agent_name: str = Field(default="", description="A part of an agent's name or id.")
    user_id: str = Field(default="", description="An end user's id, as conversations give it.")
    conversation_id: str = ""
    since: Moment | None = None
    before: Moment | None = None

    def page(self, cursor: int | None, size: int) -> tuple[list[Entry], int | None]:
        """Return a page of the entries older than the one whose id is `cursor`, and the next cursor."""
        rows = self._rows()
        if cursor is not None:
            if not (last := Entry.objects.filter(pk=cursor).first()):
                raise InputError.at("cursor", "is not one that this list gave")
            rows = rows.filter(at__lte=last.at).exclude(at=last.at, pk__gte=last.pk)
        found = list(rows.order_by("-at", "-pk")[: size + 1])
        return found[:size], found[size - 1].pk if len(found) > size else None

    def all(self) -> Iterator[EntryOut]:
        entries, cursor = self.page(None, BATCH)
        yield from EntryOut.of_all(entries)
        while cursor:
            entries, cursor = self.page(cursor, BATCH)
            yield from EntryOut.of_all(entries)

    def in_words(self) -> str:
        """Describe the filters for an export's own entry, leaving out what was typed into them."""
        parts = {
            f"kind {self.kind and self.kind.label}": self.kind,
            "person or key": self.actor or self.actor_name,
            "agent": self.agent or self.agent_name,
            "end user": self.user_id,
            "conversation": self.conversation_id,
            f"from {self.since and minute_in_utc(self.since)}": self.since,
            f"before {self.before and minute_in_utc(self.before)}": self.before,
        }
        return "; ".join(words for words, value in parts.items() if value)

    def _rows(self) -> QuerySet[Entry]:
        lookups = {
            "kind": self.kind,
            "actor": self.actor,
            "agent_id": self.agent,
            "end_user": keyed_digest(self.user_id),
            "conversation": keyed_digest(self.conversation_id),
            "at__gte": self.since,
            "at__lt": self.before,
        }
        rows = Entry.objects.filter(**{lookup: value for lookup, value in lookups.items() if value})
        if self.actor_name:
            rows = rows.filter(actor__in=actors_called(self.actor_name))
        if self.agent_name:
            rows = rows.filter(agent_id__in=agents_called(self.agent_name))
        return rows


def download(request: HttpRequest, entry_filter: EntryFilter, format: Format) -> StreamingHttpResponse:
    if filters := entry_filter.in_words():
        note(request, contents="The entries that match", filtered_by=filters)
    else:
        note(request, contents="The whole audit log")
    records = (entry.model_dump(mode="json") for entry in entry_filter.all())
    if format == "jsonl":
        return dated_file("audit-log", format, map(json_line, records))
    rows = (
        [json.dumps(v, ensure_ascii=False) if isinstance(v, dict) else v for v in record.values()]
        for record in records
    )
    return dated_file("audit-log", format, csv_stream(list(EntryOut.model_fields), rows))
