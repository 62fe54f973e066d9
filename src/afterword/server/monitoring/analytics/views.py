"""The Analytics pages."""

from bisect import bisect
from dataclasses import dataclass
from datetime import UTC, date
from functools import cache
from typing import Any, Literal

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from afterword.core.errors import InputError, parse
from afterword.core.text import storable
from afterword.server.grading.evaluations.rollups import counts
from afterword.server.grading.evaluations.rollups.counts import RollupKind
from afterword.server.grading.evaluations.segments import counted, tallies, values
from afterword.server.monitoring.alerts.delivery import channels_in_use
from afterword.server.monitoring.analytics import changes, measures, segment_changes
from afterword.server.monitoring.analytics.adoption import adoption
from afterword.server.monitoring.analytics.breakdown import breakdown
from afterword.server.monitoring.analytics.changes import Change, ChangeVerdict, leaderboard
from afterword.server.monitoring.analytics.charts import (
    Chart,
    count_chart,
    letters,
    line_chart,
    marks_of,
    stacked_chart,
)
from afterword.server.monitoring.analytics.drift import latest_rises
from afterword.server.monitoring.analytics.heatmap import HeatmapAxis, heatmap
from afterword.server.monitoring.analytics.marks import Mark, marks_in
from afterword.server.monitoring.analytics.measures import (
    CRITERION_ROLLUPS,
    CRITICAL,
    GRADES,
    HEADLINES,
    PASS_RATE,
    SENTIMENTS,
    Measure,
    MeasureCatalogue,
    Reading,
    Trends,
)
from afterword.server.monitoring.analytics.models import MadeUp, Subscription
from afterword.server.monitoring.analytics.periods import (
    DAY,
    EARLIEST,
    Granularity,
    Period,
    Scope,
    Span,
    list_url,
)
from afterword.server.monitoring.analytics.subscriptions import (
    SubscriptionChanges,
    subscribe,
    subscription_of,
)
from afterword.server.platform.accounts.access import requires
from afterword.server.platform.accounts.models import Role
from afterword.server.platform.events.models import Event, EventCount
from afterword.server.platform.web.edits import Edit, Values
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.agents.services import delete_agent, find_agent

# What all pages share: the scope in the URL, and the controls that change it.

_SPANS = {
    Span.SEVEN_DAYS: "7 days",
    Span.THIRTY_DAYS: "30 days",
    Span.WEEK: "Calendar week",
    Span.MONTH: "Calendar month",
}


def scope_of(request: HttpRequest) -> Scope:
    try:
        scope = parse(Scope, {name: value for name, value in request.GET.items() if value})
    except InputError as error:
        raise BadRequest(str(error)) from None
    if scope.agent:
        find_agent(scope.agent)
    return scope


def show(request: HttpRequest, page: str, scope: Scope, controls: str, **context: Any) -> HttpResponse:
    """Render a page with the named `controls`. The values of the other controls stay in its links."""
    agents = dict(Agent.objects.values_list("id", "name"))
    selects = {
        "agent": ("Agent", agents if page == "segments" else {"": "All agents", **agents}),
        "compare": ("Period to compare with the one before", _SPANS),
        "step": ("Charts", {step: f"By {step}" for step in Granularity}),
    }
    shown = {name: select for name, select in selects.items() if name in controls.split()}
    made_up = MadeUp.objects.filter(pk=scope.agent) if scope.agent else MadeUp.objects.all()
    earlier, later = _neighbours(scope, is_compared="compare" in shown)
    context |= {
        "scope": scope,
        "agents": agents,
        "names_agents": not scope.agent and len(agents) > 1,
        "selects": [(name, label, choices, getattr(scope, name)) for name, (label, choices) in shown.items()],
        "carried": [(name, value) for name, value in request.GET.items() if name not in shown],
        "has_periods": "compare" in shown or "step" in shown,
        "earlier": str(max(earlier, EARLIEST)),
        "later": str(later) if later < timezone.localdate() else None,
        "is_past": scope.day < timezone.localdate(),
        "has_made_up": made_up.exists(),
    }
    return render(request, f"analytics/{page}.html", context)


def _neighbours(scope: Scope, is_compared: bool) -> tuple[date, date]:
    """Return the last day of the previous and of the next period, or chart if nothing is compared."""
    if not is_compared:
        earlier = scope.periods[0].first_day - DAY
        return earlier, scope.day + (scope.day - earlier)
    first = scope.compare.start(scope.day)
    end = scope.compare.end(first)
    return first - DAY, (scope.compare.end(end) if end == scope.day + DAY else end) - DAY


