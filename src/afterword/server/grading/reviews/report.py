"""Reports how accurate the judge is on each criterion."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from enum import Enum

from django.db.models import Count, F, Q

from afterword.core.evaluation import Status
from afterword.core.rubric import Criterion
from afterword.core.statistics.agreement import MIN_LABELS, Agreement
from afterword.core.statistics.corrected import Estimate, Group, corrected_pass_rate
from afterword.core.statistics.rate import Rate
from afterword.core.verdict import Outcome
from afterword.server.grading.evaluations.models import MADE_UP, Run
from afterword.server.grading.labels.labelled import agreement_by_criterion
from afterword.server.grading.labels.models import Label
from afterword.server.grading.reviews import sample
from afterword.server.grading.reviews.sample import Sample, wordings_by_rubric
from afterword.server.setup.judges import catalogue
from afterword.server.setup.rubrics.versions import current_version

# The judge's answers for the conversations that the report covers.


class JudgeAnswer(Enum):
    """The judge's answer. Its value is the chance of a pass, if the judge is taken at its word."""

    FAILED = 0.0
    UNSURE = 0.5
    PASSED = 1.0  # This includes "does not apply".

    @classmethod
    def of(cls, result: str, unsure: bool) -> "JudgeAnswer":
        return cls.UNSURE if unsure else cls.FAILED if result == Outcome.FAILURE else cls.PASSED


class AnswerHistory:
    """The judge's answers to one wording of a criterion, by conversation."""

    def __init__(self) -> None:
        self.latest: dict[int, JudgeAnswer] = {}
        self.first: dict[int, JudgeAnswer] = {}  # The first answer for the same messages as the latest.
        self.first_by_revision: dict[tuple[int, int], JudgeAnswer] = {}

    def add(self, conversation_id: int, revision: int, answer: JudgeAnswer) -> None:
        self.latest[conversation_id] = answer
        self.first[conversation_id] = self.first_by_revision.setdefault((conversation_id, revision), answer)


def answers_by_criterion(samples: list[Sample]) -> dict[str, AnswerHistory]:
    covered = {s.population.criterion.id: {*s.population.ids, *s.answers} for s in samples}
    wording = {s.population.criterion.id: s.population.wording for s in samples}
    # A label may be for an earlier revision than its conversation has now.
    drawn = {pk for sample in samples for pk in sample.answers}
    runs = Run.objects.filter(
        Q(revision=F("conversation__revision")) | Q(conversation__in=drawn),
        conversation__in=set().union(*covered.values()),
        status=Status.COMPLETED,
        error_code="",
    ).exclude(model_name=MADE_UP)
    found: dict[str, AnswerHistory] = defaultdict(AnswerHistory)
    asked = wordings_by_rubric(set(runs.values_list("rubric", flat=True)))
    rows = runs.order_by("pk").values_list("conversation", "revision", "rubric", "details__criteria_results")
    for pk, revision, rubric, results in rows.iterator(200):
        for result in results or []:
            if pk in covered.get(result["id"], ()) and wording[result["id"]] in asked.get(rubric, ()):
                found[result["id"]].add(
                    pk, revision, JudgeAnswer.of(result["result"], result.get("unsure", False))
                )
    return found


# The report.


@dataclass(frozen=True)
class CriterionFigures:
    criterion: Criterion
    wording: str
    agreement: Agreement
    unsure: Rate
    judged_pass_rate: Rate
    corrected_pass_rate: Estimate | None
    sampled: int
    skipped: int
    waiting: int
    reworded: int  # Labels that were given for an earlier wording.
    not_judged: int  # Labels that this judge has not been measured against.

    @property
    def labels_needed(self) -> int:
        """The number of random labels that are missing before the corrected pass rate is worth showing."""
        return max(MIN_LABELS - self.sampled, 0)


@dataclass(frozen=True)
class JudgeReport:
    judge: str
    rows: list[CriterionFigures]

    @property
    def agreement(self) -> Agreement:
        return sum((row.agreement for row in self.rows), Agreement())

    @property
    def waiting(self) -> int:
        return sum(row.waiting for row in self.rows)

    @property
    def not_judged(self) -> int:
        return sum(row.not_judged for row in self.rows)


def report(agent_id: str) -> JudgeReport:
    config = current_version(agent_id).config
    judge = catalogue.describe(config.model_name).name
    samples = sample.draw(agent_id, config)
    agreements, histories = agreement_by_criterion(agent_id, config, judge), answers_by_criterion(samples)
    labels: dict[str, Counter[str]] = defaultdict(Counter)
    by_wording = Label.objects.filter(agent_id=agent_id).values_list("criterion_id", "wording")
    for criterion_id, wording, number in by_wording.annotate(Count("pk")):
        labels[criterion_id][wording] = number

    def row(drawn: Sample) -> CriterionFigures:
        criterion, wording = drawn.population.criterion, drawn.population.wording
        answers, agreement = histories[criterion.id], agreements.get(criterion.id, Agreement())
        sizes = Counter(answers.latest[pk] for pk in drawn.population.ids if pk in answers.latest)
        skipped = list(drawn.answers.values()).count(None)
        return CriterionFigures(
            criterion,
            wording,
            agreement,
            unsure=Rate(sizes[JudgeAnswer.UNSURE], sizes.total()),
            judged_pass_rate=Rate(sizes.total() - sizes[JudgeAnswer.FAILED], sizes.total()),
            corrected_pass_rate=corrected_pass_rate(_groups(drawn, answers)),
            sampled=len(drawn.answers) - skipped,
            skipped=skipped,
            waiting=drawn.waiting,
            reworded=labels[criterion.id].total() - labels[criterion.id][wording],
            not_judged=labels[criterion.id][wording] - agreement.labels,
        )

    return JudgeReport(judge, [row(drawn) for drawn in samples])


def _groups(drawn: Sample, answers: AnswerHistory) -> list[Group]:
    """Stratify the sample by the judge's first answer.

    Later answers would bias the estimate: people choose what to evaluate again, and favour what is labelled.
    """
    sizes = Counter(answers.first[pk] for pk in drawn.population.ids if pk in answers.first)
    passed, failed, skipped = Counter[JudgeAnswer](), Counter[JudgeAnswer](), Counter[JudgeAnswer]()
    for pk, label in drawn.answers.items():
        if label:
            # A label carried over from an earlier wording may have only the judge's answer to that wording.
            answer = answers.first_by_revision.get(
                (pk, label.revision), JudgeAnswer.of(label.judged, label.unsure)
            )
            (failed if label.outcome is Outcome.FAILURE else passed)[answer] += 1
        elif pk in answers.first:
            skipped[answers.first[pk]] += 1
    return [
        Group(sizes[answer], answer.value, passed[answer], failed[answer], skipped[answer])
        for answer in JudgeAnswer
    ]
