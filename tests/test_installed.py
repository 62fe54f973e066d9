"""Runs against the program that INSTALLED_AFTERWORD names, as `.ci/installed` sets it."""

import json
import os
import re

import pytest

from tests.support.samples import CRITICAL, RUBRIC, chat
from tests.support.server import Server

PROGRAM = os.environ.get("INSTALLED_AFTERWORD")


@pytest.mark.skipif(not PROGRAM, reason="no installed copy was named")
def test_an_installed_copy_grades_and_serves_with_its_assets(tmp_path, judge):
    (tmp_path / "chat.json").write_text(json.dumps(chat(answer=CRITICAL)))
    (tmp_path / "rubric.json").write_text(json.dumps(RUBRIC))
    with Server(tmp_path, judge.env, "demo", [PROGRAM]) as server, server.logged_in() as browser:
        printed = server.run("grade", "chat.json", "--rubric", "rubric.json", "--json")
        assert json.loads(printed)["grade"] == "needs_attention"
        assert server.run("golden", "template").startswith("display_name")

        (example,) = server.api.get("/agents").json()["agents"]
        server.graded(example["id"], 8)
        pages = ["/", "/conversations/1", "/agents/new", f"/agents/{example['id']}/rubric", "/api/v1/docs"]
        html = "".join(browser.get(page).raise_for_status().text for page in pages)
        assets = set(re.findall(r'"(/static/[^"#]+)', html))
        assert len(assets) >= 10
        assert [asset for asset in assets if not browser.get(asset).is_success] == []
