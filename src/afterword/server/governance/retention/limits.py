"""Deletes what is past its period, apart from conversations, which `erasures.py` erases.

`RULES` is the whole list, and docs/reference/limits.md says the same to users. A rule for a table that
release 0.1.0 never emptied uses `_before`, so that an upgrade deletes nothing.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from django.contrib.sessions.models import Session
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from afterword.server.governance.retention.models import Erasure
from afterword.server.governance.siem.models import Destination, Gap, Pending
from afterword.server.grading.evaluations.models import Batch, Rollup, Run
from afterword.server.grading.scorers.models import ScoreRequest
from afterword.server.grading.trials.models import Question, Trial
from afterword.server.improvement.goldens import history
from afterword.server.improvement.goldens.models import GoldenRun, Upload
from afterword.server.improvement.reflections.models import Reflection, StoredEvidence, StoredPattern
from afterword.server.ingest.traces import expiry as span_expiry
from afterword.server.ingest.traces.models import Thread, Tombstone
from afterword.server.integrations.sources.models import UnreadRecord
from afterword.server.monitoring.alerts.models import Delivery
from afterword.server.monitoring.analytics.models import DriftAlert
from afterword.server.monitoring.exports.models import TrainingCount
from afterword.server.monitoring.issues.models import Notification
from afterword.server.platform.accounts.models import Link
from afterword.server.platform.audit import expiry as audit_expiry
from afterword.server.platform.audit.models import Entry
from afterword.server.platform.events.models import Event, ViewedRun
from afterword.server.platform.tasks import background
from afterword.server.platform.web.environment import environment
from afterword.server.setup.agents.models import Agent

logger = logging.getLogger(__name__)

BRANCH_RUN_DAYS = 90
MAX_FOUND = 100_000  # The ids that one search of a table holds in memory.

_NEVER = datetime(1900, 1, 1, tzinfo=UTC)  # No row is older, even from a clock that was reset to 1970.
_UPGRADE = {"app": "siem", "name": "0003_gap"}  # The migration that came with these periods.


@dataclass(frozen=True)
class Rule:
    """Finds the rows of one table that are due, and says how to delete them."""

    due: Callable[[], QuerySet[Any]]
    delete: Callable[[QuerySet[Any]], object] = lambda rows: rows.only("pk").delete()
    batch: int = 200  # Rows to a transaction. Fewer, where each has many rows that hang on it.
    locks_agent: bool = False  # Set where writers hold the agent's lock and add to a row that they have read.


def _ago(days: int) -> datetime:
    return timezone.now() - timedelta(days=days)


def _before(days: int, setting: str = "") -> datetime:
    """Return the time before which rows are due. 0 days means never.

    The period starts at the upgrade at the earliest, unless an admin has chosen it in `setting`.
    """
    is_chosen = setting in environment().model_fields_set
    upgraded_since = MigrationRecorder.Migration.objects.filter(**_UPGRADE, applied__gt=_ago(days))
    return _ago(days) if days and (is_chosen or not upgraded_since.exists()) else _NEVER


def _period(setting: str) -> datetime:
    return _before(getattr(environment(), setting), setting)


def _history() -> datetime:
    return _period("history_days")


def _audit_entries() -> QuerySet[Entry]:
    unsent = Pending.objects.exclude(entry=None).values("entry")
    # The others are about to be sent again, since a SIEM's limit has dropped their events.
    dropped = [Q(pk__range=gap.entries) for gap in Gap.objects.filter(closed_at=None) if gap.entries]
    old = Entry.objects.filter(at__lt=_period("audit_days"))
    return old.exclude(Q(Q(pk__in=unsent), *dropped, _connector=Q.OR))


def _golden_runs() -> QuerySet[GoldenRun]:
    branches = _before(environment().history_days and BRANCH_RUN_DAYS)
    is_old = Q(finished_at__lt=_history()) | Q(finished_at__lt=branches, is_main=False)
    return history.superseded_runs().filter(is_old)


def _reflections() -> QuerySet[Reflection]:
    return Reflection.objects.filter(
        ~Exists(StoredEvidence.objects.filter(reflection=OuterRef("pk"))),
        ~Exists(StoredPattern.objects.filter(changed_by=OuterRef("pk"))),
        finished_at__lt=_history(),
    )


def _batches() -> QuerySet[Batch]:
    is_empty = ~Exists(Run.objects.filter(batch=OuterRef("pk")))
    is_draft = Q(started_at=None, created_at__lt=_ago(7))
    return Batch.objects.filter(is_draft | Q(is_empty, finished_at__lt=_history()))


def _trials() -> QuerySet[Trial]:
    is_plan = Q(started_at=None, created_at__lt=_ago(1))
    return Trial.objects.filter(is_plan | Q(created_at__lt=_ago(30)), question=None)


def _questions() -> QuerySet[Question]:
    started = Trial.objects.filter(question=OuterRef("pk"), started_at__isnull=False)
    return Question.objects.filter(Q(~Exists(started), created_at__lt=_ago(1)) | Q(created_at__lt=_ago(30)))


def _after_upgrade(rows: QuerySet[Any]) -> QuerySet[Any]:
    """Return these rows, which have no date and no use, unless the upgrade was less than a day ago."""
    return rows.none() if _before(1) == _NEVER else rows


_SETTLED = [Delivery.State.SENT, Delivery.State.DISMISSED]

RULES = {
    # Records, whose periods are settings.
    "audit entries": Rule(_audit_entries, audit_expiry.delete_entries, batch=2_000),
    "receipts of erasures": Rule(lambda: Erasure.objects.filter(completed_at__lt=_period("audit_days"))),
    "raw spans": Rule(
        lambda: span_expiry.threads_with_old_spans(_period("span_days")),
        span_expiry.delete_spans,
        batch=20,
        locks_agent=True,
    ),
    "test runs": Rule(_golden_runs, batch=1, locks_agent=True),
    "product events": Rule(lambda: Event.objects.filter(at__lt=_history()), batch=2_000),
    "alerts": Rule(lambda: Delivery.objects.filter(state__in=_SETTLED, created_at__lt=_history()), batch=20),
    "drift alerts": Rule(lambda: DriftAlert.objects.filter(until__lt=_history())),
    "notifications": Rule(lambda: Notification.objects.filter(is_read=True, event__at__lt=_history())),
    "reflections": Rule(_reflections),
    "batches": Rule(_batches),
    # Work that has served its purpose.
    "trials": Rule(_trials, batch=10),
    "questions": Rule(_questions, batch=1),
    "scorings": Rule(lambda: ScoreRequest.objects.filter(finished_at__lt=_ago(1))),
    "uploads": Rule(lambda: Upload.objects.filter(created_at__lt=_ago(1)), batch=10),
    "counts of training sets": Rule(lambda: TrainingCount.objects.filter(created_at__lt=_ago(7))),
    "unread records": Rule(lambda: UnreadRecord.objects.filter(at__lt=_ago(7))),
    "spans without a conversation": Rule(
        lambda: Thread.objects.filter(conversation=None, waiting=False, heard_at__lt=_ago(1)),
        locks_agent=True,
    ),
    "tombstones": Rule(lambda: Tombstone.objects.filter(at__lt=_ago(7))),
    "closed SIEM gaps": Rule(lambda: Gap.objects.filter(closed_at__lt=_ago(7))),
    "sessions": Rule(lambda: Session.objects.filter(expire_date__lt=_before(1))),
    "links": Rule(lambda: Link.objects.filter(expires_at__lt=_before(30))),
    # What deleting something else leaves behind.
    "empty rollups": Rule(
        lambda: _after_upgrade(Rollup.objects.filter(number=0, extra_weight=0, extra_squares=0)), batch=50
    ),
    "views of deleted runs": Rule(
        lambda: _after_upgrade(ViewedRun.objects.filter(~Exists(Run.objects.filter(pk=OuterRef("run")))))
    ),
    # On PostgreSQL, an event can be written while its destination is being removed.
    "events of removed destinations": Rule(
        lambda: Pending.objects.exclude(destination__in=Destination.objects.all())
    ),
}


@background.periodic_task("17 * * * *")
def delete_what_is_due() -> None:
    for name, rule in RULES.items():
        try:
            while _apply(rule) == MAX_FOUND:
                pass
        except Exception:  # One table's trouble must not let the others grow.
            logger.exception("Old %s could not be deleted. This is tried again in an hour", name)


def _apply(rule: Rule) -> int:
    """Delete the due rows, and return how many. The search takes no lock, since it may read a whole table."""
    due = rule.due()
    found = list(due.order_by().values_list("pk", flat=True)[:MAX_FOUND])
    batches = (found[start : start + rule.batch] for start in range(0, len(found), rule.batch))
    return sum(_delete_batch(rule, due.filter(pk__in=ids)) for ids in batches)


@transaction.atomic
def _delete_batch(rule: Rule, rows: QuerySet[Any]) -> int:
    """Delete those of the rows that are still due. One that another transaction holds waits for next time."""
    if connection.vendor == "postgresql":
        # Give way before PostgreSQL looks for a deadlock, so that it never aborts the other transaction.
        connection.cursor().execute("SET LOCAL lock_timeout = '500ms'")
    if rule.locks_agent:
        agents = Agent.objects.filter(pk__in=rows.values("agent")).order_by("pk")
        list(agents.select_for_update(no_key=True).values_list("pk"))
    held = list(rows.select_for_update(skip_locked=True).values_list("pk", flat=True))
    if held:
        rule.delete(rows.model.objects.filter(pk__in=held))
    return len(held)
