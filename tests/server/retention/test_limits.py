from datetime import UTC, datetime, timedelta

import pytest
from django.contrib.sessions.models import Session
from django.db import DatabaseError, OperationalError, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from afterword.core.errors import InputError
from afterword.server.governance.retention import limits
from afterword.server.governance.retention.limits import delete_what_is_due
from afterword.server.governance.siem.models import Destination
from afterword.server.grading.evaluations.models import Batch, Rollup, Run
from afterword.server.monitoring.alerts.models import Delivery
from afterword.server.platform.audit.log import record
from afterword.server.platform.audit.models import Entry, EntryKind
from afterword.server.platform.events.models import Event, ViewedRun
from tests.support.samples import CRITICAL, chat


@pytest.fixture
def after(clock, caplog):
    def days_pass(days):
        clock.shift(timedelta(days=days))
        delete_what_is_due()
        assert "could not be deleted" not in caplog.text

    return days_pass


def actions():
    return list(Entry.objects.order_by("pk").values_list("action", flat=True))


def test_the_audit_log_keeps_seven_years_and_says_what_it_deleted(after):
    record(EntryKind.CHANGED, "Old")
    after(2556)
    record(EntryKind.CHANGED, "New")
    assert actions() == ["Old", "New"]
    after(2)
    assert actions() == ["New", "Deleted audit entries that were past their period"]
    at = "2031-03-02 09:00 UTC"
    assert Entry.objects.latest("pk").details == {"entries": 1, "since": at, "until": at}
    with pytest.raises(DatabaseError, match="append-only"), transaction.atomic():
        Entry.objects.all().delete()


def test_no_entry_goes_without_a_record_and_the_other_tables_do_not_wait(clock, monkeypatch):
    def fill_the_disk(*_, **__):
        raise OperationalError("database or disk is full")

    record(EntryKind.CHANGED, "Old")
    Batch.objects.create(selection={})
    monkeypatch.setattr("afterword.server.platform.audit.expiry.record", fill_the_disk)
    clock.shift(timedelta(days=3000))
    delete_what_is_due()
    assert (actions(), Batch.objects.count()) == (["Old"], 0)
    with pytest.raises(DatabaseError, match="append-only"), transaction.atomic():
        Entry.objects.all().delete()


def test_an_entry_stays_until_the_siem_has_it(after):
    destination = Destination.objects.create(kind="splunk", paused=True)
    record(EntryKind.CHANGED, "Unsent")
    after(3000)
    assert actions() == ["Unsent"]
    destination.delete()
    after(0)
    assert "Unsent" not in actions()


def test_zero_days_is_for_ever(after, configure):
    configure(audit_days="0")
    record(EntryKind.CHANGED, "Old")
    after(30_000)
    assert actions() == ["Old"]


def test_for_ever_includes_what_was_written_while_the_clock_was_reset(after, configure):
    configure(audit_days="0")
    Entry.objects.create(action="Old", at=datetime(1970, 1, 1, 0, 5, tzinfo=UTC))
    after(1)
    assert actions() == ["Old"]


def test_a_default_period_starts_at_the_upgrade_and_a_chosen_one_at_once(after, clock, configure):
    record(EntryKind.CHANGED, "Old")
    clock.shift(timedelta(days=3000))
    MigrationRecorder.Migration.objects.update(applied=timezone.now())
    after(1000)
    assert actions() == ["Old"]
    configure(audit_days="2557")
    after(0)
    assert "Old" not in actions()


@pytest.mark.parametrize("setting", [{"audit_days": "7"}, {"siem_backlog": "10"}, {"span_days": "-1"}])
def test_a_limit_that_is_likely_a_slip_is_refused(configure, setting):
    with pytest.raises(InputError, match=f"AFTERWORD_{next(iter(setting)).upper()}"):
        configure(**setting)


def test_history_goes_after_a_year_and_no_figure_changes(after, shop, work, slack, admin, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FOUND", 2)
    shop.send(chat("sent", CRITICAL))
    work()
    failed = Delivery.objects.create(agent_id="shop", channel_type="slack", state=Delivery.State.FAILED)

    def figures():
        adoption = shop.api.get("/analytics/adoption").json()["events"]
        return shop.metrics(days=1000)["grades"], adoption, shop.evaluation("sent")

    before = figures()
    after(364)
    assert (Event.objects.exists(), Delivery.objects.count(), Session.objects.count()) == (True, 2, 0)
    after(2)
    assert (Event.objects.exists(), list(Delivery.objects.all())) == (False, [failed])
    assert figures() == before


def test_what_an_erased_conversation_leaves_behind_goes(after, shop, work):
    shop.send(chat("kept"), chat("erased", CRITICAL))
    work()
    ViewedRun.objects.bulk_create(ViewedRun(run.pk) for run in Run.objects.all())
    shop.api.send("DELETE", f"{shop.path}/conversations/erased")
    counted = set(Rollup.objects.exclude(number=0).values_list())
    assert Rollup.objects.count() > len(counted)
    after(0)
    assert set(Rollup.objects.values_list()) == counted
    assert ViewedRun.objects.get().run == Run.objects.get().pk
