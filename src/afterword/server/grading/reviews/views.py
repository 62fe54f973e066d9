"""The pages where people label results, and the judge's report."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any

from django.contrib import messages
from django.core import signing
from django.core.exceptions import BadRequest
from django.db.models import F, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from pydantic import BaseModel, Field, Json, StringConstraints

from afterword.core.errors import InputError, parse
from afterword.core.text import Text, as_text, storable
from afterword.core.verdict import Outcome
from afterword.server.grading.evaluations import batches
from afterword.server.grading.evaluations.models import ConversationSummary
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.views.bubbles import bubbles, criteria_with_quotes
from afterword.server.grading.labels.digests import wording_of
from afterword.server.grading.labels.labelled import find_label, label_values, labelled_ids, labels_of
from afterword.server.grading.labels.models import MAX_NOTE, Label
from afterword.server.grading.reviews import label_changes, sample
from afterword.server.grading.reviews.queue import (
    QueueEntry,
    Reason,
    ReviewQueue,
    claim,
    claimed_by_others,
    first_goal,
    release_claim,
)
from afterword.server.grading.reviews.report import report
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.platform.accounts.access import person, requires
from afterword.server.platform.accounts.models import Role
from afterword.server.platform.audit.log import note_conversation, note_shown
from afterword.server.platform.events.models import Event, EventName
from afterword.server.platform.web.api import ConflictError
from afterword.server.platform.web.edits import Edit
from afterword.server.platform.web.forms import mark_unchanged
from afterword.server.platform.web.unsaved import VERSION_FIELD, not_saved
from afterword.server.setup.agents.services import find_agent
from afterword.server.setup.rubrics.versions import current_version

# A label that was posted from a conversation's page or from the review queue.

# These errors mean that the page is out of date, or that the request did not come from it.
REFUSALS = (ConflictError, Http404, InputError)


class LabelForm(BaseModel):
    criterion: Text
    evaluation: Text
    result: Outcome
    note: Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_NOTE), as_text] = ""


class StaleLabelError(ConflictError):
    def __init__(self, label: Label | None) -> None:
        if label:
            note = f" (“{label.note}”)" if label.note else ""
            super().__init__(f"{label.author} has marked this as {label.outcome.in_words} meanwhile{note}.")
        else:
            super().__init__("Someone has removed the label meanwhile.")


def change_label(
    data: Mapping[str, Any], conversation_id: int, criterion_id: str, write: Callable[[], object]
) -> Edit:
    """Call `write`, unless it would replace or remove a label that the page in `data` did not show."""
    conversation = Conversation.objects.filter(pk=conversation_id).first()
    edit = Edit(data, lambda: label_values(find_label(conversation_id, criterion_id)), conversation)
    if not edit.save(write):
        raise StaleLabelError(find_label(conversation_id, criterion_id))
    return edit


def save_posted_label(request: HttpRequest, conversation_id: int) -> tuple[Outcome, Edit]:
    answer, author = parse(LabelForm, request.POST.dict()), str(person(request))
    edit = change_label(
        request.POST,
        conversation_id,
        answer.criterion,
        lambda: label_changes.set_label(
            conversation_id, answer.criterion, answer.result, author, answer.note, answer.evaluation
        ),
    )
    return answer.result, edit


@requires(Role.EDITOR)
@require_POST
def save_label(request: HttpRequest, conversation_id: int) -> HttpResponse:
    """Set or remove a label from the detail page, and redirect back to that page."""
    try:
        if "remove" in request.POST:
            criterion = storable(request.POST.get("criterion", ""))
            change_label(
                request.POST,
                conversation_id,
                criterion,
                lambda: label_changes.remove_label(conversation_id, criterion),
            )
        else:
            save_posted_label(request, conversation_id)
    except REFUSALS as error:
        return not_saved(request, 409, "Your change to the label was not saved", str(error))
    return redirect(reverse("conversation", args=[conversation_id], query=request.GET))


# The review queue, which shows one result at a time.

Key = Annotated[int, Field(ge=0, lt=2**63)]


class ReviewAction(BaseModel):
    conversation: Key
    criterion: Text
    did: Text = ""  # What was done, as the page words it.
    skipped: bool = False
    version: Text = "{}"  # The version of the label that was given. Undo leaves a later label alone.
    replaced: Text = ""  # The replaced label, for Undo to restore. Signed, since it names an author.


class UndoHistory(BaseModel):
    """What the reviewer has done since opening the queue. The page carries it, for Undo."""

    steps: list[ReviewAction] = []


class ReviewForm(BaseModel):
    trail: Json[UndoHistory]
    conversation: Key = 0
    criterion: Text = ""
    note: Text = ""


@requires(Role.VIEWER, to_change=Role.EDITOR)
def review(request: HttpRequest, agent_id: str) -> HttpResponse:
    agent = find_agent(agent_id)
    if not person(request).can_edit:
        return redirect("judge_report", agent.id)
    config = current_version(agent.id).config
    trail, problem, note = UndoHistory(), "", ""
    again: ReviewAction | ReviewForm | None = None  # What to show in place of the queue's next item.
    if request.method == "POST":
        try:
            posted = parse(ReviewForm, request.POST.dict())
            trail = posted.trail
            again = _apply_action(request, posted)
            note_conversation(request, again.conversation if again else posted.conversation)
        except InputError as error:
            problem = f"That was not saved. {error}"
        except REFUSALS as error:
            again, note = posted, posted.note
            problem = _refusal(error, is_undo="undo" in request.POST)
    if problem:
        mark_unchanged(request)
    if request.method != "POST" or "more" in request.POST:
        sample.draw(agent.id, config, sample.MORE if "more" in request.POST else 0)

    only = next((reason for reason in Reason if reason == request.GET.get("only")), None)
    queue = ReviewQueue(agent.id, config)
    skipped = {(step.conversation, step.criterion) for step in trail.steps if step.skipped}
    taken = claimed_by_others(person(request), agent.id)
    shown = _shown(request, agent.id, again.conversation, again.criterion, trail) if again else {}
    is_shown_again = bool(shown)
    if shown:
        claim(person(request), shown["conversation"].pk)
    else:
        # Fetch enough to get past the conversations that others have claimed, or are claiming right now.
        items = queue.first(len(skipped) + (len(taken) + 1) * len(config.criteria) + 1, only)
        coming = [item for item in items if (item.conversation, item.criterion) not in skipped]
        shown = _first_unclaimed(request, agent.id, coming, trail)
    context = {
        "agent": agent,
        "has_criteria": bool(config.criteria),
        "only": only,
        "sizes": queue.sizes(),
        "goal": first_goal(agent.id, config),
        "trail": trail.model_dump_json(exclude_defaults=True),
        "done": sum(not step.skipped for step in trail.steps),
        "skipped": len(skipped),
        "last": trail.steps[-1] if trail.steps else None,
        "problem": problem,
        "note": note,
        "is_shown_again": is_shown_again,
        "others_are_reviewing": bool(taken),
        "drew_more": "more" in request.POST,
    }
    return render(request, f"reviews/{'item' if request.method == 'POST' else 'queue'}.html", context | shown)


def _apply_action(request: HttpRequest, posted: ReviewForm) -> ReviewAction | None:
    """Apply the posted undo, skip or label. After an undo, return the action that was undone."""
    steps = posted.trail.steps
    step = ReviewAction(conversation=posted.conversation, criterion=posted.criterion)
    if "undo" in request.POST and steps:
        step = steps.pop()
        if step.skipped:
            sample.set_skipped(step.conversation, step.criterion, False)
        else:
            change_label(
                {VERSION_FIELD: step.version}, step.conversation, step.criterion, lambda: _undo(step)
            )
        return step
    if "skip" in request.POST:
        sample.set_skipped(step.conversation, step.criterion, True)
        steps.append(step.model_copy(update={"did": "Skipped", "skipped": True}))
    elif "result" in request.POST:
        if old := find_label(step.conversation, step.criterion):
            step.replaced = signing.dumps([old.value, old.author, old.note], salt=_salt(step))
        result, edit = save_posted_label(request, step.conversation)
        step.did, step.version = f"Marked as {result.in_words}", edit.version
        steps.append(step)
    return None


def _undo(step: ReviewAction) -> None:
    if not step.replaced:
        label_changes.remove_label(step.conversation, step.criterion)
        return
    try:
        value, author, note = signing.loads(step.replaced, salt=_salt(step))
    except signing.BadSignature:
        raise BadRequest("The trail is not as the page sends it.") from None
    label_changes.set_label(step.conversation, step.criterion, Outcome(value), author, note)


def _salt(step: ReviewAction) -> str:
    return f"replaced label {step.conversation} {step.criterion}"


def _refusal(error: Exception, is_undo: bool) -> str:
    if is_undo:
        return f"That was not undone. {error}"
    advice = (
        " Answer again to put your label in its place, or skip." if isinstance(error, StaleLabelError) else ""
    )
    return f"That was not saved. {error}{advice}"


def _first_unclaimed(
    request: HttpRequest, agent_id: str, items: list[QueueEntry], trail: UndoHistory
) -> dict[str, Any]:
    for item in items:
        if claim(person(request), item.conversation) and (
            shown := _shown(request, agent_id, item.conversation, item.criterion, trail)
        ):
            return shown
    release_claim(person(request))
    return {}


def _shown(
    request: HttpRequest, agent_id: str, conversation_id: int, criterion_id: str, trail: UndoHistory
) -> dict[str, Any]:
    rows = ConversationSummary.objects.select_related("conversation", "current__rubric").filter(
        agent_id=agent_id
    )
    if not (summary := rows.filter(pk=conversation_id).first()) or not (run := summary.current):
        return {}
    answers = [answer for answer in run.result.criteria_results if answer.id == criterion_id]
    if not answers or not run.rubric or run.revision != summary.conversation.revision:
        return {}
    if all(step.conversation != conversation_id for step in trail.steps):
        Event.of(EventName.DETAIL_VIEWED, agent_id, run=run.pk, user=person(request).pk).save()
    note_shown(request, conversation_id)
    label = find_label(conversation_id, criterion_id)
    result = run.result.model_copy(update={"criteria_results": answers})
    return {
        "conversation": summary.conversation,
        "same_conversation": bool(trail.steps) and trail.steps[-1].conversation == conversation_id,
        "run": run,
        "edit": Edit.showing(label_values(label)),
        "label": label,
        "result": result,
        "criterion": answers[0],
        "rule": next(rule for rule in run.rubric.config.criteria if rule.id == criterion_id),
        "quotes": criteria_with_quotes(result)[0][1],
        "bubbles": bubbles(summary.conversation.messages(), result),
    }


# The judge's report.

DISAGREEMENTS_SHOWN = 20


@requires(Role.VIEWER)
def judge_report(request: HttpRequest, agent_id: str) -> HttpResponse:
    agent = find_agent(agent_id)
    found = report(agent.id)
    names = {row.criterion.id: row.criterion.name for row in found.rows}
    config = current_version(agent.id).config
    labels = labels_of(agent.id, config).filter(criterion_id__in=names)
    only_one_failed = Q(value=Outcome.FAILURE) ^ Q(judged=Outcome.FAILURE)
    wrong = labels.filter(only_one_failed, comparable=True, judge=found.judge, unsure=False)
    latest = wrong.select_related("conversation").order_by("-labelled_at")[:DISAGREEMENTS_SHOWN]
    disagreements = [(names[label.criterion_id], label) for label in latest]
    # Release 0.1.0 stored scores without the features that the embedded judge now learns from.
    scored = labels.filter(judge=found.judge, score__has_key="scale", revision=F("conversation__revision"))
    context: dict[str, Any] = {"agent": agent, "report": found, "disagreements": disagreements}
    context["goal"] = first_goal(agent.id, config)
    context["outdated_scores"] = scored.exclude(score__has_key="features").count()
    return render(request, "reviews/report.html", context)


@requires(Role.EDITOR)
@require_POST
def keep_labels(request: HttpRequest, agent_id: str) -> HttpResponse:
    for criterion in current_version(find_agent(agent_id).id).config.criteria:
        if (wording := wording_of(criterion)) == request.POST.get("wording"):
            label_changes.carry_over(agent_id, criterion.id, wording)
            messages.success(request, f"The labels of “{criterion.name}” count for its present wording.")
    return redirect("judge_report", agent_id)


@requires(Role.EDITOR)
@require_POST
def evaluate_labelled(request: HttpRequest, agent_id: str) -> HttpResponse:
    """Draft a batch of the labelled conversations, and show its cost."""
    ids = labelled_ids(agent_id, current_version(find_agent(agent_id).id).config)
    return redirect("batch", batches.draft(Filter(agent=agent_id, ids=ids)).pk)
