"""Splits a list into pages: by number in the browser, and by cursor in the API."""

from typing import Annotated, Any, TypeVar

from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from ninja import Schema
from pydantic import Field

PAGE_SIZE = 50
Row = TypeVar("Row", bound=Model)
Item = TypeVar("Item")


def page_of(request: HttpRequest, rows: QuerySet[Any]) -> "Page[Any]":
    return Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))


class Paging(Schema):
    page_size: int = Field(default=20, ge=1, le=100)
    cursor: Annotated[str, Field(pattern=r"^[0-9]{1,18}$")] | None = None

    def of(self, rows: QuerySet[Row], newest_first: bool = False) -> tuple[list[Row], str | None]:
        """Return one page of rows, and the cursor of the next page."""
        if self.cursor:
            rows = rows.filter(**{"pk__lt" if newest_first else "pk__gt": self.cursor})
        found = list(rows.order_by("-pk" if newest_first else "pk")[: self.page_size + 1])
        return found[: self.page_size], str(found[-2].pk) if len(found) > self.page_size else None


class RankedPaging(Paging):
    """Pages a ranking. Its cursor is a position, so a row can move between pages if the ranking changes."""

    page_size: int = Field(default=100, ge=1, le=100)

    def of_ranking(self, rows: list[Item]) -> tuple[list[Item], str | None]:
        end = (start := int(self.cursor or 0)) + self.page_size
        return rows[start:end], str(end) if end < len(rows) else None
