"""Email addresses, by email-validator, and phone numbers, by the port of Google's libphonenumber."""

import re
import sys
from collections.abc import Iterator
from functools import lru_cache

import regex

from afterword.core.redaction.kinds import RedactionUnavailableError, Span

# Chinese and Japanese put no space before an address.
_LETTER = r"[^\W\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]"
_AT = re.compile("@|%40")
_MAILBOX = regex.compile(rf"(?r)(?<!\\){_LETTER}(?:{_LETTER}|[+%'-]|\.(?!\.)){{0,63}}")
_DOMAIN = regex.compile(
    rf"(?:(?:{_LETTER}|-){{1,63}}\.){{1,8}}(?!(?:png|jpe?g|gif|svg|webp)\b)(?:(?={_LETTER})\p{{L}}){{2,24}}"
)
_SEVEN_DIGITS = re.compile(r"\d(?:[\s().\-\u2010-\u2015/]{0,3}\d){6}")
_PHONE_KEY = re.compile(r"(?<!head)(?<!smart)phone|mobile|fax|(?<![a-z])(?:tel|cell)(?![a-z])")
_OF_A_PHONE = re.compile(
    r"\b(?:(?:tele)?phone|mobile|cell|call|text|tel|fax|reach|whatsapp|my number)\b", re.IGNORECASE
)
_OF_SOMETHING_ELSE = re.compile(
    r"(?:order|invoice|tracking|ticket|reference|account|booking|confirmation|item|product|id)s?"
    r"(?:\W{0,3}(?:number|no|id|code|is)\b){0,2}\W{0,4}\Z",
    re.IGNORECASE,
)
_DATE_OR_SUM = re.compile(r"\d+\.\d\d? |\d{4}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./]\d{4}")
_CONTEXT = 40
_INSTALL = "install Afterword with its `contacts` extra."


class Emails:
    def __init__(self) -> None:
        try:
            import email_validator
        except ImportError:
            raise RedactionUnavailableError(f"Email addresses cannot be found: {_INSTALL}") from None
        # An address at corp.local is still somebody's.
        email_validator.SPECIAL_USE_DOMAIN_NAMES.clear()
        self._library = email_validator

    def suspects(self, text: str) -> bool:
        return "@" in text or "%40" in text

    def find(self, text: str, key: str) -> Iterator[Span]:
        for at in _AT.finditer(text) if self.suspects(text) else ():
            mailbox = _MAILBOX.match(text, max(at.start() - 65, 0), at.start())
            domain = _DOMAIN.match(text, at.end())
            if mailbox and domain and self._is_address(f"{mailbox[0].rstrip('.')}@{domain[0]}"):
                yield mailbox.start(), domain.end()

    def _is_address(self, candidate: str) -> bool:
        try:
            self._library.validate_email(candidate, check_deliverability=False)
        except self._library.EmailNotValidError:
            return False
        return True


class Phones:
    def __init__(self, region: str) -> None:
        try:
            import phonenumbers
        except ImportError:
            raise RedactionUnavailableError(f"Phone numbers cannot be found: {_INSTALL}") from None
        if region not in phonenumbers.SUPPORTED_REGIONS:
            raise RedactionUnavailableError(f"{region} is not a country's code, such as US, GB or DE.")
        self._library, self._region = phonenumbers, region

    def suspects(self, text: str) -> bool:
        return bool(_SEVEN_DIGITS.search(text))

    def find(self, text: str, key: str) -> Iterator[Span]:
        if not self.suspects(text):
            return
        if _PHONE_KEY.search(key) and len(text) < 30:
            yield 0, len(text)
            return
        if key and text.isdecimal():
            return
        library = self._library
        # By default it gives up after so many runs of digits, and would miss the rest.
        for found in library.PhoneNumberMatcher(text, self._region, library.Leniency.POSSIBLE, sys.maxsize):
            before = f"{key} {text[max(found.start - _CONTEXT, 0) : found.start]}".replace("_", " ")
            if self._is_one(text, found.start, found.end, before, library.is_valid_number(found.number)):
                yield found.start + (found.raw_string[0] == "(" and ")" not in found.raw_string), found.end

    def _is_one(self, text: str, start: int, end: int, before: str, is_in_use: bool) -> bool:
        """Bare digits are mostly ids, and so count only after a word such as "call"."""
        written = text[start:end]
        if written.startswith("+"):
            return True
        is_in_a_word = re.search(r"[A-Za-z_#$]", text[max(start - 1, 0) : start] + text[end : end + 1])
        if is_in_a_word or _DATE_OR_SUM.match(written) or _OF_SOMETHING_ELSE.search(before):
            return False
        if _OF_A_PHONE.search(before) or (is_in_use and written == text.strip() and not before.strip()):
            return True
        return len(re.findall(r"\d+", written)) > (1 if is_in_use and "." not in written else 2) and (
            is_in_use or bool(re.fullmatch(r"\(?\d{3}\)?[ .-]?\d{3}[.-]\d{4}", written))
        )


emails = lru_cache(1)(Emails)
phones = lru_cache(None)(Phones)
