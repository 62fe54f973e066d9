"""FTS5 only marks words as deleted. They leave its index when all its segments are merged into one.

Its own `secure-delete` needs SQLite 3.42, and would slow every append down.
"""

from collections.abc import Iterator
from itertools import islice

from django.db import connection, transaction

from afterword.server.conversations.models import Terms

PAGES_A_STEP = 500
MAX_LEVELS = 24

_TABLE = Terms._meta.db_table
_STRUCTURE = 10  # The row of `_data` that lists the levels: see "Structure Record Format" in FTS5's manual.
_EMPTY = [0, 0]


@transaction.atomic
def begin() -> bool:
    """Tells whether steps remain."""
    # A lone segment is never merged, though it may still name deleted words. So add one.
    for change in (Terms(0, "0").save, Terms.objects.filter(rowid=0).delete):
        with transaction.atomic():  # The savepoint makes FTS5 write out what it holds in memory.
            change()
    _drop_empty_levels()
    return step(-PAGES_A_STEP)


@transaction.atomic
def step(pages: int = 0) -> bool:
    """Short, so that other writers get their turns. Tells whether more remain."""
    with connection.cursor() as cursor:
        for work in (pages or PAGES_A_STEP, 1):
            before = connection.connection.total_changes
            cursor.execute(f"INSERT INTO {_TABLE} ({_TABLE}, rank) VALUES ('merge', %s)", [work])
        return bool(connection.connection.total_changes - before > 1)


def _drop_empty_levels() -> None:
    """Deleted words are only dropped by a merge into the top level, even if that is empty.

    Each full merge also adds two levels, and at 2,000 SQLite 3.40 takes the index for corrupt.
    """
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT block FROM {_TABLE}_data WHERE id = {_STRUCTURE}")
        (record,) = cursor.fetchone()
        cookie, numbers = record[:4], _decode(record[4:])
        count, *totals = islice(numbers, 3)
        levels = []
        for _ in range(count):
            merging, segments = islice(numbers, 2)
            levels.append([merging, segments, *islice(numbers, 3 * segments)])
        while levels and levels[-1] == _EMPTY:
            levels.pop()
        for place in reversed(range(len(levels))):
            if len(levels) > MAX_LEVELS and levels[place] == _EMPTY:
                del levels[place]
        if len(levels) < count:
            kept = [len(levels), *totals, *(number for level in levels for number in level)]
            record = cookie + b"".join(map(_encode, kept))
            cursor.execute(f"UPDATE {_TABLE}_data SET block = %s WHERE id = {_STRUCTURE}", [record])


def _decode(varints: bytes) -> Iterator[int]:
    number = 0
    for byte in varints:
        number = number << 7 | byte & 0x7F
        if byte < 0x80:
            yield number
            number = 0


def _encode(number: int) -> bytes:
    shifts = reversed(range(0, number.bit_length() or 1, 7))
    return bytes(number >> shift & 0x7F | (0x80 if shift else 0) for shift in shifts)
