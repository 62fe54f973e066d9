"""The list of issues, an issue's page, and the page that says where tickets are opened."""

from functools import partial

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST

from afterword.core.errors import InputError, parse
from afterword.server.grading.evaluations.segments.concentrations import concentrations
from afterword.server.monitoring.issues import details, merging, notifications, ranking, tickets, triage
from afterword.server.monitoring.issues.models import MAX_COMMENT, UNRESOLVED, Issue, IssueState, Trackers
from afterword.server.platform.accounts.access import person, requires
from afterword.server.platform.accounts.models import Role, User
from afterword.server.platform.audit.log import note
from afterword.server.platform.web.api import ConflictError
from afterword.server.platform.web.edits import Edit, Values
from afterword.server.platform.web.forms import numbers, posted, refuse, render_form, unix_lines
from afterword.server.platform.web.unsaved import not_saved
from afterword.server.setup.agents.models import Agent

PAGE_SIZE = 25

# The list's tabs, by the value of `state` in the address.
_TABS: dict[str, tuple[str, tuple[IssueState, ...]]] = {
    "": ("Unresolved", UNRESOLVED),
    **{state.value: (state.label, (state,)) for state in IssueState},
}


@requires(Role.VIEWER)
@require_GET
def list_issues(request: HttpRequest) -> HttpResponse:
    agent_id, assignee = request.GET.get("agent", ""), request.GET.get("assignee", "")
    chosen = state if (state := request.GET.get("state", "")) in _TABS else ""
    rows = ranking.ranked(ranking.issues_of(agent_id), agent_id)
    has_any = bool(rows)
    if assignee:
        wanted = str(person(request).pk) if assignee == "me" else assignee
        rows = [row for row in rows if str(row.issue.assignee_id or "nobody") == wanted]
    tabs = {key: [row for row in rows if row.issue.state in states] for key, (_, states) in _TABS.items()}
    context = {
        "tabs": [(key, label, len(tabs[key])) for key, (label, _) in _TABS.items()],
        "chosen": chosen,
        "label": _TABS[chosen][0],
        "page": Paginator(tabs[chosen], PAGE_SIZE).get_page(request.GET.get("page")),
        "has_any": has_any,
        "agents": Agent.objects.all(),
        "people": _people().exclude(pk=person(request).pk),
        "notifications": notifications.latest_news(person(request)),
    }
    return render(request, "issues/issues.html", context)


@requires(Role.EDITOR)
@require_POST
def merge_issues(request: HttpRequest) -> HttpResponse:
    try:
        issue = merging.merge(numbers(request.POST, "id"), person(request).signature)
    except ConflictError as error:
        refuse(request, str(error))
        return redirect(reverse("issues", query=request.GET))
    note(request, target=f"issue {issue.pk}", agent_id=issue.agent_id)
    messages.success(request, "The issues are merged.")
    return redirect(issue)


@requires(Role.VIEWER, to_change=Role.EDITOR)
def show_issue(request: HttpRequest, issue_id: int) -> HttpResponse:
    issue = triage.find_issue(issue_id)
    edit = Edit(posted(request), partial(_stored_issue, issue), lock=issue)
    if request.method == "POST":
        return _change_issue(request, issue, edit)
    if issue.pk != issue_id:
        return redirect(issue)
    issue.refresh_from_db()  # The page must not be older than the digests in `edit`.
    row, history = ranking.row_of(issue), details.history(issue)
    notifications.mark_read(person(request), history)
    context = {
        "issue": issue,
        "row": row,
        "edit": edit,
        "examples": details.examples(issue),
        "versions": details.versions(row),
        "segments": concentrations(row.selection),
        "history": history,
        "is_merging": any(ranking.facets_of(other).exists() for other in issue.merged.all()),
        "people": notifications.handles(_people()).items(),
        "tickets": tickets.ticket_links(row).items(),
        "max_comment": MAX_COMMENT,
        "sample": ranking.SAMPLE,
    }
    return render(request, "issues/issue.html", context)


def _change_issue(request: HttpRequest, issue: Issue, edit: Edit) -> HttpResponse:
    given = {
        name: unix_lines(value)
        for name, value in request.POST.dict().items()
        if name in triage.IssueChange.model_fields
    }
    user = person(request)
    try:
        wanted = parse(triage.IssueChange, given)
        if not edit.save(lambda: triage.change(issue, wanted, user.signature, user)):
            return edit.refusal(request)
    except InputError as error:
        return not_saved(request, 400, "The issue was not changed", str(error))
    note(request, target=f"issue {issue.pk}", agent_id=issue.agent_id)
    return redirect(issue)


def edit_trackers(request: HttpRequest) -> HttpResponse:
    edit = Edit(posted(request), lambda: model_to_dict(tickets.stored_trackers(), exclude=["id"]))
    form = tickets.TrackersForm(posted(request), initial=edit.stored)
    if form.is_valid() and edit.save(lambda: Trackers(pk=1, **form.cleaned_data).save()):
        messages.success(request, "The trackers are saved.")
        return redirect("trackers")
    return render_form(request, "issues/trackers.html", {"form": form, "edit": edit})


def _stored_issue(issue: Issue) -> Values:
    stored = triage.find_issue(issue.pk)
    return {"state": stored.state, "assignee": stored.assignee and str(stored.assignee)}


def _people() -> QuerySet[User]:
    return User.objects.exclude(email=None).order_by("name", "email")
