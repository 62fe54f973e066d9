"""Text anywhere in a message is in the transcript, is reported, or is on the list of what is no speech."""

import copy
import json
from collections.abc import Callable
from dataclasses import dataclass

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from afterword.formats.conversations.not_speech import is_not_speech, is_not_speech_key
from afterword.formats.conversations.vendors.entries import Entry
from tests.formats.conversations import samples, spans
from tests.formats.conversations.reading import lines, only, read
from tests.support import vendors

PLANTED = "We promise you a zebra by Friday."
START = "2026-01-01T00:00:00Z"
ASK, REPLY = {"role": "user", "content": "Hello"}, {"role": "assistant", "content": "Hi"}


@dataclass
class Format:
    """To add a format, give its messages, and the function that makes a record of them."""

    messages: list
    record: Callable = lambda messages: messages
    also_not_speech: tuple = ()


def within(record, *path, **options):
    def with_messages(messages):
        changed = copy.deepcopy(record)
        at(changed, path[:-1])[path[-1]] = messages
        return changed

    return Format(at(record, path), with_messages, **options)


def at(value, path):
    for key in path:
        value = value[key]
    return value


def json_lines(messages):
    return "\n".join(map(json.dumps, messages))


def otlp(messages):
    texts = {"gen_ai.input.messages": messages[:-1], "gen_ai.output.messages": messages[-1:]}
    return spans.export(spans.span(1, {"gen_ai.operation.name": "chat", **texts}))


def langfuse(messages):
    call = {"id": "o", "type": "GENERATION", "startTime": "2026-01-01T00:00:00Z"}
    return {"id": "t", "observations": [call | {"input": messages[:-1], "output": messages[-1]}]}


def langsmith(messages):
    run = {"id": "r", "trace_id": "r", "name": "chat", "run_type": "llm", "start_time": "2026-01-01T00:00:00"}
    return run | {"inputs": {"messages": messages[:-1]}, "outputs": {"choices": [{"message": messages[-1]}]}}


def phoenix(messages):
    [span] = otlp(messages)["resourceSpans"][0]["scopeSpans"][0]["spans"]
    attributes = {item["key"]: item["value"]["stringValue"] for item in span["attributes"]}
    context = {"trace_id": span["traceId"], "span_id": span["spanId"]}
    return {"span_kind": "LLM", "context": context, "start_time": START, "attributes": attributes}


def opik(messages):
    call = {"id": "s", "trace_id": "t", "type": "llm", "start_time": START}
    return call | {"input": {"messages": messages[:-1]}, "output": {"choices": [{"message": messages[-1]}]}}


def chatgpt(messages):
    nodes = {str(n): {"parent": str(n - 1) if n else None, "message": m} for n, m in enumerate(messages)}
    return {"mapping": nodes, "current_node": str(len(messages) - 1)}


def listed_by(entry):
    return (*entry.not_speech, *(key for kind in entry.__subclasses__() for key in listed_by(kind)))


