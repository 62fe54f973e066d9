"""Clean text so that every database, terminal and page can hold it."""

import json
import math
import re
from typing import Annotated, Any

from pydantic import BeforeValidator

MAX_NESTING = 100

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    """Replace NUL and lone surrogates (as left by a truncated emoji) with U+FFFD."""
    if text.isascii() and "\x00" not in text:  # This is the usual case, and much quicker than a search.
        return text
    return _UNSTORABLE.sub("\ufffd", text)


def storable_json(value: Any, depth: int = 0) -> Any:
    """Apply `storable` throughout a JSON value. NaN and the infinities, which JSON lacks, become null."""
    if depth > MAX_NESTING:
        raise ValueError(f"is nested more than {MAX_NESTING} levels deep")
    match value:
        case str():
            return storable(value)
        case float() if not math.isfinite(value):
            return None
        case list():
            return [storable_json(item, depth + 1) for item in value]
        case dict():
            return {storable(str(key)): storable_json(item, depth + 1) for key, item in value.items()}
    return value


def json_or_text(text: str) -> Any:
    """Parse a tool's arguments or result. What is not JSON, or is nested too deeply, stays text."""
    try:
        return storable_json(json.loads(text))
    except (ValueError, RecursionError):
        return text


def shorten(text: str, limit: int) -> str:
    """Collapse the text to one line of at most `limit` characters."""
    line = " ".join(text[: limit * 4].split())
    return line if len(line) <= limit and len(text) <= limit * 4 else line[: limit - 1].rstrip() + "…"


def truncate(text: str, limit: int) -> str:
    """Cut the text to `limit` characters, ending in an ellipsis. Unlike `shorten`, this keeps line breaks."""
    return text if len(text) <= limit else text[: limit - 1] + "…"


def _as_text(value: Any) -> Any:
    if isinstance(value, str):
        return storable(value)
    # Ids and names often arrive as numbers.
    if isinstance(value, int | float) and not isinstance(value, bool):
        return str(getattr(value, "as_written", value))  # YAML's 1.10 must not become 1.1.
    return value


as_text = BeforeValidator(_as_text)
Text = Annotated[str, as_text]
JsonObject = Annotated[dict[str, Any], BeforeValidator(lambda value: storable_json(value))]
