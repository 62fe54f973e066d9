"""Compares two versions of a rubric, using the editor's names for its fields."""

import difflib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from afterword.core.reading import reading_of
from afterword.core.rubric import MAX_PROMPT, Criterion, ExemptError, join_words
from afterword.core.stored_reading import is_edited, is_same_wording, rule_in_full
from afterword.core.text import truncate
from afterword.server.setup.rubrics.config import EvaluationConfig
from afterword.server.setup.rubrics.wording import (
    DATA_TYPES,
    FREQUENCIES,
    PRIORITIES,
    TYPES,
    sampling_in_words,
)


@dataclass(frozen=True)
class Change:
    verb: str
    subject: str
    pieces: list[tuple[str, str]]  # Each is "same", "del" or "ins", and its text.


def changes_between(old: EvaluationConfig, new: EvaluationConfig) -> list[Change]:
    previous = {c.id: c for c in old.criteria}
    unchanged = {c.id for c in new.criteria if c.id in previous and is_same_wording(c, previous[c.id])}
    before, after = (
        {key: (subject, text) for key, subject, text in _settings_as_text(c, unchanged)} for c in (old, new)
    )
    changes = []
    for key, (subject, _) in (before | after).items():
        was, now = (facts[key][1] if key in facts else "" for facts in (before, after))
        if was != now:
            changes.append(Change(_verb(was, now), subject, list(_pieces(was, now))))
    if old.policy != new.policy:
        changes.append(
            Change(_verb(old.policy, new.policy), "Policy", _policy_pieces(old.policy, new.policy))
        )
    return changes


def _verb(was: str, now: str) -> str:
    return "Changed" if was and now else "Added" if now else "Removed"


def _policy_pieces(was: str, now: str) -> list[tuple[str, str]]:
    """Compare only the lines that differ, since a policy is too long to show or to compare word by word."""
    old, new = (Counter(filter(None, map(str.strip, text.splitlines()))) for text in (was, now))
    removed, added = (truncate("\n".join(lines.elements()), MAX_PROMPT) for lines in (old - new, new - old))
    if old == new:
        return [("same", "Only the order or the spacing of its lines changed.")]
    return list(_pieces(removed, added))


def _criterion_as_text(c: Criterion) -> str:
    if c.check:
        return f"{c.name} ({PRIORITIES[c.priority]}, Check): {rule_in_full(c)}"
    kind = f"Built-in {c.builtin}" if c.builtin else TYPES[c.type]
    return f"{c.name} ({PRIORITIES[c.priority]}, {kind}): {c.prompt}"


def _error_as_text(error: ExemptError) -> str:
    return f"“{error.text}” from {error.tool or 'any tool'}"


def _settings_as_text(config: EvaluationConfig, unchanged: set[str]) -> Iterator[tuple[str, str, str]]:
    """Yield a stable key, a heading and the text for each part of the config.

    A proposed reading that only follows a new wording is left out, so it shows only for `unchanged` rules.
    """
    for c in config.criteria:
        yield f"c {c.id}", "Criterion", _criterion_as_text(c)
        yield f"s {c.id}", f"Passage of “{c.name}”", c.source
        if is_edited(c) or (c.fails_when and c.id in unchanged):
            yield f"r {c.id}", f"Reading of “{c.name}”", str(reading_of(c))
        yield f"w {c.id}", f"Words of “{c.name}”", join_words(c.words)
        yield f"l {c.id}", f"Clauses of “{c.name}”", "; ".join(map(str, c.clauses))
    for tag in config.tags:
        yield f"t {tag.name}", "Tag", f"{tag.name}: {tag.description}"
    for point in config.data_points:
        yield (
            f"d {point.id}",
            "Data point",
            f"{point.name} ({DATA_TYPES[point.data_type]}): {point.description}",
        )
    settings = {
        "Evaluation": _switch(config.enabled),
        "Suggested tags": _switch(config.include_auto_tags),
        "Sentiment": _switch(config.sentiment.enabled),
        "Grading by sentiment": _switch(config.sentiment.affects_grade),
        "Exempt tools": ", ".join(config.exempt_tools),
        "Exempt errors": ", ".join(map(_error_as_text, config.exempt_errors)),
        "Frequency": FREQUENCIES[config.frequency],
        "Sampling": sampling_in_words(config.sampling),
        "Language of reasons": config.language,
        "Judge": config.model_name or "default",
    }
    yield from ((subject, subject, text) for subject, text in settings.items())


def _switch(on: bool) -> str:
    return "on" if on else "off"


def _pieces(was: str, now: str) -> Iterator[tuple[str, str]]:
    # A word carries the space before it, so that a changed phrase stays in one piece.
    old, new = (re.findall(r"\s*(?:\w+|\S)", text) for text in (was, now))
    for operation, old_from, old_to, new_from, new_to in difflib.SequenceMatcher(a=old, b=new).get_opcodes():
        if old_to > old_from:
            yield "same" if operation == "equal" else "del", "".join(old[old_from:old_to])
        if new_to > new_from and operation != "equal":
            yield "ins", "".join(new[new_from:new_to])
