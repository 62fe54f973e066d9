"""Message parts of OpenTelemetry's GenAI conventions."""

from typing import Any

from afterword.formats.conversations.pieces import Call, Piece, Result, first


def read_part(part: Any) -> list[Piece] | None:
    match part:
        case {"type": "tool_call" | "server_tool_call"}:
            arguments = first(part, "arguments", "args", "server_tool_call")
            return [Call(part.get("id"), part.get("name"), arguments)]
        case {"type": "tool_call_response" | "server_tool_call_response"}:
            output = first(part, "response", "result", "server_tool_call_response")
            return [Result(part.get("id"), part.get("name"), output, part.get("is_error"))]
    return None
