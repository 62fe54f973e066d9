"""Split the body of an HTTP reply into frames, whether it is JSON, server-sent events, JSON Lines or text."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from afterword.core.text import json_or_text
from afterword.replay.targets.base import TargetError

DONE = "[DONE]"

_CUT = "The agent's reply was cut off"
_OPENING = re.compile(r"(message_|run_|workflow_|stream_)?(start|started|begin)|response\.created", re.I)
_CLOSING = re.compile(r"(.*[._-])?(end|done|finish|finished|complete|completed|stop)|final.*", re.I)
# These close a part of the reply, so more may follow.
_PART = re.compile(r"text|node|step|block|tool|reasoning|iteration|loop|part|item", re.I)


@dataclass(frozen=True)
class Frame:
    """One event of a stream, or the whole of a reply that is not streamed. Bare text is under `data`."""

    value: Any
    event: str = ""  # The name that the stream gives it, apart from its value.
    is_bare: bool = False

    @property
    def fields(self) -> dict[str, Any]:
        return self.value if isinstance(self.value, dict) else {}

    @property
    def name(self) -> str:
        names = [self.event != "message" and self.event, self.fields.get("event"), self.fields.get("type")]
        return next((name for name in names if name and isinstance(name, str)), self.event)

    @property
    def opens(self) -> bool:
        """Whether this belongs to a kind of stream that always has a closing frame."""
        is_marked = self.fields.get("done") is False or {"task_id", "run_id", "choices"} & self.fields.keys()
        return bool(is_marked or _OPENING.fullmatch(self.name))

    @property
    def closes(self) -> bool:
        choices = self.fields.get("choices")
        return bool(
            (_CLOSING.fullmatch(self.name) and not _PART.search(self.name))
            or self.fields.get("done") is True
            or self.fields.get("data") == DONE
            or (isinstance(choices, list) and any(choice.get("finish_reason") for choice in choices))
        )


def server_sent(stream: str) -> Iterator[tuple[str, str]]:
    """Yield the name and the data of each server-sent event."""
    for block in re.sub(r"\r\n?", "\n", stream).split("\n\n"):
        lines = [line.partition(":") for line in block.split("\n")]
        names = [value.strip() for field, _, value in lines if field == "event"]
        data = [value.removeprefix(" ") for field, _, value in lines if field == "data"]
        if names or data:
            yield names[-1] if names else "", "\n".join(data)


def frames_of(body: str, content_type: str) -> tuple[list[Frame], bool]:
    """Return a body's frames, and whether they are a stream."""
    if "event-stream" in content_type or re.match(r"\s*(data|event): ?.*\r?\n(\r?\n|data:)", body):
        frames = _event_frames(list(server_sent(body)))
        if frames and not body.endswith(("\n", "\r")) and not frames[-1].closes:
            raise TargetError(f"{_CUT} in the middle of an event")
        return frames, True
    whole, is_lines = json_or_text(body), bool(re.search("ndjson|jsonl|json-lines", content_type))
    if not is_lines and (_is_structured(whole) or ("json" in content_type and isinstance(whole, list))):
        return [Frame(whole)], False
    lines = [line for line in body.split("\n") if line.strip()]
    if is_lines or (lines and _is_structured(json_or_text(lines[0]))):
        return _event_frames([("", line.strip()) for line in lines]), True
    if ("json" in content_type and lines) or re.match(r'\s*\[?\s*\{\s*"', body):
        if not isinstance(whole, str) or whole == body:
            raise TargetError("The agent's reply is not a whole JSON object, list or string")
        body = whole
    elif "html" in content_type and body.lstrip().startswith("<"):
        raise TargetError(
            "The agent answered with a web page. Check the address, and whether it needs a login"
        )
    elif re.match(r'f:\{"messageId"|0:"', body):
        raise TargetError(
            "The agent sent the data stream of AI SDK 4, which is not supported. Send a text stream"
        )
    return [Frame({"data": body}, is_bare=True)], False


def check_complete(frames: list[Frame]) -> None:
    """Raise if a stream stops between two events, where its kind lets us tell."""
    opened = [index for index, frame in enumerate(frames) if frame.opens]
    named = [index for index in opened if _OPENING.fullmatch(frames[index].name)]
    if opened and not any(frame.closes for frame in frames[named[-1] if named else opened[0] :]):
        raise TargetError(f"{_CUT}: its stream has no closing event")


def _event_frames(events: list[tuple[str, str]]) -> list[Frame]:
    parsed = [(name, data, json_or_text(data)) for name, data in events]
    bare = [
        (data, value) for _, data, value in parsed if not _is_structured(value) and data not in ("", DONE)
    ]
    # Tokens are either all JSON strings or all raw text, in which `42` and `"Hi"` are text too.
    are_quoted = all(isinstance(value, str) and value != data for data, value in bare)
    frames = []
    for number, (name, data, value) in enumerate(parsed, 1):
        if _is_structured(value):
            frames.append(Frame(value, name))
        elif re.match(r'\s*\{\s*"', data) or (data.strip() == "{" and any(not f.is_bare for f in frames)):
            raise TargetError(f"{_CUT}, or broken: event {number} of its stream is not valid JSON")
        else:
            text = json.loads(data) if are_quoted and data not in ("", DONE) else data
            frames.append(Frame({"data": text}, name, is_bare=True))
    return frames


def _is_structured(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(isinstance(v, dict) for v in value))
