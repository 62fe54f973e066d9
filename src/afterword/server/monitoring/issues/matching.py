"""Finds the stored issue of each failure, and creates the issues that are missing.

`summaries.update` calls `find_issues` for every kind of change, including a recount. So nothing here changes
an issue's state or tells anyone: `regressions.py` does that, for new grades only.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from django.utils.crypto import salted_hmac

from afterword.core.evaluation import Result
from afterword.core.issues.failures import MAX_NAME, Failure, FailureKind, failures_in, source_of
from afterword.core.issues.grouping import group_of
from afterword.core.issues.wording import without_values, words_of
from afterword.core.redaction import RedactionUnavailableError
from afterword.core.rubric import Criterion, Priority, Rubric
from afterword.core.text import shorten
from afterword.core.tool_failure import ToolFailure
from afterword.server.grading.evaluations.models import ConversationSummary
from afterword.server.grading.evaluations.rollups.counts import RollupKind
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.monitoring.issues.models import Issue
from afterword.server.setup.redaction.policies import outbound
from afterword.server.setup.rubrics.models import RubricVersion
from afterword.server.setup.rubrics.versions import current_version

MAX_ISSUES = 500  # For one agent. A model can invent any number of tools, which then share one issue.
MAX_BYTES_SEARCHED = 1_000_000  # A larger conversation is not searched for secrets while others wait.

Matches = list[tuple[Failure, Issue]]

_ANY_TOOL = "tool "


class Matcher:
    """The issues that a batch of results may belong to. It reads them in one query, if anything failed."""

    def __init__(self, results: Iterable[tuple[Conversation, Result | None]]) -> None:
        self._failures: dict[int, list[Failure]] = {}
        self._known: dict[tuple[str, str], list[Issue]] = defaultdict(list)
        agents, sources = set(), {_digest(_ANY_TOOL)}
        for conversation, result in results:
            if result and (failures := failures_in(result)):
                self._failures[conversation.pk] = failures
                agents.add(conversation.agent_id)
                sources.update(_digest(failure.source) for failure in failures)
        if not agents:
            return
        rows = Issue.objects.filter(agent__in=agents, source__in=sources).select_related("merged_into")
        for issue in sorted(rows, key=lambda issue: issue.pk):
            self._known[issue.agent_id, issue.source].append(issue)

    def matches(self, conversation: Conversation, create: bool = False) -> Matches:
        """Return each failure with its own issue, which may since have been merged into another."""
        found = []
        for failure in self._failures.get(conversation.pk, []):
            issue = self._find(conversation.agent_id, failure)
            if isinstance(issue, Issue):
                found.append((failure, issue))
            elif create:
                found.append((failure, self._create(conversation, issue)))
        return found

    def counted(self, summary: ConversationSummary) -> Matches:
        """Return each failure with the issue that lists it.

        An erasure may have reworded that issue since, so that the failure would no longer match it.
        """
        keys, found = summary.counted.get(RollupKind.ISSUE, []), []
        for failure in self._failures.get(summary.pk, []):
            known = self._known[summary.agent_id, _digest(failure.source)]
            likely = [self._find(summary.agent_id, failure), *known]
            for issue in likely:
                if isinstance(issue, Issue) and (issue.key in keys or str(issue.merged_into_id) in keys):
                    found.append((failure, issue.merged_into or issue))
                    break
        return found

    def _find(self, agent_id: str, failure: Failure) -> Issue | Failure:
        if not (known := self._known[agent_id, _digest(failure.source)]):
            shared = self._known[agent_id, _digest(_ANY_TOOL)]
            if shared and isinstance(failure.found, ToolFailure) and _is_full(agent_id):
                return group_of(_of_any_tool(failure), shared)
        # The fingerprint finds an issue even if its wording was redacted or erased.
        fingerprint = _fingerprint(failure)
        same = (issue for issue in known if (issue.kind, issue.fingerprint) == (failure.kind, fingerprint))
        return next(same, None) or group_of(failure, known)

    def _create(self, conversation: Conversation, failure: Failure) -> Issue:
        is_tool = isinstance(failure.found, ToolFailure)
        is_first = not self._known[conversation.agent_id, _digest(failure.source)]
        if is_tool and is_first and _is_full(conversation.agent_id):
            failure = _of_any_tool(failure)
        if is_tool:
            name, is_critical = outbound(conversation.agent_id).only().shortened(failure.name, MAX_NAME), True
        else:  # An old result may have the criterion's former name and priority.
            criteria = _names_and_priorities(current_version(conversation.agent_id).config)
            name, is_critical = criteria.get(_digest(failure.source), (failure.name, failure.is_critical))
        issue, _ = Issue.objects.get_or_create(
            agent_id=conversation.agent_id,
            source=_digest(failure.source),
            kind=failure.kind,
            fingerprint=_fingerprint(failure),
            defaults={
                "name": name,
                "is_critical": is_critical,
                "wording": wording_of(failure, conversation),
                "worded_from": conversation,
            },
        )
        self._known[issue.agent_id, issue.source].append(issue)
        return issue


def find_issues(summaries: Sequence[ConversationSummary]) -> dict[int, list[str]]:
    """Return the ids of each summary's issues."""
    graded = [summary for summary in summaries if summary.grade]
    matcher = Matcher((summary.conversation, summary.result) for summary in graded)
    return {
        summary.pk: sorted(
            {
                str(issue.merged_into_id or issue.pk)
                for _, issue in matcher.matches(summary.conversation, create=True)
            }
        )
        for summary in graded
    }


