"""The review queue, labels and the judge's report through the API."""

from typing import Annotated

from django.http import Http404, HttpRequest
from ninja import Query, Router, Schema, Status
from pydantic import BaseModel, StringConstraints

from afterword.core.conversation import Identifier
from afterword.core.text import Text, as_text
from afterword.core.verdict import CriterionResult, Outcome
from afterword.server.grading.evaluations.api import EvaluationReply
from afterword.server.grading.evaluations.models import ConversationSummary
from afterword.server.grading.evaluations.share import Share
from afterword.server.grading.labels.models import MAX_NOTE
from afterword.server.grading.reviews import label_changes, sample
from afterword.server.grading.reviews.label_share import LabelShare
from afterword.server.grading.reviews.queue import Reason, ReviewQueue
from afterword.server.grading.reviews.report import CriterionFigures, report
from afterword.server.ingest.conversations.services import find_conversation
from afterword.server.platform.accounts.key_auth import READER, key_author
from afterword.server.platform.audit.log import note_conversation
from afterword.server.setup.agents.services import find_agent
from afterword.server.setup.rubrics.versions import current_version

router = Router(tags=["Review"], by_alias=True)

_LABEL = "/agents/{agent_id}/labels"


class QueueItem(BaseModel):
    interaction_id: str
    evaluation_id: str
    reason: Reason
    criterion: CriterionResult


class QueueReply(BaseModel):
    items: list[QueueItem]
    waiting: dict[Reason, int]


class LabelTarget(Schema):
    interaction_id: Identifier
    criterion_id: Identifier


class LabelBody(LabelTarget):
    result: Outcome
    note: Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_NOTE), as_text] = ""
    author: Annotated[str, StringConstraints(strip_whitespace=True, max_length=100), as_text] = ""
    evaluation_id: Text = ""


class CorrectedRate(BaseModel):
    value: float
    interval: tuple[float, float]
    too_few: bool


class CriterionReport(BaseModel):
    id: str
    name: str
    labels: int
    agreement: LabelShare
    misses: LabelShare
    false_alarms: LabelShare
    unsure: Share
    judged_pass_rate: Share
    corrected_pass_rate: CorrectedRate | None
    sample: dict[str, int]

    @classmethod
    def from_row(cls, row: CriterionFigures) -> "CriterionReport":
        rate = row.corrected_pass_rate
        return cls(
            id=row.criterion.id,
            name=row.criterion.name,
            labels=row.agreement.labels,
            agreement=LabelShare.of(row.agreement.agreed),
            misses=LabelShare.of(row.agreement.misses),
            false_alarms=LabelShare.of(row.agreement.false_alarms),
            unsure=Share.of(row.unsure),
            judged_pass_rate=Share.of(row.judged_pass_rate),
            corrected_pass_rate=CorrectedRate(
                value=rate.value, interval=(rate.low, rate.high), too_few=row.labels_needed > 0
            )
            if rate
            else None,
            sample={"labelled": row.sampled, "skipped": row.skipped, "waiting": row.waiting},
        )


class ReportReply(BaseModel):
    judge: str
    criteria: list[CriterionReport]


@router.get("/agents/{agent_id}/review-queue", response=QueueReply, auth=READER)
def review_queue(
    request: HttpRequest,
    agent_id: str,
    reason: Reason | None = None,
    page_size: Annotated[int, Query(ge=1, le=100)] = 20,
    more: bool = False,
) -> QueueReply:
    """Returns the next results to label. Label them and ask again. `more` enlarges the random sample."""
    config = current_version(find_agent(agent_id).id).config
    sample.draw(agent_id, config, sample.MORE if more else 0)
    queue = ReviewQueue(agent_id, config)
    items = queue.first(page_size, reason)
    rows = ConversationSummary.objects.select_related("conversation", "current").in_bulk(
        i.conversation for i in items
    )
    listed = [
        QueueItem(
            interaction_id=row.conversation.external_id,
            evaluation_id=str(row.current.public_id),
            reason=item.reason,
            criterion=result,
        )
        for item in items
        if (row := rows.get(item.conversation)) and row.current
        for result in row.current.result.criteria_results
        if result.id == item.criterion
    ]
    return QueueReply(items=listed, waiting=queue.sizes())


@router.put(_LABEL, response=EvaluationReply)
def set_label(request: HttpRequest, agent_id: str, body: LabelBody) -> EvaluationReply:
    """Sets a label. `unknown` means "does not apply". Answers 409 if `evaluation_id` is not current."""
    conversation = find_conversation(find_agent(agent_id), body.interaction_id)
    author = key_author(request, body.author)
    summary = label_changes.set_label(
        conversation.pk, body.criterion_id, body.result, author, body.note, body.evaluation_id
    )
    note_conversation(request, conversation.pk)
    assert summary.current
    return EvaluationReply(evaluation=summary.evaluation(summary.current))


@router.delete(_LABEL, response={204: None})
def remove_label(request: HttpRequest, agent_id: str, target: Query[LabelTarget]) -> Status[None]:
    """Removes a label, so that the judge's answer counts again."""
    conversation = find_conversation(find_agent(agent_id), target.interaction_id)
    if not label_changes.remove_label(conversation.pk, target.criterion_id):
        raise Http404(f"The conversation {target.interaction_id!r} has no label for {target.criterion_id!r}.")
    note_conversation(request, conversation.pk)
    return Status(204, None)


@router.get("/agents/{agent_id}/judge-report", response=ReportReply, auth=READER)
def judge_report(request: HttpRequest, agent_id: str) -> ReportReply:
    """Compares the agent's judge with people's labels. Intervals are 95% confidence intervals."""
    found = report(find_agent(agent_id).id)
    return ReportReply(judge=found.judge, criteria=list(map(CriterionReport.from_row, found.rows)))
