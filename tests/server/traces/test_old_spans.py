import pytest

from afterword.server.governance.retention.limits import delete_what_is_due
from afterword.server.ingest.conversations.models import Chunk
from afterword.server.ingest.traces import completion
from afterword.server.ingest.traces.models import StoredSpan
from tests.formats.conversations.spans import chat, span, tool
from tests.support.traces import texts

DAY = 86_400
FIRST = [chat(1, "u:Hi", "call:x"), tool(2, "x", error="Timed out"), chat(3, "u:Hi|call:x|result:x", "a:No")]
NEXT = chat(4, "u:Hi|call:x|result:x|a:No|u:Bye", "a:Goodbye", trace=2)


@pytest.fixture
def expired(send, after, shop):
    send(*FIRST)
    after()
    before = shop.conversation("c")
    after(91 * DAY)
    delete_what_is_due()
    assert (StoredSpan.objects.count(), shop.conversation("c")) == (0, before)
    return before


def test_a_conversation_that_goes_on_keeps_all_its_spans(send, after):
    send(*FIRST)
    after()
    after(89 * DAY)
    send(NEXT)
    after()
    after(89 * DAY)
    delete_what_is_due()
    assert StoredSpan.objects.count() == 4


def test_one_that_resumes_later_is_a_new_one_and_the_old_keeps_its_failure(expired, send, after, shop):
    send(NEXT)
    after()
    send(chat(5, "u:More", "a:Yes", trace=3))
    after()
    assert texts(shop)[-4:] == ["Bye", "Goodbye", "More", "Yes"]
    (old,) = [each for each in shop.evaluations() if each["interaction_id"] != "c"]
    assert shop.conversation(old["interaction_id"])["messages"] == expired["messages"]
    assert old["grade_step"] == 1


def test_expired_spans_that_are_sent_again_change_nothing(expired, send, after, shop):
    send(*FIRST)
    after()
    assert (shop.conversation("c"), len(shop.evaluations())) == (expired, 1)


def test_spans_that_turn_out_to_be_anothers_leave_it_alone(expired, send, after, shop):
    send(span(9, {"session.id": "c"}, trace=2))
    StoredSpan.objects.all().delete()  # As when they are moved to another thread.
    after()
    assert shop.conversation("c") == expired


def test_it_can_still_turn_incognito(expired, send, after):
    send(NEXT, span(9, {"session.id": "c", "afterword.incognito": True}, trace=2))
    after()
    assert not Chunk.objects.exists()


def test_its_erasure_still_keeps_late_spans_out(expired, send, api):
    api.send("DELETE", "/agents/shop/conversations/c")
    send(*FIRST)
    assert not StoredSpan.objects.exists()


def test_spans_that_are_too_large_and_never_stop_go_too(send, after, clock, monkeypatch):
    monkeypatch.setattr(completion, "MAX_THREAD_CHARACTERS", 10)
    send(*FIRST)
    after()
    send(NEXT)
    delete_what_is_due()
    assert not StoredSpan.objects.exists()
