"""Reading evaluations through the API."""

from datetime import timedelta
from typing import Annotated
from uuid import UUID

from django.db.models import Q, prefetch_related_objects
from django.http import Http404, HttpRequest
from django.utils import timezone
from ninja import Query, Router, Schema
from pydantic import BaseModel, Field

from afterword.core.conversation import Moment
from afterword.core.evaluation import Evaluation, Status
from afterword.core.grade import Grade
from afterword.server.accounts.key_auth import KeyAuth
from afterword.server.accounts.models import Scope
from afterword.server.agents.services import find_agent
from afterword.server.evaluations import counts
from afterword.server.evaluations.counts import Kind
from afterword.server.evaluations.filters import Filter, page_by_arrival
from afterword.server.evaluations.models import Run

router = Router(tags=["Evaluations"])


class ListQuery(Schema):
    grade: Grade | None = None
    status: Status | None = None
    tag: str = ""
    session_id: str = ""
    created_after: Moment | None = None
    created_before: Moment | None = None
    page_size: int = Field(default=20, ge=1, le=100)
    cursor: str | None = None


class EvaluationList(BaseModel):
    evaluations: list[Evaluation]
    next_cursor: str | None


class EvaluationReply(BaseModel):
    evaluation: Evaluation


class Metrics(BaseModel):
    days: int
    grades: dict[str, int]
    tags: dict[str, int]


@router.get("/agents/{agent_id}/evaluations", response=EvaluationList, auth=KeyAuth(Scope.READ))
def list_evaluations(request: HttpRequest, agent_id: str, query: Query[ListQuery]) -> EvaluationList:
    """One a conversation, the last to arrive first: its current evaluation, or else its latest run."""
    selection = Filter(
        agent=find_agent(agent_id).id,
        grade=query.grade or "",
        tag=query.tag,
        conversation=query.session_id,
        has_run=True,
    )
    rows = selection.rows()
    of_the_run = {
        "status": query.status,
        "created_at__gt": query.created_after,
        "created_at__lt": query.created_before,
    }
    for lookup, value in of_the_run.items():
        if value:
            rows = rows.filter(
                Q(**{f"current__{lookup}": value}) | Q(current=None, **{f"latest__{lookup}": value})
            )
    page = page_by_arrival(rows, query.page_size, query.cursor)
    shown = [(standing, standing.shown) for standing in page.rows if standing.shown]
    prefetch_related_objects([run for _, run in shown], "rubric")
    return EvaluationList(evaluations=[s.evaluation(run) for s, run in shown], next_cursor=page.next_cursor)


@router.get("/agents/{agent_id}/evaluations/metrics", response=Metrics, auth=KeyAuth(Scope.READ))
def metrics(
    request: HttpRequest, agent_id: str, days: Annotated[int, Query(ge=1, le=36_500)] = 30
) -> Metrics:
    """Counts the current evaluations of the conversations that ended in the last `days`."""
    agent, since = find_agent(agent_id), timezone.now() - timedelta(days=days)
    grades = counts.totals(Kind.GRADE, agent.id, since)
    tags = counts.totals(Kind.TAG, agent.id, since)
    return Metrics(days=days, grades={grade: grades[grade] for grade in Grade}, tags=dict(tags.most_common()))


@router.get(
    "/agents/{agent_id}/evaluations/{evaluation_id}", response=EvaluationReply, auth=KeyAuth(Scope.READ)
)
def get_evaluation(request: HttpRequest, agent_id: str, evaluation_id: str) -> EvaluationReply:
    """An evaluation that has been replaced can still be retrieved by its id."""
    try:
        run = Run.objects.get(public_id=UUID(evaluation_id), conversation__agent=find_agent(agent_id))
    except (ValueError, Run.DoesNotExist):
        raise Http404(f"The agent {agent_id} has no evaluation with the id {evaluation_id!r}.") from None
    return EvaluationReply(evaluation=run.conversation.standing.evaluation(run))
