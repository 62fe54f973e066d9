"""The API's routes for running evaluations and backfills, and for reading evaluations."""

from collections import Counter
from datetime import timedelta
from typing import Annotated, Any, Literal
from uuid import UUID

from django.db import transaction
from django.db.models import Count, prefetch_related_objects
from django.http import Http404, HttpRequest
from django.utils import timezone
from ninja import Query, Router, Schema
from ninja import Status as Reply
from pydantic import BaseModel, Field

from afterword.core.conversation import Identifier, Moment
from afterword.core.evaluation import Evaluation, Status
from afterword.core.grade import Grade
from afterword.core.text import Text
from afterword.server.grading.evaluations import batches
from afterword.server.grading.evaluations.estimate import IDS_A_QUERY, Estimate, estimate
from afterword.server.grading.evaluations.models import Batch, ConversationSummary, Facet, Run
from afterword.server.grading.evaluations.query.data_point_stats import DataPointSummary, summarise
from afterword.server.grading.evaluations.query.data_points import current_points, find_point, read_conditions
from afterword.server.grading.evaluations.query.filters import By, Filter
from afterword.server.grading.evaluations.query.ordering import Order
from afterword.server.grading.evaluations.query.pagination import page_of
from afterword.server.grading.evaluations.query.segment_filters import ANY_METADATA, read_metadata
from afterword.server.grading.evaluations.queueing import queue_requested, why_ineligible
from afterword.server.grading.evaluations.rollups import counts
from afterword.server.grading.evaluations.rollups.counts import RollupKind
from afterword.server.grading.evaluations.rollups.spans import quarter_of, start_of
from afterword.server.grading.evaluations.share import Share
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.ingest.conversations.search import MAX_QUERY
from afterword.server.platform.accounts.key_auth import KeyAuth
from afterword.server.platform.accounts.models import Scope
from afterword.server.platform.web.api import ApiError, large_reply
from afterword.server.platform.web.environment import public_url
from afterword.server.platform.web.forms import mark_unchanged
from afterword.server.platform.web.parameters import documented_query
from afterword.server.setup.agents.services import find_agent
from afterword.server.setup.usage import credits

router = Router(tags=["Evaluations"], by_alias=True)

# Load only what `ConversationSummary.evaluation` reads, since converting columns is most of a list's cost.
_RUN_COLUMNS = (
    *("public_id", "status", "error_code", "details"),
    *("created_at", "revision", "model_name", "rubric__number"),
)
_LIST_ROWS = ConversationSummary.objects.select_related("conversation", "current__rubric").only(
    *("agent", "latest", "added_tags", "removed_tags", "corrected"),
    *("conversation__external_id", "conversation__revision"),
    *(f"current__{column}" for column in _RUN_COLUMNS),
)


class RunRequest(BaseModel):
    session_ids: list[Identifier] = Field(min_length=1, max_length=200)
    dry_run: bool = False


class Started(BaseModel):
    id: UUID | None
    session_id: str
    status: Status | Literal["planned"]


class NotStarted(BaseModel):
    session_id: str
    reason: str = Field(description="`not_found`, `active`, `incognito`, `system` or `empty`.")


class RunReply(BaseModel):
    dry_run: bool
    credit_cost: int
    results: list[Started]
    skipped: list[NotStarted]


class BackfillRequest(BaseModel):
    session_ids: list[Identifier] = Field(min_length=1, max_length=1_000_000)


class Backfill(BaseModel):
    id: int
    conversations: int = Field(description="How many of those named can be evaluated.")
    credit_cost: int
    url: str = Field(description="Its page, with its progress and a button to cancel.")

    @classmethod
    def of(cls, batch: Batch, cost: Estimate) -> "Backfill":
        return cls(
            id=batch.pk,
            conversations=cost.conversations,
            credit_cost=cost.credits,
            url=public_url("batch", batch.pk),
        )


class BackfillReply(BaseModel):
    backfill: Backfill


