"""Afterword alone, while much is waiting or the provider pushes back."""

import math
import random
import statistics
import threading
import time

from benchmarks.peers.processes import memory_mb
from benchmarks.peers.serving import AGENT, SLOTS, graded, missing, send, serving, wait_until
from benchmarks.peers.table import percentile
from tests.support.judge import ScriptedJudge, follow_directions, http_error
from tests.support.samples import broken_tool
from tests.support.slack import TOKEN, FakeSlack

JUDGE_SECONDS = 1
LARGEST_BATCH = 1_000
ALERTS_AN_AGENT = 8  # Many more within a minute would be a storm, and be gathered into a digest.


def alert_delay(bench, backfill, alerts):
    """From sending a conversation with a failed tool to its Slack message, less the judge's time."""
    # A message names the tool that failed, and not the conversation.
    names = [f"tool_{n:04}" for n in range(alerts)]
    agents = [f"live-{n // ALERTS_AN_AGENT}" if n >= ALERTS_AN_AGENT else AGENT for n in range(alerts)]
    with (
        FakeSlack() as slack,
        serving(bench, {"AFTERWORD_SLACK_URL": slack.url, "AFTERWORD_SLACK_TOKEN": TOKEN}) as server,
    ):
        for agent in set(agents) - {AGENT}:
            server.add_agent(agent, bench.rubric)
        bench.judge.reset(JUDGE_SECONDS)
        _start_backfill(server, bench.conversations(backfill))
        wait_until(lambda: bench.judge.stats()["calls"] >= SLOTS)
        # Uneven gaps, or every conversation would meet the judge's slots at the same point of their round.
        gaps, sent, earlier = random.Random(1), {}, len(slack.requests)
        for agent, name in zip(agents, names, strict=True):
            time.sleep(gaps.uniform(0, 1))
            sent[name] = time.monotonic()
            server.send(agent, broken_tool(name, tool=name))

        def arrival(name):
            return next((r.at for r in slack.requests[earlier:] if name.encode() in r.body), None)

        wait_until(lambda: all(map(arrival, sent)))
        assert bench.judge.stats()["calls"] < backfill, "the backfill ended too soon"
    delays = [arrival(name) - at - JUDGE_SECONDS for name, at in sent.items()]
    return {"p95_s": percentile(delays, 0.95), "median_s": statistics.median(delays), "delays": delays}


def _start_backfill(server, conversations):
    def post(path, body=None):
        return server.api.post(f"/agents/{AGENT}/{path}", json=body).raise_for_status().json()

    for start in range(0, len(conversations), LARGEST_BATCH):
        post("conversations?hold=true", {"conversations": conversations[start : start + LARGEST_BATCH]})
    draft = post("backfills", {"session_ids": [c["id"] for c in conversations]})["backfill"]
    post(f"backfills/{draft['id']}/start")


def flood(bench, count):
    """How long another agent's ten take: alone, and sent after a flood that is just as live."""
    few = bench.conversations(10)
    with serving(bench) as server:

        def seconds(agent):
            server.add_agent(agent, bench.rubric)
            began = time.perf_counter()
            send(server, agent, few)
            wait_until(lambda: graded(server, agent) == len(few), every=0.1)
            took = time.perf_counter() - began
            assert not missing(server.evaluations(agent), few, bench.rubric)
            return took

        bench.judge.reset(JUDGE_SECONDS)
        alone = seconds("alone")
        # In requests of the same size, since a large one is less urgent anyway.
        send(server, AGENT, bench.conversations(count), batch=len(few))
        waiting = count - bench.judge.stats()["calls"]
        assert waiting > count / 3, "the flood was graded nearly as fast as it was sent"
        return {"alone_s": alone, "flooded_s": seconds("behind"), "waiting": waiting}


class LimitedJudge(ScriptedJudge):
    """Answers 429 while `limit` calls are in flight. The peers' mock can only fail at random."""

    def __init__(self, limit):
        super().__init__()
        self.script, self.limit, self.seconds = self._answer, limit, 0
        self.in_flight, self.calls, self._lock = 0, [], threading.Lock()

    def _answer(self, request):
        with self._lock:
            taken = self.in_flight < self.limit
            self.in_flight += taken
            self.calls.append(taken)
        if not taken:
            return http_error(429, "Rate limit reached", "rate_limit_exceeded", {"Retry-After": 1})
        time.sleep(self.seconds)
        with self._lock:
            self.in_flight -= 1
        return follow_directions(request)


def rate_limit(bench, limit, seconds):
    """It has `seconds` to settle, is watched as long again, and then the limit is lifted."""
    conversations = bench.conversations(2 * seconds * (limit + SLOTS))
    with LimitedJudge(SLOTS) as judge, serving(bench, judge.env) as server:
        judge.limit, judge.seconds, judge.calls = limit, JUDGE_SECONDS, []
        send(server, AGENT, conversations)
        time.sleep(seconds)
        settled = len(judge.calls)
        time.sleep(seconds)
        calls, lifted, judge.limit = judge.calls[settled:], time.monotonic(), len(conversations)

        def ended():
            return sum(judge.calls) + len(failed) >= len(conversations)

        failed = server.evaluations(AGENT, status="failed")
        wait_until(lambda: judge.in_flight >= 0.75 * SLOTS or ended(), every=0.01)
        recovery, judge.seconds = math.inf if ended() else time.monotonic() - lifted, 0
        wait_until(lambda: graded(server, AGENT) + len(failed) >= len(conversations), every=0.5)
        return {
            "refused_percent": 100 * calls.count(False) / len(calls) if calls else math.nan,
            "used_percent": 100 * sum(calls) * JUDGE_SECONDS / (seconds * limit),
            "recovery_s": recovery,
            "missing": missing(server.evaluations(AGENT), conversations, bench.rubric),
        }


def backlog(bench, few, many):
    """The most memory in five seconds of grading, at each depth. The conversations have two messages."""
    opening, sent, figures = bench.conversations(1)[0]["messages"][:2], 0, {}
    with serving(bench) as server:
        bench.judge.reset(JUDGE_SECONDS)
        # Each thread keeps the room that its largest request took. These are stored, and do not wait.
        for request in range(many // 5 // LARGEST_BATCH):
            held = [{"id": f"held-{request}-{n}", "messages": opening} for n in range(LARGEST_BATCH)]
            server.api.post(f"/agents/{AGENT}/conversations?hold=true", json=held).raise_for_status()
        for name, depth in ("few", few), ("many", many):
            # Enough that as many are still waiting when the five seconds are over.
            while (lacking := depth + 6 * SLOTS + bench.judge.stats()["calls"] - sent) > 0:
                ids = range(sent, sent := sent + min(max(lacking, 4 * SLOTS), LARGEST_BATCH))
                server.send(AGENT, *({"id": f"c-{n}", "messages": opening} for n in ids))
            samples = [time.sleep(0.25) or memory_mb(server.process.pid) for _ in range(20)]
            figures |= {f"{name}_mb": max(samples), f"{name}_waiting": sent - bench.judge.stats()["calls"]}
    return figures
