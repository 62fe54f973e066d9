"""Converts a golden to the editor's form, and the submitted form back to a golden.

Every cell is a text area, which keeps line breaks, and JSON stays text until the server reads it. The page's
script sends the steps as one field, since a golden can have more cells than a form may have fields.
"""

import json
import re
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from django import forms
from pydantic import BaseModel, Field, RootModel

from afterword.core.checks.expressions import refuse_invalid_checks
from afterword.core.errors import InputError, Problem, parse
from afterword.core.golden import ANY_AGENT, Action, Golden, Scenario
from afterword.core.golden.golden import MAX_SCENARIO_TURNS
from afterword.core.golden.step import COLUMNS
from afterword.core.rubric import Rubric
from afterword.core.text import Text
from afterword.formats.text import load_json
from afterword.server.improvement.goldens.forms import RulesForm
from afterword.server.platform.web.forms import LinesField

TITLES = {
    Action.INPUT_TEXT: "The user writes",
    Action.INPUT_IMAGE: "The user sends an image",
    Action.INPUT_TOOL_RESPONSE: "A tool replies",
    Action.INPUT_UPDATED_VARIABLES: "Variables are set",
    Action.INPUT_EVENT: "An event happens",
    Action.EXPECTATION_TEXT: "The agent should say",
    Action.EXPECTATION_TOOL_CALL: "It should call a tool",
    Action.EXPECTATION_NO_TOOL_CALLS: "It should call no tool",
    Action.EXPECTATION_TOOL_RESPONSE: "Its own tool should reply",
    Action.EXPECTATION_AGENT_TRANSFER: "It should hand over",
    Action.EXPECTATION_VARIABLES: "Variables should hold",
    Action.EXPECTATION_CONVERSATION: "The whole conversation should keep a rule",
}
# Each cell's label and placeholder, in the order shown.
_CELLS = {
    "text_content": ("Text", ""),
    "tool_name": ("Tool", "find_order"),
    "tool_call_args_json": ("Arguments", '{"order_id": "B-204"}'),
    "tool_response_json": ("Reply", '{"status": "shipped"}'),
    "updated_variables_json": ("Variables", '{"customer": "Sam"}'),
    "agent_transfer_target": ("To the agent", "returns"),
    "event_name": ("Event", "welcome"),
    "image_mime_type": ("Image type", ""),
    "image_content": ("Image", ""),
    "text_match": ("Compare", ""),
    "response_agent": (f"Said by ({ANY_AGENT} for any agent)", ""),
    "expectation_note": ("Note", ""),
    "skip": ("Skip this check", ""),
}
_ADVANCED_DEFAULTS = {
    "text_match": "semantic",
    "response_agent": ANY_AGENT,
    "expectation_note": "",
    "skip": "",
}
_STEP_PLACE = re.compile(r"steps\[(\d+)\]\.?(\w*)")


@dataclass
class Cell:
    name: str
    label: str
    placeholder: str
    value: str


class Row(BaseModel):
    turn_index: int
    action_type: Action
    cells: dict[str, Text] = {}
    problems: list[str] = Field(default=[], exclude=True)

    @property
    def title(self) -> str:
        return TITLES[self.action_type]

    def main_cells(self) -> list[Cell]:
        return [cell for cell in self._cells() if cell.name not in _ADVANCED_DEFAULTS]

    def advanced_cells(self) -> list[Cell]:
        return [cell for cell in self._cells() if cell.name in _ADVANCED_DEFAULTS]

    def has_advanced_values(self) -> bool:
        return bool(self.problems) or any(
            c.value != _ADVANCED_DEFAULTS[c.name] for c in self.advanced_cells()
        )

    def _cells(self) -> list[Cell]:
        required, optional = COLUMNS[self.action_type]
        return [
            Cell(name, *words, self.cells.get(name, _ADVANCED_DEFAULTS.get(name, "")))
            for name, words in _CELLS.items()
            if name in (*required, *optional)
        ]


BLANK_ROWS = [Row(turn_index=1, action_type=action) for action in TITLES]


