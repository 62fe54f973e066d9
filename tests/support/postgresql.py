"""A PostgreSQL of one's own, which flushes to disk as a real one does."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from tests.support.server import free_port


class Cluster:
    """Use it in a `with`."""

    def __enter__(self):
        on_path = shutil.which("initdb")
        found = [Path(on_path)] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        assert found, "PostgreSQL's initdb is neither on the PATH nor in /usr/lib/postgresql"
        self._initdb, self._port, self._folder = found[-1], free_port(), Path(tempfile.mkdtemp())
        self.user = "postgres" if os.getuid() == 0 else None  # It refuses to run as root.
        if self.user:
            shutil.chown(self._folder, self.user)
        self.url = f"postgresql://postgres@127.0.0.1:{self._port}/postgres"
        self._run("initdb", "--auth=trust", "--encoding=UTF8", "--username=postgres", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self._folder)

    @property
    def pid(self):
        return int((self._folder / "data" / "postmaster.pid").read_text().split()[0])

    def start(self):
        options = f"-p {self._port} -k {self._folder} -c max_connections=300"
        self._run("pg_ctl", "--wait", "--log=log", "-o", options, "start")

    def crash(self):
        """With no checkpoint, so the next start must recover. It may have gone down by itself."""
        self._run("pg_ctl", "--mode=immediate", "stop", check=False)

    def _run(self, program, *arguments, check=True):
        command = [self._initdb.with_name(program), "-D", "data", *arguments]
        subprocess.run(
            command, cwd=self._folder, user=self.user, group=self.user, check=check, stdout=subprocess.DEVNULL
        )
