"""The heatmap: each criterion's failure rate by time, by agent or by tag.

Only cells with data are made. Agents have their own criteria and tags, so most cells would be empty, and
their number would grow with the square of the number of agents.
"""

from collections import defaultdict
from dataclasses import dataclass
from enum import StrEnum
from itertools import product

from afterword.core.statistics.rate import Rate, WeightedCount
from afterword.server.grading.evaluations.rollups import counts
from afterword.server.grading.evaluations.rollups.counts import RollupKind, Tally
from afterword.server.monitoring.analytics.measures import (
    CRITERION_ROLLUPS,
    Measure,
    MeasureCatalogue,
    Reading,
    Trends,
)
from afterword.server.monitoring.analytics.periods import Scope

Cells = dict[int, Reading]  # By the index of the column, in order.
Rows = dict[Measure, Cells]


class HeatmapAxis(StrEnum):
    TIME = "time"
    AGENT = "agent"
    TAG = "tag"


@dataclass(frozen=True)
class Heatmap:
    columns: list[str]
    rows: Rows  # The criterion that failed most comes first.


def heatmap(scope: Scope, catalogue: MeasureCatalogue, across: HeatmapAxis) -> Heatmap:
    make = {HeatmapAxis.TIME: _by_time, HeatmapAxis.AGENT: _by_agent, HeatmapAxis.TAG: _by_tag}[across]
    columns, rows = make(scope, catalogue)
    ordered = sorted(rows.items(), key=lambda row: -sum(cell.rate.hits for cell in row[1].values()))
    return Heatmap(columns, dict(ordered))


def _by_time(scope: Scope, catalogue: MeasureCatalogue) -> tuple[list[str], Rows]:
    trends = Trends(scope.agent, scope.periods, CRITERION_ROLLUPS)
    rows = {
        criterion: dict(enumerate(trends.of(criterion))) for criterion in catalogue.criteria(trends.tallies)
    }
    return [period.label for period in scope.periods], rows


def _by_agent(scope: Scope, catalogue: MeasureCatalogue) -> tuple[list[str], Rows]:
    period = scope.compared[1]
    found = counts.by_agent([period.since, period.until], CRITERION_ROLLUPS)
    tallies = {agent: found[agent][0] for agent in catalogue.agents if agent in found}
    criteria = {criterion.key: criterion for criterion in catalogue.criteria(tallies.values())}
    rows: Rows = {criterion: {} for criterion in criteria.values()}
    for column, (agent, tally) in enumerate(tallies.items()):
        for criterion in (criteria[key] for key in tally.decided if key in criteria):
            rows[criterion][column] = criterion.reading(tally, agent, period)
    return [catalogue.agents[agent] for agent in tallies], rows


def _by_tag(scope: Scope, catalogue: MeasureCatalogue) -> tuple[list[str], Rows]:
    period = scope.compared[1]
    found = counts.by_agent(
        [period.since, period.until], (RollupKind.TAG, RollupKind.FAILED_BY_TAG, *CRITERION_ROLLUPS)
    )
    tallies = [found[agent][0] for agent in catalogue.agents if agent in found]
    everything = sum(tallies, Tally())
    totals = everything.tags
    # Count tags for each criterion, so that agents without that criterion do not dilute its rate.
    tagged = defaultdict[str, defaultdict[str, WeightedCount]](lambda: defaultdict(WeightedCount))
    for tally in tallies:
        for key, tag in product(tally.decided, +tally.tags):
            tagged[key][tag] += tally.weighted("tags", tag)
    tags = sorted(+totals, key=lambda tag: (-totals[tag], tag))
    columns = {tag: column for column, tag in enumerate(tags)}

    def row(criterion: Measure) -> Cells:
        own = tagged[criterion.key]
        return {
            columns[tag]: Reading(
                period,
                Rate.of(everything.weighted("failed_by_tag", (criterion.key, tag)), own[tag]),
                criterion.url(scope.agent, period, tag=tag),
            )
            for tag in sorted(own, key=columns.__getitem__)
        }

    return tags, {criterion: row(criterion) for criterion in catalogue.criteria(tallies)}
