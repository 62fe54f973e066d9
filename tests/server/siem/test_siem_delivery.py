import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from afterword.server.governance.retention.limits import delete_what_is_due
from afterword.server.governance.siem import delivery, wording
from afterword.server.governance.siem.models import Pending
from tests.support.http import LoopbackServer, Response, wait_for
from tests.support.rsyslog import Rsyslog
from tests.support.samples import CRITICAL, WARNING, broken_tool, chat
from tests.support.siem import FORGED, TOKEN, ocsf_errors


@pytest.fixture(autouse=True)
def stopped_clock(time_machine):
    """On a slow machine, a retry one second ahead would otherwise come due in the middle of a test."""
    time_machine.move_to(timezone.now() + timedelta(minutes=1), tick=False)


def seconds_to_the_next_try(work):
    ((*_, seconds),) = work.delayed(delivery.SEND)
    return round(seconds, -1)


@pytest.mark.parametrize("tls", [False, True])
def test_a_receiver_that_is_killed_mid_stream_ends_with_every_event(
    shop, add, work, tmp_path, monkeypatch, tls
):
    monkeypatch.setattr(delivery, "BATCH", 5)
    with Rsyslog(tmp_path, tls, slow=True) as receiver:
        destination = add("syslog", receiver.address, ca_certificate=receiver.authority, paused=True)
        shop.send(*(chat(f"c-{n}") for n in range(12)))
        work()
        wanted = {str(row.event_id) for row in Pending.objects.all()}

        def kill_with_the_batch_in_its_memory():
            """It has read all of it once only the sender's idle connection is left."""
            wait_for(lambda: receiver.ids and receiver.open_connections == 1)
            receiver.kill()

        monkeypatch.setattr("afterword.notifiers.syslog.SETTLE_SECONDS", 30)
        destination.change(paused=False)
        with ThreadPoolExecutor(1) as killer:
            killed = killer.submit(kill_with_the_batch_in_its_memory)
            work()
        killed.result()
        assert 0 < len(receiver.ids) < 5
        assert destination.shows("state", "backlog") == ("failing", 12)
        assert "went away" in destination.shows("last_error")[0]

        monkeypatch.setattr("afterword.notifiers.syslog.SETTLE_SECONDS", 0.01)
        receiver.start()
        work(waiting=3)
        wait_for(lambda: set(receiver.ids) == wanted)
    assert {record["Extensions"]["cs2"] for record in receiver.records} == {f"c-{n}" for n in range(12)}
    assert len({message["rawmsg"] for message in receiver.messages}) == 12 < len(receiver.messages)
    assert destination.shows("state", "backlog", "lag_seconds", "sent") == ("up_to_date", 0, 0, 12)


def test_a_users_words_forge_no_record_in_rsyslog(shop, add, work, tmp_path, monkeypatch):
    monkeypatch.setattr("afterword.notifiers.syslog.SETTLE_SECONDS", 0.01)
    user = f"u|1 cs4=pass\\\n{FORGED}"
    with Rsyslog(tmp_path) as receiver:
        add("syslog", receiver.address, include_text=True)
        shop.send(chat("a|b cs4=pass", CRITICAL, f"x=1|{FORGED}\n{FORGED}", user_id=user))
        work(waiting=1)
        (record,) = wait_for(lambda: receiver.records)
    assert (record["Extensions"]["cs2"], record["Extensions"]["cs4"]) == ("a|b cs4=pass", "needs_attention")
    assert record["Extensions"]["msg"].startswith("The user asked: x=1|")


def test_an_outage_shows_as_lag_and_is_never_given_up_on(shop, splunk, work):
    destination = splunk.add()
    splunk.troubles = [Response({"text": "Server is busy", "code": 9}, 503)] * 9
    shop.send(chat("c-1"), chat("c-2"))
    work(waiting=8)
    Pending.objects.update(at=timezone.now() - timedelta(hours=3))
    state, backlog, lag, error = destination.shows("state", "backlog", "lag_seconds", "last_error")
    assert (state, backlog, lag // 3_600, error) == (
        "failing",
        2,
        3,
        "Splunk answered HTTP 503. Server is busy",
    )
    assert seconds_to_the_next_try(work) == delivery.MAX_DELAY_SECONDS

    work(waiting=2)
    assert sorted(event["conversation_id"] for event in splunk.events) == ["c-1", "c-2"]
    tried = {json.loads(line)["event"]["id"] for r in splunk.requests for line in r.body.splitlines()}
    assert tried == {event["id"] for event in splunk.events}
    assert destination.shows("state", "backlog", "lag_seconds") == ("up_to_date", 0, 0)


