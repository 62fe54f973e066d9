import json
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from afterword.formats.goldens import write_csv
from tests.support.goldens import calls, golden, holds, rating, says, user
from tests.support.http import LoopbackServer
from tests.support.judge import completion

EXAMPLE = Path(__file__).parents[2] / "examples/bike_shop"
SUITE = EXAMPLE / "goldens.csv"
AGENT = f"python:{EXAMPLE}/agent.py:agent"


@pytest.fixture(autouse=True)
def own_imports(monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield
    for name in ("agent", "broken", "mine"):
        sys.modules.pop(name, None)


@pytest.fixture
def run(afterword, tmp_path):
    """Runs goldens against `agent`, the source of a module with a function of that name."""

    def run(goldens, agent, *options):
        (tmp_path / "mine.py").write_text(agent)
        (tmp_path / "g.csv").write_text(write_csv(goldens), encoding="utf-8")
        return afterword(
            "golden", "run", tmp_path / "g.csv", "--target", f"python:{tmp_path}/mine.py:agent", *options
        )

    return run


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def hello(name="Test", **fields):
    return golden([user(name), says("Hello", text_match="exact")], display_name=name, **fields)


def test_the_example_agent_passes_the_template_with_no_judge(afterword):
    assert afterword("golden", "template").stdout == SUITE.read_text()
    result = afterword("golden", "run", SUITE, "--target", AGENT, "--json")
    checks = [c for line in lines(result) for turn in line["replays"][0]["turns"] for c in turn["checks"]]
    assert (result.exit_code, {check["outcome"] for check in checks}) == (0, {"PASS"})


@pytest.mark.parametrize(
    ("fault", "turn", "message"),
    [
        ("wrong_argument", 2, "amount is 450, not 45"),
        ("missing_call", 2, "refund was not called"),
        ("stray_call", 1, "A call to subscribe was not expected"),
        ("wrong_transfer", 2, "wrong agent"),
        ("wrong_meaning", 1, "rated 0 of 4"),
    ],
)
def test_each_broken_example_fails_at_the_right_turn(afterword, judge, fault, turn, message):
    judge.script = rating(0)
    result = afterword("golden", "run", SUITE, "--target", f"python:{EXAMPLE}/broken.py:{fault}", "--json")
    hours, helmet = lines(result)
    (failed,) = (turn for turn in helmet["replays"][0]["turns"] if turn["outcome"] != "PASS")
    assert (result.exit_code, hours["outcome"], helmet["outcome"], failed["turn_index"]) == (
        1,
        "PASS",
        "FAIL",
        turn,
    )
    assert any(message in check["message"] for check in failed["checks"])


def test_a_failure_shows_expected_beside_actual_on_the_terminal_and_in_junit(run, tmp_path):
    goldens = [
        hello("Good"),
        hello("<Bad> [red]"),
        hello("Crash"),
        golden([user("Good")], display_name="Idle"),
    ]
    agent = "agent = lambda m: {'Good': 'Hello', '<Bad> [red]': 'Bye\\x1b[2J'}[m[0]['content']]"
    result = run(goldens, agent, "--junit", tmp_path / "out/junit.xml")

    assert result.exit_code == 3
    assert "FAIL     <Bad> [red]" in result.stdout
    assert "- expected: Hello\n           + actual:   Bye\ufffd[2J" in result.stdout
    assert "1 PASS · 1 FAIL · 1 ERROR · 1 SKIPPED" in result.stdout
    (suite,) = ElementTree.parse(tmp_path / "out/junit.xml").getroot()
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == ["4", "1", "1", "1"]
    assert [[child.tag for child in case] for case in suite] == [[], ["failure"], ["error"], ["skipped"]]
    assert "expected: Hello" in suite[1][0].text


def test_an_agent_that_shows_no_call_at_all_gets_advice(run, afterword):
    test = golden([user("Hi"), calls("find"), says("Hello")])
    hidden, told = (run([test], "agent = lambda m: 'Hello'", *more) for more in ([], ["--shows", "none"]))
    assert (hidden.exit_code, "--shows none" in hidden.stderr, told.exit_code) == (1, True, 0)
    forgetful = afterword("golden", "run", SUITE, "--target", f"python:{EXAMPLE}/broken.py:missing_call")
    assert "--shows" not in forgetful.stderr


def test_repeats_find_a_flaky_golden(run):
    agent = "replies = iter(['Hello'] * 7 + ['Bye'])\nagent = lambda messages: next(replies)"
    result = run([hello("Steady"), hello("Shaky")], agent, "--repeat", 4, "--concurrency", 1)
    assert result.exit_code == 1
    assert "Flaky: 3 of 4 replays passed" in result.stdout
    assert "1 flaky · pass^1 88% · pass^4 50%" in result.stdout


def test_goldens_run_at_once_and_what_the_agent_prints_stays_out_of_the_results(run):
    agent = "import threading\nall_here = threading.Barrier(3, timeout=20)\n"
    agent += "def agent(messages):\n    print(all_here.wait())\n    return 'Hello'"
    result = run([hello(name) for name in "ABC"], agent, "--json")
    assert [(line["display_name"], line["outcome"]) for line in lines(result)] == [(n, "PASS") for n in "ABC"]


def test_goldens_are_chosen_by_tag_and_group(run):
    goldens = [hello("A", tags=["x"]), hello("B", tags=["y"], evaluation_groups=["G"]), hello("C")]

    def chosen(*options):
        return [
            line["display_name"] for line in lines(run(goldens, "agent = lambda m: ''", "--json", *options))
        ]

    assert chosen("--tag", "X", "--tag", "y") == ["A", "B"]
    assert chosen("--tag", "x", "--tag", "y", "--group", "g") == ["B"]
    assert run(goldens, "agent = lambda m: ''", "--tag", "x", "--group", "G").exit_code == 2
    slip = run(goldens, "agent = lambda m: 'Hello'", "--tag", "x", "--tag", "typo")
    assert (slip.exit_code, "the tag “typo”. They have: x, y." in slip.stderr) == (2, True)


def test_a_bare_model_gets_the_options_and_only_the_targets_key(afterword, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "not-for-this-server")
    monkeypatch.setenv("AFTERWORD_TARGET_KEY", "the-key\n")
    (tmp_path / "prompt.txt").write_text("Be brief.")
    (tmp_path / "tools.yaml").write_text("- {name: find, parameters: {additionalProperties: false}}")
    options = ["--model", "m", "--instructions", tmp_path / "prompt.txt", "--tools", tmp_path / "tools.yaml"]
    with LoopbackServer(lambda _: completion("We are open from 9 to 6, Monday to Saturday.")) as server:
        options += ["--target", f"openai:{server.url}/v1", "--header", "X-Team: qa", "--tag", "smoke"]
        assert afterword("golden", "run", SUITE, *options).exit_code == 0
    (request,) = server.requests
    assert (request.headers["Authorization"], request.headers["X-Team"]) == ("Bearer the-key", "qa")
    assert (request.json["model"], request.json["messages"][0]["content"]) == ("m", "Be brief.")
    assert request.json["tools"][0]["function"]["parameters"] == {"additionalProperties": False}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--target", "smtp:x"], "KIND is one of"),
        (["--target", "adk:no-scheme"], "should start with http"),
        (["--target", "ces:my-app"], "projects/PROJECT"),
        (["--target", "python:no_such_module:agent"], "could not be imported"),
        (["--target", AGENT + "s"], "has no function agents"),
        (["--target", AGENT, "--model", "m"], "only for openai"),
        (["--target", AGENT, "--timeout", "0"], "timeout"),
        (["--target", AGENT, "--junit", EXAMPLE], "directory"),
        ([SUITE, "--target", AGENT], "is also in"),
    ],
)
def test_bad_usage_is_explained(afterword, options, message):
    result = afterword("golden", "run", SUITE, *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_convert_prints_steps_with_their_non_empty_columns(afterword):
    first, second = lines(afterword("golden", "convert", SUITE, "--to", "json"))
    assert list(first) == [
        "display_name",
        "evaluation_id",
        "description",
        "tags",
        "evaluation_groups",
        "steps",
    ]
    assert second["steps"][0] == {
        "turn_index": 1,
        "action_type": "INPUT_UPDATED_VARIABLES",
        "updated_variables_json": {"customer": "Sam"},
    }


def test_convert_says_what_googles_csv_loses(afterword, tmp_path):
    (tmp_path / "g.json").write_text(json.dumps(golden([user("Hi"), holds(a=1)]).to_json()))
    whole, google = (
        afterword("golden", "convert", tmp_path / "g.json", "--to", to) for to in ("csv", "google-csv")
    )
    assert ("EXPECTATION_VARIABLES" in whole.stdout, whole.stderr) == (True, "")
    assert "EXPECTATION_VARIABLES" not in google.stdout
    assert "EXPECTATION_VARIABLES was left out" in google.stderr


def test_a_file_with_mistakes_prints_them_all_and_no_golden(afterword, tmp_path):
    (tmp_path / "g.csv").write_text(SUITE.read_text().replace("INPUT_TEXT", "INPUT_TXT"))
    result = afterword("golden", "convert", tmp_path / "g.csv")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "g.csv, row 3, action_type" in result.stderr
    assert "2 problems" in result.stderr
