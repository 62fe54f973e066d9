from django import template
from django.template.context import RequestContext
from django.utils.http import urlencode

from afterword.core.evaluation import ErrorCode

register = template.Library()

_SCOPE = ("agent", "period", "first_day", "last_day")


@register.simple_tag(takes_context=True)
def scope(context: RequestContext, **filters: str) -> str:
    """The query string of the rows behind a count: the page's agent and dates, and these filters."""
    kept = {name: value for name in _SCOPE if (value := context.request.GET.get(name))}
    return "?" + urlencode(kept | filters)


@register.filter
def explained(code: str) -> str:
    return ErrorCode(code).explanation if code in list(ErrorCode) else code
