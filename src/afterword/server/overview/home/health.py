"""Works out how each agent is doing. The number of queries does not depend on the number of agents."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, Subquery
from django.db.models.functions import Now
from django.urls import reverse
from django.utils import timezone
from django.utils.timesince import timesince

from afterword.core.evaluation import ErrorCode
from afterword.core.grade import Grade
from afterword.core.statistics.rate import Rate
from afterword.core.verdict import Outcome
from afterword.server.grading.evaluations.models import ConversationSummary, State
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.rollups import counts
from afterword.server.grading.evaluations.rollups.counts import Mark, RollupKind, Tally
from afterword.server.integrations.sources.models import StoredSource
from afterword.server.monitoring.analytics.models import MadeUp
from afterword.server.monitoring.analytics.periods import Period, Scope, list_url
from afterword.server.overview.home.corrected import CorrectedRate
from afterword.server.platform.tasks.heartbeat import SILENT_AFTER
from afterword.server.platform.tasks.models import Worker
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.rubrics.models import RubricVersion
from afterword.server.setup.rubrics.versions import current_versions

LONG_WAIT = timedelta(hours=1)
# An agent has gone silent after this long, if it would usually have had this many conversations meanwhile.
LONG_SILENCE, MISSED_CONVERSATIONS = timedelta(days=1), 10
# These are not graded by design. Any other reason is a fault, including one that is added later.
_INTENDED = (
    ErrorCode.INCOGNITO,
    ErrorCode.SYSTEM,
    ErrorCode.EMPTY,
    ErrorCode.MANUAL_ONLY,
    ErrorCode.NOT_SAMPLED,
)
_KINDS = (RollupKind.STATE, RollupKind.OUTCOME, RollupKind.MARK)


@dataclass(frozen=True)
class Gap:
    """A reason why an agent's figures may miss what is happening, with the page that shows more."""

    text: str
    url: str
    is_fault: bool = True  # Otherwise the agent is only new or quiet.
    is_for_admins: bool = False  # Only they can open its page.


@dataclass
class AgentHealth:
    rubric: RubricVersion
    period: Period
    tally: Tally
    is_made_up: bool
    gaps: list[Gap] = field(default_factory=list)
    got_worse: bool = False
    has_critical_issue: bool = False  # One that is unresolved.
    corrected: CorrectedRate | None = None

    @property
    def agent(self) -> Agent:
        return self.rubric.agent

    @property
    def pass_rate(self) -> Rate:
        return self.tally.grade_rate(Grade.PASS)

    @property
    def resolution_rate(self) -> Rate:
        return self.tally.outcome_rate(Outcome.SUCCESS)

    @property
    def handover_rate(self) -> Rate | None:
        """None if no hand-over was seen, since the agent may hand over in a way that leaves no trace."""
        rate = self.tally.mark_rate(Mark.HANDED_OVER)
        return rate if rate.hits else None

    @property
    def judged(self) -> int:
        """The conversations with a judge's whole answer. Code can make one Critical without that."""
        return self.tally.graded - sum(
            n for (state, _), n in self.tally.reasons.items() if state == State.GRADED
        )

    @property
    def criticals(self) -> int:
        return self.tally.grades[Grade.CRITICAL]

    @property
    def graded_url(self) -> str:
        return list_url(self.agent.id, self.period, graded=True)

    @property
    def handovers_url(self) -> str:
        return list_url(self.agent.id, self.period, handed_over=True)

    @property
    def criticals_url(self) -> str:
        return list_url(self.agent.id, self.period, grade=Grade.CRITICAL)

    @property
    def has_fault(self) -> bool:
        return any(gap.is_fault for gap in self.gaps)

    @property
    def needs_attention(self) -> bool:
        # A bad outcome or sentiment makes no issue, so a low pass rate must count by itself.
        mostly_fails = self.pass_rate.interval()[1] < 0.5
        return self.has_fault or self.got_worse or self.has_critical_issue or mostly_fails

    @property
    def urgency(self) -> tuple[float, ...]:
        """A sort key. A rate counts by its interval's low end, so that one failure of two is not first."""
        critical, failing = (
            self.tally.grade_rate(Grade.CRITICAL),
            self.tally.grade_rate(Grade.CRITICAL, Grade.WARNING),
        )
        rates = (critical.interval()[0], failing.interval()[0], failing.count)
        return self.has_fault, self.got_worse, self.has_critical_issue, *rates


