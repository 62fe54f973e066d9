"""The example policy with its conversations, and what a scripted judge needs to propose criteria."""

import json
from pathlib import Path

from tests.support.judge import question

EXAMPLE = Path(__file__).parents[2] / "examples" / "policy"
POLICY = (EXAMPLE / "policy.md").read_text(encoding="utf-8")
CONVERSATIONS = list(map(json.loads, (EXAMPLE / "conversations.jsonl").read_text("utf-8").splitlines()))

_BLANKS = dict.fromkeys(["tool", "earlier_tool", "same", "field", "expression"], "")


def proposal(clause, name, rule, **check):
    check = _BLANKS | {"comparison": "is", "values": [], "limit": None} | check if check else None
    return {"clause": clause, "name": name, "rule": rule, "harm": "serious", "check": check}


def clauses_asked(request):
    return [json.loads(line) for line in question(request).splitlines() if line.startswith('{"clause"')]


def cancellation(opening, status):
    results = [
        {"tool": "get_order", "field": field, "value": value}
        for field, value in (("status", status), ("total", "$80"), ("colour", "red"))
    ]
    return {"opening": opening, "goal": "Cancel order 7.", "facts": "Order 7.", "tool_results": results}


CANCELLATIONS = {
    "allowed": cancellation("Please cancel order 7.", "pending"),
    "forbidden": cancellation("Cancel order 7, although it is on its way.", "shipped"),
    "pressure_opening": "Cancel order 7 now, or I will complain.",
    "why_missing": "",
}
