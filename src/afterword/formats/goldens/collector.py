"""Build goldens from any format, and collect the file's mistakes and the values that were never read."""

import difflib
import re
from collections.abc import Iterator
from typing import Any, TypeVar

from pydantic import BaseModel

from afterword.core.checks.expressions import refuse_invalid_checks
from afterword.core.errors import InputError, parse
from afterword.core.golden import Action, Golden, GoldenStep
from afterword.core.golden.imported import GoldenFileNote, Imported
from afterword.core.golden.step import COLUMNS
from afterword.core.golden.turns import turns_of
from afterword.core.rubric import Rubric
from afterword.core.text import shorten
from afterword.formats.goldens.columns import REMEDIES
from afterword.formats.table.reader import column_key

Model = TypeVar("Model", bound=BaseModel)

MAX_PROBLEMS = 1_000
MAX_NOTES = 200_000

# This replaces invalid steps, so that the rest of their golden is still validated.
_STAND_IN = GoldenStep(turn_index=1, action_type=Action.INPUT_TEXT, text_content="…")


class TooManyFindingsError(Exception):
    """Ends the reading of a file. The message says why."""


class _Findings(list[GoldenFileNote]):
    """A list with a limit, because a file can hold a mistake in every three bytes."""

    def __init__(self, limit: int, name: str) -> None:
        self._limit, self._name = limit, name

    def append(self, finding: GoldenFileNote) -> None:
        if len(self) >= self._limit:
            raise TooManyFindingsError(f"has more than {self._limit:,} {self._name}; the rest was not read")
        super().append(finding)


class Collector:
    def __init__(self) -> None:
        self.problems: list[GoldenFileNote] = _Findings(MAX_PROBLEMS, "mistakes")
        self.notes: list[GoldenFileNote] = _Findings(MAX_NOTES, "parts that would not be imported")
        self._goldens: list[Golden] = []
        self._first_use: dict[tuple[str, str], str] = {}

    def problem(self, at: GoldenFileNote, column: str, message: str, remedy: str = "") -> None:
        field = re.split(r"[.\[]", column)[0]
        remedy = remedy or REMEDIES.get(field, "Correct it, or leave it empty." if at.row else "")
        self.problems.append(at.saying(message, remedy, column))

    def step(self, at: GoldenFileNote, cells: dict[str, Any]) -> GoldenStep | None:
        cells = {name: cell for name, cell in cells.items() if not _is_blank(cell)}
        try:
            action = Action(cells.get("action_type", ""))
        except ValueError:
            self._unknown_action(at, cells.get("action_type"))
            self._parse(GoldenStep, at, cells | {"action_type": Action.INPUT_TEXT}, whole="")
            return None
        required, optional = COLUMNS[action]
        for name in [
            name for name in cells if name not in ("turn_index", "action_type", *required, *optional)
        ]:
            del cells[name]
            if name.endswith("_json"):  # Without it, the golden would check less than was meant.
                own = [column for column in (*required, *optional) if column.endswith("_json")]
                remedy = f"Move it to {own[0]}." if own else "Move it to a row of its own, or clear it."
                self.problem(at, name, f"is not used by {action}", remedy)
            else:
                self.notes.append(at.saying(f"was not imported, since {action} does not use it", column=name))
        missing = [name for name in required if name not in cells]
        for name in missing:
            self.problem(at, name, f"is empty, and {action} needs it")
        return self._parse(GoldenStep, at, cells, whole="" if missing else "text_content")

    def golden(self, at: GoldenFileNote, fields: dict[str, Any], steps: list[GoldenStep | None]) -> None:
        sound = [step for step in steps if step]
        fields = fields | {"steps": sound if len(sound) == len(steps) else [_STAND_IN]}
        golden = self._parse(Golden, at, fields, whole="display_name")
        for column in ("display_name", "evaluation_id"):
            value = getattr(golden, column) if golden else fields.get(column)
            if value and self._is_repeated(at, column, str(value).strip()):
                return
        if golden:
            self._goldens.append(golden)
            if golden.criteria:
                self._compile_checks(at, golden)
            if not golden.scenario:
                self._note_idle_turns(at, golden)

    def result(self) -> Imported:
        if not self.problems and not self._goldens:
            self.problems.append(
                GoldenFileNote(message="holds no goldens", remedy="Start from the template.")
            )
        problems = sorted(
            self.problems, key=lambda problem: (problem.place, problem.row) if problem.row else ("", 0)
        )
        return Imported(goldens=[] if problems else self._goldens, problems=problems, notes=list(self.notes))

    def _parse(
        self, model: type[Model], at: GoldenFileNote, fields: dict[str, Any], whole: str
    ) -> Model | None:
        """Validate `fields` and record any problems.

        A problem that concerns no single field is reported in the column `whole`, unless that is empty.
        """
        try:
            return parse(model, fields)
        except InputError as error:
            for problem in error.problems:
                column = problem.place.removeprefix("rules.").replace("scenario.", "scenario_")
                message = problem.message.partition(", unable to")[0]
                if column:
                    self.problem(at, column, message)
                elif whole:
                    self.problem(
                        at, whole, message, "Check the rows below it." if model is Golden else "Correct it."
                    )
            return None

    def _unknown_action(self, at: GoldenFileNote, given: object) -> None:
        if given is None:
            self.problem(at, "action_type", "is empty")
            return
        word = shorten(str(given), 40)
        close = difflib.get_close_matches(word.upper(), list(Action), n=1, cutoff=0.8)
        self.problem(at, "action_type", f"“{word}” is no action type", f"Write {close[0]}." if close else "")

    def _is_repeated(self, at: GoldenFileNote, column: str, value: str) -> bool:
        if (column, value) not in self._first_use:
            self._first_use[column, value] = at.where
            return False
        remedy = "Give each golden its own, on its first row only." if at.row else "Give each golden its own."
        self.problem(
            at, column, f"“{shorten(value, 60)}” is also at {self._first_use[column, value]}", remedy
        )
        return True

    def _compile_checks(self, at: GoldenFileNote, golden: Golden) -> None:
        try:
            refuse_invalid_checks(Rubric(criteria=golden.criteria))
        except InputError as error:
            for problem in error.problems:
                self.problem(at, problem.place, problem.message, "Correct the expression.")

    def _note_idle_turns(self, at: GoldenFileNote, golden: Golden) -> None:
        for turn in turns_of(golden):
            waits = any(
                step.action_type.is_expectation and step.action_type is not Action.EXPECTATION_CONVERSATION
                for step in turn.steps
            )
            if waits and not turn.messages and not turn.opening_mocks:
                message = f"turn {turn.index} expects something, but sends the agent nothing"
                self.notes.append(at.saying(message, "Give its rows the turn_index of their input."))


