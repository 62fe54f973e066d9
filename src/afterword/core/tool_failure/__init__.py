"""Step 1 of the grade: did a tool fail? Read by code, from the untrimmed messages."""

from collections.abc import Collection, Sequence

from pydantic import BaseModel

from afterword.core.conversation import Message, tool_results
from afterword.core.text import shorten
from afterword.core.tool_failure.values import is_error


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
        return is_error(result.content)
    except RecursionError:
        return False
