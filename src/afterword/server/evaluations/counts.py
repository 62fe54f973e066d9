"""Kept counts, so that no chart or total reads the conversations themselves."""

from collections import Counter
from datetime import UTC, date, datetime
from enum import StrEnum

from django.db.models import QuerySet, Sum
from django.utils import timezone

from afterword.server.evaluations.models import Count, Standing
from afterword.server.web.tally import add_up

_QUARTER_SECONDS = 900

Changes = Counter[tuple[str, str, int, str]]


class Kind(StrEnum):
    STATE = "state"  # Its key is "state:reason".
    GRADE = "grade"
    SENTIMENT = "sentiment"
    TAG = "tag"
    FAILED = "failed"  # Its key is a criterion's id.


def quarter_of(moment: datetime) -> int:
    return int(moment.timestamp()) // _QUARTER_SECONDS


def contribution(standing: Standing) -> Changes:
    return Counter((standing.agent_id, kind, quarter_of(standing.at), key) for kind, key in standing.counted)


def apply(added: Changes, removed: Changes) -> None:
    rows = ([*key, added[key] - removed[key]] for key in added | removed if added[key] != removed[key])
    add_up(Count, ["agent_id", "kind", "quarter", "key"], ["number"], rows)


def totals(
    kind: Kind, agent_id: str = "", since: datetime | None = None, until: datetime | None = None
) -> Counter[str]:
    sums = _counts(kind, agent_id, since, until).values_list("key").annotate(Sum("number"))
    return Counter({key: number for key, number in sums if number})


def by_day(kind: Kind, agent_id: str, since: datetime, until: datetime) -> Counter[tuple[date, str]]:
    """By the viewer's days."""
    days: Counter[tuple[date, str]] = Counter()
    for quarter, key, number in (
        _counts(kind, agent_id, since, until).values_list("quarter", "key").annotate(Sum("number"))
    ):
        days[timezone.localdate(datetime.fromtimestamp(quarter * _QUARTER_SECONDS, UTC)), key] += number
    return days


def _counts(kind: Kind, agent_id: str, since: datetime | None, until: datetime | None) -> QuerySet[Count]:
    counts = Count.objects.filter(kind=kind)
    if agent_id:
        counts = counts.filter(agent_id=agent_id)
    if since:
        counts = counts.filter(quarter__gte=quarter_of(since))
    return counts.filter(quarter__lt=quarter_of(until)) if until else counts
