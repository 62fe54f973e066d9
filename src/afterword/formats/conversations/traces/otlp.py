"""Read spans and log records from OTLP in JSON or protobuf, and from the flat JSON that SDKs dump."""

import base64
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from afterword.core.errors import InputError, TooLargeError, parse
from afterword.core.json_size import MAX_JSON_VALUES
from afterword.core.tool_failure.pauses import is_pause
from afterword.formats.conversations.messages import under
from afterword.formats.conversations.pieces import first, stated_time
from afterword.formats.conversations.traces.conventions import resource_labels, span_fields
from afterword.formats.conversations.traces.logs import log_fields
from afterword.formats.conversations.traces.span import Span, nanoseconds, stand_in

MAX_SPANS = 50_000  # In one request.

_RESOURCES = ("resourceSpans", "resource_spans", "batches")
_SCOPES = ("scopeSpans", "scope_spans", "instrumentationLibrarySpans")
_LOG_RESOURCES = ("resourceLogs", "resource_logs")
_ERROR_CODES = (2, "2", "STATUS_CODE_ERROR", "ERROR")
# The wire types of https://protobuf.dev/programming-guides/encoding/. OTLP does not use the others, groups.
_VARINT, _LENGTH_PREFIXED = 0, 2
_FIXED_SIZES = {1: 8, 5: 4}
_COUNTED = {"Span": "spans", "LogRecord": "log records"}


def holds_spans(record: Any) -> bool:
    if not isinstance(record, dict) or "messages" in record:
        return False
    return any(key in record for key in (*_RESOURCES, *_LOG_RESOURCES)) or _is_span(record)


def _is_span(record: dict[str, Any]) -> bool:
    has_id = "span_id" in record or "spanId" in record or "span_id" in _object(record.get("context"))
    return has_id and ("attributes" in record or "name" in record)


def json_spans(document: Any) -> Iterator[Span | InputError]:
    """Yield an error and a stand-in for each bad span, and raise an error if the envelope is wrong."""
    if isinstance(document, dict) and _is_span(document):
        yield from _span(document, _resource(document, ""), _library(document), "")
        return
    for outer, resource in _children(document, _RESOURCES, ""):
        labels = None  # Read once, and only if there is a span to inherit them.
        for inner, scope in _children(resource, _SCOPES, outer):
            for place, span in _children(scope, ("spans",), inner):
                labels = _resource(resource, outer) if labels is None else labels
                yield from _span(span, labels, _library(scope), place)
    if any(key in document for key in _LOG_RESOURCES):
        yield from _logs(document)


def _logs(document: dict[str, Any]) -> Iterator[Span | InputError]:
    """Yield each log record that holds messages as a child of its span. Other records are passed over."""
    seen: Counter[str] = Counter()
    for outer, resource in _children(document, _LOG_RESOURCES, ""):
        labels = None
        for inner, scope in _children(resource, ("scopeLogs", "scope_logs"), outer):
            records = _children(scope, ("logRecords", "log_records"), inner)
            for position, (place, record) in enumerate(records):
                labels = _resource(resource, outer) if labels is None else labels
                shared = {"library": _library(scope), "position": position}
                yield from _log(_object(record), labels, shared, seen, place)


