import json
from itertools import permutations

import pytest

from afterword.core.conversation import PRIVATE_NOTE
from tests.formats.conversations.reading import lines, only, read
from tests.support import vendors
from tests.support.vendors import START, chatwoot_event, intercom_conversation, intercom_part

SAID = [
    "user: Move my visit.",
    f"assistant: {PRIVATE_NOTE} Third time this month.",
    "assistant: It is moved.",
]


def api_message(number, kind, content, **fields):
    place = {"id": number, "conversation_id": 31, "inbox_id": 2, "created_at": START + number}
    return place | {"message_type": kind, "content": content, "content_attributes": {}} | fields


def refusal(record):
    found, (error,) = read(record)
    assert not found
    return str(error)


def test_chatwoots_events_make_one_conversation_in_any_order_and_with_retries():
    for events in permutations(vendors.chatwoot_events()):
        conversation = only("\n".join(map(json.dumps, [*events, events[0]])))
        assert lines(conversation) == SAID
        assert (conversation.id, conversation.user_id, conversation.status) == ("31", "7", "completed")


def test_a_message_after_the_resolution_makes_it_active_again():
    assert (
        only([*vendors.chatwoot_events(), chatwoot_event(9, "incoming", "One more thing")]).status == "active"
    )


def test_two_accounts_with_the_same_conversation_number_stay_apart():
    events = [chatwoot_event(1, "incoming", "Hi"), chatwoot_event(2, "incoming", "Hola", account={"id": 6})]
    assert list(map(lines, read(events)[0])) == [["user: Hi"], ["user: Hola"]]


def test_chatwoots_api_pages_are_joined_and_activity_is_not_speech():
    older = [api_message(1, 0, "Move my visit."), api_message(2, 1, "Third time this month.", private=True)]
    newer = [
        api_message(3, 2, "Assigned to Support"),
        api_message(4, 1, "It is moved.", sender={"type": "user"}),
    ]
    pages = [{"meta": {"contact": {"id": 7}}, "payload": page} for page in (newer, older)]
    assert lines(only(pages)) == lines(only(older + newer)) == SAID
    assert lines(only(vendors.chatwoot_conversation() | {"messages": older + newer})) == SAID


def test_chatwoots_list_of_last_messages_is_refused():
    listed = vendors.chatwoot_conversation() | {"messages": [api_message(4, 1, "Bye")]}
    assert "data.payload[0].messages: holds only" in refusal({"data": {"meta": {}, "payload": [listed]}})


def test_options_answers_emails_and_voice_notes_are_read():
    options = {"items": [{"title": "Monday", "value": "Monday"}, {"title": "Friday", "value": "Friday"}]}
    answered = options | {"submitted_values": [options["items"][1]]}
    email = {"email": {"subject": "My visit", "html_content": {"full": "<p>Is it <b>free</b>?</p>"}}}
    voice = [{"id": 1, "file_type": "audio", "data_url": "https://x.example/a", "transcribed_text": "Hurry"}]
    events = [
        chatwoot_event(1, "template", "Which day?", content_attributes=answered, event="message_updated"),
        chatwoot_event(1, "template", "Which day?", content_attributes=options),
        chatwoot_event(2, "incoming", None, content_attributes=email),
        chatwoot_event(3, "incoming", None, attachments=voice, created_at="2026-02-25 06:13:23 UTC"),
    ]
    assert lines(only(events)) == [
        "assistant: Which day?\nMonday | Friday",
        "user: Friday",
        "user: My visit\nIs it free?",
        "user: [audio] Hurry",
    ]


def test_an_intercom_conversation_keeps_speakers_notes_and_actions():
    conversation = only(intercom_conversation())
    assert lines(conversation) == [
        "user: Move my visit.",
        "assistant: <move_visit>",
        "move_visit failed: failed",
        "assistant: It is moved.",
        f"assistant: {PRIVATE_NOTE} Third time this month.",
        "assistant: Thanks & goodbye",
    ]
    assert [message.name for message in conversation.messages[3:]] == ["Fin", "Support", "Support"]
    assert (conversation.id, conversation.user_id, conversation.status) == ("31", "u-7", "completed")
    assert (conversation.completed_at.timestamp(), conversation.metadata) == (
        START + 6,
        {"assigned_to": "team 9", "handed_over": True},
    )


def test_intercoms_attachments_quick_replies_and_deleted_messages_leave_a_trace():
    file = {"type": "upload", "name": "dent.png", "content_type": "image/png", "url": "https://x.example/1"}
    options = {"quick_reply_options": [{"text": "Yes", "uuid": "1"}, {"text": "No", "uuid": "2"}]}
    parts = [
        intercom_part(3, "open", "user", redacted=True),
        intercom_part(2, "quick_reply", "bot", metadata=options),
        intercom_part(1, "comment", "user", "Is 1 < 2?", attachments=[file]),
    ]
    conversation = only(intercom_conversation(parts=parts, state="snoozed"))
    assert lines(conversation)[1:] == [
        "user: Is 1 < 2?\n[image] dent.png",
        "assistant: Yes | No",
        "user: [deleted message]",
    ]
    assert conversation.status == "active"


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"conversation_parts": None}, "get each conversation by its id"),
        ({"conversation_parts": {"conversation_parts": [], "total_count": 3}}, "is not the whole"),
        ({"parts": [intercom_part(1, "comment", "robot", "Hi")]}, "conversation_parts[0].author.type"),
    ],
)
def test_an_intercom_conversation_that_would_be_misread_is_refused(fields, reason):
    assert reason in refusal(
        {"type": "conversation.list", "conversations": [intercom_conversation(**fields)]}
    )


def test_a_chatwoot_conversation_with_a_bad_message_is_left_out_whole():
    assert "message_type" in refusal(
        [*vendors.chatwoot_events(), chatwoot_event(9, "whisper", "It is free.")]
    )
