"""The real server, in a process of its own."""

import os
import shutil
import socket
import subprocess
import sys
import uuid
from contextlib import closing, contextmanager
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import httpx2
import psycopg
import sqlean
from dbos import DBOSClient

from tests.support.http import wait_for
from tests.support.samples import RUBRIC
from tests.support.slack import OWNER

CLUSTER = os.environ.get("TEST_DATABASE_URL")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def new_database(cluster, template=None):
    """Returns the address of an empty database, or of a copy of the one at the address `template`."""
    name = f"afterword_{uuid.uuid4().hex}"
    source = template.rpartition("/")[2] if template else "template1"
    with psycopg.connect(cluster, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {source}")
    return f"{cluster.rpartition('/')[0]}/{name}"


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Template(NamedTuple):
    data: Path
    database_url: str  # Empty on SQLite.
    key: str


class Server:
    """Use it in a `with`. `api` is an HTTP client under /api/v1 with an admin key.

    It starts from a copy of `template`, or else from nothing, which takes several times as long.
    """

    def __init__(
        self, home, env, command="serve", program=(sys.executable, "-m", "afterword"), template=None
    ):
        self.home, self.command, self.program, self.port = home, command, list(program), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = {**os.environ, "AFTERWORD_HOME": str(home / "data"), "AFTERWORD_URL": self.url, **env}
        self.env.setdefault("AFTERWORD_TOPICS", "off")  # The crash tests and benchmarks run without pytest.
        self.env.pop("DJANGO_SETTINGS_MODULE", None)
        if CLUSTER:
            self.env["AFTERWORD_DATABASE_URL"] = new_database(CLUSTER, template and template.database_url)
        if template:
            shutil.copytree(template.data, home / "data")
        self.template, self.process = template, None

    def __enter__(self):
        self.start()
        self.key = self.template.key if self.template else self.run("key", "create", "tests").strip()
        self.api = httpx2.Client(
            base_url=f"{self.url}/api/v1", headers={"Authorization": f"Bearer {self.key}"}, timeout=60
        )
        return self

    def __exit__(self, *_):
        self.api.close()
        self.kill()

    def start(self):
        self.home.mkdir(parents=True, exist_ok=True)
        with (self.home / "server.log").open("w") as log:
            arguments = [*self.program, *self.command.split(), "--port", str(self.port)]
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

    def database(self, file="afterword.sqlite3"):
        """A connection to the server's database, on SQLite or PostgreSQL. Use it in a `with`."""
        url = self.env.get("AFTERWORD_DATABASE_URL")
        return closing(psycopg.connect(url) if url else sqlean.connect(self.home / "data" / file, timeout=60))

    def sql(self, statement, file="afterword.sqlite3"):
        if "AFTERWORD_DATABASE_URL" not in self.env:
            statement = statement.replace("dbos.", "")
        with self.database(file) as connection:
            return connection.execute(statement).fetchall()

    def write(self, statement):
        with self.database() as connection:
            connection.execute(statement)
            connection.commit()

    def restart_after_a_kill(self):
        """Backdates the killed worker's heartbeat, so that the test need not wait for it to go silent."""
        self.write("UPDATE worker_worker SET seen_at = '2020-01-01 00:00:00'")
        self.start()

    def workflows(self, **filters):
        """Lists DBOS's workflows of background tasks."""
        url = self.env.get("AFTERWORD_DATABASE_URL") or f"sqlite:///{self.home / 'data' / 'dbos.sqlite3'}"
        client = DBOSClient(system_database_url=url)
        try:
            return client.list_workflows(name="task", **filters)
        finally:
            client.destroy()

    def lose_dbos_tables(self):
        for file in (self.home / "data").glob("dbos.*"):
            file.unlink()
        if url := self.env.get("AFTERWORD_DATABASE_URL"):
            with psycopg.connect(url) as connection:
                connection.execute("DROP SCHEMA dbos CASCADE")

    def unfinished_tasks(self):
        """Names the tasks that are waiting or running."""
        names = set()
        for _ in range(2):  # A task can move between the outbox and DBOS while they are read.
            names |= {task for (task,) in self.sql("SELECT task FROM worker_outboxentry")}
            names |= {w.input["args"][0] for w in self.workflows(status=["ENQUEUED", "DELAYED", "PENDING"])}
        return names

    @property
    def log(self):
        return (self.home / "server.log").read_text()

    @property
    def login_link(self):
        if not self.template:
            return self.run("login").strip()
        # The template has an admin already, and storing a link is far quicker than running the command.
        token = uuid.uuid4().hex
        digest = sha256(token.encode()).hexdigest()
        self.write(
            "INSERT INTO accounts_link (purpose, digest, user_id, email, role, expires_at) SELECT 'login',"
            f" '{digest}', min(id), '', 0, '2100-01-01 00:00:00' FROM accounts_user"
        )
        return f"{self.url}/login/{token}"

    @contextmanager
    def logged_in(self):
        """An HTTP client that has followed the one-time link, and may post forms."""
        with httpx2.Client(base_url=self.url, timeout=60, follow_redirects=True) as client:
            client.get(self.login_link).raise_for_status()
            client.headers["X-CSRFToken"] = client.cookies["afterword_csrf"]
            yield client

    def add_agent(self, agent, rubric=RUBRIC):
        self.api.post("/agents", json={"id": agent, "owner_email": OWNER}).raise_for_status()
        self.api.patch(f"/agents/{agent}/evaluation-config", json=rubric).raise_for_status()

    def add_judge(self, model, url):
        """Stores a judge, which a rubric can then name as `openai:MODEL`."""
        with self.logged_in() as browser:
            form = {"provider": "compatible", "model": model, "url": url}
            assert "is saved" in browser.post("/judges", data=form).text

    def send(self, agent, *conversations):
        response = self.api.post(f"/agents/{agent}/conversations", json={"conversations": conversations})
        assert response.status_code == 202, response.text

    def evaluations(self, agent, **filters):
        found, query = [], {"page_size": 100, **filters}
        while True:
            page = self.api.get(f"/agents/{agent}/evaluations", params=query).raise_for_status().json()
            found += page["evaluations"]
            if not page["next_cursor"]:
                return found
            query["cursor"] = page["next_cursor"]

    def graded(self, agent, count, seconds=120):
        """Waits until the agent has this many grades, and returns its completed evaluations."""

        def grades():
            return self.api.get(f"/agents/{agent}/evaluations/metrics?days=36500").json()["grades"].values()

        wait_for(lambda: sum(grades()) >= count, seconds)
        return self.evaluations(agent, status="completed")

    def _is_up(self):
        assert self.process.poll() is None, self.log
        try:
            return is_listening(self.port) and httpx2.get(f"{self.url}/healthz", timeout=60).is_success
        except httpx2.TransportError:
            return False
