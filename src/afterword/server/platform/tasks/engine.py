"""Runs background tasks on DBOS, which owns the queues, delays, schedules and recovery.

DBOS cannot join a Django transaction, so tasks reach it through the outbox. Its tables hold only task names
and row ids. So a workflow has no steps: DBOS would store the users' text that passed between them.
"""

import asyncio
import logging
import sqlite3
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime, timedelta
from functools import cache
from operator import attrgetter
from typing import Any

from dbos import DBOS, EnqueueOptions, WorkflowHandle, error
from django.db import connection, transaction
from django.utils import timezone

from afterword.core.retry import backoff
from afterword.server.platform.database.threads import in_database
from afterword.server.platform.tasks import background, heartbeat
from afterword.server.platform.tasks.background import EMBEDDED_JUDGE, HOSTED_JUDGE, REPLAYS
from afterword.server.platform.tasks.models import OutboxEntry, Worker
from afterword.server.platform.web.environment import environment

logger = logging.getLogger(__name__)

APP_VERSION = "2"  # Keep this constant. DBOS never runs work that was enqueued under another version.
RELAY_AT_ONCE = 100
RELAY_PAUSE_SECONDS = 0.05  # Entries that come in quick succession share one read and one delete.
KEEP_FINISHED_WORKFLOWS = timedelta(minutes=10)
_PARTITIONED = (HOSTED_JUDGE, EMBEDDED_JUDGE, REPLAYS)

_running: set[str | None] = set()  # The ids of the workflows that this process is running.
_stalled: set[str] = set()  # Its workflows that were pending, but not running, at the last check.


def relay_outbox() -> None:
    """Hand the most urgent outbox entries to DBOS, and signal `outbox_changed` if there may be more."""
    entries = list(OutboxEntry.objects.order_by("priority", "pk")[:RELAY_AT_ONCE])
    # Of several requests for the same work, only the newest counts.
    newest = {(entry.task, entry.queue, *entry.ids): entry for entry in sorted(entries, key=attrgetter("pk"))}
    must_wait = {e.pk for e in sorted(newest.values(), key=attrgetter("priority")) if not _relay(e)}
    if relayed := {entry.pk for entry in entries} - must_wait:
        with transaction.atomic():
            OutboxEntry.objects.filter(pk__in=relayed).delete()
        if len(entries) == RELAY_AT_ONCE:
            background.outbox_changed.set()


def _relay(entry: OutboxEntry) -> bool:
    """Enqueue an entry in place of a waiting workflow for its row. Return False if that one is running."""
    workflow = _enqueue(entry)
    if workflow.workflow_id == str(entry.workflow_id):
        DBOS.wake_queue(entry.queue)
        return True
    other = workflow.get_status()
    if other.status == "DELAYED" or (other.status == "ENQUEUED" and other.priority != entry.priority):
        DBOS.cancel_workflow(workflow.workflow_id)
        return _relay(entry)
    return other.status == "ENQUEUED"


def _enqueue(entry: OutboxEntry, **attributes: Any) -> WorkflowHandle[None]:
    """Return the entry's new workflow, or the unfinished one that its task already has for the same row."""
    register_queue(entry.queue)
    options = EnqueueOptions(workflow_name="task", queue_name=entry.queue, app_version=APP_VERSION)
    options["workflow_id"] = str(entry.workflow_id)  # So that relaying an entry twice enqueues it once.
    options["priority"] = entry.priority
    options["attributes"] = {"size": len(entry.ids), **attributes}  # For the doctor and the metrics.
    if entry.queue.startswith(_PARTITIONED):
        options["queue_partition_key"] = entry.partition_key or "-"
    if (delay := (entry.due_at - timezone.now()).total_seconds()) > 0:
        options["delay_seconds"] = delay
    if len(entry.ids) == 1:
        options["deduplication_id"] = f"{entry.task} {entry.ids[0]}"
        options["duplication_policy"] = "return-existing"
    return DBOS.enqueue_workflow_with_options(options, entry.task, entry.ids, entry.queue)


