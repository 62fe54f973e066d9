"""Measures Afterword beside its peers, and prints the tables as Markdown.

python -m benchmarks.peers
python -m benchmarks.peers --only throughput cpu --no-peers
"""

import argparse
import signal
import sys
from pathlib import Path

from platformdirs import user_cache_path

from benchmarks.peers import environments, sizing
from benchmarks.peers.bench import Bench, clear_settings
from benchmarks.peers.rows import ROWS, costs
from benchmarks.peers.table import PEERS, tables_of

NAMES = [*ROWS, "sizing"]


def read_options():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("--only", nargs="+", choices=NAMES, default=NAMES, metavar="ROW", help=", ".join(NAMES))
    add("--quick", action="store_true", help="tiny sizes, which only show that the benchmark works")
    add("--no-peers", action="store_true", help="measure Afterword alone")
    add("--resume", action="store_true", help="keep the figures in results.json, and take the rest")
    work = user_cache_path("afterword-peers")
    add("--work", type=Path, default=work, help="for environments, databases and results.json")
    options = parser.parse_args()
    if options.resume and not (options.work / "results.json").exists():
        parser.error(f"{options.work} has no results.json to resume from")
    return options


def conditions(bench):
    said = [f"Measured on {bench.results['hardware']}, with `AFTERWORD_TOPICS=off`."]
    if bench.peers:
        wanted = {each for name in PEERS for each in environments.requirements(name)}
        said.append(f"Peers: {', '.join(sorted(wanted))}.")
    if bench.results["quick"]:
        said.append("The sizes were tiny, so the figures and verdicts mean nothing.")
    return " ".join(said)


def main():
    options = read_options()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    clear_settings()
    how = {"quick": options.quick, "peers": not options.no_peers, "resume": options.resume}
    with Bench(options.work, **how) as bench:
        lines = [line for name in options.only if name in ROWS for line in ROWS[name](bench)]
        tables = tables_of(lines)
        if "sizing" in options.only and (measured := costs(bench)):
            tables += sizing.tables(measured)
        print(*tables, conditions(bench), sep="\n\n")
    if bench.failures:
        sys.exit(f"Failed: {'; '.join(bench.failures)}. --resume takes only these again.")


if __name__ == "__main__":
    main()
