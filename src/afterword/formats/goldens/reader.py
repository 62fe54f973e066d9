"""Read a golden file, detecting its format from the content."""

import re
from pathlib import PurePath
from typing import Any

from afterword.core.errors import InputError
from afterword.core.golden.imported import GoldenFileNote, Imported
from afterword.formats.goldens import adk, columns
from afterword.formats.goldens.ces import read_ces
from afterword.formats.goldens.collector import Collector, Node, TooManyFindingsError
from afterword.formats.goldens.scrapi import read_scrapi
from afterword.formats.goldens.sheet_reader import read_sheets
from afterword.formats.goldens.typed_yaml import load_typed_yaml
from afterword.formats.table.reader import is_workbook
from afterword.formats.text import check_json_size, decode, load_json, split_lines

MAX_GOLDEN_FILE_BYTES = 100_000_000
MAX_YAML_CHARACTERS = 5_000_000

_JSON_LINES = re.compile(r"\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\{")
_STARTS_AS_JSON = re.compile(r'\s*(?:\{|\[\s*[{\]"])')
_YAML_KEY = re.compile(r"^(?:conversations|displayName|display_name|eval_cases):", re.MULTILINE)


def read_goldens(data: bytes, file_name: str) -> Imported:
    """Read the goldens in a file. Bad input never raises: the result lists the problems."""
    found = Collector()
    try:
        _read(data, PurePath(file_name), found)
    except InputError as error:
        found.problems += [
            GoldenFileNote(place=problem.place, message=problem.message) for problem in error.problems
        ]
    except TooManyFindingsError as error:
        found.problems += [GoldenFileNote(message=str(error))]
    return found.result()


def _read(data: bytes, file: PurePath, found: Collector) -> None:
    if len(data) > MAX_GOLDEN_FILE_BYTES:
        raise InputError.at("", f"is larger than the limit of {MAX_GOLDEN_FILE_BYTES // 10**6} MB; split it")
    suffix = file.suffix.lower()
    text = "" if is_workbook(data) or suffix in (".csv", ".tsv") else decode(data)
    if not text.strip():
        read_sheets(data, found)
    elif suffix in (".yaml", ".yml") or _YAML_KEY.search(text):
        if len(text) > MAX_YAML_CHARACTERS:
            raise InputError.at("", "is larger than the limit of 5 MB for YAML; split it, or use JSON")
        _read_document(load_typed_yaml(text, found.notes), file, found)
    elif _JSON_LINES.match(text):
        # The goldens of all lines are held together, so their values are counted together.
        check_json_size(text)
        for number, line in enumerate(map(str.rstrip, split_lines(text)), 1):
            try:
                if line:
                    _read_document(load_json(line, number), file, found, f"line {number}")
            except InputError as error:
                place = error.problems[0].place or f"line {number}"
                found.problems.append(GoldenFileNote(place=place, message=error.problems[0].message))
    elif suffix in (".json", ".jsonl") or _STARTS_AS_JSON.match(text):
        _read_document(load_json(text), file, found)
    else:
        read_sheets(data, found)


def _read_document(value: Any, file: PurePath, found: Collector, path: str = "") -> None:
    root = Node(value, found, path)
    first = next(iter(root), root) if isinstance(value, list) else root
    if "eval_cases" in root:
        adk.read_eval_set(root)
    elif "conversations" in root or "tests" in root:
        read_scrapi(root)
    elif first is not root and "query" in first:
        adk.read_turn_list(root, file.name.partition(".")[0] or file.name)
    elif first is not root and "data" in first:
        adk.read_named_list(root)
    elif "evaluations" in root:
        for item in root["evaluations"]:
            read_ces(item)
    elif any(key in first for key in ("steps", "golden", "scenario")):
        for item in [root] if first is root else root:
            (_read_own if "steps" in item else read_ces)(item)
    else:
        raise InputError.at("", "is not a golden file of Afterword, CX Agent Studio, scrapi or ADK")
    root.note_unread()


def _read_own(golden: Node) -> None:
    """Read Afterword's own format, which `afterword golden convert --to json` prints."""
    steps = [golden.found.step(step.at, step.object() or {}) for step in golden["steps"]]
    names = ("display_name", "evaluation_id", "description", "tags", "evaluation_groups", "rules", "scenario")
    golden.found.golden(golden.at, {name: golden[name].take() for name in (*names, *columns.JSON)}, steps)
