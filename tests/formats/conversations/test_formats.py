import asyncio
import json
from datetime import UTC, datetime

import pytest
from google.genai import types
from pydantic_ai import Agent, BinaryContent, ModelRetry
from pydantic_ai.messages import (
    ModelMessagesTypeAdapter,
    ModelRequest,
    ModelResponse,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
)
from pydantic_ai.models.function import FunctionModel

from afterword.core.errors import InputError, TooLargeError
from afterword.formats.conversations import conversations_in
from tests.formats.conversations import samples
from tests.formats.conversations.reading import lines, only, read, to_conversation

HELLO = {"role": "user", "content": "Hello"}


def refusal(body):
    with pytest.raises(InputError) as caught:
        conversations_in(body)
    return caught.value


@pytest.mark.parametrize("name", samples.FLAGGED)
def test_a_formats_error_flag_survives(name):
    conversation = only(samples.FLAGGED[name])
    assert lines(conversation) == samples.LINES
    assert json.loads(conversation.messages[2].tool_calls[0].function.arguments) == samples.ARGUMENTS
    assert to_conversation(samples.FLAGGED[name]) == conversation
    assert not conversation.system


@pytest.mark.parametrize("name", samples.UNFLAGGED)
def test_a_format_without_a_flag_keeps_its_error_object(name):
    expected = [line.replace(samples.NONE, json.dumps({"error": samples.NONE})) for line in samples.LINES]
    assert lines(only(samples.UNFLAGGED[name])) == expected


def test_a_real_pydantic_ai_history():
    def find(number: int):
        raise ModelRetry(samples.NONE)

    replies = [ToolCallPart("find", samples.ARGUMENTS), TextPart(samples.SORRY)]
    model = FunctionModel(lambda *_: ModelResponse([replies.pop(0)]))
    result = asyncio.run(Agent(model, instructions=samples.RULES, tools=[find]).run(samples.ASK))
    assert lines(only(result.all_messages_json())) == samples.LINES


def test_an_adk_session_keeps_its_speakers_and_dates_and_drops_fragments():
    conversation = only(samples.ADK)
    assert [(m.role, m.name) for m in conversation.messages] == [
        ("user", None),
        ("assistant", "orders"),
        ("tool", "find"),
        ("assistant", "orders"),
    ]
    assert (conversation.id, conversation.user_id) == ("s1", "u-9")
    assert conversation.completed_at == datetime.fromtimestamp(1_700_000_060, UTC)


def test_chatgpts_export_is_read_along_the_branch_last_seen():
    conversation = only([samples.CHATGPT])
    assert lines(conversation) == samples.LINES[1:]
    assert (conversation.id, conversation.completed_at.year) == ("g1", 2023)


def test_a_chatgpt_tree_with_a_loop_is_refused():
    assert "no unbroken path" in str(refusal({"current_node": "a", "mapping": {"a": {"parent": "a"}}}))


def test_a_langfuse_trace_takes_its_failure_from_the_tools_level():
    conversation = only({"data": [samples.LANGFUSE]})
    assert (conversation.id, lines(conversation)) == ("s1", samples.LINES)


@pytest.mark.parametrize(
    ("part", "marker"),
    [
        ({"type": "image_url", "image_url": {"url": "data:..."}}, "[image]"),
        ({"type": "document", "source": {}}, "[file]"),
        ({"inlineData": {"mimeType": "audio/wav", "data": "..."}}, "[audio]"),
        ({"type": "blob", "modality": "video", "content": "..."}, "[video]"),
        ({"type": "hologram"}, "[hologram]"),
    ],
)
def test_other_parts_leave_a_marker(part, marker):
    assert lines(only([{"role": "user", "content": [{"type": "text", "text": "See"}, part]}])) == [
        f"user: See\n{marker}"
    ]


def test_a_tool_result_that_is_a_list_stays_data():
    rows = [{"type": "file", "name": "a.txt", "url": "x"}, {"type": "function", "name": "main"}]
    assert json.loads(only([{"role": "tool", "content": rows}]).messages[0].content) == rows


def test_an_unknown_tool_part_is_refused_rather_than_marked():
    error = refusal([{"role": "user", "content": [{"type": "tool_outcome", "bad": True}]}])
    assert str(error).startswith("messages[0].content[0]: should be a tool call or result")


def test_an_unknown_shape_says_what_was_seen_and_what_is_accepted():
    _, [error] = read({"dialog": [], "score": 1})
    assert "'dialog', 'score'" in str(error)
    assert "Anthropic" in str(error)