# The Overview page, which leads with what got worse.

ALARMING = 0.05  # From this share of Critical grades on, the page's first line is red.
WORSE_CHARTED = 3  # How many changes for the worse get a chart. The rest are only listed.

_HEADLINE_ROLLUPS = (RollupKind.GRADE, RollupKind.SENTIMENT)


@dataclass(frozen=True)
class ChangeCard:
    change: Change
    agent_name: str
    meanwhile: list[Mark]
    chart: Chart | None


@requires(Role.VIEWER)
def overview(request: HttpRequest) -> HttpResponse:
    scope = scope_of(request)
    catalogue, pairs = MeasureCatalogue(scope.agent), changes.pairs_by_agent(scope)
    trends = Trends(scope.agent, scope.periods, _HEADLINE_ROLLUPS)
    marks = marks_in(scope.periods, scope.agent)
    trends_of = cache(lambda agent: Trends(agent, scope.periods, (*_HEADLINE_ROLLUPS, *CRITERION_ROLLUPS)))
    recent = marks_in(scope.compared_days, scope.agent)

    def readings_of(change: Change) -> list[Reading]:
        if change.drop:
            return segment_changes.trend(change.agent, change.drop.segment, scope.periods)
        return trends_of(change.agent).of(change.measure)

    def card(change: Change, is_charted: bool = False) -> ChangeCard:
        own = [mark for mark in marks if mark.agent == change.agent]
        chart = line_chart(readings_of(change), change.measure, own) if is_charted else None
        meanwhile = [mark for mark in recent if mark.agent == change.agent and mark.affects(change.measure)]
        return ChangeCard(change, catalogue.agents[change.agent], meanwhile[-3:], chart)

    # Put segments and criteria first: they say where and what to fix, and grades only follow from them.
    found = changes.of_each_agent(scope, catalogue, pairs)
    found.sort(key=lambda change: (not change.drop, change.measure.kind != "criterion"))
    graded = [change for change in found if change.measure == PASS_RATE and change.now.rate.count]
    worse = [change for change in found if change.verdict is ChangeVerdict.WORSE]
    # Show drift alerts too, since a rise in the last few hours barely moves a week's figures.
    now, named = scope.compared[1], {(change.agent, change.measure.key) for change in worse}
    rises = [rise for rise in latest_rises(scope.agent) if now.since < rise.until <= now.until]
    overall = changes.overall(scope, catalogue, pairs)
    failing = [change for change in overall if change.measure.kind == "criterion" and change.now.rate.hits]
    return show(
        request,
        "overview",
        scope,
        "agent compare step",
        worse=[card(change, is_charted=True) for change in worse[:WORSE_CHARTED]],
        also_worse=[card(change) for change in worse[WORSE_CHARTED:]],
        rises=[rise for rise in rises if (rise.agent_id, rise.criterion) not in named],
        others=[
            card(c)
            for kind in (ChangeVerdict.BETTER, ChangeVerdict.SHIFTED)
            for c in found
            if c.verdict is kind
        ],
        graded=[sum(pair[side].graded for pair in pairs.values()) for side in (0, 1)],
        can_compare=any(change.verdict is not ChangeVerdict.UNKNOWN for change in found),
        has_enough=any(change.has_enough for change in graded),
        too_few=[catalogue.agents[change.agent] for change in graded if not change.has_enough],
        alarming=ALARMING,
        enough=changes.ENOUGH_TO_COMPARE,
        critical=next(change.now for change in overall if change.measure == CRITICAL),
        most_failed=max(failing, key=lambda change: change.now.rate.hits, default=None),
        passed=next(change for change in overall if change.measure == PASS_RATE),
        headlines=[change for change in overall if change.measure in HEADLINES],
        graded_url=list_url(scope.agent, scope.compared[1], graded=True),
        pass_rate=line_chart(trends.of(PASS_RATE), PASS_RATE, marks),
        bars=[
            stacked_chart(title, {part: trends.of(part) for part in parts}, marks)
            for title, parts in (("Grades", GRADES), ("Sentiment", SENTIMENTS))
        ],
        marks=marks,
    )


