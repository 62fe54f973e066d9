import re
from typing import Any

from django import template
from django.db.models import Case, Exists, F, OuterRef, Q, When
from django.utils.html import format_html
from django.utils.safestring import SafeString

from afterword.core.checks.sentences import check_in_words
from afterword.core.golden.duplicates import rule_of
from afterword.core.golden.events import events_of, to_text
from afterword.server.improvement.goldens.failures import tests_of
from afterword.server.improvement.goldens.forms import RULES
from afterword.server.improvement.goldens.models import Result, State, StoredGolden
from afterword.server.improvement.goldens.runs import RunSummary
from afterword.server.improvement.goldens.suite import SuiteSummary
from afterword.server.monitoring.issues.models import Issue
from afterword.server.platform.web.tags import icon
from afterword.server.setup.rubrics.versions import current_version

register = template.Library()
register.filter("as_text", to_text)
register.filter("as_events", events_of)
register.filter("as_sentence", check_in_words)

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
    return summary_badge(summary)


@register.simple_tag
def summary_badge(summary: RunSummary | SuiteSummary) -> SafeString:
    """Show the outcome of several tests. It is not green if any was skipped, since that may be failing."""
    if summary.state is State.PASS and summary.states[State.SKIPPED]:
        return format_html('<span class="badge">{}Incomplete</span>', icon("dash"))
    if summary.state is None:
        return format_html('<span class="badge">{}Needs a run</span>', icon("dash"))
    return state_badge(summary.state)


@register.inclusion_tag("goldens/of_issue.html", takes_context=True)
def tests_of_issue(context: template.Context, issue: Issue) -> dict[str, Any]:
    """Show an issue's tests with their latest results, those that don't pass first."""
    rows = tests_of(issue)
    passes = Q(last_outcome=State.PASS, last_played_revision=F("revision"))
    shown = rows.defer(None).annotate(
        has_failed=Exists(Result.objects.filter(golden=OuterRef("pk"), state=State.FAIL, run__is_main=True))
    )
    return {
        "issue": issue,
        "user": context["user"],
        "rows": shown.order_by(Case(When(passes, then=1), default=0), "pk")[:_TESTS_SHOWN],
        "count": rows.count(),
        "passing": rows.filter(passes).count(),
    }


@register.simple_tag
def outdated_criteria(row: StoredGolden) -> SafeString:
    """Warn if a test holds a copy of a criterion that the rubric has since edited or removed."""
    now = set(map(rule_of, current_version(row.agent_id).config.criteria))
    if all(rule_of(criterion) in now for criterion in row.golden.criteria if criterion.id):
        return SafeString("")
    return SafeString(
        '<p class="hint"><span class="badge warning">Outdated</span> '
        "Its criterion was edited or removed in the rubric. This test still checks the old one.</p>"
    )


@register.filter
def subject(name: str) -> str:
    return _SUBJECTS.get(name, name.replace("_", " ").capitalize())


@register.filter
def page_wording(message: str) -> str:
    """Reword a command-line message for a page: name rules as the forms do, and drop the options."""
    for name, (label, _) in RULES.items():
        message = message.replace(f"set {name} to allow", f"change the pass rule “{label}”")
    return _OPTION.sub("", message)
