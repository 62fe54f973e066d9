"""An evaluation as pages word it: why it has its grade, and which of its checks need a look."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import get_text_list

from afterword.core.evaluation import Result
from afterword.core.grade import GradeStep
from afterword.core.rubric import Priority
from afterword.core.tool_failure import ToolFailure
from afterword.core.verdict import CriterionResult, Outcome
from afterword.server.grading.evaluations.views.bubbles import Quote, criteria_with_quotes

STEPS = {
    GradeStep.TOOL_FAILED: "A tool failed",
    GradeStep.CRITICAL_CRITERION: "A Critical criterion was broken",
    GradeStep.WARNING_CRITERION: "A Warning criterion was broken, or something could not be checked",
    GradeStep.OUTCOME: "The user did not get what they came for",
    GradeStep.SENTIMENT: "The user was unhappy, and the rubric counts that",
    GradeStep.CLEAN: "None of these happened",
}

ShownCheck = tuple[int, CriterionResult, list[Quote]]


def headline(result: Result) -> SafeString:
    """Say in a sentence or two what decided the grade, with the names in bold."""
    sentences: list[str]
    match result.grade_step:
        case GradeStep.TOOL_FAILED if tools := [f.tool for f in result.tool_failures if f.tool]:
            sentences = [_about(tools, "The tool {} failed", "The tools {} failed")]
        case GradeStep.CRITICAL_CRITERION:
            sentences = [_broken(result.failed(Priority.CRITICAL))]
        case GradeStep.WARNING_CRITERION:
            unread = [
                criterion.name for criterion in result.unread() if criterion.priority is Priority.WARNING
            ]
            sentences = [
                _broken(result.failed(Priority.WARNING)),
                _about((c.name for c in result.unsure_critical_criteria()), "{} may have been broken"),
                _about(unread, "{} could not be checked on the whole conversation"),
                "Part of the conversation is missing" if result.incomplete else "",
            ]
        case GradeStep.SENTIMENT:
            sentences = ["The user was unhappy"]
        case GradeStep.CLEAN:
            doubts = _about((criterion.name for criterion in result.unsure()), "{} could not be decided")
            sentences = [doubts or "No problems were found"]
        case _:
            sentences = [escape(result.cause)]
    return mark_safe(". ".join(filter(None, sentences)))


def _broken(criteria: list[CriterionResult]) -> str:
    return _about((criterion.name for criterion in criteria), "{} was broken", "{} were broken")


def _about(names: Iterable[str], one: str, several: str = "") -> str:
    bold: list[str] = [format_html("<strong>{}</strong>", name) for name in dict.fromkeys(names)]
    return (several if several and len(bold) > 1 else one).format(get_text_list(bold, "and")) if bold else ""


@dataclass(frozen=True)
class Findings:
    """Criteria are numbered across the three lists, so that a label changes no criterion's anchor."""

    tools: list[tuple[str, list[ToolFailure]]]
    shown: list[ShownCheck]
    passed: list[ShownCheck]
    inapplicable: list[ShownCheck]


def findings_of(result: Result, keep_shown: Iterable[str] = ()) -> Findings:
    """Group failed calls by tool, and set apart the criteria that passed or don't apply.

    A criterion stays in view if a person overruled the judge on it, or if its id is in `keep_shown`.
    """
    tools: dict[str, list[ToolFailure]] = defaultdict(list)
    for failure in result.tool_failures:
        tools[failure.tool].append(failure)
    found, kept = Findings(list(tools.items()), [], [], []), set(keep_shown)
    for number, (criterion, quotes) in enumerate(criteria_with_quotes(result), 1):
        is_overruled = criterion.review and criterion.review.overrules
        if criterion.result is Outcome.FAILURE or criterion.unsure or is_overruled or criterion.id in kept:
            group = found.shown
        else:
            group = found.passed if criterion.result is Outcome.SUCCESS else found.inapplicable
        group.append((number, criterion, quotes))
    return found
