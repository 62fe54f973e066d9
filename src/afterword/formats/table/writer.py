"""CSV whose text cannot run as a formula, yet reads back the same."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

# Text that already starts with apostrophes gets one more, so that reading can always take one away.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@＝＋－＠]|[\t\r])")


def csv_lines(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """One string a row, ending in CRLF. Excel needs them encoded as `utf-8-sig`."""
    for row in rows:
        line = io.StringIO()
        csv.writer(line).writerow(map(_guarded, row))
        yield line.getvalue()


def is_guarded(cell: object) -> bool:
    return isinstance(cell, str) and bool(_FORMULA.match(cell))


def _guarded(cell: object) -> object:
    return f"'{cell}" if is_guarded(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
