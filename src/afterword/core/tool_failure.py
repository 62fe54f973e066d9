"""Step 1 of the grade: did a tool fail? Read by code, from the untrimmed messages."""

import json
import re
from collections.abc import Collection, Sequence
from typing import Any

from pydantic import BaseModel

from afterword.core.conversation import Message, tool_results
from afterword.core.text import shorten

_STARTS_AS_ERROR = re.compile(
    r"\s*(?:Traceback \(most recent call last\)|(?i:error|exception|fatal)\s*:|[\w.]*(?:Error|Exception)[:(])"
)
_FAILED_STATUSES = ("error", "failed", "failure")


class ToolFailure(BaseModel):
    message: int
    tool: str
    error: str


def find_tool_failures(messages: Sequence[Message], exempt: Collection[str] = ()) -> list[ToolFailure]:
    return [
        ToolFailure(message=index, tool=tool, error=shorten(messages[index].content, 300))
        for index, tool, _ in tool_results(messages)
        if tool not in exempt and has_failed(messages[index])
    ]


def has_failed(result: Message) -> bool:
    """The format's own flag decides where there is one, and the plain conventions where there is none."""
    if result.is_error is not None:
        return result.is_error
    try:
        value = json.loads(result.content)
    except (ValueError, RecursionError):
        value = result.content
    if isinstance(value, dict):
        return _is_error_object(value)
    return isinstance(value, str) and bool(_STARTS_AS_ERROR.match(value))


def _is_error_object(value: dict[str, Any]) -> bool:
    return (
        bool(value.get("error")) or value.get("success") is False or value.get("status") in _FAILED_STATUSES
    )