# This route comes before `get_evaluation`, which would read "run" as an id.
@router.post("/agents/{agent_id}/evaluations/run", response={202: RunReply})
def run_evaluations(request: HttpRequest, agent_id: str, body: RunRequest) -> Reply[RunReply]:
    """Evaluates conversations again. `dry_run` only returns the cost. Answers 402 if credits are short."""
    found = Conversation.objects.filter(agent=find_agent(agent_id), external_id__in=body.session_ids)
    reasons = dict.fromkeys(body.session_ids, "not_found") | {c.external_id: why_ineligible(c) for c in found}
    names = {c.pk: c.external_id for c in found if not reasons[c.external_id]}
    selection = Filter(ids=list(names))
    cost = estimate(selection)
    if body.dry_run:
        mark_unchanged(request)
        results = [Started(id=None, session_id=name, status="planned") for name in names.values()]
    else:
        _require_credits(cost)
        with transaction.atomic():
            runs = batches.start(batches.draft(selection)) if len(names) > 1 else queue_requested(list(names))
        results = [
            Started(id=r.public_id, session_id=names[r.conversation_id], status=Status(r.status))
            for r in runs
        ]
    skipped = [NotStarted(session_id=name, reason=reason) for name, reason in reasons.items() if reason]
    return Reply(
        202, RunReply(dry_run=body.dry_run, credit_cost=cost.credits, results=results, skipped=skipped)
    )


@router.post("/agents/{agent_id}/backfills", response={201: BackfillReply})
def draft_backfill(request: HttpRequest, agent_id: str, body: BackfillRequest) -> Reply[BackfillReply]:
    """Says what evaluating any number of conversations would cost. Nothing runs until it is started."""
    ours = Conversation.objects.filter(agent=find_agent(agent_id))
    ids: list[int] = []
    for start in range(0, len(body.session_ids), IDS_A_QUERY):
        named = ours.filter(external_id__in=body.session_ids[start : start + IDS_A_QUERY])
        ids.extend(named.values_list("pk", flat=True))
    batch = batches.draft(Filter(agent=agent_id, ids=ids))
    return Reply(201, BackfillReply(backfill=Backfill.of(batch, estimate(Filter(**batch.selection)))))


@router.post("/agents/{agent_id}/backfills/{int:backfill_id}/start", response={202: BackfillReply})
def start_backfill(request: HttpRequest, agent_id: str, backfill_id: int) -> Reply[BackfillReply]:
    """Starts a drafted backfill. This is safe to retry. Answers 402 if too few credits are left."""
    if not (batch := Batch.objects.filter(pk=backfill_id, selection__agent=agent_id).first()):
        raise Http404(f"The agent {agent_id} has no backfill with the id {backfill_id}.")
    cost = estimate(Filter(**batch.selection))
    if not batch.started_at:
        _require_credits(cost)
        batches.start(batch)
    return Reply(202, BackfillReply(backfill=Backfill.of(batch, cost)))


def _require_credits(cost: Estimate) -> None:
    if (left := credits.remaining()) is not None and cost.needed > left:
        message = f"This needs {cost.needed:,} free credits, and {left:,} are left this month."
        raise ApiError(402, "no_credits", message)


_Amount = Annotated[float, Field(ge=0, lt=2**53)]
_BY_METADATA: dict[str, Any] = {"auth": KeyAuth(Scope.READ), "openapi_extra": documented_query(ANY_METADATA)}


class Conditions(Schema):
    grade: Grade | None = None
    status: Status | None = None
    tag: Text = ""
    criterion: Text = Field(default="", description="The id of a criterion that failed.")
    unsure: bool = Field(default=False, description="Only where the judge is unsure of a criterion.")
    corrected: bool = Field(default=False, description="Only where a person overruled the judge.")
    search: Text = Field(default="", max_length=MAX_QUERY, description="Words that the transcript holds.")
    where: list[str] = Field(default=[], description="On a data point, such as `Refund:min:50`. Repeatable.")
    session_id: Text = ""
    user_id: Text = ""
    topic: Text = Field(default="", description="A topic's id.")
    issue: Text = Field(default="", description="An issue's id.")
    version: Text = Field(default="", description="The agent's version.")
    min_latency_ms: _Amount | None = Field(default=None, description="Of the agent's slowest reply.")
    under_latency_ms: _Amount | None = None
    min_cost_usd: _Amount | None = Field(default=None, description="The agent's own cost, not the judge's.")
    under_cost_usd: _Amount | None = None
    created_after: Moment | None = None
    created_before: Moment | None = None
    since: Moment | None = Field(default=None, description="The conversation ended then or later.")
    until: Moment | None = Field(default=None, description="The conversation ended before then.")

    def selection(self, request: HttpRequest, agent_id: str) -> Filter:
        given = self.model_dump(include=set(Filter.model_fields), exclude_none=True)
        data = read_conditions(self.where, current_points(agent_id)) if self.where else []
        given["metadata"] = read_metadata(request.GET)
        return Filter(**given, agent=agent_id, conversation=self.session_id, data=data, has_run=True)


