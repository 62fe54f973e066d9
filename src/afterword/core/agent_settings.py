"""An agent's settings as they are kept in git, in parts that are compared and changed one by one."""

import hashlib
import json
from enum import StrEnum
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, field_validator

from afterword.core.conversation import Identifier, Shape
from afterword.core.golden import Golden
from afterword.core.redaction import Policy
from afterword.core.rubric import MAX_POLICY, Rubric
from afterword.core.sampling import Sampling
from afterword.core.text import Text, as_text

TEST = "tests/"  # Each test is a part, named by this and its id.


def _as_in_any_checkout(policy: str) -> str:
    """Drop what git and editors change unasked: a byte order mark, carriage returns, final line breaks."""
    policy = policy.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").rstrip("\n")
    if len(policy) > MAX_POLICY:
        raise ValueError(f"has {len(policy):,} characters; the limit is {MAX_POLICY:,}")
    return policy


class Details(Shape):
    """Who an agent is, and when and by which judge it is evaluated."""

    model_config = ConfigDict(extra="forbid")

    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1), as_text]
    description: Text = ""
    owner_email: Text = ""
    enabled: bool = True
    model_name: Identifier | None = None
    frequency: Text = "per_turn"


class AgentSettings(BaseModel):
    """A field that is None says nothing of its setting, as when its file is missing."""

    model_config = ConfigDict(extra="forbid")

    agent: Details | None = None
    rubric: Rubric | None = None
    policy: Annotated[Text, AfterValidator(_as_in_any_checkout)] | None = None
    sampling: Sampling | None = None
    redaction: Policy | None = None
    tests: list[Golden] | None = None

    @field_validator("rubric")
    @classmethod
    def _has_no_policy(cls, rubric: Rubric | None) -> Rubric | None:
        if rubric and rubric.policy:
            raise ValueError("holds a policy, which belongs in `policy`")
        return rubric

    @field_validator("tests")
    @classmethod
    def _has_distinct_ids(cls, tests: list[Golden] | None) -> list[Golden] | None:
        if tests and len({test.evaluation_id for test in tests}) < len(tests):
            raise ValueError("has two tests with the same evaluation_id")
        return tests

    def to_json(self) -> dict[str, Any]:
        data = {k: v for k, v in self.model_dump(mode="json", exclude={"tests"}).items() if v is not None}
        return data if self.tests is None else data | {"tests": [test.to_json() for test in self.tests]}

    def parts(self) -> dict[str, Any]:
        data = self.to_json()
        tests = {TEST + test["evaluation_id"]: test for test in data.pop("tests", [])}
        return data | tests


DEFAULTS = AgentSettings(rubric=Rubric(), policy="", sampling=Sampling(), redaction=Policy()).parts()


def digest(part: str, value: Any) -> str:
    """Hash a part's value. It is empty for a default or a missing test, which are nobody's edit."""
    if value == DEFAULTS.get(part):
        return ""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


class DifferenceKind(StrEnum):
    EDITED = "edited"  # In the files alone.
    REMOVED = "removed"  # A test left the files, and `delete_tests` was not given.
    NEWER = "newer"  # It was edited on the server alone.
    CONFLICT = "conflict"  # It was edited in both places.


class Difference(BaseModel):
    part: str
    kind: DifferenceKind
    stored: Any = Field(description="The server's value. Null if it has no such test or agent.")
    sent: Any = Field(description="The value that was sent, as it would be stored. Null for a removed test.")


class SettingsPlan(BaseModel):
    creates_agent: bool
    differences: list[Difference]
    redaction_to_confirm: list[str] = Field(description="Kinds that start or stop being redacted at storage.")

    def of_kind(self, *kinds: DifferenceKind) -> list[Difference]:
        return [difference for difference in self.differences if difference.kind in kinds]


class PulledSettings(BaseModel):
    settings: dict[str, Any]
    base: dict[str, str] = Field(description="Send it back with the edited settings.")
    tests_left_out: int = Field(description="Those made from conversations, which stay on the server.")
