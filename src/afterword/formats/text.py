"""Bytes to text, and text to data, with errors that name the line."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import chardet
import yaml

from afterword.core.errors import InputError

# What editors and spreadsheets save: Unicode, and the code pages of Windows and of Excel on a Mac.
_ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman", "gb18030"),
    *(f"cp{page}" for page in (874, 932, 949, 950, *range(1250, 1259))),
]


def decode(data: bytes) -> str:
    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, no_match_encoding=None
    )
    try:
        return data.decode(found["encoding"] or "utf-8")
    except UnicodeDecodeError:
        raise InputError.at("", "is not a text file, or is cut short; save it again as UTF-8") from None


def load_json(source: str | bytes, first_line: int = 1) -> Any:
    try:
        return json.loads(source)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno + first_line - 1}, column {error.colno}"
        raise InputError.at(place, f"is not valid JSON ({error.msg.removesuffix(' at')})") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + first_line
        raise InputError.at(f"line {line}", "is not UTF-8, which JSON must be") from None
    except RecursionError:
        raise InputError.at(f"line {first_line}", "is nested too deeply") from None
    except ValueError:
        raise InputError.at(f"line {first_line}", "holds a number that is too long") from None


class _TextLoader(yaml.SafeLoader):
    """Leaves `No`, `007` and `1.10` as text, and refuses a repeated key rather than losing the first."""

    yaml_implicit_resolvers = {
        first: [resolver for resolver in resolvers if resolver[0].endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                raise InputError.at(f"line {key.start_mark.line + 1}", f"the key {key.value!r} appears twice")
            seen.add(key.value)
        return super().construct_mapping(node, deep)


def load_yaml(text: str) -> Any:
    with yaml_errors_explained(OverflowError):
        return yaml.load(text, _TextLoader)


@contextmanager
def yaml_errors_explained(also: type[Exception]) -> Iterator[None]:
    """`also` is what the loader's own constructors raise for a bad value."""
    try:
        yield
    except yaml.MarkedYAMLError as error:
        place = f"line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError.at(place, f"is not valid YAML ({error.problem})") from None
    except (yaml.YAMLError, ValueError, also) as error:
        raise InputError.at("", f"is not valid YAML ({str(error).splitlines()[0]})") from None
    except RecursionError:
        raise InputError.at("", "is nested too deeply") from None
