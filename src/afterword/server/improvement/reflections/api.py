"""The API's routes for reflections, proposals and verifications, and the forms of their replies."""

import difflib
from datetime import datetime
from typing import Literal

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Status
from pydantic import BaseModel, ConfigDict, Field

from afterword.core.errors import parse
from afterword.core.proposal import ProposalKind
from afterword.core.statistics.difference import Interval
from afterword.core.statistics.difference_verdict import Verdict
from afterword.server.improvement.comparisons.api import ComparisonOut
from afterword.server.improvement.reflections import findings, models, review, runs, verification
from afterword.server.improvement.reflections.before_after import comparison_for
from afterword.server.improvement.reflections.findings import OUTCOMES, PatternFinding
from afterword.server.improvement.reflections.models import (
    Effect,
    Every,
    Group,
    Proposal,
    Reflection,
    Trigger,
)
from afterword.server.improvement.reflections.runs import GatherCounts
from afterword.server.improvement.reflections.verification import VerificationSummary
from afterword.server.platform.accounts.key_auth import READER, key_author
from afterword.server.platform.web.api import documented_body, json_object
from afterword.server.platform.web.environment import public_url
from afterword.server.platform.web.paging import Paging
from afterword.server.setup.agents.diff import changed_parts
from afterword.server.setup.agents.models import AgentVersion
from afterword.server.setup.agents.services import find_agent


class Affected(BaseModel):
    confirmed: int = Field(description="Conversations in which the pattern was found.")
    refuted: int = Field(description="Suspected, checked, and not found.")
    estimated_more: int = Field(description="Among gathered conversations that were left out of the sample.")
    undercounted: bool = Field(description="The agent had more trouble than a reflection gathers.")

    @classmethod
    def of(cls, finding: PatternFinding) -> "Affected":
        return cls(
            confirmed=finding.confirmed,
            refuted=finding.refuted,
            estimated_more=finding.estimated,
            undercounted=finding.is_undercounted,
        )


class FindingOut(BaseModel):
    id: int
    cause: str
    outcome: str = Field(description=f"One of: {', '.join(OUTCOMES)}.")
    affected: Affected
    covered_by: str | None
    despite_instruction: int = Field(description="Conversations whose version had the `covered_by` passage.")
    proposal_id: int | None

    @classmethod
    def of(cls, finding: PatternFinding) -> "FindingOut":
        pattern = finding.row.pattern
        return cls(
            id=finding.row.pk,
            cause=pattern.cause,
            outcome=finding.outcome,
            affected=Affected.of(finding),
            covered_by=pattern.passage.text if pattern.passage and finding.outcome == "covered" else None,
            despite_instruction=finding.despite_instruction,
            proposal_id=finding.proposal.pk if finding.proposal else None,
        )


class ReflectionOut(BaseModel, from_attributes=True):
    id: int
    status: Literal["waiting", "running", "completed", "stopped"]
    step: int = Field(description="1 to 5; 0 while it waits.")
    trigger: Trigger
    started_by: str
    problem: str
    gathered: GatherCounts
    questions: int
    credits: int
    created_at: datetime
    finished_at: datetime | None


class Citation(BaseModel):
    conversation_id: str
    message: int
    quote: str
    held_out: bool = Field(description="The proposal was not written from it.")
    url: str


class ProposalOut(BaseModel):
    id: int
    status: models.ProposalStatus
    kind: ProposalKind
    title: str
    text: str
    when: str
    tool: str
    cause: str
    affected: Affected
    citations: list[Citation]
    cautions: list[str]
    base_version: str
    diff: str | None = Field(
        description="Unified. Null if the agent has changed so that it no longer applies."
    )
    diff_id: str = Field(description="Send it when accepting, to accept only this diff.")
    version: str | None = Field(description="The version that accepting it made.")
    in_use: bool = Field(description="It was accepted, and the agent's current version still has its words.")
    edited_by: str
    decided_by: str
    decided_at: datetime | None
    reason: str
    created_at: datetime
    url: str

    @classmethod
    def of(cls, proposal: Proposal) -> "ProposalOut":
        finding, (old, new) = PatternFinding(proposal.pattern), review.sides(proposal)
        citations = [
            Citation(
                **dict(quote),
                conversation_id=row.conversation.external_id,
                held_out=not row.evidence.used,
                url=f"{public_url('conversation', row.conversation_id)}#message-{quote.message}",
            )
            for row in finding.citations
            if (quote := row.evidence.quote)
        ]
        own = {
            "cause": proposal.pattern.pattern.cause,
            "affected": Affected.of(finding),
            "citations": citations,
            "cautions": list(review.cautions_for(proposal, finding, old)),
            "base_version": old.label,
            "diff": new and _unified(old, new),
            "diff_id": review.diff_id_of(old, proposal.change),
            "version": proposal.made and proposal.made.label,
            "in_use": proposal.in_use,
            "url": public_url("proposal", proposal.agent_id, proposal.pk),
        }
        return cls.model_validate(vars(proposal) | dict(proposal.change) | own)


