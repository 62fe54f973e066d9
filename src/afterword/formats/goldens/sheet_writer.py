"""Write goldens as CSV, either in full or limited to what CX Agent Studio's format holds."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.resources import files
from typing import Any

from afterword.core.golden import ANY_AGENT, Action, Golden
from afterword.core.golden.imported import GoldenFileNote
from afterword.formats.goldens import columns
from afterword.formats.table.writer import csv_lines, is_guarded

_Row = dict[str, Any]


def template_csv() -> str:
    return (files(__package__) / "template.csv").read_text(encoding="utf-8").replace("\n", "\r\n")


def write_csv(goldens: Sequence[Golden]) -> str:
    """Write CSV that reads back as the same goldens. Afterword's own columns appear only if they are used."""
    rows = [row for golden in goldens for row in _rows(golden)]
    used = {name for row in rows for name in row}
    return _csv([*columns.GOOGLE, *(name for name in columns.OWN if name in used)], rows)


def write_google_csv(goldens: Sequence[Golden]) -> tuple[str, list[GoldenFileNote]]:
    """Return CSV for CX Agent Studio, and notes on everything that was left out or changed."""
    rows, notes = [], []
    for golden in goldens:
        losses: Counter[str] = Counter()
        first, *steps = _rows(golden)
        unfit = "scenarios" if golden.scenario else "recorded conversations" if golden.recording else ""
        kept = [] if unfit else [row for step in steps if (row := _for_google(step, losses))]
        if kept:
            losses.update(f"the rule {name} was left out" for name in columns.RULES if name in first)
            losses.update(f"the criterion “{criterion.name}” was left out" for criterion in golden.criteria)
            losses.update(
                f"{name} got an apostrophe, so that it cannot run as a formula"
                for row in (first, *kept)
                for name in columns.GOOGLE
                if is_guarded(_cell(row.get(name)))
            )
            earliest = kept[0]["turn_index"]
            rows += [first, *(row | {"turn_index": row["turn_index"] - earliest + 1} for row in kept)]
        else:
            losses[f"was left out: the format has no {unfit or 'such steps'}"] = 1
        notes += [
            GoldenFileNote(
                place=golden.display_name, message=loss + (f" ({count} times)" if count > 1 else "")
            )
            for loss, count in losses.items()
        ]
    return _csv(columns.GOOGLE, rows), notes


def _for_google(step: _Row, losses: Counter[str]) -> _Row | None:
    action = step["action_type"]
    if action == Action.INPUT_EVENT:
        losses[f"{action} became INPUT_TEXT"] += 1
        return step | {
            "action_type": Action.INPUT_TEXT,
            "text_content": f"<event>{step['event_name']}</event>",
        }
    if action not in columns.GOOGLE_ACTIONS or "skip" in step:
        losses[f"{'a skipped ' if 'skip' in step else ''}{action} was left out"] += 1
        return None
    if "text_match" in step:
        losses["text_match was left out"] += 1
    if step.get("response_agent") == ANY_AGENT:
        losses[f"response_agent is {ANY_AGENT}, where CX Agent Studio needs an agent's name"] += 1
    if action == Action.EXPECTATION_TOOL_RESPONSE and step.pop("tool_response_json", None) is not None:
        losses["the content of an expected tool response was left out"] += 1
    return step


def _rows(golden: Golden) -> Iterator[_Row]:
    first = golden.to_json()
    steps = first.pop("steps")
    scenario = {f"scenario_{name}": value for name, value in first.pop("scenario", {}).items()}
    yield first | first.pop("rules", {}) | scenario
    yield from steps


def _csv(header: list[str], rows: list[_Row]) -> str:
    return "".join(csv_lines([header, *([_cell(row.get(name)) for name in header] for row in rows)]))


def _cell(value: Any) -> Any:
    match value:
        case dict() | [dict(), *_]:
            return json.dumps(value, ensure_ascii=False)
        case list():
            return ";".join(value)
        case True:
            return "TRUE"
    return value
