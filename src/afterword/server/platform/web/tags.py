"""Template tags that every page may use."""

from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any
from urllib.parse import urlsplit

from django import template
from django.template.context import RequestContext
from django.templatetags.static import static
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

from afterword.core.grade import Grade
from afterword.server.platform.web import navigation

register = template.Library()
register.filter(navigation.is_listed_in_settings)


@register.simple_tag
def icon(name: str) -> SafeString:
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("icons.svg"), name
    )


@register.simple_tag
def grade_badge(value: str) -> SafeString:
    label = Grade(value).label
    return format_html('<span class="badge {}">{}{}</span>', label.lower(), icon(label.lower()), label)


@register.inclusion_tag("web/links.html", takes_context=True)
def sidebar_links(context: RequestContext) -> dict[str, Any]:
    return {"links": navigation.sidebar(context.request.path)}


@register.inclusion_tag("web/agent_tabs.html", takes_context=True)
def agent_tabs(context: RequestContext, agent_id: str) -> dict[str, Any]:
    tabs, pages = navigation.agent_tabs(agent_id, context.request.path)
    return {"tabs": tabs, "pages": pages}


@register.simple_tag(takes_context=True)
def tab(context: RequestContext, route: str, label: str, *args: str) -> SafeString:
    url = reverse(route, args=args)
    current = navigation.is_at_or_below(context.request.path, url)
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, "page" if current else "false", label)


@register.simple_tag
def when(moment: datetime) -> SafeString:
    """Show a time in the viewer's zone. Lists call this for each row, and `dateformat` would be slow."""
    local = timezone.localtime(moment)
    now = datetime.now(local.tzinfo)
    if timedelta(0) <= now - local < timedelta(hours=1):
        minutes = (now - local) // timedelta(minutes=1)
        short = f"{minutes} min ago" if minutes else "just now"
    else:
        short = f"{local.day} {local:%b, %H:%M}" if local.year == now.year else f"{local.day} {local:%b %Y}"
    full = f"{local.day} {local:%B %Y, %H:%M:%S %Z}"
    return format_html('<time datetime="{}" title="{}">{}</time>', local.isoformat(), full, short)


@register.filter
def dollars(amount: Decimal | None) -> str:
    if not amount:
        return "–"
    return f"${amount:,.2f}" if amount >= 1 else f"${amount:.4f}"


@register.filter
def host(url: str) -> str:
    """Show only a URL's host, because the rest may contain a password."""
    return urlsplit(url).netloc.rpartition("@")[2]
