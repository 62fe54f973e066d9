"""Names the segments in which an agent's pass rate fell: each drop once, with the version it came with."""

from dataclasses import dataclass

from afterword.core.statistics.rate import Rate, fisher_exact_p
from afterword.core.statistics.segment_drops import MIN_COUNT, BeforeAndNow, significant_drops
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.rollups import counts
from afterword.server.grading.evaluations.rollups.counts import RollupKind, Tally
from afterword.server.grading.evaluations.segments.tallies import CountedSegments, names_of_segments
from afterword.server.grading.evaluations.segments.values import Segment
from afterword.server.monitoring.analytics.measures import PASS_RATE, Reading
from afterword.server.monitoring.analytics.periods import Period, Scope, edges_of, list_url

MAX_EXAMINED = 8  # The most segments of one agent that are checked for being the same drop.
READ = 300  # The conversations of a segment that this check reads in each period.
MAX_VERSIONS = 5  # The most versions that are tried as a drop's start.
SIGNIFICANCE = 0.01


@dataclass(frozen=True)
class SegmentDrop:
    segment: Segment
    name: str  # Such as "channel: WhatsApp".
    version: str  # The new version that it came with, or "".
    rates: BeforeAndNow
    elsewhere: BeforeAndNow  # The pass rate of the agent's other conversations.
    p_value: float

    @property
    def title(self) -> str:
        return f"{self.name}, since {self.version}" if self.version else self.name


def segment_drops(scope: Scope, agent: str, pair: list[Tally]) -> list[SegmentDrop]:
    """Return the drops, the clearest first. `pair` has the agent's grades in the two compared periods."""
    whole = _pass_rates(pair)
    if min(rate.count for rate in whole) < 2 * MIN_COUNT:
        return []
    segments = CountedSegments(agent)
    rates = {s: _pass_rates(tallies) for s, tallies in sorted(segments.tallies(scope.compared_edges).items())}
    p_values = significant_drops(rates, whole)
    named: list[Segment] = []
    for segment in list(p_values)[:MAX_EXAMINED]:
        if not named or _also_fell_outside(scope, segments, segment, named):
            named.append(segment)
    return [
        SegmentDrop(
            segment,
            name,
            _version_behind(scope, segments, segment, rates[segment]),
            rates[segment],
            whole.without(rates[segment]),
            p_values[segment],
        )
        for segment, name in names_of_segments(named).items()
    ]


def reading(agent: str, segment: Segment, rate: Rate, period: Period) -> Reading:
    return Reading(period, rate, list_url(agent, period, graded=True, **segment.conditions))


def trend(agent: str, segment: Segment, periods: list[Period]) -> list[Reading]:
    tallies = CountedSegments(agent).tallies_of(segment, edges_of(periods))
    return [reading(agent, segment, PASS_RATE.rate(t), p) for t, p in zip(tallies, periods, strict=True)]


def _pass_rates(tallies: list[Tally]) -> BeforeAndNow:
    return BeforeAndNow(PASS_RATE.rate(tallies[0]), PASS_RATE.rate(tallies[-1]))


def _also_fell_outside(
    scope: Scope, segments: CountedSegments, segment: Segment, named: list[Segment]
) -> bool:
    """Tell whether a segment still falls without the conversations of the segments that are already named.

    If WhatsApp breaks, so do the country and the plan that use it most. That is one drop, not three.
    """
    tallies = [Tally(), Tally()]
    for tally, period in zip(tallies, scope.compared, strict=True):
        selection = Filter(agent=segments.agent, since=period.since, until=period.until, **segment.conditions)
        for own, grade, weight in segments.latest(selection, READ):
            if own.isdisjoint(named):
                tally.add_grade(grade, weight)
    return fisher_exact_p(*_pass_rates(tallies)) < SIGNIFICANCE


def _version_behind(scope: Scope, segments: CountedSegments, segment: Segment, rates: BeforeAndNow) -> str:
    """Return a version that was new in the segment, does worse in it, and without which it did not fall."""
    used = counts.by_setup(
        segments.agent, scope.compared[1].since, scope.compared[1].until, [RollupKind.GRADE]
    )
    by_size = sorted(used, key=lambda setup: -used[setup].graded)
    for version in list(dict.fromkeys(s.agent_version for s in by_size if s.agent_version))[:MAX_VERSIONS]:
        own = _pass_rates(segments.tallies_of(segment, scope.compared_edges, version))
        others = rates.without(own)
        is_new = own.before.count < others.before.count
        is_worse = fisher_exact_p(others.before + others.now, own.before + own.now) < SIGNIFICANCE
        if is_new and is_worse and fisher_exact_p(*others) >= SIGNIFICANCE:
            return version
    return ""
