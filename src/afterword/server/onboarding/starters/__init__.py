"""Rubrics to start a new agent with."""

from functools import cache
from importlib.resources import files
from typing import Any

from afterword.formats.text import load_yaml


@cache
def starters() -> dict[str, dict[str, Any]]:
    """Each is a rubric with a `title` and an `about`."""
    names = ("support", "sales", "assistant")
    return {name: load_yaml((files(__name__) / f"{name}.yaml").read_text(encoding="utf-8")) for name in names}
