"""The form that triages a Critical result, and the pages that list, request and show reports."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_GET, require_POST

from afterword.core.errors import InputError, parse
from afterword.server.governance.compliance import states
from afterword.server.governance.compliance.models import Report
from afterword.server.governance.compliance.reports import document, generation
from afterword.server.governance.compliance.reports.schemas import Totals
from afterword.server.governance.compliance.reports.scope import frameworks
from afterword.server.monitoring.analytics.periods import DAY
from afterword.server.platform.accounts.access import person, requires
from afterword.server.platform.accounts.models import Role
from afterword.server.platform.audit.log import note
from afterword.server.platform.web.api import ApiError
from afterword.server.platform.web.forms import mark_unchanged, render_form
from afterword.server.platform.web.live import render_live
from afterword.server.platform.web.paging import page_of
from afterword.server.platform.web.unsaved import not_saved
from afterword.server.setup.agents.models import Agent

# Critical results.


@requires(Role.VIEWER)
@require_GET
def critical_results(request: HttpRequest) -> HttpResponse:
    """Issues have replaced this list, whose address may be bookmarked."""
    return redirect(reverse("issues", query=request.GET))


@requires(Role.EDITOR)
@require_POST
def critical_state(request: HttpRequest, conversation_id: int) -> HttpResponse:
    """Change a state from the conversation's page, and redirect back to it."""
    try:
        decision = parse(states.Decision, request.POST.dict())
        states.set_state(conversation_id, decision, person(request).signature)
    except (ApiError, Http404, InputError) as error:
        return not_saved(request, 409, "The state was not changed", str(error))
    note(request, state=decision.state.value)
    return redirect(reverse("conversation", args=[conversation_id], query=request.GET))


# Reports.


@requires(Role.VIEWER)
def list_reports(request: HttpRequest) -> HttpResponse:
    page = page_of(request, Report.objects.all())
    context = {
        "page": page,
        "reports": [(report, report.figures and Totals(**report.figures["totals"])) for report in page],
        "settled": all(report.figures for report in page),
        "monthly": generation.monthly_is_on(),
    }
    if "HX-Request" not in request.headers:
        context["frameworks"] = frameworks()
    return render_live(request, "compliance/reports.html", "compliance/reports_live.html", context)


@requires(Role.EDITOR)
def new_report(request: HttpRequest) -> HttpResponse:
    if not (known := frameworks()):
        mark_unchanged(request)
        return redirect("compliance_reports")
    today, zone = timezone.localdate(), timezone.get_current_timezone_name()
    given = {
        "framework": request.POST.get("framework", ""),
        "first_day": request.POST.get("first_day", str(today - 29 * DAY)),
        "last_day": request.POST.get("last_day", str(today)),
        "agents": request.POST.getlist("agents"),
        "time_zone": zone,
    }
    problems = []
    if request.method == "POST":
        try:
            asked = generation.request_report(
                parse(generation.ReportRequest, given), person(request).signature
            )
            note(request, target=f"report {asked.pk}")
            return redirect("compliance_reports")
        except InputError as error:
            problems = [f"{p.place.replace('_', ' ').capitalize()}: {p.message}." for p in error.problems]
    agents = [
        (agent, [each.name for each in known.values() if agent.id in each.agent_ids])
        for agent in Agent.objects.filter(madeup=None)
    ]
    context = {"given": given, "problems": problems, "frameworks": known.values(), "agents": agents}
    return render_form(request, "compliance/new_report.html", context)


@requires(Role.VIEWER)
@require_GET
def show_report(request: HttpRequest, report_id: int) -> HttpResponseBase:
    found = get_object_or_404(Report, pk=report_id)
    return StreamingHttpResponse(document.html(found)) if found.figures else redirect("compliance_reports")


@requires(Role.VIEWER)
@require_GET
def download_report(request: HttpRequest, report_id: int) -> HttpResponseBase:
    found = get_object_or_404(Report, pk=report_id, figures__isnull=False)
    if (to := request.GET.get("format")) not in ("html", "json"):
        raise BadRequest("The format is unknown.")
    return document.download(found, "html" if to == "html" else "json")


@require_POST
def delete_report(request: HttpRequest, report_id: int) -> HttpResponse:
    generation.delete(get_object_or_404(Report, pk=report_id))
    messages.success(request, "The report is deleted.")
    return redirect("compliance_reports")


@require_POST
def switch_monthly(request: HttpRequest) -> HttpResponse:
    generation.set_monthly(on := request.POST.get("monthly") == "on")
    note(request, enabled=on)
    return redirect("compliance_reports")
