"""One conversation, beside its evaluation."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from pydantic import BaseModel, NonNegativeInt

from afterword.core.errors import InputError, parse
from afterword.core.evaluation import Result
from afterword.server.grading.evaluations import summaries
from afterword.server.grading.evaluations.corrections import wordings_of
from afterword.server.grading.evaluations.estimate import estimate
from afterword.server.grading.evaluations.models import MADE_UP, ConversationSummary, State
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.queueing import queue_requested
from afterword.server.grading.evaluations.views.bubbles import Gap, bubbles, evidence_of
from afterword.server.grading.evaluations.views.findings import STEPS, findings_of
from afterword.server.grading.evaluations.views.lists import neighbours_of
from afterword.server.grading.evaluations.views.record import record_of
from afterword.server.grading.labels.models import Label
from afterword.server.ingest.conversations import erasure
from afterword.server.platform.accounts.access import person, requires
from afterword.server.platform.accounts.models import Role
from afterword.server.platform.events.models import Event, EventName
from afterword.server.platform.web.forms import mark_unchanged
from afterword.server.platform.web.live import render_live
from afterword.server.setup.rubrics.versions import current_version

RUNS_SHOWN = 10
PREVIEW_MESSAGES = 12


@requires(Role.VIEWER)
def detail(request: HttpRequest, conversation_id: int) -> HttpResponse:
    summary = _find(conversation_id)
    conversation, run, rubric = summary.conversation, summary.current, current_version(summary.agent_id)
    # Count a poll as a view only if it brings the first result to someone who is waiting for it.
    if "HX-Request" not in request.headers or request.headers.get("X-Awaits-Result") == "true":
        _count_view(request, summary)
    transcript, lapsed, result = conversation.messages(), _lapsed_labels(summary), _checked(summary)
    context = _about(summary) | {
        "settled": summary.state != State.WAITING,
        "steps": STEPS,
        "evidence": evidence_of(result),
        "findings": result and findings_of(result, (label.criterion_id for label, _ in lapsed)),
        "bubbles": bubbles(transcript, result),
        "can_label": person(request).can_edit
        and run
        and run.revision == conversation.revision
        and wordings_of(run),
        "lapsed": lapsed,
        "made_up": run and run.model_name == MADE_UP,
        "rubric": rubric,
        "record": record_of(conversation.metadata, transcript),
        "other_tags": [tag.name for tag in rubric.config.tags if tag.name not in summary.tags],
        "runs": conversation.runs.select_related("rubric").order_by("-pk")[:RUNS_SHOWN],
        "cost": estimate(Filter(ids=[summary.pk])),
        "from_chats": request.GET.get("list") == "chats",
        **neighbours_of(request, summary),
    }
    return render_live(request, "evaluations/detail.html", "evaluations/detail_live.html", context)


@requires(Role.VIEWER)
def preview(request: HttpRequest, conversation_id: int) -> HttpResponse:
    """Render the panel beside a list: the grade, what went wrong, and the messages around it."""
    summary = _find(conversation_id)
    _count_view(request, summary)
    result = _checked(summary)
    context = _about(summary) | {
        "findings": result and findings_of(result),
        "bubbles": bubbles(summary.conversation.messages(), result, limit=PREVIEW_MESSAGES),
    }
    return render(request, "evaluations/preview.html", context)


class GapQuery(BaseModel):
    first: NonNegativeInt
    end: NonNegativeInt
    at: NonNegativeInt
    criterion: str = ""  # The review queue marks only this criterion's quotes.


@requires(Role.VIEWER)
def more_messages(request: HttpRequest, conversation_id: int) -> HttpResponse:
    """Render messages that a transcript left out, to take the place of their gap."""
    summary = _find(conversation_id)
    conversation, result = summary.conversation, _checked(summary)
    if "replaced" in request.GET:
        return render(request, "evaluations/replaced.html", {"replaced": conversation.replaced_messages()})
    try:
        query = parse(GapQuery, request.GET.dict())
    except InputError as error:
        raise BadRequest(str(error)) from None
    if query.criterion and summary.current:
        answers = [c for c in summary.current.result.criteria_results if c.id == query.criterion]
        result = summary.current.result.model_copy(update={"criteria_results": answers})
    items = bubbles(conversation.messages(), result, Gap(query.first, query.end, query.at))
    context = {"conversation": conversation, "bubbles": items, "criterion": {"id": query.criterion}}
    return render(request, "evaluations/messages.html", context)


@requires(Role.EDITOR)
@require_POST
def evaluate(request: HttpRequest, conversation_id: int) -> HttpResponse:
    with transaction.atomic():
        queue_requested([_find(conversation_id).pk])
    return _back(request, conversation_id)


@requires(Role.EDITOR)
@require_POST
def edit_tags(request: HttpRequest, conversation_id: int) -> HttpResponse:
    summary = _find(conversation_id)
    vocabulary = [tag.name for tag in current_version(summary.agent_id).config.tags]
    if (tag := request.POST.get("remove", "")) in summary.tags:
        summaries.edit_tag(summary.pk, tag, applies=False)
    elif (tag := request.POST.get("add", "")) in vocabulary:
        summaries.edit_tag(summary.pk, tag, applies=True)
    else:
        mark_unchanged(request)
    return _back(request, conversation_id)


@require_POST
def erase(request: HttpRequest, conversation_id: int) -> HttpResponse:
    erasure.erase(_find(conversation_id).conversation)
    messages.success(request, "The conversation and its evaluations are erased.")
    return redirect("chats")


def _find(conversation_id: int) -> ConversationSummary:
    # Look up `conversation__id`: unlike `pk`, it accepts a number too large for the database.
    rows = ConversationSummary.objects.select_related("conversation", "agent")
    return get_object_or_404(rows, conversation__id=conversation_id)


def _about(summary: ConversationSummary) -> dict[str, Any]:
    """Build the context that the page and the preview share."""
    run, result = summary.current, summary.result
    return {
        "summary": summary,
        "conversation": summary.conversation,
        "run": run,
        "result": result,
        "sources": {c.id: c.source for c in run.rubric.config.criteria} if run and run.rubric else {},
    }


def _checked(summary: ConversationSummary) -> Result | None:
    """Return the evaluation or, of a conversation that has none, whatever code found without a judge."""
    return summary.result or (summary.latest.result if summary.latest else None)


def _count_view(request: HttpRequest, summary: ConversationSummary) -> None:
    if run := summary.current:
        Event.of(EventName.DETAIL_VIEWED, summary.agent_id, run=run.pk, user=person(request).pk).save()


def _lapsed_labels(summary: ConversationSummary) -> list[tuple[Label, str]]:
    """Return the labels that no longer apply to the current evaluation, each with the reason."""
    if not (run := summary.current) or not (result := summary.result):
        return []
    wordings = wordings_of(run)
    unlabelled = [c.id for c in result.criteria_results if not c.review and c.id in wordings]
    return [
        (
            label,
            "the conversation changed" if label.is_for(wordings[label.criterion_id]) else "it was reworded",
        )
        for label in summary.conversation.labels.filter(criterion_id__in=unlabelled)
    ]


def _back(request: HttpRequest, conversation_id: int) -> HttpResponse:
    return redirect(reverse("conversation", args=[conversation_id], query=request.GET))
