"""Triage of Critical results: each is open, acknowledged or resolved.

A state applies only to the causes that it was set for. A new cause reopens the result.
"""

from collections.abc import Iterable
from typing import Annotated, Self

from django.db import transaction
from django.db.models import Q, QuerySet
from pydantic import BaseModel, StringConstraints, model_validator

from afterword.core.evaluation import Result
from afterword.core.grade import Grade
from afterword.core.rubric import Priority
from afterword.core.text import Text, as_text, shorten
from afterword.core.tool_failure import ToolFailure
from afterword.core.verdict import CriterionResult
from afterword.server.governance.compliance.models import MAX_NOTE, Triage, TriageEvent, TriageState
from afterword.server.grading.evaluations.models import MADE_UP, ConversationSummary, GradedConversation, Run
from afterword.server.grading.labels.digests import json_digest
from afterword.server.grading.reviews.label_changes import locked_summary
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.ingest.conversations.redaction import note_as_stored
from afterword.server.platform.hooks import Hook
from afterword.server.platform.web.api import ConflictError

AFTERWORD = "Afterword"  # The author of automatic changes.

Causes = dict[str, int]

# Called with the run of a Critical result, its new state, and who set it.
after_state_change: Hook[[Run, str, str]] = Hook()


class Decision(BaseModel):
    state: TriageState
    note: Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_NOTE), as_text] = ""
    expected_version: Text = ""

    @model_validator(mode="after")
    def _require_a_note_to_resolve(self) -> Self:
        if self.state is TriageState.RESOLVED and not self.note:
            raise ValueError("To resolve a result, say in a note what was done.")
        return self


def causes_of(run: Run, result: Result) -> Causes:
    """Return what makes a result Critical, each cause with where it was found.

    Code finds every failed tool, so a tool failure is located by its message. A judge may quote only the
    first breach of a criterion, so that is located by the revision: a new revision may hold a new breach.
    """
    tools = {cause_of_failure(failure): failure.message for failure in result.tool_failures}
    return tools | {cause_of(criterion.id): run.revision for criterion in result.failed(Priority.CRITICAL)}


def cause_of_failure(found: ToolFailure | CriterionResult) -> str:
    return (
        f"tool {json_digest(found.model_dump())[:16]}"
        if isinstance(found, ToolFailure)
        else cause_of(found.id)
    )


def cause_of(criterion_id: str) -> str:
    return f"criterion {criterion_id}"


def describe_causes(result: Result) -> str:
    """Describe every cause. `Result.cause` names only the deciding one, which may be a failed tool."""
    names = ", ".join(criterion.name for criterion in result.failed(Priority.CRITICAL))
    return (
        f"{result.cause}. A Critical criterion failed: {names}"
        if names and result.tool_failures
        else result.cause
    )


def current_causes(summary: ConversationSummary) -> Causes:
    """Return the causes of a conversation's Critical result. Other grades and demo data have none."""
    if summary.grade != Grade.CRITICAL or summary.judge == MADE_UP:
        return {}
    run, result = summary.current, summary.result
    return causes_of(run, result) if run and result else {}


def version_of(summary: ConversationSummary) -> str:
    """Return a digest of the causes, so that nobody can resolve a cause that they have not seen."""
    return json_digest(current_causes(summary))[:16]


def state_of(conversation: Conversation) -> TriageState:
    return TriageState(conversation.triage.state) if hasattr(conversation, "triage") else TriageState.OPEN


def critical_results(state: TriageState | None = None, agent_id: str = "") -> QuerySet[ConversationSummary]:
    """Return the conversations that are Critical now, newest first."""
    rows = (
        ConversationSummary.objects.filter(grade=Grade.CRITICAL)
        .exclude(judge=MADE_UP)
        .order_by("-conversation_id")
    )
    if agent_id:
        rows = rows.filter(agent=agent_id)
    if state:
        # Use a subquery, because a join would read each conversation's row.
        stored = Triage.objects.filter(~Q(state=state) if state is TriageState.OPEN else Q(state=state))
        has_it = Q(pk__in=stored.values("pk"))
        rows = rows.filter(~has_it if state is TriageState.OPEN else has_it)
    return rows


def with_history(rows: QuerySet[ConversationSummary]) -> QuerySet[ConversationSummary]:
    related = rows.select_related("agent", "current", "conversation__triage")
    return related.prefetch_related("conversation__state_changes")


@transaction.atomic
def set_state(conversation_id: int, decision: Decision, author: str) -> ConversationSummary:
    """Set a Critical result's state. Setting the same state with a new note adds the note to its history."""
    summary = locked_summary(conversation_id)
    conversation = summary.conversation
    if not (causes := current_causes(summary)):
        raise ConflictError(f"The conversation {conversation.external_id!r} is not Critical.")
    if decision.expected_version not in ("", version_of(summary)):
        message = f"What makes {conversation.external_id!r} Critical has changed. Look at it again."
        raise ConflictError(message)
    note = note_as_stored(conversation.agent, decision.note, MAX_NOTE)
    last = conversation.state_changes.last()
    if decision.state is state_of(conversation) and note in ("", last and last.note):
        return summary
    given = {"state": decision.state, "causes": causes}
    conversation.triage, _ = Triage.objects.update_or_create(given, conversation=conversation)
    assert summary.current  # It has causes.
    _record(summary.current, TriageEvent(**given, conversation=conversation, note=note, author=author))
    return summary


def reopen_after_grade(graded: list[GradedConversation]) -> None:
    _reopen_for_new_causes((each.run, each.result) for each in graded)


def reopen_after_label(summary: ConversationSummary, before: Result) -> None:
    if summary.current and (result := summary.result):
        _reopen_for_new_causes([(summary.current, result)])


def _reopen_for_new_causes(results: Iterable[tuple[Run, Result]]) -> None:
    """Reopen the results that have a new cause. The caller has locked these current runs' conversations."""
    critical = {run.conversation_id: (run, r) for run, r in results if r.grade is Grade.CRITICAL}
    if not critical:
        return
    for triage in Triage.objects.filter(pk__in=critical).exclude(state=TriageState.OPEN):
        run, result = critical[triage.pk]
        if new := dict(causes_of(run, result).items() - triage.causes.items()):
            note = shorten(_why_reopened(result, new, triage.causes), MAX_NOTE)
            triage.state = TriageState.OPEN
            triage.save()
            event = TriageEvent(
                conversation_id=triage.pk, state=TriageState.OPEN, causes=new, note=note, author=AFTERWORD
            )
            _record(run, event)


def _record(run: Run, event: TriageEvent) -> None:
    event.save()
    after_state_change(run, event.state, event.author)


def _why_reopened(result: Result, new: Causes, old: Causes) -> str:
    reasons = [
        f"The conversation changed, and “{criterion.name}” fails in it again."
        if cause_of(criterion.id) in old
        else f"“{criterion.name}” now fails."
        for criterion in result.failed(Priority.CRITICAL)
        if cause_of(criterion.id) in new
    ]
    return " ".join(reasons + ["There is a new tool failure."] * (len(new) > len(reasons)))
