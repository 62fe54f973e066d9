"""The controls of a list: its filters, the chips that remove one, and the headings that sort.

Their values live in the URL.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import Any, TypeVar, get_args

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.http import QueryDict
from django.utils import dateformat, timezone

from afterword.core.errors import InputError
from afterword.core.evaluation import ErrorCode
from afterword.core.grade import Grade
from afterword.core.rubric import DataPoint, DataType
from afterword.core.verdict import Sentiment
from afterword.server.grading.evaluations.models import State
from afterword.server.grading.evaluations.query.data_points import NUMERIC, DataFilter, read_conditions
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.query.ordering import Order
from afterword.server.ingest.conversations.search import MAX_QUERY
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.rubrics.config import EvaluationConfig
from afterword.server.setup.rubrics.versions import current_versions

_PERIODS = {"": "Any time", "1": "Today", "7": "Last 7 days", "30": "Last 30 days", "90": "Last 90 days"}
_FIRST_DAY, _LAST_DAY = date(1971, 1, 1), date(2200, 1, 1)

_Read = TypeVar("_Read")


def _choice(label: str, choices: dict[Any, str], **options: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=list(choices.items()), required=False, **options)


def _day(label: str) -> forms.DateField:
    limits = [MinValueValidator(_FIRST_DAY), MaxValueValidator(_LAST_DAY)]
    return forms.DateField(
        label=label, required=False, validators=limits, widget=forms.DateInput({"type": "date"})
    )


def _within_limits(moment: datetime) -> None:
    if not _FIRST_DAY <= moment.date() <= _LAST_DAY:
        raise forms.ValidationError("Enter a time between the years 1971 and 2200.")


def _moment(label: str) -> forms.DateTimeField:
    return forms.DateTimeField(
        label=label, required=False, validators=[_within_limits], widget=forms.HiddenInput
    )


def _hidden(label: str) -> forms.CharField:
    return forms.CharField(label=label, required=False, widget=forms.HiddenInput)


def _searched(label: str, **options: Any) -> forms.CharField:
    widget = forms.SearchInput({"placeholder": label})
    return forms.CharField(label=label, required=False, widget=widget, **options)


def midnight(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time()))


class FilterForm(forms.Form):
    search = _searched("Search transcripts", max_length=MAX_QUERY)
    agent = forms.CharField(label="Agent", required=False)
    grade = _choice("Grade", {"": "Any grade", **{grade.value: grade.label for grade in Grade}})
    period = _choice("Date", {**_PERIODS, "dates": "Between dates"})
    first_day = _day("From")
    last_day = _day("To")
    tag = forms.CharField(label="Tag", required=False)
    criterion = forms.CharField(label="Failed criterion", required=False)
    sentiment = _choice("Sentiment", {"": "Any sentiment", **{s: s.title() for s in get_args(Sentiment)}})
    state = _choice("State", {"": "Any state", **dict(State.choices)})
    conversation = _searched("Conversation id")
    unsure = forms.BooleanField(label="Unsure", required=False)
    corrected = forms.BooleanField(label="Corrected", required=False)
    # Links set these, and each shows as a chip.
    reason = _choice("Reason", {code.value: code.explanation for code in ErrorCode}, widget=forms.HiddenInput)
    since = _moment("From")
    until = _moment("Before")
    version = _hidden("Agent version")
    unsure_of = _hidden("Unsure of")
    issue = _hidden("Issue")
    topic = _hidden("Topic")
    graded = forms.BooleanField(label="Has a grade", required=False, widget=forms.HiddenInput)

    def __init__(self, query: QueryDict) -> None:
        super().__init__(query)
        self.query = query
        self.full_clean()

    @cached_property
    def configs(self) -> list[EvaluationConfig]:
        return [version.config for version in current_versions(self.cleaned_data.get("agent", ""))]

    @cached_property
    def points(self) -> dict[str, DataPoint]:
        return {point.id: point for config in self.configs for point in config.data_points}

    @cached_property
    def criteria(self) -> dict[str, str]:
        return {criterion.id: criterion.name for config in self.configs for criterion in config.criteria}

    @cached_property
    def conditions(self) -> list[DataFilter]:
        written = self.query.getlist("where")
        return self._read(lambda: read_conditions(written, self.points)) or [] if written else []

    @cached_property
    def sorting(self) -> Order | None:
        written = self.query.get("sort")
        return self._read(lambda: Order.read(written, self.points)) if written else None

    def columns(self) -> list[DataPoint]:
        """Return the data points to show: those chosen, and those that the list filters or sorts by."""
        wanted = {*self.query.getlist("column"), *(condition.point.id for condition in self.conditions)}
        if self.sorting and self.sorting.point:
            wanted.add(self.sorting.point.id)
        return [point for point in self.points.values() if point.id in wanted]

    def offer_choices(self, agent_names: dict[str, str]) -> None:
        self._offer("agent", "All agents", agent_names)
        self._offer("tag", "Any tag", {tag.name: tag.name for config in self.configs for tag in config.tags})
        self._offer("criterion", "Any failed criterion", self.criteria)

    def days(self) -> tuple[date | None, date | None]:
        period, today = self.cleaned_data.get("period", ""), timezone.localdate()
        if period.isdecimal():
            return today - timedelta(days=int(period) - 1), today
        if period == "dates":
            return self.cleaned_data.get("first_day"), self.cleaned_data.get("last_day")
        return None, None

    def selection(self, has_run: bool = False) -> Filter:
        """Build the filter. An invalid value matches nothing, so that it cannot widen a batch."""
        given = {name: value for name, value in self.cleaned_data.items() if name in Filter.model_fields}
        first, last = self.days()
        starts = filter(None, [given.pop("since", None), first and midnight(first)])
        ends = filter(None, [given.pop("until", None), last and midnight(last + timedelta(days=1))])
        return Filter(
            **given,
            since=max(starts, default=None),
            until=min(ends, default=None),
            data=self.conditions,
            has_run=has_run,
            ids=[] if self.errors else None,
        )

    def _offer(self, name: str, anything: str, choices: dict[str, str]) -> None:
        """Fill a dropdown. Keep the chosen value in it even if the rubric no longer has that value."""
        chosen = self.cleaned_data.get(name, "")
        choices = {"": anything, **choices}
        self.fields[name].widget = forms.Select(
            choices=list(({**choices, chosen: choices.get(chosen, chosen)}).items())
        )

    def _read(self, read: Callable[[], _Read]) -> _Read | None:
        try:
            return read()
        except InputError as error:
            self.add_error(None, error.problems[0].message)
            return None


@dataclass(frozen=True)
class Chip:
    label: str
    without: str  # The query string without this filter.


@dataclass(frozen=True)
class Column:
    point: DataPoint
    sorted: str  # The value for `aria-sort`.
    next_sort: str | None

    @property
    def is_numeric(self) -> bool:
        return self.point.data_type in NUMERIC


def changed(query: QueryDict, **values: list[str]) -> str:
    """Return the query string of the list's first page, with these parameters replaced."""
    copy = query.copy()
    for name, items in {"cursor": [], **values}.items():
        copy.setlist(name, items)
    return "?" + copy.urlencode()