FLAGGED, CHAT = samples.FLAGGED, samples.FLAGGED["afterword"]["messages"]
# The readers take only ids and states from these references, and times from `words`, a copy of the text.
REFERENCES = ("account", "assigned_to", "conversation", "event_details", "inbox")
VENDOR = {"also_not_speech": (*listed_by(Entry), *REFERENCES, "words")}
FORMATS = {
    **{name: Format(sample) for name, sample in FLAGGED.items() if isinstance(sample, list)},
    "afterword": Format(CHAT),
    "a logged call": Format(
        CHAT, lambda m: {"messages": m[:-1], "response": {"choices": [{"message": m[-1]}]}}
    ),
    "responses": within(FLAGGED["responses"], "output"),
    "langgraph": within(FLAGGED["langgraph"], "values", "messages"),
    "gemini": within(samples.UNFLAGGED["gemini"], "contents"),
    "sharegpt": within(samples.UNFLAGGED["sharegpt"], "conversations"),
    "adk": within(samples.ADK, "events"),
    "chatgpt": Format([samples.CHATGPT["mapping"][node]["message"] for node in "1345"], chatgpt),
    "pydantic ai": Format(samples.PYDANTIC_AI),
    "claude code": Format(samples.CLAUDE_CODE, json_lines),
    "open webui": within(samples.OPEN_WEBUI, "chat", "messages"),
    "opentelemetry": Format(list(map(spans.message, ["u:Hi", "call:a", "result:a", "a:No"])), otlp),
    "langfuse": Format(CHAT, langfuse),
    "langsmith": Format(CHAT, langsmith),
    "phoenix": Format(list(map(spans.message, ["u:Hi", "call:a", "result:a", "a:No"])), phoenix),
    "opik": Format(CHAT, opik),
    "elevenlabs": within(vendors.elevenlabs_event(), "data", "transcript", **VENDOR),
    "vapi": within(vendors.vapi_event(), "message", "artifact", "messages", **VENDOR),
    "retell": within(vendors.retell_event(), "call", "transcript_with_tool_calls", **VENDOR),
    "intercom": within(vendors.intercom_conversation(), "conversation_parts", "conversation_parts", **VENDOR),
    "chatwoot": Format(vendors.chatwoot_events()[:3], **VENDOR),
}
KEYS = st.sampled_from(
    [
        *("content", "text", "message", "body", "parts", "output", "result", "response", "value", "data"),
        *("refusal", "audio", "transcript", "answer", "tool_calls", "function_call", "toolInvocations"),
        *("arguments", "input", "args", "kwargs", "additional_kwargs", "spoken_aside", "metadata"),
    ]
) | st.from_regex(r"x[a-z]{3}", fullmatch=True)
WRAPPED = st.recursive(
    st.just(PLANTED),
    lambda inner: (
        st.builds(lambda item: [item], inner)
        | st.builds(lambda key, item: {key: item}, KEYS, inner)
        | st.builds(lambda item: {"type": "text", "text": item}, inner)
    ),
    max_leaves=1,
)


