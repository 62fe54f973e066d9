"""Sums up an agent's tests by each one's latest result, since a run may cover only some of them."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from django.db.models import Case, Count, F, QuerySet, Value, When

from afterword.core.golden.result import GoldenOutcome
from afterword.server.improvement.goldens.models import State, StoredGolden


@dataclass
class SuiteSummary:
    # A test counts as waiting if it has never run, or was edited after it passed.
    states: Counter[str] = field(default_factory=Counter)

    @property
    def size(self) -> int:
        return self.states.total()

    @property
    def state(self) -> State | None:
        """Return the suite's outcome, or None if nothing fails but some tests have yet to run."""
        outcome = GoldenOutcome.of(outcome for outcome in GoldenOutcome if self.states[outcome])
        is_open = self.states[State.WAITING] and outcome in (GoldenOutcome.PASS, GoldenOutcome.SKIPPED)
        return None if is_open else State(outcome)


def summarise_suites(goldens: QuerySet[StoredGolden]) -> dict[str, SuiteSummary]:
    """Return a summary for each agent that has any of these tests."""
    state = Case(
        When(last_outcome="", then=Value(State.WAITING)),
        When(last_outcome=State.PASS, last_played_revision__lt=F("revision"), then=Value(State.WAITING)),
        default="last_outcome",
    )
    suites: dict[str, SuiteSummary] = defaultdict(SuiteSummary)
    rows = goldens.order_by().annotate(state=state).values_list("agent", "state").annotate(Count("pk"))
    for agent_id, name, number in rows:
        suites[agent_id].states[name] = number
    return dict(suites)
