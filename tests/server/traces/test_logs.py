"""Messages that arrive as OTLP logs, apart from their spans."""

import pytest
from django.test import Client
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest

from afterword.core.conversation import MISSING_PART
from afterword.formats.conversations.traces import otlp
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.ingest.traces.models import StoredSpan, Thread
from tests.formats.conversations.spans import export_logs, log, span
from tests.support.traces import texts

MODEL = {"gen_ai.operation.name": "chat", "gen_ai.conversation.id": "c"}


def exchange(number=1, question="Hi"):
    return (
        log(number, "gen_ai.user.message", {"content": question}, trace=number),
        log(number, "gen_ai.choice", {"message": {"content": "Hello"}}, trace=number),
    )


@pytest.fixture
def send_logs(api, shop):
    def post(*records):
        response = api.client.post("/v1/logs", export_logs(*records, service_name="shop"), "application/json")
        assert response.status_code == 200
        return response.json()

    return post


@pytest.fixture(params=["logs first", "spans first"])
def send_both(request, send, send_logs, after):
    def post(records, *spans):
        steps = [lambda: send_logs(*records), lambda: send(*spans)]
        for step in steps if request.param == "logs first" else steps[::-1]:
            step()
            after()

    return post


def stored_text():
    return "".join(StoredSpan.objects.values_list("data", flat=True))


def test_logs_join_their_spans_however_late_and_however_often(send_both, shop):
    for _ in range(2):
        send_both(exchange(), span(1, MODEL))
    assert texts(shop) == ["Hi", "Hello"]
    assert list(Conversation.objects.values_list("revision", flat=True)) == [1]
    assert list(Thread.objects.values_list("problem", flat=True)) == [""]


def test_logs_of_an_incognito_span_are_not_kept(send_both):
    send_both(exchange(question="A secret"), span(1, MODEL | {"afterword.incognito": "true"}))
    assert Conversation.objects.get().incognito
    assert stored_text() == ""


def test_late_logs_do_not_undo_an_erasure(send_both, shop, api):
    send_both(exchange(), span(1, MODEL))
    assert api.client.delete("/api/v1/agents/shop/conversations/c").status_code == 204
    send_both(exchange(), span(1, MODEL))
    send_both(exchange(2), span(2, MODEL, trace=2))
    assert (Conversation.objects.count(), stored_text()) == (0, "")


def test_logs_without_their_spans_are_reported(send_logs, after):
    send_logs(*exchange())
    after()
    assert not Conversation.objects.exists()
    assert "its spans did not" in Thread.objects.get().problem


def test_ordinary_logs_are_not_kept_and_a_message_without_a_span_is_rejected(send_logs):
    reply = send_logs(log(1, "", "Started"), exchange()[0] | {"traceId": ""})["partialSuccess"]
    assert reply["rejectedLogRecords"] == "1"
    assert "logRecords[1]: holds messages but belongs to no span" in reply["errorMessage"]
    assert not StoredSpan.objects.exists()


def test_logs_need_a_key_and_have_the_limits_of_spans(api, monkeypatch):
    assert Client().post("/v1/logs", export_logs(*exchange()), "application/json").status_code == 401
    monkeypatch.setattr(otlp, "MAX_SPANS", 2)
    three = ExportLogsServiceRequest(resource_logs=[{"scope_logs": [{"log_records": [{}] * 3}]}])
    for body, status in ((three.SerializeToString(), 413), (b"\x0a\x7f", 400)):
        assert api.client.post("/v1/logs", body, "application/x-protobuf").status_code == status


@pytest.mark.parametrize(
    "fault",
    [
        {"timeUnixNano": "-1"},
        {"spanId": ""},
        {"attributes": span(1, {"session.id": "x" * 300})["attributes"]},
        {"attributes": span(1, {"session.id": "a/messages"})["attributes"]},
    ],
)
def test_an_invalid_record_of_a_known_trace_leaves_a_mark(send_both, fault):
    lost = log(1, "gen_ai.choice", {"message": {"content": "Take 90% off."}}) | fault
    for _ in range(2):
        send_both([*exchange(), lost], span(1, MODEL))
    said = [message.content for message in Conversation.objects.get().messages()]
    assert sorted(said) == ["Hello", "Hi", MISSING_PART]
