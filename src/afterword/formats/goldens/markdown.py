"""Sums up a gate in Markdown, for a comment on a pull request.

All that a user or an agent wrote goes into code spans and blocks. There GitHub makes no mention, link, image
or HTML of it, whereas backslashes would not stop a mention or a bare address.
"""

import re
from collections.abc import Callable, Sequence
from urllib.parse import quote

from afterword.core.golden.gate import Gate
from afterword.core.golden.result import GoldenOutcome, GoldenResult
from afterword.core.text import shorten
from afterword.formats.goldens.report import gate_figures, gate_verdict, report_lines

UNFINISHED = "## Golden tests: no verdict\n\nThe run did not finish. Its log says why.\n"

# GitHub refuses a comment of over 65,536 characters. The sections' sizes in bytes add up to less.
_LARGE, _MEDIUM, _SMALL = 24_000, 12_000, 5_000
_MAX_LINES, _MAX_LINE_LENGTH = 6, 300
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def write_markdown(gate: Gate, redact: Callable[[GoldenResult], GoldenResult], run_url: str | None) -> str:
    """Write the verdict, and then the goldens that need a look."""

    def section(title: str, results: Sequence[GoldenResult], size: int, folded: bool = False) -> str:
        if not results:
            return ""
        entries: list[str] = []
        for result in results:
            entry = _entry(redact(result))
            if (size := size - len(entry.encode())) < 0:
                entries.append(
                    f"And {len(results) - len(entries):,} more, for which there is no room here.\n\n"
                )
                break
            entries.append(entry)
        title, body = f"{title} ({len(results):,})", "".join(entries)
        if folded:
            return f"<details><summary>{title}</summary>\n\n{body}</details>\n\n"
        return f"### {title}\n\n{body}"

    unchecked = {result.evaluation_id for result in gate.unchecked}
    skipped = [
        result for result in gate.having(GoldenOutcome.SKIPPED) if result.evaluation_id not in unchecked
    ]
    parts = [
        f"## Golden tests: {gate_verdict(gate)}\n\n{gate_figures(gate)}\n\n",
        section("Failures" if gate.baseline is None else "New failures", gate.new_failures, _LARGE),
        section("Errors", gate.having(GoldenOutcome.ERROR), _MEDIUM),
        section("Unchecked, so a new failure could be hidden", gate.unchecked, _SMALL),
        section("Fixed", gate.fixed, _SMALL),
        section("Known failures", gate.known_failures, _MEDIUM, folded=True),
        section("Skipped", skipped, _SMALL, folded=True),
        f"[This run in Afterword]({quote(run_url, safe=':/%[]')})" if run_url else "",
    ]
    return "".join(parts).rstrip() + "\n"


def _entry(result: GoldenResult) -> str:
    name = _one_line(result.display_name)
    ticks = _fence(name, 1)
    entry = f"- {ticks} {name} {ticks}\n"
    if result.outcome is not GoldenOutcome.PASS:
        lines = [_one_line(text) for _, text in report_lines(result)]
        if len(lines) > _MAX_LINES:
            lines[_MAX_LINES:] = ["…"]
        fence = _fence("\n".join(lines), 3)
        entry += "".join(f"  {line}\n" for line in (f"{fence}text", *lines, fence))
    return entry + "\n"


def _one_line(text: str) -> str:
    # Shorten long runs of backticks, since GitHub's parser ends no span whose fence has over 80.
    return re.sub("`{10,}", "`" * 10, _CONTROL.sub("\ufffd", shorten(text, _MAX_LINE_LENGTH)))


def _fence(text: str, least: int) -> str:
    """Return more backticks than the text has in a row, so that it cannot end its own span or block."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
