import base64
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.server.goldens.bikes import WRONG_AMOUNT, BikeShop
from tests.support import goldens as g
from tests.support.http import wait_for
from tests.support.judge import ScriptedJudge
from tests.support.samples import chat
from tests.support.server import Server
from tests.support.slack import TOKEN, FakeSlack

MARKUP = '</textarea><img src=x onerror="alert(1)">&amp;'


@pytest.fixture(scope="module")
def slack():
    with FakeSlack() as server:
        yield server


@pytest.fixture(scope="module")
def server(tmp_path_factory, template, slack):
    env = {"AFTERWORD_SLACK_URL": slack.url, "AFTERWORD_SLACK_TOKEN": TOKEN}
    with (
        ScriptedJudge() as judge,
        Server(tmp_path_factory.mktemp("goldens"), judge.env | env, template=template) as running,
    ):
        with running.logged_in() as client:
            running.session = client.cookies["afterword_session"]
        yield running


@pytest.fixture
def page(server, open_page):
    opened = open_page(server)
    opened.context.add_cookies([{"name": "afterword_session", "value": server.session, "url": server.url}])
    return opened


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def upload(page, file):
    page.get_by_label("Choose your file").set_input_files(file)
    press(page, "Upload file")


def run_all(page, outcome):
    follow(page, "Run tests")
    press(page, "Start the run")
    expect(page.get_by_role("heading", level=1)).to_contain_text(outcome)


def test_from_the_template_to_a_result_and_its_alert(server, page, slack, assert_accessible):
    server.add_agent("bikes")
    page.goto("/agents")
    for link in ("Tests", "bikes", "Add test case", "Golden"):
        follow(page, link)
    with page.expect_download() as download:
        follow(page, "Download template")
    template = {
        "name": "goldens.csv",
        "mimeType": "text/csv",
        "buffer": Path(download.value.path()).read_bytes(),
    }
    upload(page, template | {"buffer": template["buffer"].replace(b"INPUT_TEXT", b"INPUT_TXT", 1)})
    expect(page.get_by_text("row 3, action_type")).to_be_visible()
    upload(page, template)
    expect(page.get_by_text("Before release")).to_be_visible()
    press(page, "Import")

    with BikeShop() as bikes:
        follow(page, "Enter its address under Target")
        page.get_by_label("Protocol").select_option("agui")
        page.get_by_label("Address").fill(bikes.url)
        press(page, "Save the target")
        run_all(page, "Pass")
        bikes.rewrite = WRONG_AMOUNT
        follow(page, "bikes: runs")
        run_all(page, "Fail")
    expect(page.get_by_role("row", name="Cracked helmet")).to_contain_text("Newly failing")
    assert_accessible(page)

    (message,) = wait_for(lambda: slack.messages)
    page.goto(message["text"].split()[-1])
    expected, actual = page.get_by_role("region", name="Turn 2").locator(".critical .side").all()
    expect(expected).to_contain_text('"amount": 45}')
    expect(actual).to_contain_text('"amount": 450}')
    assert expected.bounding_box()["x"] + expected.bounding_box()["width"] < actual.bounding_box()["x"]
    page.set_viewport_size({"width": 390, "height": 800})
    assert_accessible(page)


def test_saving_in_the_editor_loses_nothing(server, page, assert_accessible):
    server.add_agent("odd")
    anything = {"$matchType": "contains", "$matchValue": MARKUP}
    first = [g.given(z=1.0, a=10**25), g.user(f"{MARKUP}\n\n\tb\u2028c"), g.image(), g.event("a\nb")]
    second = [
        g.calls("f", q=anything, e={}),
        g.mock("f"),
        g.returns("f", r=[None]),
        g.hands_to("x"),
        g.no_calls(),
    ]
    third = [
        g.says("^a+$", "desk", text_match="regexp", skip=True, expectation_note="1\n2"),
        g.holds(),
        g.overall("Kind."),
    ]
    steps = [{"turn_index": n, **row} for n, rows in ((1, first + second), (4, third)) for row in rows]
    about = {"display_name": f"{MARKUP}\nB", "tags": ["a, b", MARKUP], "rules": {"min_similarity": 0}}
    scenario = {"goal": "G\nH", "persona": "P", "facts": "F", "max_turns": 3, "outcome": "any"}
    for fields in (about | {"steps": steps}, {"display_name": "S", "scenario": scenario, "steps": steps[:5]}):
        before = server.api.post("/agents/odd/goldens", json=fields).raise_for_status().json()["golden"]
        page.goto("/tests/odd/cases")
        page.locator("a.stretched").last.click()
        page.get_by_label("Description").fill("Changed")
        press(page, "Save")
        expect(page.get_by_text("The test case is saved")).to_be_visible()
        after = server.api.get(f"/agents/odd/goldens/{before['evaluation_id']}").json()["golden"]
        assert repr(after) == repr(before | {"description": "Changed"})
    assert_accessible(page)


def test_a_conversation_becomes_a_golden_that_is_corrected_and_run(server, page):
    server.add_agent("desk")
    server.send("desk", chat(question="When are you open?", answer="Never."))
    page.goto("/chats?agent=desk")
    page.locator("a.stretched").click()
    page.get_by_role("link", name="Open", exact=True).click()
    press(page, "Make a test")
    page.get_by_role("group", name="The agent should say").get_by_label("Text").fill(
        "We are open from 9 to 6, Monday to Saturday."
    )
    press(page, "Add turn")
    turn = page.locator("#turns .turn").last
    turn.get_by_role("button", name="Remove this step").last.click()
    for kind in ("It should call no tool", "The user sends an image"):
        turn.get_by_label("Kind of step").select_option(label=kind)
        turn.get_by_role("button", name="Add step").click()
    photo = {"name": "a.png", "mimeType": "image/png", "buffer": base64.b64decode(g.PNG)}
    turn.get_by_label("Choose an image").set_input_files(photo)
    expect(turn.get_by_role("img")).to_be_visible()
    turn.get_by_role("button", name="Move up").last.click()
    press(page, "Save")
    expect(turn.get_by_text("“Text” is empty")).to_be_visible()
    turn.get_by_label("Text").fill("Look")

    with BikeShop() as bikes:
        server.api.put(
            "/agents/desk/golden-target", json={"kind": "agui", "url": bikes.url}
        ).raise_for_status()
        press(page, "Save and run")
        expect(page.get_by_role("region", name="Turn 2").get_by_role("heading")).to_contain_text("Pass")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Pass")
    assert bikes.requests[-1].json["messages"][-1]["content"][1]["source"]["value"] == g.PNG
