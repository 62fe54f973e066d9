"""The work of `afterword golden run`: open the target and the judge, replay, and print the results."""

import os
from collections import Counter
from contextlib import aclosing
from typing import Any, TextIO

from rich.console import Console
from rich.text import Text

from afterword.cli import console
from afterword.cli.console import err, printable
from afterword.cli.target_options import errors_at_options
from afterword.core.errors import InputError, parse
from afterword.core.golden import Golden
from afterword.core.golden.gate import Gate
from afterword.core.golden.result import GoldenOutcome, GoldenResult, pass_hat_k
from afterword.core.redaction import Redactor
from afterword.formats.goldens.report import calls_seem_hidden, gate_figures, gate_verdict, report_lines
from afterword.judge.lazy import LazyJudge
from afterword.judge.models import open_judge
from afterword.judge.spec import JudgeSpec
from afterword.replay import RunOptions, Target, TargetSettings, open_target, replay_all
from afterword.replay.targets.python import PythonSettings, PythonTarget, load_function
from afterword.replay.targets.settings import refuse_foreign_settings
from afterword.settings import load_settings

_OUTCOMES = {
    GoldenOutcome.PASS: "green",
    GoldenOutcome.FAIL: "red",
    GoldenOutcome.ERROR: "magenta",
    GoldenOutcome.SKIPPED: "yellow",
}
_LINES = {"fault": "", "expected": "green", "actual": "red", "remark": "dim"}
_INDENT = 9


class Report:
    def __init__(self, stdout: TextIO, as_json: bool) -> None:
        self._stdout, self._as_json = stdout, as_json
        # On a terminal, one console has to draw both the results and the progress bar.
        shares_a_terminal = stdout.isatty() and err.is_terminal
        self._console = err if as_json or shares_a_terminal else Console(file=stdout)

    def result(self, result: GoldenResult) -> None:
        if self._as_json:
            self._stdout.buffer.write(result.model_dump_json().encode() + b"\n")
            self._stdout.flush()
            return
        name = printable(" ".join(result.display_name.split()))
        label = (result.outcome.ljust(_INDENT), f"bold {_OUTCOMES[result.outcome]}")
        self._print(Text.assemble(label, name, (f"  {result.deciding.replay}", "dim")))
        for kind, line in report_lines(result):
            indent = _INDENT + 2 * (kind in ("expected", "actual"))
            self._print(Text(" " * indent + printable(line), _LINES[kind]))

    def totals(self, results: list[GoldenResult]) -> None:
        counts = Counter(result.outcome for result in results)
        parts = [Text(f"{counts[key]:,} {key}", style) for key, style in _OUTCOMES.items() if counts[key]]
        if flaky := sum(result.flaky for result in results):
            parts.append(Text(f"{flaky:,} flaky", "yellow"))
        repeat = len(results[0].replays)
        for k in (1, repeat) if repeat > 1 else ():
            if (chance := pass_hat_k(results, k)) is not None:
                parts.append(Text(f"pass^{k} {chance:.0%}"))
        self._print(Text("\n") + Text(" · ").join(parts))

    def verdict(self, gate: Gate) -> None:
        """Explain the exit status, where it does not follow from the totals alone."""
        if gate.baseline is None and gate.min_pass_rate is None:
            return
        self._print(Text(gate_figures(gate)))
        for label, results in (("New failure", gate.new_failures), ("Unchecked", gate.unchecked)):
            for result in results if gate.baseline else ():
                self._print(Text(f"{label}: {printable(' '.join(result.display_name.split()))}", "red"))
        self._print(Text(f"Gate: {gate_verdict(gate)}", f"bold {_OUTCOMES[gate.outcome]}"))

    def advise_if_calls_seem_hidden(self, results: list[GoldenResult]) -> None:
        if calls_seem_hidden(replay for result in results for replay in result.replays):
            advice = "The agent made no tool call at all. If it runs tools out of sight, add --shows none."
            err.print(advice, style="yellow", soft_wrap=True)

    def _print(self, text: Text) -> None:
        self._console.print(text, soft_wrap=True)


def parse_header(given: str) -> tuple[str, str]:
    name, colon, value = given.partition(":")
    if not colon:
        raise InputError.at("--header", "should be NAME:VALUE")
    return name.strip(), value


def open_named_target(kind: str, address: str, settings: dict[str, Any], suite: list[Golden]) -> Target:
    with errors_at_options():
        refuse_foreign_settings(kind, settings)
        if kind == "python":
            return PythonTarget(load_function(address), parse(PythonSettings, settings).shows)
        key = os.environ.get("AFTERWORD_TARGET_KEY") or None
        return open_target(
            parse(TargetSettings, {"kind": kind, "url": address, "key": key, **settings}), suite
        )


async def replay_and_report(
    goldens: list[Golden], target: Target, options: RunOptions, report: Report, for_judge: Redactor
) -> list[GoldenResult]:
    settings = load_settings()
    results = []
    with console.progress_bar() as bar:
        spec, progress = JudgeSpec.from_settings(settings), console.ByteProgress(bar)
        judge = LazyJudge(lambda: open_judge(spec, settings, progress), for_judge)
        task = bar.add_task("Replaying", total=len(goldens))
        try:
            async with aclosing(replay_all(goldens, target, judge, options)) as stream:
                async for result in stream:
                    results.append(result)
                    report.result(result)
                    bar.advance(task)
        finally:
            await target.close()
            await judge.close()
    return results
