"""A measure is a rate that can be charted: of a grade, a sentiment, a criterion's failures or a tag."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from afterword.core.grade import Grade
from afterword.core.statistics.rate import Rate
from afterword.server.grading.evaluations.rollups import counts
from afterword.server.grading.evaluations.rollups.counts import RollupKind, Tally
from afterword.server.monitoring.analytics.periods import Period, edges_of, list_url
from afterword.server.setup.rubrics.models import RubricVersion
from afterword.server.setup.rubrics.versions import current_versions

CRITERION_ROLLUPS = (RollupKind.FAILED, RollupKind.PASSED)
ALL_ROLLUPS = (RollupKind.GRADE, RollupKind.SENTIMENT, RollupKind.TAG, *CRITERION_ROLLUPS)


@dataclass(frozen=True)
class Measure:
    kind: Literal["grade", "sentiment", "criterion", "tag"]  # Also the name of its filter.
    key: str
    name: str

    def rate(self, tally: Tally) -> Rate:
        match self.kind:
            case "grade":
                return tally.grade_rate(self.key)
            case "sentiment":
                return tally.sentiment_rate(self.key)
            case "criterion":
                return tally.failure_rate(self.key)
            case "tag":
                return tally.tag_rate(self.key)

    def url(self, agent: str, period: Period, **more: Any) -> str:
        if self == PASS_RATE:
            return list_url(agent, period, graded=True)  # List the conversations that did not pass too.
        return list_url(agent, period, **{self.kind: self.key}, **more)

    def reading(self, tally: Tally, agent: str, period: Period) -> "Reading":
        return Reading(period, self.rate(tally), self.url(agent, period))

    @property
    def verb(self) -> str:
        """The word that ends a phrase such as "3 of 40 failed"."""
        if self.kind == "grade":
            return "passed" if self.key == Grade.PASS else Grade(self.key).label
        return {"criterion": "failed", "tag": "tagged"}.get(self.kind, self.key)


@dataclass(frozen=True)
class Reading:
    """A measure's rate in one period, with a link to the conversations behind it."""

    period: Period
    rate: Rate
    url: str


PASS_RATE = Measure("grade", Grade.PASS, "Pass rate")
CRITICAL = Measure("grade", Grade.CRITICAL, "Critical grades")
NEGATIVE = Measure("sentiment", "negative", "Negative sentiment")
HEADLINES = [PASS_RATE, CRITICAL, NEGATIVE]
# From the bottom of a bar up. The worst grade lies on the axis, where heights are easiest to compare.
GRADES = [Measure("grade", grade, grade.label) for grade in reversed(Grade)]
SENTIMENTS = [Measure("sentiment", key, key.title()) for key in ("negative", "neutral", "positive")]


class MeasureCatalogue:
    """Lists the measures that agents have. Criteria of different agents that share an id count as one."""

    def __init__(self, agent: str) -> None:
        self._rubrics = {version.agent_id: version for version in current_versions(agent)}
        self.agents = {id: version.agent.name for id, version in self._rubrics.items()}
        self._former: dict[str, str] | None = None

    def criteria(self, tallies: Iterable[Tally], agent: str = "") -> list[Measure]:
        """Return the current rubric's criteria, then the removed ones that still have failures."""
        names = {c["id"]: c["name"] for data in self._data(agent) for c in data["criteria"]}
        removed = sorted({id for tally in tallies for id in +tally.failed} - set(names))
        names |= {id: f"{self._former_names().get(id, id)} (removed)" for id in removed}
        return [Measure("criterion", id, name) for id, name in names.items()]

    def tags(self, tallies: Iterable[Tally], agent: str = "") -> list[Measure]:
        current = [tag["name"] for data in self._data(agent) for tag in data["tags"]]
        used = sorted({name for tally in tallies for name in +tally.tags})
        return [Measure("tag", name, name) for name in dict.fromkeys(current + used)]

    def measures(self, tallies: list[Tally], agent: str = "") -> list[Measure]:
        return [*HEADLINES, *self.criteria(tallies, agent), *self.tags(tallies, agent)]

    def _data(self, agent: str) -> list[dict[str, Any]]:
        ids = [agent] if agent else self._rubrics
        return [self._rubrics[id].data for id in ids if id in self._rubrics]

    def _former_names(self) -> dict[str, str]:
        if self._former is None:
            versions = RubricVersion.objects.filter(agent__in=list(self.agents)).order_by("pk")
            rubrics = versions.values_list("data__criteria", flat=True)
            self._former = {c["id"]: c["name"] for criteria in rubrics for c in criteria}
        return self._former


class Trends:
    """Reads measures over a series of periods from the rollups."""

    def __init__(
        self, agent: str, periods: list[Period], kinds: tuple[RollupKind, ...], among: list[str] | None = None
    ) -> None:
        """`among` saves reading the rollups of other agents, where these are known to have all that count."""
        self.agent, self.periods = agent, periods
        self.tallies = counts.between(edges_of(periods), among or agent, kinds)

    def of(self, measure: Measure) -> list[Reading]:
        return [measure.reading(t, self.agent, p) for t, p in zip(self.tallies, self.periods, strict=True)]


class EveryTrend:
    """Lists every measure of one agent or of all, and reads the trends of a page of them."""

    def __init__(self, agent: str, periods: list[Period]) -> None:
        self._agent, self._periods = agent, periods
        whole, kinds = [periods[0].since, periods[-1].until], (RollupKind.TAG, *CRITERION_ROLLUPS)
        found = {agent: counts.between(whole, agent, kinds)} if agent else counts.by_agent(whole, kinds)
        self._totals = {id: total for id, (total,) in found.items()}
        catalogue, totals = MeasureCatalogue(agent), self._totals.values()
        self.measures = [
            *GRADES[::-1],
            *SENTIMENTS[::-1],
            *catalogue.criteria(totals),
            *catalogue.tags(totals),
        ]

    def of(self, measures: list[Measure]) -> dict[Measure, list[Reading]]:
        """Most criteria belong to one agent, so read them only for the agents that have them."""
        ids = {measure.key for measure in measures if measure.kind == "criterion"}
        agents = [id for id, total in self._totals.items() if not ids.isdisjoint(total.decided)]
        criteria = Trends(self._agent, self._periods, CRITERION_ROLLUPS if agents else (), agents)
        kinds = (RollupKind.GRADE, RollupKind.SENTIMENT, RollupKind.TAG) if len(ids) < len(measures) else ()
        others = Trends(self._agent, self._periods, kinds)
        return {m: (criteria if m.kind == "criterion" else others).of(m) for m in measures}


# Rates as pages and messages write them.


def percent(share: float | None) -> str:
    """Format a share. A rare failure is never rounded to 0%, nor a near miss to 100%."""
    if share is None:
        return "–"
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.999 < share < 1:
        return ">99.9%"
    return f"{100 * share:.1f}".removesuffix(".0") + "%"


def out_of(rate: Rate) -> str:
    return f"{rate.hits:,} of {rate.count:,}" + (", weighted for sampling" if rate.weights else "")


def interval(rate: Rate) -> str:
    low, high = rate.interval()
    return f"{percent(low).removesuffix('%')}–{percent(high)}"


def in_full(rate: Rate, verb: str) -> str:
    if not rate.count:
        return "nothing to count"
    return f"{percent(rate.value)} {verb} ({out_of(rate)}; likely {interval(rate)})"
