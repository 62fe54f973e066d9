"""Takes the manual's screenshots, of the demo with its made-up month. Run it with `make screenshots`.

Name some images to take only those. The judge is scripted, so the one model that is loaded is that of topics.
"""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import yaml
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.support.http import wait_for
from tests.support.judge import ScriptedJudge
from tests.support.manual_judge import reply
from tests.support.server import Server

ROOT = Path(__file__).parents[2]
BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
DEMO, ORDERS = "trailhead-support", "made-up-orders"


def add_examples(server):
    """Add what the demo lacks: an agent with a policy, and one with golden tests."""
    folder = ROOT / "examples/policy"
    server.api.post("/agents", json={"id": "returns", "name": "Returns"}).raise_for_status()
    rubric = yaml.safe_load((folder / "rubric.yaml").read_text())
    rubric["policy"] = (folder / "policy.md").read_text()
    server.api.patch("/agents/returns/evaluation-config", json=rubric).raise_for_status()
    chats = [json.loads(line) for line in (folder / "conversations.jsonl").read_text().splitlines()]
    server.send("returns", *chats)
    server.graded("returns", len(chats))
    server.api.post("/agents/returns/goldens/from-failures", json={}).raise_for_status()


def views(page, server):
    """Bring each view to the screen, and yield the name of its image."""

    def visit(name, path):
        page.goto(path)
        return name

    def topics():
        return server.api.get(f"/agents/{ORDERS}/topics").json()

    server.graded(DEMO, 8)
    yield visit("home", "/")
    yield visit("issues", "/issues")
    issues = server.api.get(f"/agents/{ORDERS}/issues").json()["issues"]
    yield visit("issue", f"/issues/{next(i['id'] for i in issues if 'discount' in json.dumps(i).lower())}")
    yield visit("conversations", f"/chats?agent={DEMO}")
    query = "SELECT id FROM conversations_conversation WHERE external_id = 'haggling-over-a-backpack'"
    yield visit("conversation", f"/conversations/{server.sql(query)[0][0]}")
    yield visit("segments", f"/analytics/segments?agent={ORDERS}&by=metadata.channel")
    yield visit("rubric", f"/agents/{DEMO}/rubric")
    yield visit("review", f"/agents/{DEMO}/review")
    yield visit("sampling", f"/agents/{DEMO}/sampling")
    yield visit("sources", "/sources")
    yield visit("settings", "/settings")

    page.goto(f"/ask?agent={DEMO}")
    page.get_by_label("Your question").fill("Did the agent offer a discount?")
    page.get_by_role("button", name="See the cost").click()
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_role("heading", name="Yes in 1 of 8")).to_be_visible(timeout=120_000)
    yield "ask"

    add_examples(server)
    yield visit("policy", "/agents/returns/policy")
    yield visit("tests", "/tests/returns/cases")
    wait_for(lambda: topics()["status"] == "up_to_date" and topics()["topics"], 900)
    yield visit("topics", f"/topics?agent={ORDERS}")


def save(page, name, folder):
    assert str(folder) not in page.content(), f"{name} shows a path of this machine"
    page.screenshot(path=folder / "screen.png")
    # A palette makes the file about a third of the size.
    image = Image.open(folder / "screen.png").convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE)
    image.save(ROOT / "docs/images" / f"{name}.png", optimize=True)


def main(names):
    for name in [name for name in os.environ if name.startswith("AFTERWORD_")]:
        del os.environ[name]  # A developer's own installation stays out of this.
    with tempfile.TemporaryDirectory() as folder, ScriptedJudge() as judge, sync_playwright() as playwright:
        judge.script = reply
        env = judge.env | {"AFTERWORD_TOPICS": "on" if "topics" in names or not names else "off"}
        browser = playwright.chromium.launch(
            executable_path=next(filter(None, map(shutil.which, BROWSERS)), None)
        )
        with Server(Path(folder), env, "demo --history") as server:
            page = browser.new_page(
                base_url=server.url, viewport={"width": 1280, "height": 800}, reduced_motion="reduce"
            )
            page.set_default_timeout(120_000)
            page.goto(server.login_link)
            left = set(names)
            for name in views(page, server):
                if name in left or not names:
                    save(page, name, Path(folder))
                    print(name, flush=True)
                left.discard(name)
                if names and not left:
                    break


if __name__ == "__main__":
    main(sys.argv[1:])
