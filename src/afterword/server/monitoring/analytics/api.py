"""The analytics API: the forms of its replies, then its routes. It uses the same functions as the pages."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime

from django.http import HttpRequest
from django.utils import timezone
from ninja import Query, Router
from pydantic import BaseModel, Field

from afterword.core.errors import InputError
from afterword.core.text import Text
from afterword.server.grading.evaluations.share import Share
from afterword.server.monitoring.analytics import changes
from afterword.server.monitoring.analytics.adoption import adoption
from afterword.server.monitoring.analytics.breakdown import breakdown
from afterword.server.monitoring.analytics.changes import Change, ChangeVerdict, leaderboard
from afterword.server.monitoring.analytics.drift import latest_rises
from afterword.server.monitoring.analytics.heatmap import HeatmapAxis, heatmap
from afterword.server.monitoring.analytics.marks import marks_in
from afterword.server.monitoring.analytics.measures import EveryTrend, Measure, MeasureCatalogue, Reading
from afterword.server.monitoring.analytics.periods import Period, Scope, Zone
from afterword.server.monitoring.analytics.subscriptions import (
    SubscriptionChanges,
    subscribe,
    subscription_of,
)
from afterword.server.platform.accounts.key_auth import READER, KeyAuth, key_of
from afterword.server.platform.accounts.models import Scope as KeyScope
from afterword.server.platform.web.api import ApiError
from afterword.server.setup.agents.services import find_agent


class Point(Share):
    since: datetime
    until: datetime
    path: str  # The page that lists its conversations.

    @classmethod
    def read(cls, reading: Reading) -> "Point":
        period = reading.period
        return cls(**dict(Share.of(reading.rate)), since=period.since, until=period.until, path=reading.url)


class NamedMeasure(BaseModel):
    kind: str
    key: str
    name: str


class Series(NamedMeasure):
    points: list[Point]


class MarkReply(BaseModel):
    kind: str
    agent_id: str
    at: datetime
    text: str


class TrendsReply(BaseModel):
    series: list[Series]
    marks: list[MarkReply] = Field(description="Only the first page has them.")
    next_cursor: str | None


class SegmentReply(BaseModel):
    by: str
    value: str
    since_version: str | None


class ChangeReply(NamedMeasure):
    agent_id: str
    before: Point
    now: Point
    difference: float | None
    verdict: ChangeVerdict
    mostly_tagged: str | None
    segment: SegmentReply | None = Field(description="If the rates are those of one segment that got worse.")

    @classmethod
    def of(cls, change: Change) -> "ChangeReply":
        drop = change.drop
        return cls(
            **vars(change.measure),
            agent_id=change.agent,
            before=Point.read(change.before),
            now=Point.read(change.now),
            difference=change.difference,
            verdict=change.verdict,
            mostly_tagged=change.hotspot.tag if change.hotspot else None,
            segment=drop
            and SegmentReply(
                by=drop.segment.dimension, value=drop.segment.value, since_version=drop.version or None
            ),
        )


class ChangesReply(BaseModel):
    changes: list[ChangeReply]


class BreakdownRow(BaseModel):
    value: str = Field(description="For latency and cost, the lower edge of its band.")
    name: str
    before: Point
    now: Point
    verdict: ChangeVerdict


class BreakdownReply(BaseModel):
    segments: list[BreakdownRow]
    left_out: int
    is_partial: bool = Field(description="It counts only the latest graded conversations of each period.")


class HeatmapPoint(Point):
    column: int  # Its index in `columns`.


class HeatmapRow(NamedMeasure):
    points: list[HeatmapPoint]


class HeatmapReply(BaseModel):
    columns: list[str]
    rows: list[HeatmapRow]


class RankedAgent(BaseModel):
    rank: int | None
    agent_id: str
    name: str
    pass_rate: ChangeReply
    critical: ChangeReply
    most_failed: ChangeReply | None


class LeaderboardReply(BaseModel):
    agents: list[RankedAgent]


class RiseReply(BaseModel):
    agent_id: str
    criterion_id: str
    name: str
    recent: Point
    before: Share


class DriftReply(BaseModel):
    rises: list[RiseReply]


class SubscriptionReply(BaseModel):
    drift_alerts: bool
    weekly_digest: bool
    time_zone: str


class FailingCriterion(Point):
    agent_id: str
    criterion_id: str
    name: str


class AdoptionReply(BaseModel):
    events: dict[str, int]
    agents_on_with_a_rule: Share
    criteria_per_agent: float | None
    runs_per_day: dict[date, int]
    grades: dict[str, Share]
    criteria_by_failure_rate: list[FailingCriterion]
    viewed: Share
    alerts_per_day: dict[date, int]
    changes_after_an_evaluation: Share


router = Router(tags=["Analytics"])

_READ_OWN = KeyAuth(KeyScope.READ, any_agent=True)


class AnalyticsQuery(Scope):
    time_zone: Zone = "UTC"


class TrendsQuery(AnalyticsQuery):
    page_size: int = Field(default=100, ge=1, le=100, description="The most series on a page.")
    cursor: str | None = Field(default=None, pattern=r"^[0-9]{1,9}$")


@contextmanager
def _scope_of(request: HttpRequest, query: AnalyticsQuery) -> Iterator[Scope]:
    with timezone.override(query.time_zone):
        yield query.model_copy(update={"agent": _agent(request, query.agent)})


def _agent(request: HttpRequest, asked: str) -> str:
    """Return the agent to report on. A key that is limited to one agent sees only that agent."""
    if (own := key_of(request).agent_id) and asked not in ("", own):
        raise ApiError(403, "forbidden", f"This key is only for the agent {own}.")
    return own or (asked and find_agent(asked).id)


def _series(measure: Measure, readings: list[Reading]) -> Series:
    return Series(**vars(measure), points=list(map(Point.read, readings)))


@router.get("/analytics/trends", response=TrendsReply, auth=_READ_OWN)
def trends(request: HttpRequest, query: Query[TrendsQuery]) -> TrendsReply:
    """Each grade, sentiment, criterion and tag over 30 days, 13 weeks or 12 months, a page at a time."""
    with _scope_of(request, query) as scope:
        trends, start = EveryTrend(scope.agent, scope.periods), int(query.cursor or 0)
        end = start + query.page_size
        marks = [] if start else marks_in(scope.periods, scope.agent)
        return TrendsReply(
            series=[_series(*each) for each in trends.of(trends.measures[start:end]).items()],
            next_cursor=str(end) if end < len(trends.measures) else None,
            marks=[MarkReply(kind=m.kind, agent_id=m.agent, at=m.at, text=m.text) for m in marks],
        )


@router.get("/analytics/changes", response=ChangesReply, auth=_READ_OWN)
def list_changes(request: HttpRequest, query: Query[AnalyticsQuery]) -> ChangesReply:
    """Each agent's rates against the period before, the most significant change first."""
    with _scope_of(request, query) as scope:
        found = changes.of_each_agent(scope, MeasureCatalogue(scope.agent), changes.pairs_by_agent(scope))
        return ChangesReply(changes=list(map(ChangeReply.of, found)))


