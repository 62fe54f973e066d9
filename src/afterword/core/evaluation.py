"""The result of evaluating a conversation, as the command line prints it and the API returns it."""

from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum

from pydantic import Field

from afterword.core import wire_names
from afterword.core.conversation import MISSING_PART, Conversation, Message, said_by_agent
from afterword.core.grade import Grade, GradeStep, decide
from afterword.core.rubric import Priority, Rubric
from afterword.core.text import Text
from afterword.core.tool_failure import ToolFailure, find_tool_failures
from afterword.core.verdict import CriterionResult, DecidedBy, Verdict


class Status(StrEnum):
    QUEUED = "queued"
    IN_PROGRESS = "in_progress"
    COMPLETED = "completed"
    FAILED = "failed"
    SKIPPED = "skipped"


class ErrorCode(StrEnum):
    JUDGE_UNAVAILABLE = "judge_unavailable"
    JUDGE_REFUSED = "judge_refused"
    JUDGE_INVALID_REPLY = "judge_invalid_reply"
    NO_CREDITS = "no_credits"
    NOT_SAMPLED = "not_sampled"
    INCOGNITO = "incognito"
    SYSTEM = "system"
    DISABLED = "disabled"
    MANUAL_ONLY = "manual_only"
    EMPTY = "empty"

    @property
    def status(self) -> Status:
        return Status.FAILED if self.startswith("judge_") else Status.SKIPPED

    @property
    def explanation(self) -> str:
        return _EXPLANATIONS[self]


_EXPLANATIONS = {
    ErrorCode.JUDGE_UNAVAILABLE: "The judge was unavailable",
    ErrorCode.JUDGE_REFUSED: "The judge refused to answer",
    ErrorCode.JUDGE_INVALID_REPLY: "The judge's reply was incomplete",
    ErrorCode.NO_CREDITS: "Too few credits were left",
    ErrorCode.NOT_SAMPLED: "Not in the sample, so only code checked it",
    ErrorCode.INCOGNITO: "Incognito, so its content is not kept",
    ErrorCode.SYSTEM: "A system conversation",
    ErrorCode.DISABLED: "Evaluation was switched off",
    ErrorCode.MANUAL_ONLY: "Not evaluated until someone asks",
    ErrorCode.EMPTY: "The agent said and did nothing",
}


class Result(Verdict):
    """A verdict and its grade, or the reason that there is no grade."""

    status: Status
    error_code: ErrorCode | None = None
    error_message: Text | None = None
    grade: Grade | None = None
    grade_step: GradeStep | None = None
    tool_failures: list[ToolFailure] = Field(default_factory=list)

    @property
    def cause(self) -> str:
        """Explain which step decided the grade, or why there is no grade."""
        match self.grade_step:
            case GradeStep.TOOL_FAILED:
                tools = dict.fromkeys(failure.tool for failure in self.tool_failures if failure.tool)
                return f"A tool failed: {', '.join(tools)}" if tools else "A tool failed"
            case GradeStep.CRITICAL_CRITERION:
                return f"A Critical criterion failed: {_names(self.failed(Priority.CRITICAL))}"
            case GradeStep.WARNING_CRITERION:
                unread_warnings = [result for result in self.unread() if result.priority is Priority.WARNING]
                causes = {
                    "A Critical criterion needs a look": self.unsure_critical_criteria(),
                    "A Warning criterion failed": self.failed(Priority.WARNING),
                    "Not checked on the whole conversation": unread_warnings,
                }
                named = [f"{cause}: {_names(found)}" for cause, found in causes.items() if found]
                missing = ["Part of the conversation is missing"] if self.incomplete else []
                return ". ".join(named + missing)
            case GradeStep.OUTCOME:
                return "The user did not get what they came for"
            case GradeStep.SENTIMENT:
                return "The user's sentiment was negative"
            case GradeStep.CLEAN if any(result.decided_by is DecidedBy.CODE for result in self.unsure()):
                return f"Could not be decided: {_names(self.unsure())}"
            case GradeStep.CLEAN if self.unsure():
                return f"The judge is unsure of: {_names(self.unsure())}"
            case GradeStep.CLEAN:
                return "No tool and no criterion failed"
        return self.error_code.explanation if self.error_code else "Waiting for the judge"

    @property
    def is_critical_by_code(self) -> bool:
        """Whether it would be Critical without a judge. Claims do not count, since a judge lists them."""
        failed = self.failed(Priority.CRITICAL)
        return bool(self.tool_failures) or any(
            c.decided_by is DecidedBy.CODE and not c.claims for c in failed
        )

    @property
    def other_doubts(self) -> list[CriterionResult]:
        """Return the unsure criteria that `cause` does not name."""
        if self.grade_step is GradeStep.WARNING_CRITERION:
            return [r for r in self.unsure() if r.priority is Priority.WARNING and not r.unread]
        return [] if self.grade_step is GradeStep.CLEAN else self.unsure()


