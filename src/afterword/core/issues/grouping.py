"""Decide which issue of its tool or criterion a failure belongs to.

This is leader clustering: a failure joins the oldest issue whose wording is similar enough, or else starts
one. A newer issue never takes a failure from an older one, so grouping a failure again gives the same answer.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol, TypeVar

from afterword.core.issues.failures import Failure, FailureKind
from afterword.core.issues.wording import similarity, words_of


class _Rule(NamedTuple):
    similar_above: float
    max_issues: int  # For one tool or criterion.
    overflow: FailureKind


# A program repeats its errors nearly word for word. A judge words each reason anew, so only a reason that
# has next to nothing in common with the others gets an issue of its own.
_RULES = {
    FailureKind.ERROR: _Rule(0.5, 8, FailureKind.OTHER_ERROR),
    FailureKind.PASSAGE: _Rule(0.7, 20, FailureKind.OTHER_REASON),
    FailureKind.REASON: _Rule(0.15, 3, FailureKind.OTHER_REASON),
}


class Group(Protocol):
    """An issue, as far as grouping needs to know it."""

    @property
    def kind(self) -> str: ...

    @property
    def wording(self) -> str: ...


Known = TypeVar("Known", bound=Group)


def group_of(failure: Failure, known: Sequence[Known]) -> Known | Failure:
    """Return the failure's issue among those of its tool or criterion, which come oldest first.

    If it needs a new issue, return the failure as that issue should describe it.
    """
    alike = [group for group in known if group.kind == failure.kind]
    if failure.kind is FailureKind.BROKEN and not alike:
        # A person's label gives no reason to compare, so it joins the criterion's first issue.
        alike = [group for group in known if group.kind == FailureKind.REASON]
    if not (rule := _RULES.get(failure.kind)):
        return alike[0] if alike else failure
    words = words_of(failure.text)
    for group in alike:
        if similarity(words, words_of(group.wording)) > rule.similar_above:
            return group
    if len(alike) < rule.max_issues:
        return failure
    return group_of(replace(failure, kind=rule.overflow, text=""), known)
