"""Lists issues with their figures, the most pressing first. The cost does not grow with the traffic."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from django.db.models import QuerySet
from django.utils import timezone

from afterword.server.grading.evaluations.models import Facet
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.rollups import counts
from afterword.server.grading.evaluations.rollups.counts import RollupKind
from afterword.server.grading.evaluations.views.filter_form import midnight
from afterword.server.monitoring.issues.models import UNRESOLVED, Issue
from afterword.server.platform.web.forms import is_id

TREND_DAYS = 14
SAMPLE = 200  # Users and versions are found among this many of an issue's newest conversations.


@dataclass
class IssueRow:
    """An issue with its figures. The template `issues/row.html` shows one."""

    issue: Issue
    count: int
    trend: list[int]  # Its conversations on each of the last days, ending with today.

    @property
    def recent(self) -> int:
        return sum(self.trend)

    @property
    def selection(self) -> Filter:
        return Filter(agent=self.issue.agent_id, issue=self.issue.key)

    @cached_property
    def _newest(self) -> list[tuple[datetime, str, str]]:
        return list(
            facets_of(self.issue).values_list("at", "conversation__user_id", "conversation__agent_version")[
                :SAMPLE
            ]
        )

    @property
    def last_seen(self) -> datetime | None:
        return self._newest[0][0] if self._newest else None

    @cached_property
    def first_seen(self) -> datetime | None:
        return facets_of(self.issue).values_list("at", flat=True).last()

    @property
    def users(self) -> int:
        return len({user for _, user, _ in self._newest if user})

    @property
    def versions(self) -> list[str]:
        return list(dict.fromkeys(version for _, _, version in self._newest if version))

    @property
    def is_sampled(self) -> bool:
        """Whether it has conversations beyond the sample, so that `users` is a lower bound."""
        return self.count > SAMPLE


def facets_of(issue: Issue) -> QuerySet[Facet]:
    """Return a row for each of an issue's conversations, the newest first."""
    return Facet.objects.filter(kind=RollupKind.ISSUE, key=issue.key).order_by("-at", "-conversation_id")


def issues_of(agent_id: str = "") -> QuerySet[Issue]:
    """Return the issues of one agent or of all, except those that were merged into another."""
    issues = Issue.objects.filter(merged_into=None).select_related("agent", "assignee")
    return issues.filter(agent=agent_id) if agent_id else issues


def top_issues(agent_id: str = "", limit: int = 5) -> list[IssueRow]:
    """Return the unresolved issues to fix first. An empty id stands for every agent."""
    return ranked(issues_of(agent_id).filter(state__in=UNRESOLVED), agent_id)[:limit]


def ranked(issues: Iterable[Issue], agent_id: str = "") -> list[IssueRow]:
    """Rank the issues that have conversations: recent ones first, then regressions, Critical and size."""
    by_day = _counts(agent_id, "")
    rows = [_row(issue, by_day[issue.key]) for issue in issues if issue.key in by_day]
    return sorted(
        rows,
        key=lambda r: (not r.recent, not r.issue.regressed, not r.issue.is_critical, -r.recent, -r.count),
    )


def row_of(issue: Issue) -> IssueRow:
    return _row(issue, _counts(issue.agent_id, issue.key).get(issue.key, [0] * (TREND_DAYS + 2)))


def trend_days() -> list[datetime]:
    """Return the midnights around the days of a trend, in the viewer's time zone."""
    days = (timezone.localdate() + timedelta(days=n) for n in range(1 - TREND_DAYS, 2))
    return list(map(midnight, days))


def titles(ids: Collection[str]) -> dict[str, str]:
    numbers = list(filter(is_id, ids))
    return {issue.key: issue.title for issue in Issue.objects.filter(pk__in=numbers)}


def _counts(agent_id: str, key: str) -> dict[str, list[int]]:
    """Count each issue's conversations before the trend, on each of its days, and after it."""
    found = counts.by_key([None, *trend_days(), None], RollupKind.ISSUE, agent_id, key=key)
    return {key: [tally.conversations for tally in tallies] for key, tallies in found.items()}


def _row(issue: Issue, periods: list[int]) -> IssueRow:
    return IssueRow(issue, sum(periods), periods[1:-1])
