"""Merges issues. The issues change at once, and a task then moves their conversations, a batch at a time."""

from collections.abc import Collection

from django.db import transaction

from afterword.server.grading.evaluations import summaries
from afterword.server.monitoring.issues.models import UNRESOLVED, Issue, IssueEvent, IssueState
from afterword.server.monitoring.issues.ranking import facets_of
from afterword.server.platform.database.threads import in_database
from afterword.server.platform.tasks import background
from afterword.server.platform.web.api import ConflictError

MOVE = "move_merged_conversations"
_PER_TRANSACTION = 200


@transaction.atomic
def merge(issue_ids: Collection[int], author: str) -> Issue:
    """Merge issues into the oldest, which takes their most urgent state so that nothing open is hidden."""
    unmerged = Issue.objects.select_for_update(no_key=True).filter(pk__in=issue_ids, merged_into=None)
    if len(issues := list(unmerged.order_by("pk"))) < 2:
        is_stale = len(set(issue_ids)) > 1
        raise ConflictError(
            "These issues have been merged or removed since you opened the page."
            if is_stale
            else "Select at least two issues to merge."
        )
    if len({issue.agent_id for issue in issues}) > 1:
        raise ConflictError("Only issues of the same agent can be merged.")
    kept, *others = issues
    kept.state = min((issue.state for issue in issues), key=IssueState.values.index)
    kept.resolved_at = max((issue.resolved_at for issue in issues if issue.resolved_at), default=None)
    kept.resolved_after_chunk = max(issue.resolved_after_chunk for issue in issues)
    kept.regressed = kept.state in UNRESOLVED and any(issue.regressed for issue in issues)
    kept.is_critical = any(issue.is_critical for issue in issues)
    kept.assignee_id = next((issue.assignee_id for issue in issues if issue.assignee_id), None)
    kept.save()
    for other in others:
        other.merged.update(merged_into=kept)
        other.merged_into = kept
        other.save()
        kept.events.create(action=IssueEvent.Action.MERGE, value=other.key, author=author)
    background.enqueue(MOVE, [other.pk for other in others])
    return kept


@background.periodic_task("43 * * * *")
def enqueue_unmoved() -> None:
    """Also catch a conversation that was being graded, on PostgreSQL, at the moment of the merge."""
    merged = Issue.objects.exclude(merged_into=None)
    background.enqueue(MOVE, [issue.pk for issue in merged if facets_of(issue).exists()])


@background.task(MOVE, refill=enqueue_unmoved)
async def move_conversations(issue_id: int) -> None:
    await in_database(_move_batch, issue_id)


@transaction.atomic
def _move_batch(issue_id: int) -> None:
    if not (issue := Issue.objects.filter(pk=issue_id).exclude(merged_into=None).first()):
        return
    ids = list(facets_of(issue).values_list("conversation", flat=True)[:_PER_TRANSACTION])
    summaries.update(summaries.locked(ids))
    if len(ids) == _PER_TRANSACTION:
        background.enqueue(MOVE, [issue_id])
