"""Passes an issue's state on to its Critical results, which reports and SIEM events are made from.

An issue may have a million conversations, so a task does this in batches, in the order of the changes. Each
result gets an ordinary `TriageEvent` for the issue's causes, and is resolved once all of its causes are.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.apps import AppConfig
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Exists, OuterRef, QuerySet, prefetch_related_objects
from django.db.models.signals import post_migrate
from django.dispatch import receiver

from afterword.core.text import truncate
from afterword.server.governance.compliance import states
from afterword.server.governance.compliance.models import (
    MAX_NOTE,
    Excerpt,
    PendingIssueState,
    Triage,
    TriageEvent,
    TriageState,
)
from afterword.server.grading.evaluations import summaries
from afterword.server.grading.evaluations.models import ConversationSummary
from afterword.server.monitoring.issues.details import newest
from afterword.server.monitoring.issues.matching import failures_by_summary
from afterword.server.monitoring.issues.models import Issue, IssueEvent, IssueState
from afterword.server.monitoring.issues.ranking import SAMPLE, facets_of, issues_of
from afterword.server.platform.database.threads import in_database
from afterword.server.platform.tasks import background

PASS_ON = "pass_on_issue_state"
_PER_TRANSACTION = 200

_rank = TriageState.values.index


def after_state_change(event: IssueEvent) -> None:
    """Ignoring an issue settles nothing, so its results stay as they are."""
    if event.value != IssueState.IGNORED:
        background.enqueue(PASS_ON, [PendingIssueState.objects.create(event=event).pk])


def _enqueue_pending() -> None:
    background.enqueue(PASS_ON, PendingIssueState.objects.values_list("pk", flat=True))


@background.task(PASS_ON, refill=_enqueue_pending)
async def pass_on_all(*_: int) -> None:
    while await in_database(_pass_on_a_batch):
        pass


@transaction.atomic
def _pass_on_a_batch() -> bool:
    """Work on the oldest change that is pending. Return False if there is none."""
    if not (pending := PendingIssueState.objects.select_for_update().order_by("pk").first()):
        return False
    event = pending.event
    # After a merge, some of its conversations may still be listed under the issues that joined it.
    later = (
        facets_of(issue).filter(agent_id=issue.agent_id, conversation__gt=pending.through)
        for issue in [event.issue, *event.issue.merged.all()]
    )
    batches = (rows.order_by("conversation_id").values_list("conversation", flat=True) for rows in later)
    ids = sorted({pk for batch in batches for pk in batch[:_PER_TRANSACTION]})[:_PER_TRANSACTION]
    _apply(event, [summary for summary in summaries.locked(ids) if _was_graded_before(summary, event)])
    if len(ids) < _PER_TRANSACTION:
        pending.delete()
    else:
        pending.through = ids[-1]
        pending.save()
    return True


def _was_graded_before(summary: ConversationSummary, event: IssueEvent) -> bool:
    """Nobody resolves a result that they could not have seen."""
    return bool((run := summary.current) and (run.finished_at or run.created_at) <= event.at)


def _apply(event: IssueEvent, rows: Sequence[ConversationSummary]) -> None:
    new, events, triages, changed = TriageState(event.value), [], [], []
    for summary, own in _causes_in(event.issue, rows).items():
        causes, history = states.current_causes(summary), list(summary.conversation.state_changes.all())
        # An issue takes a result back only from a state that an issue gave it.
        moved = {
            cause: causes[cause]
            for cause in own
            for state, is_from_an_issue in [_state_of(cause, causes, history)]
            if _rank(new) > _rank(state) or (new != state and is_from_an_issue)
        }
        if moved:
            about = {"conversation_id": summary.pk, "note": _note(event), "author": event.author}
            events.append(TriageEvent(**about, state=new, causes=moved, at=event.at, issue_event=event))
            whole = min((_state_of(cause, causes, [*history, events[-1]])[0] for cause in causes), key=_rank)
            triages.append(Triage(conversation_id=summary.pk, state=whole, causes=causes))
            if summary.current and whole != states.state_of(summary.conversation):
                changed.append((summary.current, whole))
    TriageEvent.objects.bulk_create(events)
    Triage.objects.bulk_create(
        triages, update_conflicts=True, unique_fields=["conversation"], update_fields=["state", "causes"]
    )
    for run, state in changed:
        states.after_state_change(run, state, event.author)


def _causes_in(issue: Issue, rows: Sequence[ConversationSummary]) -> dict[ConversationSummary, list[str]]:
    """Return the causes of each Critical result that belong to the issue, and load the results' states."""
    critical = [summary for summary in rows if states.current_causes(summary)]
    prefetch_related_objects([summary.conversation for summary in critical], "state_changes", "triage")
    matches = failures_by_summary(critical)
    return {
        summary: [
            states.cause_of_failure(failure.found)
            for failure, its in matches[summary.pk]
            if its == issue and failure.is_critical
        ]
        for summary in critical
    }


