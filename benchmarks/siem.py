"""How fast each kind of SIEM destination catches up, beside how fast the same server grades.

    PYTHONPATH=. python benchmarks/siem.py [CONVERSATIONS]

The destinations are paused while a judge that answers at once grades the conversations, and then resumed one
at a time. Syslog goes to a real rsyslog, and Splunk is a stand-in. Needs Linux.
"""

import os
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.support.http import wait_for
from tests.support.judge import ScriptedJudge
from tests.support.rsyslog import Rsyslog
from tests.support.samples import CRITICAL, chat
from tests.support.server import Server
from tests.support.siem import TOKEN, FakeSplunk


def processor_seconds(server):
    fields = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


@contextmanager
def timed(server, name, count):
    start, used = time.monotonic(), processor_seconds(server)
    yield
    rate, each = count / (time.monotonic() - start), (processor_seconds(server) - used) / count
    print(f"{name:<24}{rate:8,.0f} a second{each * 1000:8.2f} ms of processor time each", flush=True)


def add(server, settings):
    reply = server.api.post("/siem/destinations", json=settings | {"paused": True, "include_audit": False})
    return f"/siem/destinations/{reply.raise_for_status().json()['destination']['id']}"


def wait_until(server, path, field, count):
    while server.api.get(path).json()["destination"][field] < count:
        time.sleep(0.25)


def measure(server, destinations, count):
    paths = {name: add(server, settings) for name, settings in destinations.items()}
    server.add_agent("shop")
    with timed(server, "Grading", count):
        for first in range(0, count, 500):
            numbers = range(first, min(first + 500, count))
            server.send("shop", *(chat(f"c-{n}", "On Friday." if n % 5 else CRITICAL) for n in numbers))
        wait_until(server, next(iter(paths.values())), "backlog", count)
    for name, path in paths.items():
        with timed(server, name, count):
            server.api.patch(path, json={"paused": False}).raise_for_status()
            wait_until(server, path, "sent", count)


def main(count):
    with tempfile.TemporaryDirectory() as name, ScriptedJudge() as judge, FakeSplunk() as splunk:
        folder = Path(name)
        with Rsyslog(folder, tls=True) as rsyslog, Server(folder, judge.env) as server:
            syslog = {"kind": "syslog", "address": rsyslog.address, "ca_certificate": rsyslog.authority}
            destinations = {
                "Splunk": {"kind": "splunk", "address": splunk.url, "token": TOKEN},
                "OCSF to a file": {"kind": "ocsf_file", "address": str(folder / "events.jsonl")},
                "Syslog over TLS": syslog,
                "Syslog, with text": syslog | {"include_text": True},
            }
            measure(server, destinations, count)
            wait_for(lambda: len(rsyslog.ids) >= 2 * count)
        in_the_file = (folder / "events.jsonl").read_text().splitlines()
        assert len(splunk.events) == len(in_the_file) == len(set(rsyslog.ids)) == count


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2_000)
