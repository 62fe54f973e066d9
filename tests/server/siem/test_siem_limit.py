from datetime import timedelta

import pytest

from afterword.server.admin.operations.doctor import notifiers
from afterword.server.governance.retention.limits import delete_what_is_due
from afterword.server.governance.siem import gaps
from afterword.server.governance.siem.gaps import limit_siem_backlogs
from afterword.server.governance.siem.models import Gap, Pending
from afterword.server.platform.audit.log import record
from afterword.server.platform.audit.models import Entry, EntryKind
from afterword.server.setup.usage import credits
from tests.support.samples import CRITICAL, chat

DROPPED = "Dropped events that waited for a SIEM"


@pytest.fixture(autouse=True)
def small_limit(configure, settings, clock, monkeypatch):
    settings.AFTERWORD.siem_backlog = 10
    monkeypatch.setattr(gaps, "BATCH", 4)


@pytest.fixture
def catch_up(work):
    def resume(destination):
        destination.change(paused=False)
        for _ in range(10):
            work(waiting=1)
            limit_siem_backlogs()
        assert destination.shows("backlog") == (0,)

    return resume


def doctor():
    return [result.status for result in notifiers.siem() if "were dropped" in result.message]


@pytest.mark.parametrize("include_audit", [False, True])
def test_what_is_dropped_is_told_and_sent_again(shop, splunk, work, admin, catch_up, include_audit):
    shop.send(chat("before"))
    work()
    destination = splunk.add(paused=True, include_audit=include_audit)
    for number in range(15):
        shop.send(chat(f"c-{number}", CRITICAL))
        record(EntryKind.CHANGED, "Something")
        work()
    owed = {str(row.event_id) for row in Pending.objects.all()}

    limit_siem_backlogs()
    limit_siem_backlogs()
    assert destination.shows("backlog", "dropped") == (10, len(owed) - 9)
    assert Entry.objects.get(action=DROPPED).details["dropped"] == len(owed) - 9
    assert doctor() == ["problem"]
    for page in ("/", f"/siem/{destination.id}"):
        assert f"so {len(owed) - 9} from" in admin.get(page, follow=True).text

    catch_up(destination)
    sent = [event["id"] for event in splunk.events]
    assert owed <= set(sent)
    assert len(sent) == len(set(sent))
    assert "before" not in {event.get("conversation_id") for event in splunk.events}
    assert [event["details"]["dropped"] for event in splunk.events if event.get("action") == DROPPED] == [
        len(owed) - 9
    ]
    assert doctor() == ["warning"]


def test_what_cannot_be_made_again_goes_last_and_is_counted(shop, splunk, work):
    splunk.add(paused=True)
    shop.send(*(chat(f"c-{number}") for number in range(14)))
    work()
    for row in Pending.objects.order_by("pk")[:11]:
        row.facts["type"] = "evaluation.corrected"
        row.save()
    limit_siem_backlogs()
    assert (Gap.objects.get().dropped, Gap.objects.get().lost) == (5, 2)
    assert "2 corrections" in str(Gap.objects.get())


def test_a_gap_closes_without_erased_conversations_and_is_shown_for_a_week(
    shop, splunk, work, catch_up, clock
):
    destination = splunk.add(paused=True)
    for number in range(11):
        shop.send(chat(f"c-{number}"))
        work()
    limit_siem_backlogs()
    shop.api.send("DELETE", f"{shop.path}/conversations/c-0")
    catch_up(destination)
    assert {e.get("conversation_id") for e in splunk.events} == {None, *(f"c-{n}" for n in range(1, 11))}
    clock.shift(timedelta(days=8))
    delete_what_is_due()
    assert doctor() == []


def test_a_pass_is_not_sent_again_after_its_withdrawal(shop, splunk, work, catch_up):
    destination = splunk.add(paused=True)
    for number in range(11):
        shop.send(chat(f"c-{number}"))
        work()
    credits.set_monthly_limit(0)
    shop.append("c-0", CRITICAL)
    work(waiting=2)
    limit_siem_backlogs()
    catch_up(destination)
    assert [e["type"] for e in splunk.events if e.get("conversation_id") == "c-0"] == ["evaluation.withdrawn"]


def test_an_entry_that_is_to_be_sent_again_outlasts_its_period(splunk, clock):
    splunk.add(paused=True, include_audit=True)
    for _ in range(12):
        record(EntryKind.CHANGED, "Owed")
    limit_siem_backlogs()
    clock.shift(timedelta(days=3000))
    delete_what_is_due()
    assert Entry.objects.filter(action="Owed").count() == 12
