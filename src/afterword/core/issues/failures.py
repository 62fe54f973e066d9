"""List the failures in a result, each with what failed and how."""

import re
from dataclasses import dataclass
from enum import StrEnum
from http.client import responses

from afterword.core.evaluation import Result
from afterword.core.issues.wording import BLANK, message_of, words_of
from afterword.core.rubric import Priority
from afterword.core.text import shorten
from afterword.core.tool_failure import ToolFailure
from afterword.core.verdict import CriterionResult, DecidedBy

MAX_NAME = 200


class FailureKind(StrEnum):
    """How something failed. These values are stored."""

    ERROR = "error"  # This and the next two are told apart further by their wording.
    REASON = "reason"
    PASSAGE = "passage"
    TIMEOUT = "timeout"
    RATE_LIMIT = "rate_limit"
    ACCESS = "access"
    UNAVAILABLE = "unavailable"
    CONNECTION = "connection"
    OTHER_ERROR = "other_error"  # The error has no words, or its tool has too many issues.
    BROKEN = "broken"  # Code or a person found the criterion broken, so no judge's reason tells how.
    OTHER_REASON = "other_reason"  # Its criterion has too many issues.

    def headline(self, name: str) -> str:
        """Say what happened to a tool or criterion, in words that quote no conversation."""
        return _HEADLINES.get(self, "“{}” was broken").format(name or "A tool")


_HEADLINES = {
    FailureKind.ERROR: "{} failed",
    FailureKind.TIMEOUT: "{} timed out",
    FailureKind.RATE_LIMIT: "{} hit a rate limit",
    FailureKind.ACCESS: "{} was denied access",
    FailureKind.UNAVAILABLE: "{} got a server error",
    FailureKind.CONNECTION: "{} could not connect",
    FailureKind.OTHER_ERROR: "{} failed with other errors",
    FailureKind.OTHER_REASON: "“{}” was broken in other ways",
}
# Every library words these errors in its own way, so their words alone would not bring them together.
_COMMON_ERRORS = {
    FailureKind.TIMEOUT: (
        r"(?<!parameter )time[d ]*out(?![_=])|deadline exceeded|(?:did not|no) respon\w+ (?:with)?in|超时",
        "408|504",
    ),
    FailureKind.RATE_LIMIT: (r"rate.?limit|too many requests|throttl|限流|过于频繁", "429"),
    FailureKind.ACCESS: (
        r"unauthori[sz]ed|\bforbidden\b|(?:permission|access)(?: is)? denied"
        r"|authentication (?:failed|required)|invalid (?:api key|credentials)"
        r"|未授权|无权限|没有权限|权限不足",
        "401|403",
    ),
    FailureKind.UNAVAILABLE: (
        r"(?:service|server)(?: is)?(?: temporarily)? unavailable|internal (?:server )?error|bad gateway"
        r"|服务暂?时?不可用|服务器(?:内部)?错误",
        r"5\d\d",
    ),
    FailureKind.CONNECTION: (
        r"connection ?(?:refused|reset|error|closed|aborted)|econn|(?:not|n't|unable to|failed to) connect\b"
        r"|unreachable|连接失败|无法连接|连接被拒绝",
        "",
    ),
}
# A bare "code 500" may be a promotion code, so "code" counts only as a key or after "error".
_STATUS = re.compile(
    r"""(?i)(?:http(?:/\d\.\d)?|status(?:.?code)?|(?:["']|error.?)code)\W{1,5}([45]\d\d)\b"""
)


@dataclass(frozen=True)
class Failure:
    found: ToolFailure | CriterionResult
    source: str  # The tool or the criterion that failed.
    name: str
    kind: FailureKind
    text: str = ""  # The error, reason or passage, for the kinds that are told apart by their wording.

    @property
    def is_critical(self) -> bool:
        return isinstance(self.found, ToolFailure) or self.found.priority is Priority.CRITICAL

    @property
    def message(self) -> int | None:
        """The index of the last message that shows it, if it names any."""
        if isinstance(self.found, ToolFailure):
            return self.found.message
        return max((evidence.message for evidence in self.found.evidence), default=None)


def failures_in(result: Result) -> list[Failure]:
    """Return the failed tool calls, and the failed criteria of both priorities. A doubt is no failure."""
    return [*map(_of_tool, result.tool_failures), *map(_of_criterion, result.failed())]


def _of_tool(found: ToolFailure) -> Failure:
    name = re.sub(r"\d{4,}", BLANK, shorten(found.tool, MAX_NAME))
    text = message_of(found.error)
    status = stated[1] if (stated := _STATUS.search(found.error)) else ""
    if status and words_of(text) <= {"http", "status", "code"}:
        text = responses.get(int(status), text)
    kind = _common_error(text, status) or (FailureKind.ERROR if words_of(text) else FailureKind.OTHER_ERROR)
    return Failure(found, f"tool {name}", name, kind, text if kind is FailureKind.ERROR else "")


def _common_error(message: str, status: str) -> FailureKind | None:
    # Read a bare code such as "permission_denied" as words.
    said = message.casefold() if " " in message else message.casefold().replace("_", " ")
    by_words = (kind for kind, (words, _) in _COMMON_ERRORS.items() if re.search(words, said))
    by_status = (
        kind for kind, (_, codes) in _COMMON_ERRORS.items() if status and re.fullmatch(codes, status)
    )
    return next(by_words, None) or next(by_status, None)


def source_of(criterion_id: str) -> str:
    return f"criterion {criterion_id}"


def _of_criterion(found: CriterionResult) -> Failure:
    # A label that agrees with the judge keeps its reason, and must not move the failure to another issue.
    review = found.review
    author = review.judged_by if review and not review.overrules else found.decided_by
    if found.passage:
        kind, text = FailureKind.PASSAGE, found.passage
    elif author is DecidedBy.JUDGE and not found.claims:
        kind, text = FailureKind.REASON, found.rationale
    else:
        kind, text = FailureKind.BROKEN, ""
    if not words_of(text):
        kind, text = FailureKind.BROKEN, ""
    return Failure(found, source_of(found.id), shorten(found.name, MAX_NAME), kind, text)
