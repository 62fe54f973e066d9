"""Compares the real conversations of two versions or two periods. It reads only rollups."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.http import Http404
from django.urls import reverse
from django.utils import dateformat, timezone

from afterword.core.evaluation import ErrorCode
from afterword.core.grade import Grade
from afterword.core.statistics.difference import Means, Rates, newcombe
from afterword.core.statistics.difference_verdict import RISK
from afterword.core.statistics.rate import Rate
from afterword.core.stored_reading import as_authored
from afterword.core.text import shorten
from afterword.server.grading.evaluations import batches
from afterword.server.grading.evaluations.models import Batch, State
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.rollups import counts
from afterword.server.grading.evaluations.rollups.counts import RollupKind, Setup, Tally
from afterword.server.grading.evaluations.views.filter_form import midnight
from afterword.server.improvement.comparisons.comparison import (
    Caveat,
    Comparison,
    Figures,
    MeasureKind,
    Side,
    with_verdicts,
)
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.agents.versions import all_labels
from afterword.server.setup.judges import catalogue
from afterword.server.setup.rubrics.models import RubricVersion
from afterword.server.setup.rubrics.versions import current_version

Period = tuple[date, date]  # Its first and last day, in the viewer's time zone.

_KINDS = (RollupKind.GRADE, RollupKind.SENTIMENT, RollupKind.FAILED, RollupKind.PASSED, RollupKind.CREDITS)


class JudgeSetup(NamedTuple):
    rubric_version: int
    model_name: str


@dataclass(frozen=True)
class _Group:
    name: str
    selection: Filter
    growing: bool
    tally: Tally
    setups: set[JudgeSetup]

    def url(self, **narrower: Any) -> str:
        return self.selection.model_copy(update=narrower).url()


def of_version(agent: Agent, label: str) -> Filter:
    return Filter(agent=agent.id, version=label)


def of_period(agent: Agent, period: Period) -> Filter:
    return Filter(agent=agent.id, since=midnight(period[0]), until=midnight(period[1] + timedelta(days=1)))


def compare_versions(agent: Agent, a: str, b: str) -> Comparison:
    known = all_labels(agent)
    if (unknown := next((label for label in (a, b) if label not in known), None)) is not None:
        has = shorten(", ".join(known), 300)
        raise Http404(f"The agent {agent.id} has no version called {shorten(unknown, 200)!r}. It has {has}.")
    tallies, current = counts.by_setup(agent.id, kinds=_KINDS), agent.version.label
    groups, caveats = [], [_overlap()] if a == b else []
    for label in (a, b):
        saved = list(agent.versions.filter(label=label))
        own = {setup: tally for setup, tally in tallies.items() if setup.agent_version == label}
        groups.append(_group(label, of_version(agent, label), label == current or not saved, own))
        contents = [version.content for version in saved if any(version.content)]
        if any(content != contents[0] for content in contents):
            message = f"The name {label} has stood for different instructions, skills or tools."
            caveats.append(
                Caveat("name_reused", message, reverse("agent_versions", args=[agent.id]), "See them")
            )
    return _compare(agent, groups, {"a": a, "b": b}, caveats)


def compare_periods(agent: Agent, a: Period, b: Period) -> Comparison:
    groups = []
    for period in (a, b):
        selection = of_period(agent, period)
        tallies = counts.by_setup(agent.id, selection.since, selection.until, _KINDS)
        groups.append(_group(_in_words(period), selection, period[1] >= timezone.localdate(), tallies))
    query = {"by": "periods", "a_first": a[0], "a_last": a[1], "b_first": b[0], "b_last": b[1]}
    return _compare(agent, groups, query, [_overlap()] if a[0] <= b[1] and b[0] <= a[1] else [])


def _group(name: str, selection: Filter, growing: bool, tallies: dict[Setup, Tally]) -> _Group:
    setups = {
        JudgeSetup(setup.rubric_version, setup.model_name)
        for setup, tally in tallies.items()
        if tally.graded and setup.rubric_version
    }
    return _Group(name, selection, growing, sum(tallies.values(), Tally()), setups)


def _compare(agent: Agent, groups: list[_Group], query: dict[str, Any], caveats: list[Caveat]) -> Comparison:
    (a, b), search = groups, f"?{urlencode(query)}"
    setups = JudgeSetups(agent, a.setups | b.setups)
    if a.setups and b.setups and (unlike := setups.differences()):
        message = f"These were judged by different {unlike}, which may itself make a difference."
        url = reverse("judge_alike", args=[agent.id]) + search
        caveats.insert(0, Caveat("judged_differently", message, url, "Judge them alike"))
    caveats += [*_unjudged(a), *_unjudged(b)]
    sides = (Side(g.name, g.tally.graded, g.url(graded=True), setups.in_words(g.setups)) for g in groups)
    return Comparison(
        a=next(sides),
        b=next(sides),
        measures=with_verdicts(list(_figures(a, b, setups.criteria())), True, (a.growing, b.growing)),
        url=reverse("compare", args=[agent.id]) + search,
        caveats=caveats,
    )


def _unjudged(group: _Group) -> Iterator[Caveat]:
    def caveat(code: str, number: int, what: str, **which: str) -> Caveat:
        message = f"{number:,} of the conversations of {group.name} {what}."
        return Caveat(code, message, group.url(**which), "See them")

    # Code can make a conversation Critical, but only a judge can pass one.
    bias = ". Without a judge only Critical ones get a grade, so the pass rate may be too low"
    if number := group.tally.states[State.WAITING]:
        yield caveat("waiting", number, "are waiting for the judge", state=State.WAITING.value)
    if number := group.tally.states[State.FAILED]:
        yield caveat("failed", number, f"could not be judged{bias}", state=State.FAILED.value)
    if number := group.tally.reasons[State.SKIPPED, ErrorCode.NO_CREDITS]:
        which = {"state": State.SKIPPED.value, "reason": ErrorCode.NO_CREDITS.value}
        yield caveat("no_credits", number, f"were skipped for want of credits{bias}", **which)
    if number := group.tally.reasons[State.SKIPPED, ErrorCode.NOT_SAMPLED]:
        which = {"state": State.SKIPPED.value, "reason": ErrorCode.NOT_SAMPLED.value}
        yield caveat("not_sampled", number, "were not sampled, so its rates are estimates", **which)


def _figures(a: _Group, b: _Group, criteria: dict[str, str]) -> Iterator[Figures]:
    tallies = a.tally, b.tally

    def of_rates(
        kind: MeasureKind, key: str, name: str, rates: list[Rate], good: bool, **hits: str
    ) -> Figures:
        return Figures(
            kind, key, name, Rates.of(*rates), (a.url(**hits), b.url(**hits)), newcombe(*rates), good
        )

    passes = [tally.grade_rate(Grade.PASS) for tally in tallies]
    pass_rate = of_rates(MeasureKind.PASS_RATE, "", "Pass rate", passes, True, grade=Grade.PASS.value)
    judged = [_judged_pass_rate(tally) for tally in tallies]
    yield pass_rate if judged == passes else replace(pass_rate, alternative=Rates.of(*judged))
    for key, name in criteria.items():
        failures = [tally.failure_rate(key) for tally in tallies]
        if any(rate.count for rate in failures):
            yield of_rates(MeasureKind.CRITERION, key, name, failures, False, criterion=key)
    for key in ("positive", "negative"):
        shares = [tally.sentiment_rate(key) for tally in tallies]
        if any(rate.count for rate in shares):
            name = f"{key.title()} sentiment"
            yield of_rates(MeasureKind.SENTIMENT, key, name, shares, key == "positive", sentiment=key)
    cost = Means.of(*map(_costs, tallies))
    urls = a.url(graded=True), b.url(graded=True)
    yield Figures(
        MeasureKind.COST, "credits", "Credits ($0.001) to evaluate one", cost, urls, cost.interval(RISK)
    )


def _costs(tally: Tally) -> Counter[int]:
    """Return the evaluations' costs, without the free ones that code alone gave outside the sample."""
    return tally.costs - Counter({0: tally.reasons[State.GRADED, ErrorCode.NOT_SAMPLED]})


