"""FTS5 only marks words as deleted. They leave its index when all its segments are merged into one.

Its own `secure-delete` needs SQLite 3.42, and would slow every append down. Its `rebuild` would stop every
writer for as long as it takes to index everything.
"""

import sqlite3

from django.db import connection, transaction

from afterword.server.conversations.models import Terms
from afterword.server.conversations.structure import EMPTY, Structure

PAGES_A_STEP = 500
ATTEMPTS = 3
MAX_LEVELS = 24
# Each full merge adds two levels. Later versions stop at 65; SQLite 3.40 takes 2,000 for corruption.
LEVELS_PILE_UP = sqlite3.sqlite_version_info < (3, 42)

_TABLE = Terms._meta.db_table
_STRUCTURE = 10  # Its row in `_data`.
_KNOWN_VERSIONS = (4, 5)  # Of the index's format. 5 comes of `secure-delete`, and has the same structure.


@transaction.atomic
def begin() -> bool:
    """Tells whether steps remain."""
    for _ in range(ATTEMPTS):
        # A lone segment is never merged, nor does a merge under way start over. A new segment sees to both,
        # unless FTS5 happens to merge it at once.
        _add_segments()
        if (structure := _read()) and structure.has_new_segment:
            _drop_empty_levels(structure)
            return step(-PAGES_A_STEP)
    _tell("rebuild")  # Right for any format.
    return False


@transaction.atomic
def step(pages: int = 0) -> bool:
    """Short, so that other writers get their turns. Tells whether more remain."""
    _tell("merge", pages or PAGES_A_STEP)
    before = connection.connection.total_changes
    _tell("merge", 1)
    return bool(connection.connection.total_changes - before > 1)


def _add_segments() -> None:
    for change in (Terms(0, "0").save, Terms.objects.filter(rowid=0).delete):
        change()
        with transaction.atomic():  # A savepoint makes FTS5 write out the words that it holds in memory,
            _tell("merge", 0)  # and this makes it forget its copy of the structure.


def _read() -> Structure | None:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT v FROM {_TABLE}_config WHERE k = 'version'")
        (version,) = cursor.fetchone()
        cursor.execute(f"SELECT block FROM {_TABLE}_data WHERE id = {_STRUCTURE}")
        return Structure.decode(cursor.fetchone()[0]) if version in _KNOWN_VERSIONS else None


def _drop_empty_levels(structure: Structure) -> None:
    """Deleted words are only dropped by a merge into the top level, even if that is empty.

    That still holds in SQLite 3.54. An empty level is no merge's input or output, so nothing else changes.
    """
    levels = list(structure.levels)
    while levels[-1] == EMPTY:
        levels.pop()
    for place in reversed(range(len(levels))):
        if LEVELS_PILE_UP and len(levels) > MAX_LEVELS and levels[place] == EMPTY:
            del levels[place]
    if levels != structure.levels:
        with connection.cursor() as cursor:
            cursor.execute(
                f"UPDATE {_TABLE}_data SET block = %s WHERE id = {_STRUCTURE} AND block = %s",
                [structure._replace(levels=levels).encode(), structure.encode()],
            )


def _tell(command: str, pages: int | None = None) -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO {_TABLE} ({_TABLE}, rank) VALUES (%s, %s)", [command, pages])