def health_of_agents(scope: Scope) -> list[AgentHealth]:
    """Return the health of the scope's agents in its current period, as far as their own counts tell it."""
    earlier, period = scope.compared
    edges = [earlier.since, period.since, period.until]
    tallies = (
        {scope.agent: counts.between(edges, scope.agent, _KINDS)}
        if scope.agent
        else counts.by_agent(edges, _KINDS)
    )
    traffic, has_worker = (
        _traffic(scope.agent),
        Worker.objects.filter(seen_at__gt=Now() - SILENT_AFTER).exists(),
    )
    source_gaps = _source_gaps()
    found = []
    for rubric in current_versions(scope.agent):
        agent_id = rubric.agent_id
        before, now = tallies.get(agent_id) or (Tally(), Tally())
        last_at, waiting_since, is_made_up = traffic.get(agent_id, (None, None, False))
        health = AgentHealth(rubric, period, now, is_made_up)
        if not is_made_up:
            health.gaps = [
                *_grading_gaps(health, waiting_since, has_worker),
                *source_gaps[agent_id],
                *_arrival_gaps(health, last_at, before.conversations + now.conversations, earlier.since),
            ]
        found.append(health)
    return found


def _traffic(agent_id: str) -> dict[str, tuple[datetime | None, datetime | None, bool]]:
    """Return by agent: when its last conversation ended, since when one waits, and whether it is made up."""
    own = ConversationSummary.objects.filter(agent=OuterRef("pk"))
    agents = Agent.objects.filter(pk=agent_id) if agent_id else Agent.objects.all()
    rows = agents.values_list(
        "pk",
        Subquery(own.order_by("-at").values("at")[:1]),
        Subquery(own.filter(state=State.WAITING).order_by("at").values("latest__created_at")[:1]),
        Exists(MadeUp.objects.filter(agent=OuterRef("pk"))),
    )
    return {row[0]: row[1:] for row in rows}


def _source_gaps() -> dict[str, list[Gap]]:
    gaps = defaultdict(list)
    failing = StoredSource.objects.filter(failures__gt=0, paused=False)
    for pk, agent_id, name in failing.values_list("pk", "agent", "name"):
        url = reverse("source", args=[pk])
        gaps[agent_id].append(Gap(f"The source “{name}” is failing.", url, is_for_admins=True))
    return gaps


def _grading_gaps(health: AgentHealth, waiting_since: datetime | None, has_worker: bool) -> Iterator[Gap]:
    agent_id, tally = health.agent.id, health.tally
    if not health.rubric.data["enabled"]:
        yield Gap("Grading is switched off.", reverse("rubric", args=[agent_id]), tally.conversations > 0)
        return
    for (state, reason), number in tally.reasons.most_common():
        if reason not in _INTENDED:
            outcome = "only partly graded" if state == State.GRADED else "not graded"
            were = "conversation was" if number == 1 else "conversations were"
            url = list_url(agent_id, health.period, state=state, reason=reason)
            yield Gap(f"{number:,} {were} {outcome}. {ErrorCode(reason).explanation}.", url)
    waiting = Filter(agent=agent_id, state=State.WAITING).url() if waiting_since else ""
    if waiting_since and not has_worker:
        yield Gap("Grading has stopped, because no worker is running.", waiting)
    elif waiting_since and timezone.now() - waiting_since > LONG_WAIT:
        yield Gap(
            f"Grading is behind: a conversation has waited for {timesince(waiting_since, depth=1)}.", waiting
        )
    elif waiting_since and not tally.graded:
        yield Gap("Its conversations are being graded.", waiting, is_fault=False)
    elif tally.conversations and not tally.graded and all(reason in _INTENDED for _, reason in tally.reasons):
        yield Gap(
            "None of its recent conversations is graded.", list_url(agent_id, health.period), is_fault=False
        )


def _arrival_gaps(
    health: AgentHealth, last_at: datetime | None, recent: int, since: datetime
) -> Iterator[Gap]:
    """Report silence. The usual pace is that of the `recent` conversations, which ended after `since`."""
    agent_id = health.agent.id
    if not last_at:
        yield Gap("No conversation has arrived yet.", reverse("connect", args=[agent_id]), is_fault=False)
        return
    silence = timezone.now() - last_at
    missed = recent * (silence / max(last_at - since, LONG_SILENCE))
    has_stopped = silence > LONG_SILENCE and missed >= MISSED_CONVERSATIONS
    if has_stopped or not health.tally.conversations:
        text = f"Its latest conversation ended {timesince(last_at, depth=1)} ago."
        yield Gap(text, Filter(agent=agent_id).url(), is_fault=has_stopped)