def _names(results: Sequence[CriterionResult]) -> str:
    return ", ".join(result.name for result in results)


class Evaluation(Result):
    evaluation_id: str
    conversation_id: str = Field(alias=wire_names.CONVERSATION_ID)
    agent_id: str | None = None
    created_at: datetime = Field(alias=wire_names.CREATED_AT)
    model_name: str | None = None
    rubric_version: int | None = None
    outdated: bool = False  # True where the conversation has changed since it was evaluated.


def reason_to_skip(conversation: Conversation) -> ErrorCode | None:
    if conversation.incognito:
        return ErrorCode.INCOGNITO
    if conversation.system:
        return ErrorCode.SYSTEM
    # A silent agent breaks no rule, so it would pass. More often than not, its words were lost on the way.
    return None if any(map(_shows_agent_activity, conversation.messages)) else ErrorCode.EMPTY


def reason_not_to_score(conversation: Conversation) -> ErrorCode | None:
    """Like `reason_to_skip`, except that a scorer may be asked about a user's words alone."""
    code = reason_to_skip(conversation)
    has_request = any(message.role == "user" and message.content.strip() for message in conversation.messages)
    return None if code is ErrorCode.EMPTY and has_request else code


def _shows_agent_activity(message: Message) -> bool:
    return bool(message.role == "tool" or message.tool_calls or said_by_agent(message).strip())


def judged(messages: Sequence[Message], rubric: Rubric, verdict: Verdict) -> Result:
    """Grade a conversation from the judge's verdict."""
    incomplete = any(message.role == "system" and message.content == MISSING_PART for message in messages)
    verdict = verdict.model_copy(update={"incomplete": incomplete})
    return _graded(Result(**dict(verdict), status=Status.COMPLETED), messages, rubric, verdict)


def unjudged(
    messages: Sequence[Message],
    rubric: Rubric,
    code: ErrorCode,
    why: str | None = None,
    by_code: Sequence[CriterionResult] = (),
) -> Result:
    """Build the result when no judge answered.

    A failed tool, or a Critical failure among the results that code decided, still makes it Critical.
    """
    found = Verdict(criteria_results=list(by_code))
    verdict = found if found.failed(Priority.CRITICAL) else None
    result = Result(status=code.status, error_code=code, error_message=why)
    result.criteria_results = found.failed() if verdict or code is ErrorCode.NOT_SAMPLED else []
    return _graded(result, messages, rubric, verdict)


def critical_so_far(messages: Sequence[Message], rubric: Rubric, verdict: Verdict) -> Result | None:
    """Return what already makes a conversation Critical: a tool, or a verdict that is not yet whole."""
    failures = Verdict(criteria_results=verdict.failed(Priority.CRITICAL), summary=verdict.summary)
    result = judged(messages, rubric, failures)
    return result if result.grade is Grade.CRITICAL else None


def regraded(result: Result, rubric: Rubric, criteria_results: list[CriterionResult]) -> Result:
    """Replace the criteria's results and grade again.

    A result that no judge answered is returned unchanged.
    """
    if result.error_code:
        return result
    changed = result.model_copy(update={"criteria_results": criteria_results})
    if step := decide(changed.tool_failures, changed, rubric.sentiment):
        changed.grade, changed.grade_step = step.grade, step
    return changed


def _graded(result: Result, messages: Sequence[Message], rubric: Rubric, verdict: Verdict | None) -> Result:
    result.tool_failures = find_tool_failures(messages, rubric.exempt_tools, rubric.exempt_errors)
    if step := decide(result.tool_failures, verdict, rubric.sentiment):
        result.status, result.grade, result.grade_step = Status.COMPLETED, step.grade, step
    return result
