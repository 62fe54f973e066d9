"""The API's routes for issues."""

from datetime import datetime

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import BaseModel, Field

from afterword.core.rubric import Criterion
from afterword.server.grading.evaluations.share import Share
from afterword.server.monitoring.issues import details, matching, ranking, triage
from afterword.server.monitoring.issues.models import IssueState
from afterword.server.platform.accounts.key_auth import READER, key_author
from afterword.server.platform.audit.log import note
from afterword.server.platform.web.environment import public_address
from afterword.server.platform.web.paging import RankedPaging
from afterword.server.setup.agents.services import find_agent

router = Router(tags=["Issues"])


class IssueOut(BaseModel):
    id: int
    title: str
    state: IssueState
    critical: bool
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
            critical=issue.is_critical,
            count=row.count,
            assignee=issue.assignee.email if issue.assignee else None,
            regressed=issue.regressed,
            first_seen=row.first_seen,
            last_seen=row.last_seen,
            url=address + issue.get_absolute_url(),
        )


class IssueQuery(RankedPaging):
    state: IssueState | None = None


class IssueList(BaseModel):
    issues: list[IssueOut]
    next_cursor: str | None


class IssueReply(BaseModel):
    issue: IssueOut


class IssueExample(BaseModel):
    session_id: str
    reason: str = Field(description="Why the criterion failed. It is empty for a tool's failure.")
    quotes: list[str]


class IssueVersion(Share):
    version: str


class IssueDetails(IssueReply):
    criterion: Criterion | None = Field(description="Null for a tool's failure, or if it was removed.")
    trend: list[int] = Field(description="Its conversations on each of the last 14 days, ending with today.")
    examples: list[IssueExample]
    versions: list[IssueVersion] = Field(
        description="The share of each version's conversations that have it."
    )


@router.get("/agents/{agent_id}/issues", response=IssueList, auth=READER)
def list_issues(request: HttpRequest, agent_id: str, query: Query[IssueQuery]) -> IssueList:
    """Lists the issues that have conversations, the most pressing first."""
    issues, address = ranking.issues_of(find_agent(agent_id).id), public_address()
    chosen = issues.filter(state=query.state) if query.state else issues
    rows, cursor = query.of_ranking(ranking.ranked(chosen, agent_id))
    return IssueList(issues=[IssueOut.of(row, address) for row in rows], next_cursor=cursor)


@router.get("/agents/{agent_id}/issues/{issue_id}", response=IssueDetails, auth=READER)
def get_issue(request: HttpRequest, agent_id: str, issue_id: int) -> IssueDetails:
    """Returns an issue with its newest examples. The id of a merged issue stands for the one it joined."""
    issue = triage.find_issue(issue_id, find_agent(agent_id).id)
    row = ranking.row_of(issue)
    return IssueDetails(
        issue=IssueOut.of(row, public_address()),
        criterion=matching.criterion_of(issue),
        trend=row.trend,
        examples=[
            IssueExample(session_id=e.summary.conversation.external_id, reason=e.reason, quotes=e.quotes)
            for e in details.examples(issue)
        ],
        versions=[IssueVersion(**dict(Share.of(v.rate)), version=v.version) for v in details.versions(row)],
    )


@router.patch("/agents/{agent_id}/issues/{issue_id}", response=IssueReply)
def change_issue(request: HttpRequest, agent_id: str, issue_id: int, body: triage.IssueChange) -> IssueReply:
    """Sets the state or the assignee (an email, or null for nobody). A note is added as a comment."""
    issue = triage.change(triage.find_issue(issue_id, find_agent(agent_id).id), body, key_author(request))
    note(request, target=f"issue {issue.pk}")
    return IssueReply(issue=IssueOut.of(ranking.row_of(issue), public_address()))
