import re
from typing import Any

from django import template
from django.db.models import Case, Exists, F, OuterRef, Q, When
from django.utils.html import format_html
from django.utils.safestring import SafeString

from afterword.core.golden.events import events_of, to_text
from afterword.server.improvement.goldens.failures import tests_of
from afterword.server.improvement.goldens.forms import RULES
from afterword.server.improvement.goldens.models import Result, State
from afterword.server.improvement.goldens.runs import RunSummary
from afterword.server.monitoring.issues.models import Issue
from afterword.server.platform.web.tags import icon

register = template.Library()
register.filter("as_text", to_text)
register.filter("as_events", events_of)

_LOOKS = {"PASS": ("pass", "pass"), "FAIL": ("critical", "cross"), "ERROR": ("failed", "warning")}
_SUBJECTS = {"text": "Reply", "agent": "Answered by", "transfer": "Hand-over", "conversation": "Rule"}
_TESTS_SHOWN = 20
_OPTION = re.compile(r" \(--[a-z-]+( [a-z]+)?\)")


@register.simple_tag
def state_badge(value: str) -> SafeString:
    tone, symbol = _LOOKS.get(value, ("", "dash"))
    mark = SafeString('<span class="spinner"></span>') if value == State.PLAYING else icon(symbol)
    return format_html('<span class="badge {}">{}{}</span>', tone, mark, State(value).label)


@register.simple_tag
def run_badge(summary: RunSummary) -> SafeString:
    """Show a run's outcome. Green is kept for a run of all the tests, since the others may be failing."""
    if summary.state is State.PASS and summary.run.left_out:
        return format_html('<span class="badge">{}Partial run</span>', icon("dash"))
    return state_badge(summary.state)


@register.inclusion_tag("goldens/of_issue.html", takes_context=True)
def tests_of_issue(context: template.Context, issue: Issue) -> dict[str, Any]:
    """Show an issue's tests with their latest results, those that don't pass first."""
    rows = tests_of(issue)
    passes = Q(last_outcome=State.PASS, last_played_revision=F("revision"))
    shown = rows.annotate(has_failed=Exists(Result.objects.filter(golden=OuterRef("pk"), state=State.FAIL)))
    return {
        "issue": issue,
        "user": context["user"],
        "rows": shown.order_by(Case(When(passes, then=1), default=0), "pk")[:_TESTS_SHOWN],
        "count": rows.count(),
        "passing": rows.filter(passes).count(),
    }


@register.filter
def subject(name: str) -> str:
    return _SUBJECTS.get(name, name.replace("_", " ").capitalize())


@register.filter
def page_wording(message: str) -> str:
    """Reword a command-line message for a page: name rules as the forms do, and drop the options."""
    for name, (label, _) in RULES.items():
        message = message.replace(f"set {name} to allow", f"change the pass rule “{label}”")
    return _OPTION.sub("", message)
