"""The Audit log page."""

from datetime import date, datetime, time, timedelta
from typing import Any

from django import forms
from django.core.exceptions import BadRequest
from django.core.validators import MaxValueValidator, MinValueValidator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_GET

from afterword.core.errors import InputError
from afterword.server.platform.audit.models import EntryKind
from afterword.server.platform.audit.names import name_entries
from afterword.server.platform.audit.search import EntryFilter, download
from afterword.server.platform.web.forms import number

PAGE_SIZE = 50


def _day(label: str) -> forms.DateField:
    limits = [MinValueValidator(date(2000, 1, 1)), MaxValueValidator(date(2999, 12, 31))]
    widget = forms.DateInput({"type": "date"})
    return forms.DateField(label=label, required=False, validators=limits, widget=widget)


def _text(label: str, **attributes: Any) -> forms.CharField:
    return forms.CharField(label=label, required=False, widget=forms.TextInput(attributes))


class FilterForm(forms.Form):
    kind = forms.ChoiceField(label="What", choices=[("", "Everything"), *EntryKind.choices], required=False)
    actor = _text("Who", placeholder="Name or email")
    agent = _text("Agent", placeholder="Name")
    user_id = _text("End user's id")
    conversation_id = _text("Conversation's id")
    first_day = _day("From")
    last_day = _day("To")

    def entry_filter(self) -> EntryFilter:
        given = {name: value for name, value in self.cleaned_data.items() if value}
        if first := given.pop("first_day", None):
            given["since"] = _start_of(first)
        if last := given.pop("last_day", None):
            given["before"] = _start_of(last + timedelta(days=1))
        return EntryFilter(actor_name=given.pop("actor", ""), agent_name=given.pop("agent", ""), **given)


def _start_of(day: date) -> datetime:
    return datetime.combine(day, time(), timezone.get_current_timezone())


@require_GET
def audit(request: HttpRequest) -> HttpResponse:
    form = FilterForm(request.GET)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        try:
            entries, cursor = form.entry_filter().page(number(request.GET, "cursor") or None, PAGE_SIZE)
        except InputError as problem:
            raise BadRequest(str(problem)) from None
        context |= {"entries": entries, "rows": name_entries(entries), "next_cursor": cursor}
    return render(request, "audit/audit.html", context)


@require_GET
def export(request: HttpRequest) -> StreamingHttpResponse:
    form = FilterForm(request.GET)
    if not form.is_valid():
        raise BadRequest("A filter cannot be read.")
    return download(request, form.entry_filter(), "jsonl" if request.GET.get("format") == "jsonl" else "csv")
