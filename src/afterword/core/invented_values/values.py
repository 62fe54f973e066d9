"""A value that the agent used, and the forms in which its spellings compare equal."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from urllib.parse import unquote

from afterword.core.redaction import Span
from afterword.core.redaction.context import digits_of, in_lower_case


class ValueKind(Enum):
    ID = auto()
    ENDING = auto()  # The last digits of a longer value, as in "the card ending in 4242".
    EMAIL = auto()
    PHONE = auto()
    URL = auto()


@dataclass(frozen=True)
class Value:
    kind: ValueKind
    text: str
    span: Span
    # It could as well be a model name or an amount. It counts only if a source has an id of its shape.
    is_doubtful: bool = False
    # The card number that it is a piece of. That is reported instead, since redaction would miss a piece.
    whole: "Value | None" = None


_NOT_OF_AN_ID = re.compile(r"[^a-z0-9]+")
_SPOKEN_SIGNS = {"at": "@", "arroba": "@", "arobase": "@", "underscore": "_", "dash": "-", "hyphen": "-"}
_SPOKEN_SIGNS |= dict.fromkeys(["dot", "punkt", "punto", "ponto", "point"], ".")
_URL_START = re.compile(r"\A(?:https?://)?(?:www\.)?")


def id_key(text: str) -> str:
    return _NOT_OF_AN_ID.sub("", in_lower_case(text))


def id_shape(text: str) -> str:
    """Describe an id by its length and by whether it is all digits."""
    key = id_key(text)
    return f"{len(key)} {'digits' if key.isdecimal() else 'characters'}"


def email_key(text: str) -> str:
    """Return an address in lower case, also one that was dictated: "jo dot li at example dot com"."""
    words = re.split(r"[\s()\[\]{}]+", in_lower_case(text).lstrip("_"))
    return "".join(_SPOKEN_SIGNS.get(word, word) for word in words)


def url_key(text: str) -> str:
    """Return a URL without its scheme, `www`, fragment and trailing slash."""
    page, _, query = _URL_START.sub("", in_lower_case(unquote(text))).partition("#")[0].partition("?")
    return page.rstrip("/") + (f"?{query}" if query else "")


def phone_keys(text: str) -> tuple[str, str]:
    """Return a number's digits without leading zeros, and those after its country code if it has one."""
    import phonenumbers  # Imported late, so that commands start faster.

    written = text.replace("(0)", "").lstrip("( ")
    digits = digits_of(written).lstrip("0")
    # Messaging services write international numbers without the plus sign.
    if written.startswith(("+", "00")) or (len(digits) > 10 and not written.startswith("0")):
        for length in (1, 2, 3):
            if len(digits) - length >= 7 and int(digits[:length]) in phonenumbers.COUNTRY_CODE_TO_REGION_CODE:
                return digits, digits[length:].lstrip("0")
    return digits, ""
