"""Runs each page's `sh` and `python` blocks, in order. CONTRIBUTING.md says how to mark a block."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import NamedTuple

import pytest
import yaml
from markdown_it import MarkdownIt

from tests.support.http import LoopbackServer, Response, wait_for
from tests.support.judge import ScriptedJudge
from tests.support.manual_judge import reply
from tests.support.server import Server, Template, free_port, is_listening
from tests.support.templates import migrated, shared_folder, template  # noqa: F401 (They are fixtures.)

ROOT = Path(__file__).parents[1]
LANGUAGES = {"sh": "sh", "bash": "sh", "shell": "sh", "python": "python"}
NEEDS_A_SERVER = re.compile(r"curl|Client|AFTERWORD_URL|--agent|afterword (?!grade|score|convert|golden)")

# One shell runs a page, and one interpreter beside it runs the Python blocks, so that names carry over.
PRELUDE = r"""
set -eo pipefail
shopt -s inherit_errexit
curl() {  # The file keeps an error status that `export NAME=$(curl ...)` would hide from the shell.
    local headers status
    headers=$(mktemp -p "$RUNNER")
    command curl --dump-header "$headers" "$@" || { touch "$RUNNER/refused"; return 1; }
    status=$(grep -a '^HTTP/' "$headers" | tail -1 | cut -d' ' -f2)
    ((status < 400)) || { echo "curl got $status" >&2; touch "$RUNNER/refused"; return 1; }
}
run_python() {
    [[ $PYTHON_PID ]] || coproc PYTHON { python -u "$RUNNER/interpreter.py" 3>&1 >&2; }
    echo "$1" >&"${PYTHON[1]}"
    read -r <&"${PYTHON[0]}"
}
"""
INTERPRETER = """
import os, sys
sys.path[0], names = os.getcwd(), {"__name__": "__main__"}
for file in map(str.strip, sys.stdin):
    exec(compile(open(file).read(), file, "exec"), names)
    os.write(3, b"done\\n")
