"""Reads a list's filters and order from its address."""

from collections.abc import Callable, Collection
from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import Any, TypeVar, get_args

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.http import QueryDict
from django.utils import timezone

from afterword.core.errors import InputError
from afterword.core.evaluation import ErrorCode
from afterword.core.grade import Grade
from afterword.core.rubric import DataPoint
from afterword.core.text import shorten
from afterword.core.verdict import Sentiment
from afterword.server.grading.evaluations.models import State
from afterword.server.grading.evaluations.query.data_points import DataFilter, read_conditions
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.query.ordering import Order
from afterword.server.grading.evaluations.query.segment_filters import read_metadata, unknown_parameters
from afterword.server.ingest.conversations.search import MAX_QUERY
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.rubrics.models import RubricVersion
from afterword.server.setup.rubrics.versions import current_versions

PERIODS = {"1": "Today", "7": "Last 7 days", "30": "Last 30 days", "90": "Last 90 days"}
STATES = {
    State.GRADED: "Graded",
    State.WAITING: "Waiting",
    State.FAILED: "Judge error",
    State.SKIPPED: "Skipped",
    State.ACTIVE: "Still going on",
}
# A person sets the first three, and a chart's link the last two. Choosing a date replaces them all.
DATES = ("period", "first_day", "last_day", "since", "until")
# These say how to show the conversations, not which.
DISPLAY = ("cursor", "list", "sort", "column", "point", "count")
_FIRST_DAY, _LAST_DAY = date(1971, 1, 1), date(2200, 1, 1)

_Read = TypeVar("_Read")


def _choice(label: str, choices: dict[Any, str]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=list(choices.items()), required=False)


def _day(label: str) -> forms.DateField:
    limits = [MinValueValidator(_FIRST_DAY), MaxValueValidator(_LAST_DAY)]
    return forms.DateField(label=label, required=False, validators=limits)


def _within_limits(moment: datetime) -> None:
    if not _FIRST_DAY <= moment.date() <= _LAST_DAY:
        raise forms.ValidationError("Enter a time between the years 1971 and 2200.")


def _moment(label: str) -> forms.DateTimeField:
    return forms.DateTimeField(label=label, required=False, validators=[_within_limits])


def _text(label: str, **options: Any) -> forms.CharField:
    return forms.CharField(label=label, required=False, **options)


def _flag(label: str) -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False)


def _amount(label: str) -> forms.FloatField:
    return forms.FloatField(label=label, required=False, min_value=0, max_value=10**12)


def midnight(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time()))


class FilterForm(forms.Form):
    search = _text("Search", max_length=MAX_QUERY)
    agent = _text("Agent")
    grade = _choice("Grade", {grade.value: grade.label for grade in Grade})
    period = _choice("Date", {**PERIODS, "dates": "Between dates"})
    first_day = _day("From")
    last_day = _day("To")
    since = _moment("From")
    until = _moment("Before")
    issue = _text("Issue")
    topic = _text("Topic")
    criterion = _text("Broken criterion")
    tag = _text("Tag")
    sentiment = _choice("Sentiment", {sentiment: sentiment.title() for sentiment in get_args(Sentiment)})
    state = _choice("State", STATES)
    reason = _choice("Reason", {code.value: code.explanation for code in ErrorCode})
    version = _text("Agent version")
    user_id = _text("User")
    conversation = _text("Conversation id")
    min_latency_ms = _amount("At least (ms)")
    under_latency_ms = _amount("Under (ms)")
    min_cost_usd = _amount("At least ($)")
    under_cost_usd = _amount("Under ($)")
    unsure = _flag("The judge is unsure")
    unsure_of = _text("Unsure of")
    misquoted = _text("Quote not found for")
    corrected = _flag("Corrected by a person")
    handed_over = _flag("Handed over to a person")
    graded = _flag("Has a grade")

    def __init__(self, query: QueryDict, also: Collection[str] = ()) -> None:
        """`also` names the page's own parameters. Any other is an error, or a typo would match everything."""
        super().__init__(query)
        self.query = query
        self.full_clean()
        self.unknown = unknown_parameters(query, {*self.fields, "where", *DISPLAY, *also})
        for name in self.unknown:
            self.add_error(None, f"There is no filter called “{shorten(name, 80)}”")
        for name in self.fields:
            if len(set(query.getlist(name))) > 1:
                self.add_error(name, "Choose one value at a time.")
        try:
            self.metadata = read_metadata(query)
        except InputError as error:
            self.metadata = {}
            self.add_error(None, f"The filter “{error.problems[0].place}”: {error.problems[0].message}")

    @cached_property
    def agents(self) -> dict[str, str]:
        """Every agent's name, by id."""
        return dict(Agent.objects.order_by("name").values_list("id", "name"))

    @cached_property
    def rubrics(self) -> list[RubricVersion]:
        return current_versions(self.cleaned_data.get("agent", ""))

    @cached_property
    def points(self) -> dict[str, DataPoint]:
        return {point.id: point for rubric in self.rubrics for point in rubric.config.data_points}

    @cached_property
    def conditions(self) -> list[DataFilter]:
        if not (written := self.query.getlist("where")):
            return []
        ids = [condition.partition(":")[0] for condition in written]
        return self._read(lambda: read_conditions(written, self.points), "filters", ids) or []

    @cached_property
    def sorting(self) -> Order | None:
        if not (written := self.query.get("sort")):
            return None
        return self._read(lambda: Order.read(written, self.points), "sorts", [written.removeprefix("-")])

    def days(self) -> tuple[date | None, date | None]:
        period, today = self.cleaned_data.get("period", ""), timezone.localdate()
        if period.isdecimal():
            return today - timedelta(days=int(period) - 1), today
        return self.cleaned_data.get("first_day"), self.cleaned_data.get("last_day")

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
            metadata=self.metadata,
            data=self.conditions,
            has_run=has_run,
            ids=[] if self.errors else None,
        )

    def former_name(self, part: str, id: str) -> str:
        """Return the latest name of a criterion or data point that may have left the rubric, or ""."""
        agent = self.cleaned_data.get("agent")
        versions = RubricVersion.objects.filter(**{"agent": agent} if agent else {}).order_by("-pk")
        items = (item for found in versions.values_list(f"data__{part}", flat=True) for item in found or [])
        return next((str(item["name"]) for item in items if item.get("id") == id), "")

    def _read(self, read: Callable[[], _Read], verb: str, point_ids: list[str]) -> _Read | None:
        try:
            return read()
        except InputError as error:
            problem = error.problems[0].message
        missing = next((id for id in point_ids if id not in self.points), "")
        if name := missing and self.former_name("data_points", missing):
            problem = f"This view {verb} by “{name}”, which was removed from the rubric"
        self.add_error(None, problem)
        return None


def changed(query: QueryDict, **values: list[str]) -> str:
    """Return the query string of the list's first page, with these parameters replaced."""
    copy = query.copy()
    for name, items in {"cursor": [], **values}.items():
        copy.setlist(name, items)
    return "?" + copy.urlencode()
