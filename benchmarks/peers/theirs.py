"""The peers, through their own scripts, which switch their telemetry off."""

import json
import os

from benchmarks.peers import environments, workload
from benchmarks.peers.processes import running
from benchmarks.peers.serving import PATIENCE
from tests.support.server import free_port

AS_TRACES = 100


def peer(bench, name, mode, count, latency, fail_rate):
    """The script times itself, from after its imports."""
    options = [f"--mode={mode}", f"--latency={latency}", f"--fail-rate={fail_rate}"]
    return _run(bench, name, f"peer_{name}.py", count, bench.judge.url, "workload.json", *options)


def phoenix_server(bench, count):
    """Of its two forms of conversation, the faster counts."""
    as_traces = min(AS_TRACES, count)
    options = [f"--as-traces={as_traces}", f"--port={free_port()}"]
    figures = _run(bench, "phoenix", "peer_phoenix_server.py", as_traces + count, "workload.json", *options)
    return figures | {"a_second": max(figures["as_traces"], figures["as_spans"])}


def install(bench, name):
    return environments.size(bench.environment(name))


def _run(bench, name, script, count, *arguments):
    """Run a script in a scratch folder, so that it leaves nothing behind, and return its figures."""
    folder = bench.scratch()
    (folder / "workload.json").write_text(json.dumps(workload.generate(count)))
    command = [bench.python(name), environments.SCRIPTS_FOLDER / script, *arguments]
    env = os.environ | {"TMPDIR": str(folder), "PYTHONDONTWRITEBYTECODE": "1"}
    with (
        (folder / "log").open("w") as log,
        running(command, cwd=folder, env=env, stdout=log, stderr=log) as process,
    ):
        assert process.wait(PATIENCE) == 0, (folder / "log").read_text()[-2_000:]
    return json.loads((folder / "out.json").read_text())
