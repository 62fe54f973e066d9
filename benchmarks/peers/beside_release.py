"""Measures this checkout beside the checkout of a release, in one short run, and prints a Markdown table.

python -m benchmarks.peers.beside_release ../released

Both run from source, with this interpreter's packages. No peer is installed.
"""

import argparse
import math
import signal
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.peers import environments, isolation, ours, postgresql, pressure
from benchmarks.peers.bench import Bench, clear_settings
from benchmarks.peers.processes import hardware
from benchmarks.peers.rows import BURST
from benchmarks.peers.serving import BATCH, SLOTS
from benchmarks.peers.table import Line, figure, markdown


class SourceBench(Bench):
    def __init__(self, checkout, *arguments, **options):
        super().__init__(*arguments, peers=False, **options)
        self.source = checkout.resolve() / "src"

    @property
    def program(self):
        python = ["env", "-u", "PYTHONDONTWRITEBYTECODE", f"PYTHONPATH={self.source}", sys.executable]
        return [*python, "-m", "afterword"]


def _sustained(bench):
    return bench.take(ours.grading, bench.size(15 * SLOTS, SLOTS), 1, 0)


def throughput(bench):
    return _sustained(bench)["a_second"]


def burst(bench):
    return bench.take(ours.burst, bench.size(BURST, 20))["a_second"]


def cpu_in_bulk(bench):
    return _sustained(bench)["cpu_ms"]


def cpu_singly(bench):
    return bench.take(ours.one_at_a_time, bench.size(60, 5))["cpu_ms"]


def ingest(bench):
    return bench.take(ours.ingest, bench.size(4_000, 100), BATCH, False)["a_second"]


def alerts(bench):
    return bench.take(pressure.alert_delay, bench.size(2_000, 1_000), bench.size(20, 2))["p95_s"]


def hanging_judge(bench):
    figures = bench.take(isolation.hanging_judge)
    return figures["beside_s"] / figures["alone_s"]


def hanging_channel(bench):
    figures = bench.take(isolation.hanging_channel)
    return figures["beside_s"] / figures["alone_s"]


def workers(bench):
    one, four = (bench.take(postgresql.workers, processes, bench.size(12, 2)) for processes in (1, 4))
    return four["a_second"] / one["a_second"]


def memory(bench):
    figures = bench.take(pressure.backlog, *bench.size((1_000, 100_000), (100, 500)))
    return figures["many_mb"] / figures["few_mb"]


_GIVEN_UP = f"times alone (stops at {isolation.GIVE_UP_SECONDS} s)"
# Each row's heading, its target, and its target as a ratio to the release.
ROWS = {
    throughput: (f"Conversations/s, 1 s judge, {SLOTS} in flight", ("at least", 50), None),
    burst: (f"Conversations/s, a burst of {BURST}, all in flight", None, None),
    cpu_in_bulk: ("CPU ms a conversation, in bulk", ("at most", 15), None),
    cpu_singly: ("CPU ms a conversation, one at a time", ("at most", 30), None),
    ingest: (f"Conversations/s stored, in batches of {BATCH}", None, ("at least", 0.85)),
    alerts: ("To Slack during a backfill, beyond the judge's time: p95, s", ("under", 1), None),
    hanging_judge: (f"A healthy judge beside a hanging one, {_GIVEN_UP}", ("at most", 2), None),
    hanging_channel: (f"Slack beside a hanging webhook, {_GIVEN_UP}", ("at most", 2), None),
    workers: ("Four workers on PostgreSQL, times one", ("at least", 3.5), None),
    memory: ("Memory with 100,000 waiting, times that with 1,000", ("at most", 1.2), None),
}
SLOW_ROWS = (workers, memory)  # These compare a build with itself, so the release is measured last.


class OutOfTimeError(BaseException):
    """Not an `Exception`, so that it ends the run instead of one measurement."""


def read_options():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add, names = parser.add_argument, [row.__name__ for row in ROWS]
    add("release", type=Path, help="a checkout of the release")
    add("--only", nargs="+", choices=names, default=names, metavar="ROW", help=", ".join(names))
    add("--minutes", type=float, default=6, help="stop after this long, and print what was measured")
    add("--quick", action="store_true", help="tiny sizes, which only show that the benchmark works")
    options = parser.parse_args()
    if not (options.release / "src" / "afterword").exists():
        parser.error(f"{options.release} is not a checkout of Afterword")
    return options


def measure(rows, checkout, release, minutes):
    def stop(*_):
        raise OutOfTimeError

    order = [(row, bench) for row in rows for bench in (checkout, release)]
    order.sort(key=lambda pair: pair[0] in SLOW_ROWS and pair[1] is release)
    figures = dict.fromkeys(order, math.nan)
    signal.signal(signal.SIGALRM, stop)
    signal.alarm(round(60 * minutes))
    try:
        for row, bench in order:
            figures[row, bench] = row(bench)
            print(f"{row.__name__} in {bench.source}: {figure(figures[row, bench])}", file=sys.stderr)
    except OutOfTimeError:
        print("The time is up. Measure the rows marked ? with --only.", file=sys.stderr)
    signal.alarm(0)
    return figures


def table_row(row, now, then):
    heading, target, ratio_target = ROWS[row]
    line = Line(heading, now, ratio=now / then, target=target, ratio_target=ratio_target)
    return [heading, figure(now), figure(then), *line.cells()[-3:]]


def main():
    options = read_options()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    clear_settings()
    rows = [row for row in ROWS if row.__name__ in options.only]
    with (
        TemporaryDirectory() as work,
        SourceBench(environments.CHECKOUT, Path(work, "now"), quick=options.quick) as now,
        SourceBench(options.release, Path(work, "then"), quick=options.quick) as then,
    ):
        figures = measure(rows, now, then, options.minutes)
    cells = [table_row(row, figures[row, now], figures[row, then]) for row in rows]
    print(markdown(["", "This checkout", "The release", "Ratio", "Target", "Met"], cells))
    print(f"\n{hardware()}.", "The sizes were tiny, so the figures mean nothing." if options.quick else "")
    if failures := [*now.failures, *then.failures]:
        sys.exit(f"Failed: {'; '.join(failures)}.")


if __name__ == "__main__":
    main()
