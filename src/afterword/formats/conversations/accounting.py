"""Find the text that a reader left unread, so that none is lost silently.

This compares a reader's input with its output and knows nothing of how it reads. So a reader that overlooks a
field, or a vendor that adds one, causes a refusal and never a shorter transcript.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

from afterword.core.errors import InputError, field_path
from afterword.core.tool_failure.values import is_error, says_something
from afterword.formats.conversations.markup import spoken_text
from afterword.formats.conversations.not_speech import is_node_output, is_not_speech, is_not_speech_key
from afterword.formats.conversations.pieces import Draft, decoded
from afterword.formats.html import is_html_body, text_of_html
from afterword.formats.table.reader import column_key

USE_A_MAPPING = "describe the format with a JSON mapping (docs/reference/json-mappings.md)"

# Under these keys even one word is text. Elsewhere a word or two are a label, such as "web" or "in progress".
_SPEECH_WORDS = {
    *("text", "content", "message", "body", "utterance", "transcript", "refusal"),
    *("output", "outputs", "response", "reply", "answer", "completion"),
}
_HISTORY_WORDS = {"messages", "history", "turns", "steps", "replies", "responses", "answers", "generations"}
_ACTOR_WORDS = {"bot", "tool", "tools", "function"}
_TOOL_WORDS = {"tool", "tools", "function", "call", "calls", "action", "actions", "step", "steps", "results"}
# These hold alternative replies. The first is the one that was used.
_ALTERNATIVES = ("choices", "candidates")
_LONGEST_KEY = 100

_WORD = re.compile(r"[^\W_]+")
_ESCAPE = re.compile(r"\\(?:[nrtbf]|[ux][\da-f]{2,4})")
_GAP_AFTER_WORD = re.compile(r"[^\W\d_][,;:.!?]?\s++\S|\d%\s")
# An id, a code or a time, such as `run_1` or `thread.message`; or only punctuation. A price is none of these.
_IDENTIFIER = re.compile(r"(?![\d.]+\Z)[!-~]*?(?:\w[_.:/-]\w|[a-z]\d)[!-~]*+|[\W_]*+", re.IGNORECASE)
_UNKNOWN_PART = re.compile(r"\[(?!image|audio|video|file)[\w-]++\]")
_SENTENCE = re.compile(
    r"[^\W\d_][.?…।؟]\Z|!\W{0,9}\Z|[。！？，]|[\u0e00-\u0eff\u3040-\u30ff\u4e00-\u9fff]{6}"
)

Path = tuple[str | int, ...]


@dataclass(frozen=True)
class Unread:
    path: Path
    text: str

    @property
    def place(self) -> str:
        return field_path(self.path)

    @property
    def could_be_a_turn(self) -> bool:
        """Whether the outermost key names a reply, messages or tools."""
        words = _words_of_key(str(self.path[0])[:_LONGEST_KEY])
        return words[-1] in _SPEECH_WORDS | _HISTORY_WORDS or words[0] in _ACTOR_WORDS

    def error(self) -> InputError:
        return InputError.at(
            self.place,
            "holds text that Afterword cannot place in the transcript. If it was said, send it as a "
            f"message's `content`, or {USE_A_MAPPING}. Otherwise move it into `metadata`",
        )


def refuse_unread(message: Any, read: list[Draft]) -> None:
    """Raise an error that names the first text of `message` that is not in `read`.

    If the message was read as empty, even one word counts, since that may be all that was said.
    """
    is_empty = bool(read) and not any(map(_holds_something, read))
    for unread in _unread(message, (), "", False, _Read(read), _is_words if is_empty else is_prose):
        raise unread.error()


def _holds_something(draft: Draft) -> bool:
    text = _UNKNOWN_PART.sub("", str(draft.get("content") or "")).strip()
    return bool(text or draft.get("tool_calls") or draft.get("role") == "tool")


def _is_words(text: str) -> bool:
    return is_prose(text) or not _IDENTIFIER.fullmatch(text[:_LONGEST_KEY])


def unread_text(source: Any, read: Any) -> Iterator[Unread]:
    """Yield each text in `source` that is neither in `read` nor known to be no speech. Both are JSON."""
    return _unread(source, (), "", False, _Read(read), is_prose)


def is_prose(text: str) -> bool:
    """Whether the text has three words or ends a sentence, which ids, codes and labels do not."""
    return len(list(islice(_GAP_AFTER_WORD.finditer(text), 2))) == 2 or bool(_SENTENCE.search(text))


class _Read:
    """The texts that a reader gave."""

    def __init__(self, read: Any) -> None:
        self._texts: set[str] = set()
        waiting = [read]
        while waiting:
            value = waiting.pop()
            if isinstance(value, str):
                self._texts.add(value)
            elif isinstance(value, dict | list):
                waiting += value.values() if isinstance(value, dict) else value

    def has_exactly(self, text: str) -> bool:
        return text in self._texts

    def has_words_of(self, text: str) -> bool:
        """Compare by words, since readers join, split and re-encode text. Searching would be quadratic."""
        if self._has(text) or self._has(spoken_text(text)):
            return True
        return is_html_body(text) and self._has(text_of_html(text))

    def _has(self, text: str) -> bool:
        if text in self._texts or self._lines.issuperset(text.split("\n")):  # Quicker, and usually enough.
            return True
        return self._words.issuperset(_WORD.findall(_ESCAPE.sub(" ", text)))

    @cached_property
    def _lines(self) -> set[str]:
        return set("\n".join(self._texts).split("\n"))

    @cached_property
    def _words(self) -> set[str]:
        text = " ".join(self._texts)
        return {*_WORD.findall(text), *_WORD.findall(_ESCAPE.sub(" ", text))}


def _unread(
    value: Any, path: Path, last_word: str, in_tool: bool, read: _Read, is_said: Callable[[str], bool]
) -> Iterator[Unread]:
    if isinstance(value, str):
        is_failure = says_something(value) if last_word == "error" else in_tool and is_error(value)
        if not (last_word in _SPEECH_WORDS or is_failure or is_said(value)) or read.has_words_of(value):
            return
        if isinstance(inner := decoded(value), dict | list):  # JSON as text, which the reader took apart.
            yield from _unread(inner, path, last_word, in_tool, read, is_said)
        else:
            yield Unread(path, value)
    elif isinstance(value, list):
        for index, item in enumerate(value[:1] if last_word in _ALTERNATIVES else value):
            yield from _unread(item, (*path, index), last_word, in_tool, read, is_said)
    elif isinstance(value, dict) and not is_not_speech(value):
        for key, item in value.items():
            if not item or (isinstance(item, str) and read.has_exactly(item)):
                continue
            if is_not_speech_key(key := str(key)[:_LONGEST_KEY]) or is_node_output(value, key):
                continue
            words = _words_of_key(key)
            # A model's or a platform's error is no speech, but a tool's error decides the grade.
            if in_tool or "error" not in words:
                is_tool = in_tool or not _TOOL_WORDS.isdisjoint(words)
                yield from _unread(item, (*path, key), words[-1], is_tool, read, is_said)


@lru_cache(maxsize=2_000)
def _words_of_key(key: str) -> tuple[str, ...]:
    return tuple(column_key(key).split("_"))
