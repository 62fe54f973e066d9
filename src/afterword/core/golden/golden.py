"""A golden, the rules by which it passes, and the simulated user that makes it a scenario."""

import uuid
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, field_validator, model_validator
from pydantic_core.core_schema import ValidationInfo

from afterword.core.conversation import Shape
from afterword.core.errors import InputError, parse
from afterword.core.golden.cells import Cell, Names, any_case, from_json, sized, whole_number
from afterword.core.golden.recording import Recording
from afterword.core.golden.step import GoldenStep
from afterword.core.rubric import Criterion, Rubric

MAX_STEPS = 2_000
MAX_SCENARIO_TURNS = 100
PASSING_SIMILARITY = 3

_ID_NAMESPACE = uuid.UUID("6f1d3c0e-8a54-4b0f-9c57-2f4e7b1a9d63")

Allowance = Annotated[Literal["allow", "fail"], any_case]
ReplayMode = Annotated[Literal["stable", "running"], any_case]


def id_from_name(name: str) -> str:
    """Derive an id from the name, so that reading the same file again gives the same ids."""
    return str(uuid.uuid5(_ID_NAMESPACE, name))


class Rules(Shape):
    """Overrides of the pass rules, for a run or for one golden. Each field's first choice is its default."""

    model_config = ConfigDict(extra="forbid")

    min_similarity: Annotated[int, Field(ge=0, le=4), whole_number] | None = None
    extra_text: Allowance | None = None
    extra_tool_calls: Annotated[Literal["fail", "allow"], any_case] | None = None
    tool_order: Annotated[Literal["any", "listed"], any_case] | None = None
    tool_arguments: Annotated[Literal["subset", "exact"], any_case] | None = None
    replay: ReplayMode | None = None

    @property
    def passing_similarity(self) -> int:
        return PASSING_SIMILARITY if self.min_similarity is None else self.min_similarity

    def over(self, general: "Rules") -> "Rules":
        """Return `general` with these rules laid over it."""
        return general.model_copy(update=self.model_dump(exclude_none=True))


class Scenario(Shape):
    """A test in which a model plays the user. The golden's steps give the opening and the expectations."""

    model_config = ConfigDict(extra="forbid")

    goal: Annotated[Cell, sized(3_500)]
    persona: Cell = ""
    facts: Cell = ""
    max_turns: Annotated[int, Field(ge=1, le=MAX_SCENARIO_TURNS), whole_number] = 10
    outcome: Annotated[Literal["reached", "refused", "any"], any_case] = "reached"


class Golden(Shape):
    model_config = ConfigDict(extra="forbid")

    display_name: Annotated[Cell, sized(500)]
    evaluation_id: Annotated[Cell, sized(200, required=False), Field(validate_default=True)] = ""
    description: Cell = ""
    tags: Names = []
    evaluation_groups: Names = []
    steps: list[GoldenStep] = []
    rules: Rules = Rules()
    scenario: Scenario | None = None
    # Criteria as a rubric has them, which the replay must keep.
    criteria: Annotated[list[Criterion], from_json] = Field(default=[], exclude_if=lambda given: not given)
    recording: Annotated[Recording | None, from_json] = Field(
        default=None, exclude_if=lambda given: not given
    )

    @field_validator("criteria")
    @classmethod
    def _could_be_a_rubric(cls, criteria: list[Criterion]) -> list[Criterion]:
        try:
            return parse(Rubric, {"criteria": criteria}).criteria
        except InputError as error:
            raise ValueError(error.problems[0].message) from None

    @field_validator("evaluation_id")
    @classmethod
    def _made_from_the_name(cls, given: str, info: ValidationInfo) -> str:
        return given or id_from_name(info.data.get("display_name", ""))

    @model_validator(mode="before")
    @classmethod
    def _has_few_enough_steps(cls, data: Any) -> Any:
        steps = data.get("steps") if isinstance(data, dict) else None
        if isinstance(steps, list) and len(steps) > MAX_STEPS:
            raise ValueError(f"has {len(steps):,} steps; the limit is {MAX_STEPS:,}")
        return data

    @model_validator(mode="after")
    def _has_turns_in_order(self) -> Self:
        turns = [step.turn_index for step in self.steps]
        if not turns and not self.scenario:
            raise ValueError("has no steps")
        if turns and (turns[0] != 1 or any(later < earlier for earlier, later in pairwise(turns))):
            raise ValueError("has a turn_index that does not start at 1, or that decreases")
        if self.scenario and turns and turns[-1] != 1:
            raise ValueError("is a scenario, which has no fixed turns, so every turn_index should be 1")
        if self.scenario and self.recording:
            raise ValueError("starts from a recorded conversation, so it cannot be a scenario")
        return self

    def is_among(self, tags: list[str], groups: list[str]) -> bool:
        """Whether the golden has one of the tags and is in one of the groups. An empty list matches any."""
        return all(
            not wanted or {name.casefold() for name in wanted} & {name.casefold() for name in own}
            for wanted, own in ((tags, self.tags), (groups, self.evaluation_groups))
        )

    def to_json(self) -> dict[str, Any]:
        data = self.model_dump(mode="json", exclude={"steps", "rules", "recording"}, exclude_none=True)
        if self.recording:
            data["recording"] = self.recording.model_dump(mode="json", exclude_defaults=True)
        if rules := self.rules.model_dump(exclude_none=True):
            data["rules"] = rules
        return data | {"steps": [step.to_json() for step in self.steps]}
