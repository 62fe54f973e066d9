"""Reads and updates the rollups.

`edges` divide time into periods, each from one edge up to the next. None is an open end. An edge inside a
quarter of an hour is exact too, but the conversations of that quarter must then be read.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime
from enum import StrEnum
from itertools import pairwise
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Q

from afterword.core.statistics.rate import Rate, WeightedCount
from afterword.server.grading.evaluations.models import ConversationSummary, Rollup
from afterword.server.grading.evaluations.rollups import spans
from afterword.server.platform.database.counters import add_up
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.rubrics.models import RubricVersion

MAX_PASSAGE = 400  # Characters in a key. PostgreSQL limits the size of an index's entries.
_THOUSANDTHS = 1_000


class RollupKind(StrEnum):
    STATE = "state"  # Its key is "state:reason".
    GRADE = STATE  # Every rollup is split by grade, so the states give the grades too.
    SENTIMENT = "sentiment"
    TAG = "tag"
    FAILED = "failed"  # The key of these four is a criterion's id.
    PASSED = "passed"
    UNSURE = "unsure"
    MISQUOTED = "misquoted"  # A Critical failure whose quote is not in the conversation.
    FAILED_BY_TAG = "failed_tag"  # Its key is a `pair`.
    PASSAGE = "passage"  # Its key is the start of the passage of the policy that a judge found broken.
    MARK = "mark"  # Its key is a `Mark`.
    CREDITS = "credits"  # Its key is what the current evaluation cost.
    OUTCOME = "outcome"  # Its key says whether the user got what they came for.
    # These three have many keys, so no `Tally` lists them. Read them with `by_key`.
    ISSUE = "issue"  # Its key is an issue's id.
    TOPIC = "topic"  # Its key is a topic's id.
    SEGMENT = "segment"  # Its key is a `CountedSegment`'s id, and in a facet a digest of the value.


class Mark(StrEnum):
    UNSURE = "unsure"
    CORRECTED = "corrected"
    HANDED_OVER = "handed_over"  # A person took over from the agent.


def pair(criterion: str, tag: str) -> str:
    return json.dumps([criterion, tag], ensure_ascii=False)


@dataclass
class Tally:
    """Numbers of conversations. Only the counters of the requested kinds are filled.

    Never divide the counters: a sampled conversation stands for several, which only the rates allow for.
    """

    states: Counter[str] = field(default_factory=Counter)
    reasons: Counter[tuple[str, str]] = field(default_factory=Counter)  # By state and error code.
    grades: Counter[str] = field(default_factory=Counter)
    sentiments: Counter[str] = field(default_factory=Counter)
    tags: Counter[str] = field(default_factory=Counter)
    failed: Counter[str] = field(default_factory=Counter)
    passed: Counter[str] = field(default_factory=Counter)
    unsure: Counter[str] = field(default_factory=Counter)
    misquoted: Counter[str] = field(default_factory=Counter)
    failed_by_tag: Counter[tuple[str, str]] = field(default_factory=Counter)
    passages: Counter[str] = field(default_factory=Counter)
    marks: Counter[str] = field(default_factory=Counter)
    outcomes: Counter[str] = field(default_factory=Counter)
    costs: Counter[int] = field(default_factory=Counter)  # By the credits that the evaluation cost.
    # What sampling weights add to the counters above, by the counter's name and key.
    _extra: dict[tuple[str, Any], WeightedCount] = field(default_factory=dict)

    @property
    def conversations(self) -> int:
        return self.states.total()

    @property
    def graded(self) -> int:
        return self.grades.total()

    @property
    def decided(self) -> Counter[str]:
        return self.failed + self.passed

    @property
    def credits(self) -> int:
        return sum(cost * number for cost, number in self.costs.items())

    def weighted(self, counter: str, *keys: Any) -> WeightedCount:
        """Return the sum of some keys of the counter with this name, or of all its keys, with weights."""
        numbers = getattr(self, counter)
        keys = keys or tuple(numbers)
        extras = (self._extra[counter, key] for key in keys if (counter, key) in self._extra)
        return sum(extras, WeightedCount.of(sum(numbers[key] for key in keys)))

    def grade_rate(self, *grades: str) -> Rate:
        """Return the share of the graded conversations that have one of these grades."""
        return Rate.of(self.weighted("grades", *grades), self.weighted("grades"))

    def outcome_rate(self, outcome: str) -> Rate:
        """Return the share of the conversations with a known outcome that have this one."""
        return Rate.of(self.weighted("outcomes", outcome), self.weighted("outcomes"))

    def mark_rate(self, mark: Mark) -> Rate:
        """Return the share of the graded conversations that have this mark."""
        return Rate.of(self.weighted("marks", mark), self.weighted("grades"))

    def tag_rate(self, tag: str) -> Rate:
        """Return the share of the graded conversations that have this tag."""
        return Rate.of(self.weighted("tags", tag), self.weighted("grades"))

    def sentiment_rate(self, sentiment: str) -> Rate:
        return Rate.of(self.weighted("sentiments", sentiment), self.weighted("sentiments"))

    def failure_rate(self, criterion_id: str) -> Rate:
        """Return the share of failures among the conversations that the criterion applied to."""
        failed = self.weighted("failed", criterion_id)
        return Rate.of(failed, failed + self.weighted("passed", criterion_id))

    def __add__(self, other: "Tally") -> "Tally":
        both = Tally(*(getattr(self, part.name) + getattr(other, part.name) for part in fields(self)[:-1]))
        for key, extra in [*self._extra.items(), *other._extra.items()]:
            both._extra[key] = both._extra.get(key, WeightedCount()) + extra
        return both

    def add(self, kind: str, key: str, grade: str, number: int, weight: int = 0, squares: int = 0) -> None:
        """Add a rollup to this tally. The last two arguments are its `extra_weight` and `extra_squares`."""

        def count(counter: str, key: Any) -> None:
            getattr(self, counter)[key] += number
            if weight or squares:
                extra = WeightedCount(0, weight / _THOUSANDTHS, squares / _THOUSANDTHS)
                self._extra[counter, key] = self._extra.get((counter, key), WeightedCount()) + extra

        if counter := _BY_KEY.get(kind):
            count(counter, key)
        elif kind == RollupKind.FAILED_BY_TAG:
            count("failed_by_tag", tuple(json.loads(key)))
        elif kind == RollupKind.CREDITS:
            self.costs[int(key)] += number
        else:
            state, _, reason = key.partition(":")
            self.states[state] += number
            if reason:
                count("reasons", (state, reason))
            if grade:
                count("grades", grade)

    def add_grade(self, grade: str, weight: float, number: int = 1) -> None:
        """Add conversations with one grade and one weight, which were read from their summaries."""
        self.add(RollupKind.STATE, "", grade, number, *_extras(weight, number))


_BY_KEY: dict[str, str] = {
    RollupKind.SENTIMENT: "sentiments",
    RollupKind.TAG: "tags",
    RollupKind.FAILED: "failed",
    RollupKind.PASSED: "passed",
    RollupKind.UNSURE: "unsure",
    RollupKind.MISQUOTED: "misquoted",
    RollupKind.PASSAGE: "passages",
    RollupKind.MARK: "marks",
    RollupKind.OUTCOME: "outcomes",
}


Edges = Sequence[datetime | None]
Kinds = Iterable[RollupKind]
Allowed = str | list[str]  # The value that a column must have, or several to choose from. Empty allows all.
# Amounts to add to the rollups, keyed by the quarter of an hour, the columns in `_KEY` and the weight.
Changes = Counter[tuple[int, str, str, str, str, str, int, str, float]]

_KEY = ("agent_id", "kind", "key", "grade", "version", "rubric", "judge")
_SUMS = ("number", "extra_weight", "extra_squares")
# These are known without a judge, so a conversation that code makes Critical counts in them, drawn or not.
WITHOUT_JUDGE = {RollupKind.STATE, RollupKind.TOPIC, RollupKind.SEGMENT, RollupKind.ISSUE}
_ALL = tuple(set(RollupKind) - {RollupKind.ISSUE, RollupKind.TOPIC, RollupKind.SEGMENT})


class Setup(NamedTuple):
    """The agent version, rubric version and judge. An ungraded conversation has only the first."""

    agent_version: str
    rubric_version: int | None
    model_name: str


def total(
    agent: str = "",
    since: datetime | None = None,
    until: datetime | None = None,
    kinds: Kinds = _ALL,
    version: str = "",
) -> Tally:
    return between([since, until], agent, kinds, version)[0]


def between(edges: Edges, agent: Allowed = "", kinds: Kinds = _ALL, version: str = "") -> list[Tally]:
    return _tallies(edges, kinds, (), agent_id=agent, version=version)[()]


def by_agent(edges: Edges, kinds: Kinds = _ALL) -> dict[str, list[Tally]]:
    return {agent: tallies for (agent,), tallies in _tallies(edges, kinds, ("agent_id",)).items()}


def by_key(
    edges: Edges, kind: RollupKind, agent: str = "", version: str = "", key: str = ""
) -> dict[str, list[Tally]]:
    """Count the conversations of each issue, topic, segment or tag in each period.

    Each tally has only `conversations` and the grades. Keys with no conversations are left out.
    """
    groups: dict[str, list[Tally]] = defaultdict(lambda: [Tally() for _ in edges[1:]])
    rows = _sums(edges, [kind], ["key", "grade"], agent_id=agent, version=version, key=key)
    for period, found, grade, *sums in rows:
        groups[found][period].add(RollupKind.STATE, "", grade, *sums)
    return dict(groups)


def by_setup(
    agent: str, since: datetime | None = None, until: datetime | None = None, kinds: Kinds = _ALL
) -> dict[Setup, Tally]:
    found = _tallies([since, until], kinds, ("version", "rubric", "judge"), agent_id=agent)
    numbers = _rubric_numbers(rubric for _, rubric, _ in found)
    return {Setup(version, numbers.get(rubric), judge): t for (version, rubric, judge), (t,) in found.items()}


def setups_between(edges: Edges, agent: str = "") -> list[set[tuple[str, Setup]]]:
    """Return for each period the agent ids and setups that have a graded conversation in it."""
    rows = list(
        _sums(edges, [RollupKind.STATE], ["agent_id", "version", "rubric", "judge", "grade"], agent_id=agent)
    )
    numbers, periods = _rubric_numbers(row[3] for row in rows), [set[tuple[str, Setup]]() for _ in edges[1:]]
    for period, agent_id, version, rubric, judge, grade, *_ in rows:
        if grade:
            periods[period].add((agent_id, Setup(version, numbers.get(rubric), judge)))
    return periods


def tallies_among(edges: Edges, kind: RollupKind, key: str, agent: str, version: str) -> list[Tally]:
    """Count by grade the conversations with one tag, failed criterion or other key. "" means any."""
    periods = [Tally() for _ in edges[1:]]
    for period, grade, *sums in _sums(edges, [kind], ["grade"], agent_id=agent, version=version, key=key):
        periods[period].add(RollupKind.STATE, "", grade, *sums)
    return periods


def contribution(summary: ConversationSummary) -> Changes:
    """Return what one conversation adds to the rollups."""
    quarter, setup = spans.quarter_of(summary.at), (summary.version, summary.rubric, summary.judge)
    changes = Changes()
    for kind, keys in summary.counted.items():
        # Don't split passes by grade: no query needs that, and they are most of the rows.
        grade = "" if kind == RollupKind.PASSED else summary.grade
        weight = summary.grade_weight if kind in WITHOUT_JUDGE else summary.weight
        for key in keys:
            changes[quarter, summary.agent_id, kind, key, grade, *setup, weight] += 1
    return changes


def apply(added: Changes, removed: Changes) -> None:
    changes, rows = added.copy(), Counter[tuple[Any, ...]]()
    changes.subtract(removed)
    for (quarter, *key), number in changes.items():
        for span in spans.around(quarter):
            rows[*span, *key] += number
    sums = ((*key, n, *_extras(weight, n)) for (*key, weight), n in rows.items() if n)
    add_up(Rollup, ["span", "start", *_KEY], _SUMS, sums)


def _extras(weight: float, number: int = 1) -> tuple[int, int]:
    """Return the `extra_weight` and `extra_squares` of some conversations with the same weight."""
    return number * round((weight - 1) * _THOUSANDTHS), number * round((weight**2 - 1) * _THOUSANDTHS)


def _rubric_numbers(keys: Iterable[int]) -> dict[int, int]:
    return dict(RubricVersion.objects.filter(pk__in=set(keys)).values_list("pk", "number"))


def _tallies(edges: Edges, kinds: Kinds, by: Sequence[str], **equal: Allowed) -> dict[Any, list[Tally]]:
    groups: dict[Any, list[Tally]] = defaultdict(lambda: [Tally() for _ in edges[1:]])
    for period, kind, key, grade, *group, number, weight, squares in _sums(
        edges, list(kinds), ["kind", "key", "grade", *by], **equal
    ):
        groups[tuple(group)][period].add(kind, key, grade, number, weight, squares)
    return groups


def _sums(edges: Edges, kinds: list[RollupKind], by: list[str], **equal: Allowed) -> Iterator[Sequence[Any]]:
    """Yield the period's index, the columns in `by`, and `_SUMS`."""
    allowed = {name: [value] if isinstance(value, str) else value for name, value in equal.items() if value}
    periods = list(pairwise(_closed(edge, first=not index) for index, edge in enumerate(edges)))
    yield from _from_rollups(periods, kinds, by, allowed)
    yield from _from_summaries(periods, kinds, by, allowed)


