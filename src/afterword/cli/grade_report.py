"""The readable report of `afterword grade`."""

from collections import Counter

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from afterword.cli.console import out, printable
from afterword.core.evaluation import Evaluation, Result, Status
from afterword.core.grade import Grade
from afterword.core.text import shorten

_STYLES: dict[str, str] = {
    Grade.PASS: "green",
    Grade.WARNING: "yellow",
    Grade.CRITICAL: "red",
    Status.FAILED: "magenta",
    Status.SKIPPED: "dim",
}
_INDENT = 10


def _label(outcome: str) -> str:
    return (
        Grade(outcome).label if outcome in list(Grade) else "No grade" if outcome == "failed" else "Skipped"
    )


def heading(conversation_id: str, result: Result) -> Text:
    outcome = result.grade or result.status
    return Text.assemble(
        (_label(outcome).ljust(_INDENT), f"bold {_STYLES[outcome]}"),
        (printable(conversation_id), "bold"),
        "" if result.grade is Grade.PASS else printable(f"  {result.cause}"),
    )


def print_evaluation(evaluation: Evaluation) -> None:
    out.print(heading(evaluation.interaction_id, evaluation), soft_wrap=True)
    for line, style in _details(evaluation):
        out.print(Padding.indent(Text(printable(line), style), _INDENT))


def _details(evaluation: Evaluation) -> list[tuple[str, str]]:
    lines = [(evaluation.summary, "dim")] if evaluation.summary else []
    for failure in evaluation.tool_failures:
        lines.append((f"✗ {failure.tool or 'A tool'} (message {failure.message}): {failure.error}", ""))
    for result in evaluation.failed():
        lines.append((f"✗ {result.name}: {result.rationale}", ""))
        lines += [(f"  “{shorten(e.quote, 200)}” (message {e.message})", "italic") for e in result.evidence]
    if evaluation.trimmed:
        lines.append(
            (f"Trimmed for the judge: {shorten('; '.join(map(str, evaluation.trimmed)), 300)}", "dim")
        )
    if evaluation.error_message:
        lines.append((evaluation.error_message, "magenta"))
    return lines


def print_totals(totals: Counter[str], unread: int, console: Console) -> None:
    parts = [Text(f"{totals[key]:,} {_label(key)}", style) for key, style in _STYLES.items() if totals[key]]
    if unread:
        parts.append(Text(f"{unread:,} could not be read", "red"))
    console.print(Text("\n") + Text(" · ").join(parts))
