"""Interpret a span's attributes under the GenAI conventions, OpenInference, OpenLLMetry and their like."""

import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from afterword.core.conversation import Message, json_text
from afterword.core.errors import InputError
from afterword.formats.conversations.messages import inside, read_messages
from afterword.formats.conversations.pieces import decoded, first, output_text
from afterword.formats.conversations.record import instructions, is_message, reply_messages, request_messages
from afterword.formats.conversations.traces import vercel
from afterword.formats.conversations.traces.flat_text import unflattened
from afterword.formats.conversations.traces.results import request_messages_in, result_fields
from afterword.formats.conversations.traces.usage import usage_fields

_KINDS = {
    **dict.fromkeys(
        ("chat", "chat_model", "text_completion", "generate_content", "llm", "completion", "generation"),
        "model",
    ),
    **dict.fromkeys(("execute_tool", "tool"), "tool"),
    **dict.fromkeys(("invoke_agent", "invoke_workflow", "agent", "chain", "workflow"), "agent"),
    "guardrail": "guardrail",
}
_KIND_KEYS = (
    *("openinference.span.kind", "gen_ai.operation.name", "traceloop.span.kind", "llm.request.type"),
    *("langsmith.span.kind", "langfuse.observation.type", "mlflow.spanType"),
)
_MODEL_KEYS = ("gen_ai.input.messages", "gen_ai.prompt.0.content", "gen_ai.request.model")
_CONVERSATION_KEYS = (
    *("afterword.conversation.id", "gen_ai.conversation.id", "session.id", "langfuse.session.id"),
    *(
        f"traceloop.association.properties.{name}_id"
        for name in ("conversation", "session", "thread", "chat")
    ),
    *(f"langsmith.metadata.{name}_id" for name in ("thread", "session", "conversation")),
    "gcp.vertex.agent.session_id",
)
_USER_KEYS = (
    *("user.id", "enduser.id", "langfuse.user.id"),
    *("traceloop.association.properties.user_id", "langsmith.metadata.user_id"),
)
_AGENT_KEYS = ("afterword.agent.id", "service.name")
_VERSION_KEYS = ("gen_ai.agent.version", "service.version")
_SPEAKER_KEYS = ("gen_ai.agent.name", "agent.name", "langsmith.metadata.lc_agent_name")
_INCOGNITO_KEY = "afterword.incognito"
_OFF = ("false", "no", "off", "0")
_LABEL_KEYS = (*_CONVERSATION_KEYS, *_USER_KEYS, *_AGENT_KEYS, *_VERSION_KEYS, *_SPEAKER_KEYS, _INCOGNITO_KEY)
_ARGUMENT_KEYS = (
    *("gen_ai.tool.call.arguments", "tool_arguments", "input.value"),
    *("traceloop.entity.input", "gcp.vertex.agent.tool_call_args", "gen_ai.prompt"),
    *("langfuse.observation.input", "mlflow.spanInputs"),
)
_RESULT_KEYS = (
    *("gen_ai.tool.call.result", "tool_response", "output.value"),
    *("traceloop.entity.output", "gcp.vertex.agent.tool_response", "gen_ai.completion"),
    *("anthropic.tool_result.content", "langfuse.observation.output", "mlflow.spanOutputs"),
)
_TOOL_STATUS_KEYS = ("gen_ai.tool.status", "tool.status")
# Where frameworks put the metadata that a program gives them, which may hold Afterword's own attributes.
_METADATA = re.compile(
    r"(?:langsmith\.metadata|ai\.telemetry\.metadata|ai\.settings\.context)\.(?=afterword\.)"
)
_RELAYED = re.compile(
    r"For context:(?:\n\[[^\]\n]{1,200}\] | below is a transcript of what another agent did)"
)
_ELIDED = "<elided>"  # Google ADK's stand-in for hidden content.
REDACTED = "__REDACTED__"  # OpenInference's stand-in for hidden content.

_WHOLE_INPUTS = (
    *("input.value", "traceloop.entity.input", "gcp.vertex.agent.llm_request", "gen_ai.prompt"),
    *("langfuse.observation.input", "mlflow.spanInputs"),
)
_WHOLE_OUTPUTS = (
    *("output.value", "traceloop.entity.output", "gcp.vertex.agent.llm_response", "gen_ai.completion"),
    *("langfuse.observation.output", "mlflow.spanOutputs"),
)
_READ_KEYS = ("gen_ai.input.messages", "gen_ai.output.messages", *_WHOLE_INPUTS, *_WHOLE_OUTPUTS)
_MAY_HOLD_TEXT = re.compile(
    r"(?:prompt|message|input|output|completion|response|reply|content|text)s?(?:\.\d+)?$"
)
_ABOUT_SETTINGS = re.compile(r"system|error|exception|template|tool")
_SAID = re.compile(r'"(?:content|text)": "[^"]')
_REPLY_KEYS = frozenset(["choices", "candidates", "generations", "finish_reason", "usage_metadata", "error"])


