"""Credentials that are known by their shape. Those that are known by their name are in `named_secrets`."""

import base64
import binascii
import re
import unicodedata
from collections.abc import Iterator

from afterword.core.redaction import named_secrets, repeats
from afterword.core.redaction.kinds import Span

_PROVIDER_KEY = re.compile(
    r"""(?:(?<![A-Za-z0-9])|(?<=\\[nt])|(?<=%[23][0-9A-F]))(?:
      sk-(?=[\w-]{0,60}[A-Z0-9])(?=[\w-]{0,60}\w{12})[\w-]{20,} # OpenAI, Anthropic and their like
    | [sr]k_(?:live|test)_\w{16,} | whsec_[\w+/=]{20,}          # Stripe, webhooks
    | (?:AKIA|ASIA)[A-Z0-9]{16}\b                               # AWS
    | AIza[\w-]{30,} | ya29\.[\w.-]{20,} | GOCSPX-[\w-]{20,}    # Google
    | gh[pousr]_\w{30,} | github_pat_\w{30,} | glpat-[\w.-]{19,}[\w-]
    | xox[abeprs]-[\w-]{15,} | xapp-\d-[\w-]{20,} | (?<=hooks\.slack\.com/services/)[\w/]{30,}
    | (?:hf|gsk|npm|r8|shpat|shpss|dop_v1|lin_api|ntn|sbp)_[A-Za-z0-9]{30,}
    | (?:xai|pplx)-[A-Za-z0-9]{30,} | pypi-AgE[\w-]{30,} | lsv2_(?:pt|sk)_\w{30,} | dapi[0-9a-f]{32}
    | SG\.[\w-]{20,30}\.[\w-]{30,} | hvs\.[\w-]{24,} | aw_[\w-]{40,} | SK[0-9a-f]{32}\b
    | (?<=\d{8}:)AA[\w-]{33} | (?<=/api/webhooks/)\d{17,20}/[\w-]{60,}  # Telegram, Discord
    | (?<![\w-])eyJ[\w-]{10,}\.[\w-]{2,}(?:\.[\w-]+){0,3}       # A JSON Web Token, signed or encrypted
    )""",
    re.VERBOSE | re.ASCII,
)
# Every such key has twenty of these characters in a row, which is far quicker to look for.
_KEY_CHARACTERS = bytes(ord("x") if re.match(rb"[\w.+/=-]", bytes([n])) else ord(" ") for n in range(256))
_LONG_WORD = re.compile(b"x" * 20 + b"x*")
# With no end line, as when it was cut short, a key goes as far as its alphabet does.
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:[^-]|-(?!----))*-----END [A-Z0-9 ]{0,40}-----|(?:(?:\s|\\[nr]){0,20}[\w+/=]{16,}|\n[\w-]+: \S+)*)"
)
# These read text in lower case.
_IN_ADDRESS = re.compile(r"://[^\s:/@\"]{0,200}:([^\s/\"]{1,200})@(?=[\w\[])")
_BEARER = re.compile(r"bearer(?:\s+|%20)((?=[\w.~+/=-]{0,19}\d|[\w.~+/=-]{20})[\w.~+/=-]{7,}[\w=])", re.ASCII)
_BASIC = re.compile(r"basic +([a-z0-9+/]{6,}={0,2})")
_CURL_USER = re.compile(r" (?:-u|--user) [\"']?[\w.@-]{1,100}:(?!\d+\s)([^\s\"'$][^\s\"']*)")
_MYSQL = re.compile(r"mysql\w{0,5} [^\n|;&]{0,100}?(?<= )-p[\"']?([^\s\"'$][^\s\"']{3,})")
_BY_CUE = {"://": _IN_ADDRESS, "bearer": _BEARER, "curl ": _CURL_USER, "mysql": _MYSQL}
_ODD_CHARACTER = re.compile("[İ\u00a0\u202f\u3000\uff01-\uff5e]")


class Credentials:
    def __init__(self, known: frozenset[str] = frozenset()) -> None:
        self._known = known

    def suspects(self, text: str) -> bool:
        lowered = _in_lower_case(text)
        return bool(self._known) or any(_shaped(text, lowered)) or named_secrets.are_mentioned(lowered)

    def find(self, text: str, key: str) -> Iterator[Span]:
        if key and named_secrets.is_secret(key, text):
            yield 0, len(text)
            return
        lowered = _in_lower_case(text)
        yield from _shaped(text, lowered)
        yield from named_secrets.find(text, lowered)
        yield from repeats.find(text, self._known)


def _in_lower_case(text: str) -> str:
    """With plain spaces and letters of usual width, and every character in its place: İ would become two."""
    if not text.isascii():
        text = _ODD_CHARACTER.sub(lambda odd: unicodedata.normalize("NFKD", odd[0])[0], text)
    return text.lower()


def _shaped(text: str, lowered: str) -> Iterator[Span]:
    for word in _LONG_WORD.finditer(text.encode("ascii", "replace").translate(_KEY_CHARACTERS)):
        yield from (found.span() for found in _PROVIDER_KEY.finditer(text, *word.span()))
    if "-----BEGIN" in text:
        yield from (found.span() for found in _PRIVATE_KEY.finditer(text))
    for cue, pattern in _BY_CUE.items():
        if cue in lowered:
            yield from (found.span(1) for found in pattern.finditer(lowered))
    if "basic " in lowered:
        spans = (found.span(1) for found in _BASIC.finditer(lowered))
        yield from (span for span in spans if _is_a_login(text[slice(*span)]))


def _is_a_login(encoded: str) -> bool:
    try:
        login = base64.b64decode(encoded + "==").decode()
    except (binascii.Error, UnicodeDecodeError):
        return False
    return ":" in login and login.isprintable()
