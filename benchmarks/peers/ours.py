"""Afterword on the peers' own job."""

import json
import os
import resource
import subprocess
import time
from contextlib import ExitStack

from benchmarks.peers import environments
from benchmarks.peers.processes import cpu_ms, memory_mb
from benchmarks.peers.serving import AGENT, missing, send, serving, wait_for_the_last
from tests.support.server import Server

GAP_SECONDS = 0.1
IDLE_SECONDS = 3  # As long as Phoenix's script waits.


def grading(bench, count, latency, fail_rate):
    with serving(bench) as server:
        return grade_on(bench, server, count, latency, fail_rate)


def burst(bench, count):
    """Grade with as many calls in flight as there are conversations."""
    with serving(bench, {"AFTERWORD_JUDGE_CONCURRENCY": str(count)}) as server:
        return grade_on(bench, server, count, latency=1)


def one_at_a_time(bench, count):
    """Send each conversation in its own request, far enough apart that they share no transaction."""
    conversations = bench.conversations(count)
    with serving(bench) as server:
        bench.judge.reset(latency=0)
        cpu = cpu_ms(server.process.pid)
        for conversation in conversations:
            server.send(AGENT, conversation)
            time.sleep(GAP_SECONDS)
        wait_for_the_last(bench.judge, server, count)
        cpu = cpu_ms(server.process.pid) - cpu
        assert not missing(server.evaluations(AGENT), conversations, bench.rubric)
    return {"cpu_ms": cpu / count}


def grade_on(bench, server, count, latency, fail_rate=0):
    """From the first request to the last stored grade."""
    conversations, pid = bench.conversations(count), server.process.pid
    bench.judge.reset(latency, fail_rate)
    began, cpu = time.perf_counter(), cpu_ms(pid)
    send(server, AGENT, conversations)
    wait_for_the_last(bench.judge, server, count)
    seconds, cpu, calls = time.perf_counter() - began, cpu_ms(pid) - cpu, bench.judge.stats()
    memory = memory_mb(pid)
    lost = missing(server.evaluations(AGENT), conversations, bench.rubric)
    assert fail_rate or not lost, f"{lost} of {count} results are missing or incomplete"
    return {
        "a_second": count / seconds,
        "cpu_ms": cpu / count,
        "calls": calls["calls"] / count,
        "characters": (calls["prompt_chars"] + calls["schema_chars"]) / count,
        "memory_mb": memory,
        "missing": lost,
        "judge": calls,
    }


def ingest(bench, count, batch, grading):
    """Unless `grading`, the judge holds its calls. It is killed at its last answer, and must keep all."""
    conversations = bench.conversations(count)
    with serving(bench) as server, ExitStack() as stack:
        bench.judge.reset(latency=1)
        if not grading:
            stack.enter_context(bench.judge.paused())
        began, cpu = time.perf_counter(), cpu_ms(server.process.pid)
        send(server, AGENT, conversations, batch)
        seconds, cpu = time.perf_counter() - began, cpu_ms(server.process.pid) - cpu
        server.kill()
        [(kept,)] = server.sql(f"SELECT count(*) FROM conversations_conversation WHERE agent_id = '{AGENT}'")
    assert kept == count, f"{kept} of {count} were kept"
    return {"a_second": count / seconds, "cpu_ms": cpu / count}


def command_line(bench, count):
    """All the CPU of `afterword grade`, its start included."""
    folder, conversations = bench.scratch(), bench.conversations(count)
    (folder / "rubric.json").write_text(json.dumps(bench.rubric))
    (folder / "conversations.jsonl").write_text("\n".join(map(json.dumps, conversations)))
    command = [*bench.program, "grade", "conversations.jsonl", "--rubric", "rubric.json", "--json"]
    env = os.environ | bench.judge.env | {"AFTERWORD_HOME": str(folder)}
    bench.judge.reset(latency=0)
    cpu = _cpu_of_ended_children()
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=300)
    cpu = _cpu_of_ended_children() - cpu
    assert done.returncode == 0, done.stderr
    assert not missing(map(json.loads, done.stdout.splitlines()), conversations, bench.rubric)
    return {"total_cpu_ms": cpu * 1000}


def footprint(bench):
    """With no judge set. The first start makes the database."""
    figures = environments.size(bench.installed)
    server = Server(bench.scratch(), {}, program=bench.program)
    for start in ("first_start", "restart"):
        began = time.perf_counter()
        server.start()
        try:
            figures[f"{start}_s"] = time.perf_counter() - began
            time.sleep(IDLE_SECONDS)
            figures[f"{start}_idle_mb"] = memory_mb(server.process.pid)
        finally:
            server.kill()
    return figures


def _cpu_of_ended_children():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
