"""Find secrets that were identified in one place in a conversation wherever else they occur."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from afterword.core.conversation import Message
from afterword.core.redaction import vocabulary
from afterword.core.redaction.cards import is_card
from afterword.core.redaction.context import digits_of, in_lower_case, words_before
from afterword.core.redaction.kinds import RedactionKind, Span
from afterword.core.redaction.readings import readings_of

Secret = tuple[RedactionKind, str]

# Each pattern matches an agent's question. Its key is the prefix that makes the answer a whole sentence.
_QUESTIONS = {
    "my passphrase is": re.compile(r"pass ?phrase|(?:seed|recovery) phrase|maiden name|security question"),
    "my password is": re.compile(rf"(?<![a-z])(?:{vocabulary.PASSWORD})(?![a-z])|kennwort|passwort"),
    "my API key is": re.compile(r"api key|(?:access|api|auth) token|secret key"),
    "my CVV is": re.compile(vocabulary.CARD_CODE),
    "my PIN is": re.compile(rf"(?<![a-z])(?:{vocabulary.CODE})(?![a-z])"),
    "my card is": re.compile(vocabulary.CARD),
    "my IBAN is": re.compile("iban"),
    "my SSN ends in": re.compile(rf"(?<![a-z])(?:{vocabulary.SOCIAL_SECURITY_NUMBER})"),
    "my phone is": re.compile(
        r"phone|mobile|\bcell|tel[eé]f[oó]n|handy|celular|телефон|电话|電話|手机"
        r"|(?:best|good|what|which|contact|callback) number"
    ),
}
_REQUEST = re.compile(vocabulary.REQUEST)
_NO_REQUEST = re.compile(
    r"\b(?:never|not|don['’]t|won['’]t|reset|forgot\w*|want|like to|tried|happens?|error)\b"
)
_SENTENCE = re.compile(r"[^.!?\n。]+")
_PREAMBLE = re.compile(vocabulary.PREAMBLE, re.IGNORECASE)
_LONGEST_ANSWER = 300
_PIECE_OF_A_NUMBER = re.compile(r"(?<![\w.])\d[\d -]{2,40}(?<=\d)")
_MOST_PIECES = 4

_NUMBER = re.compile(r"[+(]{0,2}\d[\d\s().,/-]*")
_RUN_OF_DIGITS = re.compile(r"(?<![A-Za-z\d$€£])(?<!\d[.,:])\d+(?:[ ().-]{1,2}\d+)*+(?![A-Za-z]|[,:]\d)")
_LONGEST_NUMBER = 34
_SHORTEST_WITHIN_A_RUN = 7
_SHORTEST_PART = 8
_WORD_START = re.compile(r"(?<![a-z\d])\S")
_WORD_END = re.compile(r"(?![a-z\d])")
_SHORTEST_WORD = 4
_LONGEST_WORD = 200
_ARTICLE = re.compile(r"\b(?:the|an?|some) \Z")


def answers(messages: Sequence[Message]) -> Iterator[str]:
    """Yield each answer to a question such as "What is your PIN?" as a sentence: "my PIN is 4821".

    The finders then judge it as they do any other text, so "I forgot it" is not taken for a password.
    """
    spoken = [message for message in messages if message.role in ("user", "assistant") and message.content]
    for asked, answer in pairwise(spoken):
        if (asked.role, answer.role) != ("assistant", "user"):
            continue
        sentences = _SENTENCE.findall(in_lower_case(asked.content[-_LONGEST_ANSWER:]))
        requests = " ".join(s for s in sentences if not _NO_REQUEST.search(s) and _is_a_request(s))
        said = _PREAMBLE.sub("", answer.content.strip()[:_LONGEST_ANSWER], count=1)
        for opening, question in _QUESTIONS.items() if requests else ():
            if question.search(requests):
                yield f"{opening} {said}"


def _is_a_request(sentence: str) -> bool:
    return len(sentence.split()) <= 3 or bool(_REQUEST.search(sentence))


def split_numbers(messages: Sequence[Message]) -> Iterator[Secret]:
    """Yield the pieces of a card number that a user gave over several messages, and the whole number."""
    pieces: list[str] = []
    for message in messages:
        if message.role != "user":
            continue
        numbers = _PIECE_OF_A_NUMBER.findall(readings_of(message.content[:_LONGEST_ANSWER])[-1].text)
        pieces = [*pieces[1 - _MOST_PIECES :], digits_of(max(numbers, key=len))] if numbers else []
        for first in range(len(pieces) - 1):
            if len(whole := "".join(pieces[first:])) in (15, 16) and is_card(whole):
                yield from ((RedactionKind.CARDS, number) for number in (whole, *pieces[first:]))


class KnownSecrets:
    """Finds the given values in any letter case, and numbers however they are grouped or dictated."""

    def __init__(self, kind: RedactionKind, values: Iterable[str]) -> None:
        self._numbers: set[str] = set()
        self._words: set[str] = set()
        for value in values:
            readings = [in_lower_case(reading.text) for reading in readings_of(value)]
            if _NUMBER.fullmatch(readings[-1]):
                self._numbers.update(_forms_of(digits_of(readings[-1]), kind))
                if kind is RedactionKind.CARDS and not _RUN_OF_DIGITS.fullmatch(readings[-1]):
                    self._words.add(readings[-1])  # Its separators, such as commas, end a run of digits.
            else:
                self._words.update(form for text in readings for form in (text, text.strip("*.!?")))
                if kind is RedactionKind.IBANS:
                    self._numbers.update(_forms_of(digits_of(readings[-1]), kind))
        # Index the lengths by prefix, so that search time does not grow with the number of secrets.
        self._lengths: defaultdict[str, set[int]] = defaultdict(set)
        for word in self._words:
            if _SHORTEST_WORD <= len(word) <= _LONGEST_WORD:
                self._lengths[word[:_SHORTEST_WORD]].add(len(word))

    def suspects(self, text: str) -> bool:
        return any(self.find(text, ""))

    def find(self, text: str, key: str) -> Iterator[Span]:
        if self._lengths:
            yield from self._find_words(in_lower_case(text))
        for run in _RUN_OF_DIGITS.finditer(text) if self._numbers else ():
            yield from self._find_numbers(run)

    def _find_words(self, lowered: str) -> Iterator[Span]:
        for first in _WORD_START.finditer(lowered):
            start = first.start()
            for length in self._lengths.get(lowered[start : start + _SHORTEST_WORD], ()):
                end = start + length
                is_known = end <= len(lowered) and lowered[start:end] in self._words
                if (
                    is_known
                    and _WORD_END.match(lowered, end)
                    and not _is_meant_as_a_word(lowered, start, end)
                ):
                    yield start, end

    def _find_numbers(self, run: re.Match[str]) -> Iterator[Span]:
        """Yield the known numbers in a run.

        A short one must stand alone, so a PIN of 2026 leaves dates intact.
        """
        if digits_of(run[0]) in self._numbers and not re.fullmatch(r"\d+\.\d+", run[0]):
            yield run.span()
            return
        groups = list(re.finditer(r"\d+", run[0]))
        for at, first in enumerate(groups):
            number = ""
            for last in groups[at : at + _LONGEST_NUMBER]:
                if len(number := number + last[0]) > _LONGEST_NUMBER:
                    break
                if len(number) >= _SHORTEST_WITHIN_A_RUN and number in self._numbers:
                    yield run.start() + first.start(), run.start() + last.end()


def _forms_of(digits: str, kind: RedactionKind) -> Iterator[str]:
    if len(digits) >= 3:
        yield digits
    if kind in (RedactionKind.CARDS, RedactionKind.IBANS) and len(digits) <= _LONGEST_NUMBER:
        # A quote may start or end in the middle of the number.
        for length in range(_SHORTEST_PART, len(digits)):
            yield from (digits[:length], digits[-length:])
    if kind is RedactionKind.PHONES:
        # It may be repeated without its country code, or with a zero in its place.
        yield from (zero + digits[-length:] for length in (9, 10, 11) for zero in ("", "0"))


def _is_meant_as_a_word(lowered: str, start: int, end: int) -> bool:
    """Whether this is "enjoy the sunshine", in a conversation where "sunshine" is also the password."""
    is_called_a_password = lowered.startswith((" pass", " as "), end)
    return (
        lowered[start:end].isalpha()
        and not is_called_a_password
        and bool(_ARTICLE.search(words_before(lowered, start)))
    )
