"""Reopens a resolved issue when a new grade shows that it happened again."""

from django.db.models import Q

from afterword.core.issues.failures import Failure, failures_in
from afterword.server.grading.evaluations.models import GradedConversation, Run
from afterword.server.ingest.conversations.models import decode
from afterword.server.monitoring.issues import notifications
from afterword.server.monitoring.issues.matching import Matcher, wording_of
from afterword.server.monitoring.issues.models import Issue, IssueEvent, IssueState


def after_grade(graded: list[GradedConversation]) -> None:
    """Reopen the issues that have regressed, and replace any wording that was erased."""
    matcher = Matcher((each.conversation, each.result) for each in graded)
    found = [(each, *match) for each in graded for match in matcher.matches(each.conversation)]
    reopened = set()
    # Take the issues in order of id, so that two transactions cannot deadlock on them.
    for each, failure, own in sorted(found, key=lambda match: match[2].merged_into_id or match[2].pk):
        issue = own.merged_into or own
        if issue is own and not issue.wording and issue.kind == failure.kind:
            _word(issue, failure, each)
        if (
            issue.state == IssueState.RESOLVED
            and issue.pk not in reopened
            and _is_later(failure, each, issue)
        ):
            reopened.add(issue.pk)
            _reopen(issue, each)


def _is_later(failure: Failure, graded: GradedConversation, issue: Issue) -> bool:
    """Go by when the failure happened, so that neither a backfill nor a conversation that goes on counts."""
    if not (resolved_at := issue.resolved_at) or graded.run.completed_at <= resolved_at:
        return False
    earlier = Run.objects.filter(conversation=graded.conversation).filter(
        Q(completed_at__lte=resolved_at) | Q(finished_at__lte=resolved_at)
    )
    runs = earlier.only("status", "error_code", "details")
    if any(_is_known(failure, old) for run in runs for old in failures_in(run.result)):
        return False
    index = failure.message or 0  # A failure that quotes nothing may be as old as its conversation.
    for chunk in graded.conversation.chunks.order_by("pk"):
        if index < len(messages := decode(chunk.messages)):
            said_at = messages[index].created_at
            return chunk.pk > issue.resolved_after_chunk and (not said_at or said_at > resolved_at)
        index -= len(messages)
    return False


def _is_known(failure: Failure, old: Failure) -> bool:
    if old.source != failure.source:
        return False
    return failure.message is None or old.message is None or failure.message <= old.message


def _reopen(issue: Issue, graded: GradedConversation) -> None:
    unchanged = Issue.objects.filter(pk=issue.pk, state=IssueState.RESOLVED, resolved_at=issue.resolved_at)
    if unchanged.update(state=IssueState.OPEN, regressed=True):
        event = issue.events.create(action=IssueEvent.Action.REGRESS, conversation=graded.conversation)
        notifications.notify(event, [issue.assignee])


def _word(issue: Issue, failure: Failure, graded: GradedConversation) -> None:
    issue.wording = wording_of(failure, graded.conversation)
    if issue.wording:
        Issue.objects.filter(pk=issue.pk).update(wording=issue.wording, worded_from=graded.conversation)
