"""PostgreSQL for `scale`: a copy of each seeded SQLite database, on a server on this machine."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

import psycopg
from django.apps import apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connections
from django.db.utils import ConnectionHandler

from afterword.server.config import postgresql_database

# These indexes are made after the rows are in, which is several times quicker.
_INDEXES = """
    SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid) FROM pg_index
    WHERE indrelid = %s::regclass AND NOT indisunique
"""


def use(url, file, size):
    """Make the copy of this SQLite file the database, and return its connection. A copy is made once."""
    name = f"afterword_scale_{size}"
    with psycopg.connect(url, autocommit=True) as server:
        if not server.execute("SELECT 1 FROM pg_database WHERE datname = %s", [name]).fetchone():
            began, unfinished = time.monotonic(), f"{name}_unfinished"
            server.execute(f"DROP DATABASE IF EXISTS {unfinished}")
            server.execute(f"CREATE DATABASE {unfinished}")
            with closing(_connect(url, unfinished)) as connection:
                _fill(connection, file)
            server.execute(f"ALTER DATABASE {unfinished} RENAME TO {name}")
            print(f"copied {size:,} to PostgreSQL in {time.monotonic() - began:.0f} seconds", flush=True)
    connection = _connect(url, name)
    # One process then does all of a query's work, so that `cpu_seconds` counts all of it.
    connection.cursor().execute("SET max_parallel_workers_per_gather = 0")
    return connection


def cpu_seconds(connection):
    """Return the CPU time of the server's process for this connection, as Linux counts it."""
    statistics = Path(f"/proc/{connection.connection.info.backend_pid}/schedstat")
    return int(statistics.read_text().split()[0]) / 1e9


def _connect(url, name):
    connections["default"] = ConnectionHandler({"default": postgresql_database(url) | {"NAME": name}})[
        "default"
    ]
    return connections["default"]


def _fill(connection, file):
    call_command("migrate", verbosity=0)
    models = [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]
    with closing(sqlite3.connect(file)) as source, connection.connection.cursor() as cursor:
        # Foreign keys are not checked in a replica, so the tables can be filled in any order.
        cursor.execute("SET session_replication_role = replica; SET maintenance_work_mem = '1GB'")
        cursor.execute(f"TRUNCATE {', '.join(model._meta.db_table for model in models)}")
        for model in models:
            _copy(source, cursor, model)
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
        cursor.execute("VACUUM ANALYZE")  # As autovacuum would have, by the time there are so many.


def _copy(source, cursor, model):
    table = model._meta.db_table
    columns = ", ".join(f'"{field.column}"' for field in model._meta.concrete_fields)
    indexes = cursor.execute(_INDEXES, [table]).fetchall()
    for name, _ in indexes:
        cursor.execute(f"DROP INDEX {name}")
    with cursor.copy(f"COPY {table} ({columns}) FROM STDIN") as copy:
        for row in source.execute(f"SELECT {columns} FROM {table}"):
            copy.write_row(row)
    for _, statement in indexes:
        cursor.execute(statement)
