"""Teaching's progress, and how well the embedded judge does on each criterion, for the page and the API."""

from collections.abc import Iterable, Sequence
from typing import Literal

from django.utils import timezone
from pydantic import BaseModel, Field

from afterword.core.rubric import Criterion
from afterword.core.statistics.agreement import Agreement
from afterword.core.statistics.rate import Rate
from afterword.core.verdict import Outcome
from afterword.server.grading.labels.digests import wording_of
from afterword.server.grading.reviews.label_share import LabelShare
from afterword.server.grading.teaching.examples import Taught, are_enough, taught_by_criterion
from afterword.server.grading.teaching.models import Handover, Teaching
from afterword.server.grading.teaching.plan import plan_for
from afterword.server.setup.judges import catalogue
from afterword.server.setup.rubrics.versions import current_version

PACE_KNOWN_AFTER = 5  # Once this many conversations are done, the time left follows from their pace.
MAX_ERROR_RATE = 0.1  # With more misses or more false alarms than this, a handover gets a warning.


TeachingStatus = Literal["running", "finished", "cancelled", "failed"]


class HeldOutFigures(BaseModel):
    """The embedded judge's answers on conversations that it did not learn from."""

    agreement: LabelShare = Field(description="Of its sure answers, those that are right.")
    caught: LabelShare = Field(description="Of all failures, those that it surely failed.")
    missed: LabelShare = Field(description="Of all failures, those that it surely passed.")
    false_alarms: LabelShare = Field(description="Of all passes, those that it surely failed.")
    unsure: LabelShare

    @classmethod
    def of(cls, answers: Iterable[tuple[Taught, str]]) -> "HeldOutFigures":
        agreement, failures = Agreement(), 0
        for taught, judged in answers:
            truth = Outcome.FAILURE if taught.is_failure else Outcome.SUCCESS
            agreement.add(truth, None if judged == Outcome.UNKNOWN else Outcome(judged))
            failures += taught.is_failure
        misses = agreement.misses
        return cls(
            agreement=LabelShare.of(agreement.agreed),
            caught=LabelShare.of(Rate(misses.count - misses.hits, failures)),
            missed=LabelShare.of(Rate(misses.hits, failures)),
            false_alarms=LabelShare.of(Rate(agreement.false_alarms.hits, agreement.labels - failures)),
            unsure=LabelShare.of(agreement.unsure),
        )

    def warning(self) -> str | None:
        """Describe the errors if there are too many. Unsure answers are none: the hosted judge gets those."""
        errors = [(self.missed, "passed", "failures"), (self.false_alarms, "failed", "passes")]
        said = [
            f"{verb} {share.hits} of {share.count} {noun}"
            for share, verb, noun in errors
            if share.hits > MAX_ERROR_RATE * share.count
        ]
        return f"Agreement is poor: the embedded judge wrongly {' and '.join(said)}." if said else None


class TaughtCriterion(BaseModel):
    id: str
    name: str
    failures: int
    passes: int = Field(description="These include “does not apply”.")
    before: HeldOutFigures | None = Field(description="Null with too few failures or passes, like `after`.")
    after: HeldOutFigures | None
    handed_over: bool
    warning: str | None = Field(description="Why handing it over is unwise, or null.")

    @classmethod
    def of(cls, criterion: Criterion, taught: Sequence[Taught], has_handover: bool) -> "TaughtCriterion":
        measured = [each for each in taught if each.row.after]
        failures, is_known = sum(each.is_failure for each in measured), are_enough(measured)
        after = HeldOutFigures.of((each, each.row.after) for each in measured) if is_known else None
        return cls(
            id=criterion.id,
            name=criterion.name,
            failures=failures,
            passes=len(measured) - failures,
            before=HeldOutFigures.of((each, each.row.before) for each in measured) if is_known else None,
            after=after,
            warning=after.warning() if after else None,
            handed_over=has_handover and are_enough(taught),
        )


class TeachingProgress(BaseModel):
    status: TeachingStatus
    done: int
    total: int
    seconds_left: int
    unscored: int = Field(description="Conversations on which the embedded judge failed.")
    error: str | None

    @classmethod
    def of(cls, teaching: Teaching) -> "TeachingProgress":
        done, total = teaching.done, teaching.total
        elapsed = (timezone.now() - teaching.started_at).total_seconds()
        pace = elapsed / done if done >= PACE_KNOWN_AFTER else teaching.planned_seconds / total
        return cls(
            status=_status(teaching),
            done=done,
            total=total,
            seconds_left=round(pace * len(teaching.waiting)),
            unscored=teaching.unscored,
            error=teaching.error or None,
        )


def _status(teaching: Teaching) -> TeachingStatus:
    if not teaching.finished_at:
        return "running"
    if teaching.cancelled:
        return "cancelled"
    return "failed" if teaching.done < teaching.total or teaching.unscored == teaching.total else "finished"


class TeachingPlan(BaseModel):
    conversations: int
    seconds: int = Field(description="A rough estimate, for two cores.")


class TeachingReport(BaseModel):
    judge: str = Field(description="The agent's judge.")
    latest: TeachingProgress | None = Field(description="Null if the embedded judge was never taught.")
    plan: TeachingPlan | None = Field(description="What teaching now would take. Null while it is running.")
    criteria: list[TaughtCriterion]


def progress_of(agent_id: str) -> TeachingProgress | None:
    teaching = Teaching.objects.filter(agent_id=agent_id).first()
    return TeachingProgress.of(teaching) if teaching else None


def report_of(agent_id: str) -> TeachingReport:
    config, latest, planned = current_version(agent_id).config, progress_of(agent_id), None
    if not latest or latest.status != "running":
        plan = plan_for(agent_id, config)
        planned = TeachingPlan(conversations=len(plan.conversations), seconds=plan.seconds)
    taught = taught_by_criterion(agent_id, config)
    handed = set(Handover.objects.filter(agent_id=agent_id).values_list("wording", flat=True))
    return TeachingReport(
        judge=catalogue.describe(config.model_name).name,
        latest=latest,
        plan=planned,
        criteria=[
            TaughtCriterion.of(c, taught[c.id], wording_of(c) in handed) for c in config.criteria if c.is_rule
        ],
    )