class ListQuery(Conditions):
    sort: str = Field(default="", description="A data point's id or name; with `-` before it, highest first.")
    page_size: int = Field(default=20, ge=1, le=100)
    cursor: str | None = None

    def order(self, agent_id: str) -> Order:
        if self.sort:
            return Order.read(self.sort, current_points(agent_id))
        if not self.search and (self.created_after or self.created_before):
            return Order(By.CREATION)
        return Order(By.END if not self.search and (self.since or self.until) else By.ARRIVAL)


class MetricsQuery(Conditions):
    days: int = Field(default=30, ge=1, le=36_500)


class SummaryReply(BaseModel):
    data_point: DataPointSummary


class EvaluationList(BaseModel):
    evaluations: list[Evaluation]
    next_cursor: str | None


class EvaluationReply(BaseModel):
    evaluation: Evaluation


class Metrics(BaseModel):
    days: int
    grades: dict[str, int]
    tags: dict[str, int]
    weighted_rates: dict[str, Share] | None = Field(
        default=None,
        exclude_if=lambda rates: not rates,
        description="Each grade's rate. It is there only under sampling, when dividing the counts is wrong.",
    )


@router.get("/agents/{agent_id}/evaluations", response=EvaluationList, **_BY_METADATA)
def list_evaluations(request: HttpRequest, agent_id: str, query: Query[ListQuery]) -> Any:
    """Lists each conversation's current evaluation, or else its latest run.

    The last conversation to arrive comes first. With a filter on a time and no search, that time is the
    order.
    """
    agent = find_agent(agent_id)
    page = page_of(
        query.selection(request, agent.id), query.page_size, query.cursor, query.order(agent.id), _LIST_ROWS
    )
    shown = [(summary, summary.shown) for summary in page.rows if summary.shown]
    prefetch_related_objects([run for summary, run in shown if not summary.current], "rubric")
    evaluations = [summary.evaluation(run) for summary, run in shown]
    return large_reply(request, EvaluationList(evaluations=evaluations, next_cursor=page.next_cursor))


@router.get("/agents/{agent_id}/evaluations/metrics", response=Metrics, **_BY_METADATA)
def metrics(request: HttpRequest, agent_id: str, query: Query[MetricsQuery]) -> Metrics:
    """Counts the current evaluations of the conversations that ended in the last `days`.

    It takes the list's filters, and then reads every match.
    """
    agent, since = find_agent(agent_id), start_of(quarter_of(timezone.now() - timedelta(days=query.days)))
    selection = query.selection(request, agent.id)
    if selection == Filter(agent=agent.id, has_run=True):
        found = counts.total(agent.id, since, None, [RollupKind.GRADE, RollupKind.TAG])
        tags = found.tags
    else:
        rows = selection.rows().filter(at__gte=since)
        tagged = Facet.objects.filter(conversation__in=rows.values("pk"), kind=RollupKind.TAG)
        found = counts.Tally()
        for grade, weight, number in rows.values_list("grade", selection.weight_column).annotate(Count("pk")):
            found.add_grade(grade, weight, number)
        tags = Counter(dict(tagged.values_list("key").annotate(number=Count("*"))))
    return Metrics(
        days=query.days,
        grades={grade: found.grades[grade] for grade in Grade},
        tags=dict(tags.most_common()),
        weighted_rates={g: Share.of(rate) for g in Grade if (rate := found.grade_rate(g)).weights},
    )


@router.get("/agents/{agent_id}/data-points/{path:point}", response=SummaryReply, **_BY_METADATA)
def summarise_data_point(
    request: HttpRequest, agent_id: str, point: str, query: Query[Conditions]
) -> SummaryReply:
    """The sum, average and distribution of a data point, given by id or name, under the list's filters."""
    agent = find_agent(agent_id)
    found = find_point(current_points(agent.id), point, "point")
    return SummaryReply(data_point=summarise(query.selection(request, agent.id), found))


@router.get(
    "/agents/{agent_id}/evaluations/{evaluation_id}", response=EvaluationReply, auth=KeyAuth(Scope.READ)
)
def get_evaluation(request: HttpRequest, agent_id: str, evaluation_id: str) -> EvaluationReply:
    """Returns one evaluation, even if a later one has replaced it."""
    try:
        run = Run.objects.get(public_id=UUID(evaluation_id), conversation__agent=find_agent(agent_id))
    except (ValueError, Run.DoesNotExist):
        raise Http404(f"The agent {agent_id} has no evaluation with the id {evaluation_id!r}.") from None
    return EvaluationReply(evaluation=run.conversation.summary.evaluation(run))