class CaseOut(BaseModel):
    name: str
    group: Group
    before: str = Field(
        description="FAIL if any replay failed; else PASS, SKIPPED or ERROR; empty until played."
    )
    after: str
    before_passes: list[bool | None] = Field(description="Whether each replay passed; null if undecided.")
    after_passes: list[bool | None]
    effect: Effect


class VerificationOut(BaseModel):
    status: Literal["running", "completed"]
    summary: str
    base_version: str
    counts: dict[Effect, int]
    verdict: Verdict | None = Field(description="Paired, on the held-out conversations and the suite.")
    interval: Interval | None
    left_out: int
    credits: int
    cases: list[CaseOut]

    @classmethod
    def of(cls, summary: VerificationSummary) -> "VerificationOut":
        whole, effects, is_running = summary.verification, summary.effects, summary.is_running
        return cls(
            status="running" if is_running else "completed",
            summary=summary.sentence,
            base_version=whole.base.label,
            counts={effect: effects[effect] for effect in Effect},
            verdict=None if is_running else summary.paired.verdict,
            interval=None if is_running else summary.paired.interval,
            left_out=whole.left_out,
            credits=whole.credits,
            cases=[CaseOut.model_validate(case, from_attributes=True) for case in summary.cases],
        )


def _unified(old: AgentVersion, new: AgentVersion) -> str:
    return "\n".join(
        line
        for subject, _, was, now in changed_parts(old, new)
        for line in difflib.unified_diff(
            was.splitlines(), (now or " ").splitlines(), subject, subject, lineterm=""
        )
    )


router = Router(tags=["Reflections"])

_PROPOSAL = "/agents/{agent_id}/proposals/{int:proposal_id}"


class ReflectionReply(BaseModel):
    reflection: ReflectionOut
    findings: list[FindingOut]

    @classmethod
    def of(cls, reflection: Reflection) -> "ReflectionReply":
        found = list(map(FindingOut.of, findings.of_reflection(reflection)))
        return cls(reflection=ReflectionOut.model_validate(reflection), findings=found)


class ReflectionList(BaseModel):
    reflections: list[ReflectionOut]
    next_cursor: str | None


class ReflectionSchedule(BaseModel):
    every: Every


class ProposalQuery(Paging):
    status: models.ProposalStatus | None = None


class ProposalList(BaseModel):
    proposals: list[ProposalOut]
    next_cursor: str | None


class ProposalReply(BaseModel):
    proposal: ProposalOut
    verification: VerificationOut | None
    comparison: ComparisonOut | None

    @classmethod
    def of(cls, proposal: Proposal) -> "ProposalReply":
        summary, comparison = VerificationSummary.of(proposal.pk), comparison_for(proposal)
        return cls(
            proposal=ProposalOut.of(proposal),
            verification=VerificationOut.of(summary) if summary else None,
            comparison=ComparisonOut.of(comparison) if comparison else None,
        )


class Acceptance(BaseModel):
    model_config = ConfigDict(extra="forbid")

    diff_id: str | None = None


class TestsAdded(BaseModel):
    added: int


def _proposal(agent_id: str, proposal_id: int) -> Proposal:
    return review.find_proposal(find_agent(agent_id), proposal_id)


@router.post("/agents/{agent_id}/reflections", response={202: ReflectionReply})
def start_reflection(request: HttpRequest, agent_id: str) -> Status[ReflectionReply]:
    """Starts a reflection, or returns the one that is already under way."""
    return Status(202, ReflectionReply.of(runs.start_on_request(find_agent(agent_id), key_author(request))))


@router.get("/agents/{agent_id}/reflections", response=ReflectionList, auth=READER)
def list_reflections(request: HttpRequest, agent_id: str, query: Query[Paging]) -> ReflectionList:
    """Lists the agent's reflections, newest first."""
    rows, cursor = query.of(Reflection.objects.filter(agent=find_agent(agent_id)), newest_first=True)
    return ReflectionList(reflections=list(map(ReflectionOut.model_validate, rows)), next_cursor=cursor)