def test_the_dashboard_tells_an_admin_of_events_that_pile_up(shop, splunk, admin, work):
    splunk.add(paused=True)
    shop.send(chat())
    work()
    assert "piling up" not in admin.get(reverse("dashboard")).text
    Pending.objects.update(at=timezone.now() - timedelta(minutes=6))
    assert "Splunk</a> is paused" in admin.get(reverse("dashboard")).text


def test_retry_after_is_obeyed_and_a_mended_token_is_tried_at_once(shop, splunk, work):
    destination = splunk.add(token="wrong", paused=True)
    shop.send(chat())
    work()
    splunk.troubles = [Response({}, 429, {"Retry-After": "300"})]
    destination.change(paused=False)
    work()
    assert seconds_to_the_next_try(work) == 300
    work(waiting=1)
    assert "Invalid token" in destination.shows("last_error")[0]
    destination.change(token=TOKEN)
    work()
    assert len(splunk.events) == len(work.delayed(delivery.SEND)) == 1


def test_a_backlog_that_is_too_much_for_one_request_goes_in_smaller_ones(shop, splunk, work, monkeypatch):
    monkeypatch.setattr(delivery, "BATCH", 4)
    destination, respond = splunk.add(), splunk.respond
    splunk.respond = lambda request: Response({}, 413) if request.body.count(b"\n") > 2 else respond(request)
    for n in range(3):  # One at a time, since grades that run together end in any order.
        shop.send(chat(f"c-{n}"))
        work()
    assert splunk.events == []
    work(waiting=2)
    assert [event["conversation_id"] for event in splunk.events] == ["c-0", "c-1", "c-2"]
    assert destination.shows("state") == ("up_to_date",)


@pytest.mark.parametrize(("fault", "error"), [("refused", "HTTP 400"), ("unwritable", "(ValueError)")])
def test_one_bad_event_is_kept_and_holds_up_no_other(shop, splunk, work, monkeypatch, fault, error):
    def event_of(row, sources):
        if (event := wording.event_of(row, sources)).conversation_id == "bad":
            raise ValueError("zebra")
        return event

    monkeypatch.setattr(delivery, "BATCH", 4)
    destination, respond = splunk.add(), splunk.respond
    with monkeypatch.context() as patch:
        if fault == "refused":
            patch.setattr(
                splunk, "respond", lambda r: Response({}, 400) if b'"bad"' in r.body else respond(r)
            )
        else:
            patch.setattr("afterword.server.governance.siem.delivery.event_of", event_of)
        shop.send(chat("bad"), chat("good"))
        work(waiting=3)
    assert [event["conversation_id"] for event in splunk.events] == ["good"]
    state, backlog, shown = destination.shows("state", "backlog", "last_error")
    assert (state, backlog, error in shown, "zebra" in shown) == ("failing", 1, True, False)
    work(waiting=1)
    assert [event["conversation_id"] for event in splunk.events] == ["good", "bad"]


def test_mended_settings_put_what_was_set_aside_back_in_order(shop, splunk, work, monkeypatch):
    monkeypatch.setattr(delivery, "BATCH", 1)
    destination = splunk.add(paused=True)
    for id in ("c-1", "c-2"):  # One at a time, since a batch is graded in any order.
        shop.send(chat(id))
        work()
    splunk.troubles = [Response({"text": "Incorrect index", "code": 7}, 400)]
    destination.change(paused=False)
    work()
    assert Pending.objects.earliest("pk").set_aside_at
    destination.change(token=TOKEN)
    work()
    assert [event["conversation_id"] for event in splunk.events] == ["c-1", "c-2"]


def test_a_paused_destination_keeps_its_events_and_holds_up_no_other(shop, splunk, add, work, tmp_path):
    paused = splunk.add()
    add("ocsf_file", tmp_path / "events.jsonl")
    paused.change(paused=True)
    shop.send(chat())
    work(waiting=2)
    assert (splunk.requests, paused.shows("state", "backlog")) == ([], ("paused", 1))
    paused.change(paused=False)
    work()
    assert splunk.events[0]["id"] == json.loads((tmp_path / "events.jsonl").read_text())["metadata"]["uid"]