def _closed(edge: datetime | None, first: bool) -> datetime:
    """Replace an open end by the outer edge of the longest span around the first or last conversation."""
    if edge:
        return edge.astimezone(UTC)
    outermost = (
        ConversationSummary.objects.order_by("at" if first else "-at").values_list("at", flat=True).first()
    )
    span, start = spans.around(spans.quarter_of(outermost or datetime.now(UTC)))[-1]
    return spans.start_of(start if first else start + span)


def _from_rollups(
    periods: list[tuple[datetime, datetime]],
    kinds: list[RollupKind],
    by: list[str],
    allowed: dict[str, list[str]],
) -> list[Sequence[Any]]:
    wanted = [f"({n}, {span}, {start})" for n, p in enumerate(periods) for span, start in spans.inside(*p)]
    if not wanted or not kinds:
        return []
    columns = ", ".join(["wanted.period", *(f'c."{column}"' for column in by)])
    table, its = Rollup._meta.db_table, "(c.agent_id, c.span, c.start) = (a.id, wanted.span, wanted.start)"
    # The agent is tested in its own table, so that the other agents' rollups are not even looked up.
    tested = {"a.id" if name == "agent_id" else f'c."{name}"': values for name, values in allowed.items()}
    tested["c.kind"] = list(map(str, kinds))
    conditions = [f"{column} IN ({', '.join(['%s'] * len(values))})" for column, values in tested.items()]
    where = " AND ".join([its, *conditions])
    # Force one primary key lookup per agent and span. SQLite keeps the order of a CROSS JOIN, and
    # PostgreSQL does not flatten a subquery that has an OFFSET.
    if connection.vendor == "postgresql":
        rows = f"LATERAL (SELECT * FROM {table} c WHERE {where} OFFSET 0) c"
    else:
        # NOT INDEXED leaves only the primary key. Otherwise SQLite may first index the whole table.
        rows = f"{table} c NOT INDEXED WHERE {where}"
    sums = ", ".join(f"CAST(SUM(c.{name}) AS BIGINT)" for name in _SUMS)
    statement = f"""
        WITH wanted (period, span, start) AS (VALUES {", ".join(wanted)})
        SELECT {columns}, {sums} FROM wanted CROSS JOIN {Agent._meta.db_table} a CROSS JOIN {rows}
        GROUP BY {columns} HAVING SUM(c.number) <> 0
    """
    with connection.cursor() as cursor:
        cursor.execute(statement, [value for values in tested.values() for value in values])
        return list(cursor.fetchall())


def _from_summaries(
    periods: list[tuple[datetime, datetime]],
    kinds: list[RollupKind],
    by: list[str],
    allowed: dict[str, list[str]],
) -> Iterator[Sequence[Any]]:
    ends = [(n, *end) for n, period in enumerate(periods) for end in spans.loose_ends(*period)]
    if not ends:
        return
    within = Q.create([Q(at__gte=since, at__lt=until) for _, since, until in ends], Q.OR)
    for summary in ConversationSummary.objects.filter(within).defer("corrected"):
        period = next(n for n, since, until in ends if since <= summary.at < until)
        for _, *key, weight in contribution(summary):
            row = dict(zip(_KEY, key, strict=True))
            if row["kind"] in kinds and all(row[name] in values for name, values in allowed.items()):
                yield period, *(row[column] for column in by), 1, *_extras(weight)