@pytest.mark.parametrize(
    ("body", "place"),
    [
        ({"messages": [HELLO, {"role": "narrator", "content": "x"}]}, "messages[1].role"),
        ({"messages": [{"content": "x"}]}, "messages[0].role"),
        ({"messages": []}, "messages"),
        ({"messages": "Hello"}, "messages"),
        ({"id": "c"}, "messages"),
        ({"messages": [HELLO], "status": "done"}, "status"),
        ({"conversations": []}, "conversations"),
        ({"conversations": [{"messages": [HELLO]}, {"messages": [7]}]}, "conversations[1].messages[0]"),
    ],
)
def test_an_error_names_its_field(body, place):
    assert [problem.place for problem in refusal(body).problems] == [place]


def test_a_batch_is_told_from_a_sharegpt_conversation():
    sharegpt = samples.UNFLAGGED["sharegpt"]
    assert len(conversations_in(sharegpt)) == 1
    assert len(conversations_in({"conversations": [sharegpt, [HELLO], samples.ADK]})) == 3


def test_a_batch_holds_at_most_a_thousand():
    assert len(conversations_in({"conversations": [[HELLO]] * 1000})) == 1000
    assert isinstance(refusal({"conversations": [[HELLO]] * 1001}), TooLargeError)


def test_the_size_limit_counts_bytes_of_each_conversation():
    def saying(text):
        return [{"role": "user", "content": text}]

    assert isinstance(refusal(saying("é" * 10_000_001)), TooLargeError)
    assert len(conversations_in({"conversations": [saying("e" * 15_000_000)] * 2})) == 2


@pytest.mark.parametrize(
    "fields",
    [
        {"messages": [{"role": "SECRET", "content": "user"}]},
        {"messages": [{"role": "user", "content": [{"type": "SECRET call"}]}]},
        {"SECRET": 1},
    ],
)
def test_an_error_quotes_nothing_of_an_incognito_conversation(fields):
    assert "secret" in str(refusal(fields)).lower()
    assert "secret" not in str(refusal({"conversations": [{"incognito": True, **fields}]})).lower()


def test_switches_survive_in_any_format():
    assert only({**samples.FLAGGED["anthropic"], "incognito": True}).incognito
    assert only({"conversation": {"messages": [HELLO], "incognito": True}}).incognito
    assert only({"incognito": True, "request": {"messages": [HELLO], "incognito": None}}).incognito
    batch = {"incognito": True, "conversations": [[HELLO], {"messages": [HELLO]}]}
    assert [conversation.incognito for conversation in conversations_in(batch)] == [True, True]
    assert only({"messages": [HELLO], "system": True}).system


def test_langchains_default_status_does_not_hide_a_returned_error():
    result = {"type": "tool", "name": "sql", "content": "Error: no such table", "status": "success"}
    assert lines(only([result])) == ["sql failed: Error: no such table"]


def test_langchain_messages_of_a_responses_model():
    blocks = [
        {"type": "web_search_call", "id": "w", "status": "completed", "action": {"query": "q"}},
        {"type": "server_tool_call", "id": "s", "name": "python", "args": {}},
        {"type": "server_tool_result", "tool_call_id": "s", "status": "error", "output": "Killed"},
        {"type": "function_call", "id": "fc_1", "call_id": "c", "name": "find", "arguments": "{}"},
        {"type": "invalid_tool_call", "id": "i", "name": "pay", "args": "{"},
    ]
    message = {"type": "ai", "content": blocks, "tool_calls": [{"id": "c", "name": "find", "args": {}}]}
    assert lines(only([message])) == [
        "assistant: <web_search><python>",
        "python failed: Killed",
        "assistant: <find><pay>",
    ]


@pytest.mark.parametrize(
    ("outcome", "stderr", "verdict"),
    [
        ({"type": "exit", "exit_code": 2}, "No rule", "failed"),
        ({"type": "timeout"}, "", "failed"),
        ({"type": "exit", "exit_code": 1}, "", "gave"),
        ({"type": "exit", "exit_code": 0}, "Deprecated", "gave"),
    ],
)
def test_openais_shell_tool_says_when_it_failed(outcome, stderr, verdict):
    run = {"stdout": "", "stderr": stderr, "outcome": outcome}
    items = [
        {"type": "shell_call", "call_id": "c"},
        {"type": "shell_call_output", "call_id": "c", "output": [run]},
    ]
    assert lines(only(items))[1].startswith(f"shell {verdict}: ")


