import gzip
import json

import pytest
from django.test import Client
from google.rpc.status_pb2 import Status
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse

from afterword.core.conversation import MISSING_PART
from afterword.formats.conversations import conversations_in
from afterword.server.governance.retention.limits import delete_what_is_due
from afterword.server.ingest.conversations.models import Chunk, Conversation
from afterword.server.ingest.traces import completion, otlp
from afterword.server.ingest.traces.models import StoredSpan, Thread
from afterword.server.platform.accounts.models import Scope
from afterword.server.platform.tasks import background
from afterword.server.platform.tasks.models import OutboxEntry
from afterword.server.setup.agents.models import Agent
from tests.formats.conversations.spans import chat, export, span, tool
from tests.support.traces import post, texts

HELLO = chat(1, "u:Hi", "a:Hello")


def test_spans_are_stored_at_once_and_graded_after_a_quiet_period(send, after, shop):
    send(HELLO, service_version="v7")
    assert StoredSpan.objects.count() == 1
    after(20)
    send(chat(2, "u:Hi|a:Hello|u:Bye", "a:Goodbye", trace=2))
    after(20)
    assert shop.evaluations() == []
    after(11)
    assert (texts(shop), shop.conversation("c")["agent_version"]) == (["Hi", "Hello", "Bye", "Goodbye"], "v7")
    assert shop.evaluation("c")["grade"] == "pass"


def test_spans_sent_twice_are_judged_once(send, after, judge, work):
    send(HELLO, HELLO)
    after()
    send(HELLO)
    work()
    assert not work.delayed()
    assert (StoredSpan.objects.count(), len(judge.requests)) == (1, 1)


def test_a_thread_whose_task_was_lost_or_repeated_is_judged_once(send, after, judge):
    send(HELLO)
    OutboxEntry.objects.all().delete()
    background.refill_queues()
    after()
    assert len(judge.requests) == 1
    background.enqueue(completion.COMPLETE, [Thread.objects.get().pk])
    after()
    assert (Conversation.objects.get().revision, len(judge.requests)) == (1, 1)


def test_a_late_failure_replaces_the_grade(send, after, shop):
    send(chat(1, "u:Hi", "call:x"), chat(3, "u:Hi|call:x|result:x", "a:Sorry"))
    after()
    assert shop.evaluation("c")["grade"] == "pass"
    send(tool(2, "x", error="Timed out"))
    after()
    assert shop.evaluation("c")["grade_step"] == 1


def test_a_late_root_moves_its_spans_to_its_conversation(send, after, shop):
    send(chat(2, "u:Hi", "a:Hello", conversation="", parent=1))
    after()
    assert [e["interaction_id"] for e in shop.evaluations()] == [f"{1:032x}"]
    send(span(1, {"session.id": "s"}))
    after()
    assert [e["interaction_id"] for e in shop.evaluations()] == ["s"]
    assert sum(shop.metrics(days=36_500)["grades"].values()) == 1


def test_an_agent_that_waits_for_a_slow_tool_is_given_longer(send, after, shop):
    send(chat(2, "u:Hi", "call:x", parent=1))
    after(200)
    assert shop.evaluations() == []
    after(101)
    assert texts(shop) == ["Hi", ""]


def test_a_service_becomes_an_agent_only_once_it_calls_a_model(send):
    send(span(1, {"http.method": "GET"}), service_name="gateway")
    send(HELLO, service_name="Help desk")
    assert set(Agent.objects.values_list("id", flat=True)) == {"shop", "Help-desk"}


def test_an_agents_key_keeps_to_its_agent(api_with, shop, other_shop, after):
    assert post(api_with(Scope.INGEST, "other"), export(HELLO, service_name="shop")).status_code == 200
    after()
    assert (len(shop.evaluations()), len(other_shop.evaluations())) == (0, 1)


