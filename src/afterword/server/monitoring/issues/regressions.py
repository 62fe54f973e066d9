"""Reopens a resolved issue when a new grade shows that it happened again."""

from datetime import datetime

from afterword.core.issues.failures import Failure, failures_in
from afterword.core.verdict import CriterionResult
from afterword.server.grading.evaluations.models import GradedConversation, Run
from afterword.server.monitoring.issues import notifications
from afterword.server.monitoring.issues.matching import Matcher, wording_of
from afterword.server.monitoring.issues.models import Issue, IssueEvent, IssueState


def after_grade(graded: list[GradedConversation]) -> None:
    """Reopen the issues that have regressed, and bring the others' titles up to date."""
    matcher = Matcher((each.conversation, each.result) for each in graded)
    found = [(each, *match) for each in graded for match in matcher.matches(each.conversation)]
    reopened = set()
    # Take the issues in order of id, so that two transactions cannot deadlock on them.
    for each, failure, own in sorted(found, key=lambda match: match[2].merged_into_id or match[2].pk):
        issue = own.merged_into or own
        if issue is own:
            _refresh_title(issue, failure, each)
        since = issue.resolved_at if issue.state == IssueState.RESOLVED else None
        if since and issue.pk not in reopened and _happened_after(since, failure, each):
            reopened.add(issue.pk)
            _reopen(issue, each)


def _happened_after(resolved_at: datetime, failure: Failure, graded: GradedConversation) -> bool:
    """Go by when the failure happened, so that neither a backfill nor a conversation that goes on counts."""
    run = graded.run
    if run.completed_at <= resolved_at:
        return False
    if failure.message is not None:
        said = graded.conversation.messages()[failure.message : failure.message + 1]
        if said and said[0].created_at:
            return said[0].created_at > resolved_at
    earlier = Run.objects.filter(conversation=run.conversation_id, completed_at__lte=resolved_at)
    return not any(
        old.source == failure.source and (failure.message is None or failure.message <= (old.message or 0))
        for before in earlier.only("status", "error_code", "details")
        for old in failures_in(before.result)
    )


def _reopen(issue: Issue, graded: GradedConversation) -> None:
    unchanged = Issue.objects.filter(pk=issue.pk, state=IssueState.RESOLVED, resolved_at=issue.resolved_at)
    if unchanged.update(state=IssueState.OPEN, regressed=True):
        event = issue.events.create(action=IssueEvent.Action.REGRESS, conversation=graded.conversation)
        notifications.notify(event, [issue.assignee])


def _refresh_title(issue: Issue, failure: Failure, graded: GradedConversation) -> None:
    """Follow a criterion's new name or priority, and replace a wording that was erased."""
    is_criterion = isinstance(failure.found, CriterionResult)
    if is_criterion and (issue.name, issue.is_critical) != (failure.name, failure.is_critical):
        issue.name, issue.is_critical = failure.name, failure.is_critical
        Issue.objects.filter(pk=issue.pk).update(name=issue.name, is_critical=issue.is_critical)
    if not issue.wording and issue.kind == failure.kind:
        issue.wording = wording_of(failure, graded.conversation)
        if issue.wording:
            Issue.objects.filter(pk=issue.pk).update(wording=issue.wording, worded_from=graded.conversation)