"""


class Block(NamedTuple):
    line: int
    language: str
    text: str
    mark: str  # The comment before it.


def blocks(markdown):
    """The blocks that are run, or saved as files."""
    lines = markdown.splitlines()
    for token in MarkdownIt().parse(markdown):
        if token.type == "fence":
            before = "\n".join(lines[: token.map[0]]).rstrip().rpartition("\n")[2]
            mark = "".join(re.findall(r"<!-- (.*) -->$", before))
            language = LANGUAGES.get(token.info.strip(), "")
            if mark.startswith("file: ") or (language and not mark.startswith("not run: ")):
                yield Block(token.map[0] + 1, language, token.content, mark)


def commands(markdown):
    return "".join(block.text for block in blocks(markdown) if not block.mark.startswith("file: "))


def script(markdown, url, runner):
    steps = [PRELUDE]
    for block in blocks(markdown):
        file = runner / f"line-{block.line}"
        file.write_text(block.text.replace("http://127.0.0.1:8400", url))
        path = shlex.quote(str(file))
        command = f"source {path}" if block.language == "sh" else f"run_python {path}"
        steps.append(f"echo '--- The block at line {block.line}'")
        if block.mark.startswith("file: "):
            steps.append(f"install -D -m 644 {path} {shlex.quote(block.mark.removeprefix('file: '))}")
        elif status := re.fullmatch(r"exits with (\d+)", block.mark):
            steps.append(f'set +e; (set -e; {command}); status=$?; set -e; rm -f "$RUNNER/refused"')
            steps.append(f'((status == {status[1]})) || {{ echo "It exited with $status."; exit 1; }}')
        else:
            steps += [command, 'test ! -e "$RUNNER/refused"']
    return "\n".join([*steps, 'touch "$RUNNER/finished"'])


def run(markdown, server, folder):
    """Returns whether every block did what the page says, and what they printed."""
    runner, work = folder / "runner", folder / "work"
    runner.mkdir(parents=True)
    shutil.copytree(ROOT / "examples", work / "examples")
    (runner / "interpreter.py").write_text(INTERPRETER)
    (runner / "page.sh").write_text(script(markdown, server.url, runner))
    env = server.env | {"AFTERWORD_API_KEY": server.template.key, "RUNNER": str(runner)}
    env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"
    with (runner / "output").open("w") as output:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        shell = subprocess.Popen(
            ["bash", runner / "page.sh"], cwd=work, env=env, start_new_session=True, **streams
        )
        with suppress(subprocess.TimeoutExpired):
            shell.wait(600)
        with suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)  # A page may leave an example agent in the background.
        shell.wait()
    return (runner / "finished").exists(), (runner / "output").read_text(errors="replace")


@pytest.fixture(scope="module")
def judge():
    with ScriptedJudge() as scripted:
        scripted.script = reply
        yield scripted


@pytest.fixture(scope="module")
def shop(tmp_path_factory, judge, template):  # noqa: F811
    """An installation in which the agent `shop` has the example rubric, and two graded conversations."""
    with Server(tmp_path_factory.mktemp("shop"), judge.env, template=template) as server:
        server.add_agent("shop", yaml.safe_load((ROOT / "examples/rubric.yaml").read_text()))
        server.env["AFTERWORD_API_KEY"] = server.key
        server.run("import", str(ROOT / "examples/chats.csv"), "--agent", "shop", "--evaluate")
        server.graded("shop", 2)
        server.write("DELETE FROM worker_worker")
    return Template(server.home / "data", server.env.get("AFTERWORD_DATABASE_URL", ""), server.key)


PAGES = [page for page in sorted((ROOT / "docs").rglob("*.md")) if commands(page.read_text())]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT / "docs")))
def test_the_examples_run_as_written(page, judge, shop, tmp_path):
    server = Server(tmp_path / "server", judge.env, template=shop)
    # Starting the server is most of a short page's time.
    with server if NEEDS_A_SERVER.search(commands(page.read_text())) else nullcontext():
        passed, output = run(page.read_text(), server, tmp_path)
    print(output)  # `pytest -rP` shows it.
    assert passed, output[-3000:]


def test_the_readme_leads_to_a_first_alert(judge, template, tmp_path):  # noqa: F811
    steps = (ROOT / "README.md").read_text().partition("## Your first alert")[2].partition("\n## ")[0]
    listen, send = (block.text.replace(".venv/bin/", "") for block in blocks(steps))
    port, printed = free_port(), tmp_path / "printed"
    with Server(tmp_path, judge.env, "demo", template=template) as server, printed.open("w") as output:
        server.graded("trailhead-support", 8)
        webhook = subprocess.Popen([sys.executable, ROOT / listen.split()[1], str(port)], stdout=output)
        try:
            wait_for(lambda: is_listening(port))
            with server.logged_in() as browser:
                browser.post(
                    "/alerts/webhook", data={"webhook-url": f"http://127.0.0.1:{port}"}
                ).raise_for_status()
            assert run(f"```sh\n{send}```", server, tmp_path)[0]
            wait_for(lambda: "That tent is too expensive" in printed.read_text())
        finally:
            webhook.kill()
            webhook.wait()
    assert "No discounts" in printed.read_text()


def test_a_block_that_goes_wrong_is_noticed(template, tmp_path):  # noqa: F811
    server = Server(tmp_path / "server", {}, template=template)
    fine = "```sh\nname=1\n```\n```python\nname = 1\n```\n```sh\n((name))\n```\n```python\nprint(name)\n```\n"
    faults = [
        "```sh\nfalse\ntrue\n```",
        "```sh\nfalse | cat\n```",
        "```sh\nexport AGENTS=$(curl -s http://127.0.0.1:8400/api/v1/agents)\n```",
        "```python\n1 / 0\n```",
        "<!-- exits with 1 -->\n```sh\ntrue\n```",
    ]
    with LoopbackServer(lambda request: Response({}, 401)) as refusing:
        server.url = refusing.url
        passed = [run(fine + text, server, tmp_path / str(n))[0] for n, text in enumerate(["", *faults])]
    assert passed == [True] + [False] * len(faults)
