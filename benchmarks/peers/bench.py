"""One run: the workload, the judge and the figures taken so far."""

import json
import math
import os
import sys
import time
import traceback
from collections import defaultdict
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.peers import environments, workload
from benchmarks.peers.mock import mock_judge
from benchmarks.peers.processes import hardware

DATA_TYPES = {"text": "string"}


class Bench(ExitStack):
    """Use it in a `with`."""

    def __init__(self, work, *, quick=False, peers=True, resume=False):
        super().__init__()
        self.work, self.peers = work.resolve(), peers
        self.work.mkdir(parents=True, exist_ok=True)
        self.file, self.failures = self.work / "results.json", []
        self.results = {"hardware": hardware(), "quick": quick, "figures": {}}
        if resume:
            self.results = json.loads(self.file.read_text())

    def take(self, measure, *arguments):
        """The figures of `measure(self, *arguments)`, taken once and saved. If it fails, each is NaN."""
        name, figures = " ".join(map(str, [measure.__name__, *arguments])), self.results["figures"]
        if name not in figures and name not in self.failures:
            print(f"Measuring {name}", file=sys.stderr, flush=True)
            began, busy = time.monotonic(), psutil.cpu_percent(interval=0.2)
            try:
                found = measure(self, *arguments)
            except Exception:
                traceback.print_exc()
                self.failures.append(name)
            else:
                figures[name] = found | {"took_s": time.monotonic() - began, "busy_before_percent": busy}
                self.file.write_text(json.dumps(self.results, indent=1))
        return figures.get(name) or unmeasured()

    def take_of_peer(self, measure, *arguments):
        return self.take(measure, *arguments) if self.peers else unmeasured()

    def size(self, full, quick):
        return quick if self.results["quick"] else full

    def scratch(self):
        """A folder that lasts as long as the run."""
        return Path(self.enter_context(TemporaryDirectory(dir=self.work)))

    def environment(self, name):
        return environments.of_peer(self.work, name)

    def python(self, name):
        return self.environment(name) / "bin" / "python"

    @cached_property
    def installed(self):
        """Built once a run, so that an edit to the checkout meanwhile changes nothing."""
        return environments.of_afterword(self.work)

    @property
    def program(self):
        return [self.installed / "bin" / "afterword"]

    @cached_property
    def judge(self):
        return self.enter_context(mock_judge())

    def conversations(self, count):
        return workload.generate(count)["conversations"]

    @cached_property
    def rubric(self):
        """The workload's, in Afterword's words."""
        given = workload.RUBRIC
        return {
            "criteria": [
                {"name": c["name"], "prompt": c["question"], "priority": c["severity"]}
                for c in given["criteria"]
            ],
            "tags": given["tags"],
            "data_points": [
                {
                    "name": p["name"],
                    "description": p["description"],
                    "data_type": DATA_TYPES.get(p["type"], p["type"]),
                }
                for p in given["data_points"]
            ],
            "sentiment": {"enabled": True},
        }


def clear_settings():
    """Measure the default settings, and never use a developer's own database, judge or Slack."""
    for name in [name for name in os.environ if name.startswith(("AFTERWORD_", "PHOENIX_", "TEST_DATABASE"))]:
        del os.environ[name]


def unmeasured():
    return defaultdict(lambda: math.nan)
