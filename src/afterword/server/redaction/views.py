"""The Redaction section of an agent's Privacy tab."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from afterword.core.redaction import Where
from afterword.server.accounts.access import requires
from afterword.server.accounts.models import Role
from afterword.server.agents.services import find_agent
from afterword.server.redaction import services
from afterword.server.redaction.forms import RedactionForm

_SEEN = {Where.STORAGE: "Stored", Where.JUDGE: "The judge reads", Where.OUTBOUND: "Sent out"}


@require_POST
def save(request: HttpRequest, agent_id: str) -> HttpResponse:
    agent = find_agent(agent_id)
    form = RedactionForm(agent, request.POST)
    if saved := form.is_valid():
        services.change_policy(agent, form.policy.model_dump())
    return render(request, "redaction/section.html", {"agent": agent, "form": form, "saved": saved})


@requires(Role.VIEWER)
@require_POST
def try_it(request: HttpRequest, agent_id: str) -> HttpResponse:
    """With the choices on the page, saved or not."""
    agent = find_agent(agent_id)
    form = RedactionForm(agent, request.POST)
    left = services.tried(form.policy, form.cleaned_data["text"]) if form.is_valid() else {}
    tried = [(_SEEN[where], text) for where, text in left.items()]
    return render(request, "redaction/section.html", {"agent": agent, "form": form, "tried": tried})
