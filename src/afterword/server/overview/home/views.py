from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from afterword.server.platform.accounts.access import may_open, person, requires
from afterword.server.platform.accounts.models import Role
from afterword.server.platform.web import navigation
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.agents.services import find_agent


@requires(Role.VIEWER)
def home(request: HttpRequest) -> HttpResponse:
    if person(request).can_edit and not Agent.objects.exists():
        return redirect("new_agent")
    return redirect(reverse("dashboard", query=request.GET))


@requires(Role.VIEWER)
def agent_health(request: HttpRequest, agent_id: str) -> HttpResponse:
    return render(request, "agents/agent.html", {"agent": find_agent(agent_id)})


@requires(Role.VIEWER)
def settings(request: HttpRequest) -> HttpResponse:
    groups = {
        title: [entry for entry in entries if may_open(person(request), entry.url)]
        for title, entries in navigation.SETTINGS.items()
    }
    return render(request, "home/settings.html", {"groups": groups})
