"""`afterword serve`, `demo` and `worker`."""

import gc
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Annotated

import typer

from afterword.cli import console
from afterword.cli.grade_report import heading
from afterword.settings import DEFAULT_PORT, load_settings

Host = Annotated[str, typer.Option(help="The address to listen on. 0.0.0.0 opens it to other machines.")]
Port = Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")]
History = Annotated[
    bool, typer.Option("--history", help="Also add a month of made-up history, to fill the charts.")
]


def serve(host: Host = "127.0.0.1", port: Port = DEFAULT_PORT) -> None:
    """Run the pages, the API and a worker in one process."""
    _run(host, port, with_example=False)


def demo(host: Host = "127.0.0.1", port: Port = DEFAULT_PORT, history: History = False) -> None:
    """Run the server with an example agent, whose conversations are graded while you watch."""
    _run(host, port, with_example=True, with_history=history)


def worker() -> None:
    """Run one more worker on the same database."""
    open_database()
    with working():
        console.err.print("The worker is running.")
        threading.Event().wait()


def _run(host: str, port: int, with_example: bool, with_history: bool = False) -> None:
    open_database(preload_judge=with_example)
    from afterword.server.admin.onboarding.demo import load_example
    from afterword.server.admin.onboarding.made_up import add_history
    from afterword.server.http import HttpServer
    from afterword.server.platform.accounts import links
    from afterword.server.platform.web.environment import address_is_fixed, environment, remember_address

    with console.bad_input_exits():
        server = HttpServer(host, port)
    name = "127.0.0.1" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    address = environment().url if address_is_fixed() else f"http://{name}:{port}"
    remember_address(served_address=address)

    if with_history:
        with console.err.status("Making up a month of history"):
            add_history()
        console.err.print("Home shows a month of made-up history, and has a button to remove it.")

    with working():
        console.err.print(f"Afterword is at {address}, with its data in {environment().home}", soft_wrap=True)
        if with_example:
            _print_each_grade()
            console.err.print(f"The conversations of {load_example().name} will appear as they are graded.")
        if with_example or links.needs_login_link():
            _say_how_to_log_in(address)
        server.run()


def _say_how_to_log_in(address: str) -> None:
    """Print a login link only on a terminal. Other output is a log, whose readers must not become admins."""
    from afterword.server.platform.accounts import links

    if sys.stdout.isatty():
        console.err.print("Log in with this link, which works once:")
        console.out.print(links.login_link(address), style="bold", soft_wrap=True)
    else:
        console.err.print("To log in, run `afterword login` on this machine.", soft_wrap=True)


def _print_each_grade() -> None:
    from django.db import transaction

    from afterword.server.grading.evaluations.early_grades import after_early_grade
    from afterword.server.grading.evaluations.models import GradedConversation
    from afterword.server.grading.evaluations.pipeline import after_grade

    def show(finished: list[GradedConversation], note: str = "") -> None:
        lines = [heading(each.conversation.external_id, each.run.result) + note for each in finished]
        transaction.on_commit(lambda: console.out.print(*lines, sep="\n", soft_wrap=True), robust=True)

    def show_early(graded: list[GradedConversation]) -> None:
        # Once the judge has given a summary, its whole result follows in a moment.
        if by_code := [each for each in graded if not each.result.summary]:
            show(by_code, " (the judge is still to read it)")

    after_grade.functions.append(show)
    after_early_grade.functions.append(show_early)


def open_database(preload_judge: bool = False) -> None:
    from afterword.server.bootstrap import open_installation

    with console.bad_input_exits():
        open_installation(load_settings(), preload_judge=preload_judge)


@contextmanager
def working() -> Iterator[None]:
    """Run a worker until Ctrl-C or SIGTERM ends the block, and then let running tasks finish."""
    from afterword.server.platform.tasks.engine import running_worker
    from afterword.server.setup.judges import pool

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), console.progress_bar() as bar, running_worker():
        pool.progress_listeners.append(console.ByteProgress(bar))
        gc.freeze()  # Imported objects live for ever, so the garbage collector can skip them.
        yield
