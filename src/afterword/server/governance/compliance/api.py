"""The API's routes for the triage of Critical results, and for compliance reports."""

from typing import Annotated

from django.http import Http404, HttpRequest, StreamingHttpResponse
from ninja import Query, Router, Status
from pydantic import BaseModel, Field, StringConstraints

from afterword.core.conversation import Identifier
from afterword.core.text import Text, as_text
from afterword.server.governance.compliance import states
from afterword.server.governance.compliance.models import Report, TriageState
from afterword.server.governance.compliance.reports import document, generation
from afterword.server.governance.compliance.reports.schemas import TriageEventOut
from afterword.server.governance.compliance.reports.scope import frameworks
from afterword.server.grading.evaluations.models import ConversationSummary
from afterword.server.ingest.conversations.services import find_conversation
from afterword.server.platform.accounts.key_auth import READER, key_author
from afterword.server.platform.audit.log import note
from afterword.server.platform.web.paging import Paging
from afterword.server.setup.agents.services import find_agent

router = Router(tags=["Compliance"])

# Critical results.


_RESULTS = "/agents/{agent_id}/critical-results"


class CriticalResult(BaseModel):
    interaction_id: str
    evaluation_id: str
    cause: str
    state: TriageState
    version: str
    history: list[TriageEventOut]

    @classmethod
    def of(cls, summary: ConversationSummary) -> "CriticalResult":
        run, result = summary.current, summary.result
        assert run
        assert result
        return cls(
            interaction_id=summary.conversation.external_id,
            evaluation_id=str(run.public_id),
            cause=states.describe_causes(result),
            state=states.state_of(summary.conversation),
            version=states.version_of(summary),
            history=[TriageEventOut.of(event) for event in summary.conversation.state_changes.all()],
        )


class CriticalQuery(Paging):
    state: TriageState | None = None
    session_id: Text = ""
    cursor: str = Field(default="", pattern=r"^[0-9]{0,18}$")


class CriticalList(BaseModel):
    critical_results: list[CriticalResult]
    next_cursor: str | None


class StateBody(states.Decision):
    interaction_id: Identifier
    author: Annotated[str, StringConstraints(strip_whitespace=True, max_length=100), as_text] = ""


class CriticalReply(BaseModel):
    critical_result: CriticalResult


@router.get(_RESULTS, response=CriticalList, auth=READER)
def list_critical_results(request: HttpRequest, agent_id: str, query: Query[CriticalQuery]) -> CriticalList:
    """Lists the conversations that are Critical now, newest first."""
    rows = states.critical_results(query.state, find_agent(agent_id).id)
    if query.session_id:
        rows = rows.filter(conversation__agent=agent_id, conversation__external_id=query.session_id)
    page, cursor = query.of(states.with_history(rows), newest_first=True)
    return CriticalList(critical_results=list(map(CriticalResult.of, page)), next_cursor=cursor)


@router.put(_RESULTS, response=CriticalReply)
def set_critical_state(request: HttpRequest, agent_id: str, body: StateBody) -> CriticalReply:
    """Sets the state. Resolving needs a note. With `expected_version`, answers 409 if the causes changed."""
    conversation = find_conversation(find_agent(agent_id), body.interaction_id)
    summary = states.set_state(conversation.pk, body, key_author(request, body.author))
    note(request, state=body.state.value)
    return CriticalReply(critical_result=CriticalResult.of(summary))


# Reports.

_REPORTS = "/compliance/reports"


class Schedule(BaseModel):
    monthly: bool


class ReportList(Schedule):
    reports: list[document.About]
    frameworks: list[str]


class ComplianceReportReply(BaseModel):
    report: document.Summary


@router.get(_REPORTS, response=ReportList, auth=READER)
def list_reports(request: HttpRequest) -> ReportList:
    """Lists the reports, newest first, and the frameworks that a report can be made for."""
    return ReportList(
        reports=[document.about(report) for report in Report.objects.iterator(50)],
        frameworks=[framework.name for framework in frameworks().values()],
        monthly=generation.monthly_is_on(),
    )


@router.post(_REPORTS, response={202: ComplianceReportReply})
def ask_for_report(request: HttpRequest, body: generation.ReportRequest) -> Status[ComplianceReportReply]:
    """Requests a report. Both days are included. Poll the report until its `status` is `completed`."""
    report = generation.request_report(body, key_author(request))
    note(request, target=f"report {report.pk}")
    return Status(202, ComplianceReportReply(report=document.summary(report)))


@router.get(_REPORTS + "/{report_id}", response=ComplianceReportReply, auth=READER)
def get_report(request: HttpRequest, report_id: int) -> ComplianceReportReply:
    """Returns the report's status and figures, without the violations."""
    return ComplianceReportReply(report=document.summary(_find(report_id)))


@router.get(_REPORTS + "/{report_id}/download", auth=READER)
def download_report(
    request: HttpRequest, report_id: int, format: document.Format = "json"
) -> StreamingHttpResponse:
    """Returns the whole report, as JSON or as one self-contained HTML page."""
    return document.download(_find(report_id), format)


@router.delete(_REPORTS + "/{report_id}", response={204: None})
def delete_report(request: HttpRequest, report_id: int) -> Status[None]:
    """Deletes a compliance report."""
    generation.delete(_find(report_id))
    return Status(204, None)


@router.put("/compliance/schedule", response=Schedule)
def set_report_schedule(request: HttpRequest, body: Schedule) -> Schedule:
    """Switches the monthly compliance reports on or off."""
    generation.set_monthly(body.monthly)
    note(request, enabled=body.monthly)
    return body


def _find(report_id: int) -> Report:
    if not (report := Report.objects.filter(pk=report_id).first()):
        raise Http404(f"There is no report with the id {report_id}.")
    return report