@router.get("/agents/{agent_id}/reflections/{int:reflection_id}", response=ReflectionReply, auth=READER)
def get_reflection(request: HttpRequest, agent_id: str, reflection_id: int) -> ReflectionReply:
    """Returns a reflection, with the patterns that it found in the agent's failures."""
    return ReflectionReply.of(get_object_or_404(Reflection, agent=find_agent(agent_id), pk=reflection_id))


@router.get("/agents/{agent_id}/reflection-schedule", response=ReflectionSchedule, auth=READER)
def get_reflection_schedule(request: HttpRequest, agent_id: str) -> ReflectionSchedule:
    """Returns how often a reflection starts by itself."""
    return ReflectionSchedule(every=runs.schedule_of(find_agent(agent_id).id))


@router.put("/agents/{agent_id}/reflection-schedule", response=ReflectionSchedule)
def set_reflection_schedule(
    request: HttpRequest, agent_id: str, body: ReflectionSchedule
) -> ReflectionSchedule:
    """Sets how often a reflection starts by itself."""
    runs.set_schedule(find_agent(agent_id), body.every)
    return body


@router.post("/agents/{agent_id}/findings/{int:finding_id}/propose", response={202: ReflectionReply})
def propose_anyway(request: HttpRequest, agent_id: str, finding_id: int) -> Status[ReflectionReply]:
    """Asks for a proposal for a pattern even though the instructions already cover it."""
    started = review.propose_anyway(find_agent(agent_id), finding_id, key_author(request))
    return Status(202, ReflectionReply.of(started))


@router.get("/agents/{agent_id}/proposals", response=ProposalList, auth=READER)
def list_proposals(request: HttpRequest, agent_id: str, query: Query[ProposalQuery]) -> ProposalList:
    """Lists the proposed changes to the agent, newest first, or only those with a `status`."""
    rows = review.proposals(find_agent(agent_id))
    page, cursor = query.of(rows.filter(status=query.status) if query.status else rows, newest_first=True)
    return ProposalList(proposals=list(map(ProposalOut.of, page)), next_cursor=cursor)


@router.get(_PROPOSAL, response=ProposalReply, auth=READER)
def get_proposal(request: HttpRequest, agent_id: str, proposal_id: int) -> ProposalReply:
    """Returns the proposal and its verification. Once it is accepted, also compares the two versions."""
    return ProposalReply.of(_proposal(agent_id, proposal_id))


@router.patch(_PROPOSAL, response=ProposalReply)
def edit_proposal(request: HttpRequest, agent_id: str, proposal_id: int, body: review.Edit) -> ProposalReply:
    """Rewords a proposal before it is accepted."""
    return ProposalReply.of(review.edit(_proposal(agent_id, proposal_id), key_author(request), body))


@router.post(f"{_PROPOSAL}/accept", response=ProposalReply, openapi_extra=documented_body({"diff_id": "…"}))
def accept_proposal(request: HttpRequest, agent_id: str, proposal_id: int) -> ProposalReply:
    """Makes a new version of the agent, and sends the webhook. 409 if the change no longer applies."""
    seen = parse(Acceptance, json_object(request) if request.body else {}).diff_id
    return ProposalReply.of(review.accept(_proposal(agent_id, proposal_id), key_author(request), seen))


@router.post(f"{_PROPOSAL}/reject", response=ProposalReply)
def reject_proposal(
    request: HttpRequest, agent_id: str, proposal_id: int, body: review.Rejection
) -> ProposalReply:
    """Rejects a proposal, and records the reason. The agent stays as it is."""
    return ProposalReply.of(review.reject(_proposal(agent_id, proposal_id), key_author(request), body))


@router.post(f"{_PROPOSAL}/reopen", response=ProposalReply)
def reopen_proposal(request: HttpRequest, agent_id: str, proposal_id: int) -> ProposalReply:
    """Brings back for review a proposal that was rejected, or was accepted and is no longer in use."""
    return ProposalReply.of(review.reopen(_proposal(agent_id, proposal_id)))


@router.post(f"{_PROPOSAL}/verify", response={202: ProposalReply})
def verify_proposal(request: HttpRequest, agent_id: str, proposal_id: int) -> Status[ProposalReply]:
    """Replays the cited conversations and the agent's goldens, with and without the change."""
    verification.start(proposal := _proposal(agent_id, proposal_id), key_author(request))
    return Status(202, ProposalReply.of(proposal))


@router.post(f"{_PROPOSAL}/goldens", response=TestsAdded)
def add_proposal_goldens(request: HttpRequest, agent_id: str, proposal_id: int) -> TestsAdded:
    """Adds the proposal's failing conversations to the agent's goldens."""
    return TestsAdded(added=verification.add_to_tests(_proposal(agent_id, proposal_id), key_author(request)))
