"""Counts the grades of a filter's matches, for the dashboard's shares and chart."""

import bisect
from dataclasses import dataclass
from datetime import datetime

from afterword.server.grading.evaluations.models import ConversationSummary
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.query.ordering import Order
from afterword.server.grading.evaluations.query.pagination import first_ids
from afterword.server.grading.evaluations.rollups import counts
from afterword.server.grading.evaluations.rollups.counts import Tally

# No rollup covers a search, a data point or most combinations. For those, read this many matches.
MAX_MATCHES_READ = 500


@dataclass(frozen=True)
class Overview:
    tally: Tally
    periods: list[Tally]
    is_partial: bool = False  # Only the newest MAX_MATCHES_READ matches were counted.


def overview(selection: Filter, edges: list[datetime]) -> Overview:
    """Count grades in all and by period. Ignore the filter's grade, since the shares select it."""
    selection = selection.model_copy(update={"grade": ""})
    if kept := selection.counted_as():
        (tally,) = counts.tallies_among([selection.since, selection.until], *kept)
        return Overview(tally, counts.tallies_among([_within(selection, edge) for edge in edges], *kept))
    ids = first_ids(selection, MAX_MATCHES_READ + 1, Order.natural(selection))
    graded = (
        ConversationSummary.objects.filter(pk__in=ids[:MAX_MATCHES_READ])
        .exclude(grade="")
        .values_list("at", "grade", selection.weight_column)
    )
    tally, periods = Tally(), [Tally() for _ in range(len(edges) + 1)]
    for at, grade, weight in graded:
        tally.add_grade(grade, weight)
        periods[bisect.bisect(edges, at)].add_grade(grade, weight)
    return Overview(tally, periods[1:-1], len(ids) > MAX_MATCHES_READ)


def _within(selection: Filter, edge: datetime) -> datetime:
    return min(
        max(edge, selection.since or edge), selection.until or datetime.max.replace(tzinfo=edge.tzinfo)
    )
