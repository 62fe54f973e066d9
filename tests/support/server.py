"""The real server, in a process of its own."""

import os
import socket
import subprocess
import sys

import httpx

from tests.support.http import wait_for


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """Use it in a `with`. `api` is an HTTP client under /api/v1 with an admin key."""

    def __init__(self, home, env, command="serve", program=(sys.executable, "-m", "afterword")):
        self.home, self.command, self.program, self.port = home, command, list(program), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = {**os.environ, "AFTERWORD_HOME": str(home / "data"), "AFTERWORD_URL": self.url, **env}
        self.env.pop("DJANGO_SETTINGS_MODULE", None)
        self.process = None

    def __enter__(self):
        self.start()
        self.key = self.run("key", "create", "tests").strip()
        self.api = httpx.Client(
            base_url=f"{self.url}/api/v1", headers={"Authorization": f"Bearer {self.key}"}, timeout=60
        )
        return self

    def __exit__(self, *_):
        self.api.close()
        self.kill()

    def start(self):
        self.home.mkdir(parents=True, exist_ok=True)
        with (self.home / "server.log").open("w") as log:
            arguments = [*self.program, self.command, "--port", str(self.port)]
            self.process = subprocess.Popen(arguments, env=self.env, cwd=self.home, stdout=log, stderr=log)
        try:
            wait_for(self._is_up, 120)
        except BaseException:
            self.kill()
            raise

    def kill(self):
        self.process.kill()
        self.process.wait()

    def run(self, *arguments):
        """Runs another command on the same installation, and returns its output."""
        return subprocess.check_output([*self.program, *arguments], env=self.env, cwd=self.home, text=True)

    @property
    def log(self):
        return (self.home / "server.log").read_text()

    @property
    def login_link(self):
        return next(word for word in self.log.split() if "/login/" in word)

    def evaluations(self, agent, **filters):
        found, query = [], {"page_size": 100, **filters}
        while True:
            page = self.api.get(f"/agents/{agent}/evaluations", params=query).raise_for_status().json()
            found += page["evaluations"]
            if not page["next_cursor"]:
                return found
            query["cursor"] = page["next_cursor"]

    def graded(self, agent, count, seconds=60):
        """Waits until the agent has this many completed evaluations, and returns them."""
        return wait_for(
            lambda: len(done := self.evaluations(agent, status="completed")) >= count and done, seconds
        )

    def _is_up(self):
        assert self.process.poll() is None, self.log
        try:
            return httpx.get(f"{self.url}/healthz", timeout=60).is_success
        except httpx.TransportError:
            return False
