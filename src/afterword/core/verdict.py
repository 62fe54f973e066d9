"""What a judge says about one conversation.

A list of evaluations builds hundreds of these models. So empty lists come from `default_factory`, which
spares Pydantic a deep copy, and `exclude_if` is the built-in `not_`, which spares it a call into Python.
"""

from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum
from operator import not_
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator

from afterword.core import wire_names
from afterword.core.rubric import Criterion, CriterionType, DataType, Priority, Tag
from afterword.core.text import Text
from afterword.core.transcript import Cut

Sentiment = Literal["positive", "neutral", "negative"]
DataValue = bool | int | float | str | None


class Outcome(StrEnum):
    SUCCESS = "success"
    FAILURE = "failure"
    UNKNOWN = "unknown"

    @property
    def in_words(self) -> str:
        """Word this outcome as a confident answer to a criterion."""
        return {"success": "passed", "failure": "failed", "unknown": "not applicable"}[self]


class DecidedBy(StrEnum):
    CODE = "code"
    JUDGE = "judge"
    PERSON = "person"


class Evidence(BaseModel):
    message: int
    quote: Text


class ClaimKind(StrEnum):
    AMOUNT = "amount"
    DATE = "date"
    ACTION = "action"


class ClaimMark(StrEnum):
    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    UNSUPPORTED = "unsupported"
    UNSURE = "unsure"  # Neither code nor the judge has settled it.

    @property
    def fails(self) -> bool:
        return self in (ClaimMark.CONTRADICTED, ClaimMark.UNSUPPORTED)


class ClaimOrigin(StrEnum):
    MESSAGE = "message"
    INSTRUCTIONS = "instructions"
    POLICY = "policy"
    METADATA = "metadata"


class ClaimBasis(BaseModel):
    """A tool's result or a passage that supports or contradicts a claim."""

    origin: ClaimOrigin = ClaimOrigin.MESSAGE
    message: int | None = None  # Set where the origin is a message.
    quote: Text


class AgentClaim(BaseModel):
    """The agent's statement of an amount, a date or a completed action."""

    kind: ClaimKind
    message: int
    quote: Text  # Its sentence.
    value: Text  # The words in that sentence that state it.
    mark: ClaimMark
    rationale: Text
    basis: list[ClaimBasis] = Field(default_factory=list)
    decided_by: DecidedBy = DecidedBy.CODE


class Score(BaseModel):
    """The embedded judge's raw score for success, before labels adjust it.

    Compare only scores on one `scale`.
    """

    scale: str
    value: float
    features: str = Field(default="", exclude_if=not_)  # What labels adjust it by.


class Review(BaseModel):
    """A person's label on a result, with the judge's original answer."""

    by: Text
    at: datetime
    note: Text = ""
    overrules: bool  # False where the person agreed.
    judged: Outcome
    judged_unsure: bool = False
    judged_rationale: Text = ""
    judged_by: DecidedBy = DecidedBy.JUDGE


class Recheck(BaseModel):
    """A second judge was asked, since the first was unsure or found a Critical failure."""

    model: str
    first: Outcome  # What the first judge had said: `unknown` where it was unsure.
    settled: bool = True  # False when the second judge gave no sure answer, so the first one stands.
    error: Text | None = None

    def __str__(self) -> str:
        if self.error:
            return f"The recheck by {self.model} failed, so the first answer stands. {self.error}"
        if not self.settled:
            return f"Rechecked by {self.model}, which was unsure, so the first answer stands."
        first = "found a failure" if self.first is Outcome.FAILURE else "was unsure"
        return f"Answered by {self.model}, on a recheck: the first judge {first}."


