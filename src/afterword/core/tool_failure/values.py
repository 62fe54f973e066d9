"""How data says that a tool failed, whether it comes as JSON or as Python prints it."""

import ast
import json
import re
import warnings
from contextlib import suppress
from typing import Any

from afterword.core.tool_failure.wording import reads_as_error, reads_as_refusal

# Keys are compared in lower case, without punctuation.
_FLAGS = {"iserror": "true", "success": "false", "successful": "false", "ok": "false"}
_ERRORS = {"error", "errormessage", "errormessages", "errormsg", "err", "exception"}
_HTTP_STATUSES = {"status", "statuscode", "httpstatus"}
_EXIT_STATUSES = {"exitcode", "returncode", "exitstatus"}
_WRAPPERS = {"result", "output", "response", "content", "returnvalue", "text"}
_MESSAGES = {"message", "msg", "reason", "detail", "details"}
_EXPLANATIONS = {*_MESSAGES, "description", "title", "hint"}
_ENVELOPE = {
    *(*_FLAGS, *_ERRORS, *_HTTP_STATUSES, *_EXIT_STATUSES, *_EXPLANATIONS),
    *("errors", "code", "errorcode", "errortype", "errordescription", "type", "traceback", "stack"),
    *("retryable", "requestid", "traceid", "instance", "jsonrpc", "stdout", "stderr", "body"),
    *("locations", "path", "extensions"),
}
_NOTHING = {
    *("", "-", "0", "n/a", "none", "null", "nil", "false"),
    *("no", "no error", "no errors", "ok", "success"),
}


def is_error(value: Any) -> bool:
    match value:
        case dict():
            return _is_error_object({re.sub(r"[\W_]", "", str(k)).lower(): v for k, v in value.items()})
        case [{"type": "text", "text": str(text)}]:  # MCP's content.
            return is_error(text)
        case str():
            decoded = _decoded(text := value.strip())
            return reads_as_error(text) if decoded is None else is_error(decoded)
    return False


def _decoded(text: str) -> Any:
    if text.startswith(("{", '"', "[{")):
        with suppress(ValueError):
            return json.loads(text)
    # Many frameworks send `str(result)`.
    if text.startswith("{'") and len(text) < 20_000:
        with (
            suppress(ValueError, SyntaxError, TypeError, MemoryError),
            warnings.catch_warnings(action="ignore"),
        ):
            return ast.literal_eval(text)
    return None


def _is_error_object(fields: dict[str, Any]) -> bool:
    """An error object holds little but the error, or leads with it.

    A record of something that failed (a job, a payment, a log entry) leads with what it is, and says more.
    """
    if isinstance(fields.get("iserror"), bool):
        return bool(fields["iserror"])
    match [(key, item) for key, item in fields.items() if item not in (None, "")]:
        case [(key, item)] if key in _WRAPPERS:
            return is_error(item)
        case [("message" | "detail", str(message))]:
            return is_error(message) or reads_as_refusal(message)
        case [("detail", [{"loc": _, "msg": _}, *_])] | [("errors", str())]:
            return _says_something(fields.get("detail") or fields["errors"])
    status = _word(fields.get("status") or fields.get("result"))
    flags = {
        said == bad for key, bad in _FLAGS.items() if (said := _word(fields.get(key))) in ("true", "false")
    }
    if False in flags or status in ("ok", "success") or (not flags and _counts_or_is_code_zero(fields)):
        return False

    data = [key for key, item in fields.items() if key not in _ENVELOPE and _says_something(item)]
    first = next(iter(fields), "")
    has_error = any(_says_something(fields.get(key)) for key in _ERRORS)
    has_message = bool(fields.keys() & _MESSAGES)
    if status in ("failed", "failure", "fail"):
        explained = has_error or bool(fields.keys() & _EXPLANATIONS)
        return not data or (first in _ENVELOPE and len(data) == 1 and explained)
    if flags or has_error or "error" in (status, fields.get("type")):
        if status == "error" and has_message and "id" not in fields and len(data) <= 2:
            return True
        leads = first in {*_FLAGS, *_ERRORS} or (first in ("status", "type") and (has_error or has_message))
        return leads or len(data) <= (1 if "status" in fields else 2)
    if any(fields.get(key) not in (None, 0, "0") for key in _EXIT_STATUSES):
        return _says_something(fields.get("stderr"))  # grep and diff answer "no" with a status alone.
    if any(_is_http_error(fields.get(key)) for key in _HTTP_STATUSES):
        return len(data) <= has_message
    return not data and (
        (has_message and _is_http_error(fields.get("code"))) or _is_error_list(fields.get("errors"))
    )


def _word(value: Any) -> str:
    return str(value).lower() if isinstance(value, str | bool) else ""


def _counts_or_is_code_zero(fields: dict[str, Any]) -> bool:
    """A tally has `error` among its counts. Some APIs describe success as the error with code 0."""
    match fields:
        case {"errorcode": 0 | "0"} | {"error": {"code": 0}}:
            return any(key not in _ENVELOPE and _says_something(item) for key, item in fields.items())
    return all(type(item) is int for item in fields.values()) and not fields.keys() <= _ENVELOPE


def _is_http_error(status: Any) -> bool:
    return isinstance(status, int | str) and bool(re.fullmatch(r"[45]\d\d", str(status)))


def _is_error_list(errors: Any) -> bool:
    """As GraphQL and JSON:API reply; the findings of a linter or a log search have other fields."""
    return (
        isinstance(errors, list)
        and bool(errors)
        and all(isinstance(error, dict) and error.keys() <= _ENVELOPE for error in errors)
    )


def _says_something(value: Any) -> bool:
    match value:
        case str():
            return value.strip().lower() not in _NOTHING
        case dict():
            return any(map(_says_something, value.values()))
        case float():
            return False  # A measurement's error.
    return bool(value)
