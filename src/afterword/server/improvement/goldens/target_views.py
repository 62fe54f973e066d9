"""The Test button of the target's page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from afterword.core.errors import InputError
from afterword.server.improvement.goldens import targets
from afterword.server.improvement.goldens.forms import TargetForm
from afterword.server.platform.accounts.access import requires
from afterword.server.platform.accounts.models import Role
from afterword.server.setup.agents.services import find_agent


@requires(Role.ADMIN)
@require_POST
def try_target(request: HttpRequest, agent_id: str) -> HttpResponse:
    """This is for admins, like saving a target, since it makes the server call any address."""
    agent, form, probe = find_agent(agent_id), TargetForm(request.POST), None
    if form.is_valid():
        try:
            probe = targets.send_test(agent, form.values(), form.cleaned_data["test_message"] or "Hello")
        except InputError as error:
            form.refuse(error)
    problems = [f"{field.label}: {error}" for field in form for error in field.errors]
    return render(
        request, "goldens/probe.html", {"probe": probe, "problems": [*form.non_field_errors(), *problems]}
    )
