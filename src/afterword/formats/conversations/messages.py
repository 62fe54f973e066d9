"""Convert any provider's messages to Afterword's.

Each message and each part is recognised by itself: envelopes differ too little to tell the shapes apart,
and a gateway's log may mix them. Whichever reader takes a message, `accounting.py` then checks that it left
none of its text unread.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from afterword.core.conversation import MAX_MESSAGES, Message, json_text
from afterword.core.errors import InputError, Problem, TooLargeError, parse
from afterword.formats.conversations import claude_code, gemini, openai
from afterword.formats.conversations.accounting import refuse_unread
from afterword.formats.conversations.frameworks import unwrap_langchain, unwrap_pydantic_ai, unwrap_sharegpt
from afterword.formats.conversations.markup import may_have_markup, read_markup
from afterword.formats.conversations.not_speech import NOT_SPEECH_TYPES
from afterword.formats.conversations.parts import read_anthropic_part, read_genai_part, read_vercel_part
from afterword.formats.conversations.pieces import (
    MAX_PARTS,
    MESSAGE_TIMES,
    NOTE_TYPES,
    Call,
    Draft,
    Piece,
    Result,
    check_part_count,
    drafts,
    first,
    marker,
    stated_time,
)
from afterword.formats.html import is_html_body, text_of_html

MAX_PROBLEMS = 20
MAX_TOOL_CALLS = 100_000  # In one conversation.

_UNWRAPPERS = (
    gemini.unwrap_event,
    claude_code.unwrap_entry,
    unwrap_sharegpt,
    unwrap_langchain,
    unwrap_pydantic_ai,
)
_PART_READERS = (read_anthropic_part, gemini.read_part, read_genai_part, read_vercel_part)
_ROLES = {"human": "user", "ai": "assistant", "model": "assistant", "function": "tool"}
_PLAIN_KEYS = {
    **dict.fromkeys(["system", "user"], frozenset(["role", "content", "name"])),
    "assistant": frozenset(["role", "content", "name", "tool_calls"]),
    "tool": frozenset(["role", "content", "name", "tool_call_id"]),
}
_TEXT_KEYS = ("text", "message", "body", "output", "result")  # Home-made logs have these for `content`.
_NOTE_KEYS = ("type", "message_type", "visibility")
_ABOUT_TOOLS = re.compile("tool|function|call|result", re.IGNORECASE)


@contextmanager
def inside(path: str) -> Iterator[None]:
    """Put `path` before the field that an error names."""
    try:
        yield
    except InputError as error:
        raise under(path, error) from None


def under(path: str, error: InputError) -> InputError:
    def joined(place: str) -> str:
        return path + ("." if path and place[:1] not in ("", "[") else "") + place

    return type(error)(*(Problem(joined(problem.place), problem.message) for problem in error.problems))


def read_messages(items: Any, order: Sequence[int] | None = None) -> list[Message]:
    """Read a list of messages. `order` has their indexes, if they are not to be read as they stand."""
    if not isinstance(items, list):
        raise InputError.at("", "should be a list of messages")
    if len(items) > MAX_MESSAGES:
        raise TooLargeError.at("", f"has {len(items):,} messages; the limit is {MAX_MESSAGES:,}")
    if _is_private_throughout(items):
        items = [item | {"private": False, "public": True, "visibility": None} for item in items]
    messages: list[Message] = []
    problems: list[Problem] = []
    calls = 0
    for index in order or range(len(items)):
        item = items[index]
        try:
            is_plain = _is_plain(item)
            found = [item] if is_plain else _drafts(item)
            calls += sum(len(draft.get("tool_calls", ())) for draft in found)
            if calls > MAX_TOOL_CALLS:
                raise TooLargeError.at("", f"is past the limit of {MAX_TOOL_CALLS:,} tool calls")
            if len(messages) + len(found) > MAX_MESSAGES:  # Each tool result in an item becomes a message.
                raise TooLargeError.at("", f"is past the limit of {MAX_MESSAGES:,} messages")
            messages += [parse(Message, draft) for draft in found]
            if not is_plain:
                refuse_unread(item, found)
        except TooLargeError as error:
            raise under(f"[{index}]", error) from None
        except InputError as error:
            problems = [*problems, *under(f"[{index}]", error).problems][:MAX_PROBLEMS]
            if len(problems) == MAX_PROBLEMS:
                break
    if problems:
        raise InputError(*problems)
    return messages


def _drafts(item: Any) -> list[Draft]:
    if not isinstance(item, dict):
        raise InputError.at("", "should be an object")
    if (pieces := openai.read_part(item)) is not None:
        return drafts({"role": "assistant"}, pieces)
    unwrapped = next((found for unwrap in _UNWRAPPERS if (found := unwrap(item)) is not None), [item])
    return [draft for message in unwrapped for draft in _message_drafts(message)]


def _is_plain(item: Any) -> bool:
    """Whether the message is already in Afterword's format.

    Most are, and trying every format triples the cost.
    """
    if not isinstance(item, dict) or not isinstance(role := item.get("role"), str):
        return False
    if role not in _PLAIN_KEYS or not item.keys() <= _PLAIN_KEYS[role]:
        return False
    text = item.get("content")
    if "tool_calls" in item:
        calls = item["tool_calls"]
        if not (isinstance(calls, list) and 0 < len(calls) <= MAX_PARTS and all(map(_is_plain_call, calls))):
            return False
        if text is None:
            return True
    return isinstance(text, str) and not (role == "assistant" and may_have_markup(text))


def _is_plain_call(call: Any) -> bool:
    match call:
        case {"id": str(), "type": "function", "function": {"name": str(), "arguments": str()} as function}:
            return len(call) == 3 and len(function) == 2
    return False


def _message_drafts(message: dict[str, Any]) -> list[Draft]:
    # Gemini lets a lone request go without a role.
    role = message.get("role") or ("user" if "parts" in message else None)
    if isinstance(role, str):
        role = _ROLES.get(role.strip().lower(), role.strip().lower())
    speaker = {"role": role, "name": message.get("name"), "created_at": _time(message)}
    speaker["turn_stats"] = message.get("turn_stats")
    if "content" not in message or (role == "tool" and message["content"] is None):
        message = message | {"content": _home_made_content(message, role)}
    key = "parts" if isinstance(message.get("parts"), list) else "content"
    content = message.get(key)
    if role == "tool" and key == "content" and not _holds_results(content):
        return drafts(speaker, [openai.read_result(message)])

    with inside(key):
        pieces = _pieces(content)
    if role == "assistant":
        pieces = _with_output(message, _with_markup_read(pieces))
    pieces += _pieces(message.get("toolInvocations") or []) if key == "content" else []
    pieces = _with_calls(message, pieces)
    if role == "tool" and not any(isinstance(piece, Result) for piece in pieces):
        text = "\n".join(piece for piece in pieces if isinstance(piece, str))
        return drafts(speaker, [openai.read_result(message | {"content": text})])
    beside = _said_beside_content(message, pieces)
    pieces += _with_markup_read(beside) if role == "assistant" else beside
    if role == "assistant" and _is_private(message):
        speaker["private"] = True
    return drafts(speaker, pieces or ([] if content else [""]))


def _home_made_content(message: dict[str, Any], role: Any) -> Any:
    content = first(message, *_TEXT_KEYS, *(("response", "value", "data") if role == "tool" else ()))
    is_body = role != "tool" and content is message.get("body")
    if is_body and isinstance(content, str) and is_html_body(content):
        return text_of_html(content)
    return None if role == "assistant" and content is _output_items(message) else content


def _with_markup_read(pieces: list[Piece]) -> list[Piece]:
    return [read for piece in pieces for read in (read_markup(piece) if isinstance(piece, str) else [piece])]


def _output_items(message: dict[str, Any]) -> list[Any] | None:
    return message["output"] if isinstance(message.get("output"), list) else None


def _with_output(message: dict[str, Any], content: list[Piece]) -> list[Piece]:
    """Read the Responses API's items that Open WebUI keeps in `output`. Its `content` only displays them."""
    if not (items := _output_items(message)):
        return content
    with inside("output"):
        output = _with_markup_read(_pieces(items))
    lines = {line.strip() for piece in output if isinstance(piece, str) for line in piece.splitlines()} | {""}
    has_calls = any(isinstance(piece, Call) for piece in output)

    def is_repeated(piece: Piece) -> bool:
        return lines.issuperset(map(str.strip, piece.splitlines())) if isinstance(piece, str) else has_calls

    return output + [piece for piece in content if not is_repeated(piece)]


