"""Summarises one data point over the conversations that a filter matches."""

import math
from decimal import Decimal
from itertools import pairwise

from django.db.models import Case, Count, Max, Min, QuerySet, Sum, When
from pydantic import BaseModel, Field

from afterword.core.rubric import DataPoint, DataType
from afterword.core.verdict import DataValue
from afterword.server.grading.evaluations.models import ConversationSummary, DataPointValue
from afterword.server.grading.evaluations.query.data_points import (
    NUMERIC,
    DataFilter,
    Operator,
    current_points,
    keys_of,
    namesakes_of,
)
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.query.index_choice import matching
from afterword.server.grading.evaluations.query.ordering import Order, onward
from afterword.server.grading.evaluations.rollups import counts
from afterword.server.grading.evaluations.rollups.counts import RollupKind

MAX_GROUPS = 12


class ValueGroup(BaseModel):
    """The conversations with one value, or with a number from `low` up to but not including `high`."""

    value: DataValue = None
    low: float | None = None
    high: float | None = None
    count: int

    def conditions(self, point: DataPoint) -> list[DataFilter]:
        tests = {Operator.IS: self.value, Operator.AT_LEAST: self.low, Operator.UNDER: self.high}
        return [DataFilter(point=point, test=test, value=v) for test, v in tests.items() if v is not None]


class DataPointSummary(BaseModel):
    id: str
    name: str
    data_type: DataType
    count: int = Field(description="Graded conversations that have a value.")
    missing: int = Field(description="Graded conversations that have none.")
    sum: float | None = Field(default=None, description="For a yes/no data point, how many are yes.")
    average: float | None = None
    min: float | None = None
    max: float | None = None
    distribution: list[ValueGroup] = []
    others: int = Field(default=0, description="Conversations with a text that is too rare to be listed.")


def summarise(selection: Filter, point: DataPoint) -> DataPointSummary:
    """Summarise every match. This reads each value of the data point, so its cost grows with their number."""
    data = selection.scope(_values(selection, point))
    if point.data_type is DataType.STRING:
        data = data.filter(number=0)  # True of every text. It lets the index give the texts in order.
    if selection.model_dump(exclude_defaults=True, exclude={"agent", "since", "until", "has_run", "graded"}):
        data = data.filter(conversation__in=selection.rows().values("pk"))
        graded = selection.rows().exclude(grade="").count()
    else:
        graded = counts.total(selection.agent, selection.since, selection.until, [RollupKind.GRADE]).graded
    return _summary(data, point, graded)


def summarise_latest(selection: Filter, point: DataPoint, limit: int) -> tuple[DataPointSummary, bool]:
    """Summarise at most `limit` graded matches, the latest, and say whether any were left out."""
    selection, order = selection.model_copy(update={"graded": True}), Order.natural(selection)
    ids = onward(matching(selection, order, None, limit), order, None).values("conversation_id")
    found = ids[: limit + 1].count()
    data = _values(selection, point).filter(conversation__in=ids[:limit])
    return _summary(data, point, min(found, limit)), found > limit


def _values(selection: Filter, point: DataPoint) -> QuerySet[DataPointValue]:
    namesakes = [] if selection.agent else namesakes_of(point, current_points(""))
    return DataPointValue.objects.filter(point__in=keys_of(point, namesakes))


def _summary(data: QuerySet[DataPointValue], point: DataPoint, graded: int) -> DataPointSummary:
    found = data.aggregate(count=Count("*"), sum=Sum("number"), min=Min("number"), max=Max("number"))
    about = point.model_dump(exclude={"description"})
    summary = DataPointSummary(**about, count=found["count"], missing=max(graded - found["count"], 0))
    if not summary.count:
        return summary
    if point.data_type is DataType.STRING:
        summary.distribution = _most_common(data, point)
        summary.others = summary.count - sum(group.count for group in summary.distribution)
        return summary
    summary.sum, summary.average = found["sum"], found["sum"] / summary.count
    if point.data_type in NUMERIC:
        summary.min, summary.max = found["min"], found["max"]
        summary.distribution = _histogram(data, found["min"], found["max"], point.data_type)
    else:
        yes = int(found["sum"])
        summary.distribution = [
            ValueGroup(value=True, count=yes),
            ValueGroup(value=False, count=summary.count - yes),
        ]
    return summary


def _most_common(data: QuerySet[DataPointValue], point: DataPoint) -> list[ValueGroup]:
    """Return the most common texts. The index ignores case, so take each spelling from a conversation."""
    groups = data.values_list("text").annotate(size=Count("*"), first=Min("conversation"))
    top = list(groups.order_by("-size", "text")[:MAX_GROUPS])
    examples = ConversationSummary.objects.filter(pk__in=[first for *_, first in top]).select_related(
        "current"
    )
    spelled = {summary.pk: summary.values.get(point.id) for summary in examples}
    return [ValueGroup(value=spelled.get(first) or text, count=size) for text, size, first in top]


def _histogram(
    data: QuerySet[DataPointValue], low: float, high: float, data_type: DataType
) -> list[ValueGroup]:
    """Group numbers into bins with round edges. An integer with a small range gets one bin per value."""
    if low == high and abs(low) < 2**53:
        return [ValueGroup(value=int(low) if data_type is DataType.INTEGER else low, count=data.count())]
    width = max((high - low) / (MAX_GROUPS - 2), max(abs(low), abs(high)) / 1e12)
    power = Decimal(10) ** math.floor(math.log10(width))
    step = next(power * times for times in (1, 2, 5, 10) if power * times >= width)
    whole = data_type is DataType.INTEGER and step <= 1
    step = Decimal(1) if whole else step
    first, last = (math.floor(Decimal(repr(end)) / step) for end in (low, high))
    bounds = list(pairwise(float(n * step) for n in range(first, last + 2)))
    group = Case(*(When(number__lt=below, then=n) for n, (_, below) in enumerate(bounds)))
    sizes = dict(data.annotate(group=group).values_list("group").annotate(size=Count("*")))
    return [
        ValueGroup(value=int(start), count=sizes.get(n, 0))
        if whole
        else ValueGroup(low=start, high=below, count=sizes.get(n, 0))
        for n, (start, below) in enumerate(bounds)
    ]
