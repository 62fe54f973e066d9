import re

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from afterword.core.golden.gate import Gate
from afterword.core.golden.result import GoldenOutcome, GoldenResult, Replay, ReplayCheck
from afterword.formats.goldens.markdown import write_markdown

PIECES = ["`", "```", "`" * 90, "~~~", "\n", "\r", "\n\n", "    ", "\\", "\u2028", "\x00", "- ", "|", "#1"]
PIECES += ["@team", "![a](//example.com)", "https://example.com", "<img src=a>", "</details>", "<!--"]
markup = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


def result(id, outcome, text):
    checks = [
        ReplayCheck(subject="text", outcome=GoldenOutcome.FAIL, message=text, expected=text, actual=text)
    ] * 3
    replay = Replay(outcome=outcome, replay="stable", checks=checks, error=text)
    return GoldenResult(display_name=text, evaluation_id=id, replays=[replay])


def comment(text, copies=1):
    """Every section, with `text` wherever a user or an agent can write."""
    outcomes = {"new": "FAIL", "known": "FAIL", "fixed": "PASS", "error": "ERROR", "skipped": "SKIPPED"}
    results = [result(f"{name}{n}", outcomes[name], text) for name in outcomes for n in range(copies)]
    baseline = {f"{name}{n}": GoldenOutcome.FAIL for name in ("known", "fixed") for n in range(copies)}
    return write_markdown(Gate(results, baseline), lambda each: each, "https://example.org/runs/1")


def outside_code(markdown):
    return re.sub("<code.*?</code>", "", MarkdownIt("commonmark").render(markdown), flags=re.DOTALL)


@given(markup)
def test_no_text_changes_anything_outside_its_code(text):
    assert outside_code(comment(text)) == outside_code(comment("plain"))


def test_a_large_run_fits_in_a_comment_and_says_what_is_left_out():
    text = comment("😀" * 3_000, copies=200)
    assert len(text.encode()) < 65_000
    assert (text.count("more, for which there is no room"), "### New failures (200)" in text) == (5, True)
