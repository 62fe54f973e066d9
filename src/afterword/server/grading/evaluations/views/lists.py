"""The dashboard and the Chats page. Both show the filtered rows and a status strip."""

import math
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from afterword.core.errors import InputError
from afterword.core.evaluation import ErrorCode, Status
from afterword.core.grade import Grade
from afterword.core.rubric import DataType
from afterword.server.grading.evaluations import batches
from afterword.server.grading.evaluations.models import Batch, ConversationSummary, SavedView, State
from afterword.server.grading.evaluations.query.data_points import Operator
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.query.ordering import Order
from afterword.server.grading.evaluations.query.overview import MAX_MATCHES_READ, overview
from afterword.server.grading.evaluations.query.pagination import first_ids, neighbours, page_of
from afterword.server.grading.evaluations.rollups import counts
from afterword.server.grading.evaluations.rollups.counts import RollupKind
from afterword.server.grading.evaluations.views.filter_form import (
    FilterForm,
    changed,
    columns,
    filter_context,
    midnight,
)
from afterword.server.ingest.conversations import search
from afterword.server.platform.accounts.access import requires
from afterword.server.platform.accounts.models import Role
from afterword.server.platform.tasks.heartbeat import activities
from afterword.server.platform.web.forms import numbers, refuse
from afterword.server.platform.web.live import render_live

PAGE_SIZE = 50

_NEVER_EVALUATED = (ErrorCode.INCOGNITO, ErrorCode.SYSTEM, ErrorCode.EMPTY)
DEFAULT_DAYS = 30
MAX_BARS = 90
MIN_SLOTS = 7


@requires(Role.VIEWER)
def dashboard(request: HttpRequest) -> HttpResponse:
    context = _list_context(request, has_run=True)
    days = _edges(context["selection"])
    found = overview(context["selection"], days)
    context |= {"shares": _shares(found.grades), "edges": days, "periods": found.periods}
    context["newest_read"] = MAX_MATCHES_READ if found.is_partial else 0
    context["has_criticals"] = any(s.number for s in context["shares"] if s.grade is Grade.CRITICAL)
    return render_live(request, "evaluations/dashboard.html", "evaluations/dashboard_live.html", context)


@requires(Role.VIEWER)
def chats(request: HttpRequest) -> HttpResponse:
    context = _list_context(request, has_run=False)
    return render_live(request, "evaluations/chats.html", "evaluations/chats_live.html", context)


@requires(Role.EDITOR)
@require_POST
def evaluate_selection(request: HttpRequest) -> HttpResponse:
    """Draft a batch of the ticked rows, or of all that match the URL's filter, and show its cost."""
    if "all" in request.POST:
        return redirect("batch", batches.draft(FilterForm(request.GET).selection()).pk)
    if ids := numbers(request.POST, "id"):
        return redirect("batch", batches.draft(Filter(ids=ids)).pk)
    refuse(request, "Tick the conversations to evaluate first.")
    return redirect(reverse("chats", query=request.GET))


@dataclass(frozen=True)
class ReasonCount:
    state: State
    code: ErrorCode
    number: int
    example: str  # The most recent error message.

    @property
    def can_retry(self) -> bool:
        return self.code not in _NEVER_EVALUATED


def _list_context(request: HttpRequest, has_run: bool) -> dict[str, Any]:
    form = FilterForm(request.GET)
    selection = form.selection(has_run)
    try:
        page = page_of(selection, PAGE_SIZE, request.GET.get("cursor"), form.sorting)
    except InputError as error:
        raise BadRequest(str(error)) from None
    listed = [summary.conversation for summary in page.rows]
    return {
        **filter_context(form),
        "selection": selection,
        "page": page,
        "columns": list(columns(form)),
        "tests": [(test, [kind for kind in DataType if test.suits(kind)]) for test in Operator],
        "snippets": search.snippets(listed, selection.search) if selection.search else {},
        "views": SavedView.objects.all(),
        "view_query": changed(request.GET),
        "batches": Batch.objects.filter(started_at__isnull=False, finished_at=None).defer("selection"),
        "activities": activities(),
        **_status_strip(selection),
    }


def neighbours_of(request: HttpRequest, summary: ConversationSummary) -> dict[str, int | None]:
    """Return the `previous` and `next` conversation in the list that the URL describes."""
    form = FilterForm(request.GET)
    selection = form.selection(has_run=request.GET.get("list") != "chats")
    return dict(zip(("previous", "next"), neighbours(selection, summary, form.sorting), strict=True))


def _status_strip(selection: Filter) -> dict[str, Any]:
    tally = counts.total(
        selection.agent, selection.since, selection.until, [RollupKind.STATE], selection.version
    )
    states = {state: tally.states[state] for state in State}
    reasons = [
        ReasonCount(State(state), ErrorCode(code), number, _last_error(selection, state, code))
        for (state, code), number in sorted(tally.reasons.items())
    ]
    waiting_on = _last_error(selection, State.WAITING, "") if states[State.WAITING] else ""
    return {"states": states, "total": tally.conversations, "reasons": reasons, "waiting_on": waiting_on}


def _last_error(selection: Filter, state: str, code: str) -> str:
    if code and ErrorCode(code).status is Status.SKIPPED and code != ErrorCode.NO_CREDITS:
        return ""
    alike = Filter(agent=selection.agent, reason=code) if code else Filter(agent=selection.agent, state=state)
    newest = (
        ConversationSummary.objects.filter(pk__in=first_ids(alike, 1, Order()))
        .select_related("latest")
        .first()
    )
    return (newest and newest.latest and newest.latest.result.error_message) or ""


@dataclass(frozen=True)
class GradeShare:
    grade: Grade
    number: int
    percent: str


def _shares(grades: Counter[str]) -> list[GradeShare]:
    return [GradeShare(grade, grades[grade], percent(grades[grade], grades.total())) for grade in Grade]


def percent(part: int, whole: int) -> str:
    """Format a percentage, without rounding a rare case to 0% or a near miss to 100%."""
    if not whole:
        return "–"
    rounded = round(100 * part / whole)
    return "<1%" if part and not rounded else ">99%" if rounded == 100 and part < whole else f"{rounded}%"


def _edges(selection: Filter) -> list[datetime]:
    """Return the midnights that separate the chart's bars."""
    last = timezone.localdate(selection.until and selection.until - timedelta(microseconds=1))
    first = timezone.localdate(selection.since) if selection.since else last - timedelta(DEFAULT_DAYS - 1)
    days = max((last - first).days + 1, MIN_SLOTS)
    offsets = [*range(0, days, math.ceil(days / MAX_BARS)), days]
    return [midnight(last + timedelta(days=offset + 1 - days)) for offset in offsets]
