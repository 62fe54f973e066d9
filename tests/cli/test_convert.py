import gzip
import json
import os

from tests.formats.conversations.samples import FLAGGED

TABLE = "Fall;Wer;Was;Wann\n1;Kunde;Hallo;03/04/2026\n1;Anna;Guten Tag;03/04/2026\n"


def test_what_it_prints_converts_to_itself(afterword, tmp_path):
    (path := tmp_path / "chat.json").write_text(json.dumps(FLAGGED["anthropic"], indent=2))
    result = afterword("convert", path)
    assert (result.exit_code, result.stderr) == (0, "")
    assert json.loads(result.stdout)["messages"][3]["is_error"] is True
    assert afterword("convert", "-", input=result.stdout).stdout == result.stdout


def test_a_bad_line_and_a_missing_file_are_reported_and_the_rest_is_printed(afterword, tmp_path):
    good = json.dumps(FLAGGED["afterword"])
    result = afterword("convert", tmp_path / "gone.json", "-", input=f"{good}\nnonsense\n{good}\n")
    assert (result.exit_code, len(result.stdout.splitlines())) == (2, 2)
    assert "gone.json: No such file" in result.stderr
    assert "standard input, line 2" in result.stderr


def test_a_table_says_which_options_it_needs_and_is_read_with_them(afterword):
    options = [
        "--id-column",
        "Fall",
        "--sender-column",
        "Wer",
        "--text-column",
        "Was",
        "--time-column",
        "Wann",
    ]
    assert "--sender-column NAME" in afterword("convert", "-", input=TABLE).stderr
    asked = afterword("convert", "-", *options, input=TABLE)
    assert (asked.exit_code, asked.stdout) == (2, "")
    assert "--user-sender" in asked.stderr
    assert "--dates day-first" in asked.stderr
    options += [
        "--user-sender",
        "Kunde",
        "--agent-sender",
        "*",
        "--dates",
        "day-first",
        "--timezone",
        "Europe/Berlin",
    ]
    conversation = json.loads(afterword("convert", "-", *options, input=TABLE).stdout)
    assert [message["role"] for message in conversation["messages"]] == ["user", "assistant"]
    assert conversation["completed_at"] == "2026-04-02T22:00:00Z"


def test_grade_reads_a_pipe(afterword, judge, tmp_path):
    (rubric := tmp_path / "rubric.yaml").write_text(
        "criteria: [{name: Polite, prompt: The agent is polite.}]"
    )
    reading, writing = os.pipe()
    with os.fdopen(writing, "wb") as pipe:
        pipe.write(gzip.compress(json.dumps(FLAGGED["bedrock"]).encode()))
    with os.fdopen(reading, "rb"):
        result = afterword("grade", f"/dev/fd/{reading}", "--rubric", rubric, "--json")
    assert (result.exit_code, json.loads(result.stdout)["grade_step"]) == (0, 1)
