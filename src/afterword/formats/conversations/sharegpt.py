"""ShareGPT's turns, with tools as LLaMA-Factory writes them."""

from typing import Any

from afterword.formats.conversations.pieces import decoded

_ROLES = {"observation": "tool", "function_response": "tool", "gpt": "assistant", "chatgpt": "assistant"}


def unwrap_turn(turn: Any) -> list[Any] | None:
    match turn:
        case {"from": "function_call", "value": value} | {"role": "function_call", "content": value}:
            calls = decoded(value)
            if not isinstance(calls, dict | list):
                calls = {"name": "function", "arguments": value}
            return [{"role": "assistant", "tool_calls": calls if isinstance(calls, list) else [calls]}]
        case {"from": str(role), "value": value} | {"role": "observation" as role, "content": value}:
            return [{**turn, "role": _ROLES.get(role.lower(), role), "content": value}]
    return None