@router.get("/analytics/segments", response=BreakdownReply, auth=_READ_OWN)
def get_segments(request: HttpRequest, query: Query[AnalyticsQuery], by: Text) -> BreakdownReply:
    """An agent's pass rate by `metadata.KEY`, `user_id`, `topic`, `version`, `latency_ms` or `cost_usd`."""
    with _scope_of(request, query) as scope:
        if not scope.agent:
            raise InputError.at("agent", "is required")
        found = breakdown(scope, by)
        rows = [
            BreakdownRow(
                value=row.value,
                name=row.label,
                before=Point.read(row.passed.before),
                now=Point.read(row.passed.now),
                verdict=row.passed.verdict,
            )
            for row in found.rows
        ]
        return BreakdownReply(segments=rows, left_out=found.left_out, is_partial=found.is_partial)


@router.get("/analytics/heatmap", response=HeatmapReply, auth=_READ_OWN)
def get_heatmap(
    request: HttpRequest, query: Query[AnalyticsQuery], by: HeatmapAxis = HeatmapAxis.TIME
) -> HeatmapReply:
    """A row for each criterion. By agent or tag, a column with nothing to count has no point."""
    with _scope_of(request, query) as scope:
        made = heatmap(scope, MeasureCatalogue(scope.agent), by)
        rows = [
            HeatmapRow(
                **vars(criterion),
                points=[HeatmapPoint(**dict(Point.read(cell)), column=n) for n, cell in cells.items()],
            )
            for criterion, cells in made.rows.items()
        ]
        return HeatmapReply(columns=made.columns, rows=rows)


