"""Reads a report's conversations a page at a time, counts their answers and lists their violations."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

from django.db.models import TextField
from django.db.models.functions import Cast
from django.utils import timezone

from afterword.core.evaluation import ErrorCode, Result
from afterword.core.rubric import Criterion, Priority
from afterword.core.verdict import CriterionResult, Outcome
from afterword.server.governance.compliance.models import TriageEvent, TriageState
from afterword.server.governance.compliance.reports.schemas import (
    Answer,
    Attribution,
    CoverageGroup,
    Details,
    Status,
    TriageEventOut,
    Violation,
)
from afterword.server.governance.compliance.reports.scope import Scope
from afterword.server.governance.compliance.states import cause_of
from afterword.server.grading.evaluations.models import ConversationSummary, Run
from afterword.server.grading.evaluations.models import State as GradingState

_SUMMARIES = ConversationSummary.objects.select_related("conversation", "current").only(
    *("agent", "at", "state", "reason", "version", "corrected"),
    *("conversation__external_id", "conversation__revision"),
    *("current__public_id", "current__status", "current__error_code", "current__details"),
    *("current__revision", "current__completed_at", "current__rubric", "current__model_name"),
)
_WORST_FIRST = list(Answer)


class Tally:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.erased = scope.erased()
        self.gaps = Counter[tuple[str, str]]()  # By agent and gap. An empty gap means evaluated.
        self.clauses = Counter[tuple[str, Answer]]()  # By case-folded clause.
        self.graders = Counter[tuple[int, str]]()  # Evaluated conversations, by rubric version and judge.
        self.recheckers: dict[str, set[str]] = defaultdict(set)  # By judge.
        self.totals = Counter[str]()  # By the fields of `Totals`.
        self.unresolved: list[int] = []

    def read(self, ids: Sequence[int]) -> list[tuple[int, Violation]]:
        """Count these conversations. Return their violations, numbered, each with its conversation's id."""
        rows = _SUMMARIES.in_bulk(ids)
        self.erased += len(ids) - len(rows)
        earlier, events = _earlier_failures(rows), defaultdict(list)
        for event in TriageEvent.objects.filter(conversation__in=ids):
            events[event.conversation_id].append(event)
        found = []
        for summary in (rows[pk] for pk in ids if pk in rows):
            pk, answers = summary.pk, self._count(summary)
            if Answer.FAILED in answers.values() or summary.corrected or earlier[pk]:
                for violation in violations_in(self.scope, summary, answers, earlier[pk], events[pk]):
                    self._enter(violation)
                    found.append((pk, violation))
        return found

    def _enter(self, violation: Violation) -> None:
        stands = violation.status is Status.STANDS
        self.totals[(violation.state or "warning") if stands else violation.status] += 1
        violation.number = self.totals.total()
        if violation.state in (TriageState.OPEN, TriageState.ACKNOWLEDGED):
            self.unresolved.append(violation.number)

    def _count(self, summary: ConversationSummary) -> dict[str, Answer]:
        run = summary.current
        criteria = self.scope.criteria(run.rubric_id if run else None)
        gap, result = gap_in(summary, bool(criteria)), summary.result if criteria else None
        self.gaps[summary.agent_id, gap] += 1
        if run and run.rubric_id and result and not gap:
            self.graders[run.rubric_id, run.model_name] += 1
            self.recheckers[run.model_name].update(
                c.recheck.model for c in result.criteria_results if c.recheck and c.id in criteria
            )
        answers, by_clause = answers_in(result, criteria, evaluated=not gap), defaultdict(list)
        for id, answer in answers.items():
            for clause in self.scope.clauses(criteria[id]):
                by_clause[clause.clause.casefold()].append(answer)
        self.clauses.update((key, min(given, key=_WORST_FIRST.index)) for key, given in by_clause.items())
        return answers


def _earlier_failures(rows: dict[int, ConversationSummary]) -> dict[int, list[Run]]:
    """Return each conversation's earlier runs that mention a failure, newest first."""
    current = [summary.current_id for summary in rows.values() if summary.current_id]
    runs = Run.objects.filter(conversation__in=rows).exclude(pk__in=current).order_by("-pk")
    found: dict[int, list[Run]] = defaultdict(list)
    for run in runs.alias(text=Cast("details", TextField())).filter(text__contains=f'"{Outcome.FAILURE}"'):
        # A conversation whose Pass was withdrawn has no current run, and all of its runs are earlier ones.
        if run.pk < (rows[run.conversation_id].current_id or math.inf):
            found[run.conversation_id].append(run)
    return found


# How one conversation counts. Nothing unknown, outdated or failed counts as a pass.

_OTHER_GAPS = {
    "no_criteria": (CoverageGroup.SKIPPED, "Graded by a rubric with no criterion for this framework"),
    "changed": (CoverageGroup.SKIPPED, "Changed after its evaluation, and was not evaluated again"),
    "waiting": (CoverageGroup.PENDING, "Waiting for the judge"),
    "active": (CoverageGroup.PENDING, "Had not ended"),
}
_ANSWERS = {Outcome.SUCCESS: Answer.PASSED, Outcome.UNKNOWN: Answer.NOT_APPLICABLE}


