"""A secret that is announced once in a conversation is still one wherever it stands alone."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from afterword.core.conversation import Message
from afterword.core.redaction.kinds import Span

_WORD = re.compile(r"""[^\s"'`“”‘’,;:=()<>\[\]{}\\]+""")
# Were a plain word taken for a password, it would go from the whole conversation.
_PLAIN = re.compile(r".{0,3}|(?:[^\W\d_]|[.!?-])+")
_ASKS = re.compile(
    r"(?:what(?:['’]s| is)|enter|type|provide|confirm|share|have|(?:tell|give|send) me) "
    r"(?:your|the) (?:[\w-]+ )?(?:password|passcode|pin|api key)\b",
    re.IGNORECASE,
)


def is_distinctive(secret: str) -> bool:
    return not _PLAIN.fullmatch(secret)


def answers(messages: Sequence[Message]) -> Iterator[str]:
    """The one word with which a user answers "What is your password?"."""
    for asked, answer in pairwise(messages):
        if (
            answer.role == "user"
            and _WORD.fullmatch(word := answer.content.strip())
            and _ASKS.search(asked.content)
        ):
            yield word.rstrip(".")


def find(text: str, known: frozenset[str]) -> Iterator[Span]:
    for word in _WORD.finditer(text) if known else ():
        for bare in (word[0], word[0].strip("*."), word[0].strip("*.!?")):
            if bare in known:
                start = word.start() + word[0].index(bare)
                yield start, start + len(bare)
                break