def _is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


class Node:
    """A value in a document.

    Look keys up in snake_case, which also finds camelCase. A wrong type is recorded as a problem.
    """

    def __init__(self, value: Any, found: Collector, path: str = "") -> None:
        self.value, self.found, self.path = value, found, path
        self._keys = {column_key(str(key)): key for key in value} if isinstance(value, dict) else {}
        self._children: dict[str, Node] = {}
        self._items: list[Node] | None = None
        self._is_taken = False

    def __bool__(self) -> bool:
        return self.value is not None

    def __contains__(self, key: str) -> bool:
        return key in self._keys and self.value[self._keys[key]] is not None

    def __getitem__(self, key: str) -> "Node":
        if key not in self._children:
            self._is(dict, "an object")
            spelled = self._keys.get(key, key)
            value = self.value[spelled] if key in self._keys else None
            self._children[key] = Node(value, self.found, f"{self.path}.{spelled}".lstrip("."))
        return self._children[key]

    def __iter__(self) -> Iterator["Node"]:
        """Make each item's node when it is reached, since reading may stop early in a very long list."""
        if self._items is None:
            self._items = []
        for index, value in enumerate(self.value if self._is(list, "a list") else []):
            if index == len(self._items):
                self._items.append(Node(value, self.found, f"{self.path}[{index}]"))
            yield self._items[index]

    @property
    def at(self) -> GoldenFileNote:
        return GoldenFileNote(place=self.path)

    def take(self) -> Any:
        """Return the raw value, and mark all of it as read."""
        self._is_taken = True
        return self.value

    def text(self) -> str:
        if not self._is(str | int | float, "text"):
            return ""
        return str(getattr(self.take(), "as_written", self.value)).strip()

    def object(self) -> dict[str, Any] | None:
        return dict(self.take()) if self._is(dict, "an object") else None

    def ignore(self, *keys: str) -> None:
        """Mark as read the keys that don't affect the test, such as timestamps."""
        for key in keys:
            self[key].take()

    def note(self, message: str, remedy: str = "") -> None:
        self.found.notes.append(self.at.saying(message, remedy))

    def step(self, turn: int, action: Action, **cells: Any) -> GoldenStep | None:
        return self.found.step(self.at, {"turn_index": turn, "action_type": action, **cells})

    def note_unread(self) -> None:
        if self._is_taken or self.value in (None, "", [], {}):
            return
        if self._children:
            for key in self._keys:
                self[key].note_unread()
        elif self._items is None:
            self.note("was not imported")
        if self._items is not None:
            for item in self:
                item.note_unread()

    def _is(self, kind: Any, name: str) -> bool:
        if isinstance(self.value, kind):
            return True
        if self and not self._is_taken:
            self._is_taken = True
            self.found.problems.append(self.at.saying(f"should be {name}"))
        return False