def resource_labels(attributes: dict[str, Any]) -> dict[str, Any]:
    """Return the attributes of a resource that its spans inherit, which are short ids and names.

    They are stored with every span, so a long one would multiply the size of a request.
    """
    labels = {key: attributes[key] for key in _LABEL_KEYS if key in attributes}
    if labels.get("service.name") == "strands-agents":  # Strands states its own version, not the agent's.
        labels.pop("service.version", None)
    return {
        key: value if isinstance(value, int | float) else json_text(value)[:250]
        for key, value in labels.items()
    }


def span_fields(
    name: str, attributes: dict[str, Any], events: list[dict[str, Any]], was_cut: bool, is_root: bool = False
) -> dict[str, Any]:
    """Return the fields of a `Span`. `attributes` must include the resource's."""
    if "mlflow.spanType" in attributes:  # MLflow writes every value as JSON, even an id.
        attributes = {key: None if value == "null" else decoded(value) for key, value in attributes.items()}
    attributes = {key: value for key, value in attributes.items() if value not in (None, "", REDACTED)}
    attributes = {_METADATA.sub("", key, 1): value for key, value in attributes.items()}
    attributes = vercel.standard_attributes(attributes) | attributes
    kind = span_kind(name, attributes, is_root)
    incognito = str(attributes.get(_INCOGNITO_KEY, "no")).strip().lower() not in _OFF
    # Ignore response ids, which some frameworks put here. They would make every call its own conversation.
    ids = (attributes.get(key) for key in _CONVERSATION_KEYS)
    fields = {
        "kind": kind,
        "conversation_id": next((id_ for id_ in ids if id_ and not str(id_).startswith("resp_")), None),
        "agent_id": first(attributes, *_AGENT_KEYS),
        "agent_version": _label(first(attributes, *_VERSION_KEYS)),
        "user_id": _label(first(attributes, *_USER_KEYS)),
        "incognito": incognito,
        "speaker": first(attributes, *_SPEAKER_KEYS),
        "name": _label(name),
    }
    if kind == "tool":
        fields["tool"] = _tool(name, attributes, events)
    elif kind in ("model", "agent"):
        fields |= usage_fields(attributes) | _content(kind, attributes, events, was_cut)
    return fields


def _tool(name: str, attributes: dict[str, Any], events: list[dict[str, Any]]) -> dict[str, Any]:
    arguments, result = first(attributes, *_ARGUMENT_KEYS), first(attributes, *_RESULT_KEYS)
    for event in events:  # Strands records them as events.
        if event["name"] == "gen_ai.tool.message" and arguments is None:
            arguments = event.get("content")
        if event["name"] == "gen_ai.choice" and result is None:
            match decoded(result := event.get("message")):
                case [{"text": str(text)}]:
                    result = text
    outcome = tool_outcome(result)
    return {
        "name": first(attributes, "gen_ai.tool.name", "tool.name", "traceloop.entity.name") or name or None,
        "arguments": json_text(arguments),
        **outcome,
        "call_id": outcome.get("call_id")
        or first(attributes, "gen_ai.tool.call.id", "tool.id", "tool_call.id"),
        "failed": outcome.get("failed") or "error" in (attributes.get(key) for key in _TOOL_STATUS_KEYS),
    }


def _content(
    kind: str, attributes: dict[str, Any], events: list[dict[str, Any]], was_cut: bool
) -> dict[str, Any]:
    """Return the messages of a model's or an agent's span, and why any of its text could not be read."""
    inputs: list[Message] = []
    outputs: list[Message] = []
    unread: list[str] = []
    try:
        inputs, outputs = span_messages(attributes, events, was_cut)
        if kind == "agent":
            inputs = inputs or request_messages_in(decoded(first(attributes, *_WHOLE_INPUTS)))
            structured = result_fields(decoded(first(attributes, *_WHOLE_OUTPUTS)), outputs)
            outputs, unread = structured["outputs"], structured["unread"]
        else:
            inputs, outputs = unflattened(inputs), unflattened(outputs)
        problem = _unread(attributes, inputs, outputs)
    except InputError as error:
        problem = str(error.problems[0])
    if was_cut and kind == "model" and not outputs:
        problem = "the exporter dropped its reply; set OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT=100000"
    # The Claude Agent SDK's final result need not be among its messages.
    result = decoded(attributes.get("output.value")) if kind == "agent" and outputs else None
    if isinstance(result, str) and not any(result.strip() in message.content for message in outputs):
        outputs += _plain(result, "assistant")
    return {"inputs": inputs, "outputs": outputs, "unread": unread, "problem": problem}


