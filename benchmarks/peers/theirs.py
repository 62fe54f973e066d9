"""The peers, through their own scripts, which switch their telemetry off."""

import json
import os
import subprocess

from benchmarks.peers import environments
from benchmarks.peers.processes import running
from benchmarks.peers.serving import PATIENCE
from tests.support.server import free_port

# Phoenix counts calls in flight; the others count conversations, of 17 or 19 calls each.
CONCURRENCY = {"phoenix": 200, "deepeval": 40, "mlflow": 20}
AS_TRACES = 100


def peer(bench, name, mode, count, latency, fail_rate):
    """The script times itself, from after its imports."""
    folder = _with_workload(bench, count)
    command = [bench.python(name), bench.scripts / f"peer_{name}.py", bench.judge.url, "workload.json"]
    options = {"mode": mode, "concurrency": CONCURRENCY[name], "latency": latency, "fail-rate": fail_rate}
    command += [f"--{option}={value}" for option, value in options.items()]
    with (
        (folder / "log").open("w") as log,
        running([*command, "--out=out.json"], **_inside(folder, log)) as process,
    ):
        assert process.wait(PATIENCE) == 0, (folder / "log").read_text()[-2_000:]
    said = json.loads((folder / "out.json").read_text())
    assert not said["raised"], said["raised"]
    return {
        "a_second": said["conv_per_s"],
        "cpu_ms": said["cpu_ms_per_conv"],
        "total_cpu_ms": said["cpu_ms_per_conv"] * count,
        "calls": said["calls_per_conv"],
        "characters": said["prompt_chars_per_conv"] + said["schema_chars_per_conv"],
        "missing": said["incomplete"],
        "said": said,
    }


def phoenix_server(bench, count):
    """Its script is stopped after ingest. Of its two forms of conversation, the faster counts."""
    as_traces, steps = min(AS_TRACES, count), {}
    folder = _with_workload(bench, as_traces + count)
    command = [bench.python("phoenix"), bench.scripts / "peer_phoenix_server.py", "workload.json"]
    command += ["--skip-crash", "--full", as_traces, "--port", free_port()]
    with (
        (folder / "log").open("w") as log,
        running(command, **_inside(folder, log) | {"stdout": subprocess.PIPE}) as process,
    ):
        for said in map(json.loads, process.stdout):
            steps[said["step"]] = said
            if said["step"] == "ingest, one span each":
                break
        else:
            raise AssertionError((folder / "log").read_text()[-2_000:])
    return {
        "first_start_s": steps["first start"]["ready_s"],
        "idle_mb": steps["idle"]["rss_mb"],
        "a_second": max(said["conv_per_s"] for step, said in steps.items() if step.startswith("ingest")),
        "said": steps,
    }


def install(bench, name):
    return environments.size(bench.environment(name))


def _with_workload(bench, count):
    folder = bench.scratch()
    (folder / "workload.json").write_text(json.dumps(bench.workload(count)))
    return folder


def _inside(folder, log):
    """A script then writes nothing beside itself, and leaves nothing behind if it is killed."""
    env = os.environ | {"TMPDIR": str(folder), "PYTHONDONTWRITEBYTECODE": "1"}
    return {"cwd": folder, "env": env, "stdout": log, "stderr": log}