@requires(Role.VIEWER)
def segments(request: HttpRequest) -> HttpResponse:
    """Break one agent's pass rate down. Without a choice, that is the agent with the most grades."""
    scope = scope_of(request)
    if not scope.agent:
        busy = counts.by_agent(scope.compared_edges[2:], [RollupKind.GRADE])
        agents = Agent.objects.values_list("id", flat=True)
        if not (agent := max(agents, key=lambda id: busy[id][0].graded if id in busy else 0, default="")):
            return show(request, "segments", scope, "")
        return redirect(reverse("segments", query=request.GET.dict() | {"agent": agent}))
    known = counted.known_values(scope.agent)
    keys = {values.METADATA + key: key for key in known}
    telling = (values.METADATA + key for key, seen in known.items() if 1 < len(seen) < counted.MAX_VALUES)
    by = storable(request.GET.get("by", "")) or next(telling, values.VERSION)
    try:
        found = breakdown(scope, by)
    except InputError as error:
        raise BadRequest(str(error)) from None
    name = values.dimension_name(by)
    return show(
        request,
        "segments",
        scope,
        "agent compare",
        found=found,
        by=by,
        by_name=name,
        is_banded=by in values.BANDS,
        dimensions={
            "Metadata": keys if by in values.BUILT_IN else keys | {by: name},
            "Other": values.BUILT_IN,
        },
        kept=[(name, value) for name, value in request.GET.items() if name != "by"],
        limits={
            "keys_counted": counted.MAX_KEYS,
            "values_counted": counted.MAX_VALUES,
            "read": tallies.MAX_READ,
        },
    )


# The figures by criterion, by tag and by agent.

MAX_CHARTS = 60  # The most charts on a page, which is more than one rubric needs.
SHADES = (2, 5, 10, 20, 40)  # In percent. Fixed, so that a shade means the same on every heatmap.
FEW_CONVERSATIONS = 10  # A cell with fewer conversations is marked as uncertain.
COLUMNS_SHOWN = 20  # The most agents or tags on one page of the heatmap.


@dataclass(frozen=True)
class Cell:
    figure: str
    text: str
    url: str
    look: str


@requires(Role.VIEWER)
def criteria(request: HttpRequest) -> HttpResponse:
    return _one_chart_per_measure(request, "criterion")


@requires(Role.VIEWER)
def tags(request: HttpRequest) -> HttpResponse:
    return _one_chart_per_measure(request, "tag")


def _one_chart_per_measure(request: HttpRequest, kind: Literal["criterion", "tag"]) -> HttpResponse:
    scope = scope_of(request)
    found = changes.overall(scope, MeasureCatalogue(scope.agent), changes.pairs_by_agent(scope))
    found = [change for change in found if change.measure.kind == kind]
    found.sort(
        key=lambda c: (c.verdict is not ChangeVerdict.WORSE, not c.is_clear, -c.now.rate.interval()[0])
    )
    trends = Trends(
        scope.agent, scope.periods, (RollupKind.GRADE, RollupKind.TAG) if kind == "tag" else CRITERION_ROLLUPS
    )
    marks, now = marks_in(scope.periods, scope.agent), scope.compared[1]
    unsure = counts.total(scope.agent, now.since, now.until, (RollupKind.UNSURE,)).unsure
    cards = [
        {
            "change": change,
            "chart": line_chart(trends.of(change.measure), change.measure, marks),
            "unsure": unsure[change.measure.key] if kind == "criterion" else 0,
            "unsure_url": list_url(scope.agent, now, unsure_of=change.measure.key),
        }
        for change in found[:MAX_CHARTS]
    ]
    left_out = len(found) - len(cards)
    return show(
        request, "each", scope, "agent compare step", kind=kind, cards=cards, left_out=left_out, marks=marks
    )


