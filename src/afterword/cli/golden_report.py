"""What `afterword golden run` prints."""

from collections import Counter
from typing import TextIO

from rich.console import Console
from rich.text import Text

from afterword.cli.console import err, printable
from afterword.core.golden.result import GoldenResult, Outcome, pass_hat_k
from afterword.formats.goldens.report import calls_seem_hidden, report_lines

_OUTCOMES = {Outcome.PASS: "green", Outcome.FAIL: "red", Outcome.ERROR: "magenta", Outcome.SKIPPED: "yellow"}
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

    def advise_if_calls_seem_hidden(self, results: list[GoldenResult]) -> None:
        if calls_seem_hidden(replay for result in results for replay in result.replays):
            advice = "The agent made no tool call at all. If it runs tools out of sight, add --shows none."
            err.print(advice, style="yellow", soft_wrap=True)

    def _print(self, text: Text) -> None:
        self._console.print(text, soft_wrap=True)
