"""What the commands that use the database share."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from afterword.cli import console
from afterword.settings import load_settings


def open_database() -> None:
    from afterword.server.bootstrap import open_installation

    with console.bad_input_exits():
        open_installation(load_settings())


@contextmanager
def working() -> Iterator[None]:
    """Carries out jobs until Ctrl-C or SIGTERM ends the block, and then lets running ones finish."""
    from afterword.server.judges import pool
    from afterword.server.worker.runtime import running_worker

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), console.progress_bar() as bar, running_worker():
        pool.progress_listeners.append(console.ByteProgress(bar))
        yield