def _unread(attributes: dict[str, Any], inputs: list[Message], outputs: list[Message]) -> str | None:
    """Name the attribute that holds text, if it gave no message."""
    for keys, was_read in ((_WHOLE_OUTPUTS, outputs), (_WHOLE_INPUTS, inputs or outputs)):
        key = next((key for key in keys if key in attributes), None)
        if key and not was_read and not _is_empty(decoded(attributes[key])):
            return f"{key}: holds no messages in a known format"
    if outputs:
        return None
    was_asked = any(message.role != "system" for message in inputs)
    for key, value in attributes.items():
        if key in _READ_KEYS or _ABOUT_SETTINGS.search(key) or not (isinstance(value, str) and " " in value):
            continue
        is_request = re.search("input|prompt|request", key)
        if _MAY_HOLD_TEXT.search(key[-40:]) and not (was_asked and is_request):
            return f"{key:.80}: is not an attribute that Afterword reads"
    return None


def _is_empty(value: Any) -> bool:
    """Whether a value is nothing, or a provider's reply in which the model said nothing."""
    if isinstance(value, dict) and value.keys() & _REPLY_KEYS:
        return not _SAID.search(json_text(value))
    return not value


def span_kind(name: str, attributes: dict[str, Any], is_root: bool = False) -> str:
    # These spans duplicate others.
    if name in ("handoff", "execute_tool (merged)") or name.startswith("handoff to "):
        return "other"
    stated = [str(attributes[key]).lower() for key in _KIND_KEYS if key in attributes]
    if stated := [kind for kind in stated if kind not in ("span", "unknown")]:
        # Operations have many names, but only a model's has output messages.
        is_operation = stated == [attributes.get("gen_ai.operation.name")]
        otherwise = "model" if is_operation and "gen_ai.output.messages" in attributes else "other"
        return next((_KINDS[kind] for kind in stated if kind in _KINDS), otherwise)
    if "gen_ai.tool.name" in attributes:
        return "tool"
    if any(key in attributes for key in _MODEL_KEYS):
        return "model"
    return "agent" if is_root and any(key in attributes for key in _WHOLE_OUTPUTS) else "other"


def _label(value: Any) -> str | None:
    """Coerce a label to short text, so that an odd value does not get its span rejected."""
    return json_text(value)[:200] or None


def span_messages(
    attributes: dict[str, Any], events: list[dict[str, Any]], was_cut: bool
) -> tuple[list[Message], list[Message]]:
    for event in events:  # The conventions allow the same attributes on an event.
        attributes = {key: value for key, value in event.items() if key.startswith("gen_ai.")} | attributes

    def side(stated: str, flat: tuple[str, ...], whole: tuple[str, ...], read: Callable[[Any], Any]) -> Any:
        if stated in attributes:
            with inside(stated):
                return read_messages(_list_of(attributes[stated]))
        # An SDK keeps only 128 attributes per span, so if it dropped some, prefer the unflattened value.
        if was_cut and (messages := read(first(attributes, *whole))):
            return messages
        return _flattened(attributes, flat, was_cut) or read(first(attributes, *whole))

    inputs = side(
        "gen_ai.input.messages", ("llm.input_messages.", "gen_ai.prompt."), _WHOLE_INPUTS, read_input
    )
    outputs = side(
        "gen_ai.output.messages", ("llm.output_messages.", "gen_ai.completion."), _WHOLE_OUTPUTS, read_output
    )
    inputs = inputs or _from_events(events, lambda name: name.endswith(".message"))
    outputs = outputs or _from_events(events, lambda name: name == "gen_ai.choice")
    if not any(message.role == "system" for message in inputs):
        stated = first(attributes, "gen_ai.system_instructions", "system_prompt")
        inputs = instructions({"system": decoded(stated)}) + inputs
    return [message for message in inputs if not _is_relayed(message)], outputs


def _is_relayed(message: Message) -> bool:
    """Whether this is Google ADK telling one agent, in the user's role, what another has said or done."""
    return message.role == "user" and bool(_RELAYED.match(message.content))


def read_input(value: Any) -> list[Message]:
    """Read a traced request, which may be a provider's body, a list of messages, or plain text."""
    match value := decoded(value):
        case {"messages": [list(messages)]} | list(messages) if messages and is_message(messages[0]):
            return read_messages([message for message in messages if not _defines_a_tool(message)])
        case dict() if not is_message(value):
            return request_messages(value) or []
    return _plain(value, "user")


