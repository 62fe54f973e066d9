"""Compares two golden runs, pairing each test case's results in the one with those in the other."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import fmean

from django.urls import reverse

from afterword.core.golden.result import GoldenOutcome, Replay
from afterword.core.statistics.difference import PairedMeans, PairedRates
from afterword.core.statistics.difference_verdict import RISK
from afterword.server.improvement.comparisons.comparison import (
    Caveat,
    ChangedCase,
    Comparison,
    Figures,
    MeasureKind,
    Side,
    with_verdicts,
)
from afterword.server.improvement.goldens.models import GoldenRun, StoredReplay

_VERDICTS = (GoldenOutcome.PASS, GoldenOutcome.FAIL)
_CHECKS = {
    "text": "Replies",
    "agent": "Who answers",
    "tool_call": "Tool calls",
    "tool_response": "Tool responses",
    "transfer": "Transfers",
    "variables": "Variables",
    "conversation": "The whole conversation",
}


@dataclass
class _Case:
    """A test case in one run: for each measure, its value in each replay that passed or failed."""

    name: str
    revision: int
    result_id: int
    values: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))

    def add(self, replay: Replay) -> None:
        self.values["pass"].append(replay.outcome is GoldenOutcome.PASS)
        self.values["tokens"].append(replay.judge_usage.input_tokens + replay.judge_usage.output_tokens)
        checks = [*replay.checks, *(check for turn in replay.turns for check in turn.checks)]
        failed = {check.subject for check in checks if check.outcome is GoldenOutcome.FAIL}
        for subject in {check.subject for check in checks if check.outcome in _VERDICTS}:
            self.values[subject].append(subject in failed)


def compare_runs(a: GoldenRun, b: GoldenRun) -> Comparison:
    before, after = _cases(a), _cases(b)
    shared = [(before[golden], after[golden]) for golden in before if golden in after]
    pairs = [(x, y) for x, y in shared if x.revision == y.revision]
    caveats = list(_caveats(a, b, len(pairs), edited=len(shared) - len(pairs)))
    sides = (Side(f"Run {r.number}", len(pairs), _url(r), f"{r.agent_version} · {r.judge}") for r in (a, b))
    moved = [
        ChangedCase(x.name, shares, (_result_url(a, x), _result_url(b, y)))
        for (x, y), shares in zip(pairs, _means(pairs, "pass"), strict=True)
        if shares[0] != shares[1]
    ]
    return Comparison(
        a=next(sides),
        b=next(sides),
        measures=with_verdicts(list(_figures(a, b, pairs)), watched=False, growing=(True, True)),
        url=f"{reverse('compare', args=[a.agent_id])}?by=runs&a={a.number}&b={b.number}",
        caveats=caveats,
        paired=True,
        moved=sorted(moved, key=lambda case: (case.shares[1] - case.shares[0], case.name)),
    )


def _cases(run: GoldenRun) -> dict[int, _Case]:
    cases: dict[int, _Case] = {}
    columns = ("result__golden", "result__golden__name", "result__revision", "result", "data")
    rows = StoredReplay.objects.filter(result__run=run).values_list(*columns)
    for golden, name, revision, result_id, data in rows.iterator(200):
        if (replay := Replay.model_validate_json(data)).outcome in _VERDICTS:
            cases.setdefault(golden, _Case(name, revision, result_id)).add(replay)
    return cases


def _means(pairs: list[tuple[_Case, _Case]], key: str) -> list[tuple[float, float]]:
    return [(fmean(x.values[key]), fmean(y.values[key])) for x, y in pairs if x.values[key] and y.values[key]]


def _figures(a: GoldenRun, b: GoldenRun, pairs: list[tuple[_Case, _Case]]) -> Iterator[Figures]:
    passed, failed = ((f"{_url(a)}?show={outcome}", f"{_url(b)}?show={outcome}") for outcome in _VERDICTS)
    passes = PairedRates.of(_means(pairs, "pass"))
    yield Figures(
        MeasureKind.PASS_RATE, "", "Pass rate", passes, passed, passes.interval(RISK), higher_is_better=True
    )
    for subject, name in _CHECKS.items():
        if means := _means(pairs, subject):
            failures = PairedRates.of(means)
            yield Figures(MeasureKind.CHECK, subject, name, failures, failed, failures.interval(RISK))
    cost = PairedMeans.of(_means(pairs, "tokens"))
    yield Figures(
        MeasureKind.COST, "tokens", "Judge's tokens for one", cost, (_url(a), _url(b)), cost.interval(RISK)
    )


def _caveats(a: GoldenRun, b: GoldenRun, compared: int, edited: int) -> Iterator[Caveat]:
    differs = {"judges": a.judge != b.judge, "rules": a.rules != b.rules}
    if unlike := " and ".join(what for what in differs if differs[what]):
        message = f"These were judged by different {unlike}, which may itself make a difference."
        yield Caveat(
            "judged_differently", message, reverse("start_tests", args=[a.agent_id]), "Run them again"
        )
    if a == b:
        yield Caveat("overlap", "Both sides are the same run.")
    for run in (a, b):
        if not run.finished_at:
            yield Caveat(
                "waiting",
                f"Run {run.number} has not finished, so a verdict may not last.",
                _url(run),
                "See it",
            )
    played = len({golden for run in (a, b) for golden in run.results.values_list("golden", flat=True)})
    if edited:
        yield Caveat("edited", f"Test cases left out, since they were edited between the runs: {edited:,}.")
    if unpaired := played - compared - edited:
        yield Caveat(
            "unpaired", f"Test cases left out, for want of a pass or a fail in both runs: {unpaired:,}."
        )


def _url(run: GoldenRun) -> str:
    return reverse("test_run", args=[run.agent_id, run.number])


def _result_url(run: GoldenRun, case: _Case) -> str:
    return reverse("test_result", args=[run.agent_id, run.number, case.result_id])
