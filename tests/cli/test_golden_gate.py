"""`afterword golden run` as a gate, with no server."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from afterword.formats.goldens import write_csv
from tests.support.goldens import golden, says, user

# Each golden's name is what the user says, and says how the agent answers.
AGENT = """
import os
def agent(messages):
    open("called", "w").close()
    said = messages[0]["content"]
    if said.startswith("crash"):
        raise ValueError("refused " + os.environ.get("SHOP_TOKEN", ""))
    return "Hello" if said.startswith("pass") else "No: " + said
"""
COMMAND = ["golden", "run", "goldens.csv", "--target", "python:gated.py:agent"]


@pytest.fixture
def run(afterword, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (tmp_path / "gated.py").write_text(AGENT)

    def run(names, *options, baseline=None):
        goldens = [
            golden(
                [user(name), *([] if name.startswith("skip") else [says("Hello", text_match="exact")])],
                display_name=name,
                evaluation_id=name[:50],
            )
            for name in names
        ]
        (tmp_path / "goldens.csv").write_text(write_csv(goldens), encoding="utf-8")
        if baseline is not None:
            (tmp_path / "base.jsonl").write_bytes(baseline)
            options = (*options, "--baseline", "base.jsonl")
        return afterword(*COMMAND, *options)

    yield run
    sys.modules.pop("gated", None)


def earlier(**outcomes):
    lines = (json.dumps({"evaluation_id": id, "outcome": outcome}) + "\n" for id, outcome in outcomes.items())
    return "".join(lines).encode()


@pytest.mark.parametrize(
    ("names", "baseline", "rate", "status", "verdict"),
    [
        ("pass fail", None, None, 1, "failed, with 1 failure"),
        ("pass fail", earlier(fail="FAIL"), None, 0, "passed"),
        ("pass fail", earlier(fail="PASS"), None, 1, "failed, with 1 new failure"),
        ("pass fail", earlier(fail="ERROR"), None, 1, "failed, with 1 new failure"),
        ("pass fail", earlier(fail="SKIPPED"), None, 1, "failed, with 1 new failure"),
        ("pass fail", earlier(other="FAIL"), None, 1, "failed, with 1 new failure"),
        ("pass crash", earlier(crash="ERROR"), None, 3, "no verdict, because of 1 error"),
        ("pass crash", earlier(crash="FAIL"), "0", 3, "no verdict, because of 1 error"),
        ("pass fail", None, "50%", 0, "passed"),
        ("pass fail", None, "0.5", 0, "passed"),
        ("pass fail", None, "0.51", 1, "failed, with too low a pass rate"),
        ("pass skip", None, "1", 1, "failed, with too low a pass rate"),
        ("pass fail", earlier(fail="FAIL"), "51%", 1, "failed, with too low a pass rate"),
        ("pass fail", earlier(fail="PASS"), "10%", 1, "failed, with 1 new failure"),
        ("skip", None, None, 0, "nothing was checked"),
        ("pass skip", earlier(skip="PASS"), None, 3, "no verdict, because of 1 unchecked test"),
        ("skip", earlier(skip="SKIPPED"), None, 3, "no verdict, because of 1 unchecked test"),
        ("pass skip", earlier(skip="SKIPPED"), None, 0, "passed"),
        ("pass skip", earlier(skip="FAIL"), None, 0, "passed"),
    ],
)
def test_the_status_the_comment_and_junit_agree(run, tmp_path, names, baseline, rate, status, verdict):
    options = ["--markdown", "out.md", "--junit", "out.xml", *(["--min-pass-rate", rate] if rate else [])]
    result = run(names.split(), *options, baseline=baseline)

    assert result.exit_code == status
    assert (tmp_path / "out.md").read_text().startswith(f"## Golden tests: {verdict}\n")
    junit = ElementTree.parse(tmp_path / "out.xml").getroot()
    assert (junit.get("failures") != "0", junit.get("errors") != "0") == (status == 1, status == 3)
    assert int(junit.get("failures")) == len(junit.findall(".//failure"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_runs_own_output_is_a_baseline_however_windows_saves_it(run, encoding):
    names = ["pass", "fail à\u2028Köln"]
    saved = run(names, "--json").stdout.replace("\n", "\r\n").encode(encoding)
    result = run(names, baseline=saved)
    assert (result.exit_code, "0 new failures, 1 known failure" in result.stdout) == (0, True)


@pytest.mark.parametrize(
    ("baseline", "options", "message"),
    [
        (None, ["--baseline", "lost.jsonl"], "lost.jsonl: No such file"),
        (b"\n", [], "base.jsonl: is empty"),
        (earlier(a="PASS", b="FAIL")[:-5], [], "base.jsonl, line 2, column 35: is not valid JSON"),
        (earlier(a="PASS") + earlier(a="FAIL"), [], "line 2, evaluation_id: 'a' is also on line 1"),
        (earlier(a="failed"), [], "base.jsonl, line 1, outcome: should be"),
        (b'{"evaluation_id": "a", "steps": []}', [], "line 1, outcome: is required"),
        (b"PASS     Opening hours", [], "an earlier `afterword golden run --json`"),
        (earlier(a="PASS"), ["--markdown", "./base.jsonl"], "base.jsonl: is named twice"),
        (None, ["--junit", "out", "--markdown", "out"], "out: is named twice"),
        (None, ["--junit", "goldens.csv"], "goldens.csv: is named twice"),
        *((None, ["--min-pass-rate", r], "as 90% or as 0.9") for r in ("90", "101%", "nan", "0,9", "-1", "")),
        (None, ["--tag", "none"], "No golden has the tag"),
        (None, ["--agent", "shop"], "not both"),
        (None, ["--report"], "--report: needs --agent"),
        (None, ["--main"], "--report: is needed"),
    ],
)
def test_bad_input_is_named_before_the_agent_is_called(run, tmp_path, baseline, options, message):
    result = run(["pass"], *options, baseline=baseline)
    assert (result.exit_code, (tmp_path / "called").exists()) == (2, False)
    assert message in result.stderr
    assert baseline is None or (tmp_path / "base.jsonl").read_bytes() == baseline


def test_output_that_the_shell_sends_to_the_baseline_is_refused(run, tmp_path):
    run(["pass"])
    with (tmp_path / "base.jsonl").open("w") as output:
        command = [sys.executable, "-m", "afterword", *COMMAND, "--json", "--baseline", "base.jsonl"]
        done = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, text=True, check=False)
    assert (done.returncode, "is both the baseline and the output" in done.stderr) == (2, True)


def test_a_run_that_cannot_start_leaves_no_earlier_verdict(run, tmp_path):
    run(["pass"], "--markdown", "out.md")
    run(["pass"], "--markdown", "out.md", baseline=b"")
    assert "no verdict" in (tmp_path / "out.md").read_text()


def test_the_comment_puts_new_failures_first_and_folds_known_ones(run, tmp_path):
    baseline = earlier(fail_old="FAIL", pass_now="FAIL", gone="PASS")
    run(["fail_old", "pass_now", "fail_new"], "--markdown", "out.md", baseline=baseline)
    comment = (tmp_path / "out.md").read_text()
    order = ["This run lacks 1 test", "# New failures (1)", "fail_new", "# Fixed (1)", "pass_now"]
    places = [comment.index(text) for text in (*order, "<details><summary>Known failures (1)", "fail_old")]
    assert places == sorted(places)


def test_a_test_that_passed_and_is_now_skipped_is_named_and_not_folded_away(run, tmp_path):
    result = run(["pass", "skip_now", "skip_ever"], "--markdown", "out.md", baseline=earlier(skip_now="PASS"))
    shown, folded = (tmp_path / "out.md").read_text().split("<details>")
    assert ("skip_now" in shown, "skip_now" in folded, "skip_ever" in folded) == (True, False, True)
    assert "Unchecked: skip_now" in result.stdout


def test_the_comment_hides_secrets_of_the_conversation_and_of_the_job(run, tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "plain-words-here")
    said = "fail " + "a " * 128 + "4111 1111 1111 1111"  # The comment cuts its line within the number.
    run([said, "fail jo@example.com, my password is marigold", "crash"], "--markdown", "out.md")
    comment = (tmp_path / "out.md").read_text()
    assert [secret for secret in ("4111", "jo@", "marigold", "plain-words") if secret in comment] == []
    assert "refused [CREDENTIAL]" in comment


def test_a_target_of_an_unknown_kind_is_told_the_kinds(run):
    result = run(["pass"], "--target", "nonsense:agent")
    assert result.exit_code == 2
    assert "should be KIND:URL, where KIND is one of" in " ".join(result.output.split())
