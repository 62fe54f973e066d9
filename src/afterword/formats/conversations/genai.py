"""Message parts of OpenTelemetry's GenAI conventions, and LangChain's content blocks."""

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
        case {"type": "invalid_tool_call"}:  # LangChain's blocks extend these.
            return [Call(part.get("id"), part.get("name") or "tool", part.get("args"))]
        case {"type": "server_tool_result"}:
            failed = part.get("status") == "error" or None
            return [Result(part.get("tool_call_id"), None, part.get("output"), failed)]
    return None
