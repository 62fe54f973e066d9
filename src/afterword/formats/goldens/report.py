"""Describe goldens' results, as lines of text for people and as JUnit XML for CI services."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import floor
from typing import Literal
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from afterword.core.golden.events import Call
from afterword.core.golden.gate import Gate
from afterword.core.golden.result import GoldenOutcome, GoldenResult, Replay, ReplayCheck
from afterword.core.text import shorten

Line = tuple[Literal["fault", "expected", "actual", "remark"], str]

_LONGEST_VALUE = 2_000
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ELEMENTS = {GoldenOutcome.FAIL: "failure", GoldenOutcome.ERROR: "error", GoldenOutcome.SKIPPED: "skipped"}
_TOTALS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def report_lines(result: GoldenResult) -> Iterator[Line]:
    replay = result.deciding
    places = [(f"Turn {turn.turn_index}", turn.checks) for turn in replay.turns]
    checks = [(place, check) for place, own in (*places, ("Conversation", replay.checks)) for check in own]
    if replay.error:
        turns = [f"Turn {turn.turn_index}: " for turn in replay.turns if turn.outcome is GoldenOutcome.ERROR]
        yield "fault", "".join(turns) + shorten(replay.error, _LONGEST_VALUE)
    for place, check in checks:
        if check.outcome is GoldenOutcome.FAIL:
            yield from _failure(place, check)
    if result.outcome is GoldenOutcome.SKIPPED and all(
        check.outcome is not GoldenOutcome.PASS for _, check in checks
    ):
        yield "remark", "Nothing was checked"
    if result.flaky:
        yield "remark", f"Flaky: {result.passes} of {len(result.replays)} replays passed"

    unchecked: dict[str, dict[str, None]] = {}
    for place, check in checks:
        if check.outcome is GoldenOutcome.SKIPPED:
            unchecked.setdefault(check.message, {})[place.lower()] = None
    for why, where in unchecked.items():
        yield "remark", f"Skipped ({', '.join(where)}): {shorten(why, _LONGEST_VALUE)}"


def calls_seem_hidden(replays: Iterable[Replay]) -> bool:
    """Whether an expected call is missing and no call was seen, as when an agent returns only text."""
    turns = [turn for replay in replays for turn in replay.turns]
    missed = any(
        c.subject == "tool_call" and c.outcome is GoldenOutcome.FAIL for t in turns for c in t.checks
    )
    return missed and not any(isinstance(event, Call) for turn in turns for event in turn.events)


def _failure(place: str, check: ReplayCheck) -> Iterator[Line]:
    note = f" ({check.note})" if check.note else ""
    yield "fault", f"{place}: {shorten(check.message + note, _LONGEST_VALUE)}"
    if check.expected:
        yield "expected", f"- expected: {shorten(check.expected, _LONGEST_VALUE)}"
    if check.expected or check.actual:
        yield "actual", f"+ actual:   {shorten(check.actual, _LONGEST_VALUE) or 'nothing'}"


def gate_verdict(gate: Gate) -> str:
    """Say in a few words whether the gate is open, and if not, why."""
    if errors := len(gate.having(GoldenOutcome.ERROR)):
        return f"no verdict, because of {_counted(errors, 'error')}"
    if gate.outcome is GoldenOutcome.ERROR:
        return f"no verdict, because of {_counted(len(gate.unchecked), 'unchecked test')}"
    if gate.outcome is not GoldenOutcome.FAIL:
        return "passed" if gate.outcome is GoldenOutcome.PASS else "nothing was checked"
    if gate.misses_pass_rate and (gate.baseline is None or not gate.new_failures):
        return "failed, with too low a pass rate"
    failures = _counted(len(gate.new_failures), "failure" if gate.baseline is None else "new failure")
    return f"failed, with {failures}"


def gate_figures(gate: Gate) -> str:
    passed = f"{len(gate.having(GoldenOutcome.PASS)):,} of {len(gate.results):,} passed"
    # Round down, so that a rate that just misses the least one is never shown as equal to it.
    sentences = [f"{passed} ({floor(gate.pass_rate * 1000) / 10:g}%)."]
    if gate.min_pass_rate is not None:
        sentences.append(f"At least {float(gate.min_pass_rate * 100):g}% must pass.")
    if gate.baseline is not None:
        ids = {result.evaluation_id for result in gate.results}
        counts = [
            _counted(len(gate.new_failures), "new failure"),
            _counted(len(gate.known_failures), "known failure"),
            f"{len(gate.fixed):,} fixed",
        ]
        sentences.append(f"Against the baseline: {', '.join(counts)}.")
        if added := len(ids - gate.baseline.keys()):
            sentences.append(f"The baseline lacks {_counted(added, 'test')} of this run.")
        if removed := len(gate.baseline.keys() - ids):
            sentences.append(f"This run lacks {_counted(removed, 'test')} of the baseline.")
    return " ".join(sentences)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def write_junit(suite_name: str, gate: Gate) -> str:
    """Write JUnit XML that has a failure only if the gate fails. An excused failure counts as skipped."""
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name=suite_name)
    unchecked = {result.evaluation_id for result in gate.unchecked}
    for result in gate.results:
        case = SubElement(
            suite, "testcase", name=result.display_name, classname=suite_name, time=_seconds([result])
        )
        lines = [text for _, text in report_lines(result)]
        if result.outcome is GoldenOutcome.FAIL and (excuse := gate.excuse(result)):
            SubElement(case, "skipped", message=f"{excuse}: {lines[0]}").text = "\n".join(lines)
        elif result.evaluation_id in unchecked:
            SubElement(case, "error", message=lines[0]).text = "\n".join(lines)
        elif result.outcome in _ELEMENTS:
            SubElement(case, _ELEMENTS[result.outcome], message=lines[0]).text = "\n".join(lines)
        elif lines:
            SubElement(case, "system-out").text = "\n".join(lines)
    if gate.min_pass_rate is not None:
        case = SubElement(suite, "testcase", name="Pass rate", classname=suite_name, time="0")
        if gate.misses_pass_rate:
            SubElement(case, "failure", message=gate_figures(gate))
    counts = Counter(element.tag for element in suite.iter())
    for element in (root, suite):
        element.attrib |= {total: str(counts[tag]) for total, tag in _TOTALS.items()}
        element.set("time", _seconds(gate.results))
    indent(root)
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        + _NOT_IN_XML.sub("\ufffd", tostring(root, "unicode"))
        + "\n"
    )


def _seconds(results: Sequence[GoldenResult]) -> str:
    return f"{sum(replay.seconds for result in results for replay in result.replays):.3f}"