def _with_calls(message: dict[str, Any], content: list[Piece]) -> list[Piece]:
    """Add the calls that stand beside the content. If they have results, the text is the answer to those."""
    in_content = {(type(piece), str(piece.id)) for piece in content if not isinstance(piece, str)}
    calls = openai.read_calls(message)
    # After streaming, LangChain leaves a call in the content without its arguments.
    whole = {str(call.id): call for call in calls if isinstance(call, Call) and call.id and call.arguments}
    content = [whole.get(str(p.id), p) if isinstance(p, Call) and not p.arguments else p for p in content]
    beside: list[Piece] = [p for p in calls if (type(p), str(p.id)) not in in_content]
    is_answered = not in_content and any(isinstance(piece, Result) for piece in beside)
    return beside + content if is_answered else content + beside


def _said_beside_content(message: dict[str, Any], content: list[Piece]) -> list[Piece]:
    """Return a refusal, a spoken reply's transcript, or a home-made log's text if `content` is empty."""
    audio = message.get("audio")
    said = [message.get("refusal"), audio.get("transcript") if isinstance(audio, dict) else None]
    if not content and not any(said):
        said = [first(message, "text", "message", "body") or ("[audio]" if audio else None)]
    return [text for text in said if text and isinstance(text, str) and text not in content]


