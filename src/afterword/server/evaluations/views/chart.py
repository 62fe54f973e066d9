"""Grade shares, and the small chart of grades by day."""

import math
from dataclasses import dataclass
from datetime import date, timedelta

from django.utils import timezone

from afterword.core.grade import Grade
from afterword.server.evaluations import counts
from afterword.server.evaluations.counts import Kind
from afterword.server.evaluations.filters import Filter
from afterword.server.evaluations.views.filter_form import midnight

DEFAULT_DAYS = 30
MAX_BARS = 90
MIN_SLOTS = 7


@dataclass(frozen=True)
class Share:
    grade: Grade
    number: int
    percent: str


@dataclass(frozen=True)
class Block:
    grade: Grade
    number: int
    top: float  # In hundredths of the chart's height.
    height: float


@dataclass(frozen=True)
class Bar:
    first: date
    last: date
    blocks: list[Block]


@dataclass(frozen=True)
class Chart:
    first: date
    last: date
    bars: list[Bar]
    highest: int


def shares(selection: Filter) -> list[Share]:
    grades = counts.totals(Kind.GRADE, selection.agent, selection.since, selection.until)
    return [Share(grade, grades[grade], _percent(grades[grade], grades.total())) for grade in Grade]


def _percent(part: int, whole: int) -> str:
    """Never rounds a rare Critical down to none, nor a near miss up to all."""
    if not whole:
        return "–"
    percent = round(100 * part / whole)
    return "<1%" if part and not percent else ">99%" if percent == 100 and part < whole else f"{percent}%"


def chart(agent_id: str, first: date | None, last: date | None) -> Chart:
    last = last or timezone.localdate()
    first = min(first or last - timedelta(days=DEFAULT_DAYS - 1), last - timedelta(days=MIN_SLOTS - 1))
    days = (last - first).days + 1
    span = math.ceil(days / MAX_BARS)
    numbers = [dict.fromkeys(Grade, 0) for _ in range(0, days, span)]
    daily = counts.by_day(Kind.GRADE, agent_id, midnight(first), midnight(last + timedelta(days=1)))
    for (day, grade), number in daily.items():
        numbers[(day - first).days // span][Grade(grade)] += number
    highest = max(sum(grades.values()) for grades in numbers)
    starts = (first + timedelta(days=offset) for offset in range(0, days, span))
    bars = [
        Bar(start, min(start + timedelta(days=span - 1), last), _stack(grades, highest))
        for start, grades in zip(starts, numbers, strict=True)
    ]
    return Chart(first, last, bars, highest)


def _stack(grades: dict[Grade, int], highest: int) -> list[Block]:
    """Critical lies on the axis, where its height is easiest to compare."""
    blocks, top = [], 100.0
    for grade in reversed(Grade):
        if grades[grade]:
            height = 100 * grades[grade] / highest
            top -= height
            blocks.append(Block(grade, grades[grade], round(top, 2), round(height, 2)))
    return blocks