@router.get("/analytics/leaderboard", response=LeaderboardReply, auth=READER)
def get_leaderboard(request: HttpRequest, query: Query[AnalyticsQuery]) -> LeaderboardReply:
    """All agents, ranked by the low end of their pass rate's 95% interval."""
    with _scope_of(request, query) as scope:
        ranked = [
            RankedAgent(
                rank=entry.rank,
                agent_id=entry.agent,
                name=entry.name,
                pass_rate=ChangeReply.of(entry.passed),
                critical=ChangeReply.of(entry.critical),
                most_failed=ChangeReply.of(entry.most_failed) if entry.most_failed else None,
            )
            for entry in leaderboard(scope)
        ]
        return LeaderboardReply(agents=ranked)


@router.get("/analytics/drift", response=DriftReply, auth=_READ_OWN)
def drift(request: HttpRequest, agent: str = "") -> DriftReply:
    """The latest 100 rises of a criterion's failure rate."""
    rises = [
        RiseReply(
            agent_id=rise.agent_id,
            criterion_id=rise.criterion,
            name=rise.name,
            recent=Point.read(Reading(Period(rise.since, rise.until), rise.recent, rise.url)),
            before=Share.of(rise.before),
        )
        for rise in latest_rises(_agent(request, agent))
    ]
    return DriftReply(rises=rises)


@router.get("/analytics/adoption", response=AdoptionReply, auth=READER)
def get_adoption(request: HttpRequest) -> AdoptionReply:
    """How often each of the eight product events has happened, and their figures."""
    figures = adoption()
    return AdoptionReply(
        events={name.value: number for name, number in figures.events.items()},
        agents_on_with_a_rule=Share.of(figures.agents_on),
        criteria_per_agent=figures.criteria_per_agent,
        runs_per_day=dict(zip(figures.days, figures.runs, strict=True)),
        grades={grade: Share.of(rate) for grade, rate in figures.grades.items()},
        criteria_by_failure_rate=[
            FailingCriterion(
                **dict(Point.read(f.reading)),
                agent_id=f.agent,
                criterion_id=f.criterion.key,
                name=f.criterion.name,
            )
            for f in figures.failing
        ],
        viewed=Share.of(figures.viewed),
        alerts_per_day=dict(zip(figures.days, figures.alerts, strict=True)),
        changes_after_an_evaluation=Share.of(figures.changes_after_an_evaluation),
    )


@router.get("/agents/{agent_id}/subscription", response=SubscriptionReply, auth=READER)
def get_subscription(request: HttpRequest, agent_id: str) -> SubscriptionReply:
    """Whether the agent's owner is sent drift alerts and the weekly digest."""
    return SubscriptionReply(**vars(subscription_of(find_agent(agent_id))))


@router.patch("/agents/{agent_id}/subscription", response=SubscriptionReply)
def change_subscription(
    request: HttpRequest, agent_id: str, settings: SubscriptionChanges
) -> SubscriptionReply:
    """Chooses whether the agent's owner is sent drift alerts and the weekly digest."""
    return SubscriptionReply(**vars(subscribe(find_agent(agent_id), settings)))
