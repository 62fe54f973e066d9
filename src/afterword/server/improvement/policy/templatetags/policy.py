import re
from collections.abc import Mapping
from typing import Any

from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from afterword.core.checks.sentences import check_in_words
from afterword.core.rubric import Criterion

register = template.Library()
register.filter(check_in_words)


@register.filter
def emphasis(text: str) -> SafeString:
    """Show Markdown's bold and code. The text is escaped first, so nothing else in it becomes markup."""
    bold = re.sub(r"\*\*([^*]+)\*\*", r"<strong>\1</strong>", escape(text))
    return mark_safe(re.sub(r"`([^`<]+)`", r"<code>\1</code>", bold.replace("**", "")))


@register.filter
def value_of(mapping: Mapping[Any, Any], key: Any) -> Any:
    return mapping.get(key)


@register.filter
def in_words(criterion: Criterion) -> str:
    return check_in_words(criterion.check) if criterion.check else criterion.prompt
