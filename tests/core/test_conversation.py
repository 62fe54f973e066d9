import pytest

from afterword.core.conversation import Conversation, Message, tool_results
from afterword.core.errors import InputError, parse

HELLO = {"role": "user", "content": "Hello"}


def calling(*calls):
    return Message(
        role="assistant", tool_calls=[{"id": id_, "function": {"name": name}} for id_, name in calls]
    )


def test_a_reused_call_id_pairs_with_the_latest_call():
    result = Message(role="tool", tool_call_id="a")
    messages = [calling(("a", "find")), result, calling(("a", "pay")), result]
    assert list(tool_results(messages)) == [(1, "find", 0), (3, "pay", 2)]


def test_calls_without_ids_are_answered_in_order():
    messages = [calling(("", "find"), ("", "pay")), Message(role="tool"), Message(role="tool")]
    assert [name for _, name, _ in tool_results(messages)] == ["find", "pay"]


def test_a_conversation_without_an_id_is_named_by_its_content():
    one, same, other = (parse(Conversation, {"messages": [HELLO] * count}) for count in (1, 1, 2))
    assert one.id_or_digest() == same.id_or_digest() != other.id_or_digest()
    assert parse(Conversation, {"id": 7, "messages": [HELLO]}).id_or_digest() == "7"


def test_a_nul_and_half_an_emoji_are_replaced():
    conversation = parse(
        Conversation, {"metadata": {"\x00": "\ud83d"}, "messages": [{**HELLO, "content": "a\x00\ud83d"}]}
    )
    assert (conversation.messages[0].content, conversation.metadata) == (
        "a\ufffd\ufffd",
        {"\ufffd": "\ufffd"},
    )


def test_null_means_left_out():
    fields = {
        "status": None,
        "metadata": None,
        "messages": [{"role": "user", "content": None, "tool_calls": None}],
    }
    assert parse(Conversation, fields).to_json()["messages"] == [{"role": "user", "content": ""}]


def test_another_providers_parts_are_refused_rather_than_read_as_text():
    with pytest.raises(InputError, match="tool_result"):
        parse(Message, {"role": "user", "content": [{"type": "tool_result", "is_error": True}]})
