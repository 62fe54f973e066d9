"""The list beside Phoenix's, for `scale`: two real servers on SQLite, asked in turn over loopback.

Phoenix gets each conversation as one span with one annotation, its lightest form, and all of them within the
week that its list shows at first. Chromium starts each visit with an empty cache.
"""

import json
import os
import shutil
import statistics
import subprocess
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import islice

import httpx2
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from playwright.sync_api import sync_playwright

from tests.support.http import wait_for
from tests.support.server import Server, free_port

ROWS = 50
PATIENCE = 300
# Its gRPC listener would open on every address, whatever host it is given.
SERVE = """
import sys, unittest.mock
from phoenix.server import grpc_server, main
grpc_server.GrpcServer.__aenter__ = unittest.mock.AsyncMock()
sys.argv[1:] = ["serve"]
main.main()
"""
LIST = """query ($id: ID!, $since: DateTime) { node(id: $id) { ... on Project {
  sessions(first: 50, timeRange: {start: $since}) { edges { node {
    sessionId startTime numTraces firstInput { value } lastOutput { value }
    sessionAnnotations { name label score }
} } } } } }"""
COUNT = "query ($id: ID!) { node(id: $id) { ... on Project { sessionCount } } }"


def compare(python, folder, traffic):
    secret = (folder / "empty" / "secret.key").read_text().strip()  # Each database is a copy of that one.
    settings = {"AFTERWORD_HOME": str(folder / str(traffic.size)), "AFTERWORD_SECRET_KEY": secret}
    ours = Server(folder / "server", settings)
    with phoenix(python, folder / "phoenix") as theirs:
        if not (filled := folder / "phoenix" / "filled").exists():
            fill(theirs, traffic)
            filled.touch()
        with ours:
            report("lists 50", lists(ours, theirs))
            report("first rows in a browser", first_rows(ours, theirs))


@contextmanager
def phoenix(python, home):
    home.mkdir(exist_ok=True)
    port = free_port()
    settings = {"HOST": "127.0.0.1", "PORT": port, "WORKING_DIR": home, "TELEMETRY_ENABLED": "false"}
    settings |= {"ALLOW_EXTERNAL_RESOURCES": "false", "DISABLE_AGENT_ASSISTANT": "true"}
    settings |= {"ALLOWED_SANDBOX_PROVIDERS": "NONE"}
    env = os.environ | {f"PHOENIX_{name}": str(value) for name, value in settings.items()}
    with (home / "log").open("w") as log:
        process = subprocess.Popen([python, "-c", SERVE], env=env, stdout=log, stderr=log)
    try:
        with httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE) as client:
            wait_for(lambda: _is_up(client, process), PATIENCE)
            yield client
    finally:
        process.kill()
        process.wait()


def fill(client, traffic):
    conversations, grades = enumerate(map(traffic.conversation, range(traffic.size))), []
    first, apart = time.time_ns() - 4 * 86_400 * 10**9, 4 * 86_400 * 10**9 // traffic.size
    while batch := list(islice(conversations, 1_000)):
        request = ExportTraceServiceRequest()
        spans = request.resource_spans.add().scope_spans.add().spans
        for n, conversation in batch:
            ids = {"trace_id": (n + 1).to_bytes(16), "span_id": (n + 1).to_bytes(8)}
            times = {"start_time_unix_nano": first + n * apart, "end_time_unix_nano": first + (n + 1) * apart}
            span, said = spans.add(name="chat", **ids, **times), [m.to_json() for m in conversation.messages]
            about = {"openinference.span.kind": "AGENT", "session.id": conversation.id}
            about |= {"input.value": json.dumps(said[:-1]), "output.value": said[-1]["content"]}
            for key, value in about.items():
                span.attributes.add(key=key).value.string_value = value
            grade = {"name": "grade", "annotator_kind": "LLM", "result": {"label": "pass"}}
            grades.append({"session_id": conversation.id, **grade})
        protobuf = {"Content-Type": "application/x-protobuf"}
        client.post("/v1/traces", content=request.SerializeToString(), headers=protobuf).raise_for_status()
        while _ask(client, COUNT, id=_project(client))["sessionCount"] < len(grades):
            time.sleep(5)
    for start in range(0, len(grades), 1_000):
        body = {"data": grades[start : start + 1_000]}
        client.post("/v1/session_annotations?sync=true", json=body).raise_for_status()


def lists(ours, theirs):
    project, since = _project(theirs), (datetime.now(UTC) - timedelta(days=7)).isoformat()

    def afterword():
        page = ours.api.get("/agents/support/evaluations", params={"page_size": ROWS})
        assert len(page.json()["evaluations"]) == ROWS

    def peer():
        assert len(_ask(theirs, LIST, id=project, since=since)["sessions"]["edges"]) == ROWS

    return [(_timed(afterword), _timed(peer)) for _ in range(15)]


def first_rows(ours, theirs):
    with ours.logged_in() as client, sync_playwright() as playwright:
        cookies = [{"name": name, "value": value, "url": ours.url} for name, value in client.cookies.items()]
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium-headless-shell") or shutil.which("chromium")
        )

        def visit(url, cookies):
            with browser.new_context() as context:
                context.add_cookies(cookies)
                page = context.new_page()
                began = time.perf_counter()
                page.goto(url, wait_until="commit", timeout=PATIENCE * 1000)
                page.locator("tbody tr", has_text="c-700").first.wait_for(timeout=PATIENCE * 1000)
                return time.perf_counter() - began

        sessions = str(theirs.base_url.join(f"/projects/{_project(theirs)}/sessions"))
        return [(visit(f"{ours.url}/evaluations", cookies), visit(sessions, [])) for _ in range(3)]


def report(what, turns):
    for name, pick in (("least", min), ("median", statistics.median)):
        ours, theirs = (pick(seconds) * 1000 for seconds in zip(*turns, strict=True))
        print(
            f"{what}, {name}: {ours:,.0f} ms, Phoenix {theirs:,.0f} ms, ratio {theirs / ours:.1f}", flush=True
        )


def _timed(ask):
    began = time.perf_counter()
    ask()
    return time.perf_counter() - began


def _project(client):
    return next(
        found["id"] for found in client.get("/v1/projects").json()["data"] if found["name"] == "default"
    )


def _ask(client, query, **variables):
    reply = client.post("/graphql", json={"query": query, "variables": variables}).json()
    assert "errors" not in reply, reply
    return reply["data"]["node"]


def _is_up(client, process):
    assert process.poll() is None, "Phoenix ended; its log is in its folder"
    try:
        return client.get("/healthz").is_success
    except httpx2.TransportError:
        return False
