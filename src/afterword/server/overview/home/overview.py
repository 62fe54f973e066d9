"""Answers "is it all right, and what do I fix first?", for Home and for an agent's Health tab."""

import sys
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from django.core.paginator import Paginator
from django.db.models import Count
from django.urls import reverse

from afterword.core.grade import Grade
from afterword.core.statistics.agreement import MIN_LABELS
from afterword.server.grading.evaluations.rollups.counts import Mark, Tally
from afterword.server.grading.labels.digests import wording_of
from afterword.server.grading.labels.labelled import judged_criteria
from afterword.server.grading.labels.models import Label
from afterword.server.grading.reviews.queue import Goal, Reason
from afterword.server.ingest.traces.templatetags.traces import trace_trouble
from afterword.server.monitoring.alerts.models import Delivery
from afterword.server.monitoring.analytics import changes
from afterword.server.monitoring.analytics.changes import Change, ChangeVerdict
from afterword.server.monitoring.analytics.measures import MeasureCatalogue
from afterword.server.monitoring.analytics.periods import Scope
from afterword.server.monitoring.issues.ranking import top_issues
from afterword.server.overview.home.corrected import corrected_rates
from afterword.server.overview.home.health import AgentHealth, health_of_agents
from afterword.server.setup.agents.models import Agent

AGENTS_SHOWN, ISSUES_SHOWN, CHANGES_SHOWN = 10, 5, 5


@dataclass(frozen=True)
class Headline:
    text: str
    tone: str = ""  # `critical`, `warning` or `pass`. With none, it neither alarms nor reassures.


@dataclass(frozen=True)
class LabelRequest:
    """The labels that would help most. They are all for one agent, so that the task stays small."""

    agent: Agent
    goal: Goal
    only: Reason | None = None

    @property
    def url(self) -> str:
        return reverse("review", args=[self.agent.id], query={"only": self.only} if self.only else None)


class Overview:
    """The last seven days of one agent, or of all if its id is empty."""

    def __init__(self, agent_id: str = "", page: str | None = None) -> None:
        self.scope = Scope(agent=agent_id)
        self.agents = health_of_agents(self.scope)
        self.names = {health.agent.id: health.agent.name for health in self.agents}
        issues = top_issues(agent_id, limit=sys.maxsize)
        self.issues, self.issue_count = issues[:ISSUES_SHOWN], len(issues)
        with_critical_issue = {row.issue.agent_id for row in issues if row.issue.is_critical}
        for health in self.agents:
            health.has_critical_issue = health.agent.id in with_critical_issue
        compared = self._compare()
        clear = [c for c in compared if c.verdict in (ChangeVerdict.WORSE, ChangeVerdict.BETTER)]
        self.changes = sorted(clear, key=lambda c: (c.verdict is ChangeVerdict.BETTER, c.p_value))[
            :CHANGES_SHOWN
        ]
        self.can_compare = any(change.has_enough for change in compared)
        self.page = Paginator(self.agents, AGENTS_SHOWN).get_page(page)
        rates = {health.agent.id: health.pass_rate for health in self.page}
        corrected = corrected_rates(rates, self.scope.compared[1])
        for health in self.page:
            health.corrected = corrected.get(health.agent.id)
        self.total = sum((health.tally for health in self.agents), Tally())

    def _compare(self) -> list[Change]:
        """Compare with the week before, and rank the agents by what that shows.

        Segments cost queries for each agent, so only those of the worst agents are examined.
        """
        pairs = changes.pairs_by_agent(self.scope)
        compared = changes.of_measures(self.scope, MeasureCatalogue(self.scope.agent), pairs)
        self._rank(compared)
        for health in self.agents[:AGENTS_SHOWN]:
            if pair := pairs.get(health.agent.id):
                compared += changes.of_segments(self.scope, health.agent.id, pair)
        self._rank(compared)
        return compared

    def _rank(self, compared: list[Change]) -> None:
        got_worse = {change.agent for change in compared if change.verdict is ChangeVerdict.WORSE}
        for health in self.agents:
            health.got_worse = health.agent.id in got_worse
        self.agents.sort(key=lambda health: health.urgency, reverse=True)

    @property
    def criticals(self) -> int:
        return self.total.grades[Grade.CRITICAL]

    @property
    def has_made_up(self) -> bool:
        return any(health.is_made_up for health in self.agents)

    @cached_property
    def headline(self) -> Headline:
        """Say how things stand. It reassures only if every agent is being graded and nothing is left open."""
        if needy := [health for health in self.agents if health.needs_attention]:
            who = (
                f"{len(needy):,} of {len(self.agents):,} agents need"
                if needy[1:]
                else f"{needy[0].agent.name} needs"
            )
            return Headline(f"{who} attention", "critical")
        unsent = Delivery.objects.filter(state__in=[Delivery.State.FAILED, Delivery.State.SENDING]).exclude(
            error=""
        )
        if unsent.exists():
            return Headline("Alerts are not getting through", "critical")
        if trace_trouble(self.scope.agent)["troubles"]:
            return Headline("Some traces could not be read", "critical")
        if self.issue_count:
            return Headline("Some issues are open, and none of them is Critical", "warning")
        if not self.total.graded:
            return Headline("Nothing was graded in the last 7 days")
        if any(health.gaps for health in self.agents):
            return Headline("No issue is open, but not everything is being graded")
        return Headline("No issue is open") if self.criticals else Headline("Nothing needs attention", "pass")

    def label_request(self) -> LabelRequest | None:
        """Ask for the first labels, then for those that a corrected rate lacks, then to settle doubts."""
        agents = {h.agent.id: h for h in self.page if h.judged and not h.is_made_up}
        wordings = {id: set(map(wording_of, judged_criteria(h.rubric.config))) for id, h in agents.items()}
        given = Counter[str]()
        labels = Label.objects.filter(agent__in=list(agents)).values_list("agent", "wording")
        for agent_id, wording, number in labels.annotate(Count("pk")):
            given[agent_id] += number * (wording in wordings[agent_id])
        # An agent whose labelling has begun comes first, so that one goal is finished before the next.
        judged = sorted((h for id, h in agents.items() if wordings[id]), key=lambda h: not given[h.agent.id])
        goals = [(health, Goal(given[health.agent.id])) for health in judged]
        requests = [
            *(LabelRequest(h.agent, goal) for h, goal in goals if goal.left),
            *(LabelRequest(h.agent, goal, Reason.SAMPLE) for h, goal in goals if _lacks_correction(h)),
            *(LabelRequest(h.agent, goal, Reason.UNSURE) for h, goal in goals if h.tally.marks[Mark.UNSURE]),
        ]
        return next(iter(requests), None)


def _lacks_correction(health: AgentHealth) -> bool:
    return not health.corrected and health.judged >= MIN_LABELS
