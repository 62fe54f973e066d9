"""Parts of the Vercel AI SDK's model messages and UI messages."""

from typing import Any

from afterword.formats.conversations.pieces import Call, Piece, Result, first


def read_part(part: Any) -> list[Piece] | None:
    match part:
        case {"type": "step-start"}:
            return []
        case {"toolInvocation": {"toolCallId": _} as invocation}:
            return _call_and_result(invocation)
        case {"type": "tool-result" | "tool-error" as kind, "toolCallId": call_id}:
            output, failed = (
                first(part, "output", "result", "error"),
                kind == "tool-error" or part.get("isError"),
            )
            match output:
                case {"type": str(form), "value": value}:
                    output, failed = value, form.startswith("error") or failed
            return [Result(call_id, part.get("toolName"), output, failed)]
        case {"toolCallId": _}:
            return _call_and_result(part)
    return None


def _call_and_result(part: dict[str, Any]) -> list[Piece]:
    call_id, name = part["toolCallId"], part.get("toolName") or str(part.get("type")).removeprefix("tool-")
    call = Call(call_id, name, first(part, "input", "args"))
    if part.get("state") == "output-error":
        return [call, Result(call_id, name, part.get("errorText"), True)]
    output = first(part, "output", "result")
    return [call] if output is None else [call, Result(call_id, name, output)]
