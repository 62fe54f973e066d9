"""Defines the filter that selects the conversations of a list, a batch or an export."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto
from functools import cache
from typing import Any
from urllib.parse import urlencode

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.urls import reverse
from pydantic import BaseModel

from afterword.core.evaluation import Status
from afterword.core.grade import Grade
from afterword.server.grading.evaluations.models import ConversationSummary, DataPointValue, Facet
from afterword.server.grading.evaluations.query.data_points import DataFilter, Operator
from afterword.server.grading.evaluations.rollups.counts import WITHOUT_JUDGE, Mark, RollupKind, pair
from afterword.server.grading.evaluations.segments.values import METADATA, facet_key
from afterword.server.ingest.conversations import search
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.setup.agents.models import Agent

THIS_ONE = OuterRef("conversation_id")

_path = cache(reverse)  # A heatmap has hundreds of links.
_IN_EVERY_COUNT = {"agent", "version", "since", "until", "grade", "graded", "has_run"}


class By(Enum):
    """What a list is ordered by."""

    END = auto()
    ARRIVAL = auto()
    CREATION = auto()
    VALUE = auto()


@dataclass(frozen=True, eq=False)
class IndexedCondition:
    """A condition that has an index, as the rows that meet it. Each has a `conversation_id`."""

    rows: QuerySet[Any]
    orders: tuple[By, ...] = ()  # The orders in which the index can return the rows.


class Filter(BaseModel):
    agent: str = ""
    grade: str = ""
    graded: bool = False
    state: str = ""
    reason: str = ""
    sentiment: str = ""
    tag: str = ""
    criterion: str = ""  # The id of a criterion that failed.
    unsure: bool = False
    unsure_of: str = ""  # A criterion's id.
    misquoted: str = ""  # The id of a Critical criterion that failed with a quote that was not found.
    corrected: bool = False
    handed_over: bool = False
    issue: str = ""  # An issue's id.
    topic: str = ""  # A topic's id.
    version: str = ""
    metadata: dict[str, str] = {}  # The value that each key must have. Nested keys are joined by dots.
    user_id: str = ""
    min_latency_ms: float | None = None  # Of the agent's slowest reply.
    under_latency_ms: float | None = None
    min_cost_usd: float | None = None  # The agent's own cost, not the judge's.
    under_cost_usd: float | None = None
    search: str = ""
    data: list[DataFilter] = []
    conversation: str = ""  # The sender's id for it.
    since: datetime | None = None
    until: datetime | None = None
    has_run: bool = False
    status: str = ""  # This and the next two apply to the run that is shown.
    created_after: datetime | None = None
    created_before: datetime | None = None
    ids: list[int] | None = None
    up_to: int | None = None  # Leaves out conversations that arrived after this one.

    def rows(self) -> QuerySet[ConversationSummary]:
        """Return the matches as a plain query, for counting and small sets. Use `page_of` for lists."""
        rows = self.scope(ConversationSummary.objects.filter(self.rest(), *(q for q, _ in self._columns())))
        for indexed in self._others():
            rows = rows.filter(pk__in=indexed.rows.values("conversation_id"))
        if self.search:
            rows = rows.filter(pk__in=search.matching(self.search).values("conversation_id"))
        return rows

    def url(self) -> str:
        """Return the address of the page that lists exactly these conversations."""
        given = self.model_dump(mode="json", exclude_defaults=True, exclude={"has_run", "data", "metadata"})
        query = [(name, "1" if value is True else value) for name, value in given.items()]
        query += [("where", condition.written()) for condition in self.data]
        query += [(METADATA + key, value) for key, value in self.metadata.items()]
        judged = [kind for kind, _ in self.facets() if kind is not RollupKind.TOPIC]
        has_run = self.has_run or self.grade or self.graded or self.sentiment or judged
        return f"{_path('dashboard' if has_run else 'chats')}?{urlencode(query)}".removesuffix("?")

    def counted_as(self) -> tuple[RollupKind, str, str, str] | None:
        """Return the kind, key, agent and version of the rollup that counts these by grade, if any."""
        narrowed = self.model_dump(exclude_defaults=True, exclude=_IN_EVERY_COUNT)
        kept: dict[tuple[str, ...], tuple[RollupKind, str]] = {
            (): (RollupKind.STATE, ""),
            ("sentiment",): (RollupKind.SENTIMENT, self.sentiment),
            ("tag",): (RollupKind.TAG, self.tag),
            ("criterion",): (RollupKind.FAILED, self.criterion),
            ("criterion", "tag"): (RollupKind.FAILED_BY_TAG, pair(self.criterion, self.tag)),
            ("issue",): (RollupKind.ISSUE, self.issue),
            ("topic",): (RollupKind.TOPIC, self.topic),
            ("unsure_of",): (RollupKind.UNSURE, self.unsure_of),
            ("unsure",): (RollupKind.MARK, Mark.UNSURE),
            ("corrected",): (RollupKind.MARK, Mark.CORRECTED),
            ("handed_over",): (RollupKind.MARK, Mark.HANDED_OVER),
        }
        found = kept.get(tuple(sorted(narrowed)))
        return found and (*found, self.agent, self.version)

    @property
    def weight_column(self) -> str:
        """The summary's column that weights the grades of these matches, as the rollups do.

        One that code made Critical stands for itself, unless only a judge's answer could make it match.
        """
        kinds = {kind for kind, _ in self.facets()} - WITHOUT_JUDGE
        return "weight" if kinds or self.sentiment or self.data else "grade_weight"

    def scope(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        """Narrow summaries, facets or data point values by agent and dates. All three have those columns."""
        return rows.filter(**_given(agent_id=self.agent, at__gte=self.since, at__lt=self.until))

    def sources(self) -> list[IndexedCondition]:
        """Return the conditions that have an index of their own, except the search."""
        own = [
            IndexedCondition(self.scope(ConversationSummary.objects.filter(q)), orders)
            for q, orders in self._columns()
        ]
        return own + list(self._others())

    def rest(self) -> Q:
        """Return the conditions that have no index, and are tested on each summary."""
        rest = Q() if self.up_to is None else Q(pk__lte=self.up_to)
        if self.has_run:
            rest &= Q(latest__isnull=False)
        if self.status in (Status.QUEUED, Status.IN_PROGRESS):
            rest &= Q(latest__status=self.status)
        for condition in self.data:
            if condition.test is Operator.MISSING:
                rest &= ~Q(Exists(DataPointValue.objects.filter(condition.data(), conversation_id=THIS_ONE)))
        return rest

    def facets(self) -> Iterator[tuple[RollupKind, str]]:
        keys = [
            (RollupKind.TAG, self.tag),
            (RollupKind.FAILED, self.criterion),
            (RollupKind.ISSUE, self.issue),
            (RollupKind.TOPIC, self.topic),
            (RollupKind.UNSURE, self.unsure_of),
            (RollupKind.MISQUOTED, self.misquoted),
            (RollupKind.MARK, Mark.UNSURE if self.unsure else ""),
            (RollupKind.MARK, Mark.CORRECTED if self.corrected else ""),
            (RollupKind.MARK, Mark.HANDED_OVER if self.handed_over else ""),
        ]
        return ((kind, key) for kind, key in keys if key)

    @property
    def _orders(self) -> tuple[By, ...]:
        return (By.END, By.ARRIVAL) if self.agent else (By.END,)

    def _columns(self) -> list[tuple[Q, tuple[By, ...]]]:
        """Return the conditions on the summary's own columns, each with the orders that its index has."""
        status = Status.QUEUED if self.status == Status.IN_PROGRESS else self.status
        columns: list[tuple[dict[str, Any], tuple[By, ...]]] = [
            (_given(grade=self.grade), self._orders),
            (_given(grade__in=self.graded and not self.grade and list(Grade)), ()),
            (_given(state=self.state), (By.END,)),
            (_given(sentiment=self.sentiment), (By.END,)),
            (_given(version=self.version), (By.END,) if self.agent else ()),
            (_given(status=status), (By.ARRIVAL,)),
            (_given(created__gt=self.created_after, created__lt=self.created_before), (By.CREATION,)),
        ]
        return [(Q(**lookups), orders) for lookups, orders in columns if lookups]

    def _others(self) -> Iterator[IndexedCondition]:
        facets, orders = self.scope(Facet.objects.all()), self._orders
        for kind, key in self.facets():
            yield IndexedCondition(facets.filter(kind=kind, key=key), orders)
        if self.reason:
            yield IndexedCondition(facets.filter(kind=RollupKind.STATE, key=self.reason), orders)
        for condition in self.data:
            if condition.test is not Operator.MISSING:
                rows = self.scope(DataPointValue.objects.filter(condition.data()))
                is_in_order = condition.test is Operator.IS and not condition.namesakes
                yield IndexedCondition(rows, (By.END,) if is_in_order else ())
        for key, value in self.metadata.items():
            yield IndexedCondition(facets.filter(kind=RollupKind.SEGMENT, key=facet_key(key, value)), orders)
        for lookups in (
            {"external_id": self.conversation or None},
            {"user_id": self.user_id or None},
            {"latency_ms__gte": self.min_latency_ms, "latency_ms__lt": self.under_latency_ms},
            {"cost_usd__gte": self.min_cost_usd, "cost_usd__lt": self.under_cost_usd},
        ):
            if given := {lookup: limit for lookup, limit in lookups.items() if limit is not None}:
                agents = [self.agent] if self.agent else Agent.objects.all()  # Their indexes need the agent.
                found = Conversation.objects.filter(agent__in=agents, **given)
                yield IndexedCondition(found.annotate(conversation_id=F("pk")))
        if self.ids is not None:
            yield IndexedCondition(ConversationSummary.objects.filter(pk__in=self.ids))


def _given(**lookups: Any) -> dict[str, Any]:
    return {lookup: value for lookup, value in lookups.items() if value}
