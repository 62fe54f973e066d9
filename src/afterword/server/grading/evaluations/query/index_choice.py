"""Chooses the index that a list follows, so that a page's cost does not grow with the table.

Tags, failed criteria, data points and words are indexed in tables of their own. For a rare value it is
quickest to fetch all matches and sort them, and for a common one to follow its index in order and stop at the
end of the page. No plain query does both, even after ANALYZE. So this module probes each condition's index,
lets the best one lead, and tests the other conditions on its rows.

Milliseconds of CPU for a page of 50, among 100,000 conversations on SQLite:

    Filter                      Here   Plain IN   Plain EXISTS
    common tag                     1         42              1
    rare tag                       1          1             29
    common range of a value        2         49              1
    rare range of a value          3          1             21
    common word                    5         66             23
    rare word                      5          2     over 1,500

Filters on the summary's own columns, such as grade and state, need this only because SQLite's database is
never analysed: without statistics, a plain query of two such conditions may take 20 ms instead of 3.
ANALYZE would in turn slow a tag combined with a criterion here, from 2 ms to 16.
"""

import math
from collections.abc import Sequence
from typing import Any

from django.db.models import Exists, F, Max, Min, QuerySet, Subquery
from django.db.models.lookups import Lookup
from django.utils import timezone

from afterword.server.grading.evaluations.models import ConversationSummary, DataPointValue
from afterword.server.grading.evaluations.query.data_points import Operator, key_of
from afterword.server.grading.evaluations.query.filters import THIS_ONE, By, Filter, IndexedCondition
from afterword.server.grading.evaluations.query.ordering import Order, Position, onward
from afterword.server.grading.evaluations.rollups import counts
from afterword.server.ingest.conversations import search
from afterword.server.ingest.conversations.models import PARTS, Terms

# A probe reads this many index entries. Fewer matches than this are cheap to fetch and sort.
FEW = 1_000
# Testing one conversation for a word costs about as much as reading this many matches of that word.
SEARCH_TEST_COST = 30


class _TestedRowByRow(Exists):
    """An EXISTS that PostgreSQL cannot turn into a join, which would let another index lead."""

    template = "EXISTS(%(subquery)s OFFSET 0)"


class _AmongFew(Lookup):
    """An IN whose subquery runs first. PostgreSQL might otherwise scan the whole list to meet its rows."""

    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        (column, _), (subquery, parameters) = compiler.compile(self.lhs), compiler.compile(self.rhs)
        test = f"= ANY(ARRAY{subquery})" if connection.vendor == "postgresql" else f"IN {subquery}"
        return f"{column} {test}", parameters


def matching(selection: Filter, order: Order, after: Position | None, limit: int) -> QuerySet[Any]:
    """Return the matching rows with the order's columns. The caller sorts and limits them."""
    selection = _without_farther_bound(selection, order, after)
    conditions, everything = selection.sources(), _all_rows(selection, order)
    if len(conditions) > 1 and _rollups_show_no_match(selection):
        return everything.none()
    summaries = selection.scope(ConversationSummary.objects.filter(selection.rest()))
    found = IndexedCondition(search.matching(selection.search), (By.ARRIVAL,)) if selection.search else None
    candidates = [found, *conditions] if found else [*conditions]
    if order.by is not By.END and (selection.since or selection.until):
        candidates.append(IndexedCondition(selection.scope(ConversationSummary.objects.all())))
    leader, sort_matches = _leader(candidates, order, after, limit)

    tests: list[Exists] = [_holds(condition.rows) for condition in conditions if condition is not leader]
    if found and leader is not found:
        tests.append(search.matches(selection.search, THIS_ONE))
    if not leader and not order.point:
        return summaries.filter(*tests)
    tests.append(_holds(summaries))
    if not leader:
        return selection.scope(everything).filter(*tests)
    if sort_matches:
        matches = Subquery(leader.rows.values("conversation_id"))
        return everything.filter(*tests, _AmongFew(F("conversation_id"), matches))
    return leader.rows.filter(*tests, **(_id_range_of_dates(selection) if leader is found else {}))


