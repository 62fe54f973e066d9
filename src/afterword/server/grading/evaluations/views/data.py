"""The page with a data point's totals and distribution."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from afterword.core.rubric import DataPoint
from afterword.server.grading.evaluations.query.data_point_stats import (
    ValueGroup,
    summarise,
    summarise_latest,
)
from afterword.server.grading.evaluations.query.data_points import DataFilter, Operator, shown
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.views.chips import filter_context
from afterword.server.grading.evaluations.views.filter_form import FilterForm
from afterword.server.grading.evaluations.views.lists import percent
from afterword.server.platform.accounts.access import requires
from afterword.server.platform.accounts.models import Role

# The page opens on this many conversations, so that it stays quick. A link counts all of them.
LATEST_READ = 5_000


@dataclass(frozen=True)
class Bar:
    label: str
    count: int
    share: str
    url: str


@requires(Role.VIEWER)
def data_points(request: HttpRequest) -> HttpResponse:
    form = FilterForm(request.GET)
    selection = form.selection(has_run=True)
    context = filter_context(form)
    if point := form.points.get(request.GET.get("point", "")) or next(iter(form.points.values()), None):
        if request.GET.get("count") == "all":
            summary, is_partial = summarise(selection, point), False
        else:
            summary, is_partial = summarise_latest(selection, point, LATEST_READ)
        bars = [
            Bar(
                _label(g),
                g.count,
                percent(g.count / (summary.count or 1)),
                _url(selection, g.conditions(point)),
            )
            for g in summary.distribution
        ]
        context |= {
            "point": point,
            "summary": summary,
            "latest_read": LATEST_READ if is_partial else None,
            "bars": bars,
            "highest": max((bar.count for bar in bars), default=0),
            "present_url": _tested(selection, point, Operator.PRESENT),
            "missing_url": _tested(selection, point, Operator.MISSING),
        }
    return render(request, "evaluations/data.html", context)


def _label(group: ValueGroup) -> str:
    return f"{shown(group.low)} to under {shown(group.high)}" if group.value is None else shown(group.value)


def _tested(selection: Filter, point: DataPoint, test: Operator) -> str:
    return _url(selection.model_copy(update={"graded": True}), [DataFilter(point=point, test=test)])


def _url(selection: Filter, conditions: list[DataFilter]) -> str:
    return selection.model_copy(update={"data": [*selection.data, *conditions]}).url()
