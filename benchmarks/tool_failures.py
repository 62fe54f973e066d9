"""Precision and recall of tool-failure detection.

    python benchmarks/tool_failures.py RESULTS.jsonl

Each line has `content`, the label `failed`, and the format's own flag in `envelope` where it has one.
`tool_failures.jsonl`, beside this file, holds model-written and model-labelled results in sixteen languages.
"""

import argparse
import json
from pathlib import Path

from afterword.core.conversation import Message
from afterword.core.tool_failure import has_failed


def measure(path, use_flags=True):
    """Returns the counts of failures found, false alarms and failures missed."""
    found = false_alarms = missed = 0
    for line in Path(path).read_bytes().splitlines():
        row = json.loads(line)
        flag = (row.get("envelope") or {}).get("is_error") if use_flags else None
        said = has_failed(Message(role="tool", content=row["content"], is_error=flag))
        found += said and row["failed"]
        false_alarms += said and not row["failed"]
        missed += row["failed"] and not said
    return found, false_alarms, missed


if __name__ == "__main__":
    import labelled

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("results", type=labelled.file)
    results = parser.parse_args().results
    for title, use_flags in (("flags, then text", True), ("text alone", False)):
        found, false_alarms, missed = measure(results, use_flags)
        print(
            f"{title}: precision {found / (found + false_alarms):.3f}, recall {found / (found + missed):.3f}"
            f" ({found} found, {false_alarms} false alarms, {missed} missed)"
        )
