from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from afterword.server.admin.onboarding.checklist import setup_steps
from afterword.server.overview.home.overview import Overview
from afterword.server.platform.accounts.access import may_open, person, requires
from afterword.server.platform.accounts.models import Role
from afterword.server.platform.web import navigation
from afterword.server.setup.agents.services import find_agent


@requires(Role.VIEWER)
def home(request: HttpRequest) -> HttpResponse:
    # The list of evaluations used to be here, and alerts that were sent then link to it with a filter.
    if request.GET.keys() - {"page"}:
        return redirect(reverse("dashboard", query=request.GET))
    steps = setup_steps(person(request))
    context = {"overview": Overview(page=request.GET.get("page")), "steps": steps}
    return render(request, "home/home.html", context | {"done": sum(step.is_done for step in steps)})


@requires(Role.VIEWER)
def agent_health(request: HttpRequest, agent_id: str) -> HttpResponse:
    agent = find_agent(agent_id)
    return render(request, "home/health.html", {"agent": agent, "overview": Overview(agent.id)})


@requires(Role.VIEWER)
def settings(request: HttpRequest) -> HttpResponse:
    groups = {
        title: [entry for entry in entries if may_open(person(request), entry.url)]
        for title, entries in navigation.SETTINGS.items()
    }
    return render(request, "home/settings.html", {"groups": groups})
