"""The contents of a report. These models are both its stored form and its JSON download."""

from datetime import date, datetime
from enum import StrEnum
from typing import Literal, Self

from pydantic import BaseModel

from afterword.core.statistics.agreement import Agreement
from afterword.core.verdict import Evidence
from afterword.server.governance.compliance.models import TriageEvent, TriageState
from afterword.server.grading.evaluations.share import Share


class CoverageGroup(StrEnum):
    """How far a conversation was evaluated. Each one of the period is in exactly one group."""

    EVALUATED = "evaluated"
    SKIPPED = "skipped"
    FAILED = "failed"
    PENDING = "pending"


class Answer(StrEnum):
    """The answer to a criterion. A clause takes the first in this list that any of its criteria has."""

    FAILED = "failed"
    UNDECIDED = "undecided"
    PASSED = "passed"
    NOT_APPLICABLE = "not_applicable"
    NOT_CHECKED = "not_checked"


class Status(StrEnum):
    STANDS = "stands"
    OVERRULED = "overruled"  # A person's label overruled the judge.
    SUPERSEDED = "superseded"  # A later evaluation passed, or found the criterion not applicable.
    UNSETTLED = "unsettled"  # A later evaluation had no sure answer to the criterion.


class Gap(BaseModel):
    group: CoverageGroup
    reason: str
    explanation: str
    conversations: int


class Coverage(BaseModel):
    total: int
    evaluated: int
    skipped: int
    failed: int
    pending: int


class AgentCoverage(Coverage):
    id: str
    name: str


class ClauseResults(BaseModel):
    """Counts of conversations for one clause. The five counts add up to the period's total."""

    clause: str
    title: str
    criteria: list[str]
    passed: int
    failed: int
    undecided: int
    not_applicable: int
    not_checked: int


class Totals(BaseModel):
    """Counts of violations. One conversation may have several."""

    open: int = 0
    acknowledged: int = 0
    resolved: int = 0
    warning: int = 0  # Warnings that stand. Only Critical results have a triage state.
    overruled: int = 0
    superseded: int = 0
    unsettled: int = 0

    @property
    def critical(self) -> int:
        return self.open + self.acknowledged + self.resolved

    @property
    def standing(self) -> int:
        return self.critical + self.warning

    @property
    def set_aside(self) -> int:
        return self.overruled + self.superseded + self.unsettled


class Rule(BaseModel):
    """One wording of a criterion."""

    id: str
    name: str
    prompt: str
    words: list[str]
    priority: Literal["critical", "warning"]
    clauses: list[str]
    versions: dict[str, list[int]] = {}  # The rubric versions that have it, by agent id.


class Version(BaseModel):
    agent_id: str
    number: int
    saved_at: datetime
    author: str
    criteria: int  # How many of its criteria belong to the framework.
    conversations: int  # How many conversations were evaluated with it.


class Measured(BaseModel):
    labels: int
    agreement: Share
    misses: Share
    false_alarms: Share
    unsure: Share

    @property
    def of_sure_answers(self) -> list[Share]:
        return [self.agreement, self.misses, self.false_alarms]

    @classmethod
    def of(cls, found: Agreement) -> Self | None:
        rates = {"agreement": found.agreed, "misses": found.misses, "false_alarms": found.false_alarms}
        shares = {name: Share.of(rate) for name, rate in (rates | {"unsure": found.unsure}).items()}
        return cls(labels=found.labels, **shares) if found.labels else None


class MeasuredCriterion(BaseModel):
    name: str
    measured: Measured | None


class Judge(BaseModel):
    name: str
    conversations: int
    rechecked_by: list[str]
    measured: Measured | None  # None where nobody has labelled its answers.
    criteria: list[MeasuredCriterion]


class Figures(BaseModel):
    as_of: datetime
    period_was_over: bool
    coverage: Coverage
    erased_conversations: int = 0  # Erased before the report was made, and left out of all other figures.
    gaps: list[Gap]
    agents: list[AgentCoverage]
    agents_left_out: list[str]
    clauses: list[ClauseResults]
    totals: Totals
    unresolved_entries: list[int]  # The numbers of the violations that are open or acknowledged.
    judges: list[Judge]
    rubric_versions: list[Version]
    criteria: list[Rule]


class Attribution(BaseModel):
    by: str
    at: datetime


class TriageEventOut(Attribution):
    state: TriageState
    note: str

    @classmethod
    def of(cls, event: TriageEvent) -> Self:
        return cls(state=TriageState(event.state), by=event.author, at=event.at, note=event.note)


class Details(BaseModel):
    """The parts of a violation that are deleted when its conversation is erased."""

    interaction_id: str
    evaluation_id: str
    completed_at: datetime
    rationale: str  # The judge's rationale, even if a person overruled it.
    evidence: list[Evidence]
    label_note: str
    history: list[TriageEventOut]


class Violation(BaseModel):
    """One criterion that failed in one conversation."""

    number: int = 0
    agent_id: str
    agent_version: str
    day: date
    criterion_id: str
    criterion: str
    priority: Literal["critical", "warning"]
    clauses: list[str]
    rubric_version: int
    found_by: Literal["judge", "word_list", "check", "person"]
    judge: str
    status: Status
    later_answer: Answer | None  # Set if the violation is superseded or unsettled.
    labelled: Attribution | None  # The person who found, confirmed or overruled it.
    state: TriageState | None  # Set if the violation is Critical and still stands.
    state_set: Attribution | None
    details: Details | None = None  # None once the conversation or the quoted text is erased.
