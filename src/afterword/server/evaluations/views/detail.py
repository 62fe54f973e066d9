"""One conversation, beside its evaluation."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from afterword.server.accounts.access import person, requires
from afterword.server.accounts.models import Role
from afterword.server.conversations import services
from afterword.server.evaluations import standings
from afterword.server.evaluations.estimate import estimate
from afterword.server.evaluations.filters import Filter, Position
from afterword.server.evaluations.models import Standing, State
from afterword.server.evaluations.queueing import queue_requested
from afterword.server.evaluations.views.bubbles import bubbles, criteria_with_quotes
from afterword.server.evaluations.views.filter_form import FilterForm
from afterword.server.events.models import Event, EventName
from afterword.server.rubrics.versions import current_version
from afterword.server.web.live import render_live

RUNS_SHOWN = 10


@requires(Role.VIEWER)
def detail(request: HttpRequest, conversation_id: int) -> HttpResponse:
    standing = get_object_or_404(Standing.objects.select_related("conversation", "agent"), pk=conversation_id)
    conversation, run, rubric = standing.conversation, standing.current, current_version(standing.agent_id)
    if run and "HX-Request" not in request.headers:
        Event.of(EventName.DETAIL_VIEWED, standing.agent_id, run=run.pk, user=person(request).pk).save()
    from_chats = request.GET.get("list") == "chats"
    listed, here = FilterForm(request.GET).selection(has_run=not from_chats).rows(), Position.of(standing)
    context = {
        "standing": standing,
        "conversation": conversation,
        "settled": standing.state != State.WAITING,
        "run": run,
        "result": run and run.result,
        "criteria": criteria_with_quotes(run.result) if run else [],
        "bubbles": bubbles(conversation.messages(), run.result if run else None),
        "rubric": rubric,
        "metadata": list(conversation.metadata.items()),
        "other_tags": [tag.name for tag in rubric.config.tags if tag.name not in standing.tags],
        "runs": conversation.runs.select_related("rubric").order_by("-pk")[:RUNS_SHOWN],
        "cost": estimate(Filter(ids=[standing.pk])),
        "from_chats": from_chats,
        "previous": here.newer(listed).values_list("pk", flat=True).first(),
        "next": here.older(listed).values_list("pk", flat=True).first(),
    }
    return render_live(request, "evaluations/detail.html", "evaluations/detail_live.html", context)


@requires(Role.EDITOR)
@require_POST
def evaluate(request: HttpRequest, conversation_id: int) -> HttpResponse:
    with transaction.atomic():
        queue_requested([get_object_or_404(Standing, pk=conversation_id).pk])
    return _back(request, conversation_id)


@requires(Role.EDITOR)
@require_POST
def edit_tags(request: HttpRequest, conversation_id: int) -> HttpResponse:
    standing = get_object_or_404(Standing, pk=conversation_id)
    vocabulary = [tag.name for tag in current_version(standing.agent_id).config.tags]
    if (tag := request.POST.get("remove", "")) in standing.tags:
        standings.edit_tag(standing.pk, tag, applies=False)
    elif (tag := request.POST.get("add", "")) in vocabulary:
        standings.edit_tag(standing.pk, tag, applies=True)
    return _back(request, conversation_id)


@require_POST
def erase(request: HttpRequest, conversation_id: int) -> HttpResponse:
    services.erase(get_object_or_404(Standing, pk=conversation_id).conversation)
    messages.success(request, "The conversation and its evaluations are erased.")
    return redirect("chats")


def _back(request: HttpRequest, conversation_id: int) -> HttpResponse:
    return redirect(reverse("conversation", args=[conversation_id], query=request.GET))
