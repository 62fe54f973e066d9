from typing import Any

from django import template

from afterword.server.agents.models import Agent
from afterword.server.redaction.forms import RedactionForm

register = template.Library()


@register.inclusion_tag("redaction/section.html", takes_context=True)
def redaction_section(context: template.Context, agent: Agent) -> dict[str, Any]:
    return {"agent": agent, "form": RedactionForm(agent), "user": context["user"]}
