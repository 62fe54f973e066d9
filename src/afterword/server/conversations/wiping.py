"""What SQLite's files keep of deleted rows, even with `secure_delete`.

The write-ahead log has earlier states of pages. And a page whose rows were rearranged keeps old copies of
them in the gap between its pointers and its cells. VACUUM would clear those, but stops every writer for as
long as it takes to copy the whole database. So the gaps, which SQLite never reads, are zeroed in place.
"""

import os
import sqlite3
import struct
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from io import FileIO
from pathlib import Path
from threading import Lock

from afterword.server.sqlite.base import writing

BYTES_A_STEP = 2**24
PATIENCE_SECONDS = 0.2  # With a reader. Writers wait meanwhile.

# By a b-tree page's first byte. Other pages start with a page number, and so with less than 2,
_HEADER_BYTES = {2: 12, 5: 12, 10: 8, 13: 8}
_MAX_PAGES = 2**25  # up to here, which is 137 GB.
_MAGIC = b"SQLite format 3\0"

_seeking = Lock()


class InUseError(Exception):
    """Someone still reads the database as it was, or is writing to it."""


class UnknownFormatError(Exception):
    """Nothing was written."""


def empty_the_log(path: Path) -> None:
    with _alone(path):
        pass


def steps(path: Path) -> range:
    """The byte at which each starts. The last first, as SQLite moves pages down into room that was freed."""
    return range(0, path.stat().st_size, BYTES_A_STEP)[::-1]


def wipe(path: Path, start: int) -> None:
    with _seeking:
        if any(_stale_gaps(path, start)):  # Only a hint: others may be writing.
            with _alone(path) as database:
                file = _file(path)
                for offset, length in list(_stale_gaps(path, start)):
                    file.seek(offset)
                    file.write(bytes(length))
                os.fsync(file.fileno())
                # A write makes every connection drop the pages that it has cached, gaps and all.
                (version,) = database.execute("PRAGMA user_version").fetchone()
                database.execute(f"PRAGMA user_version = {version}")


@contextmanager
def _alone(path: Path) -> Iterator[sqlite3.Connection]:
    """Holds the write lock while the log is empty: the file is then the whole database, and cannot change."""
    with writing, closing(sqlite3.connect(path, PATIENCE_SECONDS, isolation_level=None)) as database:
        try:
            (busy, *_) = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            database.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise InUseError from None
            raise
        if busy or Path(f"{path}-wal").stat().st_size:
            raise InUseError
        yield database
        database.execute("COMMIT")


def _stale_gaps(path: Path, start: int) -> Iterator[tuple[int, int]]:
    """The offset and length of each gap that holds anything."""
    size, pages = _page_size(path), _read(path, start, BYTES_A_STEP)
    for page in range(0, len(pages) - size + 1, size):
        if header := _HEADER_BYTES.get(pages[page]):  # Not the first page, which has only the schema.
            cells, content = struct.unpack_from(">HH", pages, page + 3)
            content = content or 2**16
            first, end = page + header + 2 * cells, page + content
            if content <= size and pages.count(0, first, end) < end - first:
                # A damaged page may have cells there, which could still be recovered.
                pointers = struct.unpack_from(f">{cells}H", pages, page + header)
                if all(content <= pointer < size for pointer in pointers):
                    yield start + first, end - first


def _page_size(path: Path) -> int:
    """See "The Database Header" in SQLite's file format."""
    magic, size, *versions, reserved, pointer_maps = struct.unpack(">16sHBBB31xI", _read(path, 0, 56))
    size = 2**16 if size == 1 else int(size)
    for is_so, problem in [
        (magic != _MAGIC or versions != [2, 2], "is not in SQLite 3's format with a write-ahead log"),
        (reserved, "has room for a checksum or a cipher in each page"),
        (pointer_maps, "has auto_vacuum on"),
        (path.stat().st_size >= _MAX_PAGES * size, "has too many pages to tell their kinds apart"),
    ]:
        if is_so:
            raise UnknownFormatError(f"{path} cannot be scrubbed: it {problem}.")
    return size


def _read(path: Path, start: int, length: int) -> bytes:
    file = _file(path)
    file.seek(start)
    return file.read(length)


def _file(path: Path) -> FileIO:
    return _opened(path, path.stat().st_ino)  # Never a file that has since been moved away.


@cache
def _opened(path: Path, inode: int) -> FileIO:
    """Never closed: that would release every lock that SQLite holds on the file in this process."""
    return FileIO(os.open(path, os.O_RDWR | getattr(os, "O_BINARY", 0)), "r+", closefd=False)
