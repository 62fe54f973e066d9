"""What the dashboard says about alerts."""

from typing import Any

from django import template
from django.db.models import Count

from afterword.server.accounts.models import User
from afterword.server.alerts.channels import media_in_use
from afterword.server.alerts.models import Delivery, Medium

register = template.Library()


@register.inclusion_tag("alerts/trouble.html")
def alert_trouble(user: User, has_criticals: bool) -> dict[str, Any]:
    stuck = Delivery.objects.filter(state__in=[Delivery.State.FAILED, Delivery.State.SENDING]).exclude(
        error=""
    )
    groups = (
        stuck.values_list("medium", "state", "error")
        .annotate(Count("pk"))
        .order_by("medium", "state", "error")
    )
    return {
        "user": user,
        "nobody_is_told": has_criticals and not media_in_use(),
        "troubles": [
            {
                "medium": Medium(medium).label,
                "failed": state == Delivery.State.FAILED,
                "error": error,
                "number": number,
            }
            for medium, state, error, number in groups[:5]
        ],
    }
