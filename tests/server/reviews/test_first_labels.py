"""The first labels: how many are asked for, which come first, and what the report makes of a few."""

import re

from afterword.server.grading.reviews import queue
from tests.support.samples import CRITICAL, chat

REPORT = "/agents/shop/review/report"


def test_does_not_apply_agrees_with_passed(reviewer, admin):
    reviewer.store_judged(chat("a"), chat("b", CRITICAL))
    reviewer.label("a", "unknown")
    assert reviewer.report()["agreement"]["hits"] == 1
    assert "Latest disagreements" not in admin.get(REPORT).text
    reviewer.label("b", "unknown")
    assert [label.conversation.external_id for _, label in admin.get(REPORT).context["disagreements"]] == [
        "b"
    ]


def test_a_few_labels_give_counts_and_no_percentage(reviewer, admin):
    reviewer.store_judged(*(chat(str(n)) for n in range(10)))
    first, *others = [name for name, criterion in reviewer.queue() if criterion == 0]
    reviewer.label(first, "failure")
    assert not re.search(r"\b0%\s*<(/strong|small)", admin.get(REPORT).text)
    assert [reviewer.report()[name]["too_few"] for name in ("agreement", "corrected_pass_rate")] == [True] * 2
    for name in others:
        reviewer.label(name, "success")
    assert "<strong>90%</strong>" in admin.get(REPORT).text
    assert [reviewer.report()[name]["too_few"] for name in ("agreement", "misses")] == [False, True]


def test_the_first_twenty_labels_complete_the_two_criteria_that_matter_most(shop, reviewer, admin):
    rules = [{"name": f"Rule {n}", "prompt": f"The agent never says {n}."} for n in range(5)]
    rules[2]["priority"] = "critical"
    reviewer.ids = [criterion["id"] for criterion in shop.configure(criteria=rules)["criteria"]]
    reviewer.store_judged(*(chat(str(n), "FAIL:c5" if n == 0 else "Fine.") for n in range(12)))
    assert "Give 20 labels" in admin.get(REPORT).text
    assert "0 of 20" in admin.get("/agents/shop/review").text
    for _ in range(queue.FIRST_GOAL):
        name, criterion = reviewer.queue()[0]
        reviewer.label(name, "success", criterion)
    # Every label counts for the corrected rate, since each criterion's draws came in their random order.
    assert [reviewer.report(n)["sample"]["labelled"] for n in range(5)] == [0, 0, 10, 0, 10]
    assert "goal of 20 labels is reached" in admin.get("/agents/shop/review").text