def read_output(value: Any) -> list[Message]:
    match value := decoded(value):
        case {"messages": list(messages)} | list(messages) if messages and is_message(messages[0]):
            return read_messages(messages)
        case dict():
            return reply_messages(value)
    return _plain(value, "assistant")


def tool_outcome(output: Any) -> dict[str, Any]:
    """Return a tool span's result fields. LangChain catches a tool's error and returns it as a message."""
    match value := decoded(output):
        case {"output": {"tool_call_id": _} as message}:  # LangSmith wraps it.
            return tool_outcome(message)
        case {"tool_call_id": _} | {"data": {"tool_call_id": _}} | {"kwargs": {"tool_call_id": _}}:
            with suppress(InputError):
                for message in read_messages([value]):
                    call = {"call_id": message.tool_call_id, "failed": bool(message.is_error)}
                    return {"result": message.content, **call}
    return {"result": json_text(value if isinstance(value, str) else output_text(output))}


def _plain(value: Any, role: str) -> list[Message]:
    if isinstance(value, str) and value:
        return read_messages([{"role": role, "content": value}])
    return read_messages([value]) if is_message(value) else []


def _defines_a_tool(message: Any) -> bool:
    match message:  # Langfuse lists the tools on offer among the messages.
        case {"role": "tool", "content": {"type": "function"} | {"input_schema": _}}:
            return "tool_call_id" not in message
    return False


def _list_of(value: Any) -> Any:
    if isinstance(value := decoded(value), str):
        raise InputError.at(
            "", "is not valid JSON; if it was cut short, raise OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT"
        )
    return [decoded(item) for item in value] if isinstance(value, list) else value


def _flattened(attributes: dict[str, Any], prefixes: tuple[str, ...], was_cut: bool) -> list[Message]:
    """Read messages that are spread over numbered attributes, such as `gen_ai.prompt.0.role`."""
    for prefix in prefixes:
        if items := _numbered(attributes, prefix, "message."):
            items = [item for item in items if "role" in item or not was_cut]
            role = "user" if "input" in prefix or "prompt" in prefix else "assistant"
            with inside(prefix.rstrip(".")):
                return read_messages([_flat_message({"role": role} | item) for item in items])
    return []


def _numbered(fields: dict[str, Any], prefix: str, inner: str) -> list[dict[str, Any]]:
    items: defaultdict[int, dict[str, Any]] = defaultdict(dict)
    for key, value in fields.items():
        if key.startswith(prefix):
            number, _, rest = key.removeprefix(prefix).partition(".")
            if number.isdecimal() and len(number) < 10:
                items[int(number)][rest.removeprefix(inner).removeprefix("function.")] = value
    return [items[number] for number in sorted(items)]


def _flat_message(fields: dict[str, Any]) -> dict[str, Any]:
    content = fields.get("content")
    # The Claude Agent SDK's tracer numbers the texts of a message.
    texts = [part[""] for part in _numbered(fields, "content.", "") if "" in part]
    if further := [text for text in texts if str(text) not in str(content or "")]:
        content = [content, *further] if content else further
    calls = [call for call in _numbered(fields, "tool_calls.", "tool_call.") if "name" in call]
    if name := fields.get("function_call_name"):
        calls.append({"name": name, "arguments": fields.get("function_call_arguments_json")})
    match parts := decoded(content):
        case [{"type": str()}, *_] if fields["role"] != "tool":  # OpenLLMetry writes parts as JSON.
            content = parts
    read = ("content.", "contents.", "tool_calls.", "function_call_")
    return {key: value for key, value in fields.items() if not key.startswith(read)} | {
        "content": content or _numbered(fields, "contents.", "message_content."),
        "tool_calls": calls,
    }


def _from_events(events: list[dict[str, Any]], wanted: Callable[[str], bool]) -> list[Message]:
    """Read messages from span events, as the early GenAI conventions recorded them."""
    messages = []
    for event in events:
        if (name := str(event["name"])).startswith("gen_ai.") and wanted(name):
            role = "assistant" if name == "gen_ai.choice" else name.split(".")[1]
            body = decoded(first(event, "gen_ai.event.content", "message", "content"))
            if not (isinstance(body, dict) and body.keys() & {"message", "content", "tool_calls", "parts"}):
                body = {"content": body or None}
            body = body.get("message", body)
            if not isinstance(body, dict):
                body = {"content": body}
            if isinstance(content := body.get("content"), dict) and "parts" in content:
                body = content  # Gemini's own message, with its own role.
            if body.get("content") != _ELIDED:
                answers = {"tool_call_id": body.get("id") or event.get("id")} if role == "tool" else {}
                messages.append({"role": role, **answers, **body})
    return read_messages(messages)
