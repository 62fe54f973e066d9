# requirements: arize-phoenix==20.26.1 opentelemetry-sdk==1.45.0 psutil
"""Starts a Phoenix server on SQLite and loopback, times its start and ingest, and writes out.json.

The first `--as-traces` conversations are sent as a trace for each turn, with spans for tools. The rest are
sent as one span each, which is the lightest form for Phoenix.
"""

import argparse
import json
import os
import random
import sqlite3
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import psutil
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("workload", type=Path)
parser.add_argument("--as-traces", type=int, required=True)
parser.add_argument("--port", type=int, required=True)
args = parser.parse_args()
URL, rng = f"http://127.0.0.1:{args.port}", random.Random(1)
# Phoenix binds its gRPC port on [::] whatever PHOENIX_HOST says, so the launcher leaves that listener off.
LAUNCH = """
import sys
from phoenix.server.grpc_server import GrpcServer
async def off(self): pass
GrpcServer.__aenter__ = off
from phoenix.server.main import main
sys.argv = ["phoenix", "serve"]
main()
"""


def launch():
    env = dict(
        os.environ,
        PHOENIX_HOST="127.0.0.1",
        PHOENIX_PORT=str(args.port),
        PHOENIX_WORKING_DIR=str(Path.cwd()),
        PHOENIX_TELEMETRY_ENABLED="false",
        PHOENIX_ALLOW_EXTERNAL_RESOURCES="false",
        PHOENIX_DISABLE_AGENT_ASSISTANT="true",
        PHOENIX_ALLOWED_SANDBOX_PROVIDERS="NONE",
    )
    return psutil.Popen([sys.executable, "-c", LAUNCH], env=env, stdout=subprocess.DEVNULL)


def wait_until_ready(server):
    while server.poll() is None:
        try:
            urllib.request.urlopen(URL + "/healthz", timeout=2)
        except OSError:
            time.sleep(0.1)
        else:
            return
    sys.exit("The server did not start.")


def stored():
    with closing(sqlite3.connect("file:phoenix.db?mode=ro", uri=True, timeout=30)) as db:
        return db.execute("select count(*) from spans").fetchone()[0]


def encode(batch, as_traces):
    request = ExportTraceServiceRequest()
    resource = request.resource_spans.add()
    resource.resource.attributes.add(key="openinference.project.name").value.string_value = "support"
    spans = resource.scope_spans.add().spans

    def span(trace, parent, name, kind, given, answer, error=False):
        s = spans.add(
            trace_id=trace,
            span_id=rng.randbytes(8),
            parent_span_id=parent,
            name=name,
            start_time_unix_nano=at,
            end_time_unix_nano=at + 2 * 10**9,
        )
        s.status.code = 2 if error else 1
        for k, v in {
            "openinference.span.kind": kind,
            "session.id": c["id"],
            "input.value": given,
            "output.value": answer,
        }.items():
            s.attributes.add(key=k).value.string_value = v
        return s.span_id

    for c in batch:
        messages, at = c["messages"], time.time_ns() - rng.randrange(3600, 6 * 86400) * 10**9
        if not as_traces:
            span(rng.randbytes(16), b"", "chat", "AGENT", json.dumps(messages[:-1]), messages[-1]["content"])
            continue
        starts = [i for i, m in enumerate(messages) if m["role"] == "user"]
        for turn in (messages[a:b] for a, b in pairwise([*starts, None])):
            trace, at = rng.randbytes(16), at + 20 * 10**9
            root = span(trace, b"", "turn", "AGENT", turn[0]["content"], turn[-1]["content"])
            for call, result in pairwise(turn):
                if result["role"] == "tool":
                    span(
                        trace,
                        root,
                        result["name"],
                        "TOOL",
                        call["tool_calls"][0]["function"]["arguments"],
                        result["content"],
                        "error" in result["content"],
                    )
    return request.SerializeToString(), len(spans)


def send(body):
    """Phoenix answers 503 while its queue is full."""
    request = urllib.request.Request(URL + "/v1/traces", body, {"content-type": "application/x-protobuf"})
    while True:
        try:
            return urllib.request.urlopen(request, timeout=120)
        except urllib.error.HTTPError as error:
            if error.code != 503:
                raise
            time.sleep(1)


def ingest(conversations, as_traces):
    """Return the conversations stored a second. Phoenix answers before it stores, so wait for its rows."""
    expected, began = stored(), time.perf_counter()
    for start in range(0, len(conversations), 50):
        body, spans = encode(conversations[start : start + 50], as_traces)
        send(body)
        expected += spans
    while stored() < expected:
        time.sleep(0.25)
    return len(conversations) / (time.perf_counter() - began)


def main():
    conversations = json.loads(args.workload.read_text())["conversations"]
    began, server = time.perf_counter(), launch()
    try:
        wait_until_ready(server)
        figures = {"first_start_s": time.perf_counter() - began}
        time.sleep(3)
        figures["idle_mb"] = sum(each.memory_info().rss for each in [server, *server.children(True)]) >> 20
        figures["as_traces"] = ingest(conversations[: args.as_traces], as_traces=True)
        figures["as_spans"] = ingest(conversations[args.as_traces :], as_traces=False)
    finally:
        server.kill()
    Path("out.json").write_text(json.dumps(figures))


main()
