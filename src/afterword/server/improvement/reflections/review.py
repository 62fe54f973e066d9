"""Accepts, rejects, reopens and edits proposals. Only `accept` changes the agent."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from typing import Annotated

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone
from pydantic import BaseModel, ConfigDict, StringConstraints

from afterword.core.errors import InputError, parse
from afterword.core.proposal import ProposalKind, ProposedChange, cautions
from afterword.core.text import as_text
from afterword.judge.reflection.notebook import MIN_SUPPORT, PatternStage
from afterword.notifiers.notice import Notice
from afterword.server.improvement.reflections import runs
from afterword.server.improvement.reflections.findings import PatternFinding
from afterword.server.improvement.reflections.models import (
    ERASED,
    Proposal,
    ProposalStatus,
    Reflection,
    ReflectionSchedule,
    StoredPattern,
    Verification,
)
from afterword.server.improvement.reflections.notebooks import is_supported, save_pattern
from afterword.server.ingest.conversations.redaction import note_as_stored
from afterword.server.monitoring.alerts.delivery import announce
from afterword.server.monitoring.alerts.models import ChannelType, Delivery
from afterword.server.platform.web.api import ConflictError
from afterword.server.platform.web.environment import public_url
from afterword.server.setup.agents.models import Agent, AgentVersion
from afterword.server.setup.agents.schemas import VersionChanges
from afterword.server.setup.agents.services import lock, new_version
from afterword.server.setup.agents.tools import name_of
from afterword.server.setup.agents.versions import changed

ACCEPTED = "proposal accepted"
OUTDATED = "The agent has changed since: the passage that this was written for is no longer there."
MAX_TITLE = 100
MAX_TEXT = 4_000


class Edit(BaseModel):
    """Changes to a proposal. An omitted field keeps its value."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    title: Annotated[str, StringConstraints(min_length=1, max_length=MAX_TITLE)] | None = None
    text: Annotated[str, StringConstraints(min_length=1, max_length=MAX_TEXT)] | None = None
    when: Annotated[str, StringConstraints(max_length=MAX_TEXT)] | None = None
    replaces: bool | None = None


class Rejection(BaseModel):
    reason: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TEXT), as_text
    ]


def proposals(agent: Agent) -> QuerySet[Proposal]:
    return Proposal.objects.filter(agent=agent).select_related("pattern", "agent", "base", "made")


def find_proposal(agent: Agent, proposal_id: int) -> Proposal:
    if not (proposal := proposals(agent).filter(pk=proposal_id).first()):
        raise Http404(f"The agent {agent.id} has no proposal {proposal_id}.")
    return proposal


def sides(proposal: Proposal) -> tuple[AgentVersion, AgentVersion | None]:
    """Return the agent's version without the change, and with it (None if it no longer applies)."""
    old = proposal.agent.version if proposal.status == ProposalStatus.PENDING else proposal.base
    return old, proposal.made or proposed(old, proposal.change)


def cautions_for(proposal: Proposal, finding: PatternFinding, old: AgentVersion) -> Iterator[str]:
    lines = (line for row in finding.citations for line in row.evidence.excerpt)
    yield from cautions(proposal.change, old.prompt, (line.text for line in lines if not line.is_the_agents))
    users = {row.conversation.user_id for row in finding.citations}
    if len(users) == 1 and all(users):
        yield "All the conversations that it cites are with one user."


def locked(proposal: Proposal, *allowed: ProposalStatus) -> Proposal:
    """Lock and reload a proposal. Raise `ConflictError` unless its status is one of `allowed`."""
    lock(proposal.agent)
    ReflectionSchedule.locked(proposal.agent_id)
    if (current := find_proposal(proposal.agent, proposal.pk)).status not in allowed:
        raise ConflictError(f"This proposal is {current.status}.")
    return current


@transaction.atomic
def accept(proposal: Proposal, by: str, diff_id: str | None) -> Proposal:
    """Make the proposed version, once. With `diff_id`, refuse any diff but the one that the person saw."""
    proposal = locked(proposal, ProposalStatus.PENDING, ProposalStatus.ACCEPTED)
    if proposal.is_undone:
        raise ConflictError("It was accepted before, and is no longer in use. Reopen it to accept it again.")
    if proposal.status == ProposalStatus.ACCEPTED:
        return proposal
    old = proposal.agent.version
    if not (changes := changes_to(old, proposal.change)):
        raise ConflictError(f"{OUTDATED} Edit the proposal to move it to the end of the instructions.")
    if diff_id not in (None, diff_id_of(old, proposal.change)):
        raise ConflictError(
            "The agent or the proposal has changed since you saw it. Look at the change again."
        )
    changes.note = f"Proposal: {proposal.change.title}"
    if (made := new_version(proposal.agent, changes, by)) == old:
        raise ConflictError("The agent is already told exactly this.")
    proposal.made = made
    _decide(proposal, ProposalStatus.ACCEPTED, by, old)
    announce(proposal.agent_id, ACCEPTED, proposal.pk, [ChannelType.WEBHOOK])
    return proposal


