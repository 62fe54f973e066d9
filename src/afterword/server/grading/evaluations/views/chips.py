"""Words each of a list's filters as a chip that removes it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django import forms
from django.utils import dateformat, timezone

from afterword.core.errors import InputError
from afterword.server.grading.evaluations.query.data_points import DataFilter
from afterword.server.grading.evaluations.query.names import names_of
from afterword.server.grading.evaluations.rollups.counts import RollupKind
from afterword.server.grading.evaluations.segments.values import BANDS, COST, LATENCY, METADATA
from afterword.server.grading.evaluations.views.filter_form import DATES, PERIODS, FilterForm, changed

RANGES = {LATENCY: "Latency", COST: "Agent's cost"}


@dataclass(frozen=True)
class Chip:
    label: str
    without: str  # The query string without this filter.


def limits_of(name: str) -> tuple[str, str]:
    """Return the parameters for the lower and the upper limit of one of `RANGES`."""
    return f"min_{name}", f"under_{name}"


def filter_context(form: FilterForm) -> dict[str, Any]:
    """Build the context for `filters.html`."""
    agents = [agent for agent in form.agents if form.cleaned_data.get("agent", "") in ("", agent)]
    found = list(_chips(form))
    return {
        "form": form,
        "chips": found,
        "is_filtered": bool(found or form.query.get("search")),
        "several_agents": len(agents) > 1,
        "only_agent": agents[0] if len(agents) == 1 else None,
    }


def _chips(form: FilterForm) -> Iterator[Chip]:
    query, values = form.query, form.cleaned_data

    def chip(label: str, *names: str) -> Chip:
        return Chip(label, changed(query, **{name: [] for name in names}))

    if any(query.get(name) for name in DATES):
        yield chip(f"Date: {_dates(form)}", *DATES)
    grouped = {"search", *DATES, *(limit for name in RANGES for limit in limits_of(name))}
    for name, field in form.fields.items():
        if name in grouped or not query.get(name) or values.get(name) is False:
            continue
        value = values.get(name, query[name])
        yield chip(str(field.label) + ("" if value is True else f": {_name(form, name, value)}"), name)
    for name, label in RANGES.items():
        if any(query.get(limit) for limit in limits_of(name)):
            low, high = map(values.get, limits_of(name))
            yield chip(f"{label}: {BANDS[name].describe(low, high)}", *limits_of(name))
    for name in query:
        if name.startswith(METADATA) or name in form.unknown:
            yield chip(f"{name.removeprefix(METADATA)}: {query[name]}", name)
    for written in (conditions := query.getlist("where")):
        others = changed(query, where=[other for other in conditions if other != written])
        yield Chip(_condition(form, written), others)
    if query.get("sort") and not form.sorting:
        yield chip("Sorted by a data point that is not in the rubric", "sort")


def _name(form: FilterForm, name: str, value: str) -> str:
    """Return what people call the value of a filter, which is often an id."""
    if isinstance(field := form.fields[name], forms.ChoiceField):
        return str(dict(field.choices).get(value, value))  # type: ignore[arg-type]
    if name in (RollupKind.ISSUE, RollupKind.TOPIC):
        return names_of(RollupKind(name), [value]).get(value, f"{value} (not found)")
    if name in ("criterion", "unsure_of", "misquoted"):
        current = (c.name for rubric in form.rubrics for c in rubric.config.criteria if c.id == value)
        return next(current, "") or form.former_name("criteria", value) or value
    return form.agents.get(value, value) if name == "agent" else value


def _condition(form: FilterForm, written: str) -> str:
    with suppress(InputError):
        return str(DataFilter.read(written, form.points))
    id = written.partition(":")[0]
    return form.former_name("data_points", id) or written


def _dates(form: FilterForm) -> str:
    values = form.cleaned_data
    parts = [PERIODS[values["period"]]] if values.get("period") in PERIODS else []
    for name, word in {"first_day": "from", "last_day": "to"}.items():
        if values.get(name) and values.get("period") not in PERIODS:
            parts.append(f"{word} {dateformat.format(values[name], 'j M Y')}")
    for name, word in {"since": "from", "until": "until"}.items():
        if values.get(name):
            parts.append(f"{word} {dateformat.format(timezone.localtime(values[name]), 'j M Y, H:i')}")
    return " ".join(parts) or ("not valid" if form.errors.keys() & set(DATES) else "any time")