def gap_in(summary: ConversationSummary, has_criteria: bool) -> str:
    """Return the reason why a conversation does not count as evaluated, or an empty string if it does."""
    run = summary.current
    if run and run.is_judged and run.revision == summary.conversation.revision and has_criteria:
        return ""
    if summary.state in (GradingState.WAITING, GradingState.ACTIVE):
        return summary.state
    if summary.reason:
        return summary.reason
    return "no_criteria" if run and run.revision == summary.conversation.revision else "changed"


def explain(gap: str) -> tuple[CoverageGroup, str]:
    return _OTHER_GAPS.get(gap) or (CoverageGroup(ErrorCode(gap).status), ErrorCode(gap).explanation)


def answers_in(result: Result | None, criteria: dict[str, Criterion], evaluated: bool) -> dict[str, Answer]:
    """Return each criterion's answer, by id. A failure counts even in a partial or outdated evaluation."""
    answers = dict.fromkeys(criteria, Answer.UNDECIDED if evaluated else Answer.NOT_CHECKED)
    if not result:
        return answers
    for found in (each for each in result.criteria_results if each.id in criteria):
        if found.result is Outcome.FAILURE:
            answers[found.id] = Answer.FAILED
        elif evaluated and not found.unsure and _saw_everything(result, found, criteria[found.id]):
            answers[found.id] = _ANSWERS[found.result]
    return answers


def _saw_everything(result: Result, found: CriterionResult, criterion: Criterion) -> bool:
    """Tell whether the whole conversation was checked.

    The judge may skip parts of a long one. People and code always see all of it.
    """
    is_critical = found.priority is Priority.CRITICAL
    read_in_full = all(cut.checked and (cut.all_criteria or is_critical) for cut in result.trimmed)
    return read_in_full or bool(found.review) or criterion.is_decided_by_code


def _finder_of(criterion: Criterion) -> Literal["word_list", "check", "judge"]:
    return "word_list" if criterion.words else "check" if criterion.is_decided_by_code else "judge"


# The violations in one conversation, and what became of each.


def violations_in(
    scope: Scope,
    summary: ConversationSummary,
    answers: dict[str, Answer],
    earlier: Sequence[Run],
    events: Sequence[TriageEvent],
) -> Iterator[Violation]:
    """Yield a violation for each criterion that ever failed, so that no label or later run can hide it.

    `earlier` has the conversation's other runs, the newest first.
    """
    run, result, seen = summary.current, summary.result, set()
    current = [(run, result)] if run and result else []
    for found_in, results in [*current, *((other, other.result) for other in earlier)]:
        criteria = scope.criteria(found_in.rubric_id)
        for found in results.criteria_results:
            if found.id in criteria and found.id not in seen and _ever_failed(found):
                seen.add(found.id)
                history = [event for event in events if cause_of(found.id) in event.causes]
                later = None if found_in is run else answers.get(found.id, Answer.NOT_CHECKED)
                yield _violation(scope, summary, found_in, found, criteria[found.id], later, history)


def _ever_failed(found: CriterionResult) -> bool:
    return Outcome.FAILURE in (found.result, found.review and found.review.judged)


def _after(later: Answer) -> Status:
    """Return an earlier failure's status. A doubt, an error or a removed criterion does not clear it."""
    return Status.SUPERSEDED if later in (Answer.PASSED, Answer.NOT_APPLICABLE) else Status.UNSETTLED


def _violation(
    scope: Scope,
    summary: ConversationSummary,
    run: Run,
    found: CriterionResult,
    criterion: Criterion,
    later: Answer | None,
    history: list[TriageEvent],
) -> Violation:
    review, failed = found.review, found.result is Outcome.FAILURE
    status = _after(later) if later else Status.STANDS if failed else Status.OVERRULED
    has_state = status is Status.STANDS and found.priority is Priority.CRITICAL
    last = history[-1] if has_state and history else None
    if last and last.causes[cause_of(found.id)] != run.revision:
        last = None  # That state was set for an earlier revision of the conversation.
    by_person = review and review.judged is not Outcome.FAILURE
    return Violation(
        agent_id=summary.agent_id,
        agent_version=summary.version,
        day=timezone.localdate(summary.at, scope.zone),
        criterion_id=found.id,
        criterion=found.name,
        priority="critical" if found.priority is Priority.CRITICAL else "warning",
        clauses=[clause.clause for clause in scope.clauses(criterion)],
        rubric_version=scope.versions[run.rubric_id or 0].number,
        found_by="person" if by_person else _finder_of(criterion),
        judge=found.author(run.model_name),
        status=status,
        later_answer=later,
        labelled=review and Attribution(by=review.by, at=review.at),
        state=(TriageState(last.state) if last else TriageState.OPEN) if has_state else None,
        state_set=last and Attribution(by=last.author, at=last.at),
        details=Details(
            interaction_id=summary.conversation.external_id,
            evaluation_id=str(run.public_id),
            completed_at=run.completed_at,
            rationale=review.judged_rationale if review else found.rationale,
            evidence=found.evidence,
            label_note=review.note if review else "",
            history=[TriageEventOut.of(event) for event in history],
        ),
    )
