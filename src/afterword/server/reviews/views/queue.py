"""The review queue: one result at a time."""

from typing import Annotated, Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from pydantic import BaseModel, Field, Json

from afterword.core.errors import parse
from afterword.core.text import Text
from afterword.server.accounts.access import person, requires
from afterword.server.accounts.models import Role
from afterword.server.agents.services import find_agent
from afterword.server.audit.recording import note_conversation, record_shown
from afterword.server.evaluations.models import Standing
from afterword.server.evaluations.views.bubbles import bubbles, criteria_with_quotes
from afterword.server.events.models import Event, EventName
from afterword.server.reviews import labelling, sample
from afterword.server.reviews.queue import Queue, Reason
from afterword.server.reviews.views.answer import REFUSALS, give
from afterword.server.rubrics.versions import current_version

Key = Annotated[int, Field(ge=0, lt=2**63)]


class Step(BaseModel):
    conversation: Key
    criterion: Text
    did: Text = ""  # In words.
    skipped: bool = False


class Trail(BaseModel):
    """What a person has done since they opened the queue. The page carries it, so that each can be undone."""

    steps: list[Step] = []


class Posted(BaseModel):
    trail: Json[Trail]
    conversation: Key = 0
    criterion: Text = ""


@requires(Role.VIEWER, to_change=Role.EDITOR)
def review(request: HttpRequest, agent_id: str) -> HttpResponse:
    agent = find_agent(agent_id)
    if not person(request).can_edit:
        return redirect("judge_report", agent.id)
    config = current_version(agent.id).config
    trail, undone, problem = Trail(), None, ""
    if request.method == "POST":
        try:
            posted = parse(Posted, request.POST.dict())
            trail = posted.trail
            undone = _act(request, posted)
            note_conversation(request, undone.conversation if undone else posted.conversation)
        except REFUSALS as error:
            problem = f"That was not saved. {error}"
    if request.method != "POST" or "more" in request.POST:
        sample.draw(agent.id, config, sample.MORE if "more" in request.POST else 0)

    only = next((reason for reason in Reason if reason == request.GET.get("only")), None)
    queue = Queue(agent.id, config)
    skipped = {(step.conversation, step.criterion) for step in trail.steps if step.skipped}
    items = [(item.conversation, item.criterion) for item in queue.first(len(skipped) + 1, only)]
    coming = [(undone.conversation, undone.criterion)] if undone else []
    coming += [item for item in items if item not in skipped]
    shown = next(filter(None, (_shown(request, agent.id, *item, trail) for item in coming)), {})
    context = {
        "agent": agent,
        "has_criteria": bool(config.criteria),
        "only": only,
        "sizes": queue.sizes(),
        "trail": trail.model_dump_json(exclude_defaults=True),
        "done": sum(not step.skipped for step in trail.steps),
        "skipped": len(skipped),
        "last": trail.steps[-1] if trail.steps else None,
        "problem": problem,
        "drew_more": "more" in request.POST,
    }
    return render(request, f"reviews/{'item' if request.method == 'POST' else 'queue'}.html", context | shown)


def _act(request: HttpRequest, posted: Posted) -> Step | None:
    """Returns the step that it has undone."""
    steps, step = posted.trail.steps, Step(conversation=posted.conversation, criterion=posted.criterion)
    if "undo" in request.POST and steps:
        step = steps.pop()
        if step.skipped:
            sample.set_skipped(step.conversation, step.criterion, False)
        else:
            labelling.remove_label(step.conversation, step.criterion)
        return step
    if "skip" in request.POST:
        sample.set_skipped(step.conversation, step.criterion, True)
        steps.append(step.model_copy(update={"did": "Skipped", "skipped": True}))
    elif "result" in request.POST:
        steps.append(
            step.model_copy(update={"did": f"Marked as {give(request, step.conversation).in_words}"})
        )
    return None


def _shown(
    request: HttpRequest, agent_id: str, conversation_id: int, criterion_id: str, trail: Trail
) -> dict[str, Any]:
    rows = Standing.objects.select_related("conversation", "current__rubric").filter(agent_id=agent_id)
    if not (standing := rows.filter(pk=conversation_id).first()) or not (run := standing.current):
        return {}
    answers = [answer for answer in run.result.criteria_results if answer.id == criterion_id]
    if not answers or not run.rubric:
        return {}
    if all(step.conversation != conversation_id for step in trail.steps):
        Event.of(EventName.DETAIL_VIEWED, agent_id, run=run.pk, user=person(request).pk).save()
    record_shown(request, conversation_id)
    result = run.result.model_copy(update={"criteria_results": answers})
    return {
        "conversation": standing.conversation,
        "same_conversation": bool(trail.steps) and trail.steps[-1].conversation == conversation_id,
        "run": run,
        "result": result,
        "criterion": answers[0],
        "rule": next(rule for rule in run.rubric.config.criteria if rule.id == criterion_id),
        "quotes": criteria_with_quotes(result)[0][1],
        "bubbles": bubbles(standing.conversation.messages(), result),
    }
