"""Erases the evidence taken from a conversation, and what a model wrote from it, which may repeat it."""

import json

from django.db.models import Q, QuerySet

from afterword.core.proposal import ProposalKind, ProposedChange
from afterword.server.improvement.goldens import library
from afterword.server.improvement.reflections import cleanup, verification
from afterword.server.improvement.reflections.models import (
    ERASED,
    Proposal,
    ProposalStatus,
    ReflectionSchedule,
    StoredEvidence,
    StoredPattern,
    Verification,
)
from afterword.server.improvement.reflections.notebooks import confirmed, save_pattern
from afterword.server.ingest.conversations.erasure import RemovedContent
from afterword.server.ingest.conversations.models import Conversation, messages_of
from afterword.server.setup.agents.models import Agent


def erase_evidence(agent: Agent, conversations: list[Conversation], expired: bool) -> None:
    _erase(agent.id, {conversation.pk for conversation in conversations})


def erase_removed_content(removed: RemovedContent) -> None:
    """Erase all evidence from incognito conversations, and from edited ones what they no longer hold."""
    agent = removed.agent
    if incognito := {conversation.pk for conversation in removed.unquotable if conversation.incognito}:
        _erase(agent.id, incognito)
    rows = list(StoredEvidence.objects.filter(conversation__in=removed.edited).select_related("conversation"))
    if not rows:
        return
    messages = messages_of([row.conversation for row in rows])
    gone = [row for row in rows if not row.evidence.is_in(messages[row.conversation_id])]
    cleanup.delete_evidence(agent.id, StoredEvidence.objects.filter(pk__in=[row.pk for row in gone]))
    if changed := {row.conversation_id for row in gone if row.evidence.used}:
        _reword_patterns(agent.id, changed)
    verification.drop_changed_cases(agent, rows)


def _erase(agent_id: str, conversations: set[int]) -> None:
    evidence = StoredEvidence.objects.filter(conversation__in=conversations)
    if had_evidence := evidence.exists():
        ReflectionSchedule.locked(agent_id)
        evidence.only("pk").delete()
    _reword_patterns(agent_id, conversations)
    if had_evidence:
        cleanup.remove_unsupported(agent_id)


def _reword_patterns(agent_id: str, conversations: set[int]) -> None:
    """Replace the cause of each pattern that was written from these conversations, whose evidence is gone."""
    patterns = StoredPattern.objects.filter(agent=agent_id)
    if not patterns.exists():
        return
    ReflectionSchedule.locked(agent_id)
    for row in patterns:
        # A tool's error is common to all the pattern's conversations, so it stays while any of them does.
        is_orphan = row.pattern.trouble and row.pattern.cause != ERASED and not _evidence_of(row).exists()
        if is_orphan or not conversations.isdisjoint(row.written_from):
            _reword(row, conversations)


def _reword(row: StoredPattern, conversations: set[int]) -> None:
    old, cause = row.pattern, ERASED
    row.written_from = [pk for pk in row.written_from if pk not in conversations]
    if old.trouble and _evidence_of(row).exists():
        cause = old.cause
    elif other := next(
        (c for rows in (confirmed(row), _evidence_of(row)) for c in rows if c.evidence.cause), None
    ):
        cause = other.evidence.cause
        row.written_from = sorted({*row.written_from, other.conversation_id})
    if cause != old.cause:  # Tests made from the pattern's other conversations may hold the old cause.
        spelled = json.dumps(old.cause, ensure_ascii=False)[1:-1]
        library.erase(row.agent_id, source__isnull=False, data__contains=f" {spelled}")
    pattern = old.model_copy(update={"cause": cause, "change": None})
    decided = Proposal.objects.filter(pattern=row).exclude(status=ProposalStatus.PENDING)
    if decided.exists() or old.merged_into:
        save_pattern(row, pattern)
        Verification.objects.filter(proposal__pattern=row).delete()
        # Blank only rejected proposals. The text of an accepted one is now part of the agent's instructions.
        blank = ProposedChange(kind=ProposalKind.INSTRUCTION_UPDATE, title=ERASED, text=ERASED)
        decided.filter(status=ProposalStatus.REJECTED).update(data=blank.model_dump_json())
    elif cause == ERASED:
        _evidence_of(row).delete()
        row.delete()
    else:
        cleanup.withdraw(row, pattern)


def _evidence_of(row: StoredPattern) -> QuerySet[StoredEvidence]:
    return StoredEvidence.objects.filter(Q(pattern=row.key) | Q(signal=row.key), agent=row.agent_id)
