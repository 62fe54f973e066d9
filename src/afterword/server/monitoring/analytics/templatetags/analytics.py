"""Charts and rates in templates."""

from datetime import datetime
from typing import Any

from django import template
from django.urls import reverse

from afterword.core.statistics.rate import Rate
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.rollups.counts import Tally
from afterword.server.monitoring.analytics import measures
from afterword.server.monitoring.analytics.charts import stacked_chart
from afterword.server.monitoring.analytics.measures import GRADES, Reading
from afterword.server.monitoring.analytics.periods import Period, Scope

register = template.Library()
register.filter(measures.percent)
register.filter(measures.out_of)
register.filter(measures.interval)


# Each tab's pages, by route. A tab opens on its first.
_TABS = {
    "Overview": {"analytics": "Overview"},
    "Topics": {"topics": "Topics"},
    "Segments": {"segments": "Segments"},
    "Criteria": {"criteria_trends": "Trends", "heatmap": "Heatmap", "drift": "Drift"},
    "Tags": {"tag_trends": "Tags"},
    "Agents": {"leaderboard": "Leaderboard", "adoption": "Adoption"},
}


@register.inclusion_tag("analytics/tabs.html", takes_context=True)
def analytics_tabs(context: template.RequestContext) -> dict[str, Any]:
    """Draw the tabs, and the pages of the current one. Their links keep the agent and the period."""
    request = context.request
    query = {name: request.GET[name] for name in Scope.model_fields if request.GET.get(name)}
    here = request.resolver_match.url_name if request.resolver_match else ""
    own = next((pages for pages in _TABS.values() if here in pages), {})
    return {
        "tabs": [
            (name, reverse(next(iter(pages)), query=query), pages is own) for name, pages in _TABS.items()
        ],
        "pages": [(name, reverse(route, query=query), route == here) for route, name in own.items()],
    }


@register.filter
def points(difference: float) -> str:
    size = round(100 * difference, 1)
    return f"{size:+.1f} points".replace("-", "−") if size else "0 points"


@register.filter
def name_in(agent: str, names: dict[str, str]) -> str:
    return names.get(agent, agent)


@register.inclusion_tag("analytics/range.html")
def rate_range(rate: Rate) -> dict[str, Any]:
    low, high = (round(100 * share, 1) for share in rate.interval())
    return {"low": low, "high": high, "value": round(100 * (rate.value or 0), 1)}


@register.inclusion_tag("analytics/chart.html")
def grade_bars(edges: list[datetime], periods: list[Tally], selection: Filter) -> dict[str, Any]:
    """Draw the dashboard's small chart. Each block links to its part of the selection."""

    def reading(grade: str, since: datetime, until: datetime, tally: Tally) -> Reading:
        within = {
            "since": max(since, selection.since or since),
            "until": min(until, selection.until or until),
        }
        has_block = tally.grades[grade] > 0
        url = selection.model_copy(update={"grade": grade, **within}).url() if has_block else ""
        return Reading(Period(since, until), tally.grade_rate(grade), url)

    bars = list(zip(edges, edges[1:], periods, strict=False))
    parts = {grade: [reading(grade.key, *bar) for bar in bars] for grade in GRADES}
    return {"chart": stacked_chart("Grades over time", parts), "size": "tiny"}
