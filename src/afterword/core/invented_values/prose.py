"""Find the values that a text claims, leaving out examples and source code."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from afterword.core.invented_values.ids import ids_in
from afterword.core.invented_values.urls import is_no_claim, urls_in
from afterword.core.invented_values.values import Value, ValueKind
from afterword.core.invented_values.wording import Surroundings, continues_a_list
from afterword.core.redaction.cards import Cards
from afterword.core.redaction.kinds import DEFAULT_REGION
from afterword.core.redaction.readings import readings_of, unescaped

_CODE_BLOCK = re.compile(
    r"^[ \t]{0,8}```[^\n`]*+\n(?P<code>.*?)(?:^[ \t]{0,8}```|\Z)", re.DOTALL | re.MULTILINE
)
_CODE_WORD = re.compile(r"[\w@./:-]+")
_NUMBER = r"(?:\d++(?:\.\d++)?+[\s,;]{1,3}+)"
# A long row of numbers is data, and very slow to search. Only its first hundred are read.
_ROW_OF_NUMBERS = re.compile(rf"(?<![\d.]){_NUMBER}{{1,100}}+(?P<rest>{_NUMBER}*+)")
_MASK_BEFORE = re.compile(r"[A-Za-z0-9][*•…]{1,20}\Z")


def values_in(text: str) -> list[Value]:
    """Return the values in their order. Their spans are positions in `text`."""
    reading = unescaped(text)
    rest, in_code = _without_code(reading.text)
    rest = _blanked(rest, (row.span("rest") for row in _ROW_OF_NUMBERS.finditer(rest) if row["rest"]))
    plain, found = rest, []
    finders: list[Callable[[str], Iterable[Value]]] = [urls_in, _emails_in, _phones_in, ids_in]
    for finder in finders:
        new = list(finder(rest))
        rest = _blanked(rest, (value.span for value in new))
        found += new
    cards = _cards_in(text) if found else []
    return [
        _within(cards, replace(value, span=reading.in_original(value.span)))
        for value in _without_examples(plain, sorted(found, key=lambda value: value.span))
        if value.text not in in_code and _is_whole(plain, value)
    ]


def _cards_in(text: str) -> list[Value]:
    spans = {each.in_original(span) for each in readings_of(text) for span in Cards().find(each.text, "")}
    return [Value(ValueKind.ID, text[start:end], (start, end)) for start, end in sorted(spans)]


def _within(cards: list[Value], value: Value) -> Value:
    """Link a value to the card number in which it ends, if there is one."""
    end = value.span[1]
    at = bisect_left(cards, end, key=lambda card: card.span[0]) - 1
    is_piece = at >= 0 and end <= cards[at].span[1] and value.kind is not ValueKind.URL
    return replace(value, whole=cards[at]) if is_piece else value


def _without_code(text: str) -> tuple[str, set[str]]:
    """Blank out code blocks, and return their words too, since the text around them explains those.

    A block of one word is no code: it shows a value for the user to copy.
    """
    blocks = [block for block in _CODE_BLOCK.finditer(text) if len(block["code"].split(None, 1)) > 1]
    words = {word for block in blocks for word in _CODE_WORD.findall(block["code"])}
    return _blanked(text, (block.span() for block in blocks)), words


def _blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    pieces, done = [], 0
    for start, end in sorted(spans):
        if end > done:
            pieces += [text[done:start], "\0" * (end - max(start, done))]
            done = end
    return "".join([*pieces, text[done:]])


def _emails_in(text: str) -> Iterator[Value]:
    from afterword.core.redaction import contacts  # Imported late, since its patterns are slow to compile.

    for start, end in contacts.emails().find(text, "") if "@" in text else ():
        if "@" in (address := text[start:end]) and " " not in address:
            yield Value(ValueKind.EMAIL, address, (start, end))


def _phones_in(text: str) -> Iterator[Value]:
    from afterword.core.redaction import contacts

    for start, end in dict.fromkeys(contacts.phones(DEFAULT_REGION).find(text, "")):
        # Bare digits after a cue may be a count, as in "it reached 1234567 users".
        is_bare = text[start:end].isdecimal()
        if not (is_bare and (end - start < 9 or Surroundings(text, start, end).is_quantity)):
            yield Value(ValueKind.PHONE, text[start:end], (start, end))


def _without_examples(text: str, values: Iterable[Value]) -> Iterator[Value]:
    example_end = None
    for value in values:
        start, end = value.span
        follows_one = example_end is not None and continues_a_list(text, example_end, start)
        if follows_one or Surroundings(text, start, end).is_example:
            example_end = end
        else:
            yield value


def _is_whole(text: str, value: Value) -> bool:
    """Rule out a masked address, such as j***n@example.com, and a URL that is only a pattern."""
    start = value.span[0]
    if value.kind is ValueKind.EMAIL:
        return not _MASK_BEFORE.search(text, max(start - 21, 0), start)
    return value.kind is not ValueKind.URL or not is_no_claim(value.text)
