"""Counters that concurrent transactions can add to."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection, models


def add_up(
    model: type[models.Model], keys: Sequence[str], sums: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """Each row has values for `keys`, then for `sums`. On a conflict the ORM can overwrite, but not add."""
    quote = connection.ops.quote_name
    table, columns = quote(model._meta.db_table), [quote(name) for name in (*keys, *sums)]
    additions = ", ".join(f"{name} = {table}.{name} + excluded.{name}" for name in columns[len(keys) :])
    statement = (
        f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join(['%s'] * len(columns))}) "
        f"ON CONFLICT ({', '.join(columns[: len(keys)])}) DO UPDATE SET {additions}"
    )
    # In one order everywhere, so that two transactions cannot deadlock.
    if ordered := sorted(rows, key=tuple):
        with connection.cursor() as cursor:
            cursor.executemany(statement, ordered)
