"""Read the command line's options for a target, and report mistakes by the option's name."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from afterword.cli.inputs import read_text
from afterword.core.errors import InputError, Problem, errors_within
from afterword.formats.text import load_json
from afterword.replay.targets.settings import KINDS_WITH


def split_target(target: str) -> tuple[str, str]:
    """Split `KIND:URL`. A web address with no kind before it is an `http` target."""
    if target.lower().startswith(("http://", "https://")):
        return "http", target
    kind, _, address = target.partition(":")
    return kind, address


def read_template(given: str | None) -> Any:
    """Read `--request`, which is JSON or the name of a file of it."""
    if given is None:
        return None
    is_json = given.lstrip().startswith(("{", "["))
    text = given if is_json else read_text(Path(given))
    with errors_within("--request" if is_json else given):
        return load_json(text)


@contextmanager
def errors_at_options() -> Iterator[None]:
    """Place each problem at the option of its setting, or else at `--target`."""
    try:
        yield
    except InputError as error:
        placed = (
            Problem(f"--{p.place.replace('_', '-')}", p.message)
            if p.place in KINDS_WITH
            else p.within("--target")
            for p in error.problems
        )
        raise InputError(*placed) from None