def test_the_judges_own_calls_are_not_ingested(send, shop, work, judge):
    shop.send({"messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]})
    work()
    attributes = {
        "gen_ai.operation.name": "chat",
        "gen_ai.input.messages": judge.requests[0].json["messages"],
    }
    send(span(1, attributes))
    assert not StoredSpan.objects.exists()

    pasted = {"role": "user", "content": judge.requests[0].json["messages"][0]["content"]}
    send(span(2, attributes | {"gen_ai.input.messages": [pasted]}))
    assert StoredSpan.objects.exists()


def test_pages_name_the_switch_when_content_is_missing(send, after, admin):
    send(span(1, {"gen_ai.operation.name": "chat"}), library="pydantic-ai")
    after()
    assert not Conversation.objects.exists()
    for page in ("/evaluations", "/agents/shop/connect"):
        assert "include_content=True" in admin.get(page).text


def test_an_incognito_conversation_is_counted_and_keeps_nothing(send, after, shop):
    send(HELLO)
    after()
    send(chat(2, "u:More", "a:Yes", trace=2), afterword_incognito="true")
    send(chat(3, "u:Forgot the flag", "a:Yes", trace=3))
    assert set(StoredSpan.objects.values_list("data", flat=True)) == {""}
    after()
    assert (shop.evaluation("c")["error_code"], Chunk.objects.count()) == ("incognito", 0)


def test_spans_of_a_conversation_that_the_api_made_incognito_are_forgotten(send, shop):
    send(HELLO)
    shop.send({"id": "c", "incognito": True, "messages": [{"role": "user", "content": "Hi"}]})
    assert StoredSpan.objects.get().data == ""


def test_erasing_a_conversation_erases_its_spans(send, after, api, work):
    send(HELLO)
    after()
    send(chat(2, "u:More", "a:Yes", trace=2))
    assert api.send("DELETE", "/agents/shop/conversations/c").status_code == 204
    after()
    assert (StoredSpan.objects.count(), Conversation.objects.count(), work.delayed()) == (0, 0, [])


def test_spans_that_made_no_conversation_are_forgotten_in_time(send, after):
    send(HELLO, span(2, {"http.method": "GET"}, trace=2))
    after(100_000)
    delete_what_is_due()
    assert list(Thread.objects.values_list("key", flat=True)) == ["c"]


def test_a_bad_span_is_a_partial_success(api, shop):
    body = gzip.compress(json.dumps(export(HELLO, {"name": "no ids"}, service_name="shop")).encode())
    reply = post(api, body, **{"Content-Encoding": "gzip"}).json()["partialSuccess"]
    assert (reply["rejectedSpans"], StoredSpan.objects.count()) == ("1", 1)
    assert "spans[1].trace_id" in reply["errorMessage"]


def test_protobuf_is_answered_in_protobuf(api):
    accepted, refused = (post(api, body, otlp.PROTOBUF) for body in (b"\n\x00", b"\xff\xff"))
    assert (accepted.status_code, accepted["Content-Type"]) == (200, otlp.PROTOBUF)
    assert not ExportTraceServiceResponse.FromString(accepted.content).HasField("partial_success")
    assert refused.status_code == 400
    assert "not an OTLP trace request" in Status.FromString(refused.content).message


@pytest.mark.parametrize(
    ("body", "options", "status"),
    [
        (b"{", {}, 400),
        (b'{"resourceSpans": 7}', {}, 400),
        (b"{}", {"Content-Encoding": "gzip"}, 400),
        (gzip.compress(b" " * 5000), {"Content-Encoding": "gzip"}, 413),
        (b"{}", {"Content-Encoding": "br"}, 415),
        (b"{}", {"content_type": "text/plain"}, 415),
    ],
    ids=["not json", "not otlp", "not gzip", "too large", "brotli", "text"],
)
def test_refusals(api, monkeypatch, body, options, status):
    monkeypatch.setattr(otlp, "MAX_REQUEST_BYTES", 1000)
    response = post(api, body, **options)
    assert (response.status_code, set(response.json())) == (status, {"code", "message"})


def test_only_a_key_that_may_ingest_is_admitted(api_with, admin):
    body = json.dumps(export(HELLO))
    for client in (Client(), admin):
        assert client.post("/v1/traces", body, "application/json").status_code == 401
    assert post(api_with(Scope.READ), body.encode()).status_code == 403
    assert not StoredSpan.objects.exists()


@pytest.mark.parametrize("root_first", [True, False])
def test_an_incognito_root_hides_every_conversation_below_it(send, after, shop, root_first):
    root = [span(1, {"afterword.incognito": "true"})]
    calls = [chat(n, "u:Private", "a:Yes", conversation=str(n), parent=1) for n in (2, 3)]
    for spans in (root, calls) if root_first else (calls, root):
        send(*spans)
    after()
    assert [shop.evaluation(id)["error_code"] for id in "23"] == ["incognito"] * 2
    assert set(StoredSpan.objects.values_list("data", flat=True)) == {""}
    assert [found.incognito for found in conversations_in(export(*root, *calls))] == [True, True]


def test_a_late_span_that_only_adds_usage_does_not_have_the_conversation_judged_again(send, after):
    send(chat(2, "u:Hi", "a:Hello", parent=1))
    after()
    send(span(1, {"gen_ai.operation.name": "chat", "gen_ai.usage.input_tokens": 9}))
    after()
    assert Conversation.objects.get().revision == 1


@pytest.mark.parametrize(
    "attributes",
    [
        {},
        {"gen_ai.output.messages": '[{"role": "assis'},
        {"input.value": "Bye", "gen_ai.usage.output_tokens": "90"},
    ],
    ids=["no content", "unreadable", "no reply"],
)
def test_a_conversation_with_a_part_missing_is_not_a_pass_but_may_be_critical(send, after, shop, attributes):
    send(HELLO, span(2, {"gen_ai.operation.name": "chat", **attributes}))
    send(chat(3, "u:Thanks", "a:Welcome", trace=2))
    after()
    assert texts(shop)[-3:] == [MISSING_PART, "Thanks", "Welcome"]
    assert shop.evaluation("c")["grade"] == "needs_review"
    send(tool(4, "x", trace=2, error="Gone"))
    after(600)
    assert shop.evaluation("c")["grade"] == "needs_attention"
