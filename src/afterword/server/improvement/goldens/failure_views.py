"""The page that previews and saves tests of failures, and the button that runs an issue's tests."""

import re
from collections import defaultdict

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST

from afterword.core.errors import InputError
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.views.filter_form import FilterForm
from afterword.server.improvement.goldens import failures, runs
from afterword.server.monitoring.issues.models import Issue
from afterword.server.monitoring.issues.triage import find_issue
from afterword.server.platform.accounts.access import person, requires
from afterword.server.platform.accounts.models import Role
from afterword.server.platform.web.forms import mark_unchanged, number, numbers, refuse

_MAX_RUN = 1_000  # A run takes no more ids.


@requires(Role.EDITOR)
def make_tests(request: HttpRequest) -> HttpResponse:
    """Preview the tests for the conversations that the address chooses, by `id` or by a list's filters."""
    if request.method == "POST" and "save" not in request.POST:  # From a list, where rows may be ticked.
        mark_unchanged(request)
        ticked = numbers(request.POST, "id")
        return redirect(reverse("tests_from_failures", query={"id": ticked} if ticked else request.GET))
    form = FilterForm(request.GET, also=["id"])
    selection = form.selection(has_run=request.GET.get("list") != "chats")
    if "id" in request.GET:
        selection = Filter(ids=numbers(request.GET, "id"), issue=selection.issue)
    issue = find_issue(issue_id) if (issue_id := number(request.GET, "issue")) else None
    if issue:
        selection.issue = issue.key
    if request.method == "POST":
        return _save(request, selection, issue)
    try:
        plan = failures.plan_for(selection, request.GET.get("cursor"))
    except InputError as error:
        raise BadRequest(str(error)) from None
    left_out = defaultdict(list)
    for each in plan.left_out:
        left_out[each.reason].append(each.source)
    only = selection.ids[0] if selection.ids and len(selection.ids) == plan.read == 1 else None
    context = {"plan": plan, "left_out": dict(left_out), "issue": issue, "only": only, "form": form}
    return render(request, "goldens/from_failures.html", context)


def _save(request: HttpRequest, selection: Filter, issue: Issue | None) -> HttpResponse:
    """Make the ticked tests again from their own conversations, so that no newer failure displaces one."""
    values = (re.fullmatch(r"([0-9]{1,18}) (.+)", value) for value in request.POST.getlist("test"))
    ticked = {found[2]: int(found[1]) for found in values if found}
    sources = Filter(ids=list(ticked.values()), issue=selection.issue, criterion=selection.criterion)
    offers = [offer for offer in failures.plan_for(sources).offers if offer.golden.evaluation_id in ticked]
    if not (saved := failures.save(offers, str(person(request)))):
        why = "They are saved already, or their conversations have changed." if ticked else "Tick some first."
        refuse(request, f"No tests were added. {why}")
        return redirect(request.get_full_path())
    text = f"{len(saved)} test{pluralize(len(saved), ' is,s are')} saved."
    if missed := len(ticked) - len(saved):
        text += f" {missed} more {pluralize(missed, 'was,were')} saved already, or can no longer be made."
    messages.success(request, text)
    if issue:
        return redirect(f"{issue.get_absolute_url()}#tests")
    agents = {offer.source.agent_id for offer in saved}
    return redirect("test_cases", *agents) if len(agents) == 1 else redirect("tests")


@requires(Role.EDITOR)
@require_POST
def run_issue_tests(request: HttpRequest, issue_id: int) -> HttpResponse:
    issue = find_issue(issue_id)
    ids = list(failures.tests_of(issue).values_list("evaluation_id", flat=True)[:_MAX_RUN])
    try:
        run = runs.start(issue.agent, runs.NewRun(evaluation_ids=ids), str(person(request)))
    except InputError as error:
        refuse(request, f"Nothing was run. {error}.")
        return redirect(issue)
    return redirect("test_run", issue.agent_id, run.number)
