"""Peak memory and CPU time of `afterword convert` as its input grows tenfold.

    python benchmarks/streaming.py [MEGABYTES]

The input is made on the fly and piped in. Spans are kept in a temporary file until the input ends.
"""

import json
import os
import subprocess
import sys
from itertools import count

TEXT = "Where is my order, and when will it arrive? " * 10
MESSAGES = [{"role": role, "content": TEXT} for role in ("user", "assistant") * 15]


def conversation(number):
    return {"id": number, "messages": MESSAGES}


def span(number):
    attributes = {"gen_ai.operation.name": "chat", "gen_ai.input.messages": json.dumps(MESSAGES)}
    return {"trace_id": f"{number:032x}", "span_id": "1", "attributes": attributes}


LAYOUTS = {
    "JSON Lines": (conversation, b"", b"\n", b""),
    "one JSON list": (conversation, b"[", b",", b"]"),
    "spans": (span, b"", b"\n", b""),
}


def measure(megabytes, record, start, between, end):
    """Returns the peak resident memory in MB, and the CPU seconds."""
    command = [sys.executable, "-m", "afterword", "convert", "-"]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
    written = process.stdin.write(start)
    for number in count():
        written += process.stdin.write((between if number else b"") + json.dumps(record(number)).encode())
        if written >= megabytes * 1_000_000:
            break
    process.stdin.write(end)
    process.stdin.close()
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    small = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    for name, layout in LAYOUTS.items():
        (memory, seconds), (more_memory, more_seconds) = (
            measure(size, *layout) for size in (small, small * 10)
        )
        print(
            f"{name}, {small} MB to {small * 10} MB: memory {memory:.0f} to {more_memory:.0f} MB"
            f" (x{more_memory / memory:.2f}),"
            f" CPU {seconds:.0f} to {more_seconds:.0f} s (x{more_seconds / seconds:.1f})",
            flush=True,
        )
