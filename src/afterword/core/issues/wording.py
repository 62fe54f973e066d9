"""Reduce an error or a reason to what its repeats have in common, so that they can be compared."""

import math
import re
from functools import lru_cache

import regex

from afterword.core.folding import fold_for_search
from afterword.core.text import json_or_text, storable
from afterword.core.words import STOP_WORDS, UNSPACED, stem

BLANK = "…"  # Stands for an id, a number, a name or another value.
MAX_READ = 600  # Characters. The start of a message says what went wrong.

# A stored error is cut short, so it is often not valid JSON. It may also be a Python dictionary.
_FIELD = r"""(?ix) ["']\w*(?:{})["'] \s*:\s*\[?\s* (?: "((?:[^"\\]|\\.)*) | '((?:[^'\\]|\\.)*) )"""
_MESSAGE_FIELD = re.compile(
    _FIELD.format("message|msg|errors?|detail|reason|description|text|response|stderr")
)
_CODE_FIELD = re.compile(_FIELD.format("code|type|status"))
_JSON = re.compile(  # It may follow an opening such as "Error code: 400 -".
    r"""(?i)(?:(?:\w*(?:error|exception)|code|status|http|错误|\d+)\b[\s:：-]*+)*+[\s"]*[{\[][\s{\[\\]*["']"""
)
_OPENING = re.compile(r"(?i)^(?:\s*(?:error executing tool \S+|(?:tool )?error|错误)\s*[:：]|<\w*error>)+")
# A phrase in quotes, as in ValueError('seat is taken'), is the message. One word or a name is a value.
_ALL_QUOTED = re.compile(r"""^(?:[\w.]*\()?(["'])(?=.* [a-z])((?:(?!\1).)*)\1?\)?$""")
# Python ends a stack trace with its message, and Java and JavaScript begin with it.
_FRAMES = re.compile(
    r"(?s)^.*Traceback \(most recent call last\).*\s"
    r"(?=[\w.]*(?:Error|Exception|Timeout)\w*(?::|$)|(?:\w+\.)+[A-Z]\w+:)"
    r"|\sat (?:async )?[\w$.<>/]+ ?\([^\s)]*[.:].*"
)
_VALUE = regex.compile(
    r"""(?x) \[[A-Z_]+\]  # A redaction's placeholder.
    | (?<!\w)'[^']*'(?!\w) | "[^"]*" | `[^`]*` | “[^”]*” | 「[^」]*」
    | [$€£¥#]? (?<![a-zA-Z0-9_]) (?=[!-~]{0,80}?[\d@/\\]) [a-zA-Z0-9_/\\] (?:[!-~]*[a-zA-Z0-9_%/])?
    | (?<=\p{Ll}\ ) \p{Lu}\p{Ll}+ (?:\ \p{Lu}\p{Ll}+)+  # A full name.
    | (?<=\b(?i:id|order|booking|reservation|code|reference|ticket|account):?\ ) [A-Z]{5,}\b
    | \d+"""
)
_BLANKS = re.compile(rf"{BLANK}(?:[\s,]*{BLANK})+")
# The commonest problems have many wordings, which are read as one word.
_SYNONYMS = {
    "missing": re.compile(
        r"not (?:be )?found|(?:not|n't|unable to) (?:find|exists?)|no such|\bno (?=\w+ found)"
        "|未找到|找不到|不存在"
    ),
    "insufficient": re.compile(r"(?:not|n't)(?: have)? enough|不足|不够"),
}
# What is wrong, as opposed to what it is wrong with: "expired" in "the gift card has expired".
_PROBLEM = re.compile(r"\b(?:missing|insufficient|invalid|[a-z]{3,}ed)\b|(?<=已)[经被]*+(\w\w)")
_WORD = regex.compile(rf"([{UNSPACED}]+)|[^\W_{UNSPACED}]{{2,}}")
_FILLER = STOP_WORDS | {
    "error",
    "errors",
    "exception",
    "failed",
    "failure",
    "fix",
    "found",
    "occurred",
    "try",
}
_CHINESE_FILLER = re.compile("错误|失败|无法|已经|[的了是在和与向为请已被该]")
# A judge uses these in reasons of any kind.
_ABOUT_ANY_REASON = re.compile(
    r"(?i)\b(?:agent|assistant|ai|bot|customer|user|message|response|reply|policy|rule|instruction"
    r"|said|say|told|tell|without|even|though)s?\b|客服|助手|代理|客户|用户|顾客"
)


def message_of(error: str) -> str:
    """Return the message of a tool's error, without the JSON, stack trace or "Error:" around it."""
    while _JSON.match(error):
        if messages := _values_of(_MESSAGE_FIELD, error):
            longest = max(messages, key=len)
            unescaped = json_or_text(f'"{longest}"')
            error = longest if unescaped == f'"{longest}"' else storable(unescaped)
        elif codes := _values_of(_CODE_FIELD, error):
            error = " ".join(codes)
        else:
            error = re.sub(r"""["']\w+["']\s*:|["'{}\[\],]""", " ", error)
    message = re.sub(r"</\w*error>", "", _OPENING.sub("", _FRAMES.sub("", error))).strip()
    return _ALL_QUOTED.sub(r"\2", message)


def _values_of(field: re.Pattern[str], text: str) -> list[str]:
    return [value for either in field.findall(text) for value in either if value]


def without_values(text: str) -> str:
    """Replace ids, numbers, addresses, paths, quoted values and full names by a blank."""
    text = " ".join(text[:MAX_READ].split())
    # A message in title case, such as "Order Not Found", would be taken for a name.
    return _BLANKS.sub(BLANK, _VALUE.sub(BLANK, text.capitalize() if text.istitle() else text))


@lru_cache(maxsize=4_000)
def words_of(text: str) -> frozenset[str]:
    """Return the stems of the words that carry meaning. Scripts without spaces give pairs of characters."""
    words: set[str] = set()
    for found in _WORD.finditer(_CHINESE_FILLER.sub(" ", _plain(text))):
        if run := found[1]:
            words.update(run[at : at + 2] for at in range(max(len(run) - 1, 1)))
        elif found[0] not in _FILLER:
            words.add(stem(found[0]))
    return frozenset(words)


def words_of_reason(text: str) -> frozenset[str]:
    return words_of(_ABOUT_ANY_REASON.sub(" ", text))


@lru_cache(maxsize=4_000)
def problems_in(error: str) -> frozenset[str]:
    """Return the words of an error that say what is wrong."""
    found = (match[1] or match[0] for match in _PROBLEM.finditer(_plain(error)))
    return frozenset(stem(word) for word in found if word not in _FILLER)


def _plain(text: str) -> str:
    plain = fold_for_search(without_values(text)).replace("_", " ")
    for word, wordings in _SYNONYMS.items():
        plain = wordings.sub(f" {word} ", plain)
    return plain


def similarity(one: frozenset[str], other: frozenset[str]) -> float:
    """Return the cosine similarity of two sets of words, from 0 to 1."""
    return len(one & other) / math.sqrt(len(one) * len(other)) if one and other else 0
