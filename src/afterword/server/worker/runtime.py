"""A worker: DBOS, a dispatcher that feeds its queue from the ledger, and a heartbeat."""

import logging
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import astuple
from queue import Empty

from dbos import DBOS
from django.db import connection

from afterword.server.web.environment import environment
from afterword.server.worker import jobs, sessions, upkeep
from afterword.server.worker.jobs import Queue
from afterword.server.worker.models import Worker
from afterword.server.worker.together import in_hand
from afterword.server.worker.workflows import chore_workflow, jobs_workflow

logger = logging.getLogger(__name__)

IDLE_SECONDS = 0.25
HEARTBEAT_SECONDS = 2
PRUNE_SECONDS = 20
DBOS_QUEUE = "jobs"


class _Runtime:
    def __init__(self) -> None:
        self.id = sessions.WORKER_ID
        calls = environment().judge_concurrency
        # A hosted judge's next runs are made ready while it answers, and wait at its gate.
        ready = calls // 2
        self.slots = {
            Queue.ALERTS: (8, 0),
            Queue.GENERAL: (8, 0),
            Queue.REPLAYS: (8, 0),
            Queue.EMBEDDED_JUDGE: (1, 0),
            Queue.HOSTED_JUDGE: (calls + ready, ready // 2),
        }
        upkeep.beat(self.id)
        self.draining, self.stopped = threading.Event(), threading.Event()
        self.look_at = self.prune_at = 0.0

    def dispatch(self) -> None:
        stirred = self._wait_for_news()
        for queue, (slots, spare) in self.slots.items():
            if queue in stirred and (tickets := jobs.claim(queue, slots, self.id, spare)):
                DBOS.enqueue_workflow(DBOS_QUEUE, jobs_workflow, self.id, list(map(astuple, tickets)))
                DBOS.wake_queue(DBOS_QUEUE)

    def _wait_for_news(self) -> set[str]:
        """Nothing tells of a job that comes due, or that another process has added."""
        stirred = set()
        with suppress(Empty):
            stirred.add(jobs.stirred.get(timeout=max(self.look_at - time.monotonic(), 0)))
            while True:
                stirred.add(jobs.stirred.get_nowait())
        if time.monotonic() < self.look_at:
            return stirred
        self.look_at = time.monotonic() + IDLE_SECONDS
        return set(Queue)

    def keep_up(self) -> None:
        upkeep.beat(self.id)
        upkeep.take_back_lost_jobs(self.id)
        if time.monotonic() > self.prune_at:
            self.prune_at = time.monotonic() + PRUNE_SECONDS
            upkeep.prune_workflows()
        self.stopped.wait(HEARTBEAT_SECONDS)

    def repeat(self, turn: Callable[[], None], until: threading.Event) -> threading.Thread:
        def loop() -> None:
            while not until.is_set():
                try:
                    turn()
                except Exception:
                    logger.exception("The worker met an error and will go on")
                    connection.close()
                    until.wait(HEARTBEAT_SECONDS)

        thread = threading.Thread(target=loop, daemon=True)
        thread.start()
        return thread

    def drain(self) -> None:
        """The heart beats meanwhile, or another worker would take the jobs and ask the judge again."""
        deadline = time.monotonic() + environment().drain_seconds
        with suppress(KeyboardInterrupt):  # Told twice, it stops at once.
            while in_hand and time.monotonic() < deadline:
                time.sleep(0.05)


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
    DBOS.register_queue(DBOS_QUEUE)
    DBOS.apply_schedules(
        [
            {"schedule_name": name, "workflow_fn": chore_workflow, "schedule": cron, "context": name}
            for name, (cron, _) in jobs.CHORES.items()
        ]
    )
    dispatcher = runtime.repeat(runtime.dispatch, runtime.draining)
    heart = runtime.repeat(runtime.keep_up, runtime.stopped)
    try:
        yield
    finally:
        runtime.draining.set()
        dispatcher.join()
        runtime.drain()
        runtime.stopped.set()
        heart.join()
        DBOS.destroy(workflow_completion_timeout_sec=0 if in_hand else 1)
        Worker.objects.filter(id=runtime.id).delete()


def _dbos_database() -> str:
    settings = environment()
    if settings.database_url:
        return settings.database_url.get_secret_value().replace("postgres://", "postgresql://", 1)
    path = settings.home / "dbos.sqlite3"
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA journal_mode=WAL")
    return f"sqlite:///{path}"