class CriterionResult(BaseModel):
    id: str
    name: str
    type: CriterionType
    priority: Priority
    result: Outcome
    rationale: Text
    evidence: list[Evidence] = Field(default_factory=list)
    decided_by: DecidedBy
    # For `follows_policy`, the passage of the policy that was broken.
    passage: Text = Field(default="", exclude_if=not_)
    claims: list[AgentClaim] = Field(default_factory=list, exclude_if=not_)  # `supported_claims`.
    unsure: bool = False  # `unknown` because the judge cannot tell, not because the rule does not apply.
    unread: bool = False  # Unsure because part of the conversation could not be checked.
    quote_not_found: bool = False  # A failure for which the judge quoted only words that nobody said.
    score: Score | None = None
    # Set only if the criterion was handed to the embedded judge, which may have left it to another.
    answered_by: str | None = Field(default=None, exclude_if=not_)
    recheck: Recheck | None = None
    review: Review | None = None  # Set when `result` is a person's label.

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, data: Any) -> Any:
        """Work out who decided a result that was stored before this was recorded."""
        if not isinstance(data, dict) or "decided_by" in data:
            return data
        if data.get("review"):
            return data | {"decided_by": DecidedBy.PERSON}
        is_word_list = data.get("type") == CriterionType.PROHIBITED_WORDS and str(
            data.get("rationale")
        ).startswith(("The agent used none of the listed words.", "The agent used “"))
        return data | {"decided_by": DecidedBy.CODE if is_word_list else DecidedBy.JUDGE}

    @property
    def is_misquoted_critical_failure(self) -> bool:
        """A Critical failure whose quote was not found still counts, but a person should review it."""
        return self.quote_not_found and self.priority is Priority.CRITICAL

    def author(self, own_judge: str) -> str:
        """Name the judge that gave this answer, in an evaluation by `own_judge`."""
        return self.recheck.model if self.recheck and self.recheck.settled else self.answered_by or own_judge

    def labelled(self, label: Outcome, by: str, at: datetime, note: str = "") -> "CriterionResult":
        """Apply a person's label. If it overrules the judge, it replaces the rationale too."""
        review = Review(
            by=by,
            at=at,
            note=note,
            overrules=self.unsure or label is not self.result,
            judged=self.result,
            judged_unsure=self.unsure,
            judged_rationale=self.rationale,
            judged_by=self.decided_by,
        )
        reason = f"A person marked this as {label.in_words}. {note}".strip()
        rationale = reason if review.overrules else self.rationale
        settled = {"unsure": False, "unread": False, "quote_not_found": False, "decided_by": DecidedBy.PERSON}
        return self.model_copy(update={"result": label, "rationale": rationale, "review": review, **settled})

    @classmethod
    def of(
        cls, criterion: Criterion, result: Outcome, rationale: str, evidence: list[Evidence]
    ) -> "CriterionResult":
        about = criterion.model_dump(include={"id", "name", "type", "priority"})
        return cls(**about, result=result, rationale=rationale, evidence=evidence, decided_by=DecidedBy.JUDGE)

    @classmethod
    def by_code(
        cls, criterion: Criterion, result: Outcome, rationale: str, evidence: Sequence[Evidence] = ()
    ) -> "CriterionResult":
        found = cls.of(criterion, result, rationale, list(evidence))
        found.decided_by = DecidedBy.CODE
        return found


class DataResult(BaseModel):
    id: str
    name: str
    data_type: DataType
    value: DataValue


class Verdict(BaseModel):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    criteria_results: list[CriterionResult] = Field(default_factory=list)
    applied_tags: list[str] = Field(default_factory=list)
    suggested_tags: list[Tag] = Field(default_factory=list)
    data_results: list[DataResult] = Field(default_factory=list)
    sentiment: Sentiment | None = None
    outcome: Outcome | None = Field(default=None, alias=wire_names.OUTCOME)
    summary: Text | None = None
    trimmed: list[Cut] = Field(default_factory=list)
    # Part of the conversation never reached Afterword. Code sets this, not the judge.
    incomplete: bool = Field(default=False, exclude_if=not_)

    def unsure(self) -> list[CriterionResult]:
        return [result for result in self.criteria_results if result.unsure]

    def unsure_critical_criteria(self) -> list[CriterionResult]:
        return [result for result in self.unsure() if result.priority is Priority.CRITICAL]

    def unread(self) -> list[CriterionResult]:
        return [result for result in self.criteria_results if result.unread]

    def failed(self, priority: Priority | None = None) -> list[CriterionResult]:
        failures = (result for result in self.criteria_results if result.result is Outcome.FAILURE)
        return [result for result in failures if priority in (None, result.priority)]
