"""The example workflow for GitHub Actions: the real actionlint reads it, and bash runs its commands."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.server import Server

EXAMPLES = Path(__file__).parents[2] / "examples"
WORKFLOW = EXAMPLES / "github/golden-tests.yml"
JOBS = yaml.safe_load(WORKFLOW.read_text())["jobs"]
AGENT = (EXAMPLES / "bike_shop/agent.py").read_text()
FAULTY = f"""{AGENT}
import json
_sound = agent
def agent(messages, variables):
    return json.loads(json.dumps(_sound(messages, variables)).replace('"refund"', '"ignore"'))
"""


def test_actionlint_finds_no_fault():
    if not (program := os.environ.get("TEST_ACTIONLINT") or shutil.which("actionlint")):
        assert not os.environ.get("CI"), "actionlint is missing"
        pytest.skip("actionlint is not installed, and TEST_ACTIONLINT names none")
    # It checks the scripts too if it finds shellcheck, which is installed beside it.
    env = os.environ | {"PATH": f"{Path(program).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run([program, WORKFLOW], capture_output=True, text=True, env=env, check=False)
    assert (done.returncode, done.stdout + done.stderr) == (0, "")


def test_no_value_is_pasted_into_a_script():
    scripts = [step["run"] for job in JOBS.values() for step in job["steps"] if "run" in step]
    assert scripts
    assert [script for script in scripts if "${{" in script] == []


def test_its_commands_stop_a_failure_unless_the_base_branch_has_it_too(tmp_path, template):
    head, base = tmp_path / "head", tmp_path / "base"
    for checkout in (head, base):
        checkout.mkdir()
        (checkout / ".venv").symlink_to(sys.prefix)
    branch = '--main"; $(touch hit)'

    with Server(tmp_path / "server", {"AFTERWORD_JUDGE": "none"}, template=template) as server:
        server.api.post("/agents", json={"id": "shop"}).raise_for_status()
        goldens = (EXAMPLES / "bike_shop/goldens.csv").read_bytes()
        server.api.post("/agents/shop/golden-import", content=goldens).raise_for_status()
        from_github = {
            "AFTERWORD_URL": server.url,
            "AFTERWORD_API_KEY": server.key,
            "AFTERWORD_JUDGE": "none",
            "ANTHROPIC_API_KEY": "",
            "BRANCH": branch,
            "LINK": "https://example.com/pull/7",
        }
        runner = {"RUNNER_TEMP": str(tmp_path), "GITHUB_SHA": "0123abcdef", "PYTHONDONTWRITEBYTECODE": "1"}
        runner |= {"GITHUB_SERVER_URL": "https://example.com", "GITHUB_REPOSITORY": "shop/agent"}

        def play(name, checkout, agent):
            (checkout / "agent.py").write_text(agent)
            (step,) = (step for step in JOBS["gate"]["steps"] if step.get("name") == name)
            named = JOBS["gate"]["env"] | step["env"]
            env = {key: from_github[key] if "${{" in value else value for key, value in named.items()}
            command = ["bash", "-e", "-c", step["run"]]
            return subprocess.run(command, cwd=head, env=os.environ | runner | env, check=False).returncode

        assert play("Play the base branch", base, "raise ImportError") == 0
        assert play("Play the pull request", head, FAULTY) == 1
        assert "failed, with 1 failure" in (tmp_path / "summary.md").read_text()

        assert play("Play the base branch", base, FAULTY) == 0
        assert play("Play the pull request", head, FAULTY) == 0
        assert "1 known failure" in (tmp_path / "summary.md").read_text()

        assert play("Play main", head, AGENT) == 0
        runs = server.api.get("/agents/shop/golden-runs").json()["runs"]
    assert [(run["agent_version"], run["main"], run["outcome"]) for run in runs] == [
        ("0123abc", True, "PASS"),
        (branch, False, "FAIL"),
        (branch, False, "FAIL"),
    ]
