"""YAML with JSON's types: `100` and `true` are a number and a boolean, but `No`, `007` and dates are text."""

import re
from contextlib import suppress
from typing import Any

import yaml

from afterword.core.errors import InputError
from afterword.core.golden.imported import GoldenFileNote
from afterword.core.text import MAX_NESTING
from afterword.formats.text import BoundedLoader, yaml_errors_explained


class _Decimal(float):
    """A float that remembers its spelling, so that `1.10` does not become `1.1` when it is read as text."""

    as_written: str


class TypedLoader(BoundedLoader):
    max_values = 1_000_000
    max_expanded_characters = 20_000_000


def _decimal(loader: TypedLoader, node: Any) -> _Decimal:
    number = _Decimal(node.value)
    number.as_written = node.value
    return number


_TAG = "tag:yaml.org,2002:"
_INTEGER = r"-?(?:0|[1-9][0-9]{0,30})"
for _kind, _pattern in {"bool": "(?i:true|false)", "int": _INTEGER, "float": rf"{_INTEGER}\.[0-9]+"}.items():
    TypedLoader.add_implicit_resolver(_TAG + _kind, re.compile(_pattern + "$"), None)
TypedLoader.add_constructor(_TAG + "float", _decimal)
for _kind in ("binary", "set", "timestamp", "omap", "pairs"):  # JSON has none of these.
    del TypedLoader.yaml_constructors[_TAG + _kind]


def load_typed_yaml(text: str, notes: list[GoldenFileNote]) -> Any:
    with yaml_errors_explained(KeyError):
        _refuse_countless_values_early(text)
        loader = TypedLoader(text)
        if (root := loader.get_single_node()) is None:
            return None
        _note_repeated_keys(root, set(), notes)
        return loader.construct_document(root)


def _refuse_countless_values_early(text: str) -> None:
    """Check the limits with libyaml, which takes a second where the Python loader takes half a minute.

    libyaml does not do the loading, because it rejects some valid files, such as JSON with an escaped emoji.
    """
    values = depth = 0
    with suppress(yaml.YAMLError):  # The loader will report the error.
        for event in yaml.parse(text, yaml.CSafeLoader):
            values += isinstance(event, yaml.NodeEvent)
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if values > TypedLoader.max_values:
                raise InputError.at("", f"is past the limit of {TypedLoader.max_values:,} values for YAML")
            if depth > 2 * MAX_NESTING:  # libyaml slows down with each level.
                raise InputError.at("", "is nested too deeply")


def _note_repeated_keys(node: yaml.Node, seen: set[int], notes: list[GoldenFileNote]) -> None:
    """Note repeated keys, of which the last wins, as in scrapi.

    `seen` stops an alias from being noted twice.
    """
    if isinstance(node, yaml.ScalarNode) or id(node) in seen:
        return
    seen.add(id(node))
    children = node.value
    if isinstance(node, yaml.MappingNode):
        children = [child for pair in node.value for child in pair]
        keys = [key for key, _ in node.value if isinstance(key, yaml.ScalarNode)]
        last = {key.value: key for key in keys}
        for key in (key for key in keys if last[key.value] is not key):
            message = f"was not imported, since {key.value} appears again below"
            notes.append(GoldenFileNote(place=f"line {key.start_mark.line + 1}", message=message))
    for child in children:
        _note_repeated_keys(child, seen, notes)
