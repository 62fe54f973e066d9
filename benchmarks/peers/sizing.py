"""Ten million conversations a day, worked out from the costs that `postgresql.costs` measures."""

import math

from benchmarks.peers.serving import SLOTS
from benchmarks.peers.table import figure, markdown

A_DAY = 10_000_000
# Assumed, not measured.
PEAK = 3
JUDGE_SECONDS = 5
BUSY = 0.7  # Of a core, which is all that one Python process can use.
CHARACTERS_A_TOKEN = 4
DAYS_KEPT = 90


def plan(costs, a_second):
    """Each conversation comes in a request of its own, which is the costly way."""
    ours = (costs["singly_afterword_ms"] + costs["grading_afterword_ms"]) * a_second / 1000
    database = (costs["singly_postgresql_ms"] + costs["grading_postgresql_ms"]) * a_second / 1000
    in_flight = a_second * JUDGE_SECONDS
    processes = math.ceil(max(ours / BUSY, in_flight / SLOTS))
    return {
        "Conversations/s": a_second,
        "Cores busy in Afterword": ours,
        "Cores busy in PostgreSQL": database,
        f"Calls in flight, {JUDGE_SECONDS} s judge": in_flight,
        f"Processes, each with {SLOTS} calls and at most {BUSY:.0%} of a core": processes,
        "Their memory, GB": processes * costs["memory_mb"] / 1024,
        "Their connections": processes * costs["connections"],
        "Input tokens a minute, millions": a_second * 60 * costs["characters"] / CHARACTERS_A_TOKEN / 1e6,
    }


def tables(costs):
    stages = {"Ingest, one a request": "singly", "Ingest, 50 a request": "batched", "Grading": "grading"}
    cpu = [
        [name, figure(costs[f"{stage}_afterword_ms"]), figure(costs[f"{stage}_postgresql_ms"])]
        for name, stage in stages.items()
    ]
    others = {
        "Bytes stored a conversation, with indexes": costs["bytes"],
        "Prompt and schema characters a conversation": costs["characters"],
        "Most connections of one `serve`": costs["connections"],
        "Its memory after grading, MB": costs["memory_mb"],
    }
    average, peak = (plan(costs, times * A_DAY / 86_400) for times in (1, PEAK))
    gigabytes = A_DAY * costs["bytes"] / 1e9
    totals = {
        "Input tokens a day, billions": A_DAY * costs["characters"] / CHARACTERS_A_TOKEN / 1e9,
        "Storage a day, GB": gigabytes,
        f"Storage for {DAYS_KEPT} days, TB": gigabytes * DAYS_KEPT / 1000,
    }
    return [
        markdown(["CPU ms a conversation", "Afterword", f"PostgreSQL {costs['version'].split()[0]}"], cpu),
        markdown(["Measured", ""], ([name, figure(value)] for name, value in others.items())),
        markdown(
            ["Ten million a day", "Average", f"A peak of {PEAK} times"],
            [
                *([name, figure(average[name]), figure(peak[name])] for name in average),
                *([name, figure(value), ""] for name, value in totals.items()),
            ],
        ),
    ]
