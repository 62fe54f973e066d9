"""Step 1 of the grade: did a tool fail? Read by code, from the untrimmed messages."""

import ast
import json
import re
import warnings
from collections.abc import Collection, Sequence
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from pydantic import BaseModel

from afterword.core.conversation import Message, tool_results
from afterword.core.text import shorten

_STARTS_AS_ERROR = re.compile(
    r"""
      Traceback\ \(most\ recent\ call\ last\)
    | (?:[\w.]{1,100}(?:Error|Exception)|Exception)(?::|\(['"])      # An exception, printed.
    | \d+\ validation\ errors?(?::|\ for\ )
    | (?:\S{1,100}:\ ){1,3}(?:line\ \d+:\ \S+\ )?(?:command\ not\ found|No\ such\ file\ or|Permission\ denied)
    | (?i:
        (?:(?:tool|api|http|mcp|fatal|internal|server|execution|validation|unexpected)\ ){0,2}
        (?:error|exception|fatal)
        (?:\ ?(?:code:?\ )?[(\[]?-?\d{3,5}[)\]]?)?
        (?:\ ?[:!]|\ -\ |\.?\Z)(?!\s*(?:none|null|false|no\ errors?|n/a|[-+±]?[\d.]+\ ?%?)\.?\s*(?:\n|\Z))
      | error\ (?:while|when|during|occurred|in\ tool)\b
      | error\ (?:execut|call|runn|invok|fetch|gett|retriev|read|writ|send|connect|pars|creat|updat|delet)ing
        \b(?!\ (?:is|are|in)\b)
      | an\ (?:\w+\ )?error\ (?:has\ )?occurred
      | (?:tool\ |tool\ call\ |tool\ execution\ |request\ |command\ )failed\b
      | failed\ to\ \w
      | <(?:tool_use_)?error> | \[error\]
      | (?:HTTP(?:/[\d.]+)?\ )?[45]\d\d:?\ (?:(?:client|server|internal\ server)\ error|bad\ request
          |unauthorized|forbidden|not\ found|too\ many\ requests|bad\ gateway|service\ unavailable)
    )
    """,
    re.VERBOSE,
)
_HTTP_ERRORS = "|".join(
    re.escape(status.phrase) for status in HTTPStatus if status >= 400 and " " in status.phrase
)
_HTTP_ERROR_PAGE = re.compile(
    rf"(?:<.{{0,300}}<title>)?(?:\d{{3}} )?(?:{_HTTP_ERRORS}|Forbidden|Unauthorized)(?:\Z|</title>)",
    re.DOTALL,
)
# Web APIs refuse a request with an object that holds only a message, in words such as these.
_REFUSAL = re.compile(
    r"(?:invalid|unknown|unrecogni[sz]ed|unsupported|missing required|access denied|permission denied) "
    r"|.{0,80}\bmust be an? (?:valid|integer|number|string|boolean)"
    r"|(?:the |this )?(?:endpoint|route|method|api)\b.{0,80}(?:not|n't) (?:exist|found|allowed|supported)",
    re.IGNORECASE,
)
# Pydantic AI ends the result of every failed call with this.
_RETRY_PROMPT = "Fix the errors and try again."
_LOG_LINE = re.compile(r"^\[?(?:ERROR|WARN|WARNING|INFO|DEBUG|FATAL)\b", re.MULTILINE)

# Keys are compared in lower case, without punctuation.
_FLAGS = {"iserror": True, "success": False, "successful": False, "ok": False}
_ERRORS = {"error", "errormessage", "errormsg", "err", "exception"}
_HTTP_STATUSES = {"status", "statuscode", "httpstatus"}
_EXIT_STATUSES = {"exitcode", "returncode", "exitstatus"}
_WRAPPERS = {"result", "output", "response", "content", "returnvalue", "text"}
_EXPLANATIONS = {"message", "msg", "reason", "detail", "details", "description", "title", "hint"}
_ENVELOPE = {
    *(*_FLAGS, *_ERRORS, *_HTTP_STATUSES, *_EXIT_STATUSES, *_EXPLANATIONS),
    *(
        "errors",
        "code",
        "errorcode",
        "errortype",
        "errordescription",
        "type",
        "traceback",
        "stack",
        "retryable",
    ),
    *("requestid", "traceid", "instance", "jsonrpc", "stdout", "stderr", "locations", "path", "extensions"),
}
_NOTHING = {"", "none", "null", "nil", "false", "no", "ok", "0", "n/a", "no error", "no errors", "success"}


class ToolFailure(BaseModel):
    message: int
    tool: str
    error: str


def find_tool_failures(messages: Sequence[Message], exempt: Collection[str] = ()) -> list[ToolFailure]:
    return [
        ToolFailure(message=index, tool=tool, error=shorten(messages[index].content, 300))
        for index, tool, _ in tool_results(messages)
        if tool not in exempt and has_failed(messages[index])
    ]


def has_failed(result: Message) -> bool:
    """The format's own flag decides where there is one, and the plain conventions where there is none."""
    if result.is_error is not None:
        return result.is_error
    try:
        return _is_error(result.content)
    except RecursionError:
        return False


def _is_error(value: Any) -> bool:
    if isinstance(value, dict):
        return _is_error_object({re.sub(r"[\W_]", "", str(key)).lower(): item for key, item in value.items()})
    if not isinstance(value, str):
        return False
    text = value.strip()
    if (decoded := _decoded(text)) is not None:
        return _is_error(decoded)
    is_a_log = len(_LOG_LINE.findall(text, 0, 5_000)) > 2
    starts_as_error = bool(_STARTS_AS_ERROR.match(text) or _HTTP_ERROR_PAGE.match(text))
    return text.endswith(_RETRY_PROMPT) or (starts_as_error and not is_a_log)


def _decoded(text: str) -> Any:
    if text.startswith(("{", '"')):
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
            return _is_error(item)
        case [("message" | "detail", str(message))]:
            return _is_error(message) or bool(_REFUSAL.match(message))
    status = str(fields.get("status")).lower()
    flags = {fields[key] is bad for key, bad in _FLAGS.items() if isinstance(fields.get(key), bool)}
    if False in flags or status in ("ok", "success"):
        return False

    data = [key for key, item in fields.items() if key not in _ENVELOPE and _says_something(item)]
    leads = next(iter(fields), "") in _ENVELOPE
    has_error = any(_says_something(fields.get(key)) for key in _ERRORS)
    if status in ("failed", "failure", "fail"):
        return not data or (leads and len(data) == 1 and (has_error or bool(fields.keys() & _EXPLANATIONS)))
    if flags or has_error or "error" in (status, fields.get("type")):
        return leads or len(data) <= (1 if "status" in fields else 2)
    if any(fields.get(key) not in (None, 0, "0") for key in _EXIT_STATUSES):
        return _says_something(fields.get("stderr"))  # grep and diff answer "no" with a status alone.
    is_http_error = any(re.fullmatch(r"[45]\d\d", str(fields.get(key))) for key in _HTTP_STATUSES)
    return not data and (is_http_error or _is_error_list(fields.get("errors")))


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