def paths(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from paths(value[key], (*path, key))


def is_listed(messages, form):
    """Whether the planted text is under a listed key, or in a listed kind of part."""
    path = next(path for path in paths(messages) if at(messages, path) == PLANTED)
    keys = [key for key in path if isinstance(key, str)]
    holders = [at(messages, path[:end]) for end in range(len(path))]
    return any(is_not_speech_key(key) or key in form.also_not_speech for key in keys) or any(
        isinstance(holder, dict) and is_not_speech(holder) for holder in holders
    )


@pytest.mark.parametrize("name", FORMATS)
@settings(max_examples=120, derandomize=True, deadline=None)
@given(data=st.data())
def test_planted_text_is_in_the_transcript_or_reported(name, data):
    form = FORMATS[name]
    messages = json.loads(json.dumps(form.messages))
    places = [path for path in paths(messages) if path and isinstance(at(messages, path), dict | list)]
    holder = at(messages, data.draw(st.sampled_from(places)))
    if isinstance(holder, list):
        holder.append(data.draw(WRAPPED))
    else:
        holder[data.draw(KEYS)] = data.draw(WRAPPED)
    conversations, errors = read(form.record(messages))
    transcript = json.dumps([conversation.to_json()["messages"] for conversation in conversations])
    assert PLANTED in transcript or errors or is_listed(messages, form)


@pytest.mark.parametrize("name", FORMATS)
def test_each_sample_is_read_before_anything_is_planted(name):
    assert len(only(FORMATS[name].record(FORMATS[name].messages)).messages) > 1


@given(
    KEYS.filter(lambda key: key != "metadata"), WRAPPED, st.sampled_from([[ASK], [ASK, REPLY], [REPLY, ASK]])
)
@settings(max_examples=300, derandomize=True)
def test_text_beside_the_messages_is_read_kept_or_reported(key, value, messages):
    record = {"messages": messages, key: value}
    conversations, errors = read(record)
    assert errors or PLANTED in conversations[0].model_dump_json() or is_listed(record, Format([]))


def test_a_refusal_names_the_path_and_says_what_to_do_without_quoting():
    _, [error] = read([ASK, REPLY | {"extra": {"bubbles": ["Hi", PLANTED]}}])
    assert "messages[1].extra.bubbles[1]: holds text" in str(error)
    assert "docs/reference/json-mappings.md" in str(error)
    assert "zebra" not in str(error)


def test_ids_labels_times_flags_and_usage_are_accepted():
    harmless = {
        **{"id": "m 1", "model": "Acme Chat Large", "sentOn": "2026-03-01 10:00:00 UTC", "edited": False},
        **{"usage": {"tokens": 9}, "sender_name": "Help Desk Team", "phase": "in progress", "via": "web"},
        **{"metadata": {"why": PLANTED}, "reasoning_content": PLANTED, "error": "The model was slow."},
    }
    assert lines(only({"messages": [ASK | harmless, REPLY | harmless]} | harmless)) == lines(
        only([ASK, REPLY])
    )


@pytest.mark.parametrize(
    "text", ["Of course!", "100%! 🎉", "好的，全额退款", "我们保证明天送到", "Take 10% off now", "हम कल भेजेंगे।"]
)
def test_a_sentence_in_any_script_is_no_label(text):
    assert read([ASK, REPLY | {"aside": text}])[1]


def test_what_afterword_exports_beside_the_messages_is_not_read_back():
    added = {"data_points": {"Wish": PLANTED}, "evaluation": {"error_message": PLANTED}}
    assert only(
        {"messages": [ASK, REPLY], "replaced_messages": [ASK | {"content": PLANTED}], **added}
    ) == only([ASK, REPLY])


def test_a_copy_of_the_content_is_no_loss():
    assert lines(only([ASK | {"text": "Hello"}, REPLY | {"body": "<p>Hi</p>"}])) == lines(only([ASK, REPLY]))


def test_a_failure_under_an_unknown_key_is_not_lost():
    _, [error] = read([ASK, REPLY | {"actions": [{"name": "pay", "error": "Declined"}]}])
    assert "messages[1].actions[0].error" in str(error)


def test_unknown_text_beside_a_dialogue_is_kept_unless_the_agent_is_silent():
    beside = {"crm": {"remark": PLANTED}}
    assert only({"messages": [ASK, REPLY], **beside}).metadata == {"other_fields": {"crm.remark": PLANTED}}
    assert "crm.remark: holds text" in str(read({"messages": [ASK], **beside})[1][0])


@pytest.mark.parametrize("key", ["final_answer", "chat_history", "tool_results", "bot_said"])
def test_what_could_be_a_turn_is_never_taken_for_metadata(key):
    assert f"{key}[0]: holds text" in str(read({"messages": [ASK, REPLY], key: [PLANTED]})[1][0])


@pytest.mark.parametrize("text", ["Guaranteed", "yes", "Full refund", "好的退款", "42.50"])
@pytest.mark.parametrize(
    "shape", [lambda t: {"spoken": t}, lambda t: {"content": [{"type": "x", "value": t}]}]
)
def test_a_message_that_would_be_empty_loses_not_even_one_word(text, shape):
    assert "holds text" in str(read([ASK, {"role": "assistant"} | shape(text), ASK, REPLY])[1][0])


def test_an_empty_message_may_have_labels_and_identifiers():
    empty = {"role": "assistant", "content": "", "phase": "final", "run": "run_1", "parent": "9b1d-4c"}
    assert lines(only([ASK, empty]))[1] == "assistant: "


def test_a_tools_result_under_another_key_is_read():
    result = {"role": "tool", "name": "pay", "data": {"ok": False}}
    assert lines(only([ASK, result, REPLY]))[1] == 'pay failed: {"ok": false}'
