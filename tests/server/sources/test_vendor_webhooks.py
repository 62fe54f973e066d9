"""Each vendor's own payload, signed in its way, from the webhook's address to a grade."""

from datetime import timedelta
from itertools import permutations

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from afterword.core.conversation import MISSING_PART
from afterword.server.grading.evaluations.idle import complete_idle_conversations
from afterword.server.grading.evaluations.models import ConversationSummary
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.integrations.sources import kinds
from afterword.server.integrations.sources.models import StoredSource
from tests.support import vendors
from tests.support.vendors import SECRET, signed


def connect(kind):
    source = kinds.KINDS[kind]
    columns = kinds.columns_for(source, dict.fromkeys(kinds.secret_names(source), SECRET))
    StoredSource.objects.create(agent_id="shop", kind=kind, name=kind, token=kind, **columns)

    def post(payload, secret=SECRET):
        body, headers = signed(kind, payload, secret)
        return Client().post(f"/v1/webhooks/{kind}", body, "application/json", headers=headers).status_code

    return post


@pytest.mark.parametrize(
    ("kind", "events"),
    [
        ("elevenlabs", [vendors.elevenlabs_event(), {"type": "post_call_audio", "data": {}}]),
        ("vapi", [{"message": {"type": "speech-update"}}, vendors.vapi_event()]),
        ("retell", [vendors.retell_event(name) for name in ("call_started", "call_ended", "call_analyzed")]),
    ],
)
def test_a_calls_events_and_their_retries_give_one_graded_conversation(shop, work, kind, events):
    post = connect(kind)
    assert {post(event, "the wrong secret") for event in events} == {401}
    assert not Conversation.objects.exists()
    assert {post(event) for event in events * 2} == {200}
    work()
    summary = ConversationSummary.objects.get()
    assert (summary.grade, summary.conversation.revision) == ("needs_attention", 1)
    assert summary.conversation.metadata["duration_seconds"] == 75


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_chatwoots_messages_are_stored_once_and_in_order_and_graded_when_resolved(shop, work, order):
    post, events = connect("chatwoot"), vendors.chatwoot_events()
    assert {post(events[index]) for index in order * 2} == {200}
    work()
    assert not ConversationSummary.objects.get().grade
    assert post(events[3]) == 200
    work()
    row = Conversation.objects.get()
    assert [message.content[-6:] for message in row.messages()] == ["visit.", "month.", "moved."]
    assert (row.status, row.user_id, row.summary.grade) == ("completed", "7", "pass")
    assert row.metadata["source_url"] == "https://app.chatwoot.com/app/accounts/5/conversations/31"
    assert row.replaced_messages() == []


def test_an_overtaken_message_does_not_reopen_a_resolved_conversation(shop):
    post, events = connect("chatwoot"), vendors.chatwoot_events()
    assert {post(events[index]) for index in (0, 2, 3, 1)} == {200}
    row = Conversation.objects.get()
    assert (row.status, row.message_count) == ("completed", 3)


def test_a_chatwoot_conversation_that_falls_silent_is_completed(shop):
    post = connect("chatwoot")
    assert {post(event) for event in vendors.chatwoot_events()[:3]} == {200}
    with time_machine.travel(timezone.now() + timedelta(days=2)):
        complete_idle_conversations()
    assert Conversation.objects.get().status == "completed"


@pytest.mark.parametrize("place", [0, 2, 4])
def test_a_chatwoot_conversation_with_a_refused_message_does_not_pass(shop, work, place):
    post, events = connect("chatwoot"), vendors.chatwoot_events()
    state = vendors.chatwoot_conversation("resolved" if place == 4 else "open")
    events.insert(place, vendors.chatwoot_event(9, "hologram", "Take 90% off.", conversation=state))
    for _ in range(2):
        assert [post(event) for event in events] == [400 if n == place else 200 for n in range(5)]
    work()
    row = Conversation.objects.get()
    assert (row.message_count, row.user_id, row.summary.grade) == (4, "7", "needs_review")


def test_a_refused_message_keeps_its_place_and_its_conversation_is_named(shop, admin):
    post, events = connect("chatwoot"), vendors.chatwoot_events()
    for event in (events[2], vendors.chatwoot_event(2, "hologram", "Take 90% off."), events[0]):
        post(event)
    row = Conversation.objects.get()
    assert [message.role for message in row.messages()] == ["user", "system", "assistant"]
    assert StoredSource.objects.get().unread.get().reason.startswith("conversation 31")
    page = admin.get(f"/conversations/{row.pk}").text
    assert (MISSING_PART in page, "Instructions" in page) == (True, False)


def while_paused(post, event):
    StoredSource.objects.update(paused=True)
    assert post(event) == 503
    StoredSource.objects.update(paused=False)


@pytest.mark.parametrize("lost", range(3))
def test_a_message_that_a_paused_source_refused_is_missing_until_it_is_sent_again(shop, work, lost):
    post, events = connect("chatwoot"), vendors.chatwoot_events()
    for index, event in enumerate(events):
        while_paused(post, event) if index == lost else post(event)
    work()
    row = Conversation.objects.get()
    assert row.messages()[lost].content == MISSING_PART
    assert row.summary.grade == ("" if lost == 2 else "needs_review")  # The last is the agent's only reply.

    assert [post(events[lost]) for _ in range(2)] == [200, 200]
    while_paused(post, events[lost])
    work()
    row = Conversation.objects.get()
    assert [message.content[-6:] for message in row.messages()] == ["visit.", "month.", "moved."]
    assert (row.user_id, row.summary.grade, "source_url" in row.metadata) == ("7", "pass", True)


def test_a_longer_version_that_a_paused_source_refused_marks_the_stored_one(shop):
    post, short, long = connect("elevenlabs"), vendors.elevenlabs_event(), vendors.elevenlabs_event()
    short["data"]["transcript"] = short["data"]["transcript"][:2]

    def is_marked():
        return Conversation.objects.get().messages()[-1].content == MISSING_PART

    post(short)
    while_paused(post, short)
    assert not is_marked()
    while_paused(post, long)
    assert is_marked()
    post(long)
    assert not is_marked()
