import json
from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from afterword.core.conversation import Conversation as Sent
from afterword.core.errors import InputError
from afterword.core.redaction import RedactionKind, Redactor
from afterword.server.admin.operations.doctor.sources import sources as examine
from afterword.server.governance.retention import gone
from afterword.server.governance.retention.limits import delete_what_is_due
from afterword.server.grading.evaluations.models import Run
from afterword.server.ingest.conversations import erased_copies
from afterword.server.ingest.conversations import services as ingest
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.integrations.sources import sync
from afterword.server.integrations.sources.models import Origin, StoredSource
from afterword.server.platform.audit.log import keyed_digest
from afterword.server.platform.tasks import background
from afterword.server.platform.tasks.background import Priority
from afterword.server.platform.tasks.models import OutboxEntry
from afterword.sources.base import Page, SourceError
from afterword.sources.folder import Folder
from tests.server.conftest import Shop
from tests.support import vendors
from tests.support.intercom import TOKEN, IntercomServer
from tests.support.s3 import s3_server
from tests.support.samples import CRITICAL, chat


def stored():
    return {row.external_id: row.messages()[-1].content for row in Conversation.objects.order_by("pk")}


def ago(**time):
    return (timezone.now() - timedelta(**time)).isoformat()


def failing(error):
    def fail(_):
        raise error

    return fail


def next_step(work):
    ((_, _, seconds),) = work.delayed(sync.SYNC)
    return round(seconds)


def test_every_page_is_stored_and_graded_and_then_new_conversations_are(sources, service, shop, work, clock):
    service.add(*(chat(str(n)) for n in range(5)))
    source = sources.add()
    assert "Backfilling" in sources.page(source)
    work()
    assert len(shop.evaluations(status="completed")) == 5
    assert "Up to date" in sources.page(source)
    assert next_step(work) == sync.POLL_SECONDS

    service.add(chat("later"))
    clock.shift(3_600)
    assert "Behind" in sources.page(source)
    work()
    assert shop.evaluation("later")["status"] == "completed"
    assert StoredSource.objects.get().added == 6


def test_a_changed_conversation_replaces_its_own_copy_and_an_unchanged_one_costs_nothing(sources, service):
    service.add(chat("a"), chat("b"))
    sources.sync(source := sources.add())
    service.add(chat("a", "Nothing alike.", "Another question?"), chat("b"))
    sources.sync(source)
    assert stored() == {"a": "Nothing alike.", "b": "It arrives on Friday."}
    assert Run.objects.count() == 3


def test_two_sources_and_an_upload_with_one_id_never_overwrite_each_other(sources, services, shop):
    shop.send(chat("1", "Uploaded.", "Who is this?"))
    for service in services:
        service.add(chat("1"))
    sources.sync(first := sources.add())
    sources.sync(second := sources.add(url="http://two.test"))
    shop.send(chat("1", "Sent later.", "Is anybody there?"))
    for service, source, answer in zip(services, (first, second), ("First.", "Second."), strict=True):
        service.add(chat("1", answer))
        sources.sync(source)
    assert sorted(stored().values()) == ["First.", "Second.", "Sent later.", "Uploaded."]


def test_a_source_that_is_removed_and_added_again_doubles_nothing(sources, service, shop):
    service.add(chat("kept"), chat("erased"))
    sources.sync(source := sources.add())
    shop.api.send("DELETE", "/agents/shop/conversations/erased")
    sources.press(source, "remove")
    sources.sync(sources.add())
    assert (list(stored()), Run.objects.count()) == (["kept"], 1)


def test_files_that_both_count_from_one_are_both_kept(sources, tmp_path, monkeypatch):
    monkeypatch.setattr(Folder, "quiet_seconds", 0)
    monday = [chat("1", "Monday.", "Is it Monday?"), chat("1", "Also Monday.", "Where is 7730?")]
    (tmp_path / "monday.json").write_text(json.dumps(monday))
    (tmp_path / "tuesday.json").write_text(json.dumps([chat("1", "Tuesday.", "What day is it?")]))
    sources.sync(source := sources.add("folder", path=str(tmp_path)))
    (tmp_path / "monday.json").write_text(json.dumps([monday[0], chat("1", "Corrected.", "Where is 7730?")]))
    sources.sync(source)
    sources.sync(source)
    assert (sorted(stored().values()), Run.objects.count()) == (["Corrected.", "Monday.", "Tuesday."], 4)