class GoldenForm(RulesForm):
    display_name = LinesField(label="Name", rows=1)
    description = LinesField(rows=1, required=False)
    tags = LinesField(rows=1, required=False, help_text="Separated by semicolons.")
    evaluation_groups = LinesField(
        label="Groups", rows=1, required=False, help_text="Separated by semicolons."
    )
    evaluation_id = LinesField(
        label="Id", rows=1, required=False, help_text="An upload replaces the test case that has its id."
    )
    criteria = LinesField(
        label="Criteria, as JSON",
        rows=2,
        required=False,
        help_text='As in a rubric: [{"name": "Kind", "prompt": "The agent is kind."}]',
    )
    is_scenario = forms.BooleanField(label="A model plays the user", required=False)
    scenario_goal = LinesField(label="What the user wants", rows=2, required=False)
    scenario_persona = LinesField(label="Who they are", rows=2, required=False)
    scenario_facts = LinesField(label="What they know", rows=2, required=False)
    scenario_max_turns = forms.IntegerField(
        label="Most turns", initial=10, min_value=1, max_value=MAX_SCENARIO_TURNS, required=False
    )
    scenario_outcome = forms.ChoiceField(
        label="The goal should be",
        required=False,
        choices={"reached": "Reached", "refused": "Refused", "any": "Either: don't judge it"},
    )

    def __init__(self, data: Any, golden: Golden | None, scenario: bool = False) -> None:
        initial = _initial(golden) if golden else {"is_scenario": scenario}
        super().__init__(data, initial=initial, unset="As in the run")
        self.stored = golden
        if self.is_bound:
            self.rows = parse(RootModel[list[Row]], load_json(self.data.get("steps", ""))).root
        elif golden:
            self.rows = [_row(step.to_json()) for step in golden.steps]
        else:
            first = [] if scenario else [Action.INPUT_TEXT, Action.EXPECTATION_TEXT]
            self.rows = [Row(turn_index=1, action_type=action) for action in first]

    def turns(self) -> list[tuple[int, list[Row]]]:
        turns = [(index, list(rows)) for index, rows in groupby(self.rows, lambda row: row.turn_index)]
        return turns or [(1, [])]

    def golden(self, evaluation_id: str) -> Golden:
        """Build the golden from the form. Use `evaluation_id` if the Id field was left empty."""
        given = self.cleaned_data
        fields = {name: given[name] for name in ("display_name", "description", "tags", "evaluation_groups")}
        fields |= {"evaluation_id": given["evaluation_id"] or evaluation_id, "rules": self.rules()}
        fields |= {"criteria": given["criteria"] or [], "recording": self.stored and self.stored.recording}
        if given["is_scenario"]:
            fields["scenario"] = {name: given[f"scenario_{name}"] or None for name in Scenario.model_fields}
        golden = parse(Golden, fields | {"steps": list(map(_step, self.rows))})
        refuse_invalid_checks(Rubric(criteria=golden.criteria))
        return golden

    def refuse(self, error: InputError) -> None:
        for problem in error.problems:
            if found := _STEP_PLACE.match(problem.place):
                row = self.rows[int(found[1])]
                row.problems.append(_in_the_editors_words(row, found[2], problem.message))
            elif problem.place.startswith("criteria"):
                self.add_error("criteria", f"{problem}.")
            else:
                message = problem.message.replace(
                    "every turn_index should be 1", "all its steps go in one turn"
                )
                whole = Problem("", f"This test case {message}")
                super().refuse(InputError(problem if problem.place else whole))


def _initial(golden: Golden) -> dict[str, Any]:
    values = (
        golden.model_dump(exclude={"steps", "rules", "scenario", "recording"}) | golden.rules.model_dump()
    )
    if golden.criteria:
        values["criteria"] = _text([criterion.model_dump(mode="json") for criterion in golden.criteria])
    values |= {name: "; ".join(values[name]) for name in ("tags", "evaluation_groups")}
    if golden.scenario:
        values |= {"is_scenario": True} | {f"scenario_{name}": value for name, value in golden.scenario}
    return values


def _row(step: dict[str, Any]) -> Row:
    turn_index, action = step.pop("turn_index"), step.pop("action_type")
    return Row(turn_index=turn_index, action_type=action, cells={k: _text(v) for k, v in step.items()})


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    line = json.dumps(value, ensure_ascii=False)
    return line if len(line) <= 70 else json.dumps(value, ensure_ascii=False, indent=2)


def _step(row: Row) -> dict[str, Any]:
    cells = {name: value for name, value in row.cells.items() if value.strip()}
    return cells | {"turn_index": row.turn_index, "action_type": row.action_type}


def _in_the_editors_words(row: Row, column: str, message: str) -> str:
    if missing := re.fullmatch(rf"{row.action_type} needs .*?(\w+)", message):
        column, message = missing[1], "is empty"
    subject = f"“{_CELLS[column][0].partition(' (')[0]}”" if column in _CELLS else "This step"
    return f"{subject} {message}."
