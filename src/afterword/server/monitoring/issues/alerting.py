"""What alerts need to know about issues: which failures are ignored, and where to link."""

from collections.abc import Sequence
from dataclasses import replace

from afterword.core.grade import GradeStep
from afterword.server.grading.evaluations.models import ConversationSummary, GradedConversation
from afterword.server.monitoring.issues.matching import Matcher, failures_by_summary
from afterword.server.monitoring.issues.models import IssueState


def without_ignored(graded: list[GradedConversation]) -> list[GradedConversation]:
    """Return the results without the failures whose issue is ignored."""
    matcher, kept = Matcher((each.conversation, each.result) for each in graded), []
    for each in graded:
        ignored = [
            failure.found
            for failure, issue in matcher.matches(each.conversation)
            if (issue.merged_into or issue).state == IssueState.IGNORED
        ]
        rest: dict[str, object] = {
            "tool_failures": [found for found in each.result.tool_failures if found not in ignored],
            "criteria_results": [found for found in each.result.criteria_results if found not in ignored],
        }
        if each.result.grade_step is GradeStep.TOOL_FAILED and not rest["tool_failures"]:
            rest["grade_step"] = GradeStep.CRITICAL_CRITERION
        kept.append(replace(each, result=each.result.model_copy(update=rest)))
    return kept


def issue_paths(summaries: Sequence[ConversationSummary]) -> dict[int, str]:
    """Return the path of each conversation's first Critical issue that is not ignored."""
    return {
        pk: issue.get_absolute_url()
        for pk, matches in failures_by_summary(summaries).items()
        for failure, issue in reversed(matches)
        if failure.is_critical and issue.state != IssueState.IGNORED
    }
