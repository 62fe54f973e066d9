"""Afterword on a PostgreSQL of the benchmark's own."""

import threading
import time
from contextlib import ExitStack, contextmanager

import psycopg

from benchmarks.peers.ours import grade_on
from benchmarks.peers.processes import cpu_ms, memory_mb, running
from benchmarks.peers.serving import (
    AGENT,
    SLOTS,
    missing,
    send,
    serving,
    wait_for_the_last,
    wait_until,
    warm_up,
)
from tests.support.postgresql import Cluster

FEW_SLOTS = 4
CONNECTIONS = "SELECT count(*) - 1 FROM pg_stat_activity WHERE backend_type = 'client backend'"
SIZE = "SELECT pg_database_size(current_database())"


def workers(bench, processes, rounds):
    """One `serve`, and `worker` for the rest. With so few slots the judge is the limit, and not the cores."""
    with (
        Cluster() as database,
        serving(bench, _on(database) | {"AFTERWORD_JUDGE_CONCURRENCY": str(FEW_SLOTS)}) as server,
        ExitStack() as others,
    ):
        log = others.enter_context((server.home / "server.log").open("a"))
        for _ in range(processes - 1):
            others.enter_context(running([*server.program, "worker"], env=server.env, stdout=log, stderr=log))
        wait_until(lambda: server.sql("SELECT count(*) FROM worker_worker") == [(processes,)], every=0.5)
        warm_up(bench, server, "every-worker", 3 * FEW_SLOTS * processes, latency=1)
        figures = grade_on(bench, server, rounds * FEW_SLOTS * processes, latency=1)
    return {key: figures[key] for key in ("a_second", "calls", "judge")}


def costs(bench, singly, batched):
    """Ingest is timed while the judge holds every slot, so that no grading is counted with it."""
    conversations = bench.conversations(total := 2 * SLOTS + singly + batched)
    first, second = conversations[: 2 * SLOTS], conversations[2 * SLOTS :]
    with (
        Cluster() as database,
        serving(bench, _on(database)) as server,
        _busiest(database) as connections,
    ):
        pids, spent = {"afterword": server.process.pid, "postgresql": database.pid}, {}

        @contextmanager
        def charged_to(stage, count):
            before = {name: cpu_ms(pid) for name, pid in pids.items()}
            yield
            for name, pid in pids.items():
                key = f"{stage}_{name}_ms"
                spent[key] = spent.get(key, 0) + (cpu_ms(pid) - before[name]) / count

        [(empty,)] = server.sql(SIZE)
        bench.judge.reset(latency=1)
        with bench.judge.paused():
            send(server, AGENT, first)
            with charged_to("grading", total):
                time.sleep(2)
            with charged_to("singly", singly):
                send(server, AGENT, second[:singly], batch=1)
            with charged_to("batched", batched):
                send(server, AGENT, second[singly:])
        with charged_to("grading", total):
            wait_for_the_last(bench.judge, server, total)
        [(filled,)], [(version,)] = server.sql(SIZE), server.sql("SHOW server_version")
        memory, calls = memory_mb(server.process.pid), bench.judge.stats()
        assert not missing(server.evaluations(AGENT), conversations, bench.rubric)
    return spent | {
        "bytes": (filled - empty) / total,
        "characters": (calls["prompt_chars"] + calls["schema_chars"]) / total,
        "connections": max(connections),
        "memory_mb": memory,
        "version": version,
    }


def _on(database):
    return {"AFTERWORD_DATABASE_URL": database.url}


@contextmanager
def _busiest(database):
    """Gives a list that gains the number of connections twice a second."""
    counts, over = [], threading.Event()

    def watch():
        with psycopg.connect(database.url, autocommit=True) as connection:
            while not over.wait(0.5):
                counts.append(connection.execute(CONNECTIONS).fetchone()[0])

    (watcher := threading.Thread(target=watch)).start()
    try:
        yield counts
    finally:
        over.set()
        watcher.join()