@cache
def register_queue(queue: str) -> None:
    slots, calls = 1 if queue.startswith(EMBEDDED_JUDGE) else 8, environment().judge_concurrency
    if queue.startswith(f"{HOSTED_JUDGE}/live"):
        slots = calls
    elif queue.startswith(HOSTED_JUDGE):  # Some groups are small, or still getting ready.
        slots = max(int(1.5 * calls / background.group_size()) + 2, min(calls // 8, 8))
    each = slots if queue.startswith(_PARTITIONED) else None
    DBOS.register_queue(queue, worker_concurrency=slots, partition_worker_concurrency=each)


@DBOS.workflow(name="task", max_recovery_attempts=None)
async def task_workflow(name: str, ids: list[int], queue: str) -> None:
    _running.add(DBOS.workflow_id)
    try:
        return await background.tasks[name](*ids)
    except Exception:
        logger.exception("A task failed and will be tried again", extra={"task": name, "ids": ids})
    finally:
        _running.discard(DBOS.workflow_id)
        if this_task := asyncio.current_task():
            this_task.add_done_callback(lambda _: _fill_the_slot(queue))
    # DBOS stores this error. It must not carry the original, which may quote a conversation.
    raise RuntimeError(f"The task {name} failed.")


def _fill_the_slot(queue: str) -> None:
    background.outbox_changed.set()
    with suppress(error.DBOSException):  # The worker is stopping.
        DBOS.wake_queue(queue)


@DBOS.workflow(name="periodic_task")
async def periodic_workflow(scheduled_for: datetime, name: Any) -> None:
    try:
        await in_database(background.periodic_tasks[name][1])
    except Exception:
        logger.exception("The periodic task %s failed", name)


def recover() -> None:
    """Have DBOS run again the workflows that have lost their worker."""
    global _stalled
    pending = DBOS.list_workflows(status="PENDING", load_input=False)
    if dead := {str(w.executor_id) for w in pending}.difference(Worker.objects.values_list("id", flat=True)):
        DBOS.recover_workflows(list(dead))

    # A workflow also stays pending if DBOS could not write its outcome, as on a full disk.
    idle = {
        w.workflow_id for w in pending if (w.name, w.executor_id) == ("task", DBOS.executor_id)
    } - _running
    if idle & _stalled:
        DBOS.resume_workflows(list(idle & _stalled))
    _stalled = idle - _stalled


def retry_and_prune() -> None:
    """Enqueue failed workflows again, with a growing delay, and delete those that have long ended."""
    for failed in DBOS.list_workflows(name="task", status="ERROR", load_output=False, limit=200):
        assert failed.input
        name, ids, queue = failed.input["args"]
        failures = (failed.attributes or {}).get("failures", 0) + 1
        retry = OutboxEntry(task=name, ids=ids, queue=queue, priority=failed.priority or 1)
        retry.workflow_id = uuid.uuid5(uuid.UUID(failed.workflow_id), "retry")
        retry.partition_key = failed.queue_partition_key or ""
        retry.due_at = timezone.now() + timedelta(seconds=backoff(failures, first=1, longest=600))
        _enqueue(retry, failing_task=name, failures=failures)
        DBOS.delete_workflow(failed.workflow_id)

    ended, before = ["SUCCESS", "CANCELLED"], (timezone.now() - KEEP_FINISHED_WORKFLOWS).isoformat()
    if old := DBOS.list_workflows(status=ended, end_time=before, limit=1_000, load_input=False):
        DBOS.delete_workflows([workflow.workflow_id for workflow in old])


@contextmanager
def running_worker() -> Iterator[None]:
    """Run tasks until the block ends, and then give the running ones some time to finish."""
    heartbeat.beat()
    launch_dbos(dbos_database_url())
    _apply_schedules()
    stopping, stopped = threading.Event(), threading.Event()
    relay = _repeat(_wait_and_relay, stopping, RELAY_PAUSE_SECONDS)
    _repeat(recover, stopping, heartbeat.SECONDS)
    _repeat(retry_and_prune, stopping, heartbeat.SECONDS)
    beating = _repeat(heartbeat.beat, stopped, heartbeat.SECONDS)
    try:
        yield
    finally:
        stopping.set()
        with suppress(KeyboardInterrupt):  # A second signal stops it at once.
            relay.join()
            # The heartbeat goes on meanwhile, or another worker would take these tasks over.
            DBOS.destroy(workflow_completion_timeout_sec=round(environment().drain_seconds))
        stopped.set()
        beating.join()
        Worker.objects.filter(id=heartbeat.WORKER_ID).delete()


def launch_dbos(database_url: str) -> None:
    if database_url.startswith("sqlite:///"):  # DBOS does not turn the write-ahead log on by itself.
        with closing(sqlite3.connect(database_url.removeprefix("sqlite:///"))) as database:
            database.execute("PRAGMA journal_mode=WAL")
    DBOS(
        config={
            "name": "afterword",
            "application_version": APP_VERSION,
            "executor_id": heartbeat.WORKER_ID,
            "system_database_url": database_url,
            "sys_db_pool_size": 8,
            "db_engine_kwargs": {"connect_args": {"application_name": heartbeat.session_name()}},
            "log_level": "ERROR",
        }
    )
    DBOS.launch()
    queues = [queue.name for queue in DBOS.list_queues()]
    tables_are_new = background.GENERAL not in queues
    if tables_are_new or OutboxEntry.objects.filter(task=background.REFILL).exists():
        background.refill_queues()
    for queue in (background.GENERAL, *queues):
        register_queue(queue)


def dbos_database_url() -> str:
    settings = environment()
    if settings.database_url:
        return settings.database_url.get_secret_value().replace("postgres://", "postgresql://", 1)
    return f"sqlite:///{settings.home / 'dbos.sqlite3'}"


def _apply_schedules() -> None:
    for schedule in DBOS.list_schedules():
        if schedule["schedule_name"] not in background.periodic_tasks:
            DBOS.delete_schedule(schedule["schedule_name"])
    DBOS.apply_schedules(
        [
            {"schedule_name": name, "workflow_fn": periodic_workflow, "schedule": cron, "context": name}
            for name, (cron, _) in background.periodic_tasks.items()
        ]
    )


def _wait_and_relay() -> None:
    background.outbox_changed.wait(0.5)  # Other processes cannot signal their entries.
    background.outbox_changed.clear()
    relay_outbox()


def _repeat(function: Callable[[], None], until: threading.Event, pause: float) -> threading.Thread:
    def loop() -> None:
        while not until.wait(pause):
            try:
                function()
            except Exception:
                logger.exception("The worker met an error and will go on")
                connection.close()
                until.wait(heartbeat.SECONDS)

    thread = threading.Thread(target=loop, daemon=True)
    thread.start()
    return thread
