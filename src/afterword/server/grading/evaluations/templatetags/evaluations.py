from collections.abc import Collection
from functools import cache
from typing import Any

from django import template
from django.http import QueryDict
from django.template.context import RequestContext
from django.utils.html import format_html, format_html_join
from django.utils.http import urlencode
from django.utils.safestring import SafeString

from afterword.core.evaluation import ErrorCode, Status
from afterword.core.grade import Grade
from afterword.server.grading.evaluations.models import ConversationSummary, State
from afterword.server.grading.evaluations.query.data_points import shown
from afterword.server.grading.evaluations.views.findings import headline
from afterword.server.grading.evaluations.views.table import is_unsure
from afterword.server.platform.web.tags import grade_badge

register = template.Library()

_SCOPE = ("agent", "period", "first_day", "last_day", "since", "until", "version")
_grade_badge = cache(grade_badge)


@register.simple_tag(takes_context=True)
def scope(context: RequestContext, **filters: str) -> str:
    """Build the query string that lists the rows behind a count, keeping the page's agent and dates."""
    kept = {name: value for name in _SCOPE if (value := context.request.GET.get(name))}
    return "?" + urlencode(kept | filters)


@register.simple_tag
def carried(query: QueryDict, but: str | Collection[str] = ()) -> SafeString:
    """Render a list's parameters as hidden inputs, for a form that replaces those in `but`."""
    dropped = {"cursor", but} if isinstance(but, str) else {"cursor", *but}
    pairs = ((name, value) for name, values in query.lists() if name not in dropped for value in values)
    return format_html_join("", '<input type="hidden" name="{}" value="{}">', pairs)


@register.simple_tag
def state_badge(summary: ConversationSummary) -> SafeString:
    """Show a conversation's grade, or why it has none. A Pass that cannot be relied on is not green."""
    if summary.grade == Grade.PASS and summary.is_outdated:
        return _badge("", "Outdated Pass")
    if summary.grade == Grade.PASS and is_unsure(summary):
        return _badge("unsure", "Pass, unsure")
    if summary.grade:
        return _grade_badge(summary.grade)
    if summary.state == State.WAITING:
        words = "Grading" if summary.latest and summary.latest.status == Status.IN_PROGRESS else "Waiting"
        return format_html('<span class="badge"><span class="spinner"></span>{}</span>', words)
    if summary.reason == ErrorCode.NOT_SAMPLED:
        return _badge(summary.state, "Not sampled")
    return _badge(summary.state, "Judge error" if summary.state == State.FAILED else summary.state.title())


def _badge(tone: str, words: str) -> SafeString:
    return format_html('<span class="badge {}">{}</span>', tone, words)


@register.filter
def under(values: dict[Any, Any], key: Any) -> Any:
    return values.get(key)


@register.filter
def figure(number: float) -> str:
    """Format a number with two decimals, or with three significant digits if it is below 1."""
    return f"{number:,.2f}".removesuffix(".00") if abs(number) >= 1 else f"{number:.3g}"


register.filter(shown)
register.filter(headline)
