"""The list of conversations, with its two tabs: Evaluations and Chats."""

import math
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
from afterword.server.grading.evaluations import batches
from afterword.server.grading.evaluations.models import Batch, ConversationSummary, SavedView, State
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.query.ordering import Order
from afterword.server.grading.evaluations.query.overview import MAX_MATCHES_READ, overview
from afterword.server.grading.evaluations.query.pagination import first_ids, neighbours, page_of
from afterword.server.grading.evaluations.rollups import counts
from afterword.server.grading.evaluations.rollups.counts import RollupKind, Tally
from afterword.server.grading.evaluations.views.chips import filter_context
from afterword.server.grading.evaluations.views.filter_form import FilterForm, changed, midnight
from afterword.server.grading.evaluations.views.list_count import ListCount, count
from afterword.server.grading.evaluations.views.table import LOADED, chosen_columns, columns_of, row_of
from afterword.server.ingest.conversations import search
from afterword.server.platform.accounts.access import person, requires
from afterword.server.platform.accounts.models import Role
from afterword.server.platform.tasks.heartbeat import activities
from afterword.server.platform.web.forms import numbers, refuse
from afterword.server.platform.web.live import render_live

PAGE_SIZE = 50

_NEVER_EVALUATED = (ErrorCode.INCOGNITO, ErrorCode.SYSTEM, ErrorCode.EMPTY)
_SCOPE = {"agent", "version", "since", "until", "has_run"}
DEFAULT_DAYS = 30
MAX_BARS = 90
MIN_SLOTS = 7


@requires(Role.VIEWER)
def dashboard(request: HttpRequest) -> HttpResponse:
    context = _list_context(request, has_run=True)
    days = _edges(context["selection"])
    found = overview(context["selection"], days)
    context |= {"shares": _shares(found.tally), "edges": days, "periods": found.periods}
    context["is_weighted"] = bool(found.tally.grade_rate(Grade.PASS).weights)
    context["newest_read"] = MAX_MATCHES_READ if found.is_partial else 0
    context["has_criticals"] = any(s.number for s in context["shares"] if s.grade is Grade.CRITICAL)
    return render_live(request, "evaluations/list.html", "evaluations/list_live.html", context)


@requires(Role.VIEWER)
def chats(request: HttpRequest) -> HttpResponse:
    context = _list_context(request, has_run=False)
    return render_live(request, "evaluations/list.html", "evaluations/list_live.html", context)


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
        page = page_of(selection, PAGE_SIZE, request.GET.get("cursor"), form.sorting, LOADED)
    except InputError as error:
        raise BadRequest(str(error)) from None
    context = filter_context(form)
    columns = list(columns_of(form, chosen_columns(form, context["several_agents"]), page.rows))
    listed = [summary.conversation for summary in page.rows]
    whole = counts.total(
        selection.agent, selection.since, selection.until, [RollupKind.STATE], selection.version
    )
    is_only_page = not page.next_cursor and not request.GET.get("cursor")
    total = ListCount(len(page.rows)) if is_only_page else count(selection, whole)
    return context | {
        "list_name": None if has_run else "chats",
        "selectable": not has_run and person(request).can_edit,
        "selection": selection,
        "page": page,
        "count": total,
        "columns": columns,
        "rows": [row_of(summary, columns, by_summary=has_run) for summary in page.rows],
        # Reversing a URL for each row would take a tenth of the page's time.
        "row_path": reverse("conversation", args=[0]).removesuffix("0"),
        "snippets": search.snippets(listed, selection.search) if selection.search else {},
        "views": SavedView.objects.all(),
        "view_query": changed(request.GET),
        "batches": Batch.objects.filter(started_at__isnull=False, finished_at=None).defer("selection"),
        "activities": activities(),
        **_status_strip(selection, whole),
    }


def neighbours_of(request: HttpRequest, summary: ConversationSummary) -> dict[str, int | None]:
    """Return the `previous` and `next` conversation in the list that the URL describes."""
    form = FilterForm(request.GET)
    selection = form.selection(has_run=request.GET.get("list") != "chats")
    return dict(zip(("previous", "next"), neighbours(selection, summary, form.sorting), strict=True))


def _status_strip(selection: Filter, whole: Tally) -> dict[str, Any]:
    """Account for the conversations of the list's agent, version and dates.

    Under any other filter those numbers are not the list's, so only what has stopped grading is shown.
    """
    narrowed = selection.model_dump(exclude_defaults=True, exclude=_SCOPE).keys()
    by_state = bool(narrowed) and narrowed <= {"state", "reason"}
    reasons = [
        ReasonCount(State(state), ErrorCode(code), number, _last_error(selection, state, code))
        for (state, code), number in sorted(whole.reasons.items())
        if (selection.state in ("", state) and selection.reason in ("", code) if by_state else not narrowed)
        or (not by_state and _is_trouble(code))
    ]
    states = {state: whole.states[state] for state in State}
    return {
        "states": states,
        "total": whole.conversations,
        "is_narrowed": bool(narrowed),
        "is_by_state": by_state,
        "reasons": reasons,
        "waiting_on": _last_error(selection, State.WAITING, "") if states[State.WAITING] else "",
    }


def _is_trouble(code: str) -> bool:
    return ErrorCode(code).status is Status.FAILED or code == ErrorCode.NO_CREDITS


def _last_error(selection: Filter, state: str, code: str) -> str:
    if code and not _is_trouble(code):
        return ""
    alike = Filter(agent=selection.agent, reason=code) if code else Filter(agent=selection.agent, state=state)
    newest = ConversationSummary.objects.filter(pk__in=first_ids(alike, 1, Order()))
    details = newest.values_list("latest__details", flat=True).first() or {}
    return str(details.get("error_message", ""))


@dataclass(frozen=True)
class GradeShare:
    grade: Grade
    number: int
    percent: str


def _shares(tally: Tally) -> list[GradeShare]:
    return [GradeShare(grade, tally.grades[grade], percent(tally.grade_rate(grade).value)) for grade in Grade]


def percent(share: float | None) -> str:
    """Format a percentage, without rounding a rare case to 0% or a near miss to 100%."""
    if share is None:
        return "–"
    rounded = round(100 * share)
    return "<1%" if share and not rounded else ">99%" if rounded == 100 and share < 1 else f"{rounded}%"


def _edges(selection: Filter) -> list[datetime]:
    """Return the midnights that separate the chart's bars."""
    last = timezone.localdate(selection.until and selection.until - timedelta(microseconds=1))
    first = timezone.localdate(selection.since) if selection.since else last - timedelta(DEFAULT_DAYS - 1)
    days = max((last - first).days + 1, MIN_SLOTS)
    offsets = [*range(0, days, math.ceil(days / MAX_BARS)), days]
    return [midnight(last + timedelta(days=offset + 1 - days)) for offset in offsets]
