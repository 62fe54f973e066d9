"""What a process and its descendants use, as the operating system counts it."""

import platform
import sqlite3
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

MB = 2**20


def tree(pid):
    root = psutil.Process(pid)
    return [root, *root.children(recursive=True)]


def _summed(pid, read):
    total = 0
    for process in tree(pid):
        with suppress(psutil.NoSuchProcess):
            total += read(process)
    return total


def cpu_ms(pid):
    """User and system time, with that of descendants that have ended."""
    return _summed(pid, lambda process: sum(process.cpu_times()[:4])) * 1000


def memory_mb(pid):
    return _summed(pid, lambda process: process.memory_info().rss) / MB


@contextmanager
def running(command, **options):
    """A process that ends with the block, as do its descendants."""
    with subprocess.Popen([str(part) for part in command], **options) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                _summed(process.pid, lambda member: member.kill() or 0)


def hardware():
    described = Path("/proc/cpuinfo").read_text().partition("model name")[2]
    name = described.partition("\n")[0].strip("\t: ") or platform.machine()
    return (
        f"{psutil.cpu_count()} cores of {name}, {psutil.virtual_memory().total / 2**30:.0f} GB, "
        f"{platform.system()}, Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}"
    )