def _log(
    record: dict[str, Any], resource: dict[str, Any], shared: dict[str, Any], seen: Counter[str], place: str
) -> Iterator[Span | InputError]:
    trace_id, parent_id = _id(first(record, "traceId", "trace_id")), _id(first(record, "spanId", "span_id"))
    keys = ("timeUnixNano", "time_unix_nano", "observedTimeUnixNano", "observed_time_unix_nano")
    time = read_time(next((record[key] for key in keys if record.get(key) not in (None, 0, "0")), 0))
    key = f"{parent_id!s:.100}-{time!s:.20}"
    fields = shared | {
        "kind": "log",  # If it cannot be read, it may have held messages.
        "agent_id": first(resource, "afterword.agent.id", "service.name"),
        "trace_id": trace_id,
        "parent_id": parent_id,
        "span_id": f"{key}-invalid",
        "start": time,
        "end": time,
    }
    try:
        attributes, body = _attributes(record.get("attributes")), _value(record.get("body"))
        name = str(first(record, "eventName", "event_name") or attributes.get("event.name") or "")
        if not (content := log_fields(name, resource | attributes, body)):
            return
        fields |= content
        if not trace_id or not parent_id:
            raise InputError.at(
                "", "holds messages but belongs to no span; switch on tracing as well as logging"
            )
        # A record has no id, and a retry must not add it again. The checksum is too short to reveal any text.
        checksum = zlib.crc32(ascii((fields["inputs"], fields["outputs"])).encode()) & 0xFFFF
        seen[key := f"{key}-{checksum:x}"] += 1
        yield parse(Span, fields | {"span_id": f"{key}-{seen[key]}"})
    except InputError as error:
        yield under(place, error)
        yield from stand_in(fields)
    except (RecursionError, ValueError):
        yield InputError.at(place, "is nested too deeply")
        yield from stand_in(fields)


def _resource(parent: dict[str, Any], place: str) -> dict[str, Any]:
    try:
        return resource_labels(_attributes(_object(parent.get("resource")).get("attributes")))
    except (RecursionError, ValueError):
        raise InputError.at(place, "is nested too deeply") from None


def _library(parent: dict[str, Any]) -> str:
    name = _object(first(parent, "scope", "instrumentationLibrary")).get("name")
    return name[:200] if isinstance(name, str) else ""


def _children(parent: Any, keys: tuple[str, ...], place: str) -> Iterator[tuple[str, Any]]:
    if not isinstance(parent, dict):
        raise InputError.at(place, "should be an object")
    key = next((key for key in keys if key in parent), keys[0])
    place, children = f"{place}.{key}".lstrip("."), parent.get(key) or []
    if not isinstance(children, list):
        raise InputError.at(place, "should be a list")
    return ((f"{place}[{index}]", child) for index, child in enumerate(children))


def _span(span: Any, resource: dict[str, Any], library: str, place: str) -> Iterator[Span | InputError]:
    span = _object(span)
    ids = _object(span.get("context")) | span
    fields = {
        "kind": "model",  # If its attributes cannot be read, it may have been one.
        "agent_id": first(resource, "afterword.agent.id", "service.name"),
        "trace_id": _id(first(ids, "traceId", "trace_id")),
        "span_id": _id(first(ids, "spanId", "span_id")),
        "parent_id": _id(first(ids, "parentSpanId", "parent_span_id", "parent_id")),
        "start": read_time(first(span, "startTimeUnixNano", "start_time_unix_nano", "start_time")),
        "end": read_time(first(span, "endTimeUnixNano", "end_time_unix_nano", "end_time")),
        "library": library,
    }
    try:
        attributes = _attributes(span.get("attributes"))
        events = [_object(event) for event in _list(first(span, "events", "span_events"))]
        events = [{**_attributes(event.get("attributes")), "name": event.get("name")} for event in events]
        was_cut = bool(first(span, "droppedAttributesCount", "dropped_attributes_count"))
        name, is_root = str(span.get("name") or ""), not fields["parent_id"]
        fields |= span_fields(name, resource | attributes, events, was_cut, is_root)
        yield parse(Span, fields | {"error": _error(span, attributes, events)})
    except InputError as error:
        yield under(place, error)
        yield from stand_in(fields)
    except (RecursionError, ValueError):
        yield InputError.at(place, "is nested too deeply")
        yield from stand_in(fields)


def _error(span: dict[str, Any], attributes: dict[str, Any], events: list[dict[str, Any]]) -> str | None:
    status = _object(span.get("status")) or span
    if first(status, "code", "status_code") not in _ERROR_CODES and not attributes.get("error.type"):
        return None
    raised = next((event["exception.message"] for event in events if "exception.message" in event), None)
    text = str(first(status, "message", "description") or raised or attributes.get("error.type") or "")
    for kind in (attributes.get("error.type"), *(event.get("exception.type") for event in events)):
        if is_pause(f"{kind}:"):  # Only the exception's type may show that this is no failure.
            return f"{kind}: {text}"
    return text


