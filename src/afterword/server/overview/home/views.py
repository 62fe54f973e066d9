from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from afterword.server.platform.accounts.access import person, requires
from afterword.server.platform.accounts.models import Role
from afterword.server.setup.agents.models import Agent


@requires(Role.VIEWER)
def home(request: HttpRequest) -> HttpResponse:
    if person(request).can_edit and not Agent.objects.exists():
        return redirect("new_agent")
    return redirect(reverse("dashboard", query=request.GET))
