"""The random sample: which results are drawn, and which of their labels count.

A label counts once every draw before it has been labelled or skipped. So nobody can tilt the sample by
labelling only what they chose to open.
"""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import takewhile

from django.db import transaction
from django.db.models import Exists, F, Min, OuterRef, QuerySet
from django.utils import timezone

from afterword.core.evaluation import Status
from afterword.core.rubric import Criterion, Rubric
from afterword.server.grading.evaluations.models import MADE_UP, ConversationSummary
from afterword.server.grading.labels.digests import wording_of
from afterword.server.grading.labels.labelled import judged_criteria
from afterword.server.grading.labels.models import Label
from afterword.server.grading.reviews.models import Draw
from afterword.server.setup.rubrics.models import RubricVersion

# The population: the conversations that the judge's report covers, in the order of their random `sample_key`.

PERIOD = timedelta(days=30)
AT_LEAST = 500  # A quiet agent's period reaches back until it holds this many conversations.
POOL = 2_000  # For a busy agent, this many with the lowest `sample_key` represent the whole period.


@dataclass(frozen=True)
class Population:
    """A criterion's conversations in the period, after the last one judged by another wording.

    Older ones with this wording are left out. Someone chose to evaluate those again, so they aren't random.
    """

    criterion: Criterion
    wording: str
    since: datetime
    after: int  # The id of the last conversation that was judged by another wording.
    ids: list[int]  # In order of `sample_key`.

    def includes(self, conversation_id: int, at: datetime) -> bool:
        return conversation_id > self.after and at >= self.since


def populations(agent_id: str, criteria: list[Criterion]) -> list[Population]:
    since = _start_of_period(agent_id)
    first = ConversationSummary.objects.filter(pk__in=_first_by_sample_key(agent_id, since))
    # Under sampling, every conversation below the lowest undrawn key was judged. Above it, some kinds were
    # likelier to be judged than others.
    undrawn = first.filter(sampled=False, probability__gt=0)
    judged = first.filter(
        sample_key__lt=undrawn.aggregate(lowest=Min("sample_key", default=2**31 - 1))["lowest"],
        weight__gt=0,
        current__status=Status.COMPLETED,
        current__error_code="",
        current__revision=F("conversation__revision"),
    ).exclude(current__model_name=MADE_UP)
    pool = list(judged.order_by("sample_key").values_list("pk", "current__rubric"))
    wordings = wordings_by_rubric({version for _, version in pool})

    def population(criterion: Criterion) -> Population:
        wording = wording_of(criterion)
        after = max((pk for pk, version in pool if wording not in wordings[version]), default=0)
        return Population(criterion, wording, since, after, [pk for pk, _ in pool if pk > after])

    return [population(criterion) for criterion in criteria]


def wordings_by_rubric(rubric_ids: set[int]) -> dict[int, set[str]]:
    versions = RubricVersion.objects.filter(pk__in=rubric_ids)
    return {version.pk: set(map(wording_of, version.config.criteria)) for version in versions}


def _first_by_sample_key(agent_id: str, since: datetime) -> list[int]:
    period = ConversationSummary.objects.filter(agent_id=agent_id, at__gte=since).values_list("pk", flat=True)
    if len(few := list(period[: POOL + 1])) <= POOL:
        return few
    # The range excludes nothing. It makes SQLite follow the `sample_key` index instead of sorting the period.
    return list(period.filter(sample_key__range=(0, 2**31 - 1)).order_by("sample_key")[:POOL])


def _start_of_period(agent_id: str) -> datetime:
    times = ConversationSummary.objects.filter(agent_id=agent_id).order_by("-at").values_list("at", flat=True)
    return min([timezone.now() - PERIOD, *times[:AT_LEAST]])


# The sample.

SIZE = 30  # The sample is this many with the lowest `sample_key`, so new arrivals keep it up to date.
MORE = 20


@dataclass(frozen=True)
class Sample:
    population: Population
    answers: dict[int, Label | None]  # By conversation: the labels that count. None for a skipped draw.
    waiting: int


def draw(agent_id: str, rubric: Rubric, at_least: int = 0) -> list[Sample]:
    """Update each criterion's sample, leaving `at_least` draws to label if there are that many."""
    of_agent = Draw.objects.filter(agent_id=agent_id)
    drawn = defaultdict(list)
    for row in of_agent.annotate(at=F("conversation__summary__at")).order_by("pk"):
        drawn[row.wording].append(row)
    labels = Label.objects.filter(agent_id=agent_id).defer("excerpt", "score")
    labelled = {(label.conversation_id, label.wording): label for label in labels}
    samples = []
    for population in populations(agent_id, judged_criteria(rubric)):
        own = {pk: label for (pk, wording), label in labelled.items() if wording == population.wording}
        rows = [row for row in drawn[population.wording] if population.includes(row.conversation_id, row.at)]
        skipped = {row.conversation_id for row in rows if row.skipped}
        settled = own.keys() | skipped
        order = _draw_order(population, [row.conversation_id for row in rows], settled, at_least)
        if order != [row.conversation_id for row in drawn[population.wording]]:
            _store(agent_id, population, order, skipped)
        answers = {pk: own.get(pk) for pk in takewhile(settled.__contains__, order)}
        samples.append(Sample(population, answers, len(set(order) - settled)))
    return samples


def open_draws(agent_id: str) -> QuerySet[Draw]:
    label = Label.objects.filter(conversation=OuterRef("conversation"), wording=OuterRef("wording"))
    return Draw.objects.filter(agent_id=agent_id, skipped=False).exclude(Exists(label))


def set_skipped(conversation_id: int, criterion_id: str, skipped: bool) -> None:
    Draw.objects.filter(conversation=conversation_id, criterion_id=criterion_id).update(skipped=skipped)


def _draw_order(population: Population, drawn: list[int], settled: set[int], at_least: int) -> list[int]:
    """Keep the draws reviewed in order so far, and follow them with the lowest `sample_key`s."""
    past = dict.fromkeys(takewhile(settled.__contains__, drawn))
    due = sum(pk not in past for pk in population.ids[:SIZE])
    coming = [pk for pk in population.ids if pk not in past]
    unsettled = [place for place, pk in enumerate(coming, 1) if pk not in settled]
    asked_for = [0, *unsettled][at_least] if at_least <= len(unsettled) else len(coming)
    return [*past, *coming[: max(due, len(drawn) - len(past), asked_for)]]


@transaction.atomic
def _store(agent_id: str, population: Population, order: list[int], skipped: set[int]) -> None:
    about = {"agent_id": agent_id, "criterion_id": population.criterion.id}
    Draw.objects.filter(**about, wording=population.wording).delete()
    Draw.objects.bulk_create(
        (
            Draw(**about, wording=population.wording, conversation_id=pk, skipped=pk in skipped)
            for pk in order
        ),
        ignore_conflicts=True,  # Two people may open the queue at once.
    )
