import math
from datetime import datetime
from typing import Any

from django import template
from django.template.context import RequestContext
from django.utils import dateformat, timezone

from afterword.server.governance.compliance import issue_states, states
from afterword.server.governance.compliance.models import MAX_NOTE
from afterword.server.grading.evaluations.models import ConversationSummary
from afterword.server.monitoring.issues.models import Issue

register = template.Library()

NOTES_SHOWN = 20


@register.inclusion_tag("compliance/follow_up.html", takes_context=True)
def follow_up(context: RequestContext, summary: ConversationSummary) -> dict[str, Any]:
    """Show the state of a conversation's Critical result, and its history."""
    is_critical = bool(states.current_causes(summary))
    return {
        "user": context["user"],
        "summary": summary,
        "state": is_critical and states.state_of(summary.conversation),
        "version": states.version_of(summary),
        "changes": summary.conversation.state_changes.all(),
        "max_note": MAX_NOTE,
    }


@register.inclusion_tag("compliance/of_issue.html")
def results_of_issue(issue: Issue) -> dict[str, Any]:
    """Show the notes on an issue's Critical results, and whether any stayed open when it was resolved."""
    return {
        "notes": issue_states.notes_on_results(issue)[:NOTES_SHOWN],
        "left_open": issue_states.count_left_open(issue),
    }


@register.filter
def moment(at: datetime) -> str:
    return dateformat.format(timezone.localtime(at), "j M Y, H:i")


@register.filter
def percent_of(part: int, whole: int) -> str:
    """Format a percentage. Only all of the whole shows as 100%, and only none of it as 0%."""
    if not whole:
        return "–"
    if 0 < part * 1000 < whole:
        return "<0.1%"
    return f"{min(round(1000 * part / whole), 999 if part < whole else 1000) / 10:g}%"


@register.filter
def interval(bounds: tuple[float, float]) -> str:
    """Format an interval as percentages, rounded outwards."""
    return f"{math.floor(100 * bounds[0])}–{math.ceil(100 * bounds[1])}%"


@register.filter
def name_in(agent_id: str, names: dict[str, str]) -> str:
    return names[agent_id]


@register.filter
def pairs(by_agent: dict[str, Any]) -> list[tuple[str, Any]]:
    """Return the items. In a template, `.items` would first look for an agent with the id "items"."""
    return list(by_agent.items())