@transaction.atomic
def reject(proposal: Proposal, by: str, rejection: Rejection) -> Proposal:
    proposal = locked(proposal, ProposalStatus.PENDING, ProposalStatus.REJECTED)
    if proposal.status == ProposalStatus.PENDING:
        proposal.reason = note_as_stored(proposal.agent, rejection.reason)
        _decide(proposal, ProposalStatus.REJECTED, by, proposal.agent.version)
    return proposal


@transaction.atomic
def reopen(proposal: Proposal) -> Proposal:
    """Bring back for review a proposal that was rejected, or was accepted and is no longer in use."""
    proposal = locked(proposal, *ProposalStatus)
    if proposal.in_use:
        raise ConflictError("This proposal is accepted, and the agent still uses it.")
    if not is_supported(proposal.pattern):  # Reopening would withdraw it, and lose the rejection.
        raise ConflictError(f"Fewer than {MIN_SUPPORT} of its conversations are left.")
    if proposal.change.text == ERASED:
        raise ConflictError("Its words were erased with a conversation that it was written from.")
    proposal.status, proposal.reason, proposal.decided_by, proposal.decided_at = (
        ProposalStatus.PENDING,
        "",
        "",
        None,
    )
    proposal.made = None
    proposal.save()
    return proposal


@transaction.atomic
def edit(proposal: Proposal, by: str, edits: Edit) -> Proposal:
    """Edit a proposal. If its passage is gone, move the change to the end of the instructions."""
    proposal = locked(proposal, ProposalStatus.PENDING)
    old = proposal.change
    new = old.model_copy(update=edits.model_dump(exclude_none=True))
    if not changes_to(proposal.agent.version, new):
        kind = ProposalKind.INSTRUCTION_UPDATE if new.kind is ProposalKind.SKILL_FIX else new.kind
        new = new.model_copy(update={"kind": kind, "beside": None})
    if (new := new.model_copy(update={"replaces": new.replaces and bool(new.beside)})) != old:
        proposal.data, proposal.edited_by = new.model_dump_json(), by
        proposal.save()
        Verification.objects.filter(proposal=proposal).delete()  # It tested the earlier wording.
    return proposal


@transaction.atomic
def propose_anyway(agent: Agent, finding_id: int, by: str) -> Reflection:
    """Ask for a proposal although the instructions cover the pattern, since the agent may ignore them."""
    ReflectionSchedule.locked(agent.id)
    if not (row := StoredPattern.objects.filter(agent=agent, pk=finding_id).first()):
        raise Http404(f"The agent {agent.id} has no finding {finding_id}.")
    if row.stage == PatternStage.COVERED:
        save_pattern(row, row.pattern.model_copy(update={"stage": PatternStage.UNCOVERED}))
    return runs.start_on_request(agent, by)


def _decide(proposal: Proposal, status: ProposalStatus, by: str, base: AgentVersion) -> None:
    proposal.status, proposal.base = status, base
    proposal.decided_by, proposal.decided_at = by, timezone.now()
    proposal.save()


def accepted_notice(delivery: Delivery) -> Notice | None:
    if not (proposal := Proposal.objects.filter(pk=delivery.subject or 0).first()) or not proposal.made:
        return None
    agent, change = delivery.agent, proposal.change
    details = {
        "proposal_id": proposal.pk,
        "proposal_kind": change.kind,
        "version": proposal.made.label,
        "previous_version": proposal.base.label,
        "accepted_by": proposal.decided_by,
        "tool": change.tool or None,
    }
    title = f"{agent.name} has a new version: {change.title}"
    return delivery.notice(
        "proposal.accepted", title, public_url("proposal", agent.id, proposal.pk), details=details
    )


# Applying a proposal's change to a version of the agent.


def changes_to(version: AgentVersion, change: ProposedChange) -> VersionChanges | None:
    """Return the edits that apply a change, or None if the passage that it was written for is gone."""
    instructions, skills = version.instructions, {skill["name"]: dict(skill) for skill in version.skills}
    if change.kind is ProposalKind.NEW_SKILL:
        names = (change.title if number == 1 else f"{change.title} {number}" for number in count(1))
        name = next(name for name in names if name.casefold() not in map(str.casefold, skills))
        skills[name] = {"name": name, "description": change.when, "instructions": change.text}
    elif change.beside and change.beside.skill:
        skill = skills.get(change.beside.skill)
        if not skill or not (text := change.applied_to(skill["instructions"])):
            return None
        skill["instructions"] = text
    elif not (instructions := change.applied_to(instructions) or ""):
        return None
    # If the agent lists no tools, don't add this one: it would then seem to be the only one.
    lacks_the_tool = change.tool and version.tools and change.tool not in map(name_of, version.tools)
    tools = [*version.tools, {"name": change.tool}] if lacks_the_tool else None
    return parse(VersionChanges, {"instructions": instructions, "skills": [*skills.values()], "tools": tools})


def proposed(version: AgentVersion, change: ProposedChange) -> AgentVersion | None:
    """Return the changed version, unsaved, or None if the change no longer applies or exceeds a limit."""
    with suppress(InputError):
        if changes := changes_to(version, change):
            return changed(version, changes)
    return None


def diff_id_of(version: AgentVersion, change: ProposedChange) -> str:
    """Identify the diff that a person was shown, so that they cannot accept a different one."""
    return hashlib.sha256(f"{version.number} {change.model_dump_json()}".encode()).hexdigest()[:16]