def _is_private(message: dict[str, Any]) -> bool:
    return (
        first(message, "private", "is_private", "internal") in (True, "true", "t")
        or message.get("public") in (False, "false", "f")
        or any(message.get(key) in NOTE_TYPES for key in _NOTE_KEYS)
    )


def _is_private_throughout(items: list[Any]) -> bool:
    """Whether even the user's messages are private. The flag then says who may see the conversation."""
    is_flagged = all(isinstance(item, dict) and _is_private(item) for item in items)
    return is_flagged and any(item.get("role") == "user" for item in items)


def _time(message: dict[str, Any]) -> Any:
    """Return the message's time. An invalid one is an error only under Afterword's own key, `created_at`."""
    if message.get("created_at") is not None:
        return message["created_at"]
    return stated_time(first(message, *MESSAGE_TIMES))


def _holds_results(content: Any) -> bool:
    return isinstance(content, list) and any(
        isinstance(p, Result) for part in content for p in _read_known_part(part) or ()
    )


def _read_known_part(part: Any) -> list[Piece] | None:
    return next((pieces for read in _PART_READERS if (pieces := read(part)) is not None), None)


def _pieces(content: Any) -> list[Piece]:
    match content:
        case None | "":
            return []
        case str():
            return [content]
        case {"parts": list(parts)} | list(parts):
            check_part_count(parts)
            return [piece for index, part in enumerate(parts) for piece in _part_pieces(part, index)]
        case {"type": "text" | "tool_use" | "tool_result"}:
            return _part_pieces(content, 0)
    return _read_known_part(content) or [_as_json(content)]


def _part_pieces(part: Any, index: int) -> list[Piece]:
    if isinstance(part, str):
        return [part]
    if not isinstance(part, dict):
        return [_as_json(part)]
    if (pieces := _read_known_part(part)) is not None or (pieces := openai.read_part(part)) is not None:
        return pieces
    kind = str(part.get("type") or next((k for k in part if part[k] is not None), "text"))
    if kind in NOT_SPEECH_TYPES:
        return []
    if kind == "message" and part.get("role") in (None, "assistant") and "content" in part:
        with inside(f"[{index}].content"):
            return _pieces(part["content"])
    if _ABOUT_TOOLS.search(kind) and kind != "search_result":
        # Reject the part, because replacing it with a marker could hide a failed tool.
        raise InputError.at(
            f"[{index}]", f"should be a tool call or result of a known format, not {kind!r:.60}"
        )
    text = first(part, "text", "refusal", "transcript", *(["content"] if kind == "text" else []))
    if isinstance(text, dict) and isinstance(text.get("value"), str):  # OpenAI's Assistants API.
        text = text["value"]
    if text is not None or kind == "text":
        return [text if isinstance(text, str) else _as_json(text)]
    if "type" in part or kind in ("image", "audio", "video", "document"):
        return [marker(first(part, "modality", "mime_type", "media_type", "mediaType") or kind)]
    return [_as_json(part)]


def _as_json(value: Any) -> str:
    try:
        return json_text(value)
    except ValueError as error:
        raise InputError.at("", str(error)) from None
