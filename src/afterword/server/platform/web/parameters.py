"""Makes sure that no API route drops part of a request in silence.

A query parameter that a reading or deleting route does not know is an error, since a mistyped filter would
match everything. Whatever else a route does not use is named in its reply, under `ignored`.
"""

import difflib
from collections.abc import Callable, Collection, Iterable
from functools import wraps
from typing import Any

from django.http import HttpRequest
from ninja.operation import Operation
from pydantic import BaseModel, ValidationError

from afterword.core.errors import InputError, Problem, field_path
from afterword.core.text import storable
from afterword.server.platform.web.api import IGNORED_KEY, MAX_PROBLEMS, json_object

ANY_KEY = "KEY"  # A documented name that ends in this stands for every name with the same beginning.

# Gumloop's client sends these, and must keep working. It adds `team_id` to every request.
_GUMLOOP = {
    "list_agents": ["search"],
    "list_versions": ["page_size", "cursor"],
    "list_evaluations": ["organization_evaluation_id"],
}


def documented_query(*names: str) -> dict[str, Any]:
    """Return the OpenAPI description of the query parameters that a route reads by itself."""
    return {"parameters": [{"name": name, "in": "query", "schema": {"type": "string"}} for name in names]}


def checked(run: Any) -> Any:
    """Check an operation's requests after their key, and before its view. Add this in Ninja's `view` mode."""
    run.__self__.view_func = _checking(run.__self__, run.__self__.view_func)
    return run


def note_ignored(request: HttpRequest, names: Iterable[str]) -> None:
    """Have the reply name these parts of the request as ignored."""
    request.META[IGNORED_KEY] = [*request.META.get(IGNORED_KEY, []), *map(storable, names)][:MAX_PROBLEMS]


def note_unknown_fields(request: HttpRequest, model: type[BaseModel], body: Any, *used: str) -> None:
    """Note the body's fields, at any depth, that the model lacks. Those named in `used` are left out."""
    try:
        model.model_validate(body, extra="forbid")
    except ValidationError as error:
        unknown = (e for e in error.errors() if e["type"] == "extra_forbidden" and e["input"] is not None)
        note_ignored(request, (field_path(e["loc"]) for e in unknown if e["loc"][-1] not in used))


def read_body(request: HttpRequest, model: type[BaseModel], *used: str) -> dict[str, Any]:
    """Return the body of a route that parses it as `model` by itself, and note the fields that this drops."""
    note_unknown_fields(request, model, body := json_object(request), *used)
    return body


def _checking(operation: Operation, view: Callable[..., Any]) -> Callable[..., Any]:
    known = [parameter["name"] for parameter in (operation.openapi_extra or {}).get("parameters", [])]
    single: set[str] = set()  # Of these, Ninja would read the last value and drop the others.
    for model in operation.models:
        if model.__ninja_param_source__ == "query":
            known += model.__ninja_flatten_map__
            single |= {*model.__ninja_flatten_map__} - {*getattr(model, "__ninja_collection_fields__", [])}
    bodies = [parameter.name for parameter in operation.signature.params if _is_body(parameter.source)]
    tolerated = ["team_id", *_GUMLOOP.get(view.__name__, [])]
    prefixes = tuple(name.removesuffix(ANY_KEY) for name in known if name.endswith(ANY_KEY))

    @wraps(view)
    def run(request: HttpRequest, **arguments: Any) -> Any:
        unknown = [name for name in request.GET if name not in known and not name.startswith(prefixes)]
        refused = [name for name in unknown if name not in tolerated]
        if refused and request.method in ("GET", "HEAD", "DELETE"):
            raise InputError(*(_problem(name, known) for name in refused[:MAX_PROBLEMS]))
        if repeated := [name for name, given in request.GET.lists() if name in single and len({*given}) > 1]:
            raise InputError(*(Problem(name, "takes one value at a time") for name in repeated))
        note_ignored(request, unknown)
        for body in (arguments[name] for name in bodies):
            if isinstance(body, BaseModel) and request.body:
                read_body(request, type(body))
        return view(request, **arguments)

    return run


def _is_body(source: Any) -> bool:
    return bool(source._param_source() == "body")


def _problem(name: str, known: Collection[str]) -> Problem:
    if close := difflib.get_close_matches(name[:50], known, n=1, cutoff=0.7):
        advice = f"did you mean {close[0]!r}?"
    else:
        advice = f"it takes {', '.join(sorted(set(known))) or 'none'}"
    return Problem(storable(name), f"is not a filter or an option of this route; {advice}")
