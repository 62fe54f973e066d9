"""How long after the judge's answer a Critical reaches Slack: on a quiet server, and during a backfill.

    python -m benchmarks.alert_delay

The server is real; the judge and Slack are scripted, on loopback.
"""

import statistics
import tempfile
import time
from pathlib import Path

from tests.support.http import wait_for
from tests.support.judge import ScriptedJudge, follow_directions, question
from tests.support.samples import CRITICAL, chat
from tests.support.server import Server
from tests.support.slack import TOKEN, FakeSlack

ALERTS = 20
BACKFILL = 3_000
JUDGE_SECONDS = 1


def delays(server, slack, answered, label):
    found = []
    for number in range(ALERTS):
        # An agent each, or they would be taken for a storm.
        agent, sent = f"{label}-{number}", len(slack.messages)
        server.add_agent(agent)
        server.send(agent, chat(answer=CRITICAL))
        wait_for(lambda sent=sent: len(slack.messages) > sent)
        found.append(slack.requests[-1].at - answered[-1])
    return found


def main():
    answered = []

    def slowly(request):
        time.sleep(JUDGE_SECONDS)
        if CRITICAL in question(request):
            answered.append(time.monotonic())
        return follow_directions(request)

    with tempfile.TemporaryDirectory() as home, ScriptedJudge() as judge, FakeSlack() as slack:
        judge.script = slowly
        env = judge.env | {"AFTERWORD_SLACK_URL": slack.url, "AFTERWORD_SLACK_TOKEN": TOKEN}
        with Server(Path(home), env) as server:
            quiet = delays(server, slack, answered, "quiet")
            server.add_agent("history")
            for start in range(0, BACKFILL, 1_000):
                old = (chat(str(start + n), completed_at="2020-01-01T00:00:00Z") for n in range(1_000))
                server.send("history", *old)
            busy = delays(server, slack, answered, "busy")
            assert server.evaluations("history", status="queued"), "the backfill ended too soon"
    for label, seconds in (("quiet", quiet), ("during a backfill", busy)):
        print(f"{label}: median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s")
    print(f"ratio of medians: {statistics.median(busy) / statistics.median(quiet):.1f}")


if __name__ == "__main__":
    main()