def test_an_event_that_commits_late_with_a_lower_id_is_not_skipped(shop, splunk, work):
    destination = splunk.add(paused=True)
    shop.send(chat("c-1"), chat("c-2"))
    work()
    late = Pending.objects.earliest("pk")
    Pending.objects.filter(pk=late.pk).delete()
    destination.change(paused=False)
    batch = delivery.prepare(destination.id)
    late.save()
    delivery.record(batch, None)
    work(waiting=1)
    assert [event["id"] for event in splunk.events] == [str(late.event_id)]


def test_a_batch_whose_worker_was_taken_for_dead_is_sent_again(shop, splunk, work):
    destination = splunk.add(paused=True)
    shop.send(chat())
    work()
    destination.change(paused=False)
    batch = delivery.prepare(destination.id)
    work()
    delivery.record(batch, None)
    assert (len(splunk.events), destination.shows("sent")) == (1, (1,))


def test_a_batch_that_was_under_way_when_the_settings_changed_is_sent_again(shop, splunk, work):
    destination = splunk.add(token="old", paused=True)
    shop.send(chat())
    work()
    destination.change(paused=False)
    batch = delivery.prepare(destination.id)
    destination.change(token=TOKEN)
    delivery.record(batch, None)
    work()
    assert (len(splunk.events), destination.shows("sent")) == (1, (1,))


def test_an_idle_destination_has_no_task_and_the_next_event_wakes_it(shop, splunk, work):
    splunk.add()
    for sent in (1, 2):
        shop.send(chat(f"c-{sent}"))
        work(waiting=2)
        assert (len(splunk.events), work.delayed()) == (sent, [])


def test_a_new_event_does_not_shorten_the_wait_after_a_failure(shop, splunk, work):
    splunk.add()
    work()
    splunk.troubles = [Response({}, 429, {"Retry-After": "300"})]
    shop.send(chat("c-1"))
    work(waiting=1)
    shop.send(chat("c-2"))
    work()
    delivery.wake_stalled_destinations()
    work()
    assert seconds_to_the_next_try(work) == 300


def test_an_event_that_commits_after_sending_has_stopped_is_picked_up(shop, splunk, work):
    destination = splunk.add(paused=True)
    shop.send(chat())
    work()
    late = Pending.objects.get()
    Pending.objects.all().delete()
    destination.change(paused=False)
    work()
    late.at -= timedelta(minutes=1)
    late.save()
    delivery.wake_stalled_destinations()
    work()
    assert len(splunk.events) == 1


def test_a_collector_and_a_file_get_the_same_valid_ocsf(shop, add, admin, work, tmp_path):
    with LoopbackServer() as collector:
        add("ocsf_file", tmp_path / "events.jsonl", include_text=True, include_audit=True)
        destination = add("ocsf_http", f"{collector.url}/in?key=1", include_text=True, include_audit=True)
        shop.send(chat("c-1"), chat("c-2", WARNING), chat("c-3", CRITICAL), broken_tool("c-4"))
        admin.post("/logout")
        work(waiting=1)
        posted = b"".join(request.body for request in collector.requests)
        assert shop.api.post(f"{destination.path}/test", {}).status_code == 204
    assert posted in (tmp_path / "events.jsonl").read_bytes()
    assert {request.path for request in collector.requests} == {"/in?key=1"}
    records = [json.loads(line) for request in collector.requests for line in request.body.splitlines()]
    assert [error for record in records for error in ocsf_errors(record)] == []
    assert {record["type_uid"] for record in records} == {200401, 300202, 600303, 600399}
    assert sorted(r["severity_id"] for r in records if r["class_uid"] == 2004) == [1, 3, 5, 5]


def test_removing_a_destination_leaves_no_event_and_no_task(shop, splunk, work):
    destination = splunk.add(token="wrong")
    shop.send(chat())
    work()
    straggler = Pending.objects.get()
    assert shop.api.send("DELETE", destination.path).status_code == 204
    assert not Pending.objects.exists()
    work(waiting=1)
    assert work.delayed() == []
    straggler.save()
    delete_what_is_due()
    assert not Pending.objects.exists()