def chips(form: FilterForm) -> Iterator[Chip]:
    for field in form.hidden_fields():
        if field.value():
            yield Chip(_label(form, field.name, str(field.label)), changed(form.query, **{field.name: []}))
    for written in (conditions := form.query.getlist("where")):
        label = written
        with suppress(InputError):
            label = str(DataFilter.read(written, form.points))
        yield Chip(label, changed(form.query, where=[other for other in conditions if other != written]))


def columns(form: FilterForm) -> Iterator[Column]:
    """Yield headings that cycle through both directions and no sort. Only text starts ascending."""
    for point in form.columns():
        sorts = [point.id, f"-{point.id}"][:: 1 if point.data_type is DataType.STRING else -1]
        if form.sorting and form.sorting.point == point:
            now = f"-{point.id}" if form.sorting.descending else point.id
            way = "descending" if form.sorting.descending else "ascending"
            yield Column(point, way, sorts[1] if now == sorts[0] else None)
        else:
            yield Column(point, "none", sorts[0])


def _label(form: FilterForm, name: str, label: str) -> str:
    if not (value := form.cleaned_data.get(name)) or value is True:
        return label
    if name == "reason":
        return ErrorCode(value).explanation
    if name in ("since", "until"):
        return f"{label} {dateformat.format(timezone.localtime(value), 'j M Y, H:i')}"
    return f"{label} {form.criteria.get(value, value)}"


def filter_context(form: FilterForm) -> dict[str, Any]:
    """Build the context for `filters.html`."""
    names = dict(Agent.objects.values_list("id", "name"))
    form.offer_choices(names)
    agents = [agent for agent in names if form.cleaned_data.get("agent", "") in ("", agent)]
    return {
        "form": form,
        "chips": list(chips(form)),
        "is_filtered": any(form.query.get(name) for name in [*form.fields, "where"]),
        "several_agents": len(agents) > 1,
        "only_agent": agents[0] if len(agents) == 1 else None,
    }
