from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from afterword.server.admin.onboarding.checklist import setup_steps
from afterword.server.grading.evaluations.views.filter_form import FilterForm
from afterword.server.monitoring.issues.notifications import latest_news
from afterword.server.overview.home.overview import Overview
from afterword.server.platform.accounts.access import may_open, person, requires
from afterword.server.platform.accounts.models import Role
from afterword.server.platform.web import navigation
from afterword.server.setup.agents.services import find_agent


@requires(Role.VIEWER)
def home(request: HttpRequest) -> HttpResponse:
    # The list of evaluations used to be here, and alerts that were sent then link to it with a filter.
    # It ignored any other parameter, such as a mail program adds.
    if request.GET and (names := request.GET.keys() - set(FilterForm(request.GET).unknown)):
        filters = [(name, values) for name, values in request.GET.lists() if name in names]
        return redirect(reverse("dashboard", query=filters))
    steps = setup_steps(person(request))
    context = {
        "overview": Overview(page=request.GET.get("page")),
        "steps": steps,
        "done": sum(step.is_done for step in steps),
        "notifications": latest_news(person(request)),
    }
    return render(request, "home/home.html", context)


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
