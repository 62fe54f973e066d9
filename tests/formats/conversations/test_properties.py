"""Any input yields conversations or our own error."""

import copy
import json
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from afterword.core.errors import InputError
from afterword.core.tool_failure import find_tool_failures
from afterword.formats.conversations import conversations_in, read_messages
from afterword.formats.conversations.traces import protobuf_spans
from tests.formats.conversations import samples
from tests.formats.conversations.reading import read, to_conversation
from tests.formats.conversations.spans import chat, export, span, tool

FLAT = {
    "openinference.span.kind": "LLM",
    "llm.input_messages.0.message.content": "Hi",
    "output.value": "Hello",
}
SEEDS = [
    *samples.FLAGGED.values(),
    *samples.UNFLAGGED.values(),
    *(samples.ADK, samples.CHATGPT, samples.LANGFUSE),
    *(samples.CLAUDE_CODE, samples.OPEN_WEBUI, samples.PYDANTIC_AI),
    export(chat(1, "u:Hi", "call:x"), tool(2, "x", error="No"), span(3, FLAT), service_name="s"),
]
TABLE = b'chat,role,text,time\n1,user,"Hi, you",14/03/2026 09:00\n1,bot,Hello,2026-03-14T09:01Z\n'

odd = st.sampled_from(
    ["", "\x00", "\ud83d", "user", "tool", "tool_use", "[{}]", "9" * 30, -1, 10**30, 1e400, [{}], [[]]]
)
values = st.recursive(
    odd | st.none() | st.booleans() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(["role", "content", "type", "parts", "id", "messages"]), inner, max_size=3
        )
    ),
    max_leaves=5,
)


def slots(value):
    for key, child in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(child, dict | list):
            yield from slots(child)


@st.composite
def damaged_records(draw):
    record = copy.deepcopy(draw(st.sampled_from(SEEDS)))
    for _ in range(draw(st.integers(1, 3))):
        parent, key = draw(st.sampled_from(list(slots(record))))
        parent[key] = copy.deepcopy(draw(values))
    return record


@st.composite
def damaged_files(draw):
    indent = draw(st.sampled_from([None, 1]))
    data = draw(st.sampled_from([TABLE, TABLE, json.dumps(SEEDS[:3], indent=indent).encode()]))
    start = draw(st.integers(0, len(data)))
    return data[:start] + draw(st.binary(max_size=4)) + data[start + draw(st.integers(0, 30)) :]


@settings(max_examples=300)
@given(damaged_records())
def test_a_damaged_record_is_read_or_refused_and_what_is_read_can_be_stored(record):
    for conversation in read(record)[0]:
        stored = json.dumps(conversation.to_json(), ensure_ascii=False, allow_nan=False).encode()
        assert b"\\u0000" not in stored.replace(b"\\\\", b"")
        again = to_conversation(json.loads(stored))
        assert again == conversation
        assert find_tool_failures(again.messages) == find_tool_failures(conversation.messages)


@given(values)
def test_any_body_is_read_or_refused(body):
    with suppress(InputError):
        assert conversations_in(body)


@settings(max_examples=200)
@given(damaged_files() | st.binary(max_size=40))
def test_any_file_is_read_or_refused_by_name(data):
    assert all(str(error).startswith("f") for error in read(data)[1])


@given(st.binary(max_size=40))
def test_any_protobuf_is_read_or_refused(data):
    with suppress(InputError):
        assert all(isinstance(found, InputError) or found.span_id for found in protobuf_spans(data))


@given(
    st.fixed_dictionaries(
        {"role": st.sampled_from(["system", "user", "assistant", "tool"]), "content": st.text(max_size=5)},
        optional=dict.fromkeys(["name", "tool_call_id"], st.none() | st.integers() | st.text(max_size=2)),
    )
)
def test_a_plain_message_reads_as_it_would_by_the_long_way(message):
    assert read_messages([message]) == read_messages([message | {"unknown": 1}])


_short = st.text(max_size=2)
_function = st.fixed_dictionaries({"name": _short, "arguments": _short}, optional={"result": st.just("ok")})
_call = st.fixed_dictionaries(
    {"id": _short, "type": st.just("function"), "function": _function}, optional={"output": st.just("ok")}
)


@given(st.lists(_call, max_size=2), st.none() | _short | st.just("<think>Hm.</think>Yes."))
def test_plain_tool_calls_read_as_they_would_by_the_long_way(calls, content):
    message = {"role": "assistant", "content": content, "tool_calls": calls}
    assert read_messages([message]) == read_messages([message | {"unknown": 1}])
