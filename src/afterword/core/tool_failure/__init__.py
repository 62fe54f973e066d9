"""Detect failed tool calls, which is step 1 of the grade. Code does this, on the untrimmed messages."""

import re
from collections.abc import Collection, Sequence

from pydantic import BaseModel

from afterword.core.conversation import Message, json_text, tool_results
from afterword.core.rubric import ExemptError
from afterword.core.text import json_or_text, shorten
from afterword.core.tool_failure.pauses import is_pause
from afterword.core.tool_failure.values import is_error

_ALPHANUMERIC = re.compile("[a-z0-9]")  # Other scripts may have no spaces between words.
# The line of a stack trace that is not indented. Inside JSON, its line breaks are escaped.
_EXCEPTION = re.compile(r"""(?:\n|\\n)([A-Za-z_][\w.]*(?::.*?)?)(?=\\n|"[,}]|\r?$)""", re.MULTILINE)


class ToolFailure(BaseModel):
    message: int
    tool: str
    error: str


def find_tool_failures(
    messages: Sequence[Message], exempt_tools: Collection[str] = (), exempt_errors: Sequence[ExemptError] = ()
) -> list[ToolFailure]:
    return [
        ToolFailure(message=index, tool=tool, error=_excerpt(messages[index].content))
        for index, tool, _ in tool_results(messages)
        if tool not in exempt_tools
        and has_failed(messages[index])
        and not _is_exempt(tool, messages[index].content, exempt_errors)
    ]


def _excerpt(error: str) -> str:
    """Keep the start of an error, and the exception of a Python stack trace, which comes at its end."""
    excerpt = shorten(error, 300)
    _, is_trace, frames = error.rpartition("Traceback (most recent call last)")
    if is_trace and excerpt.endswith("…") and (raised := _EXCEPTION.search(frames)):
        return shorten(f"{is_trace}: … {raised[1]}", 300)
    return excerpt


def _is_exempt(tool: str, error: str, exemptions: Sequence[ExemptError]) -> bool:
    if not (texts := [exemption.text for exemption in exemptions if exemption.tool in (None, tool)]):
        return False
    # Writing JSON anew undoes escapes such as \u00fc.
    error = " ".join(json_text(json_or_text(error)).replace('\\"', '"').casefold().split())
    return any(_holds(error, text) for text in texts)


def _holds(error: str, text: str) -> bool:
    """Tell whether the error holds the text's pieces in order, as whole words: 404 is not in order 14045."""
    at = 0
    for piece in filter(None, (" ".join(piece.split()) for piece in text.casefold().split("*"))):
        opening, closing = (_ALPHANUMERIC.fullmatch(piece[end]) for end in (0, -1))
        pattern = f"{'(?<![a-z0-9])' if opening else ''}{re.escape(piece)}{'(?![a-z0-9])' if closing else ''}"
        if not (found := re.compile(pattern).search(error, at)):
            return False
        at = found.end()
    return True


def has_failed(result: Message) -> bool:
    """Whether a tool's result is a failure, by the format's error flag and by its content.

    Many frameworks flag success whenever the tool did not raise. So that flag outweighs a text that only
    starts like an error, which may be a file or a log that the tool read, but not an error object.
    """
    if is_pause(result.content):
        return False
    if result.is_error:
        return True
    try:
        return is_error(result.content, objects_only=result.is_error is False)
    except RecursionError:
        return False
