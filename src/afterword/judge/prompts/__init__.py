"""Prompts, kept as text files so that they can be read as the model reads them."""

from functools import cache
from importlib.resources import files


@cache
def _template(name: str) -> str:
    return (files(__name__) / f"{name}.txt").read_text(encoding="utf-8").strip()


def prompt(name: str, /, **values: object) -> str:
    return _template(name).format(**values)
