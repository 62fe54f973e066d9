"""`POST /v1/traces` and `POST /v1/logs`, with the replies that OTLP/HTTP asks for."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from typing import Any

from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from google.rpc.status_pb2 import Status  # type: ignore[import-untyped]
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceResponse
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse

from afterword.core.conversation import why_unaddressable
from afterword.core.errors import InputError, Problem, TooLargeError
from afterword.core.text import storable
from afterword.formats.conversations.traces import Span, json_spans, protobuf_logs, protobuf_spans
from afterword.formats.conversations.traces.otlp import MAX_SPANS
from afterword.formats.conversations.traces.span import stand_in
from afterword.formats.text import load_json
from afterword.server.config import MAX_REQUEST_BYTES
from afterword.server.ingest.traces.services import store_spans
from afterword.server.platform.accounts.access import public
from afterword.server.platform.accounts.key_auth import KeyAuth
from afterword.server.platform.accounts.models import ApiKey, Scope
from afterword.server.platform.web.api import ApiError

PROTOBUF, JSON = "application/x-protobuf", "application/json"
ROUTES = ("traces", "logs")

_ReadProtobuf = Callable[[bytes], Iterator[Span | InputError]]

# The gRPC code that a `Status` reply carries, for each HTTP status.
_CODES = {401: 16, 403: 7, 405: 12, 413: 8, 503: 14}
_INVALID_ARGUMENT = 3
_HEADERS = {401: ("WWW-Authenticate", "Bearer"), 405: ("Allow", "POST"), 503: ("Retry-After", "5")}


@public  # It needs no login, since it checks the API key itself.
@csrf_exempt
def export_traces(request: HttpRequest) -> HttpResponse:
    return _export(request, protobuf_spans, ExportTraceServiceResponse, "rejected_spans")


@public
@csrf_exempt
def export_logs(request: HttpRequest) -> HttpResponse:
    """Store the log records that hold a model call's messages. Any others are accepted and not kept."""
    return _export(request, protobuf_logs, ExportLogsServiceResponse, "rejected_log_records")


def _export(
    request: HttpRequest, read_protobuf: _ReadProtobuf, reply_type: Any, rejected_field: str
) -> HttpResponse:
    try:
        if not (key := _key(request)):
            return refusal(request, 401, "Set OTEL_EXPORTER_OTLP_HEADERS=Authorization=Bearer%20KEY.")
        if request.method != "POST":
            return refusal(request, 405, "Send spans and logs with POST.")
        spans, errors = _read(request, read_protobuf)
        store_spans(spans, key.agent_id)
    except ApiError as error:
        return refusal(request, error.status, str(error))
    except InputError as error:
        return refusal(request, 413 if isinstance(error, TooLargeError) else 400, str(error.within("body")))
    except OperationalError:  # An exporter tries again after a 503, and never after a 500.
        return refusal(request, 503, "The database is not available.")
    if not errors:
        return _reply(request, reply_type(), 200)
    rejected = {rejected_field: len(errors), "error_message": storable(str(errors[0]))}
    return _reply(request, reply_type(partial_success=rejected), 200)


def bearer_token(request: HttpRequest) -> str:
    """Return the request's API key. LangSmith's exporter does not decode the `%20` that OTLP asks for."""
    scheme, _, token = request.headers.get("Authorization", "").replace("%20", " ", 1).partition(" ")
    return token if scheme.lower() == "bearer" else ""


def _key(request: HttpRequest) -> ApiKey | None:
    return KeyAuth(Scope.INGEST, any_agent=True).authenticate(request, bearer_token(request))


def _read(request: HttpRequest, read_protobuf: _ReadProtobuf) -> tuple[list[Span], list[InputError]]:
    if request.content_type not in (PROTOBUF, JSON):
        raise ApiError(415, "unsupported", f"The Content-Type should be {PROTOBUF} or {JSON}.")
    body = _decompressed_body(request)
    spans: list[Span] = []
    errors: list[InputError] = []
    for found in read_protobuf(body) if request.content_type == PROTOBUF else json_spans(load_json(body)):
        if isinstance(found, InputError):
            errors.append(found)
        elif reason := why_unaddressable(found.conversation_id or found.trace_id):
            errors.append(InputError.at(f"span {found.span_id}", f"its conversation's id {reason}"))
            if found.kind == "log" and not why_unaddressable(found.trace_id):  # Its span may be stored.
                spans += stand_in(dict(found) | {"conversation_id": None})
        else:
            spans.append(found)
        if len(spans) + len(errors) > MAX_SPANS:
            raise TooLargeError(Problem("", f"has more than the limit of {MAX_SPANS:,} spans"))
    return spans, errors


def _decompressed_body(request: HttpRequest) -> bytes:
    encoding = request.headers.get("Content-Encoding", "identity").lower()
    if encoding == "identity":
        return request.body
    if encoding != "gzip":
        raise ApiError(415, "unsupported", "The Content-Encoding should be gzip, or none.")
    try:
        body = gzip.GzipFile(fileobj=io.BytesIO(request.body)).read(MAX_REQUEST_BYTES + 1)
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise InputError.at("", "is not valid gzip") from None
    if len(body) > MAX_REQUEST_BYTES:
        raise TooLargeError(Problem("", f"unpacks to more than the limit of {MAX_REQUEST_BYTES // 10**6} MB"))
    return body


def refusal(request: HttpRequest, status: int, message: str) -> HttpResponse:
    reply = Status(code=_CODES.get(status, _INVALID_ARGUMENT), message=storable(message))
    response = _reply(request, reply, status)
    if header := _HEADERS.get(status):
        response[header[0]] = header[1]
    return response


def _reply(request: HttpRequest, reply: Message, status: int) -> HttpResponse:
    if request.content_type == PROTOBUF:
        return HttpResponse(reply.SerializeToString(), PROTOBUF, status)
    return JsonResponse(MessageToDict(reply), status=status)
