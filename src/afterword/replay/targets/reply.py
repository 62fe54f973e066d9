"""Read the text, the tool calls and the session id from any agent's HTTP reply.

A path is keys joined by dots, and passes through lists. In a stream, `EVENT:path` reads only the events with
that name. Without a path, the text is taken only if the reply leaves no doubt about where it is.
"""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

from afterword.core.golden.events import Call, from_text
from afterword.core.text import shorten
from afterword.formats.conversations.json_mapping.paths import Path, items_at, label, values_at, walk
from afterword.formats.conversations.pieces import first
from afterword.replay.targets.base import TargetError
from afterword.replay.targets.streams import DONE, Frame, check_complete, frames_of

# A reply is looked for under keys, and in events, whose names are made of these words alone.
_WORDS = frozenset(
    "reply replies response responses answer output outputs text content message messages msg result results "  # noqa: SIM905
    "completion data delta token chunk choices parts item block agent assistant bot ai final full done end "
    "complete replace".split()
)
_NOT_SAID = ("system", "developer", "tool", "thinking", "reasoning")
_DELTA = re.compile("delta|token", re.I)
_FAILED = re.compile(r"((run|response|stream|message|workflow)[._-])?(error|failed|failure|abort)", re.I)


class Reply:
    def __init__(self, body: str, content_type: str, excerpt: Callable[[Any], str]) -> None:
        """Raise `TargetError` for a reply that reports an error or was cut off. `excerpt` hides secrets."""
        frames, self._is_stream = frames_of(body, content_type)
        for frame in frames:
            if _reports_error(frame):
                raise TargetError(f"The agent reported an error: {excerpt(frame.value)}")
        if self._is_stream:
            check_complete(frames)
        said = (frame for frame in frames if frame.fields.get("role") not in ("user", *_NOT_SAID))
        self._frames = [Frame(_new_only(frame.value), frame.event, frame.is_bare) for frame in said]

    def text(self, path: str, sent: str) -> str:
        """Return what the agent said, which may be nothing. `sent` is the message, which some agents echo."""
        if path:
            return self._joined(path, list(self._found(path)))
        likely: dict[Path, list[tuple[Frame, Any]]] = {}
        for frame, keys, text in self._strings():
            if _names_a_reply(*keys, frame.name if self._is_stream else ""):
                likely.setdefault(keys, []).append((frame, text))
        texts = {label(keys): self._joined(label(keys), found) for keys, found in likely.items()}
        different = {text for text in texts.values() if text}
        if len(different) > 1:
            different.discard(sent.strip())
        if len(different) > 1:
            raise TargetError(f"The reply could be at any of: {', '.join(texts)}. Set the reply path to one")
        return different.pop() if different else ""

    def missing(self, what: str, path: str) -> TargetError:
        """Return the error for something that is not in the reply, with the paths that are."""
        seen = dict.fromkeys(
            f"{frame.name}:{label(keys)}" if self._is_stream and frame.name else label(keys)
            for frame, keys, text in self._strings()
            if text.strip() and text != DONE
        )
        problem = f"The agent sent no {what} at “{path}”" if path else f"No {what} was recognised"
        if not seen:
            return TargetError(f"{problem}: its answer is empty")
        return TargetError(
            f"{problem}. Set the {what} path. There is text at: {shorten(', '.join(seen), 400)}"
        )

    def session_id(self, path: str) -> str | int | None:
        return next((value for _, value in self._found(path) if isinstance(value, str | int)), None)

    def calls(self, path: str) -> list[Call]:
        event, keys = _parse(path)
        items = [item for f in self._frames if event in ("", f.name) for _, item in items_at(f.value, keys)]
        if not items:
            # Many agents leave the key out when they call nothing, so its absence alone is no error.
            for other, _, value in (found for frame in self._frames for found in walk(frame.value)):
                if other and "tool" in other[-1].lower() and isinstance(value, dict) and _tool_name(value):
                    raise TargetError(f"The agent sent no tool calls at “{path}”, but did at: {label(other)}")
        return [_call(item, path) for item in items]

    def _found(self, path: str) -> Iterator[tuple[Frame, Any]]:
        event, keys = _parse(path)
        for frame in self._frames:
            if event in ("", frame.name):
                yield from ((frame, value) for value in _values(frame.value, keys))

    def _strings(self) -> Iterator[tuple[Frame, Path, str]]:
        for frame in self._frames:
            pending: list[tuple[Path, Any]] = [((), frame.value)]
            while pending:  # Not `walk`, which would open a reply whose text happens to be JSON.
                keys, value = pending.pop()
                if isinstance(value, str):
                    yield frame, keys, value
                elif isinstance(value, list):
                    pending += [(keys, item) for item in reversed(value)]
                elif isinstance(value, dict):
                    pending += [((*keys, key), item) for key, item in reversed(value.items())]

    def _joined(self, path: str, found: list[tuple[Frame, Any]]) -> str:
        found = [(frame, text) for frame, text in found if isinstance(text, str) and text not in ("", DONE)]
        if not self._is_stream:
            return "\n".join(text for _, text in found).strip()
        # Dify's events, which have a `task_id`, are deltas without saying so.
        are_deltas = any(_DELTA.search(f"{path} {f.name}") or "task_id" in f.fields for f, _ in found)
        pieces: list[str] = []

        def whole() -> str:
            """Join the pieces. They may be snapshots, not deltas, if each begins with the one before it."""
            grow = len(set(pieces)) > 1 and all(b.startswith(a) for a, b in pairwise(pieces))
            return (pieces[-1] if grow and not are_deltas else "".join(pieces)).strip()

        for index, (frame, text) in enumerate(found):
            is_summary = frame.closes or (index == len(found) - 1 and frame.name != found[0][0].name)
            repeats_all = index == len(found) - 1 and len(set(pieces)) > 1 and text == "".join(pieces)
            is_whole = (repeats_all and not are_deltas) or (is_summary and text.startswith(whole()))
            if is_whole or "replace" in frame.name:
                pieces = [text]
            elif not (frame.closes and frame.is_bare):  # Such as `event: end` with `data: ok`.
                pieces.append(text)
        return whole()


