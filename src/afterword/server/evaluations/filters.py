"""Which conversations a list shows, and paging through them."""

import base64
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q, QuerySet
from pydantic import BaseModel, Field

from afterword.core.conversation import Moment
from afterword.core.errors import InputError
from afterword.server.evaluations.counts import Kind
from afterword.server.evaluations.models import Standing


class Filter(BaseModel):
    agent: str = ""
    grade: str = ""
    state: str = ""
    reason: str = ""
    sentiment: str = ""
    tag: str = ""
    criterion: str = ""
    conversation: str = ""  # The sender's id for it.
    since: datetime | None = None
    until: datetime | None = None
    has_run: bool = False
    ids: list[int] | None = None
    up_to: int | None = None  # Leaves out conversations that arrived after this one.

    def rows(self) -> QuerySet[Standing]:
        columns = {
            "agent_id": self.agent,
            "grade": self.grade,
            "state": self.state,
            "reason": self.reason,
            "sentiment": self.sentiment,
            "conversation__external_id": self.conversation,
            "conversation__agent_id": self.conversation and self.agent,
            "at__gte": self.since,
            "at__lt": self.until,
        }
        rows = Standing.objects.filter(**{column: value for column, value in columns.items() if value})
        for kind, key in ((Kind.TAG, self.tag), (Kind.FAILED, self.criterion)):
            if key:
                rows = rows.filter(facets__kind=kind, facets__key=key)
        if self.up_to is not None:
            rows = rows.filter(pk__lte=self.up_to)
        if self.ids is not None:
            rows = rows.filter(pk__in=self.ids)
        return rows.filter(latest__isnull=False) if self.has_run else rows


class Position(BaseModel):
    """A place in a list. It names no offset, so rows that arrive meanwhile shift nothing."""

    at: Moment
    id: int = Field(ge=0, lt=2**63)

    @classmethod
    def of(cls, standing: Standing) -> "Position":
        return cls(at=standing.at, id=standing.pk)

    @classmethod
    def read(cls, cursor: str) -> "Position":
        try:
            return cls.model_validate_json(base64.urlsafe_b64decode(cursor + "=="))
        except ValueError:
            raise InputError.at("cursor", "is not one that this list gave out") from None

    def cursor(self) -> str:
        return base64.urlsafe_b64encode(self.model_dump_json().encode()).decode().rstrip("=")

    def older(self, rows: QuerySet[Standing]) -> QuerySet[Standing]:
        return rows.filter(Q(at__lt=self.at) | Q(pk__lt=self.id), at__lte=self.at).order_by("-at", "-pk")

    def newer(self, rows: QuerySet[Standing]) -> QuerySet[Standing]:
        return rows.filter(Q(at__gt=self.at) | Q(pk__gt=self.id), at__gte=self.at).order_by("at", "pk")


@dataclass(frozen=True)
class Page:
    rows: list[Standing]
    next_cursor: str | None


def page_of(rows: QuerySet[Standing], size: int, cursor: str | None) -> Page:
    """Newest first, by when the conversation ended."""
    return _first(Position.read(cursor).older(rows) if cursor else rows.order_by("-at", "-pk"), size)


def page_by_arrival(rows: QuerySet[Standing], size: int, cursor: str | None) -> Page:
    """Last to arrive first. Nothing ever moves in this order, so a program that pages misses no row."""
    return _first((rows.filter(pk__lt=Position.read(cursor).id) if cursor else rows).order_by("-pk"), size)


def _first(rows: QuerySet[Standing], size: int) -> Page:
    found = list(rows.select_related("conversation", "agent", "current", "latest")[: size + 1])
    return Page(found[:size], Position.of(found[size - 1]).cursor() if len(found) > size else None)
