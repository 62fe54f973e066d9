from typing import Any

from django import template

from afterword.server.grading.evaluations.models import ConversationSummary
from afterword.server.grading.evaluations.rollups.counts import RollupKind
from afterword.server.monitoring.issues.models import Issue
from afterword.server.monitoring.issues.ranking import trend_days

register = template.Library()

_HEIGHT = 24  # Of the trend's view box, in which each day is 6 wide.


@register.inclusion_tag("issues/of_conversation.html")
def conversation_issues(summary: ConversationSummary) -> dict[str, Any]:
    """Name a conversation's issues, each with a link."""
    return {"issues": Issue.objects.filter(pk__in=summary.counted.get(RollupKind.ISSUE, [])).order_by("pk")}


@register.inclusion_tag("issues/trend.html")
def issue_trend(trend: list[int]) -> dict[str, Any]:
    """Draw a bar for each day. A day with none keeps a thin line, so that the days can be told apart."""
    heights = [max(round(_HEIGHT * count / max(trend)), 2) if count else 1 for count in trend]
    bars = [
        {"x": 6 * index, "y": _HEIGHT - height, "height": height, "count": count, "day": day}
        for index, (count, height, day) in enumerate(zip(trend, heights, trend_days(), strict=False))
    ]
    return {"bars": bars, "total": sum(trend), "box": f"0 0 {6 * len(trend) - 1} {_HEIGHT}"}
