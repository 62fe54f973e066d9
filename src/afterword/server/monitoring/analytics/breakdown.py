"""Breaks an agent's pass rate down by a metadata key, or by user, topic, version, latency or cost."""

from collections import defaultdict
from dataclasses import dataclass

from afterword.core.errors import InputError
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.rollups import counts
from afterword.server.grading.evaluations.rollups.counts import RollupKind, Tally
from afterword.server.grading.evaluations.segments import tallies
from afterword.server.grading.evaluations.segments.tallies import (
    CountedSegments,
    labels_of,
    latest_tallies,
)
from afterword.server.grading.evaluations.segments.values import (
    BANDS,
    BUILT_IN,
    METADATA,
    USER,
    VERSION,
    Segment,
)
from afterword.server.monitoring.analytics.changes import Change, give_verdicts
from afterword.server.monitoring.analytics.measures import CRITICAL, PASS_RATE, Reading
from afterword.server.monitoring.analytics.periods import Scope
from afterword.server.monitoring.analytics.segment_changes import reading

MAX_ROWS = 50


@dataclass(frozen=True)
class Row:
    value: str
    label: str
    passed: Change
    critical: Reading


@dataclass(frozen=True)
class Breakdown:
    rows: list[Row]  # The most failures first. Bands are in their own order.
    left_out: int  # The values beyond `MAX_ROWS`.
    is_partial: bool  # It counts only the latest `MAX_READ` graded conversations of a period.
    whole: Reading  # The pass rate of all the agent's conversations.


def breakdown(scope: Scope, dimension: str) -> Breakdown:
    """Break the scope's agent down, in the current period and against the one before."""
    if dimension not in BUILT_IN and not dimension.startswith(METADATA):
        raise InputError.at("by", f"should be metadata.KEY or one of {', '.join(BUILT_IN)}")
    agent, period, segments = scope.agent, scope.compared[1], CountedSegments(scope.agent)
    whole = counts.between(scope.compared_edges, agent, [RollupKind.GRADE])[::2]
    pairs, is_counted = _pairs(scope, segments, dimension)
    present = sorted((s for s in pairs if pairs[s][1].graded), key=lambda s: _rank(s, pairs[s][1]))
    rows = []
    for segment, label in labels_of(present[:MAX_ROWS]).items():
        before, now = (
            reading(agent, segment, PASS_RATE.rate(tally), compared)
            for tally, compared in zip(pairs[segment], scope.compared, strict=True)
        )
        critical_url = CRITICAL.url(agent, period, **segment.conditions)
        critical = Reading(period, CRITICAL.rate(pairs[segment][1]), critical_url)
        rows.append(Row(segment.value, label, Change(agent, PASS_RATE, before, now), critical))
    give_verdicts([row.passed for row in rows])
    return Breakdown(
        rows,
        left_out=len(present) - len(rows),
        is_partial=not is_counted and max(tally.graded for tally in whole) > tallies.MAX_READ,
        whole=PASS_RATE.reading(whole[1], agent, period),
    )


def _rank(segment: Segment, tally: Tally) -> tuple[float, int, str]:
    if segment.dimension in BANDS:
        return float(segment.value), 0, ""
    return -PASS_RATE.rate(tally).complement.parts[0].weight, -tally.graded, segment.value


def _pairs(
    scope: Scope, segments: CountedSegments, dimension: str
) -> tuple[dict[Segment, list[Tally]], bool]:
    """Return each value's grades in the two periods, and whether they come from the rollups."""
    if dimension != USER and not dimension.startswith(METADATA):
        return _from_rollups(scope, segments, dimension), True
    latest = _from_conversations(scope, dimension)
    if not segments.has_room_in(dimension):
        return latest, False
    # The rollups lack a value that is too long, or that came while there was no room for it.
    totals = _empty_pairs() | _from_rollups(scope, segments, dimension)
    is_whole = all(totals[s][side].graded >= latest[s][side].graded for s in latest for side in (0, 1))
    return (totals, True) if is_whole else (latest, False)


def _from_rollups(scope: Scope, segments: CountedSegments, dimension: str) -> dict[Segment, list[Tally]]:
    if dimension != VERSION:
        found = segments.tallies(scope.compared_edges)
        return {segment: three[::2] for segment, three in found.items() if segment.dimension == dimension}
    pairs = _empty_pairs()
    for side, period in enumerate(scope.compared):
        for setup, tally in counts.by_setup(
            scope.agent, period.since, period.until, [RollupKind.GRADE]
        ).items():
            if setup.agent_version:
                pairs[Segment(VERSION, setup.agent_version)][side] += tally
    return pairs


def _from_conversations(scope: Scope, dimension: str) -> dict[Segment, list[Tally]]:
    pairs = _empty_pairs()
    for side, period in enumerate(scope.compared):
        selection = Filter(agent=scope.agent, since=period.since, until=period.until)
        for segment, tally in latest_tallies(selection, dimension).items():
            pairs[segment][side] = tally
    return pairs


def _empty_pairs() -> dict[Segment, list[Tally]]:
    return defaultdict(lambda: [Tally(), Tally()])
