"""Does importing ten times the goldens cost ten times as much? Run: python benchmarks/golden_import.py"""

import csv
import io
import json
import time
import tracemalloc

import openpyxl

from afterword.core.golden import Golden
from afterword.formats.goldens import read_goldens, template_csv, write_csv

SIZES = (1_000, 10_000)
ROUNDS = 3


def suite(size: int) -> list[Golden]:
    """Copies of the template's golden that uses all eight action types."""
    model = read_goldens(template_csv().encode(), "template.csv").goldens[1]
    return [model.model_copy(update={"display_name": f"G{n}", "evaluation_id": f"g{n}"}) for n in range(size)]


def as_csv(goldens: list[Golden]) -> bytes:
    return write_csv(goldens).encode()


def as_jsonl(goldens: list[Golden]) -> bytes:
    return "\n".join(json.dumps(golden.to_json()) for golden in goldens).encode()


def as_xlsx(goldens: list[Golden]) -> bytes:
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for row in csv.reader(io.StringIO(write_csv(goldens))):
        sheet.append([cell or None for cell in row])
    book.save(file)
    return file.getvalue()


def measure(data: bytes, name: str, size: int) -> tuple[float, float]:
    """The least CPU seconds of a few imports, and the peak megabytes of one more."""
    times = []
    for _ in range(ROUNDS):
        started = time.process_time()
        assert len(read_goldens(data, name).goldens) == size
        times.append(time.process_time() - started)
    tracemalloc.start()
    read_goldens(data, name)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(times), peak / 1e6


def main() -> None:
    print("| Format | 1,000 goldens | 10,000 goldens | Time ratio | Memory ratio |\n|---|---|---|---|---|")
    for kind, write in {"csv": as_csv, "jsonl": as_jsonl, "xlsx": as_xlsx}.items():
        small, large = (measure(write(suite(size)), f"suite.{kind}", size) for size in SIZES)
        costs = " | ".join(f"{seconds:.2f} s, {megabytes:.0f} MB" for seconds, megabytes in (small, large))
        print(f"| {kind} | {costs} | {large[0] / small[0]:.1f} | {large[1] / small[1]:.1f} |", flush=True)


if __name__ == "__main__":
    main()
