from collections.abc import Iterator

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_GET, require_POST

from afterword.core.errors import InputError, parse
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.query.ordering import Order
from afterword.server.grading.evaluations.views.filter_form import FilterForm
from afterword.server.monitoring.exports import audit, tables
from afterword.server.monitoring.exports.counting import start_count
from afterword.server.monitoring.exports.download import download
from afterword.server.monitoring.exports.models import TrainingCount
from afterword.server.monitoring.exports.training.archive import archive
from afterword.server.monitoring.exports.training.options import DatasetKind, Options, Report
from afterword.server.platform.accounts.access import requires
from afterword.server.platform.accounts.models import Role
from afterword.server.platform.web.api import ApiError
from afterword.server.platform.web.forms import mark_unchanged, numbers
from afterword.server.platform.web.live import render_live
from afterword.server.platform.web.views import error

_OPTIONS = ("id", "format", "transcripts")


@requires(Role.VIEWER)
def export(request: HttpRequest) -> HttpResponse:
    """Show the export page. A list posts its ticked rows here, with its filter in the URL."""
    if request.method == "POST":
        mark_unchanged(request)
        query = request.GET.copy()
        query.setlist("id", [str(pk) for pk in numbers(request.POST, "id")])
        return redirect(reverse("export", query=query))
    form = FilterForm(request.GET, _OPTIONS)
    context = {
        "count": _selection(request, form).rows().count(),
        "ticked": "id" in request.GET,
        "back": _listed(request, form).model_copy(update={"ids": None}).url(),
        "problems": [problem for problems in form.errors.values() for problem in problems],
        "carried": request.GET.lists(),
        "kinds": list(DatasetKind),
    }
    return render(request, "exports/export.html", context)


@requires(Role.VIEWER)
@require_GET
def download_export(request: HttpRequest) -> HttpResponseBase:
    if not (to := next((known for known in tables.FORMATS if known == request.GET.get("format")), None)):
        raise BadRequest("The format is unknown.")
    form, zone = FilterForm(request.GET, _OPTIONS), timezone.get_current_timezone()
    order = form.sorting or Order.natural(form.selection())
    if form.errors:  # The filter would match nothing, and an empty file would not say why.
        why = " ".join(str(problem) for problems in form.errors.values() for problem in problems)
        return error(request, 400, "invalid_input", "This cannot be exported", why)
    selection, transcripts = _selection(request, form), request.GET.get("transcripts") == "true"
    audit.note_table(request, selection, transcripts)
    pieces = tables.export(selection, order, to, transcripts, zone)
    return _download(request, "afterword-evaluations", to, pieces)


@requires(Role.VIEWER)
@require_POST
def count_training_data(request: HttpRequest) -> HttpResponse:
    try:
        options = parse(Options, request.POST.dict())
    except InputError as problem:
        raise BadRequest(str(problem)) from None
    return redirect(
        "training_data", start_count(_selection(request, FilterForm(request.GET, _OPTIONS)), options).pk
    )


@requires(Role.VIEWER)
def training_data(request: HttpRequest, count_id: int) -> HttpResponse:
    asked = get_object_or_404(TrainingCount, pk=count_id)
    context = {
        "asked": asked,
        "options": Options(**asked.options),
        "report": asked.report and Report(**asked.report),
        "settled": bool(asked.report),
        "back": Filter(**asked.selection | {"ids": None, "up_to": None}).url(),
    }
    return render_live(request, "exports/training.html", "exports/training_live.html", context)


@requires(Role.VIEWER)
@require_GET
def download_training_data(request: HttpRequest, count_id: int) -> HttpResponseBase:
    asked = get_object_or_404(TrainingCount, pk=count_id)
    selection, options = Filter(**asked.selection), Options(**asked.options)
    audit.note_training_data(request, selection, options)
    return _download(request, f"afterword-{options.kind}", "zip", archive(selection, options))


def _selection(request: HttpRequest, form: FilterForm) -> Filter:
    """Ticked rows are exported whether or not they still match the list's filter."""
    listed = _listed(request, form)
    return Filter(ids=numbers(request.GET, "id")) if "id" in request.GET and not form.errors else listed


def _listed(request: HttpRequest, form: FilterForm) -> Filter:
    return form.selection(has_run=request.GET.get("list") == "evaluations")


def _download(request: HttpRequest, name: str, extension: str, pieces: Iterator[bytes]) -> HttpResponseBase:
    try:
        return download(name, extension, pieces)
    except ApiError as busy:
        return error(request, busy.status, busy.code, "The export must wait", str(busy))
    except InputError as problem:
        return error(request, 400, "invalid_input", "This cannot be exported", str(problem))
