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
_GAP = r"[\s.\-\u00ad\u2010-\u2015\u200b\u2060\u2212\uff0d\uff0e]{0,6}"
_ESCAPED_GAP = re.compile(r"(?<=\d)(?:\\[nrt]|\\u00a0|%20|&nbsp;){1,2}(?=\d)")
# These marks also part the numbers of a list, so they count only in a card's own grouping.
_IN_FOURS = re.compile(r"(?<!\d)\d{4}([/_+]|, ?)\d{4}\1\d{4}\1\d{4}(?!\d)")
_ENOUGH_DIGITS = re.compile(r"\d(?:(?:[\W_]{0,6}|&nbsp;)\d){12}")
_RUN = re.compile(rf"\d(?:{_GAP}\d){{12,}}")
_GROUP = re.compile(r"\d+")
_OF_PAYMENT = re.compile(r"card|visa|amex|credit|debit|\bpay(?:ing)?\b|charge|\b(?:cc|pan)\b")
_OF_SOMETHING_ELSE = re.compile(
    r"(?:order|\bord|invoice|\binv|tracking|ticket|reference|\bref|serial|imei|sku|transaction|booking"
    r"|confirmation|timestamp|\b(?:user|item|product|customer|message)?id)s?"
    r"(?:\W{0,3}(?:number|num|no|id|code|is|was)\b){0,2}\W{0,4}\Z"
)
_JOINED_BEFORE = re.compile(r"(?<![\\%])[A-Za-z]\Z|\+\Z")
_JOINED_AFTER = re.compile(r"(?!exp|cv)[a-z]", re.IGNORECASE)
_CODE = re.compile(
    r"(?:cvv2?|cvc2?|(?<!social )security[ _]?code|(?:digits|code) on the back)"
    r"(?:\W{0,3}(?:code|number|is|are|(?:for|on|of) \w{1,4} card)){0,3}\W{0,6}(\d{3,4})\b",
    re.IGNORECASE,
)
# Right after a card, an expiry date is enough to tell what the next digits are.
_CODE_AFTER = re.compile(
    r"(?:[\s,;|]{1,3}(?:exp\w{0,7}\W{1,3})?[01]?\d[/|](?:20)?\d\d[\s,;|]{1,3}|\W{1,3}(?:cid|csc)\W{1,3})"
    r"(\d{3,4})(?!\w|[ .,/-]?\d)",
    re.IGNORECASE,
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
        for start, end in _cards(text, label):
            yield start, end
            if code := _CODE_AFTER.match(text, end):
                yield code.span(1)
        if _names_a_code(label + text):
            for code in _CODE.finditer(label + text):
                yield max(code.start(1) - len(label), 0), max(code.end(1) - len(label), 0)
        if "…" in text:
            yield from (cut.span(cut.lastindex or 0) for cut in _CUT.finditer(text))


def _names_a_code(text: str) -> bool:
    lowered = text.lower()
    return "cv" in lowered or "security" in lowered or "the back" in lowered


def _cards(text: str, label: str) -> Iterator[Span]:
    def before(found: re.Match[str]) -> str:
        return (label + text[max(found.start() - _CONTEXT, 0) : found.start()]).lower().replace("_", " ")

    if "\\" not in text and not _ENOUGH_DIGITS.search(text):
        return
    for run in _RUN.finditer(_ESCAPED_GAP.sub(lambda gap: " " * len(gap[0]), text)):
        yield from _cards_in(run, before(run))
    for fours in _IN_FOURS.finditer(text):
        if _is_card(fours[0].replace(fours[1], "")) and (
            "," not in fours[1] or _OF_PAYMENT.search(before(fours))
        ):
            yield fours.span()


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
        for layout in [(8, 8)] if of_payment and sizes[at] == 8 else layouts:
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
    before, after = text[max(start - 2, 0) : start], text[end : end + 9]
    return bool(re.fullmatch(r"\d\.", before) or re.match(r"\.(?!\d\d[./]\d)\d*[1-9]", after))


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
