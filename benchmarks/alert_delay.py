"""How long after its grade a Critical reaches Slack: on a quiet server, and during a backfill.

    python -m benchmarks.alert_delay

The server is real, on SQLite; the judge and Slack are scripted, on loopback.
"""

import statistics
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

from tests.support.http import wait_for
from tests.support.judge import ScriptedJudge, follow_directions
from tests.support.samples import CRITICAL, chat
from tests.support.server import Server
from tests.support.slack import TOKEN, FakeSlack

ALERTS = 20
BACKFILL = 4_000
JUDGE_SECONDS = 1
GRADED_AT = "SELECT finished_at FROM evaluations_run ORDER BY id DESC LIMIT 1"


def slowly(request):
    time.sleep(JUDGE_SECONDS)
    return follow_directions(request)


def delay(server, slack, agent):
    """An agent for each alert, or they would be taken for a storm."""
    sent = len(slack.messages)
    server.add_agent(agent)
    server.send(agent, chat(answer=CRITICAL))
    wait_for(lambda: len(slack.messages) > sent)
    received = time.time() - (time.monotonic() - slack.requests[-1].at)
    [(graded,)] = server.sql(GRADED_AT)
    return received - datetime.fromisoformat(graded).replace(tzinfo=UTC).timestamp()


def main():
    with tempfile.TemporaryDirectory() as home, ScriptedJudge() as judge, FakeSlack() as slack:
        judge.script = slowly
        env = judge.env | {"AFTERWORD_SLACK_URL": slack.url, "AFTERWORD_SLACK_TOKEN": TOKEN}
        with Server(Path(home), env) as server:
            quiet = [delay(server, slack, f"quiet-{n}") for n in range(ALERTS)]
            server.add_agent("history")
            for start in range(0, BACKFILL, 1_000):
                old = (chat(str(start + n), completed_at="2020-01-01T00:00:00Z") for n in range(1_000))
                server.send("history", *old)
            busy = [delay(server, slack, f"busy-{n}") for n in range(ALERTS)]
            assert server.evaluations("history", status="queued"), "the backfill ended too soon"
    for label, seconds in (("quiet", quiet), ("during a backfill", busy)):
        print(f"{label}: median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s")
    print(f"ratio of medians: {statistics.median(busy) / statistics.median(quiet):.1f}")


if __name__ == "__main__":
    main()
