"""The gate of `afterword golden run`: what the run is held to, and the files that give its verdict."""

import os
import re
import sys
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import typer

from afterword.cli import console
from afterword.cli.console import Exit
from afterword.cli.golden_files import write_text
from afterword.core.errors import InputError, errors_within
from afterword.core.golden import Golden
from afterword.core.golden.gate import Gate
from afterword.core.golden.redaction import redact_result
from afterword.core.golden.result import GoldenOutcome, GoldenResult
from afterword.core.redaction import (
    NOTHING,
    Policy,
    RedactionKind,
    RedactionUnavailableError,
    Redactor,
    Where,
)
from afterword.formats.goldens.baseline import read_baseline
from afterword.formats.goldens.markdown import UNFINISHED, write_markdown
from afterword.formats.goldens.report import write_junit
from afterword.settings import load_settings

_RATE = re.compile(r"(\d{1,3}(?:\.\d{1,9})?|\.\d{1,9}) ?(%?)", re.ASCII)
_NAME_OF_A_SECRET = re.compile("(KEY|TOKEN|SECRET|PASSWORD)S?$", re.IGNORECASE)
_SHORTEST_SECRET = 8


def read_pass_rate(text: str | None) -> Fraction | None:
    if text is None:
        return None
    if (found := _RATE.fullmatch(text.strip())) and (
        rate := Fraction(found[1]) / (100 if found[2] else 1)
    ) <= 1:
        return rate
    raise InputError.at(
        "--min-pass-rate", f"should be written as 90% or as 0.9, up to 100%, not {text!r:.40}"
    )


def load_baseline(path: Path | None) -> dict[str, GoldenOutcome] | None:
    if not path:
        return None
    with console.open_input(path) as file, errors_within(str(path)):
        data = file.read()
        with suppress(OSError):  # Standard output may be no file at all.
            if path.is_file() and os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno())):
                raise InputError.at(
                    "", "is both the baseline and the output. Send the output to another file"
                )
    try:
        return read_baseline(data)
    except InputError as error:
        advice = "A baseline is the whole output of an earlier `afterword golden run --json`."
        raise InputError.at("", f"{error.within(str(path))}\n{advice}") from None


def redactor_of(policy: Policy, where: Where) -> Redactor:
    """Return the policy's redactor, having made sure before the run that it works here."""
    redactor = Redactor(policy.kinds(where), policy.phone_region, load_settings().names_model)
    try:
        redactor.check()
    except RedactionUnavailableError as error:
        raise InputError.at("--agent", f"this agent's text must be redacted. {error}") from None
    return redactor


@dataclass
class VerdictFiles:
    junit: Path | None
    markdown: Path | None
    redactor: Redactor = NOTHING

    def start(self, inputs: list[Path | None]) -> None:
        """Find out now if a file cannot be written, and leave no earlier run's verdict in it."""
        outputs = [path for path in (self.junit, self.markdown) if path]
        for one, other in [*combinations(outputs, 2), *((o, i) for o in outputs for i in inputs if i)]:
            if os.path.realpath(one) == os.path.realpath(other):
                raise InputError.at(str(one), "is named twice, and would be overwritten. Choose another file")
        write_text(self.junit, "")
        write_text(self.markdown, UNFINISHED)

    def redact_by(self, policy: Policy, headers: dict[str, str]) -> None:
        """Also hide this job's own secrets, which a CI service masks in its log but not in a comment."""
        secrets = [value.strip() for name, value in os.environ.items() if _NAME_OF_A_SECRET.search(name)]
        secrets += [value.strip().rpartition(" ")[2] for value in headers.values()]
        known = frozenset((RedactionKind.CREDENTIALS, s) for s in secrets if len(s) >= _SHORTEST_SECRET)
        self.redactor = replace(redactor_of(policy, Where.OUTBOUND), known=known)

    def write(self, name: str, gate: Gate, goldens: list[Golden], run_url: str | None) -> None:
        by_id = {golden.evaluation_id: golden for golden in goldens}

        def redact(result: GoldenResult) -> GoldenResult:
            return redact_result(result, by_id[result.evaluation_id], self.redactor)

        if self.junit:
            write_text(self.junit, write_junit(name, gate))
        if self.markdown:
            write_text(self.markdown, write_markdown(gate, redact, run_url))


def exit_by(gate: Gate, report_failed: bool) -> None:
    if gate.outcome is GoldenOutcome.ERROR or report_failed:
        raise typer.Exit(Exit.NO_RESULT)
    if gate.outcome is GoldenOutcome.FAIL:
        raise typer.Exit(Exit.GATE_FAILED)
