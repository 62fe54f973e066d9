"""A transcript as pages draw it: bubbles, tool calls with their results, and quotes marked in place.

Of a long conversation only the part around the evidence is drawn. A `Gap` stands for the rest.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from afterword.core.conversation import MISSING_PART, Message, answered_calls
from afterword.core.evaluation import Result
from afterword.core.redaction.redactor import locate
from afterword.core.rubric import Priority
from afterword.core.verdict import CriterionResult, Evidence, Outcome
from afterword.server.grading.evaluations.views.claim_marks import ShownClaim, ShownClaims, claims_by_message
from afterword.server.grading.evaluations.views.record import describe_turn

_ORDER = [Outcome.FAILURE, Outcome.UNKNOWN, Outcome.SUCCESS]
# How much of a transcript one response holds.
MAX_MESSAGES = 200
MAX_CHARACTERS = 150_000


@dataclass(frozen=True)
class Quote:
    evidence: Evidence
    anchor: str
    failed: bool


@dataclass(frozen=True)
class Piece:
    text: str
    mark: str  # "failed", "kept", or "" outside any quote.
    anchors: list[str]
    claim: ShownClaim | None = None  # The claim that this is part of.
    ends_claim: bool = False


@dataclass(frozen=True)
class Passage:
    pieces: list[Piece]

    @property
    def shows_a_failure(self) -> bool:
        return any(piece.mark == "failed" for piece in self.pieces)


@dataclass(frozen=True)
class Call:
    name: str
    arguments: Passage
    results: list["Bubble"]

    @property
    def failed(self) -> bool:
        return any(result.failed for result in self.results)

    @property
    def shows_a_failure(self) -> bool:
        passages = [self.arguments, *(result.text for result in self.results)]
        return self.failed or any(passage.shows_a_failure for passage in passages)


@dataclass(frozen=True)
class Bubble:
    index: int
    message: Message
    tool: str
    text: Passage
    calls: list[Call]
    failed: bool
    cut: str  # "left out" or "shortened", if the judge did not see the whole message.
    claims: ShownClaims
    anchors: list[str]  # Of quotes that its text does not hold as written, such as a tool's name.

    @property
    def is_missing_part(self) -> bool:
        return self.message.role == "system" and self.message.content == MISSING_PART

    @property
    def stats(self) -> str:
        return describe_turn(self.message.turn_stats) if self.message.turn_stats else ""


@dataclass(frozen=True)
class Gap:
    """The messages from `first` up to `end`, which are loaded on demand, starting with the one `at`."""

    first: int
    end: int
    at: int

    @property
    def size(self) -> int:
        return self.end - self.first


def criteria_with_quotes(result: Result) -> list[tuple[CriterionResult, list[Quote]]]:
    """Pair criteria with their quotes. Failures come first, then doubts, and Critical before Warning."""
    ordered = sorted(result.criteria_results, key=_place)
    return [
        (c, [Quote(e, f"quote-{i}-{j}", c.result is Outcome.FAILURE) for j, e in enumerate(c.evidence)])
        for i, c in enumerate(ordered)
    ]


def _place(criterion: CriterionResult) -> tuple[int, bool, Priority]:
    """Sort by the judge's answer, so that a criterion does not move when someone labels it."""
    review = criterion.review
    judged, unsure = (review.judged, review.judged_unsure) if review else (criterion.result, criterion.unsure)
    return _ORDER.index(judged), not unsure, criterion.priority


def evidence_of(result: Result | None) -> int | None:
    """Return the index of the message that best shows what went wrong, if any does."""
    if not result:
        return None
    if result.tool_failures:
        return result.tool_failures[0].message
    found = sorted(result.failed(), key=lambda criterion: criterion.priority) + result.unsure()
    return next((evidence.message for criterion in found for evidence in criterion.evidence), None)


