"""The dashboard's notice about SIEM destinations that have fallen behind, or have lost events."""

from typing import Any

from django import template

from afterword.server.governance.siem.models import Gap
from afterword.server.governance.siem.status import late
from afterword.server.platform.accounts.models import User

register = template.Library()


@register.inclusion_tag("siem/trouble.html")
def siem_trouble(user: User) -> dict[str, Any]:
    return {"late": late(), "gaps": Gap.objects.select_related("destination")} if user.is_admin else {}