@pytest.fixture
def export(sources, tmp_path, monkeypatch):
    """Overwrites one file of a connected folder, and syncs."""
    monkeypatch.setattr(Folder, "quiet_seconds", 0)
    source = sources.add("folder", path=str(tmp_path))

    def overwrite(*records):
        (tmp_path / "export.json").write_text(json.dumps(records))
        sources.sync(source)
        return sorted(stored().values())

    return overwrite


def test_a_daily_export_that_counts_from_one_loses_nothing_and_its_corrections_double_nothing(export):
    export(chat("1", "Monday.", "Is it Monday?"))
    tuesday = chat("1", "Tuesday.", "Where is 7730?")
    assert export(tuesday) == ["Monday.", "Tuesday."]
    tuesday["messages"] += chat("1", "Goodbye.", "Thanks.")["messages"]
    assert export(tuesday) == ["Goodbye.", "Monday."]
    tuesday["messages"][-1]["content"] = "Corrected."
    assert export(tuesday) == export(tuesday) == ["Corrected.", "Monday."]
    assert Run.objects.count() == 4


def test_in_a_file_the_same_id_and_starting_time_mean_the_same_conversation(export):
    def greeting(answer, began):
        (record := chat("1", answer, "Hi"))["messages"][0]["created_at"] = began
        return record

    export(greeting("Helo.", monday := ago(days=2)))
    assert export(greeting("Hello.", monday)) == ["Hello."]
    assert export(greeting("Good day.", ago(days=1))) == ["Good day.", "Hello."]


def test_a_files_id_can_be_used_again_after_its_conversation_has_expired(export, api, work):
    export(old := chat("1", "Old.", completed_at=ago(days=40)))
    api.send("PUT", "/agents/shop/retention", {"days": 30})
    work()
    assert export(old) == []
    assert export(chat("1", "New.", "Is it Monday?")) == ["New."]


def test_a_file_that_is_being_written_is_named_until_it_has_been_read(sources, tmp_path, clock):
    (tmp_path / "today.json").write_text(json.dumps([chat()]))
    sources.sync(source := sources.add("folder", path=str(tmp_path)))
    assert "today.json was still being written" in sources.page(source)
    assert [result.status for result in examine()] == ["warning"]
    clock.shift(60)
    sources.sync(source)
    assert (list(stored()), "Up to date" in sources.page(source)) == (["c-1"], True)


def test_a_conversation_that_outgrows_what_intercom_returns_loses_its_pass_and_its_tag(sources):
    parts = [vendors.intercom_part(n, "comment", "bot", "It is moved.") for n in range(1, 502)]
    short, long = (vendors.intercom_conversation(parts=parts[:length]) for length in (1, 501))
    with IntercomServer(dict(short)) as intercom:
        sources.sync(
            source := sources.add("intercom", url=intercom.url, region="US", token=TOKEN, write_back="on")
        )
        for version, tag in ((short, "Pass"), (long, "Warning"), (long, "Warning"), (short, "Pass")):
            intercom.conversations["31"] |= {"conversation_parts": version["conversation_parts"]}
            intercom.conversations["31"]["updated_at"] = int(timezone.now().timestamp())
            sources.sync(source)
            assert intercom.tags_of("31") == [f"Afterword: {tag}"]
    assert Run.objects.count() == 3


def test_a_bucket_is_synced_from_its_form(sources, tmp_path):
    (tmp_path / "chats").mkdir()
    (tmp_path / "chats/a.json").write_text(json.dumps(chat()))
    with s3_server(tmp_path) as settings:
        sources.sync(sources.add("s3", bucket="chats", **settings))
    assert Conversation.objects.get().metadata == {"source_url": "s3://chats/a.json"}


def test_what_was_erased_is_never_brought_back(sources, service, shop, api, work):
    service.add(chat("one@example.com"), chat("anns", user_id="ann"))
    sources.sync(source := sources.add())
    api.send("DELETE", "/agents/shop/conversations/one@example.com")
    api.post("/user-data/erase", {"user_id": "ann"})
    work()
    service.add(chat("one@example.com", "Changed."), chat("anns", "Changed.", user_id="ann"))
    service.add(chat("not yet fetched", user_id="ann", completed_at=ago(days=1)))
    service.add(chat("ann comes back", user_id="ann"))
    sources.sync(source)
    assert list(stored()) == ["ann comes back"]
    assert "were left out" in sources.page(source)
    assert "example.com" not in str(list(Origin.objects.values()))


def test_a_conversation_that_is_erased_while_its_page_is_prepared_stays_erased(
    sources, service, api, monkeypatch
):
    service.add(chat("a"))
    sources.sync(sources.add())
    locked = sync._locked_if_unchanged

    def erase_first(row):
        api.send("DELETE", "/agents/shop/conversations/a")
        return locked(row)

    monkeypatch.setattr(sync, "_locked_if_unchanged", erase_first)
    sync.store(StoredSource.objects.get(), Page([Sent(**chat("a", "Changed."))], {}, True), timezone.now())
    assert stored() == {}


