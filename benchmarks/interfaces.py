"""Times the smaller features through each interface that they have, on a small and a large input.

    python -m benchmarks.interfaces [SMALL LARGE]

The input is that many conversations, and a tenth as many tests. The rubric is the checks of examples/policy,
and no model is timed. Each figure is the processor time of the server, the client and their children.
That suits a busy machine, but includes a little of the worker's idling. Set TEST_DATABASE_URL to use
PostgreSQL, whose own time is not counted. Needs Linux.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import cycle, islice
from pathlib import Path

import yaml
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from afterword.sources.folder import Folder
from tests.support.goldens import golden, no_calls, user
from tests.support.judge import ScriptedJudge
from tests.support.server import Server
from tests.support.tracing_platform import sync

EXAMPLES = Path(__file__).parents[1] / "examples"
RUBRIC = EXAMPLES / "policy/rubric.yaml"
TARGET = f"python:{EXAMPLES}/bike_shop/agent.py:agent"


def processor_seconds(pid):
    """Of a process, and of its children, whether they are running or have ended."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        children = " ".join(file.read_text() for file in Path(f"/proc/{pid}/task").glob("*/children"))
    except OSError:  # It has just ended.
        return 0
    own = sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
    return own + sum(map(processor_seconds, children.split()))


@contextmanager
def assistant(server):
    env = {"AFTERWORD_URL": server.url, "AFTERWORD_API_KEY": server.key}
    client = Client(StdioServerParameters(command=sys.executable, args=["-m", "afterword", "mcp"], env=env))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):

        def call(tool, **arguments):
            result = portal.call(client.call_tool, tool, arguments)
            assert not result.is_error, result

        yield call


def fill(server, agent, size):
    """Make an agent with graded conversations and tests. Return the file of its conversations."""
    samples = map(json.loads, (EXAMPLES / "policy/conversations.jsonl").read_text().splitlines())
    conversations = [each | {"id": f"c-{n}"} for n, each in enumerate(islice(cycle(samples), size))]
    (file := server.home / agent / "conversations.jsonl").parent.mkdir()
    file.write_text("".join(json.dumps(each) + "\n" for each in conversations))
    server.add_agent(agent, yaml.safe_load(RUBRIC.read_text()) | {"enabled": True})
    for first in range(0, size, 500):
        server.send(agent, *conversations[first : first + 500])
    tests = (
        golden([user(f"When are you open? ({n})"), no_calls()], display_name=f"Test {n}")
        for n in range(size // 10)
    )
    lines = "\n".join(json.dumps(each.to_json()) for each in tests)
    server.api.post(f"/agents/{agent}/golden-import", content=lines).raise_for_status()
    while server.sql("SELECT 1 FROM evaluations_standing WHERE state = 'waiting' LIMIT 1"):
        time.sleep(1)
    return file


def features(server, browser, mcp, agent, file):
    """Return the requests, which are repeated, and the commands, which run once."""
    api, path, settings = server.api, f"/agents/{agent}", str(server.home / f"settings-{agent}")
    issue = api.get(f"{path}/issues").json()["issues"][0]["id"]
    trial = {"criteria": yaml.safe_load(RUBRIC.read_text())["criteria"][:3], "dry_run": True}

    def command(*arguments):
        env = server.env | {"AFTERWORD_API_KEY": server.key, "AFTERWORD_JUDGE": "none"}
        done = subprocess.run([*server.program, *arguments], env=env, capture_output=True, text=True)
        assert done.returncode in (0, 1), done  # 1 is a failed test or a difference.

    requests = {
        "Policy page, browser": lambda: browser.get(f"{path}/policy"),
        "Plan a trial of checks, API": lambda: api.post(f"{path}/trials/criteria", json=trial),
        "List issues, browser": lambda: browser.get(f"/issues?agent={agent}"),
        "List issues, API": lambda: api.get(f"{path}/issues"),
        "List issues, MCP": lambda: mcp("list_issues", agent=agent),
        "An issue, browser": lambda: browser.get(f"/issues/{issue}"),
        "An issue, API": lambda: api.get(f"{path}/issues/{issue}"),
        "An issue, MCP": lambda: mcp("get_issue", agent=agent, issue_id=issue),
        "Find conversations, MCP": lambda: mcp("find_conversations", agent=agent),
        "Metrics, MCP": lambda: mcp("get_metrics", agent=agent),
        "Plan a question, browser": lambda: browser.post(
            f"/ask?agent={agent}", data={"question": "Did the user ask for a refund?"}
        ),
        "Preview tests, browser": lambda: browser.get(f"/tests/from-failures?issue={issue}"),
        "Preview tests, API": lambda: api.post(
            f"{path}/goldens/from-failures", json={"issue": issue, "dry_run": True}
        ),
        "Pull settings, API": lambda: api.get(f"{path}/settings"),
    }
    commands = {
        "Read a folder source": lambda: sync(Folder(path=str(file.parent)), datetime(2001, 1, 1, tzinfo=UTC)),
        "grade with checks": lambda: command("grade", file, "--rubric", RUBRIC),
        "golden run": lambda: command("golden", "run", "--agent", agent, "--target", TARGET, "--report"),
        "config pull": lambda: command("config", "pull", settings, "--agent", agent),
        "config diff": lambda: command("config", "diff", settings),
        "config apply": lambda: command("config", "apply", settings),
    }
    return requests, commands


def milliseconds(action, times):
    before = processor_seconds(os.getpid())
    for _ in range(times):
        if hasattr(reply := action(), "status_code"):
            assert reply.is_success, reply.text[:500]
    return (processor_seconds(os.getpid()) - before) * 1000 / times


def main(small, large):
    Folder.quiet_seconds, figures = 0, {}
    with (
        tempfile.TemporaryDirectory() as folder,
        ScriptedJudge() as judge,
        Server(Path(folder), judge.env) as server,
        server.logged_in() as browser,
        assistant(server) as mcp,
    ):
        for agent, size in (("small", small), ("large", large)):
            requests, commands = features(server, browser, mcp, agent, fill(server, agent, size))
            for name, action in (requests | commands).items():
                if name in requests:
                    action()  # The first request compiles templates.
                figures.setdefault(name, []).append(milliseconds(action, 3 if name in requests else 1))
                print(f"{name}, {size:,}: {figures[name][-1]:,.0f} ms", file=sys.stderr, flush=True)
    print(f"{'Processor time, ms':<32}{small:>8,}{large:>8,}{'Ratio':>8}")
    for name, (few, many) in sorted(figures.items(), key=lambda item: -item[1][1]):
        print(f"{name:<32}{few:8,.0f}{many:8,.0f}{many / max(few, 1):8.1f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:] or (200, 2_000)))
