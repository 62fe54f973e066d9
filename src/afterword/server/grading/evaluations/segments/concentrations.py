"""Finds the segments in which some conversations, such as those of an issue, concentrate."""

from collections import defaultdict
from dataclasses import dataclass

from afterword.core.statistics.rate import Rate, WeightedCount, benjamini_hochberg, fisher_exact_p
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.rollups import counts
from afterword.server.grading.evaluations.rollups.counts import RollupKind
from afterword.server.grading.evaluations.segments.tallies import CountedSegments, names_of_segments
from afterword.server.grading.evaluations.segments.values import Segment

READ = 300  # The latest matches that are read.
MIN_SHARE = 0.3
MIN_LIFT = 1.5  # How many times its usual share a segment must have.


@dataclass(frozen=True)
class Concentration:
    name: str  # Such as "channel: WhatsApp".
    share: Rate  # Of the latest matches.
    usual: Rate  # Of all the agent's graded conversations in the selection's dates.
    url: str


def concentrations(selection: Filter, limit: int = 3) -> list[Concentration]:
    """Return the segments that have far more than their share of the matches, the clearest first.

    The selection names an agent. Benjamini-Hochberg allows for the number of segments.
    """
    segments, edges = CountedSegments(selection.agent), [selection.since, selection.until]
    inside, matches = defaultdict[Segment, WeightedCount](WeightedCount), WeightedCount()
    for own, _, weight in segments.latest(selection, READ):
        matches += WeightedCount.of(1, weight)
        for segment in own:
            inside[segment] += WeightedCount.of(1, weight)
    if not inside:
        return []
    everything = counts.between(edges, selection.agent, [RollupKind.GRADE])[0].weighted("grades")
    shares = {
        segment: (Rate.of(inside[segment], matches), Rate.of(tally.weighted("grades"), everything))
        for segment, (tally,) in segments.tallies(edges).items()
    }
    tested = sorted((fisher_exact_p(*pair), segment) for segment, pair in shares.items())
    found = [
        segment
        for (_, segment), is_clear in zip(tested, benjamini_hochberg([p for p, _ in tested]), strict=True)
        for share, usual in [shares[segment]]
        if is_clear and (share.value or 0) >= max(MIN_SHARE, MIN_LIFT * (usual.value or 0))
    ]
    return [
        Concentration(name, *shares[segment], selection.model_copy(update=segment.conditions).url())
        for segment, name in names_of_segments(found[:limit]).items()
    ]
