"""A worker: DBOS, a dispatcher that keeps its queues filled from the ledger, and a heartbeat."""

import logging
import sqlite3
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple

from dbos import DBOS, SetWorkflowID
from django.db import connection

from afterword.server.web.environment import environment
from afterword.server.worker import jobs, upkeep
from afterword.server.worker.jobs import Queue
from afterword.server.worker.models import Worker
from afterword.server.worker.workflows import chore_workflow, job_workflow

logger = logging.getLogger(__name__)

IDLE_SECONDS = 0.25
BUSY_SECONDS = 0.05
HEARTBEAT_SECONDS = 2
DRAIN_SECONDS = 5


class _Runtime:
    def __init__(self) -> None:
        self.id = uuid.uuid4().hex
        self.slots = {
            Queue.ALERTS: 8,
            Queue.GENERAL: 8,
            Queue.REPLAYS: 8,
            Queue.EMBEDDED_JUDGE: 1,
            Queue.HOSTED_JUDGE: environment().judge_concurrency,
        }
        self.workers = upkeep.beat(self.id)
        self.stopping = threading.Event()
        self.filled_at = dict.fromkeys(Queue, 0.0)

    def dispatch(self) -> None:
        jobs.changed.clear()
        busy = False
        for queue, slots in self.slots.items():
            for ticket in jobs.claim(queue, slots * self.workers):
                with SetWorkflowID(ticket.workflow_id):
                    DBOS.enqueue_workflow(queue, job_workflow, *astuple(ticket))
                self.filled_at[queue] = time.monotonic()
            # A job frees its slot in the ledger a moment before it does in DBOS, so one wake isn't enough.
            if time.monotonic() - self.filled_at[queue] < IDLE_SECONDS:
                DBOS.wake_queue(queue)
                busy = True
        jobs.changed.wait(BUSY_SECONDS if busy else IDLE_SECONDS)

    def keep_up(self) -> None:
        self.workers = upkeep.beat(self.id)
        upkeep.take_back_lost_jobs()
        upkeep.prune_workflows()
        self.stopping.wait(HEARTBEAT_SECONDS)

    def repeat(self, turn: Callable[[], None]) -> None:
        while not self.stopping.is_set():
            try:
                turn()
            except Exception:
                logger.exception("The worker met an error and will go on")
                connection.close()
                self.stopping.wait(HEARTBEAT_SECONDS)


@contextmanager
def running_worker() -> Iterator[None]:
    runtime = _Runtime()
    # One version for ever: DBOS never runs work that was enqueued under another.
    DBOS(
        config={
            "name": "afterword",
            "application_version": "1",
            "executor_id": runtime.id,
            "system_database_url": _dbos_database(),
            "log_level": "ERROR",
        }
    )
    DBOS.launch()
    for queue, slots in runtime.slots.items():
        DBOS.register_queue(queue, worker_concurrency=slots)
    DBOS.apply_schedules(
        [
            {"schedule_name": name, "workflow_fn": chore_workflow, "schedule": cron, "context": name}
            for name, (cron, _) in jobs.CHORES.items()
        ]
    )
    threads = [
        threading.Thread(target=runtime.repeat, args=[turn]) for turn in (runtime.dispatch, runtime.keep_up)
    ]
    for thread in threads:
        thread.daemon = True
        thread.start()
    try:
        yield
    finally:
        runtime.stopping.set()
        for thread in threads:
            thread.join()
        DBOS.destroy(workflow_completion_timeout_sec=DRAIN_SECONDS)
        Worker.objects.filter(id=runtime.id).delete()


def _dbos_database() -> str:
    settings = environment()
    if settings.database_url:
        return settings.database_url.get_secret_value().replace("postgres://", "postgresql://", 1)
    path = settings.home / "dbos.sqlite3"
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA journal_mode=WAL")
    return f"sqlite:///{path}"
