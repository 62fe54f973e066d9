"""The request template of an `http` target: JSON whose strings may hold placeholders such as `{{message}}`.

Placeholders are filled after the JSON is parsed, and only once. So nothing that a user writes can change the
request's structure, or be taken for another placeholder.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from afterword.core.errors import field_path
from afterword.core.golden.events import to_text

PLACEHOLDER = re.compile(r"\{\{\s*([^{}]*?)\s*\}\}")
HISTORIES = frozenset({"messages", "history", "ui_messages"})

_NAMES = ("message", "session_id", "messages", "history", "ui_messages", "instructions", "variables")
_MESSAGE, _SESSION = "{{message}}", "{{session_id}}"
_DEFAULT = {
    "message": _MESSAGE,
    "messages": "{{messages}}",
    "session_id": _SESSION,
    "variables": "{{variables}}",
}
# Products that can be told by their address: its ending, the request, and the path of a returned session id.
_PRODUCTS: list[tuple[str, dict[str, Any], str]] = [
    (
        r"/v1/chat-messages",  # Dify. Its agent apps answer only with a stream.
        {
            "query": _MESSAGE,
            "inputs": "{{variables}}",
            "conversation_id": _SESSION,
            "user": "afterword",
            "response_mode": "streaming",
        },
        "conversation_id",
    ),
    (r"/api/v1/prediction/[^/]+", {"question": _MESSAGE, "chatId": _SESSION}, ""),  # Flowise
    (
        r"/webhook/[^/]+/chat",
        {"action": "sendMessage", "chatInput": _MESSAGE, "sessionId": _SESSION},
        "",
    ),  # n8n
    (r"/webhooks/rest/webhook", {"sender": _SESSION, "message": _MESSAGE}, ""),  # Rasa
]


def default_request(url_path: str) -> tuple[dict[str, Any], str]:
    """Return the template for a target that has none, and the path of the session id if one is returned."""
    known = (product[1:] for product in _PRODUCTS if re.search(f"{product[0]}/?$", url_path))
    return next(known, (_DEFAULT, ""))


def placeholders_in(template: Any) -> set[str]:
    return {name for _, text in _strings(template) for name in PLACEHOLDER.findall(text)}


def check_template(template: dict[str, Any]) -> dict[str, Any]:
    """Return the template, or raise a `ValueError` that says where it is wrong."""
    for place, text in _strings(template):
        for name in PLACEHOLDER.findall(text):
            if name not in _NAMES and not name.startswith("variables."):
                known = ", ".join(_NAMES)
                raise ValueError(
                    f"has the unknown placeholder {{{{{name}}}}} at {place}. Use one of: {known}"
                )
        if "{{" in PLACEHOLDER.sub("", text):
            raise ValueError(f"has a placeholder at {place} that is not closed with }}}}")
    if not placeholders_in(template) & {"message", "messages", "ui_messages"}:
        raise ValueError(
            "needs {{message}} or {{messages}} in a value, or the agent would not get the message"
        )
    return template


def fill(template: Any, values: Mapping[str, Any]) -> Any:
    """Fill in the placeholders.

    One that is a whole string keeps its value's type. If it has no value, its key is left out, and if it is
    a list within a list, its items are spliced in.
    """
    if isinstance(template, dict):
        filled = ((key, inner, fill(inner, values)) for key, inner in template.items())
        return {key: value for key, inner, value in filled if value is not None or inner is None}
    if isinstance(template, list):
        items: list[Any] = []
        for inner in template:
            value = fill(inner, values)
            items += value if isinstance(inner, str) and isinstance(value, list) else [value]
        return items
    if not isinstance(template, str):
        return template
    if whole := PLACEHOLDER.fullmatch(template):
        return values.get(whole[1])
    return PLACEHOLDER.sub(lambda m: "" if values.get(m[1]) is None else to_text(values[m[1]]), template)


def _strings(value: Any, place: tuple[str | int, ...] = ()) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield field_path(place), value
    elif isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _strings(inner, (*place, key))
