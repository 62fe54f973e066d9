"""Write YAML that is easy to review, and that every YAML reader gives back unchanged."""

import re
import sys
from typing import Any

import yaml

from afterword.formats.goldens.typed_yaml import TypedLoader

_TYPED = TypedLoader("")
# Text that must be escaped: characters that readers take for line breaks or drop, and empty final lines.
_NEEDS_ESCAPES = re.compile(r"[\x85\u2028\u2029\ufeff]|(?:\A|\n)\n\Z")


class _Dumper(yaml.SafeDumper):
    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        """Quote or tag a value on whose type standard YAML and our own reader disagree, such as `No`."""
        tag = super().resolve(kind, value, implicit)  # type: ignore[no-untyped-call]
        return tag if tag == _TYPED.resolve(kind, value, implicit) else "ambiguous"  # type: ignore[no-untyped-call]

    def ignore_aliases(self, data: Any) -> bool:
        return True


def _text(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    style = '"' if _NEEDS_ESCAPES.search(text) else "|" if "\n" in text else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _text)


def write_yaml(data: Any) -> str:
    # Lines are not wrapped, so that changing a word changes one line of a diff.
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=sys.maxsize)
