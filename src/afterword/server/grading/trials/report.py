"""A trial's progress and results, for its page and for the API."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from afterword.core.grade import Grade
from afterword.core.policy_criteria import distinct
from afterword.core.rubric_change import reworded
from afterword.core.statistics.agreement import Agreement, agrees
from afterword.core.stored_reading import rule_in_full
from afterword.core.verdict import CriterionResult, Outcome
from afterword.server.grading.reviews.label_share import LabelShare
from afterword.server.grading.trials.models import Drafted, Trial, TrialKind, TrialStep
from afterword.server.platform.web.environment import public_url

# A trial of changed criteria.


class TriedConversation(BaseModel):
    conversation: int = Field(exclude=True)
    preview: str = Field(exclude=True)
    session_id: str
    before: Grade | None = Field(description="The conversation's current grade, or null.")
    after: Grade | None
    flips: bool
    criteria_results: list[CriterionResult] = Field(description="The results of new and edited criteria.")

    @property
    def is_notable(self) -> bool:
        return self.flips or any(r.unsure or r.result is Outcome.FAILURE for r in self.criteria_results)


class CriterionCounts(BaseModel):
    name: str
    rule: str = Field(exclude=True)
    passed: int
    failed: int
    not_applicable: int
    unsure: int


class Flips(BaseModel):
    """The recent conversations that would get another grade if the criteria were changed."""

    flips: int
    compared: int = Field(description="The conversations that have a grade. Only these can flip.")
    criteria: list[CriterionCounts]
    conversations: list[TriedConversation] = Field(description="Those whose grade would change come first.")

    @classmethod
    def of(cls, trial: Trial, steps: Sequence[TrialStep]) -> "Flips":
        tried = [
            TriedConversation(
                conversation=step.conversation.pk,
                preview=step.conversation.preview,
                session_id=step.conversation.external_id,
                before=step.result.before,
                after=step.result.after,
                flips=step.result.before is not step.result.after,
                criteria_results=step.result.results,
            )
            for step in steps
            if step.conversation
        ]
        answers = Counter(
            (r.id, None if r.unsure else r.result) for row in tried for r in row.criteria_results
        )
        tallies = [
            CriterionCounts(
                name=criterion.name,
                rule=rule_in_full(criterion),
                passed=answers[criterion.id, Outcome.SUCCESS],
                failed=answers[criterion.id, Outcome.FAILURE],
                not_applicable=answers[criterion.id, Outcome.UNKNOWN],
                unsure=answers[criterion.id, None],
            )
            for criterion in reworded(trial.base.config, trial.rubric)
        ]
        tried.sort(key=lambda row: not row.flips)
        compared = sum(row.before is not None for row in tried)
        return cls(
            flips=sum(row.flips for row in tried), compared=compared, criteria=tallies, conversations=tried
        )

    @property
    def notable(self) -> list[TriedConversation]:
        return [row for row in self.conversations if row.is_notable]

    @property
    def others(self) -> list[TriedConversation]:
        return [row for row in self.conversations if not row.is_notable]

    @property
    def ungraded(self) -> int:
        return len(self.conversations) - self.compared


# A trial of two judges, which compares them with people's labels where both answered.

_SIGNIFICANCE_LEVEL = 0.05


class JudgeFigures(BaseModel):
    judge: str
    agreed: LabelShare = Field(
        description="This, misses and false alarms count only answers the judge was sure of."
    )
    misses: LabelShare
    false_alarms: LabelShare
    unsure: LabelShare
    credits: float = Field(description="The mean per conversation. So is `dollars`.")
    dollars: float | None
    seconds: float = Field(description="The median per conversation.")

    @classmethod
    def of(cls, steps: Sequence[TrialStep]) -> "JudgeFigures":
        agreement = Agreement()
        for step in steps:
            for result in step.result.results:
                agreement.add(step.result.labels[result.id], _answer(result))
        dollars = [step.dollars for step in steps if step.dollars is not None]
        return cls(
            judge=steps[0].judge,
            agreed=LabelShare.of(agreement.agreed),
            misses=LabelShare.of(agreement.misses),
            false_alarms=LabelShare.of(agreement.false_alarms),
            unsure=LabelShare.of(agreement.unsure),
            credits=statistics.fmean(step.credits for step in steps),
            dollars=statistics.fmean(dollars) if dollars else None,
            seconds=statistics.median(step.seconds for step in steps),
        )


class Disagreement(BaseModel):
    conversation: int = Field(exclude=True)
    session_id: str
    label: Outcome
    answers: tuple[CriterionResult, CriterionResult]


class JudgeComparison(BaseModel):
    conversations: int
    judges: list[JudgeFigures]
    better: str | None = Field(description="The judge that is right significantly more often, if any.")
    differences: list[Disagreement]

    @classmethod
    def of(cls, trial: Trial, steps: Sequence[TrialStep]) -> "JudgeComparison":
        by_conversation: dict[int | None, dict[str, TrialStep]] = defaultdict(dict)
        for step in steps:
            by_conversation[step.conversation_id][step.judge] = step
        first, second = trial.judges
        pairs = [(both[first], both[second]) for both in by_conversation.values() if len(both) == 2]
        leads = [_correct_answers(a) - _correct_answers(b) for a, b in pairs]
        wins, losses = sum(lead > 0 for lead in leads), sum(lead < 0 for lead in leads)
        return cls(
            conversations=len(pairs),
            judges=[JudgeFigures.of(side) for side in zip(*pairs, strict=True)],
            better=(first if wins > losses else second)
            if _sign_test_p(wins, losses) < _SIGNIFICANCE_LEVEL
            else None,
            differences=[difference for a, b in pairs for difference in _disagreements(a, b)],
        )


def _answer(result: CriterionResult) -> Outcome | None:
    return None if result.unsure else result.result


def _correct_answers(step: TrialStep) -> int:
    return sum(agrees(_answer(result), step.result.labels[result.id]) for result in step.result.results)


def _sign_test_p(wins: int, losses: int) -> float:
    """Return the p-value of the two-sided exact sign test.

    Wins and losses count conversations, not labels, since a judge that misreads one errs on several criteria.
    """
    return 2 * sum(math.comb(wins + losses, k) for k in range(min(wins, losses) + 1)) / 2.0 ** (wins + losses)


def _disagreements(a: TrialStep, b: TrialStep) -> list[Disagreement]:
    others = {result.id: result for result in b.result.results}
    return [
        Disagreement(
            conversation=a.conversation.pk,
            session_id=a.conversation.external_id,
            label=a.result.labels[result.id],
            answers=(result, other),
        )
        for result in a.result.results
        if a.conversation and (other := others.get(result.id)) and not agrees(_answer(result), _answer(other))
    ]


# The report of any trial.

Status = Literal["planned", "running", "finished", "stopped"]


class TrialReport(BaseModel):
    id: int
    kind: TrialKind
    status: Status
    url: str
    judges: list[str]
    credit_cost: int = Field(description="The estimated total cost.")
    max_credit_cost: int | None = Field(description="The cost if every step uses all that it reserves.")
    credits: int = Field(description="The cost so far.")
    steps: int
    done: int
    errors: dict[str, int] = Field(description="Each error, with the number of steps that it ended.")
    change: Flips | None = None
    comparison: JudgeComparison | None = None
    drafted: list[Drafted] | None = None


def progress(trial: Trial) -> tuple[Status, int]:
    """Return the trial's status and its number of finished steps. This is cheap enough to poll."""
    done = list(trial.steps.values_list("done", flat=True))
    if trial.stopped:
        return "stopped", sum(done)
    return "planned" if not trial.started_at else "finished" if all(done) else "running", sum(done)


def report_of(trial: Trial) -> TrialReport:
    status, done = progress(trial)  # Read this first, so that a finished report has every step.
    steps = list(trial.steps.select_related("conversation").order_by("pk"))
    answered = [step for step in steps if step.done and not step.error]
    report = TrialReport(
        id=trial.pk,
        kind=TrialKind(trial.kind),
        status=status,
        url=public_url("trial", trial.agent_id, trial.pk),
        judges=trial.judges,
        credit_cost=trial.likely_credits,
        max_credit_cost=trial.most_credits,
        credits=sum(step.credits for step in steps),
        steps=len(steps),
        done=done,
        errors=Counter(step.error for step in steps if step.error),
    )
    match report.kind:
        case TrialKind.CRITERIA:
            report.change = Flips.of(trial, answered)
        case TrialKind.JUDGES:
            report.comparison = JudgeComparison.of(trial, answered)
        case TrialKind.DRAFT:
            drafted = (draft.criterion for step in answered for draft in step.result.drafted)
            new = distinct(drafted, trial.base.config.criteria)
            report.drafted = [Drafted(criterion=c, source=c.source or None) for c in new]
    return report