def _holds(rows: QuerySet[Any]) -> Exists:
    return _TestedRowByRow(rows.filter(conversation_id=THIS_ONE))


def _leader(
    conditions: Sequence[IndexedCondition], order: Order, after: Position | None, limit: int
) -> tuple[IndexedCondition | None, bool]:
    """Choose the condition that leads, and say whether to fetch all of its matches and sort them.

    Prefer a condition with few matches. Otherwise take the rarest of those whose index has the right order.
    """
    in_order = [condition for condition in conditions if order.by in condition.orders]
    cost = SEARCH_TEST_COST if any(map(_is_search, conditions)) else 1
    depths = {condition: FEW if _is_search(condition) else FEW // cost for condition in conditions}
    # PostgreSQL would look for a rare word's matches in order by reading every conversation's terms.
    for condition in (c for c in conditions if c not in in_order or _is_search(c)):
        few = depths[condition] if cost > 1 else max(FEW, _most_worth_sorting(limit))
        if not _row_at(few, condition.rows, "conversation_id"):
            return condition, True
    if len(in_order) < 2:
        return next(iter(in_order), None), False
    reaches = {}
    for condition in in_order:
        if not (reach := _row_at(depths[condition], onward(condition.rows, order, after), *order.columns)):
            return condition, False
        reaches[reach] = condition
    return reaches[min(reaches) if order.descending else max(reaches)], False


def _most_worth_sorting(limit: int) -> int:
    """Return the number of matches up to which sorting them is quicker than scanning the list in order.

    Among n rows, m matches take m steps to fetch, or about `limit * n / m` cheaper steps to meet in a scan.
    """
    return math.isqrt(limit * ConversationSummary.objects.aggregate(n=Max("pk", default=0))["n"]) // 2


def _is_search(condition: IndexedCondition) -> bool:
    return condition.rows.model is Terms


def _row_at(depth: int, rows: QuerySet[Any], *columns: str) -> tuple[Any, ...] | None:
    return next(iter(rows.values_list(*columns)[depth : depth + 1]), None)


def _all_rows(selection: Filter, order: Order) -> QuerySet[Any]:
    if not order.point:
        return ConversationSummary.objects.all()
    # A condition on the data point that is sorted by narrows the same index that gives the order.
    own = [c for c in selection.data if c.point.id == order.point.id and c.test is not Operator.MISSING]
    return DataPointValue.objects.filter(*(condition.data() for condition in own), point=key_of(order.point))


def _rollups_show_no_match(selection: Filter) -> bool:
    """Detect conditions that never meet, like a failure and Pass, before an index is read to its end."""
    if not selection.grade or not (kept := selection.counted_as()):
        return False
    return not counts.tallies_among([selection.since, selection.until], *kept)[0].grades[selection.grade]


def _id_range_of_dates(selection: Filter) -> dict[str, int]:
    """Limit a search of past dates to their range of ids, so that it skips the matches that came later."""
    if not selection.until or selection.until > timezone.now():
        return {}
    # Without the addition, PostgreSQL walks the ids from each end until it meets one of these dates.
    ends = selection.scope(ConversationSummary.objects.all()).aggregate(
        first=Min(F("pk") + 0, default=0), last=Max(F("pk") + 0, default=0)
    )
    return {"rowid__gte": ends["first"] * PARTS, "rowid__lt": (ends["last"] + 1) * PARTS}


def _without_farther_bound(selection: Filter, order: Order, after: Position | None) -> Filter:
    """Drop the filter's upper bound if the cursor's is nearer, or SQLite may start from the farther."""
    for by, bound, column in ((By.END, "until", "at"), (By.CREATION, "created_before", "created")):
        limit, place = getattr(selection, bound), getattr(after, column, None)
        if order.by is by and order.descending and limit and place and place < limit:
            return selection.model_copy(update={bound: None})
    return selection
