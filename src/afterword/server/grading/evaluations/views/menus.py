"""The Filter and Columns menus. They are loaded when opened, so a list does not pay for their choices."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from afterword.core.rubric import DataPoint, DataType
from afterword.server.grading.evaluations.query.data_points import Operator
from afterword.server.grading.evaluations.query.names import names_of
from afterword.server.grading.evaluations.rollups import counts
from afterword.server.grading.evaluations.rollups.counts import RollupKind
from afterword.server.grading.evaluations.segments.counted import known_values
from afterword.server.grading.evaluations.segments.values import BANDS, METADATA
from afterword.server.grading.evaluations.views.chips import RANGES, limits_of
from afterword.server.grading.evaluations.views.filter_form import DATES, PERIODS, FilterForm, changed
from afterword.server.grading.evaluations.views.table import BUILT_IN, chosen_columns
from afterword.server.platform.accounts.access import requires
from afterword.server.platform.accounts.models import Role

MOST_CHOICES = 100
_POINT = "point."  # It stands before a data point's id, in the name of its menu.
_FIELDS = ("agent", "grade", "period", "issue", "topic", "criterion", "tag", "sentiment", "state", "version")
_TYPED = ("user_id", "conversation")
_FLAGS = ("handed_over", "unsure", "corrected")
_ROUTES = {"chats": "chats", "data": "data_points"}


@dataclass
class Menu:
    """The choices for one filter. Each replaces the parameters in `replaces`."""

    title: str
    replaces: tuple[str, ...]
    choices: list[tuple[str, dict[str, str]]] = field(default_factory=list)
    inputs: list[tuple[str, str, str]] = field(default_factory=list)  # Each has a name, a label and a type.


@requires(Role.VIEWER)
def filter_menu(request: HttpRequest) -> HttpResponse:
    """Render the filters, or the choices of the one that `menu` names. The rest is the list's address."""
    query = request.GET.copy()
    name, page = query.pop("menu", [""])[-1], query.pop("list", [""])[-1]
    form = FilterForm(query)
    context: dict[str, Any] = {"query": query, "page": page}
    if not name:
        flags = [(form.fields[flag].label, changed(query, **{flag: ["1"]})) for flag in _FLAGS]
        context |= {"groups": _groups(form), "flags": flags}
    elif point := name.startswith(_POINT) and form.points.get(name.removeprefix(_POINT)):
        tests = [test for test in Operator if test.suits(point.data_type)]
        context |= {"title": point.name, "point": point, "tests": tests}
    else:
        menu = _menu(form, name)
        cleared: dict[str, list[str]] = {name: [] for name in menu.replaces}
        links = [
            (label, changed(query, **cleared | {name: [value] for name, value in values.items()}))
            for label, values in menu.choices
        ]
        context |= {"title": menu.title, "menu": menu, "links": links}
    return render(request, "evaluations/filter_menu.html", context)


@requires(Role.VIEWER)
def column_menu(request: HttpRequest) -> HttpResponse:
    form = FilterForm(request.GET)
    chosen = chosen_columns(form, several_agents=len(form.rubrics) > 1)
    keys = [METADATA + key for key in known_values(form.cleaned_data.get("agent", ""))]
    keys += [name for name in chosen if name.startswith(METADATA) and name not in keys]
    groups = {
        "Conversation": {name: label for name, label in BUILT_IN.items() if name not in form.points},
        "Metadata": {name: name.removeprefix(METADATA) for name in keys},
        "Data points": _point_names(form, chosen),
    }
    return render(request, "evaluations/column_menu.html", {"groups": groups, "chosen": chosen})


@requires(Role.VIEWER)
def add_condition(request: HttpRequest) -> HttpResponse:
    """Combine the form's data point, test and value into one `where` parameter, and redirect."""
    query, parts = request.GET, ("data_point", "test", "value")
    written = ":".join(query.get(part, "") for part in parts if part in query)
    dropped: dict[str, list[str]] = {name: [] for name in (*parts, "list")}
    page = reverse(_ROUTES.get(query.get("list", ""), "dashboard"))
    return redirect(page + changed(query, where=[*query.getlist("where"), written], **dropped))