def _id(value: Any) -> Any:
    """Normalise an id to hexadecimal, as in OTLP JSON. Protobuf's own JSON uses base64."""
    if not isinstance(value, str):
        return value
    if re.fullmatch(r"[\w+/]{11}=|[\w+/]{22}==", value):
        with suppress(ValueError):
            return base64.b64decode(value, validate=True).hex()
    return value.lower().removeprefix("0x")


def read_time(value: Any) -> Any:
    if isinstance(value, str) and not value.isdigit() and (time := stated_time(value)):
        return nanoseconds(time)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _attributes(attributes: Any) -> dict[str, Any]:
    if isinstance(attributes, dict):
        return attributes
    return {str(pair.get("key")): _value(pair.get("value")) for pair in map(_object, _list(attributes))}


def _value(value: Any) -> Any:
    match value:
        case {"arrayValue": array} | {"array_value": array}:
            return [_value(item) for item in _list(_object(array).get("values"))]
        case {"kvlistValue": pairs} | {"kvlist_value": pairs}:
            return _attributes(_object(pairs).get("values"))
        case {"intValue": str(digits)} if re.fullmatch(r"-?[0-9]{1,19}", digits):
            return int(digits)
        case dict():
            return next(iter(value.values()), None)
    return value


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def protobuf_spans(body: bytes) -> Iterator[Span | InputError]:
    from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

    return _protobuf(body, ExportTraceServiceRequest, "trace")


def protobuf_logs(body: bytes) -> Iterator[Span | InputError]:
    from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest

    return _protobuf(body, ExportLogsServiceRequest, "logs")


def _protobuf(body: bytes, request_type: Any, signal: str) -> Iterator[Span | InputError]:
    from google.protobuf.json_format import MessageToDict
    from google.protobuf.message import DecodeError

    try:
        _SizeCheck(body).walk(request_type.DESCRIPTOR, 0, len(body))
        request = request_type.FromString(body)
    except (DecodeError, LookupError, RecursionError):
        raise InputError.at("", f"is not an OTLP {signal} request in protobuf") from None
    return json_spans(MessageToDict(request))


class _SizeCheck:
    """Counts spans and values before the body is parsed.

    Two bytes make a message that takes a hundred in memory, and the protobuf library has no limit on that.
    A damaged body raises `LookupError`.
    """

    def __init__(self, body: bytes) -> None:
        self._body = body
        self._spans = self._values = 0

    def walk(self, message_type: Any, at: int, end: int) -> None:
        self._spans += message_type.name in _COUNTED
        if self._spans > MAX_SPANS:
            raise TooLargeError.at(
                "", f"has more than the limit of {MAX_SPANS:,} {_COUNTED[message_type.name]}"
            )
        self._values += at == end  # An empty message counts twice, as it does in JSON.
        fields = message_type.fields_by_number
        while at < end:
            self._values += 1
            if self._values > MAX_JSON_VALUES:
                raise TooLargeError.at("", f"has more than the limit of {MAX_JSON_VALUES:,} values")
            tag, at = self._varint(at)
            number, wire_type = divmod(tag, 8)
            if wire_type == _VARINT:
                _, at = self._varint(at)
            elif wire_type == _LENGTH_PREFIXED:
                length, at = self._varint(at)
                if number in fields and (inner_type := fields[number].message_type):
                    self.walk(inner_type, at, at + length)
                at += length
            else:
                at += _FIXED_SIZES[wire_type]

    def _varint(self, at: int) -> tuple[int, int]:
        """Return the varint that starts at `at`, and its end position."""
        if (byte := self._body[at]) < 0x80:
            return byte, at + 1
        number = 0
        for index, byte in enumerate(self._body[at : at + 10]):
            number |= (byte & 0x7F) << 7 * index
            if byte < 0x80:
                return number, at + index + 1
        raise IndexError(at)
