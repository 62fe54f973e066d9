"""How each criterion of the policy has fared, from the rollups."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.urls import reverse
from django.utils import timezone

from afterword.core.policy import Block, Policy, PolicyClause
from afterword.core.rubric import Criterion
from afterword.core.statistics.rate import Rate
from afterword.server.grading.evaluations.models import ConversationSummary
from afterword.server.grading.evaluations.rollups import counts
from afterword.server.grading.evaluations.rollups.counts import MAX_PASSAGE, RollupKind, Tally
from afterword.server.improvement.policy.coverage import Coverage
from afterword.server.monitoring.analytics.periods import EARLIEST, Granularity, Period, edges_of, list_url

_KINDS = (RollupKind.FAILED, RollupKind.PASSED, RollupKind.UNSURE, RollupKind.PASSAGE)
_MIN_BAR = 12  # Percent of the height, so that one violation among thousands can be seen.


@dataclass(frozen=True)
class Trend:
    """A bar for each period, as SVG paths: how often the criterion applied, and how often it was broken."""

    periods: int
    applied: str
    broken: str
    text: str

    @classmethod
    def of(cls, applied: Sequence[int], broken: Sequence[int]) -> "Trend":
        highest, half = max(*applied, *broken, 1), len(broken) // 2

        def bars(numbers: Sequence[int]) -> str:
            heights = {x: max(100 * n // highest, _MIN_BAR) for x, n in enumerate(numbers) if n}
            return "".join(f"M{x}.1 100v-{height}h.8v{height}z" for x, height in heights.items())

        earlier, later = sum(broken[:half]), sum(broken[half:])
        text = f"Violations: {earlier:,} in the first half of this period, and {later:,} in the second"
        return cls(len(broken), bars(applied), bars(broken), text)


@dataclass(frozen=True)
class Figures:
    """Numbers of conversations for one criterion."""

    criterion: Criterion
    applied: int | None  # None for a clause that only `follows_policy` covers, since no one counts that.
    broken: int
    trend: Trend
    broken_url: str
    unsure: int = 0
    unsure_url: str = ""
    is_outdated: bool = False
    rate: Rate | None = None


@dataclass(frozen=True)
class MarkedClause:
    clause: PolicyClause
    figures: list[Figures]

    @property
    def is_broken(self) -> bool:
        return any(each.broken for each in self.figures)


@dataclass(frozen=True)
class MarkedPolicy:
    period: Period
    blocks: list[tuple[Block, list[MarkedClause]]]
    remaining: Figures | None  # Of `follows_policy` as a whole.

    @property
    def broken_clauses(self) -> int:
        return sum(marked.is_broken for _, clauses in self.blocks for marked in clauses)


def marked_policy(coverage: Coverage, step: Granularity) -> MarkedPolicy:
    agent, periods = coverage.agent.id, _periods(coverage.agent.id, step)
    whole = Period(periods[0].since, periods[-1].until)
    tallies = counts.between(edges_of(periods), agent, _KINDS)
    total = sum(tallies, Tally())

    def figures_of(criterion: Criterion) -> Figures:
        key = criterion.id
        broken = [tally.failed[key] for tally in tallies]
        applied = [tally.failed[key] + tally.passed[key] for tally in tallies]
        return Figures(
            criterion,
            sum(applied),
            sum(broken),
            Trend.of(applied, broken),
            list_url(agent, whole, criterion=key),
            sum(tally.unsure[key] for tally in tallies),
            list_url(agent, whole, unsure_of=key),
            key in coverage.outdated,
            total.failure_rate(key),
        )

    own = {criterion.id: figures_of(criterion) for criterion in coverage.criteria}
    figures = defaultdict(
        list, {key: [own[c.id] for c in found] for key, found in coverage.by_clause.items()}
    )
    if follows := coverage.follows_policy:
        for key, broken in _quoted(coverage.policy, tallies).items():
            url = reverse("policy:quoted", args=[agent], query={"clause": key, "step": step})
            figures[key].append(Figures(follows, None, sum(broken), Trend.of([], broken), url))
    blocks = [(b, [MarkedClause(c, figures[c.key]) for c in b.clauses]) for b in coverage.policy.blocks]
    return MarkedPolicy(whole, blocks, figures_of(follows) if follows else None)


def period_shown(agent_id: str, step: Granularity) -> Period:
    periods = _periods(agent_id, step)
    return Period(periods[0].since, periods[-1].until)


def clauses_quoted(policy: Policy, passage: str) -> set[str]:
    """Return the keys of the clauses in a passage, as the rollups keep it. Its last word may be cut."""
    found = policy.clauses_of(passage)
    if not found and len(passage) == MAX_PASSAGE:
        found = policy.clauses_of(passage.rpartition(" ")[0])
    return {clause.key for clause in found if not clause.is_lead_in}


def _quoted(policy: Policy, tallies: Sequence[Tally]) -> dict[str, list[int]]:
    """Count, for each clause and period, the violations for which the judge quoted that clause."""
    passages = {passage for tally in tallies for passage in tally.passages}
    clauses = {passage: clauses_quoted(policy, passage) for passage in passages}
    found: dict[str, Counter[int]] = defaultdict(Counter)
    for index, tally in enumerate(tallies):
        for passage, number in tally.passages.items():
            for key in clauses[passage]:
                found[key][index] += number
    return {key: [numbers[index] for index in range(len(tallies))] for key, numbers in found.items()}


def _periods(agent_id: str, step: Granularity) -> list[Period]:
    """Return the periods up to today or, if all conversations are older than those, up to the latest."""
    periods = step.up_to(timezone.localdate())
    times = ConversationSummary.objects.filter(agent=agent_id).order_by("-at").values_list("at", flat=True)
    if (latest := times.first()) and latest.date() >= EARLIEST and latest < periods[0].since:
        return step.up_to(timezone.localdate(latest))
    return periods
