"""The API's routes for issues."""

from datetime import datetime

from django.http import HttpRequest
from ninja import Router
from pydantic import BaseModel

from afterword.server.monitoring.issues import ranking, triage
from afterword.server.monitoring.issues.models import IssueState
from afterword.server.platform.accounts.key_auth import READER, key_author
from afterword.server.platform.audit.log import note
from afterword.server.platform.web.environment import public_address
from afterword.server.setup.agents.services import find_agent

router = Router(tags=["Issues"])


class IssueOut(BaseModel):
    id: int
    title: str
    state: IssueState
    count: int
    assignee: str | None
    regressed: bool
    first_seen: datetime | None
    last_seen: datetime | None
    url: str

    @classmethod
    def of(cls, row: ranking.IssueRow, address: str) -> "IssueOut":
        issue = row.issue
        return cls(
            id=issue.pk,
            title=issue.title,
            state=IssueState(issue.state),
            count=row.count,
            assignee=issue.assignee.email if issue.assignee else None,
            regressed=issue.regressed,
            first_seen=row.first_seen,
            last_seen=row.last_seen,
            url=address + issue.get_absolute_url(),
        )


class IssueList(BaseModel):
    issues: list[IssueOut]


class IssueReply(BaseModel):
    issue: IssueOut


@router.get("/agents/{agent_id}/issues", response=IssueList, auth=READER)
def list_issues(request: HttpRequest, agent_id: str, state: IssueState | None = None) -> IssueList:
    """Lists the issues that have conversations, the most pressing first."""
    issues, address = ranking.issues_of(find_agent(agent_id).id), public_address()
    rows = ranking.ranked(issues.filter(state=state) if state else issues, agent_id)
    return IssueList(issues=[IssueOut.of(row, address) for row in rows])


@router.patch("/agents/{agent_id}/issues/{issue_id}", response=IssueReply)
def change_issue(request: HttpRequest, agent_id: str, issue_id: int, body: triage.IssueChange) -> IssueReply:
    """Sets the state or the assignee (an email, or null for nobody). A note is added as a comment."""
    issue = triage.change(triage.find_issue(issue_id, find_agent(agent_id).id), body, key_author(request))
    note(request, target=f"issue {issue.pk}")
    return IssueReply(issue=IssueOut.of(ranking.row_of(issue), public_address()))
