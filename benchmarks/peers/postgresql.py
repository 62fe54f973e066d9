"""Afterword on a PostgreSQL of the benchmark's own, which flushes to disk as a real one does."""

import os
import shutil
import subprocess
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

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
from tests.support.server import free_port

FEW_SLOTS = 4
CONNECTIONS = "SELECT count(*) - 1 FROM pg_stat_activity WHERE backend_type = 'client backend'"
SIZE = "SELECT pg_database_size(current_database())"


def workers(bench, processes, rounds):
    """One `serve`, and `worker` for the rest. With so few slots the judge is the limit, and not the cores."""
    with (
        cluster() as (_, env),
        serving(bench, env | {"AFTERWORD_JUDGE_CONCURRENCY": str(FEW_SLOTS)}) as server,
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
        cluster() as (database, env),
        serving(bench, env) as server,
        _busiest(env) as connections,
    ):
        pids, spent = {"afterword": server.process.pid, "postgresql": database}, {}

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


@contextmanager
def cluster():
    """Gives its process id, and the setting that names it."""
    on_path = shutil.which("initdb")
    found = [Path(on_path)] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    assert found, "PostgreSQL's initdb is neither on the PATH nor in /usr/lib/postgresql"
    user, port = "postgres" if os.getuid() == 0 else None, free_port()
    with tempfile.TemporaryDirectory() as folder:
        if user:  # It refuses to run as root.
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [found[-1].with_name(program), "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--auth=trust", "--encoding=UTF8", "--username=postgres", "--no-sync")
        run("pg_ctl", "--wait", "--log=log", "-o", f"-p {port} -k {folder} -c max_connections=300", "start")
        try:
            pid = int(Path(folder, "data", "postmaster.pid").read_text().split()[0])
            yield pid, {"AFTERWORD_DATABASE_URL": f"postgresql://postgres@127.0.0.1:{port}/postgres"}
        finally:
            run("pg_ctl", "--mode=immediate", "stop")


@contextmanager
def _busiest(env):
    """Gives a list that gains the number of connections twice a second."""
    counts, over = [], threading.Event()

    def watch():
        with psycopg.connect(env["AFTERWORD_DATABASE_URL"], autocommit=True) as connection:
            while not over.wait(0.5):
                counts.append(connection.execute(CONNECTIONS).fetchone()[0])

    (watcher := threading.Thread(target=watch)).start()
    try:
        yield counts
    finally:
        over.set()
        watcher.join()
