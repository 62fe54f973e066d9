"""Counts the conversations in a list, at a cost that does not grow with their number."""

from dataclasses import dataclass

from afterword.server.grading.evaluations.models import ConversationSummary, State
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.query.ordering import Order
from afterword.server.grading.evaluations.query.pagination import first_ids
from afterword.server.grading.evaluations.rollups import counts
from afterword.server.grading.evaluations.rollups.counts import RollupKind, Tally

MAX_COUNTED = 500  # Where no rollup has the number, stop counting here.
MAX_ACTIVE_READ = 5_000


@dataclass(frozen=True)
class ListCount:
    number: int
    has_more: bool = False

    def __str__(self) -> str:
        return f"{self.number:,}{'+' * self.has_more} conversation{'s' * (self.number != 1)}"


def count(selection: Filter, whole: Tally) -> ListCount:
    """`whole` is the tally of states for the selection's agent, version and dates."""
    if (number := _from_rollups(selection, whole)) is not None:
        return ListCount(number)
    number = len(first_ids(selection, MAX_COUNTED + 1, Order.natural(selection)))
    return ListCount(min(number, MAX_COUNTED), number > MAX_COUNTED)


def _from_rollups(selection: Filter, whole: Tally) -> int | None:
    state, reason, only_graded = selection.state, selection.reason, selection.grade or selection.graded
    if not (kept := selection.model_copy(update={"state": "", "reason": ""}).counted_as()):
        return None
    kind = kept[0]
    if state or reason:
        if kind is not RollupKind.STATE or only_graded or (state == State.ACTIVE and selection.has_run):
            return None
        if not reason:
            return whole.states[state]
        return sum(n for (its, code), n in whole.reasons.items() if code == reason and state in ("", its))
    if kind is not RollupKind.STATE:
        (tally,) = counts.tallies_among([selection.since, selection.until], *kept)
    else:
        tally = whole
    if only_graded:
        return tally.grades[selection.grade] if selection.grade else tally.graded
    if kind is RollupKind.SEGMENT:  # These rollups leave out conversations that have no grade.
        return None
    if not selection.has_run or not whole.states[State.ACTIVE]:
        return tally.conversations
    # Evaluations leaves out the conversations that are still going on and have had no run.
    if whole.states[State.ACTIVE] > MAX_ACTIVE_READ:
        return None
    active = selection.model_copy(update={"state": State.ACTIVE, "has_run": False})
    ids = first_ids(active, MAX_ACTIVE_READ, Order())
    return tally.conversations - ConversationSummary.objects.filter(pk__in=ids, latest=None).count()
