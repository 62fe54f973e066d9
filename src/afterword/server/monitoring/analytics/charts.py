"""Lays out charts, in percent of their width and height. `chart.html` draws them."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from django.utils import dateformat

from afterword.core.grade import Grade
from afterword.server.monitoring.analytics import measures
from afterword.server.monitoring.analytics.marks import Mark
from afterword.server.monitoring.analytics.measures import PASS_RATE, Measure, Reading
from afterword.server.monitoring.analytics.periods import Period

_MIN_BLOCK_HEIGHT = 2  # So that one Critical among thousands can be seen and clicked.
_TONES: dict[str, str] = {
    **{grade: grade.label.lower() for grade in Grade},
    **{"negative": "critical", "neutral": "neutral", "positive": "pass"},
}


@dataclass(frozen=True)
class ChartElement:
    """A point of a line, or a block of a bar."""

    x: float
    y: float
    text: str
    url: str = ""
    tone: str = ""
    height: float = 0


@dataclass
class Chart:
    title: str
    slot: float  # The width that each period has.
    dates: list[tuple[float, str]]
    flags: list[tuple[float, str]] = field(default_factory=list)
    ticks: list[tuple[float, str]] = field(default_factory=list)
    points: list[ChartElement] = field(default_factory=list)
    blocks: list[ChartElement] = field(default_factory=list)
    line: str = ""  # This and `band` are SVG paths.
    band: str = ""
    legend: list[tuple[str, str]] = field(default_factory=list)

    @property
    def bar_width(self) -> float:
        return round(0.76 * self.slot, 2)


def line_chart(readings: list[Reading], measure: Measure, marks: Sequence[Mark]) -> Chart:
    """Chart a rate with its confidence band. A period without data leaves a gap, and is not drawn as 0."""
    marks = [mark for mark in marks if mark.affects(measure)]
    chart = _empty_chart(measure.name, [reading.period for reading in readings], marks)
    if not (rates := [reading.rate for reading in readings if reading.rate.count]):
        return chart
    # A pass rate's axis ends at 100%, while the others start at 0%.
    is_pass_rate = (measure.kind, measure.key) == (PASS_RATE.kind, PASS_RATE.key)
    if is_pass_rate:
        rates = [rate.complement for rate in rates]
    # Make the axis at least as tall as a typical interval, so that noise does not fill the chart.
    usual = statistics.median(rate.interval()[1] for rate in rates)
    axis_range = _round_up(100 * max(usual, *(rate.value or 0 for rate in rates)), most=100)
    low = 100 - axis_range if is_pass_rate else 0
    chart.ticks = [(y, f"{low + axis_range * (100 - y) / 100:g}%") for y in (0, 50, 100)]

    def y_of(share: float) -> float:
        return round(100 - 100 * (100 * share - low) / axis_range, 2)

    for is_known, run in groupby(enumerate(readings), key=lambda item: item[1].rate.count > 0):
        if is_known:
            stretch = [(round((index + 0.5) * chart.slot, 2), reading) for index, reading in run]
            points = [_point(x, y_of(r.rate.value or 0), r, measure, marks) for x, r in stretch]
            chart.points += points
            chart.line += _path([(point.x, point.y) for point in points])
            edges = [(x, *map(y_of, reading.rate.interval())) for x, reading in stretch]
            overhang = chart.slot / 4
            first, last = edges[0], edges[-1]
            edges = [(first[0] - overhang, *first[1:]), *edges, (last[0] + overhang, *last[1:])]
            chart.band += _path([(e[0], e[1]) for e in edges] + [(e[0], e[2]) for e in reversed(edges)]) + "Z"
    return chart


def stacked_chart(title: str, parts: dict[Measure, list[Reading]], marks: Sequence[Mark] = ()) -> Chart:
    """Chart measures that add up to a whole as stacked bars, the first at the bottom."""
    bars = list(zip(*parts.values(), strict=True))
    chart = _empty_chart(title, [bar[0].period for bar in bars], marks)
    chart.legend = [(_TONES[measure.key], measure.name) for measure in reversed(parts)]
    axis_range = _count_axis(chart, max(bar[0].rate.count for bar in bars))
    for index, bar in enumerate(bars):
        top = 100.0
        for measure, reading in zip(parts, bar, strict=True):
            if reading.rate.hits:
                # Under sampling, a block's part of the bar is its weighted rate.
                height = max(
                    100 * (reading.rate.value or 0) * reading.rate.count / axis_range, _MIN_BLOCK_HEIGHT
                )
                top -= height
                text, tone = _describe(reading, measure, marks), _TONES[measure.key]
                chart.blocks.append(_block(chart, index, top, height, text, reading.url, tone))
    return chart


def count_chart(title: str, periods: Sequence[Period], numbers: Sequence[int]) -> Chart:
    chart = _empty_chart(title, periods, [])
    axis_range = _count_axis(chart, max(numbers))
    for index, (period, number) in enumerate(zip(periods, numbers, strict=True)):
        if number:
            height = max(100 * number / axis_range, _MIN_BLOCK_HEIGHT)
            chart.blocks.append(_block(chart, index, 100 - height, height, f"{period.label}: {number:,}"))
    return chart


def marks_of(period: Period, marks: Sequence[Mark]) -> list[Mark]:
    return [mark for mark in marks if period.since <= mark.at < period.until]


def letters(marks: Sequence[Mark]) -> str:
    return "".join(sorted({mark.letter for mark in marks}))


def _empty_chart(title: str, periods: Sequence[Period], marks: Sequence[Mark]) -> Chart:
    slot, every = 100 / len(periods), math.ceil(len(periods) / 4)
    middles = [(round((index + 0.5) * slot, 2), period) for index, period in enumerate(periods)]
    are_months = all(period.first_day.day == 1 for period in periods)
    dates = [(x, dateformat.format(p.first_day, "M" if are_months else "j M")) for x, p in middles[::-every]]
    flags = [(x, letters(found)) for x, period in middles if (found := marks_of(period, marks))]
    return Chart(title, round(slot, 3), dates, flags)


def _point(x: float, y: float, reading: Reading, measure: Measure, marks: Sequence[Mark]) -> ChartElement:
    return ChartElement(
        x, y, _describe(reading, measure, marks), reading.url, "open" if reading.period.is_open else ""
    )


def _block(
    chart: Chart, index: int, top: float, height: float, text: str, url: str = "", tone: str = "plain"
) -> ChartElement:
    return ChartElement(
        round((index + 0.12) * chart.slot, 2), round(top, 2), text, url, tone, round(height, 2)
    )


def _describe(reading: Reading, measure: Measure, marks: Sequence[Mark]) -> str:
    period = reading.period
    figure = f"{period.label}{' so far' * period.is_open}: {measures.in_full(reading.rate, measure.verb)}"
    return "\n".join([figure, *(mark.text for mark in marks_of(period, marks)[:3])])


def _count_axis(chart: Chart, highest: int) -> float:
    axis_range = _round_up(highest)
    if highest:
        chart.ticks = [(y, f"{axis_range * (100 - y) // 100:,.0f}") for y in (0, 50, 100)]
    return axis_range


def _round_up(value: float, most: float = math.inf) -> float:
    """Round up to an axis limit whose half is a round whole number too."""
    scale = 10 ** math.floor(math.log10(max(value, 1)))
    steps = (2, 4, 6, 8, 10) if scale == 1 else (1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10)
    return float(min(most, next(step * scale for step in steps if step * scale >= value)))


def _path(corners: list[tuple[float, float]]) -> str:
    return "M" + "L".join(f"{x:.2f} {y:.2f}" for x, y in corners)
