"""The pages on which a policy gets its tests."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize

from afterword.core.errors import InputError
from afterword.server.grading.trials import plans
from afterword.server.grading.trials.models import TrialKind
from afterword.server.grading.trials.report import progress
from afterword.server.improvement.goldens import library
from afterword.server.improvement.policy.coverage import Coverage
from afterword.server.improvement.policy.linked_tests import linked_tests
from afterword.server.improvement.policy.offered_tests import (
    OfferGroup,
    chosen_tests,
    library_tests,
    proposed_tests,
)
from afterword.server.improvement.policy.views import in_words
from afterword.server.platform.accounts.access import person, requires
from afterword.server.platform.accounts.models import Role
from afterword.server.platform.web.forms import mark_unchanged, render_form
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.agents.services import find_agent


@requires(Role.VIEWER, to_change=Role.EDITOR)
def list_tests(request: HttpRequest, agent_id: str) -> HttpResponse:
    """List each clause's tests, and plan proposals for the ticked clauses."""
    coverage, problem = Coverage.of(find_agent(agent_id)), ""
    linked, ticked = linked_tests(coverage), set(request.POST.getlist("clause"))
    if request.method == "POST":
        chosen = {each.tag: each.clause for each in linked.by_clause.values() if each.tag in ticked}
        try:
            if ticked - chosen.keys():
                raise InputError.at(
                    "", "The policy has changed since you opened this page. Check your choice"
                )
            return redirect("trial", agent_id, plans.propose_tests(coverage.agent, list(chosen.values())).pk)
        except InputError as error:
            problem = in_words(error)
    else:
        untested = [e.tag for c, e in linked.by_clause.items() if c.key in coverage.by_clause and not e.tests]
        ticked = set(untested[: plans.MAX_TESTED_CLAUSES])
    started = coverage.agent.trials.filter(kind=TrialKind.TESTS, started_at__isnull=False)
    context = {
        "agent": coverage.agent,
        "judge": coverage.judge,
        "linked": linked,
        "ticked": ticked,
        "most": plans.MAX_TESTED_CLAUSES,
        "trials": started.order_by("-pk")[:3],
        "problem": problem,
    }
    return render_form(request, "policy/tests.html", context, 400 if problem else 200)


@requires(Role.EDITOR)
def review_proposed(request: HttpRequest, agent_id: str, trial_id: int) -> HttpResponse:
    agent = find_agent(agent_id)
    trial = get_object_or_404(agent.trials, pk=trial_id, kind=TrialKind.TESTS)
    context = {"trial": trial, "status": progress(trial)[0]}
    return _review(request, agent, lambda coverage: proposed_tests(coverage, trial), context)


@requires(Role.EDITOR)
def review_library(request: HttpRequest, agent_id: str) -> HttpResponse:
    return _review(request, find_agent(agent_id), library_tests, {})


def _review(
    request: HttpRequest,
    agent: Agent,
    offered: Callable[[Coverage], list[OfferGroup]],
    context: dict[str, Any],
) -> HttpResponse:
    groups, problem = offered(Coverage.of(agent)), ""
    ticked = request.POST.getlist("use")
    if request.method == "POST":
        try:
            goldens = chosen_tests(groups, {key: request.POST.get(f"opening.{key}", "") for key in ticked})
            added = len(library.add_generated(agent, goldens, str(person(request))))
        except InputError as error:
            problem = in_words(error)
        else:
            if added:
                messages.success(request, f"Saved {added} test{pluralize(added)}.")
            else:
                mark_unchanged(request)
                messages.success(request, "These tests are already saved.")
            return redirect("policy:tests" if "trial" in context else "test_cases", agent.id)
    ids = [offer.golden.evaluation_id for group in groups for offer in group.offers]
    context |= {
        "agent": agent,
        "groups": groups,
        "saved": set(
            library.chosen(agent).filter(evaluation_id__in=ids).values_list("evaluation_id", flat=True)
        ),
        "problem": problem,
        # After a refusal, the form shows what was chosen and written.
        "ticked": ticked,
        "written": {key: request.POST.get(f"opening.{key}") for key in ids},
    }
    return render_form(request, "policy/review_tests.html", context, 400 if problem else 200)