def test_what_has_expired_is_never_brought_back(sources, service, api, work):
    service.add(chat("old", completed_at=ago(days=40)))
    sources.sync(source := sources.add())
    api.send("PUT", "/agents/shop/retention", {"days": 30})
    work()
    service.add(chat("old", "Reopened."), chat("as old", completed_at=ago(days=40)), chat("new"))
    sources.sync(source)
    assert list(stored()) == ["new"]


def test_a_page_that_two_workers_fetched_is_stored_once(sources):
    sources.add()
    mine, theirs, now = StoredSource.objects.get(), StoredSource.objects.get(), timezone.now()
    sync.store(mine, Page([Sent(**chat("a", "Newer."))], {"next": 2}, False), now)
    sync.store(theirs, Page([Sent(**chat("a", "Older."))], {"next": 1}, False), now)
    assert (stored(), StoredSource.objects.get().cursor) == ({"a": "Newer."}, {"next": 2})


def test_a_rate_limit_is_waited_out_even_if_someone_asks_for_a_sync(sources, service, work, clock):
    service.add(chat())
    source = sources.add()
    service.fetches.clear()
    service.on_fetch = failing(SourceError("HTTP 429.", retry_after=300))
    work()
    sources.sync(source)
    assert (len(service.fetches), next_step(work)) == (1, 300)
    assert "asked Afterword to wait" in sources.page(source)
    service.on_fetch = lambda _: None
    clock.shift(301)
    work()
    assert list(stored()) == ["c-1"]


@pytest.mark.parametrize(
    ("error", "waits", "words"),
    [
        (SourceError("It answered HTTP 500."), [5, 10, 20], "HTTP 500"),
        (SourceError("It refused the key.", permanent=True), [3_600] * 3, "refused the key"),
        (KeyError("a user's words"), [5, 10, 20], "not as expected (KeyError)"),
    ],
)
def test_an_error_is_shown_and_tried_again_ever_later(sources, service, work, clock, error, waits, words):
    source = sources.add()
    service.on_fetch = failing(error)
    for wait in waits:
        work()
        assert next_step(work) == wait
        clock.shift(wait + 1)
    assert words in sources.page(source)
    assert [(result.status, words in result.message) for result in examine()] == [("problem", True)]
    service.on_fetch = lambda _: None
    work()
    assert [result.status for result in examine()] == ["ok"]


def test_unreadable_records_are_listed_redacted_and_take_no_other_with_them(sources, service, api, clock):
    bad = InputError.at("trace 7", "has the role '<b>4111 1111 1111 1111'")
    service.add(bad, chat("good"), chat("a/messages"), chat("also good"), bad)
    sources.sync(source := sources.add())
    page = sources.page(source)
    assert list(stored()) == ["good", "also good"]
    assert (page.count("trace 7: has the role &#x27;&lt;b&gt;[CARD]"), "should not end in" in page) == (
        1,
        True,
    )
    api.post("/user-data/erase", {"user_id": "ann"})
    assert not source.unread.exists()
    service.add(bad)
    sources.sync(source)
    clock.shift(timedelta(days=7, seconds=1))
    delete_what_is_due()
    assert not source.unread.exists()


def test_a_backfill_is_bulk_work_with_one_digest_and_later_conversations_are_live(
    sources, service, slack, work
):
    service.add(*(chat(str(n), CRITICAL, completed_at=ago(minutes=n * 10 + 1)) for n in range(12)))
    source = sources.add()
    service.on_fetch = lambda start: start == 6 and failing(SourceError("It answered HTTP 500."))(start)
    work(waiting=2)
    assert (Run.objects.filter(status="completed").count(), slack.messages) == (6, [])
    service.on_fetch = lambda _: None
    work(waiting=3)
    assert set(Run.objects.values_list("priority", flat=True)) == {Priority.BACKFILL}
    assert ["12 Critical conversations" in str(message) for message in slack.messages] == [True]
    service.add(chat("live", CRITICAL))
    sources.sync(source)
    assert (Run.objects.latest("pk").priority, len(slack.messages)) == (Priority.LIVE, 2)


def test_a_paused_source_fetches_nothing_until_it_is_resumed(sources, service, work):
    sources.press(source := sources.add(), "pause")
    service.add(chat())
    work(waiting=1)
    assert (stored(), work.delayed(sync.SYNC)) == ({}, [])
    sources.press(source, "pause", resume="")
    work()
    assert list(stored()) == ["c-1"]


