"""Payment cards: digits in an issuer's range, of its length, that pass Luhn's check."""

import re
from collections.abc import Iterator

from afterword.core.redaction.kinds import Span

# The first four digits, from and to, and the lengths.
_ISSUERS = (
    (2200, 2205, (16,)),  # Mir
    (2221, 2720, (16,)),  # Mastercard
    (3000, 3059, (14, 16)),  # Diners Club
    (3400, 3499, (15,)),  # American Express
    (3528, 3589, (16, 19)),  # JCB
    (3600, 3699, (14, 16)),  # Diners Club
    (3700, 3799, (15,)),  # American Express
    (3800, 3999, (14, 16)),  # Diners Club
    (4000, 4999, (13, 16, 19)),  # Visa
    (5000, 5899, (16, 19)),  # Mastercard, Maestro, Elo, Verve
    (6000, 6799, (16, 17, 18, 19)),  # Discover, UnionPay, RuPay, Maestro
    (8100, 8299, (16,)),  # UnionPay, RuPay
    (9792, 9792, (16,)),  # Troy
)
_LAYOUTS = ((4, 4, 4, 4, 3), (4, 4, 4, 4), (4, 6, 5), (4, 6, 4), (4, 4, 4, 3), (4, 4, 4, 2), (4, 4, 4, 1))
_GAP = r"[\s.\-\u2010-\u2015\u200b]{0,3}"
_ENOUGH_DIGITS = re.compile(rf"\d(?:{_GAP}\d){{12}}")
_RUN = re.compile(rf"\d(?:{_GAP}\d){{12,}}")
_GROUP = re.compile(r"\d+")
_OF_PAYMENT = re.compile(r"card|visa|amex|credit|debit|\bpay(?:ing)?\b|charge|\b(?:cc|pan)\b")
_OF_SOMETHING_ELSE = re.compile(
    r"(?:order|\bord|invoice|\binv|tracking|ticket|reference|\bref|serial|imei|sku|transaction|booking"
    r"|confirmation|timestamp|\b(?:user|item|product|customer|message)?id)s?"
    r"(?:\W{0,3}(?:number|num|no|id|code|is|was)\b){0,2}\W{0,4}\Z"
)
_JOINED_BEFORE = re.compile(r"(?<!\\)[A-Za-z]\Z|\+\Z")
_JOINED_AFTER = re.compile(r"[A-Za-z]")
_CODE_NAME = r"(?:cvv2?|cvc2?|security[ _]?code)"
_CODE = re.compile(
    rf"{_CODE_NAME}(?:\W{{0,3}}(?:code|number|is)){{0,2}}\W{{0,6}}(\d{{3,4}})\b", re.IGNORECASE
)
# What is left of a number where a quote or a transcript was cut short.
_CUT = re.compile(
    r"(?<![\w.])((?:[3-6]\d|2[2-7])\d\d(?:[ -]?\d){3,14})[ -]?(?:…| \[…\])|\[…\] +(\d(?:[ -]?\d){6,17})\b"
)
_CONTEXT = 48


class Cards:
    def suspects(self, text: str) -> bool:
        return bool(_ENOUGH_DIGITS.search(text)) or _names_a_code(text) or "…" in text

    def find(self, text: str, key: str) -> Iterator[Span]:
        label = f"{key}: " if key else ""
        for run in _RUN.finditer(text):
            before = label + text[max(run.start() - _CONTEXT, 0) : run.start()]
            yield from _cards_in(run, before.lower().replace("_", " "))
        if _names_a_code(label + text):
            for code in _CODE.finditer(label + text):
                yield max(code.start(1) - len(label), 0), max(code.end(1) - len(label), 0)
        if "…" in text:
            yield from (cut.span(cut.lastindex or 0) for cut in _CUT.finditer(text))


def _names_a_code(text: str) -> bool:
    lowered = text.lower()
    return "cv" in lowered or "security" in lowered


def _cards_in(run: re.Match[str], before: str) -> Iterator[Span]:
    """A run may hold more than a card: its expiry date, or a second card."""
    text = run.string
    groups = list(_GROUP.finditer(text, *run.span()))
    sizes = tuple(len(group[0]) for group in groups)
    of_payment = bool(_OF_PAYMENT.search(before))
    # One order number in ten passes Luhn's check, but few are written as a card is.
    if not of_payment and sizes not in _LAYOUTS and _OF_SOMETHING_ELSE.search(before):
        return
    if of_payment and _is_card("".join(group[0] for group in groups)):
        yield run.span()  # In any grouping, as when it is dictated.
        return
    for at, group in enumerate(groups):
        layouts = [(sizes[at],)] if sizes[at] > 4 else _LAYOUTS if sizes[at] == 4 else []
        for layout in layouts:
            own = groups[at : at + len(layout)]
            if sizes[at : at + len(layout)] == layout and _is_card("".join(each[0] for each in own)):
                span = group.start(), own[-1].end()
                if not (len(own) == 1 and _is_in_a_decimal(text, span)) and (
                    of_payment or not _is_in_a_word(text, span)
                ):
                    yield span
                    break


def _is_in_a_decimal(text: str, span: Span) -> bool:
    start, end = span
    return bool(
        re.fullmatch(r"\d\.", text[max(start - 2, 0) : start]) or re.match(r"\.\d*[1-9]", text[end : end + 9])
    )


def _is_in_a_word(text: str, span: Span) -> bool:
    start, end = span
    return bool(_JOINED_BEFORE.search(text, max(start - 1, 0), start) or _JOINED_AFTER.match(text, end))


def _is_card(number: str) -> bool:
    if not 13 <= len(number) <= 19:
        return False
    opening = int(number[:4])
    if not any(first <= opening <= last and len(number) in lengths for first, last, lengths in _ISSUERS):
        return False
    digits = [int(digit) for digit in reversed(number)]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0
