"""Counters that concurrent transactions can add to."""

from collections.abc import Iterable, Sequence
from operator import add
from typing import Any

from django.db import connection, models

from afterword.server.web.inserting import write_rows


def add_up(
    model: type[models.Model], keys: Sequence[str], sums: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """Each row has values for `keys`, then for `sums`. On a conflict the ORM can overwrite, but not add."""
    quote = connection.ops.quote_name
    table, columns = quote(model._meta.db_table), [quote(name) for name in (*keys, *sums)]
    additions = ", ".join(f"{name} = {table}.{name} + excluded.{name}" for name in columns[len(keys) :])
    totals: dict[tuple[Any, ...], Sequence[Any]] = {}
    for row in rows:  # A statement may name a key only once.
        key, numbers = tuple(row[: len(keys)]), row[len(keys) :]
        totals[key] = list(map(add, totals[key], numbers)) if key in totals else numbers
    write_rows(
        f"INSERT INTO {table} ({', '.join(columns)}) VALUES ",
        # In one order everywhere, so that two transactions cannot deadlock.
        [(*key, *totals[key]) for key in sorted(totals)],
        f" ON CONFLICT ({', '.join(columns[: len(keys)])}) DO UPDATE SET {additions}",
    )
