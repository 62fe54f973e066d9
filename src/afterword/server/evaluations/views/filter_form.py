"""The filter controls of the dashboard and the Chats page. Their values live in the URL."""

from datetime import date, datetime, time, timedelta
from typing import Any, get_args

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.http import QueryDict
from django.utils import timezone

from afterword.core.evaluation import ErrorCode
from afterword.core.grade import Grade
from afterword.core.verdict import Sentiment
from afterword.server.evaluations.filters import Filter
from afterword.server.evaluations.models import State
from afterword.server.rubrics.versions import current_versions

_PERIODS = {"": "Any time", "1": "Today", "7": "Last 7 days", "30": "Last 30 days", "90": "Last 90 days"}


def _choice(label: str, choices: dict[Any, str], **options: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=list(choices.items()), required=False, **options)


def _day(label: str) -> forms.DateField:
    limits = [MinValueValidator(date(1971, 1, 1)), MaxValueValidator(date(2200, 1, 1))]
    return forms.DateField(
        label=label, required=False, validators=limits, widget=forms.DateInput({"type": "date"})
    )


def midnight(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time()))


class FilterForm(forms.Form):
    agent = forms.CharField(label="Agent", required=False)
    grade = _choice("Grade", {"": "Any grade", **{grade.value: grade.label for grade in Grade}})
    period = _choice("Date", {**_PERIODS, "dates": "Between dates"})
    first_day = _day("From")
    last_day = _day("To")
    tag = forms.CharField(label="Tag", required=False)
    criterion = forms.CharField(label="Failed criterion", required=False)
    sentiment = _choice("Sentiment", {"": "Any sentiment", **{s: s.title() for s in get_args(Sentiment)}})
    state = _choice("State", {"": "Any state", **dict(State.choices)})
    reason = _choice("Reason", {code.value: code.explanation for code in ErrorCode}, widget=forms.HiddenInput)
    conversation = forms.CharField(
        label="Conversation id", required=False, widget=forms.SearchInput({"placeholder": "Conversation id"})
    )

    def __init__(self, query: QueryDict) -> None:
        super().__init__(query)
        self.full_clean()

    def offer_choices(self, agent_names: dict[str, str]) -> None:
        configs = [version.config for version in current_versions(self.cleaned_data.get("agent", ""))]
        self._offer("agent", "All agents", agent_names)
        self._offer("tag", "Any tag", {tag.name: tag.name for config in configs for tag in config.tags})
        self._offer(
            "criterion", "Any failed criterion", {c.id: c.name for config in configs for c in config.criteria}
        )

    def _offer(self, name: str, anything: str, choices: dict[str, str]) -> None:
        """A value that the rubric no longer has still filters, and still shows."""
        chosen = self.cleaned_data.get(name, "")
        choices = {"": anything, **choices}
        self.fields[name].widget = forms.Select(
            choices=list(({**choices, chosen: choices.get(chosen, chosen)}).items())
        )

    def days(self) -> tuple[date | None, date | None]:
        period, today = self.cleaned_data.get("period", ""), timezone.localdate()
        if period.isdecimal():
            return today - timedelta(days=int(period) - 1), today
        if period == "dates":
            return self.cleaned_data.get("first_day"), self.cleaned_data.get("last_day")
        return None, None

    def selection(self, has_run: bool = False) -> Filter:
        """A value that cannot be read matches nothing: it must not widen what is about to be evaluated."""
        first, last = self.days()
        return Filter(
            **{name: value for name, value in self.cleaned_data.items() if name in Filter.model_fields},
            since=first and midnight(first),
            until=last and midnight(last + timedelta(days=1)),
            has_run=has_run,
            ids=[] if self.errors else None,
        )
