"""The pages of reflections and their proposals."""

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from afterword.core.errors import InputError, parse
from afterword.core.golden.result import Replay
from afterword.core.proposal import ProposalKind, ProposedChange
from afterword.judge.reflection.notebook import EvidenceStatus, ReflectionStep
from afterword.server.improvement.goldens import targets
from afterword.server.improvement.reflections import findings, review, runs, verification
from afterword.server.improvement.reflections.before_after import comparison_for
from afterword.server.improvement.reflections.findings import PatternFinding
from afterword.server.improvement.reflections.models import Case, Every, Proposal, ProposalStatus, Reflection
from afterword.server.improvement.reflections.runs import MAX_PER_SELECTION, GatherCounts
from afterword.server.improvement.reflections.verification import VerificationSummary
from afterword.server.monitoring.issues.triage import find_issue
from afterword.server.platform.accounts.access import person, requires
from afterword.server.platform.accounts.models import Role
from afterword.server.platform.audit.log import note
from afterword.server.platform.tasks.heartbeat import activities
from afterword.server.platform.web.api import ConflictError
from afterword.server.platform.web.edits import Edit, Values
from afterword.server.platform.web.forms import (
    LinesField,
    mark_unchanged,
    number,
    posted,
    refuse,
    render_form,
    unix_lines,
)
from afterword.server.platform.web.live import render_live
from afterword.server.platform.web.paging import page_of
from afterword.server.platform.web.unsaved import not_saved
from afterword.server.setup.agents.diff import changes_between
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.agents.services import find_agent
from afterword.server.setup.rubrics.versions import current_version

# The queue of proposals, an agent's reflections, and one reflection's progress.

LATEST_REFLECTIONS = 10
STEPS = {
    ReflectionStep.GATHER: "Collect failures",
    ReflectionStep.MINE: "Find patterns",
    ReflectionStep.VALIDATE: "Confirm with quotes",
    ReflectionStep.CHECK: "Read the instructions",
    ReflectionStep.PROPOSE: "Propose fixes",
}


@requires(Role.VIEWER)
def overview(request: HttpRequest) -> HttpResponse:
    pending = Proposal.objects.filter(status=ProposalStatus.PENDING)
    waiting = dict(pending.values_list("agent").annotate(Count("pk")))
    rows = sorted(
        ((agent, waiting.get(agent.id, 0)) for agent in Agent.objects.all()), key=lambda row: not row[1]
    )
    return render(request, "reflections/overview.html", {"rows": rows})


@requires(Role.VIEWER, to_change=Role.EDITOR)
def agent_reflections(request: HttpRequest, agent_id: str) -> HttpResponse:
    agent = find_agent(agent_id)
    edit = Edit(posted(request), lambda: {"schedule": runs.schedule_of(agent.id)})
    if request.method == "POST":
        if (every := request.POST.get("every", "")) in Every.values:
            if not edit.save(lambda: runs.set_schedule(agent, Every(every))):
                return edit.refusal(request)
            messages.success(request, "The schedule is saved.")
        return redirect("agent_reflections", agent.id)
    status = (
        show if (show := request.GET.get("show", "")) in ProposalStatus.values else ProposalStatus.PENDING
    )
    numbers = dict(Proposal.objects.filter(agent=agent).values_list("status").annotate(Count("pk")))
    page = page_of(request, review.proposals(agent).filter(status=status).order_by("-pk"))
    covered = findings.covered(agent)
    context = {
        "agent": agent,
        "status": status,
        "tabs": [(each, numbers.get(each, 0)) for each in ProposalStatus],
        "page": page,
        "rows": [(proposal, PatternFinding(proposal.pattern)) for proposal in page],
        "ignored": [finding for finding in covered if finding.despite_instruction],
        "covered": [finding for finding in covered if not finding.despite_instruction],
        "reflections": Reflection.objects.filter(agent=agent).order_by("-pk")[:LATEST_REFLECTIONS],
        "every": edit.stored["schedule"],
        "edit": edit,
        "schedules": Every.choices,
        "is_evaluated": current_version(agent.id).config.enabled,
        "has_instructions": bool(agent.version.prompt),
    }
    return render(request, "reflections/agent.html", context)


@requires(Role.EDITOR)
@require_POST
def start_reflection(request: HttpRequest, agent_id: str) -> HttpResponse:
    issue = find_issue(number(request.POST, "issue"), agent_id) if "issue" in request.POST else None
    started = runs.start_on_request(find_agent(agent_id), str(person(request)), issue)
    return redirect("reflection", agent_id, started.pk)


@requires(Role.EDITOR)
@require_POST
def propose_anyway(request: HttpRequest, agent_id: str, finding_id: int) -> HttpResponse:
    started = review.propose_anyway(find_agent(agent_id), finding_id, str(person(request)))
    return redirect("reflection", agent_id, started.pk)


@requires(Role.VIEWER)
def show_reflection(request: HttpRequest, agent_id: str, reflection_id: int) -> HttpResponse:
    agent = find_agent(agent_id)
    found = get_object_or_404(Reflection, agent=agent, pk=reflection_id)
    readings = dict(found.evidence.values_list("reading").annotate(Count("pk")))
    context = {
        "agent": agent,
        "reflection": found,
        "steps": STEPS.items(),
        "gathered": found.gathered and GatherCounts(**found.gathered),
        "max_per_selection": MAX_PER_SELECTION,
        "unread": readings.get(EvidenceStatus.UNREAD, 0),
        "unclear": readings.get(EvidenceStatus.UNCLEAR, 0),
        "findings": findings.of_reflection(found),
        "settled": bool(found.finished_at),
        "activities": [] if found.finished_at else activities(),
    }
    return render_live(request, "reflections/reflection.html", "reflections/reflection_live.html", context)


