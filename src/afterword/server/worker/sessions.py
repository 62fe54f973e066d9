"""A process that froze, or whose machine was cut off, keeps its locks on PostgreSQL until they are taken.

A timeout would not do: `idle_in_transaction_session_timeout` misses a client that stops in mid-statement.
"""

import uuid

from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper

WORKER_ID = uuid.uuid4().hex  # Of this process.


def sign(session: BaseDatabaseWrapper) -> None:
    if session.vendor == "postgresql":
        session.connection.execute("SELECT set_config('application_name', %s, false)", [_name(WORKER_ID)])


def end_those_of(worker_ids: list[str]) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
                "WHERE usename = current_user AND application_name = ANY(%s)",
                [list(map(_name, worker_ids))],
            )


def _name(worker_id: str) -> str:
    return f"afterword {worker_id}"
