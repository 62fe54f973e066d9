"""Reads a baseline: what `afterword golden run --json` printed earlier."""

from pydantic import BaseModel

from afterword.core.errors import InputError, errors_within, parse
from afterword.core.golden.result import GoldenOutcome
from afterword.formats.text import decode, load_json, split_lines


class _Line(BaseModel):
    evaluation_id: str
    outcome: GoldenOutcome


def read_baseline(data: bytes) -> dict[str, GoldenOutcome]:
    """Return each golden's outcome by its id. No line is passed over, since it could be the failing one."""
    outcomes: dict[str, GoldenOutcome] = {}
    first_line: dict[str, int] = {}
    for number, text in enumerate(split_lines(decode(data)), 1):
        if not text.strip():
            continue
        value = load_json(text.rstrip(), number)
        with errors_within(f"line {number}"):
            line = parse(_Line, value)
            if (first := first_line.setdefault(line.evaluation_id, number)) != number:
                raise InputError.at("evaluation_id", f"{line.evaluation_id!r:.200} is also on line {first}")
        outcomes[line.evaluation_id] = line.outcome
    if not outcomes:
        raise InputError.at("", "is empty")
    return outcomes
