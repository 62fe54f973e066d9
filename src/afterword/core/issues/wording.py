"""Reduce an error or a reason to what its repeats have in common, so that they can be compared."""

import math
import re
from functools import lru_cache

import regex

from afterword.core.folding import fold_for_search
from afterword.core.text import json_or_text, storable

BLANK = "…"  # Stands for an id, a number, a name or another value.
MAX_READ = 600  # Characters. The start of a message says what went wrong.

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
# A stored error is cut short, so it is often not valid JSON. It may also be a Python dictionary.
_MESSAGE_FIELD = re.compile(
    r"""(?ix) ["']\w*(?:message|msg|error|errors|detail|reason|description|text|response|stderr)["']
    \s*:\s*\[?\s* (?: "((?:[^"\\]|\\.)*) | '((?:[^'\\]|\\.)*) )"""
)
_OPENING = re.compile(r"(?i)^(?:\s*(?:error executing tool \S+|(?:tool )?error|错误)\s*[:：]|<\w*error>)+")
_VALUE = regex.compile(
    r"""(?x) \[[A-Z_]+\]  # A redaction's placeholder.
    | (?<!\w)'[^']*'(?!\w) | "[^"]*" | `[^`]*` | “[^”]*” | 「[^」]*」
    | [$€£¥#]? (?<![a-zA-Z0-9_]) (?=[!-~]{0,80}?[\d@/\\]) [a-zA-Z0-9_/\\] (?:[!-~]*[a-zA-Z0-9_%/])?
    | (?<=\p{Ll}\ ) \p{Lu}\p{Ll}+ (?:\ \p{Lu}\p{Ll}+)+  # A full name.
    | (?<=\b(?i:id|order|booking|reservation|code|reference|ticket|account):?\ ) [A-Z]{5,}\b
    | \d+"""
)
_BLANKS = re.compile(rf"{BLANK}(?:[\s,]*{BLANK})+")
_NOT_FOUND = re.compile(
    r"not (?:be )?found|(?:not|n't|unable to) (?:find|exists?)|no such|\bno (?=\w+ found)"
    "|未找到|找不到|不存在"
)
_WORD = regex.compile(rf"([{_UNSPACED}]+)|[^\W_{_UNSPACED}]{{2,}}")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ing|ed|es|e|s)$")
_COMMON_CHINESE = re.compile("客服|助手|代理|客户|用户|顾客|错误|失败|[的了是在和与向为请]")
_COMMON_WORDS = """
    about after again also an and any are as at be because been before being but by can cannot could did
    do does for found from had has have he her his if in into is it its no not of on or please she should so
    than that the their them then there they this to try was were when which while who will with would you
    your agent assistant customer error errors exception failed failure fix said says told
"""
_COMMON = frozenset(_COMMON_WORDS.split())


def message_of(error: str) -> str:
    """Return the message of a tool's error, without the JSON around it or an opening such as "Error:"."""
    while error.lstrip(' "').startswith(("{", "[")):
        if not (found := [text for fields in _MESSAGE_FIELD.findall(error) for text in fields if text]):
            return re.sub(r"""["']\w+["']\s*:|["'{}\[\]]""", "", error)
        longest = max(found, key=len)
        unescaped = json_or_text(f'"{longest}"')
        error = longest if unescaped == f'"{longest}"' else storable(unescaped)
    return re.sub(r"</\w*error>", "", _OPENING.sub("", error)).strip()


def without_values(text: str) -> str:
    """Replace ids, numbers, addresses, paths, quoted values and full names by a blank."""
    return _BLANKS.sub(BLANK, _VALUE.sub(BLANK, " ".join(text[:MAX_READ].split())))


@lru_cache(maxsize=4_000)
def words_of(text: str) -> frozenset[str]:
    """Return the stems of the words that carry meaning. Scripts without spaces give pairs of characters."""
    plain = _NOT_FOUND.sub(" missing ", fold_for_search(without_values(text)))
    words: set[str] = set()
    for found in _WORD.finditer(_COMMON_CHINESE.sub(" ", plain)):
        if run := found[1]:
            words.update(run[at : at + 2] for at in range(max(len(run) - 1, 1)))
        elif found[0] not in _COMMON:
            words.add(_ENDING.sub("", found[0]))
    return frozenset(words)


def similarity(one: frozenset[str], other: frozenset[str]) -> float:
    """Return the cosine similarity of two sets of words, from 0 to 1."""
    return len(one & other) / math.sqrt(len(one) * len(other)) if one and other else 0