def bubbles(
    messages: Sequence[Message], result: Result | None, gap: Gap | None = None, limit: int = 0
) -> list[Bubble | Gap]:
    """Draw the messages around the evidence, or fill part of a gap. What is left out becomes new gaps."""
    gap = gap or Gap(0, len(messages), evidence_of(result) or 0)
    end, calls = min(gap.end, len(messages)), dict(answered_calls(messages))
    starts = _item_starts(range(gap.first, end), calls)
    if not starts:
        return []
    first, last = _window(messages, [*starts, end], gap.at, limit or MAX_MESSAGES)
    items: list[Bubble | Gap] = [Gap(gap.first, first, first - 1)] if first > gap.first else []
    drawing, is_start = _Drawing(messages, result, calls), set(starts)
    for index in range(first, last):
        bubble = drawing.bubble(index)
        if index not in is_start and (call := calls[index]) and isinstance(caller := items[-1], Bubble):
            caller.calls[call[1]].results.append(bubble)
        else:
            items.append(bubble)
    return items + ([Gap(last, end, last)] if last < end else [])


_Calls = dict[int, tuple[int, int] | None]  # As `answered_calls` gives them.


def _item_starts(indexes: range, calls: _Calls) -> list[int]:
    """Return the index at which each item starts. An item is a message with the results of its calls.

    A result that arrives after something else was said is an item of its own, so the order stays true.
    """
    starts: list[int] = []
    for index in indexes:
        if not (starts and (call := calls.get(index)) and call[0] == starts[-1]):
            starts.append(index)
    return starts


def _window(messages: Sequence[Message], edges: list[int], at: int, limit: int) -> tuple[int, int]:
    """Take the item that holds `at`, and add items on both sides in turn for as long as they fit."""
    low = min(max(bisect(edges, at) - 1, 0), len(edges) - 2)
    high, room = low + 1, MAX_CHARACTERS

    def fits(item: int) -> bool:
        nonlocal room
        if not 0 <= item < len(edges) - 1:
            return False
        added = messages[edges[item] : edges[item + 1]]
        size = sum(len(m.content) + sum(len(c.function.arguments) for c in m.tool_calls) for m in added)
        if size > room or edges[high] - edges[low] + len(added) > limit:
            return False
        room -= size
        return True

    while True:
        before = low, high
        low -= fits(low - 1)
        high += fits(high)
        if (low, high) == before:
            return edges[low], edges[high]


class _Drawing:
    """What an evaluation says of each message."""

    def __init__(self, messages: Sequence[Message], result: Result | None, calls: _Calls) -> None:
        self.messages, self.calls, self.claims = messages, calls, claims_by_message(result)
        self.quotes: dict[int, list[Quote]] = defaultdict(list)
        for evidence, anchor in (source for own in self.claims.values() for source in own.sources()):
            self.quotes[evidence.message].append(Quote(evidence, anchor, failed=False))
        for _, quotes in criteria_with_quotes(result) if result else []:
            for quote in quotes:
                self.quotes[quote.evidence.message].append(quote)
        self.failed = {failure.message for failure in result.tool_failures} if result else set()
        self.cuts = result.trimmed if result else []

    def bubble(self, index: int) -> Bubble:
        message, quotes, claims = self.messages[index], self.quotes[index], self.claims[index]
        call = self.calls.get(index)
        called = self.messages[call[0]].tool_calls[call[1]].function.name if call else ""
        cut = next((cut for cut in reversed(self.cuts) if cut.first <= index <= cut.last), None)
        return Bubble(
            index,
            message,
            message.name or called,
            _marked(message.content, quotes, claims.spans_in(message.content)),
            [Call(c.function.name, _marked(c.function.arguments, quotes), []) for c in message.tool_calls],
            index in self.failed and message.role == "tool",
            ("left out" if cut.whole else "shortened") if cut else "",
            claims,
            [quote.anchor for quote in quotes],
        )


def _marked(text: str, quotes: list[Quote], claims: Sequence[tuple[int, int, ShownClaim]] = ()) -> Passage:
    """Split a text at its quotes and claims. Remove the quotes found from `quotes`, to mark each once."""
    spans = [(*span, q) for q in quotes if (span := locate(q.evidence.quote, text))]
    for _, _, quote in spans:
        quotes.remove(quote)
    pieces = []
    edges = {edge for span in (*spans, *claims) for edge in span[:2]}
    for start, end in pairwise(sorted({0, len(text), *edges})):
        over = [quote for first, last, quote in spans if first <= start and end <= last]
        mark = "failed" if any(quote.failed for quote in over) else "kept" if over else ""
        anchors = [quote.anchor for first, _, quote in spans if first == start]
        claim = next(((c, end == last) for first, last, c in claims if first <= start and end <= last), ())
        pieces.append(Piece(text[start:end], mark, anchors, *claim))
    return Passage(pieces)
