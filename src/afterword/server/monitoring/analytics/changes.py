"""Compares each rate with the period before, and tests whether the difference is significant."""

from dataclasses import dataclass, replace
from enum import StrEnum

from afterword.core.statistics.rate import (
    benjamini_hochberg,
    exceeds_min_odds_ratio,
    fisher_exact_two_sided_p,
    wilson_rank_key,
)
from afterword.server.grading.evaluations.rollups import counts
from afterword.server.grading.evaluations.rollups.counts import RollupKind, Tally
from afterword.server.monitoring.analytics.measures import (
    ALL_ROLLUPS,
    CRITICAL,
    PASS_RATE,
    Measure,
    MeasureCatalogue,
    Reading,
)
from afterword.server.monitoring.analytics.periods import Scope
from afterword.server.monitoring.analytics.segment_changes import SegmentDrop, reading, segment_drops

# With fewer graded conversations in a period, even a fall from 90% to 70% would usually go unnoticed.
ENOUGH_TO_COMPARE = 50

Pair = list[Tally]  # The earlier period, then the current one.


class ChangeVerdict(StrEnum):
    WORSE = "worse"
    BETTER = "better"
    SHIFTED = "shifted"  # A tag's share changed, which is neither good nor bad.
    STEADY = "steady"
    UNKNOWN = "unknown"  # One of the periods has nothing to count.


@dataclass(frozen=True)
class Hotspot:
    """The tag that most of a criterion's added failures have."""

    tag: str
    failures: int
    url: str


@dataclass
class Change:
    agent: str
    measure: Measure
    before: Reading
    now: Reading
    verdict: ChangeVerdict = ChangeVerdict.UNKNOWN
    p_value: float = 1.0
    hotspot: Hotspot | None = None
    drop: SegmentDrop | None = None  # With this, the rates are those of one segment.

    @property
    def difference(self) -> float | None:
        before, now = self.before.rate.value, self.now.rate.value
        return None if before is None or now is None else now - before

    @property
    def has_enough(self) -> bool:
        """Whether both periods have enough conversations for "no clear change" to mean something."""
        return min(self.before.rate.effective.count, self.now.rate.effective.count) >= ENOUGH_TO_COMPARE

    @property
    def is_clear(self) -> bool:
        return self.verdict not in (ChangeVerdict.STEADY, ChangeVerdict.UNKNOWN)


def pairs_by_agent(scope: Scope) -> dict[str, Pair]:
    kinds = (*ALL_ROLLUPS, RollupKind.FAILED_BY_TAG)
    if scope.agent:
        return {scope.agent: counts.between(scope.compared_edges, scope.agent, kinds)[::2]}
    return {agent: three[::2] for agent, three in counts.by_agent(scope.compared_edges, kinds).items()}


def of_each_agent(scope: Scope, catalogue: MeasureCatalogue, pairs: dict[str, Pair]) -> list[Change]:
    """Compare every measure of every agent, and add the segments that got worse. The clearest comes first."""
    changes = of_measures(scope, catalogue, pairs)
    for agent in pairs.keys() & catalogue.agents:
        changes += of_segments(scope, agent, pairs[agent])
    return sorted(changes, key=lambda change: change.p_value)


def of_segments(scope: Scope, agent: str, pair: Pair) -> list[Change]:
    """Return a change for each segment whose pass rate fell. Its measure's name says which segment."""
    return [
        Change(
            agent,
            replace(PASS_RATE, name=f"Pass rate for {drop.title}"),
            reading(agent, drop.segment, drop.rates.before, scope.compared[0]),
            reading(agent, drop.segment, drop.rates.now, scope.compared[1]),
            ChangeVerdict.WORSE,
            drop.p_value,
            drop=drop,
        )
        for drop in segment_drops(scope, agent, pair)
    ]


def of_measures(scope: Scope, catalogue: MeasureCatalogue, pairs: dict[str, Pair]) -> list[Change]:
    changes = [
        _change(scope, agent, measure, pair)
        for agent, pair in pairs.items()
        if agent in catalogue.agents
        for measure in catalogue.measures(pair, agent)
    ]
    give_verdicts(changes)
    for change in changes:
        if change.verdict is ChangeVerdict.WORSE and change.measure.kind == "criterion":
            change.hotspot = _hotspot(change, *pairs[change.agent])
    return changes


