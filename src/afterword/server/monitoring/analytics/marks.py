"""Marks on a chart show changes to the rubric, the judge or the agent, which may explain a jump."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from django.db.models import OuterRef, Subquery
from django.urls import reverse

from afterword.core.rubric import Criterion
from afterword.core.stored_reading import as_authored
from afterword.core.text import shorten
from afterword.server.grading.evaluations.rollups import counts
from afterword.server.monitoring.analytics.measures import Measure
from afterword.server.monitoring.analytics.periods import Period, edges_of, list_url
from afterword.server.setup.agents.models import AgentVersion
from afterword.server.setup.rubrics.models import RubricVersion

MAX_VERSIONS = 200  # The most versions to mark, of agents and of rubrics each.

_AREAS = {
    "tags": "tags",
    "sentiment": "sentiment",
    "exempt_tools": "exempt tools",
    "exempt_errors": "exempt errors",
}


@dataclass(frozen=True)
class Mark:
    kind: Literal["rubric", "judge", "agent"]
    agent: str
    at: datetime
    text: str
    url: str
    criteria: frozenset[str] = frozenset()  # The criteria that a change to the rubric touched.

    @property
    def letter(self) -> str:
        return self.kind[0].upper()

    def affects(self, measure: Measure) -> bool:
        return self.kind != "rubric" or measure.kind != "criterion" or measure.key in self.criteria


def marks_in(periods: list[Period], agent: str) -> list[Mark]:
    within: dict[str, Any] = {"created_at__gte": periods[0].since, "created_at__lt": periods[-1].until}
    if agent:
        within["agent"] = agent
    saved = AgentVersion.objects.filter(number__gt=1, **within).order_by("-pk")[:MAX_VERSIONS]
    versions = list(saved.values_list("agent", "label", "number", "created_at"))
    marks = [
        *(_version(id, label, at, reverse("agent_version", args=[id, n])) for id, label, n, at in versions),
        *_of_rubrics(within),
        *_seen_in_results(periods, agent, {(id, label) for id, label, _, _ in versions}),
    ]
    return sorted(marks, key=lambda mark: mark.at)


def _version(agent: str, label: str, at: datetime, url: str) -> Mark:
    return Mark("agent", agent, at, f"Agent version {label}", url)


def _of_rubrics(within: dict[str, Any]) -> Iterator[Mark]:
    previous = RubricVersion.objects.filter(agent=OuterRef("agent"), number=OuterRef("number") - 1)
    versions = RubricVersion.objects.filter(number__gt=1, **within).order_by("-pk")
    for version in versions.annotate(old=Subquery(previous.values("data")))[:MAX_VERSIONS]:
        old, new = (
            {c["id"]: as_authored(Criterion(**c)).without_clauses() for c in data["criteria"]}
            for data in (version.old, version.data)
        )
        touched = {id: criterion for id, criterion in (old | new).items() if old.get(id) != new.get(id)}
        names = defaultdict(list)
        for id, criterion in touched.items():
            names["removed" if id not in new else "changed" if id in old else "added"].append(criterion.name)
        edits = [
            f"{verb} “{n[0]}”" if len(n) == 1 else f"{verb} {len(n)} criteria" for verb, n in names.items()
        ]
        edits += [
            f"changed {words}"
            for area, words in _AREAS.items()
            if version.old.get(area) != version.data.get(area)
        ]
        if edits:
            text = shorten(f"Rubric version {version.number} {', '.join(edits)}", 140)
            url = reverse("rubric_history", args=[version.agent_id])
            yield Mark("rubric", version.agent_id, version.created_at, text, url, frozenset(touched))


def _seen_in_results(periods: list[Period], agent: str, marked: set[tuple[str, str]]) -> Iterator[Mark]:
    """Mark the changes that only results reveal: a judge set in the environment, or a sender's version."""
    judges: dict[str, set[str]] = defaultdict(set)
    for period, setups in zip(periods, counts.setups_between(edges_of(periods), agent), strict=True):
        by_agent = defaultdict(list)
        for id, setup in setups:
            by_agent[id].append(setup)
        for id, own in sorted(by_agent.items()):
            names, labels = ({s.model_name for s in own} - {""}, {s.agent_version for s in own})
            if id in judges:
                for name in sorted(names - judges[id]) if judges[id] else []:
                    yield Mark("judge", id, period.since, f"Judge {name}", list_url(id, period, graded=True))
                for label in sorted(label for label in labels if (id, label) not in marked):
                    yield _version(id, label, period.since, list_url(id, period, version=label))
            judges[id] = names or judges[id]
            marked |= {(id, label) for label in labels}