def _judged_pass_rate(tally: Tally) -> Rate:
    """Return the pass rate without the grades that code gave when the judge failed, as none can be a Pass."""
    # The weights already allow for the grades that code gave outside the sample.
    failures = [key for key in tally.reasons if key[0] == State.GRADED and key[1] != ErrorCode.NOT_SAMPLED]
    graded = tally.weighted("grades")
    judged = graded - tally.weighted("reasons", *failures) if failures else graded
    return Rate.of(tally.weighted("grades", Grade.PASS), judged)


def _overlap() -> Caveat:
    return Caveat("overlap", "The same conversations can be on both sides, which hides differences.")


def _in_words(period: Period) -> str:
    first, last = period
    layout = "j M" if first.year == last.year == timezone.localdate().year else "j M Y"
    if first == last:
        return dateformat.format(last, layout)
    same_month = first.replace(day=1) == last.replace(day=1)
    start = f"{first.day}–" if same_month else f"{dateformat.format(first, layout)} – "
    return start + dateformat.format(last, layout)


def labels_of_conversations(agent: Agent) -> set[str]:
    """Return the agent versions that graded conversations name, whether or not they were ever saved."""
    tallies = counts.by_setup(agent.id, kinds=[counts.RollupKind.GRADE])
    return {setup.agent_version for setup, tally in tallies.items() if tally.conversations}