def _groups(form: FilterForm) -> dict[str, dict[str, Any]]:
    """Return the names and labels of the filters, under their headings."""
    return {
        "": {name: form.fields[name].label for name in (*_FIELDS, *_TYPED)} | RANGES,
        "Metadata": {METADATA + key: key for key in known_values(form.cleaned_data.get("agent", ""))},
        "Data points": {_POINT + id: name for id, name in _point_names(form).items()},
    }


def _point_names(form: FilterForm, preferred: Collection[str] = ()) -> dict[str, str]:
    """Return the data points' names by id. Those of several agents that share a name count as one."""
    distinct: dict[tuple[str, DataType], DataPoint] = {}
    for point in form.points.values():
        if (key := (point.name.casefold(), point.data_type)) not in distinct or point.id in preferred:
            distinct[key] = point
    return {point.id: point.name for point in distinct.values()}


def _menu(form: FilterForm, name: str) -> Menu:
    if name == "period":
        days = [("first_day", "From", "date"), ("last_day", "To", "date")]
        return Menu("Date", DATES, _each(name, PERIODS.items()), days)
    if name in RANGES:
        bands, limits = BANDS[name], limits_of(name)
        ranges = [bands.limits(str(edge)) for edge in bands.edges]
        choices = [
            (bands.describe(*ends), {n: f"{end:g}" for n, end in zip(limits, ends, strict=True) if end})
            for ends in ranges
        ]
        return Menu(RANGES[name], limits, choices, [(n, str(form.fields[n].label), "number") for n in limits])
    if name.startswith(METADATA):
        key = name.removeprefix(METADATA)
        values = known_values(form.cleaned_data.get("agent", "")).get(key, [])
        return Menu(key, (name,), _each(name, ((v, v) for v in values if v)), [(name, "Value", "text")])
    if name in _TYPED:
        return Menu(str(form.fields[name].label), (name,), inputs=[(name, "Exact id", "text")])
    if name not in _FIELDS:
        raise Http404
    # A reason belongs to one state, so it would leave nothing of another.
    replaces = (name, "reason") if name == "state" else (name,)
    return Menu(str(form.fields[name].label), replaces, _each(name, _values(form, name)))


def _each(name: str, values: Iterable[tuple[str, str]]) -> list[tuple[str, dict[str, str]]]:
    return [(label, {name: value}) for value, label in values]


def _values(form: FilterForm, name: str) -> Iterable[tuple[str, str]]:
    """Return the values that a filter can take, each with its label."""
    agent = form.cleaned_data.get("agent", "")
    match name:
        case "agent":
            return form.agents.items()
        case "tag":
            # Conversations also carry tags that no rubric has: a topic's, or one that was removed since.
            used = counts.by_key([None, None], RollupKind.TAG, agent)
            commonest = sorted(used, key=lambda tag: -used[tag][0].conversations)[:MOST_CHOICES]
            own = [tag.name for rubric in form.rubrics for tag in rubric.config.tags]
            return {tag: tag for tag in (*own, *commonest)}.items()
        case "criterion":
            return {
                c.id: f"{c.name} ({rubric.agent.name})" if len(form.rubrics) > 1 else c.name
                for rubric in form.rubrics
                for c in rubric.config.criteria
            }.items()
        case "version":
            (setups,) = counts.setups_between([None, None], agent)
            return sorted({(setup.agent_version, setup.agent_version) for _, setup in setups})
        case "issue" | "topic":
            found = counts.by_key([None, None], RollupKind(name), agent)
            ids = sorted(found, key=lambda id: -found[id][0].conversations)[:MOST_CHOICES]
            names = names_of(RollupKind(name), ids)
            return [(id, names[id]) for id in ids if id in names]
    return list(form.fields[name].choices)  # type: ignore[attr-defined]
