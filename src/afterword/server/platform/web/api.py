"""How the API reads bodies, writes replies and reports errors."""

import logging
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.db import InternalError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from ninja import NinjaAPI, errors
from ninja.parser import Parser
from ninja.renderers import BaseRenderer
from pydantic import BaseModel
from pydantic_core import to_json, to_jsonable_python

from afterword.core.errors import InputError, Problem, TooLargeError, errors_within, field_path
from afterword.core.json_size import MAX_JSON_VALUES
from afterword.core.text import storable, storable_json
from afterword.formats.text import load_json
from afterword.server.platform.database.pause import PausedError

logger = logging.getLogger(__name__)

MAX_PROBLEMS = 100
MAX_VALUES_KEY = "afterword.max_json_values"  # A key of `request.META` that lowers the limit for a route.
IGNORED_KEY = "afterword.ignored"  # A key of `request.META`. See `parameters.py`.


class ApiError(Exception):
    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.code = code


class ConflictError(ApiError):
    """The request clashes with what is stored, usually because someone else changed it first."""

    def __init__(self, message: str) -> None:
        super().__init__(409, "conflict", message)


def json_body(request: HttpRequest) -> Any:
    try:
        return load_json(request.body, max_values=request.META.get(MAX_VALUES_KEY, MAX_JSON_VALUES))
    except InputError as error:
        raise error.within("body") from None


def json_or_lines_body(request: HttpRequest) -> Any:
    """Read a JSON body, or JSON Lines as the list of their values."""
    try:
        return json_body(request)
    except InputError as error:
        if not str(error).endswith("(Extra data)"):  # That is found only after the limits are checked.
            raise
    with errors_within("body"):
        lines = enumerate(request.body.splitlines(), 1)
        return [load_json(line, number) for number, line in lines if line.strip()]


def json_object(request: HttpRequest) -> dict[str, Any]:
    body = json_body(request)
    if not isinstance(body, dict):
        raise InputError.at("body", "should be a JSON object")
    try:
        return dict(storable_json(body))
    except ValueError as error:
        raise InputError.at("body", str(error)) from None


def documented_body(example: dict[str, Any]) -> dict[str, Any]:
    """Return the OpenAPI description of the body, for a route that parses its body itself."""
    content = {"application/json": {"schema": {"type": "object"}, "example": example}}
    return {"requestBody": {"required": True, "content": content}}


class JsonParser(Parser):
    def parse_body(self, request: HttpRequest) -> dict[str, Any]:
        return json_object(request)


class JsonRenderer(BaseRenderer):
    media_type = "application/json"

    def render(self, request: HttpRequest, data: Any, *, response_status: int) -> bytes:
        if ignored := request.META.get(IGNORED_KEY):
            data = to_jsonable_python(data) | {"ignored": ignored}
        return to_json(data)


def large_reply(request: HttpRequest, reply: BaseModel) -> HttpResponse | BaseModel:
    """Write a reply straight to JSON. Ninja would first make dicts of it, and then write those."""
    if request.META.get(IGNORED_KEY):
        return reply  # `JsonRenderer` adds what was ignored.
    return HttpResponse(reply.model_dump_json(by_alias=True), content_type="application/json; charset=utf-8")


def error_response(status: int, code: str, message: str, problems: Sequence[Problem] = ()) -> HttpResponse:
    error = {
        "code": code,
        "message": storable(message),
        "details": {"problems": [asdict(p) for p in problems]},
    }
    headers = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "5"}}.get(status)
    return JsonResponse({"error": error}, status=status, headers=headers)


def explain(error: BaseException) -> HttpResponse:
    """Turn an expected error into the API's error response. Raise any other error again."""
    match error:
        case ApiError():
            return error_response(error.status, error.code, str(error))
        case InputError():
            problems = error.problems[:MAX_PROBLEMS]
            status, code = (413, "too_large") if isinstance(error, TooLargeError) else (400, "invalid_input")
            return error_response(status, code, "; ".join(map(str, problems)), problems)
        case RequestDataTooBig():
            return error_response(413, "too_large", "The body is larger than the limit of 100 MB.")
        case errors.ValidationError():
            return explain(InputError(*map(_problem, error.errors[:MAX_PROBLEMS])))
        case errors.AuthenticationError():
            return error_response(401, "unauthorized", "Send a valid API key as `Authorization: Bearer KEY`.")
        case errors.HttpError() if error.__cause__:
            return explain(error.__cause__)
        case PausedError():
            return error_response(503, "unavailable", str(error))
        case OperationalError() | InternalError():  # A read-only PostgreSQL raises InternalError.
            logger.error("The database cannot take a request", exc_info=error)
            return error_response(503, "unavailable", "The database is away or its disk is full. Try again.")
        case Http404():
            return error_response(404, "not_found", str(error))
    raise error


def handle_errors(api: NinjaAPI) -> None:
    for kind in (Exception, Http404, errors.HttpError, errors.ValidationError, errors.AuthenticationError):
        api.add_exception_handler(kind, lambda _, error: explain(error))  # type: ignore[arg-type]


def _problem(error: dict[str, Any]) -> Problem:
    source, *path = error["loc"]
    # A body's path starts with the name of the view's parameter, which means nothing to the caller.
    place = field_path(path[1:] if source == "body" else path[-1:]) or source
    return Problem(
        place, "is required" if error["type"] == "missing" else error["msg"].removeprefix("Value error, ")
    )
