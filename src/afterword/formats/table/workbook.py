"""The cells of an .xlsx workbook, as text."""

import io
import re
import warnings
import zipfile
from contextlib import closing
from datetime import datetime, time
from typing import Any

from afterword.core.errors import InputError, Problem, TooLargeError
from afterword.formats.table.numbers import with_its_unit

MAX_UNPACKED_BYTES = 200_000_000
MAX_CELLS = 20_000_000

_CELLS_OF_A_ROW = 10  # The least that a row counts as, since an empty one costs memory too.
_ESCAPED = re.compile("_x(00[01][0-9A-F])_")  # How a workbook holds a carriage return.


def read_sheets(data: bytes) -> dict[str, list[list[str]]]:
    """Every visible sheet by name, from its first row on."""
    # openpyxl streams rows, so a stray cell at the far corner of a sheet costs no memory.
    import openpyxl

    try:
        _refuse_if_huge(data)
        # It warns of styles and extensions that it would lose on saving, and nothing is saved here.
        with (
            warnings.catch_warnings(action="ignore"),
            closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as book,
        ):
            sheets: dict[str, list[list[str]]] = {}
            cells = 0
            for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
                sheet.reset_dimensions()  # Some programs state a size smaller than the sheet's.
                rows = sheets[sheet.title] = []
                for row in sheet.iter_rows():
                    if (cells := cells + max(len(row), _CELLS_OF_A_ROW)) > MAX_CELLS:
                        raise TooLargeError(Problem("", f"has more than {MAX_CELLS:,} cells; split it"))
                    rows.append([_text(cell) for cell in row])
            return sheets
    except InputError:
        raise
    except Exception:  # A damaged workbook fails in whichever layer meets the damage.
        raise InputError.at("", "is not a readable .xlsx workbook; save it again as .xlsx or CSV") from None


def _refuse_if_huge(data: bytes) -> None:
    # zipfile never unpacks more of a member than its stated size.
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            limit = MAX_UNPACKED_BYTES // 1_000_000
            raise TooLargeError(Problem("", f"unpacks to more than the limit of {limit} MB; split it"))


def _text(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case str():
            return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), value)
        case bool():
            return str(value).upper()
        case int() | float() if shown := with_its_unit(value, cell.number_format):
            return shown
        case float():
            return f"{value:.15g}"  # The digits that a spreadsheet shows.
        case datetime():
            return value.date().isoformat() if value.time() == time() else value.isoformat()
    return str(value)
