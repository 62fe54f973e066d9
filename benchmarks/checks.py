"""Which conversations do a rubric's checks flag, and what do 200 checks cost?

    python benchmarks/checks.py benchmarks/airline_checks.yaml airline.jsonl

For the cost, the rubric's checks are repeated until there are 200, each with an expression of its own. They
are timed twice: on their own tools, and all moved to a tool that the conversation calls. Both are set beside
the cost of parsing the conversation.
"""

import argparse
import statistics
import time
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

import labelled

from afterword.core.checks.calls import calls_in
from afterword.core.checks.results import check_results
from afterword.core.conversation import Conversation
from afterword.core.rubric import MAX_BY_CODE, Check, Criterion
from afterword.core.verdict import Outcome
from afterword.formats.rubric import read_rubric


def milliseconds(work, *arguments):
    def once():
        start = time.perf_counter()
        work(*arguments)
        return (time.perf_counter() - start) * 1000

    return statistics.median(once() for _ in range(3))


def full_quota(criteria, tool=None):
    checks = islice(cycle(criterion.check for criterion in criteria), MAX_BY_CODE)
    return [
        Criterion(name=str(n), check=Check(tool=tool or check.tool, require=f"{check.require} // {n}"))
        for n, check in enumerate(checks)
    ]


def print_findings(criteria, conversations):
    flagged, unsure = Counter(), Counter()
    for conversation in conversations:
        for result in check_results(criteria, conversation.messages, conversation.metadata):
            if result.unsure or result.result is Outcome.FAILURE:
                (unsure if result.unsure else flagged)[conversation.id] += 1
                print(f"{conversation.id}\t{result.name}\t{result.rationale}")
    print(f"\nOf {len(conversations)} conversations, {len(flagged)} are flagged and {len(unsure)} undecided.")


def print_costs(criteria, conversations):
    costs = {"Parsing": [], "200 checks on their own tools": [], "200 checks that all apply": []}
    for conversation in conversations:
        messages, tools = conversation.messages, [call.name for call in calls_in(conversation.messages)]
        found = [
            milliseconds(Conversation.model_validate_json, conversation.model_dump_json()),
            *(
                milliseconds(check_results, full_quota(criteria, t), messages, {})
                for t in (None, *tools[-1:])
            ),
        ]
        for each, cost in zip(costs.values(), found, strict=False):
            each.append(cost)
    for name, each in costs.items():
        print(f"{name}: median {statistics.median(each):.1f} ms, at most {max(each):.1f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rubric", type=Path)
    parser.add_argument("conversations", type=labelled.file, help="in Afterword's JSON Lines")
    options = parser.parse_args()
    criteria = [c for c in read_rubric(options.rubric.read_bytes(), options.rubric.name).criteria if c.check]
    lines = options.conversations.read_text(encoding="utf-8").splitlines()
    conversations = list(map(Conversation.model_validate_json, lines))
    print_findings(criteria, conversations)
    print_costs(criteria, conversations)


if __name__ == "__main__":
    main()
