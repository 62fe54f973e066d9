"""The peers' mock judge, in a process of its own."""

import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx2
import psutil

from benchmarks.peers.processes import running
from benchmarks.peers.serving import PATIENCE
from tests.support.http import wait_for
from tests.support.server import free_port

MODEL = "gpt-4o-mini"  # As the peers name it.


class MockJudge:
    def __init__(self, process, client):
        self._process, self._client, self.latency = process, client, 0
        self.url = str(client.base_url.join("/v1"))
        self.env = {"AFTERWORD_JUDGE": f"openai:{MODEL}", "AFTERWORD_JUDGE_URL": self.url}

    def reset(self, latency, fail_rate=0):
        """Also sets its counters to zero."""
        self.latency = latency
        self._client.post("/reset", json={"latency": latency, "fail_rate": fail_rate}).raise_for_status()

    def stats(self):
        return self._client.get("/stats").json()

    def wait_until_answered(self, count, quiet_seconds=1):
        """True once it has given this many good answers; False if the calls pause before that."""
        calls, since = None, 0
        while (stats := self.stats())["ok"] < count:
            if stats["calls"] != calls:
                calls, since = stats["calls"], time.monotonic()
            elif time.monotonic() - since > self.latency + quiet_seconds:
                return False
            time.sleep(0.1)
        return True

    @contextmanager
    def paused(self):
        """Calls wait for the end of the block."""
        psutil.Process(self._process.pid).suspend()
        try:
            yield
        finally:
            psutil.Process(self._process.pid).resume()

    def is_up(self):
        assert self._process.poll() is None, "the mock judge ended"
        try:
            return self.stats()
        except httpx2.TransportError:
            return False


@contextmanager
def mock_judge():
    port = free_port()
    with (
        running([sys.executable, Path(__file__).with_name("mock_judge.py"), port]) as process,
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE) as client,
    ):
        judge = MockJudge(process, client)
        wait_for(judge.is_up, PATIENCE)
        yield judge