def failures_by_summary(summaries: Sequence[ConversationSummary]) -> dict[int, Matches]:
    """Return each summary's failures, with the issues that list them."""
    matcher = Matcher((summary.conversation, summary.result) for summary in summaries)
    return {summary.pk: matcher.counted(summary) for summary in summaries}


def follow_rubric(version: RubricVersion) -> None:
    """Give issues their criteria's new names and priorities. A merged-in Critical issue still counts."""
    criteria = _names_and_priorities(version.config)
    for issue in Issue.objects.filter(agent=version.agent_id, source__in=criteria).order_by("pk"):
        name, is_critical = criteria[issue.source]
        is_critical = is_critical or issue.merged.filter(is_critical=True).exists()
        if (name, is_critical) != (issue.name, issue.is_critical):
            Issue.objects.filter(pk=issue.pk).update(name=name, is_critical=is_critical)


def _names_and_priorities(rubric: Rubric) -> dict[str, tuple[str, bool]]:
    """Return each criterion's name and whether it is Critical, by the `source` of its issues."""
    return {
        _digest(source_of(each.id)): (shorten(each.name, MAX_NAME), each.priority is Priority.CRITICAL)
        for each in rubric.criteria
    }


def wording_of(failure: Failure, conversation: Conversation) -> str:
    """Return a failure's text as an issue may keep it: redacted as alerts are, and without values."""
    if not failure.text or conversation.never_evaluated or conversation.size > MAX_BYTES_SEARCHED:
        return ""
    try:
        return without_values(outbound(conversation.agent_id).knowing(conversation.messages())(failure.text))
    except RedactionUnavailableError:
        return ""


def _is_full(agent_id: str) -> bool:
    return Issue.objects.filter(agent=agent_id).count() >= MAX_ISSUES


def _of_any_tool(failure: Failure) -> Failure:
    return replace(failure, source=_ANY_TOOL, name="", kind=FailureKind.OTHER_ERROR, text="")


def criterion_of(issue: Issue) -> Criterion | None:
    """Return the criterion that an issue is about, unless it is about a tool or the criterion is gone."""
    criteria = current_version(issue.agent_id).config.criteria
    return next((each for each in criteria if _digest(source_of(each.id)) == issue.source), None)


def _digest(source: str) -> str:
    return hashlib.sha256(source.encode()).hexdigest()[:32]


def _fingerprint(failure: Failure) -> str:
    words = " ".join(sorted(words_of(failure.text)))
    return words and salted_hmac("issue", words, algorithm="sha256").hexdigest()[:32]
