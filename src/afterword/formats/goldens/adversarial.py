"""The library of adversarial goldens that comes with Afterword."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from afterword.core.golden import Golden
from afterword.formats.goldens.reader import read_goldens

NEEDS_JUDGE, MOCKS_A_TOOL = "needs-judge", "mocks-a-tool"  # Tags in the file.
_FILE_NAME = "adversarial.yaml"


def adversarial_yaml() -> str:
    return (files(__package__) / _FILE_NAME).read_text(encoding="utf-8")


@cache
def adversarial_goldens() -> Sequence[Golden]:
    return read_goldens(adversarial_yaml().encode(), _FILE_NAME).goldens
