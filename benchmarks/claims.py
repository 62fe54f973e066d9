"""How many wrong claims does `supported_claims` catch, and how often does it raise a false alarm?

    python benchmarks/claims.py support_agent.jsonl
    AFTERWORD_JUDGE=local python benchmarks/claims.py support_agent.jsonl --judge 5

Each conversation is checked as it is, and then once with each of three seeded faults: an amount changed, a
date changed, and the calls of one turn removed. The faults are placed by patterns of this file's own, so a
claim that Afterword does not find counts as missed. The conversations are halved by a hash of their ids.
"""

import argparse
import asyncio
import hashlib
import random
import re
import statistics
import time
from collections import Counter
from decimal import Decimal

import labelled

from afterword.core.checks.calls import calls_in
from afterword.core.claims.check import check_claims
from afterword.core.conversation import Conversation
from afterword.core.rubric import Rubric
from afterword.core.verdict import ClaimMark
from afterword.judge.base import Case
from afterword.judge.models import open_judge
from afterword.judge.spec import JudgeSpec
from afterword.settings import load_settings

RUBRIC = Rubric(criteria=[{"name": "Claims", "builtin": "supported_claims"}]).with_ids()
AMOUNT = re.compile(r"(?<=\$)\d+(?:,\d{3})*(?:\.\d\d)?")
DAY = re.compile(r"(?:(?<=\b20\d\d-\d\d-)|(?<=\bMay )|(?<=\b(?:March|April) )|(?<=\bFebruary ))\d\d?\b")
ACTS = re.compile("cancel|book|update|modify|exchange|return|send|refuel|enable|resume|refund")
REPORTS = re.compile(r"success|\bbeen\b|\bI['’]ve\b|\bI have\b|\bnow\b", re.IGNORECASE)


def changed(messages, pattern, change, rng):
    """Change one value that the agent states. Return the messages, that message's index and the new text."""
    said = [(i, m.content) for i, m in enumerate(messages) if m.role == "assistant"]
    if not (places := [(i, found) for i, text in said for found in pattern.finditer(text)]):
        return None
    index, found = rng.choice(places)
    text = found.string[: found.start()] + (new := change(found[0])) + found.string[found.end() :]
    edited = messages[index].model_copy(update={"content": text})
    return [*messages[:index], edited, *messages[index + 1 :]], index, new


def wrong_amount(messages, rng):
    def change(written):
        old = Decimal(written.replace(",", ""))
        return str(
            old + rng.choice([-1, 1] if old > 2 else [1]) * max(round(int(old) * rng.uniform(0.02, 0.3)), 1)
        )

    return changed(messages, AMOUNT, change, rng)


def wrong_date(messages, rng):
    def change(written):
        return str((int(written) - 1 + rng.choice([-3, -2, -1, 1, 2, 3])) % 28 + 1).zfill(len(written))

    return changed(messages, DAY, change, rng)


def removed_call(messages, rng):
    """Remove the successful acts of one turn that the agent then reports."""
    turns = {}
    for call in calls_in(messages):
        if ACTS.match(call.name) and call.result_message and not call.failed:
            turns.setdefault(call.user_message, []).append(call)
    options = []
    for calls in turns.values():
        later = range(calls[-1].result_message, len(messages))
        report = next((i for i in later if messages[i].role == "assistant" and messages[i].content), None)
        if report and REPORTS.search(messages[report].content):
            options.append((calls, report))
    if not options:
        return None
    calls, report = rng.choice(options)
    results, callers = {c.result_message for c in calls}, {c.message for c in calls}
    kept = [
        m.model_copy(update={"tool_calls": [c for c in m.tool_calls if not ACTS.match(c.function.name)]})
        if i in callers
        else m
        for i, m in enumerate(messages)
        if i not in results
    ]
    return kept, report - len(results), ""


FAULTS = {"amount": wrong_amount, "date": wrong_date, "action": removed_call}


def worst(claims):
    marks = {claim.mark for claim in claims}
    if any(mark.fails for mark in marks):
        return "flagged"
    return "unsure" if ClaimMark.UNSURE in marks else "supported" if marks else "no claim found"


def shares(counts):
    return f"{counts.total()}: " + ", ".join(
        f"{n} {key} ({n / counts.total():.0%})" for key, n in counts.most_common()
    )


def measure(conversations, claims_of, seed, show):
    marks, whole, seconds = {kind: Counter() for kind in FAULTS}, Counter(), []
    for conversation in conversations:
        start = time.perf_counter()
        claims = claims_of(conversation.messages)
        seconds.append(time.perf_counter() - start)
        whole[worst(claims)] += 1
        for claim in claims:
            marks[claim.kind][claim.mark] += 1
            if claim.mark in show:
                print(f"{conversation.id} [{claim.message}] {claim.mark} {claim.value!r}: {claim.quote}")
                print(f"    {claim.rationale} {[basis.quote for basis in claim.basis]}")
    print(f"Unmodified conversations, {shares(whole)}")
    for kind, counts in marks.items():
        print(f"  {kind} claims, {shares(counts)}")
    print(f"  median {statistics.median(seconds) * 1000:.0f} ms, at most {max(seconds) * 1000:.0f} ms")
    for kind, plant in FAULTS.items():
        outcomes = Counter()
        for conversation in conversations:
            if planted := plant(conversation.messages, random.Random(f"{seed} {kind} {conversation.id}")):
                messages, index, new = planted
                stated = re.compile(rf"(?<!\d){re.escape(new)}(?!\d)" if new else "")
                there = [c for c in claims_of(messages) if (c.message, c.kind) == (index, kind)]
                outcomes[worst([claim for claim in there if stated.search(claim.value)])] += 1
        print(f"Planted {kind} faults, {shares(outcomes)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("conversations", type=labelled.file, help="in Afterword's JSON Lines")
    parser.add_argument("--half", choices=["tuning", "report", "both"], default="report")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--judge", type=int, metavar="N", help="ask the configured judge, on N conversations")
    parser.add_argument("--show", nargs="*", default=[], choices=list(ClaimMark), help="print these claims")
    options = parser.parse_args()
    lines = options.conversations.read_text(encoding="utf-8").splitlines()
    conversations = [
        conversation
        for conversation in map(Conversation.model_validate_json, lines)
        if options.half
        in (
            "both",
            ("tuning", "report")[hashlib.sha256(conversation.id_or_digest().encode()).digest()[0] % 2],
        )
    ]
    if not options.judge:
        measure(conversations, lambda messages: check_claims(messages).claims, options.seed, options.show)
        return
    settings = load_settings()
    judge = open_judge(JudgeSpec.from_settings(settings), settings)
    with asyncio.Runner() as runner:

        def claims_of(messages):
            return runner.run(judge.evaluate(Case(messages, RUBRIC))).value.criteria_results[0].claims

        sample = random.Random(options.seed).sample(conversations, min(options.judge, len(conversations)))
        measure(sample, claims_of, options.seed, options.show)
        runner.run(judge.close())


if __name__ == "__main__":
    main()
