"""Finds the golden tests of each clause by their tags, so that no golden has to be parsed."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from afterword.core.policy import PolicyClause
from afterword.core.policy_tests import CLAUSE_TAG_PREFIX, clause_tag
from afterword.server.improvement.goldens.models import Label, LabelKind, State
from afterword.server.improvement.goldens.suite import SuiteSummary
from afterword.server.improvement.policy.coverage import Coverage


@dataclass(frozen=True)
class LinkedTest:
    pk: int
    name: str
    state: str  # Its latest outcome. It is waiting if it has never run, or was edited after it passed.


@dataclass(frozen=True)
class ClauseTests:
    clause: PolicyClause
    tests: list[LinkedTest]

    @property
    def tag(self) -> str:
        return clause_tag(self.clause)

    @property
    def summary(self) -> SuiteSummary:
        return SuiteSummary(Counter(test.state for test in self.tests))


@dataclass(frozen=True)
class LinkedTests:
    by_clause: dict[PolicyClause, ClauseTests]
    outdated: list[LinkedTest]  # Written for wording that the policy no longer has.

    @property
    def tested(self) -> int:
        return sum(bool(each.tests) for each in self.by_clause.values())


def linked_tests(coverage: Coverage) -> LinkedTests:
    labels = Label.objects.filter(
        golden__agent=coverage.agent, kind=LabelKind.TAG, folded__startswith=CLAUSE_TAG_PREFIX
    )
    columns = ("pk", "name", "last_outcome", "last_played_revision", "revision")
    by_tag = defaultdict(list)
    for tag, pk, name, outcome, played, revision in labels.order_by("golden").values_list(
        "folded", *(f"golden__{column}" for column in columns)
    ):
        is_waiting = not outcome or (outcome == State.PASS and played < revision)
        by_tag[tag].append(LinkedTest(pk, name, State.WAITING if is_waiting else outcome))

    by_clause = {clause: ClauseTests(clause, by_tag[clause_tag(clause)]) for clause in coverage.clauses}
    current = {test for each in by_clause.values() for test in each.tests}
    everything = dict.fromkeys(test for tests in by_tag.values() for test in tests)
    return LinkedTests(by_clause, [test for test in everything if test not in current])
