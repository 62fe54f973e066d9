"""Logs and tables that teams export from their own databases."""

import pytest

from tests.formats.conversations.reading import lines, only, read

ASK, REPLY = {"role": "user", "content": "Hello"}, {"role": "assistant", "content": "Hi"}


@pytest.mark.parametrize(
    "flag", [{"private": "true"}, {"private": 1}, {"type": "note"}, {"visibility": "internal"}]
)
def test_a_note_is_private_however_it_is_flagged(flag):
    assert [message.private for message in only([ASK, REPLY | flag, REPLY]).messages] == [None, True, None]


@pytest.mark.parametrize("flag", [{"public": False}, {"private": True}, {"visibility": "private"}])
def test_a_conversation_that_is_private_throughout_has_replies_and_no_notes(flag):
    assert only([ASK | flag, REPLY | flag]) == only([ASK, REPLY])


@pytest.mark.parametrize("key", ["date", "ts", "create_time", "sentAt"])
def test_a_newest_first_list_is_turned_round(key):
    assert lines(only([REPLY | {key: 1_780_000_060}, ASK | {key: 1_780_000_000}])) == lines(
        only([ASK, REPLY])
    )


@pytest.mark.parametrize(
    "of", [lambda n: {"case_id": n}, lambda n: {"conversation": n}, lambda n: {"conversation": {"id": n}}]
)
def test_rows_of_different_conversations_are_kept_apart(of):
    conversations, _ = read([message | of(name) for name in "ab" for message in (ASK, REPLY)])
    assert [(found.id, len(found.messages)) for found in conversations] == [("a", 2), ("b", 2)]


def test_a_short_error_among_unknown_steps_is_not_lost():
    _, [error] = read(
        {"input": "Hello", "output": "Hi", "intermediate_steps": [[{"tool": "pay"}, "Error: down"]]}
    )
    assert "intermediate_steps[0][1]: holds text" in str(error)


@pytest.mark.parametrize("observation", ["tool invoke error: down", '{"pay": "tool invoke error: down"}'])
def test_difys_tools_are_read_from_among_its_thoughts(observation):
    steps = [{"tool": "pay", "tool_input": "{}", "observation": observation}, {"tool": ""}]
    assert lines(only({"query": "Hello", "answer": "Hi", "agent_thoughts": steps}))[1:] == [
        "assistant: <pay>",
        "pay failed: tool invoke error: down",
        "assistant: Hi",
    ]


def roles(table):
    return [message.role for message in only(table).messages]


def test_chatwoots_database_numbers_the_types_of_messages_that_have_no_sender():
    rows = "1,Contact,0,Hello,f\n1,,2,Assigned,f\n1,,3,Welcome,f\n1,User,1,Hi,f\n"
    table = f"conversation_id,sender_type,message_type,content,private\n{rows}"
    assert roles(table) == ["user", "system", "assistant", "assistant"]


def test_user_is_the_support_agent_as_chatwoots_api_spells_the_senders():
    table = "conversation_id,sender,message\n1,contact,Hello\n1,agent_bot,Wait\n1,user,Hi\n"
    assert roles(table) == ["user", "assistant", "assistant"]


def test_a_reply_in_a_column_of_its_own_is_reported():
    _, [error] = read("conversation_id,sender,message,ai_response\n1,user,Hello,Sure\n1,agent,Hi,\n")
    assert "'ai_response'" in str(error)


@pytest.mark.parametrize(
    "key", ["interaction_id", "interactionId", "transcript_id", "call_id", "ticket_number"]
)
def test_rows_in_json_are_grouped_by_the_same_headings_as_in_a_table(key):
    rows = [{key: name, "role": role, "content": name} for role in ("user", "assistant") for name in "ab"]
    conversations, errors = read(rows)
    assert ([(c.id, len(c.messages)) for c in conversations], errors) == ([("a", 2), ("b", 2)], [])


def test_an_interaction_id_that_never_repeats_is_a_messages_own():
    rows = [{"interaction_id": role, "role": role, "content": "Hi"} for role in ("user", "assistant")]
    assert len(only(rows).messages) == 2
