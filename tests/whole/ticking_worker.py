"""A worker with one more chore, which prints a line every second."""

import threading

from afterword.cli.server import open_database, working

open_database()

from afterword.server.worker import jobs  # noqa: E402


@jobs.every("* * * * * *")
def tick():
    print("tick", flush=True)


with working():
    threading.Event().wait()
