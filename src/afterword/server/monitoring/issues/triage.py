"""What people do with an issue: change its state, assign it and comment on it."""

from typing import Annotated

from django.db import transaction
from django.http import Http404
from pydantic import BaseModel, ConfigDict, StringConstraints

from afterword.core.errors import InputError, Problem
from afterword.core.text import Text, as_text
from afterword.server.ingest.conversations.redaction import note_as_stored
from afterword.server.monitoring.issues import notifications
from afterword.server.monitoring.issues.models import MAX_COMMENT, UNRESOLVED, Issue, IssueEvent, IssueState
from afterword.server.platform.accounts.models import User
from afterword.server.platform.hooks import Hook

# Called with the event of a state that a person has set.
after_state_change: Hook[[IssueEvent]] = Hook()


class IssueChange(BaseModel):
    """A part that is left out stays as it is."""

    model_config = ConfigDict(extra="forbid")

    state: IssueState | None = None
    assignee: Text | None = None  # A person's email. Null or an empty string leaves the issue to nobody.
    note: Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_COMMENT), as_text] = ""


def find_issue(issue_id: int, agent_id: str = "") -> Issue:
    """Return an issue, or the one that it was merged into."""
    issue = Issue.objects.filter(pk=issue_id).select_related("agent", "assignee").first()
    if not issue or agent_id not in ("", issue.agent_id):
        raise Http404(f"There is no issue with the id {issue_id}.")
    return find_issue(issue.merged_into_id) if issue.merged_into_id else issue


def change(issue: Issue, wanted: IssueChange, author: str, by: User | None = None) -> Issue:
    """Apply a change, and record each part that is new. `by` is the person, who is not notified."""
    comment = note_as_stored(issue.agent, wanted.note, MAX_COMMENT)
    assignee = _person_with(wanted.assignee) if wanted.assignee else None
    with transaction.atomic():
        issue = locked(issue)
        if "assignee" in wanted.model_fields_set and assignee != issue.assignee:
            issue.assignee = assignee
            event = issue.events.create(
                action=IssueEvent.Action.ASSIGN, value=str(assignee or ""), author=author
            )
            notifications.notify(event, {assignee} - {by})
        if entry := _entry(issue, wanted.state, comment, author):
            entry.save()
            # Read mentions from what was typed, since redaction may have hidden an email address.
            notifications.notify(entry, notifications.mentioned_in(wanted.note) - {by})
            if wanted.state:
                _set_state(issue, wanted.state, entry)
        issue.save(update_fields=["state", "resolved_at", "resolved_after_chunk", "regressed", "assignee"])
    return issue


def _entry(issue: Issue, state: IssueState | None, comment: str, author: str) -> IssueEvent | None:
    """Return the history's entry for a state and a comment, or None for a retry that adds nothing."""
    last = issue.events.order_by("pk").last()
    is_said = not comment or (last and (last.comment, last.author) == (comment, author))
    if state in (None, issue.state) and is_said:
        return None
    action = IssueEvent.Action.STATE if state else IssueEvent.Action.COMMENT
    return IssueEvent(issue=issue, action=action, value=state or "", comment=comment, author=author)


def _set_state(issue: Issue, state: IssueState, entry: IssueEvent) -> None:
    issue.state = state
    if state is IssueState.RESOLVED:
        issue.mark_resolved(entry.at)
    if state not in UNRESOLVED:
        issue.regressed = False
    after_state_change(entry)


def locked(issue: Issue) -> Issue:
    """Lock an issue and read it again. If it was merged meanwhile, lock the one that it has joined."""
    if not (fresh := Issue.objects.select_for_update(no_key=True).filter(pk=issue.pk).first()):
        raise Http404("The issue has been erased.")
    return locked(fresh.merged_into) if fresh.merged_into else fresh


def _person_with(email: str) -> User:
    if not (user := User.objects.filter(email__iexact=email.strip()).first()):
        raise InputError(Problem("assignee", f"nobody here has the email {email!r}"))
    return user
