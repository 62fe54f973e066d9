"""Splits text into search terms. Both databases index these same terms, instead of tokenising it.

A term is a word, or two pieces that are written together: `ORD-5521` gives `ord`, `5521` and `ord·5521`.
A word is indexed by its English stem, so `refunds` gives `refund`. A pair is kept as written, like an id.
In scripts without spaces every character is a piece, so a Chinese word of any length is found by its pairs.
"""

import bisect
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, chain

from afterword.core.conversation import Message
from afterword.core.folding import fold_for_search
from afterword.core.words import stem

LONGEST_PIECE = 40
JOINT = "·"
SPEAKERS = ("user", "assistant")

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul, without their punctuation.
_UNSPACED = (
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3\u3005\u3007\u3041-\u30fa\u30fc-\u30ff"
    "\u3400-\u9fff\uac00-\ud7a3\U00020000-\U000323af"
)
_INDIC = "\u0900-\u0963\u0971-\u0df3"  # Their vowel signs are part of a word, but not of `\w`.
_PIECE = re.compile(rf"([{_UNSPACED}])|\d+|(?:[^\W\d_{_UNSPACED}]+|[{_INDIC}])+")
_ESCAPE = re.compile(r"\\u([0-9a-cA-Ce-fE-F][0-9a-fA-F]{3}|[dD][0-7][0-9a-fA-F]{2})|\\[nrt]")
_BEFORE, _AFTER, _STRETCH = 40, 140, 2_000


@dataclass(frozen=True)
class Snippet:
    before: str
    match: str
    after: str


def texts_of(messages: Sequence[Message]) -> Iterator[str]:
    """Yield the searchable texts. Instructions are left out, since they would match every conversation."""
    for message in messages:
        if message.role in SPEAKERS:
            yield message.content
        yield from tool_texts_of([message])


def tool_texts_of(messages: Sequence[Message]) -> Iterator[str]:
    """Yield the text of each tool call and each tool result."""
    for message in messages:
        if message.role == "tool":
            yield _unescaped(message.content)
        for call in message.tool_calls:
            yield f"{call.function.name} {_unescaped(call.function.arguments)}"


def terms_in(text: str) -> list[str]:
    """Return the distinct terms of the text, in order."""
    stretches = dict.fromkeys(fold_for_search(text).split())  # No term spans a space.
    terms = [_cached_terms_of(each) if len(each) <= LONGEST_PIECE else _terms_of(each) for each in stretches]
    return list(dict.fromkeys(chain.from_iterable(terms)))


def _terms_of(stretch: str) -> list[str]:
    return [term for _, _, word, pair in _pieces(stretch) for term in (stem(word), pair) if term]


_cached_terms_of = lru_cache(maxsize=20_000)(_terms_of)


def query_terms(query: str) -> list[str]:
    """Return the terms that a conversation needs to match the query. A pair implies its two pieces."""
    terms = terms_in(query)
    paired = {stem(piece) for term in terms if JOINT in term for piece in term.split(JOINT)}
    return [term for term in terms if term not in paired]


def snippet(text: str, terms: Sequence[str]) -> Snippet | None:
    """Return the first occurrence of any of the terms, with the text around it."""
    # A stem's last two letters may not be in its word, as with "polici" for "policy" and "die" for "dying".
    firsts = [term.partition(JOINT)[0] for term in terms]
    beginnings = [(word[:-2] or word[0]) if word.isalpha() else word for word in firsts]
    for offset in range(0, len(text), _STRETCH):
        first = max(offset - _AFTER, 0)
        stretch = unicodedata.normalize("NFC", text[first : offset + _STRETCH + 2 * _AFTER])
        folded = fold_for_search(stretch)
        if not any(each in folded for each in beginnings) or set(terms).isdisjoint(terms_in(stretch)):
            continue
        letters = [fold_for_search(letter) for letter in stretch]
        if (span := _span("".join(letters), terms, bool(first))) and span[0] < _STRETCH + _AFTER:
            ends = list(accumulate(map(len, letters)))
            start, end = bisect.bisect(ends, span[0]), bisect.bisect_left(ends, span[1]) + 1
            before = ("…" if start > _BEFORE or first else "") + stretch[max(start - _BEFORE, 0) : start]
            return Snippet(before, stretch[start:end], stretch[end : end + _AFTER])
    return None


def _span(folded: str, terms: Sequence[str], cut: bool) -> tuple[int, int] | None:
    span, last_start = None, 0
    for start, end, word, pair in _pieces(folded):
        if (stem(word) in terms or pair in terms) and not (cut and start == 0):
            span = (span[0] if span else last_start if pair in terms else start, end)
        elif span:
            break
        last_start = start
    return span


def _pieces(folded: str) -> Iterator[tuple[int, int, str, str]]:
    """Yield each piece's start, end and word, and the pair that it forms with the one before, if any."""
    last, last_end, was_unspaced = "", 0, False
    for found in _PIECE.finditer(folded):
        (start, end), word, unspaced = found.span(), found[0][:LONGEST_PIECE], bool(found[1])
        gap = start - last_end
        together = gap == 0 or (gap == 1 and not unspaced and not folded[last_end].isspace())
        yield start, end, word, last + JOINT + word if last and together and unspaced == was_unspaced else ""
        last, last_end, was_unspaced = word, end, unspaced


def _unescaped(text: str) -> str:
    """Decode JSON's escapes, since tools often write 退 as \\u9000."""
    return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else " ", text)
