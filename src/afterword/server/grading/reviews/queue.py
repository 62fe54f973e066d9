"""Decides what to review next: doubts about Critical criteria, the random sample, then other doubts.

A doubt is an answer that the judge is unsure of, or a Critical failure whose quote was not found.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum
from itertools import chain, islice

from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from afterword.core.evaluation import Status
from afterword.core.rubric import Priority, Rubric
from afterword.core.statistics.agreement import MIN_LABELS
from afterword.server.grading.evaluations.models import ConversationSummary
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.query.pagination import page_of
from afterword.server.grading.evaluations.rollups import counts
from afterword.server.grading.evaluations.rollups.counts import RollupKind
from afterword.server.grading.labels.digests import wording_of
from afterword.server.grading.labels.labelled import judged_criteria, labels_of
from afterword.server.grading.reviews.models import Claim, Draw
from afterword.server.grading.reviews.sample import open_draws
from afterword.server.platform.accounts.models import User

FIRST_GOAL = 20
_CRITERIA_AT_A_TIME = FIRST_GOAL // MIN_LABELS


@dataclass(frozen=True)
class Goal:
    labels: int
    target: int = FIRST_GOAL

    @property
    def left(self) -> int:
        return max(self.target - self.labels, 0)


def first_goal(agent_id: str, rubric: Rubric) -> Goal:
    """Return the progress towards the labels that a first report on the judge needs."""
    return Goal(labels_of(agent_id, rubric.only(judged_criteria(rubric)))[:FIRST_GOAL].count())


class Reason(StrEnum):
    UNSURE = "unsure"
    SAMPLE = "sample"


@dataclass(frozen=True)
class QueueEntry:
    conversation: int
    criterion: str
    reason: Reason


class ReviewQueue:
    def __init__(self, agent_id: str, rubric: Rubric) -> None:
        self._agent_id, self._rubric = agent_id, rubric
        self._wordings = [wording_of(criterion) for criterion in judged_criteria(rubric)]
        self._counts = counts.total(
            agent_id, kinds=[RollupKind.UNSURE, RollupKind.MISQUOTED, RollupKind.FAILED]
        )

    def sizes(self) -> dict[Reason, int]:
        """Count the waiting results. An unsure result that is also in the sample counts under both."""
        doubts = self._counts.unsure + self._counts.misquoted
        unsure = sum(doubts[criterion.id] for criterion in self._rubric.criteria)
        return {Reason.UNSURE: unsure, Reason.SAMPLE: self._draws().count()}

    def first(self, number: int, only: Reason | None = None) -> list[QueueEntry]:
        parts = [
            (Reason.UNSURE, self._unsure(Priority.CRITICAL, number)),
            (Reason.SAMPLE, self._drawn(number)),
            (Reason.UNSURE, self._unsure(Priority.WARNING, number)),
        ]
        items = chain.from_iterable(part for reason, part in parts if only in (None, reason))
        return list(islice(_distinct(items), number))

    def _unsure(self, priority: Priority, number: int) -> Iterator[QueueEntry]:
        """Yield doubts newest first. A conversation's doubts stay together, so that it is read once."""
        found = [
            (row, criterion.id)
            for criterion in self._rubric.criteria
            if criterion.priority is priority
            for selection in self._doubts_about(criterion.id)
            for row in islice(_up_to_date(selection, number), number)
        ]
        found.sort(key=lambda pair: (pair[0].at, pair[0].pk), reverse=True)
        yield from (QueueEntry(row.pk, criterion_id, Reason.UNSURE) for row, criterion_id in found)

    def _doubts_about(self, criterion_id: str) -> Iterator[Filter]:
        if self._counts.unsure[criterion_id]:
            yield Filter(agent=self._agent_id, unsure_of=criterion_id)
        if self._counts.misquoted[criterion_id]:
            yield Filter(agent=self._agent_id, misquoted=criterion_id)

    def _drawn(self, number: int) -> Iterator[QueueEntry]:
        """Yield first the draws that give a criterion its corrected pass rate, two criteria at a time.

        Each criterion's own draws stay in their random order, so this biases no estimate.
        """
        place = {criterion.id: index for index, criterion in enumerate(self._rubric.criteria)}
        labelled = self._labelled_draws()
        rank = {id: index for index, id in enumerate(self._most_useful_first(labelled))}
        rows = self._draws().values_list("conversation__summary__sample_key", "conversation", "criterion_id")
        staged = []
        for _, pk, criterion_id in sorted(rows, key=lambda row: (*row[:2], place[row[2]])):
            labelled[criterion_id] += 1
            is_needed = labelled[criterion_id] <= MIN_LABELS
            stage = rank.get(criterion_id, len(rank)) // _CRITERIA_AT_A_TIME if is_needed else len(rank)
            staged.append((stage, QueueEntry(pk, criterion_id, Reason.SAMPLE)))
        yield from (entry for _, entry in sorted(staged, key=lambda pair: pair[0])[:number])

    def _most_useful_first(self, labelled: Counter[str]) -> list[str]:
        """Order criteria: those begun, then the Critical ones, then by the judge's failures and doubts."""
        flagged = self._counts.failed + self._counts.unsure
        ordered = sorted(
            judged_criteria(self._rubric),
            key=lambda c: (not labelled[c.id], c.priority is not Priority.CRITICAL, -flagged[c.id]),
        )
        return [criterion.id for criterion in ordered]

    def _labelled_draws(self) -> Counter[str]:
        draws = Draw.objects.filter(agent_id=self._agent_id, wording__in=self._wordings, skipped=False)
        return Counter(
            draws.exclude(pk__in=open_draws(self._agent_id)).values_list("criterion_id", flat=True)
        )

    def _draws(self) -> QuerySet[Draw]:
        return open_draws(self._agent_id).filter(
            wording__in=self._wordings,
            conversation__summary__current__revision=F("conversation__revision"),
            conversation__summary__current__status=Status.COMPLETED,
            conversation__summary__current__error_code="",
        )


def _up_to_date(selection: Filter, size: int) -> Iterator[ConversationSummary]:
    """Yield the matches, except those that have changed since their evaluation or await the judge."""
    cursor = None
    while True:
        page = page_of(selection, size, cursor)
        yield from (row for row in page.rows if row.current and not row.is_outdated and not row.awaits_judge)
        if not (cursor := page.next_cursor):
            return


def _distinct(items: Iterator[QueueEntry]) -> Iterator[QueueEntry]:
    seen = set()
    for item in items:
        if (item.conversation, item.criterion) not in seen:
            seen.add((item.conversation, item.criterion))
            yield item


CLAIM_DURATION = timedelta(minutes=10)  # After this, the reviewer is taken to have left.


def claimed_by_others(reviewer: User, agent_id: str) -> set[int]:
    claims = Claim.objects.filter(conversation__agent=agent_id, expires_at__gt=timezone.now())
    return set(claims.exclude(reviewer=reviewer).values_list("conversation", flat=True))


def claim(reviewer: User, conversation_id: int) -> bool:
    """Replace the reviewer's claim. Return False if someone else claimed the conversation first.

    A claim keeps two reviewers from being handed one conversation. It covers all the conversation's criteria,
    so that only one person has to read it.
    """
    now = timezone.now()
    try:
        with transaction.atomic():
            Claim.objects.filter(conversation=conversation_id, expires_at__lte=now).delete()
            Claim(reviewer=reviewer, conversation_id=conversation_id, expires_at=now + CLAIM_DURATION).save()
    except IntegrityError:
        return False
    return True


@transaction.atomic
def release_claim(reviewer: User) -> None:
    Claim.objects.filter(reviewer=reviewer).delete()
