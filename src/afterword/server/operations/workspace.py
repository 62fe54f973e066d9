"""A private folder for a snapshot while it is worked on."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

_PREFIX = ".afterword-snapshot-"


@contextmanager
def workspace(parent: Path) -> Iterator[Path]:
    """Also clears away those of commands that were killed: they hold conversations that nothing erases."""
    for lock in parent.glob(f"{_PREFIX}*/lock"):
        with suppress(OSError), FileLock(lock, blocking=False):  # `Timeout` is an OSError.
            shutil.rmtree(lock.parent)
    with TemporaryDirectory(prefix=_PREFIX, dir=parent) as name, FileLock(Path(name, "lock")):
        yield Path(name)