def test_images_from_openais_tools_leave_a_marker():
    shot = {"type": "computer_screenshot", "image_url": "data:image/png;base64,AAAA"}
    items = [
        {"type": "computer_call_output", "call_id": "c", "output": shot},
        {"type": "image_generation_call", "id": "i", "result": "AAAA"},
    ]
    assert [m.content for m in only(items).messages if m.role == "tool"] == ["[image]"] * 2


@pytest.mark.parametrize("options", [{}, {"by_alias": True, "exclude_none": True}])
def test_gemini_parts_as_their_sdk_writes_them(options):
    parts = [
        types.Part(tool_call=types.ToolCall(id="1", tool_name="search")),
        types.Part(tool_response=types.ToolResponse(id="1", response={"error": "Quota"})),
        types.Part(text="Sorry"),
        types.Part(thought_signature=b"x"),
    ]
    content = types.Content(role="model", parts=parts).model_dump(mode="json", **options)
    assert lines(only([content])) == [
        "assistant: <search>",
        'search failed: {"error": "Quota"}',
        "assistant: Sorry",
    ]


def test_an_adk_voice_session_keeps_what_was_spoken():
    events = [
        {"author": "user", "actions": {}, "inputTranscription": {"text": "Hi", "finished": True}},
        {"author": "bot", "actions": {}, "output_transcription": {"text": "Hello", "finished": True}},
        {"author": "bot", "actions": {}, "content": {"parts": []}, "errorCode": "SAFETY"},
    ]
    assert lines(only({"events": events})) == ["user: Hi", "assistant: Hello", "assistant: [error: SAFETY]"]


ANSWER = {"role": "assistant", "content": "Hi"}


@pytest.mark.parametrize(
    "record",
    [
        {
            "body": {"messages": [HELLO]},
            "response": {"status_code": 200, "body": {"choices": [{"message": ANSWER}]}},
        },
        {"request": {"messages": [HELLO]}, "response": {"message": ANSWER, "done": True}},
        {"request": {"messages": [HELLO]}, "response": [ANSWER]},
        {"request": {"input": "Hello", "conversation": "conv_1"}, "response": {"output": [ANSWER]}},
        {"messages": [HELLO], "output": "Hi"},
    ],
)
def test_a_logged_call_keeps_its_reply(record):
    assert lines(only(record)) == ["user: Hello", "assistant: Hi"]


def test_a_reply_of_an_unknown_shape_is_refused_rather_than_left_out():
    assert str(refusal({"messages": [HELLO], "response": {"answer": "Hi"}})).startswith("response: should be")
    assert lines(only({"messages": [HELLO], "response": {"error": {"code": 500}}})) == ["user: Hello"]


def test_a_message_keeps_its_words_under_another_usual_key():
    messages = [
        {"role": "user", "text": "Hi"},
        {"role": "tool", "name": "find", "output": "Error: gone"},
        {"role": "assistant", "message": "Sorry"},
    ]
    assert lines(only(messages)) == ["user: Hi", "find failed: Error: gone", "assistant: Sorry"]


@pytest.mark.parametrize(
    "record",
    [
        [HELLO | {"timestamp": "2023-11-14T22:13:20Z"}],
        [HELLO | {"createdAt": 1_700_000_000_000}],
        {"messages": [HELLO | {"timestamp": "00:03"}], "createdAt": "2023-11-14T22:13:20Z"},
        {
            "request": {"messages": [HELLO]},
            "response": {"created": 1_700_000_000, "choices": [{"message": ANSWER}]},
        },
    ],
)
def test_an_old_conversation_keeps_its_date(record):
    assert only(record).completed_at == datetime.fromtimestamp(1_700_000_000, UTC)


def test_the_same_words_in_two_sessions_are_two_conversations():
    one, two = conversations_in([{"session_id": name, "messages": [HELLO]} for name in "ab"])
    assert one.id_or_digest() != two.id_or_digest()
    assert one.metadata == {"session_id": "a"}


def test_data_that_only_looks_like_a_providers_is_left_alone():
    calls = [{"type": "phone_call", "status": "failed"}]
    assert lines(only([{"role": "tool", "name": "crm", "content": calls}])) == [
        f"crm gave: {json.dumps(calls)}"
    ]
    assert len(only({"messages": [HELLO, ANSWER], "response": {"stars": 5}}).messages) == 2


def test_an_image_that_a_pydantic_ai_tool_returned_leaves_a_marker():
    part = ToolReturnPart("draw", BinaryContent(b"\xff" * 30, media_type="image/png"))
    assert lines(only(ModelMessagesTypeAdapter.dump_json([ModelRequest([part])]))) == ["draw gave: [image]"]
