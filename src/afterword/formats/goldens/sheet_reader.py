"""Read goldens from a spreadsheet in CX Agent Studio's layout."""

import difflib
from dataclasses import dataclass, field

from pydantic import TypeAdapter, ValidationError

from afterword.core.golden import GoldenStep
from afterword.core.golden.imported import GoldenFileNote
from afterword.core.golden.step import TurnIndex
from afterword.core.text import shorten
from afterword.formats.goldens import columns
from afterword.formats.goldens.collector import Collector
from afterword.formats.table.reader import QuotingError, Row, Table, read_tables

_TURN_INDEX: TypeAdapter[int] = TypeAdapter(TurnIndex)
_OF_THE_GOLDEN = {"display_name", *columns.METADATA, *columns.RULES, *columns.SCENARIO, *columns.JSON}


@dataclass
class _Draft:
    at: GoldenFileNote
    cells: dict[str, str]
    steps: list[GoldenStep | None] = field(default_factory=list)
    turn: int = 0


def read_sheets(data: bytes, found: Collector) -> None:
    tables = read_tables(data, columns.ALL, spaced=True)
    with_goldens = [table for table in tables if set(table.columns) & set(columns.REQUIRED)] or tables[:1]
    for table in tables:
        sheet = GoldenFileNote(place=f"sheet {table.sheet}" if len(tables) > 1 else "")
        if table not in with_goldens:
            found.notes.append(sheet.saying("was not imported, since it has no header of goldens"))
        elif names := _header(table, sheet.model_copy(update={"row": table.header.number}), found):
            _read_rows(table, names, sheet.place, found)


def _header(table: Table, at: GoldenFileNote, found: Collector) -> list[str] | None:
    """Return each column's key, or "" for an ignored column. Return None if a required column is missing."""
    keys = table.columns
    missing = [name for name in columns.REQUIRED if name not in keys]
    for name in missing:
        found.problem(at, name, "is missing from the header", "Add it, or start from the template.")
    if missing:
        return None
    names = []
    absent = [name for name in columns.ALL if name not in keys]
    for key, heading in zip(keys, table.header.cells, strict=True):
        if key in columns.ALL and key in names:
            found.problem(at, key, "is in the header twice", "Merge the two columns.")
        elif key and key not in columns.ALL:
            heading = shorten(heading, 60)
            if close := difflib.get_close_matches(key, absent, n=1, cutoff=0.8):
                found.problem(at, heading, "is not a column", f"Rename it to {close[0]}.")
            else:
                found.notes.append(at.saying("was not imported, since it is not a column", column=heading))
        names.append(key if key in columns.ALL else "")
    return names


def _read_rows(table: Table, names: list[str], place: str, found: Collector) -> None:
    draft: _Draft | None = None
    headed = [bool(cell.strip()) for cell in table.header.cells]
    try:
        for row in table.rows:
            at = GoldenFileNote(place=place, row=row.number)
            cells = {
                name: cell for name, cell in zip(names, row.cells, strict=False) if name and cell.strip()
            }
            if cells.get("skip", "").strip().upper() == "FALSE":  # A column of tick boxes fills every row.
                del cells["skip"]
            _refuse_stray_cells(row, headed, at, found)
            if "display_name" in cells:
                _finish(draft, found)
                draft = _Draft(at, {name: cell for name, cell in cells.items() if name in _OF_THE_GOLDEN})
            elif cells:
                if draft is None:
                    found.problem(at, "display_name", "is empty, but the first row starts a golden")
                    draft = _Draft(at, {})
                for name in (name for name in cells if name in _OF_THE_GOLDEN):
                    found.problem(at, name, "is on a conversation row", "Move it to the golden's first row.")
            if draft and (step := {name: cell for name, cell in cells.items() if name not in _OF_THE_GOLDEN}):
                _add_step(draft, step, at, found)
    except QuotingError as error:
        found.problem(GoldenFileNote(row=error.row), "", error.fault, error.remedy)
        return
    _finish(draft, found)


def _refuse_stray_cells(row: Row, headed: list[bool], at: GoldenFileNote, found: Collector) -> None:
    for index, cell in enumerate(row.cells):
        if cell.strip() and not (index < len(headed) and headed[index]):
            remedy = "Put a cell that holds commas in quotes, or give the column a heading."
            found.problem(at, f"column {index + 1}", f"holds “{shorten(cell, 40)}” under no heading", remedy)
            return


def _add_step(draft: _Draft, cells: dict[str, str], at: GoldenFileNote, found: Collector) -> None:
    step = found.step(at, cells)
    try:
        turn = step.turn_index if step else _TURN_INDEX.validate_python(cells.get("turn_index"))
    except ValidationError:
        turn = draft.turn
    if not draft.steps and turn > 1:
        found.problem(at, "turn_index", f"is {turn}, but a golden starts at 1")
        step = None
    elif turn < draft.turn:
        remedy = "Put the rows in order, or give this row a display_name if it starts a golden."
        found.problem(at, "turn_index", f"goes back from {draft.turn} to {turn}", remedy)
        step = None
    draft.turn = turn
    draft.steps.append(step)


def _finish(draft: _Draft | None, found: Collector) -> None:
    if not draft or not draft.cells:
        return
    cells = draft.cells
    rules = {name: cells.pop(name) for name in columns.RULES if name in cells}
    scenario = {name.removeprefix("scenario_"): cells.pop(name) for name in columns.SCENARIO if name in cells}
    found.golden(draft.at, {**cells, "rules": rules, "scenario": scenario or None}, draft.steps)