@requires(Role.VIEWER)
def heatmap_page(request: HttpRequest) -> HttpResponse:
    scope = scope_of(request)
    if (by := request.GET.get("by", HeatmapAxis.TIME)) not in list(HeatmapAxis):
        raise BadRequest("by: should be 'time', 'agent' or 'tag'")
    across = HeatmapAxis(by)
    made = heatmap(scope, MeasureCatalogue(scope.agent), across)
    size = len(made.columns) if across is HeatmapAxis.TIME else COLUMNS_SHOWN
    page = Paginator(list(enumerate(made.columns)), size).get_page(request.GET.get("page"))
    columns, marks = [(name, name, "") for _, name in page], []
    if across is HeatmapAxis.TIME:
        marks = marks_in(scope.periods, scope.agent)
        pattern = "%b" if scope.step is Granularity.MONTH else "%d %b"
        columns = [
            (p.label, p.first_day.strftime(pattern).lstrip("0"), letters(marks_of(p, marks)))
            for p in scope.periods
        ]
    rows = [
        (criterion.name, [_cell(criterion, name, cells.get(index)) for index, name in page])
        for criterion, cells in made.rows.items()
        if not page.has_other_pages() or any(index in cells for index, _ in page)
    ]
    return show(
        request,
        "heatmap",
        scope,
        "agent step" if across is HeatmapAxis.TIME else "agent compare",
        across=across,
        choices=list(HeatmapAxis),
        columns=columns,
        pager=page,
        rows=rows if any(cell for _, cells in rows for cell in cells) else [],
        shades=SHADES,
        few=FEW_CONVERSATIONS,
        marks=marks,
    )


def _cell(criterion: Measure, column: str, reading: Reading | None) -> Cell | None:
    if not reading or (share := reading.rate.value) is None:
        return None
    shade = bisect(SHADES, 100 * share) + 1 if share else 0
    return Cell(
        "<1" if 0 < share < 0.01 else str(round(100 * share) if share < 0.99 else int(100 * share)),
        f"{criterion.name}, {column}: {measures.in_full(reading.rate, criterion.verb)}",
        reading.url,
        f"shade-{shade}{' few' * (reading.rate.count < FEW_CONVERSATIONS)}",
    )


@requires(Role.VIEWER)
def leaderboard_page(request: HttpRequest) -> HttpResponse:
    scope = scope_of(request)
    return show(request, "leaderboard", scope, "compare", entries=leaderboard(scope))


# The Drift and Adoption pages, and the removal of the demo's history.


@requires(Role.VIEWER)
def drift_page(request: HttpRequest) -> HttpResponse:
    scope = scope_of(request)
    agents = Agent.objects.filter(pk=scope.agent) if scope.agent else Agent.objects.all()
    stored = Subscription.objects.in_bulk()
    rows = [(agent, stored.get(agent.id) or Subscription()) for agent in agents]
    subscriptions = [(agent, row, Edit.showing(_switches_of(row))) for agent, row in rows]
    rises, can_send = latest_rises(scope.agent), bool(channels_in_use())
    return show(request, "drift", scope, "agent", rises=rises, subscriptions=subscriptions, can_send=can_send)


@requires(Role.EDITOR)
@require_POST
def save_subscription(request: HttpRequest, agent_id: str) -> HttpResponse:
    agent = find_agent(agent_id)
    settings = SubscriptionChanges(
        drift_alerts="drift_alerts" in request.POST,
        weekly_digest="weekly_digest" in request.POST,
        time_zone=timezone.get_current_timezone_name(),
    )
    edit = Edit(request.POST, lambda: _switches_of(subscription_of(agent)), agent)
    if not edit.save(lambda: subscribe(agent, settings)):
        return edit.refusal(request)
    messages.success(request, f"What the owner of {agent.name} is sent is saved.")
    return redirect(reverse("drift", query=request.GET))


def _switches_of(subscription: Subscription) -> Values:
    return {"drift_alerts": subscription.drift_alerts, "weekly_digest": subscription.weekly_digest}


@requires(Role.VIEWER)
def adoption_page(request: HttpRequest) -> HttpResponse:
    figures = adoption()
    with timezone.override(UTC):
        days = [Period.of_days(day, day) for day in figures.days]
        runs = count_chart("Runs per day", days, figures.runs)
        alerts = count_chart("Alerts per day", days, figures.alerts)
    daily = {"runs_a_day": sum(figures.runs) / len(days), "alerts_a_day": sum(figures.alerts) / len(days)}
    return show(
        request, "adoption", scope_of(request), "", figures=figures, runs=runs, alerts=alerts, **daily
    )


@require_POST
def remove_made_up(request: HttpRequest) -> HttpResponse:
    for agent in Agent.objects.filter(madeup__isnull=False):
        # Events outlive their agent, and the Adoption page would then count these as real.
        for model in (Event, EventCount):
            model.objects.filter(agent_id=agent.id).delete()
        delete_agent(agent)
    messages.success(request, "The made-up agents and their history are removed.")
    return redirect("home")
