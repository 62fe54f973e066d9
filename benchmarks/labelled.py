"""Argument types for labelled data, which is not in the repository. They say where to get what is missing."""

from argparse import ArgumentTypeError
from pathlib import Path

_ADVICE = "The labelled data is not in this repository. benchmarks/README.md says where it comes from."


def file(written):
    if not Path(written).is_file():
        raise ArgumentTypeError(f"{written} is not a file. {_ADVICE}")
    return Path(written)


def folder(*sets):
    """Return the type of a folder that holds these sets, or any set if none is named."""

    def read(written):
        for name in sets:
            file(Path(written, f"{name}.jsonl"))
        if not any(Path(written).glob("*.jsonl")):
            raise ArgumentTypeError(f"{written} has no .jsonl file. {_ADVICE}")
        return Path(written)

    return read
