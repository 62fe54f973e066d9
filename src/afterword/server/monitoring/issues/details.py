"""What an issue's page shows beyond its row: examples, versions and history."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet

from afterword.core.issues.failures import Failure
from afterword.core.statistics.rate import Rate
from afterword.core.tool_failure import ToolFailure
from afterword.server.grading.evaluations.models import ConversationSummary
from afterword.server.grading.evaluations.rollups import counts
from afterword.server.grading.evaluations.rollups.counts import RollupKind
from afterword.server.monitoring.issues.matching import failures_by_summary
from afterword.server.monitoring.issues.models import Issue, IssueEvent
from afterword.server.monitoring.issues.ranking import IssueRow, facets_of

EXAMPLES = 5
VERSIONS = 6


@dataclass(frozen=True)
class Example:
    """A failure as its conversation's result has it now. No issue keeps a copy."""

    summary: ConversationSummary
    reason: str
    quotes: list[str]

    @classmethod
    def of(cls, summary: ConversationSummary, failure: Failure) -> "Example":
        if isinstance(found := failure.found, ToolFailure):
            return cls(summary, "", [found.error])
        return cls(summary, found.rationale, [evidence.quote for evidence in found.evidence[:2]])


@dataclass(frozen=True)
class VersionShare:
    version: str
    count: int
    rate: Rate  # Of the version's graded conversations.
    url: str


def newest(issue: Issue, limit: int) -> list[ConversationSummary]:
    ids = list(facets_of(issue).values_list("conversation", flat=True)[:limit])
    rows = ConversationSummary.objects.select_related("conversation", "current").in_bulk(ids)
    return [rows[pk] for pk in ids if pk in rows]


def examples(issue: Issue) -> list[Example]:
    summaries = newest(issue, EXAMPLES)
    matches = failures_by_summary(summaries)
    return [
        Example.of(summary, failures[0])
        for summary in summaries
        if (failures := [failure for failure, its in matches[summary.pk] if its == issue])
    ]


def versions(row: IssueRow) -> list[VersionShare]:
    """Return how often the issue occurs in the agent versions of its newest conversations."""
    agent_id, shares = row.issue.agent_id, []
    for version in row.versions[:VERSIONS]:
        everything = counts.total(agent_id, kinds=[RollupKind.GRADE], version=version)
        for (own,) in counts.by_key(
            [None, None], RollupKind.ISSUE, agent_id, version, row.issue.key
        ).values():
            rate = Rate.of(own.weighted("grades"), everything.weighted("grades"))
            url = row.selection.model_copy(update={"version": version}).url()
            shares.append(VersionShare(version, own.conversations, rate, url))
    return sorted(shares, key=lambda share: -(share.rate.value or 0))


def history(issue: Issue) -> QuerySet[IssueEvent]:
    """Return its events and those of the issues that were merged into it, the oldest first."""
    return IssueEvent.objects.filter(Q(issue=issue) | Q(issue__in=issue.merged.all())).order_by("pk")
