"""A judge's quote counts as evidence only once it is found in the conversation."""

import re
from collections.abc import Sequence

from afterword.core.conversation import Message
from afterword.core.verdict import Evidence

MAX_QUOTE = 600

_APOSTROPHES, _QUOTATION_MARKS = "'‘’", '"“”'
_STRAIGHTEN = str.maketrans("‘’“”", "''\"\"")


def verify_quote(messages: Sequence[Message], index: int, quote: str) -> Evidence | None:
    """Finds `quote` in message `index`, else in the nearest message that holds it: models miscount.

    Case, spacing and the curl of quotation marks may differ. The evidence has the message's own spelling.
    """
    words = quote[:MAX_QUOTE].strip(_APOSTROPHES + _QUOTATION_MARKS + "…. \n").translate(_STRAIGHTEN).split()
    if not any(character.isalnum() for word in words for character in word):
        return None
    pattern = re.compile(r"\s+".join(map(re.escape, words)), re.IGNORECASE)
    for candidate in sorted(range(len(messages)), key=lambda other: abs(other - index)):
        message = messages[candidate]
        for text in (message.content, *(call.function.arguments for call in message.tool_calls)):
            if found := pattern.search(text.translate(_STRAIGHTEN)):
                return Evidence(message=candidate, quote=text[found.start() : found.end()])
    return None