def overall(scope: Scope, catalogue: MeasureCatalogue, pairs: dict[str, Pair]) -> list[Change]:
    """Compare every measure for all agents together, in the rubric's order."""
    pair = [sum((pair[side] for pair in pairs.values()), Tally()) for side in (0, 1)]
    changes = [_change(scope, scope.agent, measure, pair) for measure in catalogue.measures(pair)]
    give_verdicts(changes)
    return changes


def _change(scope: Scope, agent: str, measure: Measure, pair: Pair) -> Change:
    before, now = (measure.reading(t, agent, period) for t, period in zip(pair, scope.compared, strict=True))
    return Change(agent, measure, before, now)


def give_verdicts(changes: list[Change]) -> None:
    """Give each change its verdict, by Fisher's exact test.

    Among many measures some always move by chance, so Benjamini-Hochberg corrects the p-values together.
    """
    known = [change for change in changes if change.difference is not None]
    for change in known:
        change.p_value = fisher_exact_two_sided_p(change.before.rate, change.now.rate)
    for change, is_significant in zip(
        known, benjamini_hochberg([change.p_value for change in known]), strict=True
    ):
        rose = exceeds_min_odds_ratio(change.now.rate, change.before.rate)
        if not is_significant or not (rose or exceeds_min_odds_ratio(change.before.rate, change.now.rate)):
            change.verdict = ChangeVerdict.STEADY
        elif change.measure.kind == "tag":
            change.verdict = ChangeVerdict.SHIFTED
        else:
            change.verdict = (
                ChangeVerdict.BETTER if rose == (change.measure == PASS_RATE) else ChangeVerdict.WORSE
            )


def _hotspot(change: Change, before: Tally, now: Tally) -> Hotspot | None:
    """Find a tag with most of the added failures, and far more of them than its share of conversations."""
    key, growth = change.measure.key, change.now.rate.parts[1].weight / change.before.rate.parts[1].weight

    def added(counter: str, key: object) -> float:
        return now.weighted(counter, key).weight - before.weighted(counter, key).weight * growth

    if (in_all := added("failed", key)) <= 0:
        return None
    shares = {tag: added("failed_by_tag", (key, tag)) / in_all for tag in sorted(now.tags)}
    marked = [tag for tag, share in shares.items() if share > max(0.5, 1.5 * (now.tag_rate(tag).value or 0))]
    if not marked:
        return None
    tag = max(marked, key=shares.__getitem__)
    url = change.measure.url(change.agent, change.now.period, tag=tag)
    return Hotspot(tag, now.failed_by_tag[key, tag], url)


@dataclass(frozen=True)
class LeaderboardEntry:
    rank: int | None  # None while nothing is graded. Tied agents share a rank.
    agent: str
    name: str
    passed: Change
    critical: Change
    most_failed: Change | None


def leaderboard(scope: Scope) -> list[LeaderboardEntry]:
    """Rank agents by the low end of their pass rate's 95% interval, so that a few lucky passes do not win."""
    scope, catalogue = scope.model_copy(update={"agent": ""}), MeasureCatalogue("")
    pairs = {agent: [Tally(), Tally()] for agent in catalogue.agents} | pairs_by_agent(scope)
    found: dict[str, list[Change]] = {agent: [] for agent in catalogue.agents}
    for change in of_measures(scope, catalogue, pairs):
        found[change.agent].append(change)
    scores = {agent: wilson_rank_key(PASS_RATE.rate(pairs[agent][1])) for agent in found}
    order = sorted(scores.values(), reverse=True)
    entries = []
    for agent in sorted(found, key=scores.__getitem__, reverse=True):
        own = {change.measure: change for change in found[agent]}
        failing = (c for c in found[agent] if c.measure.kind == "criterion" and c.now.rate.hits)
        most_failed = max(failing, key=lambda change: change.now.rate.hits, default=None)
        rank = order.index(scores[agent]) + 1 if own[PASS_RATE].now.rate.count else None
        entries.append(
            LeaderboardEntry(rank, agent, catalogue.agents[agent], own[PASS_RATE], own[CRITICAL], most_failed)
        )
    return entries