def _parse(path: str) -> tuple[str, Path]:
    event, _, keys = path.rpartition(":")
    return event, tuple(filter(None, keys.split(".")))


def _values(value: Any, keys: Path) -> list[Any]:
    return [
        item for found in values_at(value, keys) for item in (found if isinstance(found, list) else [found])
    ]


def _names_a_reply(*names: str) -> bool:
    words = (word for name in names for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+|[^\W_]+", name))
    return all(word.lower() in _WORDS for word in words)


def _reports_error(frame: Frame) -> bool:
    if _FAILED.fullmatch(frame.name):
        return True
    return any(
        fields.get("error")
        or fields.get("errors")
        or any(fields.get(key) is False for key in ("success", "ok"))
        or _FAILED.fullmatch(str(fields.get("status")))
        for _, fields in items_at(frame.value, ())
        # An agent may recover from the failure of one of its tools.
        if isinstance(fields, dict) and "tool" not in frame.name.lower()
    )


def _new_only(value: Any) -> Any:
    """Drop what the agent did not just say from any list of messages, since some return the conversation."""
    if isinstance(value, dict):
        return {key: _new_only(inner) for key, inner in value.items()}
    if not isinstance(value, list):
        return value
    roles = [first(item, "role", "type") if isinstance(item, dict) else None for item in value]
    start = max((index + 1 for index, role in enumerate(roles) if role in ("user", "human")), default=0)
    kept = zip(value[start:], roles[start:], strict=True)
    return [_new_only(item) for item, role in kept if role not in _NOT_SAID or _is_call(item)]


def _is_call(item: dict[str, Any]) -> bool:
    return "content" not in item and bool(_tool_name(item))


def _tool_name(item: dict[str, Any]) -> str:
    function = item.get("function")
    name = first(function if isinstance(function, dict) else item, "name", "tool", "toolName", "tool_name")
    return name if isinstance(name, str) else ""


def _call(item: Any, path: str) -> Call:
    if not isinstance(item, dict) or not _tool_name(item):
        raise TargetError(f"What the agent sent at “{path}” is not a tool call with a name")
    fields = item | item["function"] if isinstance(item.get("function"), dict) else item
    arguments = first(fields, "arguments", "args", "input", "toolInput", "tool_input", "parameters") or {}
    call = Call(
        name=_tool_name(item), arguments=from_text(arguments) if isinstance(arguments, str) else arguments
    )
    call.id = str(first(fields, "id", "toolCallId") or call.id)
    if (result := first(fields, "result", "output", "toolOutput", "response", "observation")) is not None:
        call.answer(from_text(result) if isinstance(result, str) else result, "tool")
    return call
