"""Reads a file as one JSON document or as JSON Lines."""

import io
import json
from collections.abc import Iterator
from typing import IO, Any

from afterword.core.conversation import MAX_CONVERSATION_BYTES, Conversation
from afterword.core.errors import InputError, Problem, TooLargeError, parse
from afterword.formats.text import load_json


def to_conversation(record: Any) -> Conversation:
    return parse(Conversation, {"messages": record} if isinstance(record, list) else record)


def conversations_in(body: Any) -> list[Conversation]:
    """Every conversation of one decoded request body, or an error that names each wrong field."""
    batch = body.get("conversations") if isinstance(body, dict) else None
    if not isinstance(batch, list):
        return [to_conversation(body)]
    if len(batch) > 1000:
        raise TooLargeError(Problem("conversations", f"has {len(batch):,} items; the limit is 1,000"))
    found, problems = [], []
    for index, record in enumerate(batch):
        try:
            found.append(to_conversation(record))
        except InputError as error:
            problems += [Problem(f"conversations[{index}].{p.place}", p.message) for p in error.problems]
    if problems:
        raise InputError(*problems)
    return found


def read_conversations(file: IO[bytes], name: str) -> Iterator[Conversation | InputError]:
    """Yields an error in the place of each bad record, so that one doesn't lose the rest."""
    encoding = json.detect_encoding(file.read(4))
    file.seek(0)
    text = io.TextIOWrapper(file, encoding=encoding)
    for number, line in enumerate(iter(lambda: text.readline(MAX_CONVERSATION_BYTES + 1), ""), 1):
        if len(line) > MAX_CONVERSATION_BYTES:
            yield TooLargeError(Problem(f"{name}, line {number}", "is larger than the limit of 20 MB"))
            return
        if not line.strip():
            continue
        try:
            record = load_json(line, number)
        except InputError as error:
            yield error.within(name)
            continue
        try:
            yield to_conversation(record)
        except InputError as error:
            yield error.within(f"{name}, line {number}")
