"""Removes evidence that is old, erased or no longer true, and the patterns and proposals built on it."""

from collections.abc import Iterable
from datetime import datetime

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from afterword.core.rubric import Rubric
from afterword.judge.reflection.gather import evidence_in
from afterword.judge.reflection.notebook import Pattern, PatternStage
from afterword.server.grading.evaluations import summaries
from afterword.server.grading.evaluations.models import ConversationSummary, GradedConversation
from afterword.server.grading.reviews.label_changes import UNDO_SECONDS
from afterword.server.improvement.reflections.models import (
    Proposal,
    ProposalStatus,
    ReflectionSchedule,
    StoredEvidence,
    StoredPattern,
)
from afterword.server.improvement.reflections.notebooks import (
    MAX_EVIDENCE,
    confirmed,
    is_supported,
    save_pattern,
)
from afterword.server.platform.database.threads import in_database
from afterword.server.platform.tasks import background
from afterword.server.setup.rubrics.versions import current_version

RECONSIDER = "reconsider_clues"  # A database of release 0.1.0 may hold pending work under this name.

_RESET = {"stage": PatternStage.OPEN, "change": None, "passage": None, "passage_is_wrong": False}


def delete_evidence(agent_id: str, evidence_rows: QuerySet[StoredEvidence]) -> None:
    if evidence_rows.exists():
        ReflectionSchedule.locked(agent_id)
        evidence_rows.only("pk").delete()
        remove_unsupported(agent_id)


def reconsider_after_grade(graded: list[GradedConversation]) -> None:
    reconsider_soon(*(each.conversation.pk for each in graded))


def reconsider_soon(*conversation_ids: int) -> None:
    """Recheck the evidence from conversations whose results changed.

    Wait until a label can no longer be undone, so that a mistaken one withdraws no proposal.
    """
    evidence_rows = StoredEvidence.objects.filter(conversation__in=conversation_ids)
    if cited := set(evidence_rows.values_list("conversation", flat=True)):
        background.enqueue(RECONSIDER, cited, delay=UNDO_SECONDS)


# This task has no refill. If it is lost, the agent's next reflection makes the same check before it gathers.
@background.task(RECONSIDER)
async def reconsider(conversation_id: int) -> None:
    await in_database(_drop_refuted_evidence, conversation_id)


@transaction.atomic
def _drop_refuted_evidence(conversation_id: int) -> None:
    for summary in summaries.locked([conversation_id]):
        current = _current_signals([summary], current_version(summary.agent_id).config)
        own = _undecided(summary.agent_id).filter(conversation=summary.pk)
        delete_evidence(summary.agent_id, own.exclude(signal__in=[signal for _, signal in current]))


def before_gathering(agent_id: str, since: datetime, rubric: Rubric) -> None:
    """Remove evidence that is old or no longer true, for example because its criterion was removed."""
    read = _undecided(agent_id).filter(has_excerpt=True).order_by("-pk")
    cited = list(read.values_list("pk", "conversation", "signal")[:MAX_EVIDENCE])
    rows = ConversationSummary.objects.filter(pk__in={row[1] for row in cited}).select_related("current")
    current = _current_signals(rows, rubric)
    gone = Q(pk__in=[row[0] for row in cited if row[1:] not in current]) | Q(at__lt=since, kept=False)
    with transaction.atomic():
        delete_evidence(agent_id, StoredEvidence.objects.filter(gone, agent=agent_id))


def remove_unsupported(agent_id: str) -> None:
    """Withdraw the proposals that have too little evidence left, and delete the patterns that have none."""
    patterns = StoredPattern.objects.filter(agent=agent_id)
    for row in patterns.filter(Q(proposal__status=ProposalStatus.PENDING) | Q(stage=PatternStage.COVERED)):
        if not is_supported(row):
            withdraw(row, row.pattern)
    evidence_rows = StoredEvidence.objects.filter(agent=agent_id)
    patterns.filter(
        ~Exists(evidence_rows.filter(pattern=OuterRef("key"))),
        ~Exists(evidence_rows.filter(signal=OuterRef("key"))),
        proposal=None,
    ).delete()


def withdraw(row: StoredPattern, pattern: Pattern) -> None:
    """Delete a pattern's proposal. The next reflection retries the pattern if it has enough evidence."""
    Proposal.objects.filter(pattern=row).delete()
    confirmed(row).update(kept=False)
    save_pattern(row, pattern.model_copy(update=_RESET))


def _undecided(agent_id: str) -> QuerySet[StoredEvidence]:
    """Return all evidence except that of decided proposals, which stays as the record of the decision."""
    decided = Proposal.objects.filter(agent=agent_id).exclude(status=ProposalStatus.PENDING)
    return StoredEvidence.objects.filter(agent=agent_id).exclude(pattern__in=decided.values("pattern__key"))


def _current_signals(rows: Iterable[ConversationSummary], rubric: Rubric) -> set[tuple[int, str]]:
    return {
        (evidence.conversation, evidence.signal)
        for summary in rows
        if (result := summary.result)
        for evidence in evidence_in(summary.pk, result, rubric)
    }
