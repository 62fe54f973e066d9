"""Reports what became of each pattern, and how many conversations show it."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from django.db.models import Count, Q, QuerySet

from afterword.judge.reflection.notebook import MIN_SUPPORT, EvidenceStatus, PatternStage
from afterword.server.improvement.reflections.models import (
    Proposal,
    Reflection,
    StoredEvidence,
    StoredPattern,
)
from afterword.server.improvement.reflections.notebooks import confirmed
from afterword.server.setup.agents.models import Agent, AgentVersion

MAX_CITATIONS = 10
# Lists of findings are sorted in this order.
OUTCOMES = {
    "pending": "A fix is proposed, and waits for your review",
    "accepted": "A fix was accepted",
    "rejected": "A fix was rejected, so none is proposed again",
    "covered": "No fix proposed: the instructions already cover it",
    "unclear": "No fix proposed: the judge gave no usable answer",
    "in_progress": "Still to be checked",
    "too_few": f"No fix proposed yet: fewer than {MIN_SUPPORT} conversations show it",
}


@dataclass
class PatternFinding:
    row: StoredPattern

    @property
    def proposal(self) -> Proposal | None:
        return getattr(self.row, "proposal", None)

    @cached_property
    def _conversations(self) -> Counter[str]:
        rows = StoredEvidence.objects.filter(agent=self.row.agent_id, pattern=self.row.key)
        return Counter(dict(rows.values_list("reading").annotate(Count("conversation", distinct=True))))

    @property
    def confirmed(self) -> int:
        return self._conversations[EvidenceStatus.CONFIRMED]

    @property
    def refuted(self) -> int:
        return self._conversations[EvidenceStatus.REFUTED]

    @property
    def unchecked(self) -> int:
        return self._conversations[EvidenceStatus.SORTED]

    @cached_property
    def estimated(self) -> int:
        """Estimate how many unsampled conversations show the pattern, from its share of the sampled ones."""
        evidence_rows, shown = StoredEvidence.objects.filter(agent=self.row.agent_id), confirmed(self.row)
        hits = dict(shown.values_list("signal").annotate(Count("pk")))
        read = evidence_rows.filter(signal__in=hits).exclude(
            reading__in=[EvidenceStatus.LEFT_OUT, EvidenceStatus.UNREAD]
        )
        shares = {signal: hits[signal] / n for signal, n in read.values_list("signal").annotate(Count("pk"))}
        others = evidence_rows.filter(signal__in=hits, reading=EvidenceStatus.LEFT_OUT)
        others = others.exclude(conversation__in=shown.values("conversation"))
        chances: dict[int, float] = {}
        for conversation, signal in others.values_list("conversation", "signal"):
            chances[conversation] = max(chances.get(conversation, 0), shares[signal])
        return round(sum(chances.values()))

    @property
    def is_undercounted(self) -> bool:
        return confirmed(self.row).filter(reflection__gathered__is_capped=True).exists()

    @cached_property
    def citations(self) -> list[StoredEvidence]:
        """Return one quote for each of the first few conversations that confirm the pattern."""
        rows = confirmed(self.row).filter(has_excerpt=True).select_related("conversation").order_by("pk")
        cited = {row.conversation_id: row for row in rows[: MAX_CITATIONS * 3] if row.evidence.quote}
        return sorted(cited.values(), key=lambda row: not row.evidence.used)[:MAX_CITATIONS]

    @cached_property
    def despite_instruction(self) -> int:
        """Count the conversations that show the pattern although their version had the passage against it.

        The others are from before the agent was told, or from a version whose instructions are unknown.
        """
        if self.outcome != "covered" or not (passage := self.row.pattern.passage):
            return 0
        saved = defaultdict(list)
        for version in AgentVersion.objects.filter(agent=self.row.agent_id).order_by("number"):
            saved[version.label].append((version.created_at, passage.text in version.prompt))

        def was_told(label: str, at: datetime) -> bool:
            # A name may have stood for several versions, or have been saved after its first conversations.
            known = [told for n, (start, told) in enumerate(saved[label]) if n == 0 or start <= at]
            return bool(known) and known[-1]

        rows = confirmed(self.row).values_list("conversation", "conversation__agent_version", "at")
        return len({conversation for conversation, label, at in rows if was_told(label, at)})

    @property
    def outcome(self) -> str:
        if self.proposal:
            return self.proposal.status
        if self.row.stage in (PatternStage.COVERED, PatternStage.UNCLEAR):
            return self.row.stage
        return "in_progress" if self.confirmed + self.unchecked >= MIN_SUPPORT else "too_few"

    @property
    def explanation(self) -> str:
        return OUTCOMES[self.outcome]


def of_reflection(reflection: Reflection) -> list[PatternFinding]:
    """Return the current state of the patterns that a reflection added evidence to or changed."""
    touched = Q(changed_by=reflection) | Q(key__in=reflection.evidence.values("pattern"))
    return _findings(
        StoredPattern.objects.filter(touched, agent=reflection.agent_id).exclude(stage=PatternStage.MERGED)
    )


def covered(agent: Agent) -> list[PatternFinding]:
    """Return the covered patterns whose passage is still there. The next reflection retries the others."""
    prompt = agent.version.prompt
    found = _findings(StoredPattern.objects.filter(agent=agent, stage=PatternStage.COVERED))
    return [each for each in found if (passage := each.row.pattern.passage) and passage.text in prompt]


def _findings(rows: QuerySet[StoredPattern]) -> list[PatternFinding]:
    found = map(PatternFinding, rows.select_related("proposal").order_by("pk"))
    return sorted(found, key=lambda finding: (list(OUTCOMES).index(finding.outcome), -finding.confirmed))