def test_lost_queues_are_refilled(sources, service, work):
    service.add(chat())
    sources.add()
    OutboxEntry.objects.all().delete()
    background.refill_queues()
    work()
    assert list(stored()) == ["c-1"]


def test_deleting_the_agent_ends_the_sync_and_a_new_agent_with_its_id_starts_afresh(
    sources, service, admin, api, work
):
    service.add(chat(), InputError.at("trace 7", "is broken"))
    sources.sync(sources.add())
    dialog = admin.post("/agents/shop/delete", {"confirm": "shop"}, headers={"X-Describe": "true"})
    assert "Also deletes 1 source (“Mine”)." in dialog.json()["dialog"]["lines"]
    admin.post("/agents/shop/delete", {"confirm": "shop"})
    work(waiting=1)
    assert (StoredSource.objects.count(), Origin.objects.count(), work.delayed(sync.SYNC)) == (0, 0, [])
    Shop(api)
    sources.sync(sources.add())
    assert list(stored()) == ["c-1"]


@pytest.mark.parametrize("next_file", ["export.json", "tuesday.json"])
def test_erasing_a_files_conversation_leaves_its_id_free_for_a_different_one(
    export, sources, api, tmp_path, next_file
):
    export(monday := chat("1", "Monday.", "Is it Monday?"))
    api.send("DELETE", "/agents/shop/conversations/1")
    longer = monday | {"messages": monday["messages"] + chat("1", "Goodbye.", "Thanks.")["messages"]}
    for version in (monday, longer, chat("1", "Corrected.", "Is it Monday?"), chat("1", "Monday.", "[X]")):
        assert export(version) == []
    (tmp_path / next_file).write_text(json.dumps([chat("1", "Tuesday.", "Where is 7730?")]))
    sources.sync(source := StoredSource.objects.get())
    assert (list(stored().values()), export(monday)) == (["Tuesday."], ["Tuesday."])
    sources.press(source, "remove")
    sources.sync(sources.add("folder", path=str(tmp_path)))
    assert list(stored().values()) == ["Tuesday."]


def test_an_erased_conversation_is_recognised_though_it_was_stored_redacted(export, api, monkeypatch):
    for module in (erased_copies, ingest):
        monkeypatch.setattr(module, "before_storage", lambda _: Redactor(frozenset([RedactionKind.EMAILS])))
    record = chat("1", "Sent to ann@example.com.", "I am ann@example.com.")
    assert export(record) == ["Sent to [EMAIL]."]
    api.send("DELETE", "/agents/shop/conversations/1")
    assert export(record) == []


def test_a_files_erased_conversation_stays_erased_after_the_secret_is_reset(export, api, monkeypatch):
    export(record := chat("1"))
    api.send("DELETE", "/agents/shop/conversations/1")
    for module in (erased_copies, gone):
        monkeypatch.setattr(module, "keyed_digest", partial(keyed_digest, secret="another"))
    assert export(record, chat("2", "Other.")) == ["Other."]


def test_one_project_that_is_added_with_two_keys_stores_each_conversation_once(sources, service):
    def session(answer, *trace_ids):
        return chat("s", answer, metadata={"trace_ids": list(trace_ids)})

    service.add(session("First.", "t1"))
    sources.sync(old := sources.add())
    sources.sync(new := sources.add(key="a-second-key"))
    assert (stored(), Run.objects.count()) == ({"s": "First."}, 1)
    sources.press(old, "pause")
    service.add(session("Second.", "t1", "t2"))
    sources.sync(new)
    assert stored() == {"s": "Second."}
    service.add(session("Only one environment.", "t2"))
    sources.sync(new)
    assert stored() == {"s": "Second."}


def test_two_projects_sessions_with_one_id_are_both_kept(sources, services):
    for number, service in enumerate(services):
        service.add(chat("s", metadata={"trace_ids": [f"t{number}"]}))
    sources.sync(sources.add())
    sources.sync(sources.add(url="http://two.test"))
    assert list(stored()) == ["s", "s~2"]


def test_an_erased_conversation_that_had_given_up_its_id_does_not_return_in_another_file(
    export, sources, api, tmp_path
):
    export(monday := chat("1", "Monday.", "Is it Monday?"))
    export(chat("1", "Tuesday.", "Where is 7730?"))
    api.send("DELETE", f"/agents/shop/conversations/{Conversation.objects.get(original_id='1').external_id}")
    (tmp_path / "archive.json").write_text(json.dumps([monday]))
    sources.sync(StoredSource.objects.get())
    assert list(stored().values()) == ["Tuesday."]