# Whether both sides had the same rubric and judge, and a batch that makes them so.

# Rubric settings that affect no compared figure. The judge is compared separately, by its resolved name.
_IRRELEVANT_SETTINGS = {
    "enabled",
    "frequency",
    "sampling",
    "language",
    "model_name",
    "tags",
    "include_auto_tags",
    "data_points",
}


class JudgeSetups:
    """The rubric versions and judges that graded a comparison's conversations."""

    def __init__(self, agent: Agent, setups: set[JudgeSetup]) -> None:
        numbers = {setup.rubric_version for setup in setups}
        self._rubrics = list(agent.rubric_versions.filter(number__in=numbers).order_by("-number"))
        self._judges = _judges(setups)

    def differences(self) -> str:
        """Say in words what differs among them, or return an empty string."""
        kinds = {"rubric versions": {_rules(rubric) for rubric in self._rubrics}, "judges": self._judges}
        return " and ".join(kind for kind, found in kinds.items() if len(found) > 1)

    def criteria(self) -> dict[str, str]:
        """Return each criterion's latest name, by id."""
        names: dict[str, str] = {}
        for criterion in (criterion for rubric in self._rubrics for criterion in rubric.config.criteria):
            names.setdefault(criterion.id, criterion.name)
        return names

    @staticmethod
    def in_words(setups: set[JudgeSetup]) -> str:
        numbers = ", ".join(map(str, sorted({setup.rubric_version for setup in setups})))
        return " · ".join([f"rubric version {numbers}", *_judges(setups)]) if setups else ""


def draft_alike(agent: Agent, sides: Iterable[Filter]) -> Batch:
    """Draft a batch of the graded conversations that the current rubric and judge have not graded."""
    current = current_version(agent.id)
    alike = [rubric.pk for rubric in agent.rubric_versions.all() if _rules(rubric) == _rules(current)]
    judge = catalogue.describe(current.config.model_name).name
    ids: list[int] = []
    for side in sides:
        graded = side.rows().filter(current__isnull=False)
        ids += graded.exclude(current__rubric__in=alike, current__model_name=judge).values_list(
            "pk", flat=True
        )
    return batches.draft(Filter(agent=agent.id, ids=ids))


def _rules(rubric: RubricVersion) -> str:
    criteria = [as_authored(criterion).without_clauses() for criterion in rubric.config.criteria]
    return rubric.config.model_copy(update={"criteria": criteria}).model_dump_json(
        exclude=_IRRELEVANT_SETTINGS
    )


def _judges(setups: set[JudgeSetup]) -> list[str]:
    return sorted({setup.model_name for setup in setups if setup.model_name})
