"""Decide which issue of its tool or criterion a failure belongs to.

This is leader clustering: a failure joins the oldest issue whose wording is similar enough, or else starts
one. A newer issue never takes a failure from an older one, so grouping a failure again gives the same answer.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol, TypeVar

from afterword.core.issues.failures import Failure, FailureKind
from afterword.core.issues.wording import problems_in, similarity, words_of, words_of_reason


def _is_same_error(failure: Failure, wording: str) -> bool:
    """A program repeats its errors nearly word for word, and one word may tell two of them apart."""
    one, other = problems_in(failure.text), problems_in(wording)
    if one and other and one.isdisjoint(other):
        return False
    return similarity(words_of(failure.text), words_of(wording)) > 0.5


def _is_same_passage(failure: Failure, wording: str) -> bool:
    return similarity(words_of(failure.text), words_of(wording)) > 0.7


def _is_same_reason(failure: Failure, wording: str) -> bool:
    """A judge words each reason anew, so a few shared words are enough, or one of the criterion's name."""
    one, other = words_of_reason(failure.text), words_of_reason(wording)
    return similarity(one, other) > 0.15 or bool(one & other & words_of(failure.name))


class _Rule(NamedTuple):
    is_same: Callable[[Failure, str], bool]
    max_issues: int  # For one tool or criterion.
    overflow: FailureKind


_RULES = {
    FailureKind.ERROR: _Rule(_is_same_error, 20, FailureKind.OTHER_ERROR),
    FailureKind.PASSAGE: _Rule(_is_same_passage, 20, FailureKind.OTHER_REASON),
    FailureKind.REASON: _Rule(_is_same_reason, 3, FailureKind.OTHER_REASON),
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
    for group in alike:
        if rule.is_same(failure, group.wording):
            return group
    if len(alike) < rule.max_issues:
        return failure
    return group_of(replace(failure, kind=rule.overflow, text=""), known)