def _state_of(cause: str, causes: states.Causes, history: Sequence[TriageEvent]) -> tuple[TriageState, bool]:
    """Return the state of one cause, and whether an issue set it."""
    last = next((event for event in reversed(history) if event.causes.get(cause) == causes[cause]), None)
    return (TriageState(last.state), last.issue_event_id is not None) if last else (TriageState.OPEN, False)


def _note(event: IssueEvent) -> str:
    return truncate(f"As part of issue {event.issue_id}. {event.comment}".strip(), MAX_NOTE)


def erase_copied_notes(event: IssueEvent) -> None:
    """Erase the copies of a comment from the results' histories, and from the reports that quote those."""
    copies, note = TriageEvent.objects.filter(issue_event=event), _note(IssueEvent(issue_id=event.issue_id))
    for excerpt in Excerpt.objects.filter(conversation__in=copies.values("conversation")).iterator():
        for step in excerpt.details["history"]:
            if step["note"].startswith(note) and datetime.fromisoformat(step["at"]) == event.at:
                step["note"] = note
                excerpt.save(update_fields=["details"])
    copies.update(note=note)


# For an issue's page.


def count_left_open(issue: Issue) -> int:
    """Count the results among a resolved issue's newest that it did not resolve, such as a later backfill."""
    if issue.state != IssueState.RESOLVED or PendingIssueState.objects.filter(event__issue=issue).exists():
        return 0
    return sum(
        any(
            _state_of(cause, states.current_causes(summary), history)[0] is not TriageState.RESOLVED
            for cause in own
        )
        for summary, own in _causes_in(issue, newest(issue, SAMPLE)).items()
        for history in [list(summary.conversation.state_changes.all())]
    )


def notes_on_results(issue: Issue) -> QuerySet[TriageEvent]:
    """Return what people wrote about single conversations of an issue, the newest first."""
    notes = TriageEvent.objects.filter(issue_event=None).exclude(note="").exclude(author=states.AFTERWORD)
    its = facets_of(issue).filter(conversation=OuterRef("conversation"))
    return notes.filter(Exists(its)).select_related("conversation").order_by("-pk")


# After an upgrade.


@receiver(post_migrate)
def take_states_from_results(app_config: AppConfig, **_: Any) -> None:
    """Start an issue as resolved or acknowledged if all of its results were so before it existed.

    This runs after the recount that creates the issues, since `evaluations` is an earlier app.
    """
    if app_config.label != "compliance":
        return
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return
    for issue in issues_of().filter(state=IssueState.OPEN, is_critical=True, events=None):
        ids = facets_of(issue).order_by().values("conversation")
        if ids.exclude(
            conversation__triage__state__in=[TriageState.ACKNOWLEDGED, TriageState.RESOLVED]
        ).exists():
            continue
        last = TriageEvent.objects.filter(conversation__in=ids).last()
        if last and last.at < issue.created_at:
            is_resolved = not ids.filter(conversation__triage__state=TriageState.ACKNOWLEDGED).exists()
            issue.state = IssueState.RESOLVED if is_resolved else IssueState.ACKNOWLEDGED
            if is_resolved:
                issue.mark_resolved(last.at)
            with transaction.atomic():
                issue.save()
                issue.events.create(
                    action=IssueEvent.Action.STATE, value=issue.state, author=last.author, at=last.at
                )