# One proposal: its change, its verification, and the decision on it.


class EditForm(forms.Form):
    title = forms.CharField(max_length=review.MAX_TITLE)
    when = forms.CharField(label="When to use the skill", max_length=review.MAX_TEXT, required=False)
    text = LinesField(8, label="What the agent will be told", max_length=review.MAX_TEXT)
    replaces = forms.TypedChoiceField(
        label="The passage that it was written for",
        choices=[(False, "Keep it, and add this after it"), (True, "Replace it with this")],
        coerce=lambda value: value == "True",
    )

    def __init__(self, request: HttpRequest, change: ProposedChange) -> None:
        super().__init__(posted(request), initial=dict(change))
        if change.kind is not ProposalKind.NEW_SKILL:
            del self.fields["when"]
        if change.beside:
            self.fields["replaces"].help_text = f"“{change.beside.text}”"
        else:
            del self.fields["replaces"]


@requires(Role.VIEWER)
def show_proposal(request: HttpRequest, agent_id: str, proposal_id: int) -> HttpResponse:
    agent = find_agent(agent_id)
    proposal = review.find_proposal(agent, proposal_id)
    old, new = review.sides(proposal)
    finding, summary = PatternFinding(proposal.pattern), VerificationSummary.of(proposal.pk)
    is_pending = proposal.status == ProposalStatus.PENDING
    context = {
        "agent": agent,
        "proposal": proposal,
        "change": proposal.change,
        "is_pending": is_pending,
        "finding": finding,
        "old": old,
        "changes": changes_between(old, new) if new else None,
        "diff_id": review.diff_id_of(old, proposal.change),
        "cautions": list(review.cautions_for(proposal, finding, old)) if is_pending else [],
        "summary": summary,
        "obstacle": verification.obstacle(agent),
        "cost": verification.Cost.of(agent, finding),
        "comparison": comparison_for(proposal),
        "target_has_instructions": bool(targets.own_instructions(agent.id)),
        "settled": not (summary and summary.is_running),
    }
    return render_live(request, "reflections/proposal.html", "reflections/verification.html", context)


_AUDITED_AS = {
    "accept": "Accepted a proposal",
    "reject": "Rejected a proposal",
    "reopen": "Reopened a proposal",
    "verify": "Asked for a proposal to be verified",
    "add_tests": "Made tests from a proposal",
}


@requires(Role.EDITOR)
@require_POST
def act_on_proposal(request: HttpRequest, agent_id: str, proposal_id: int) -> HttpResponse:
    proposal = review.find_proposal(find_agent(agent_id), proposal_id)
    try:
        said = _act(request, proposal, str(person(request)))
        if action := _AUDITED_AS.get(request.POST.get("action", "")):
            note(request, action=action)
        else:
            mark_unchanged(request)
        if not said:
            return redirect(reverse("proposal", args=[agent_id, proposal_id], fragment="verification"))
        messages.success(request, said)
    except (ConflictError, InputError) as error:
        problem = f"{str(error).replace('reason:', 'The reason').rstrip('.')}."
        if request.POST.get("reason", "").strip():
            return not_saved(request, 409, "Nothing was changed", problem)
        refuse(request, f"Nothing was changed. {problem}")
    return redirect("proposal", agent_id, proposal_id)


def _act(request: HttpRequest, proposal: Proposal, by: str) -> str:
    match request.POST.get("action"):
        case "accept":
            made = review.accept(proposal, by, request.POST.get("diff_id", "")).made
            return f"Accepted. The agent's new version is {made and made.label}."
        case "reject":
            reason = unix_lines(request.POST.get("reason", ""))
            review.reject(proposal, by, parse(review.Rejection, {"reason": reason}))
            return "Rejected. No other fix will be proposed for this problem."
        case "reopen":
            review.reopen(proposal)
            return "The proposal is back under “To review”."
        case "verify":
            verification.start(proposal, by)
        case "add_tests":
            added = verification.add_to_tests(proposal, by)
            return f"Test cases added: {added}. They have the tag “{verification.TAG}”."
    return ""


@requires(Role.EDITOR)
def edit_proposal(request: HttpRequest, agent_id: str, proposal_id: int) -> HttpResponse:
    proposal = review.find_proposal(agent := find_agent(agent_id), proposal_id)
    edit = Edit(posted(request), lambda: _editable(review.find_proposal(agent, proposal_id)), agent)
    proposal.refresh_from_db()
    form = EditForm(request, proposal.change)
    if form.is_valid():
        try:
            if edit.save(
                lambda: review.edit(proposal, str(person(request)), review.Edit(**form.cleaned_data))
            ):
                return redirect("proposal", agent.id, proposal.pk)
        except (ConflictError, InputError) as error:
            form.add_error(None, str(error))
    context = {
        "agent": agent,
        "proposal": proposal,
        "form": form,
        "edit": edit,
        "is_outdated": not review.sides(proposal)[1],
    }
    return render_form(request, "reflections/edit.html", context)


def _editable(proposal: Proposal) -> Values:
    return {name: getattr(proposal.change, name) for name in EditForm.base_fields}


@requires(Role.VIEWER)
def show_case(request: HttpRequest, agent_id: str, proposal_id: int, case_id: int) -> HttpResponse:
    proposal = review.find_proposal(agent := find_agent(agent_id), proposal_id)
    found = get_object_or_404(Case, verification__proposal=proposal, pk=case_id)
    played = {"The old version": found.before_replay, "The proposed version": found.after_replay}
    sides = [
        (name, data and Replay.model_validate_json(data), rate)
        for (name, data), rate in zip(played.items(), found.repeats.rates, strict=True)
    ]
    context = {"agent": agent, "proposal": proposal, "case": found, "sides": sides}
    return render(request, "reflections/case.html", context)
