import re

import pytest
from playwright.sync_api import expect

from tests.support.judge import ScriptedJudge
from tests.support.samples import CRITICAL, RUBRIC, WARNING, broken_tool, chat
from tests.support.server import Server

MARKUP = "<img src=x onerror=alert(1)><b id=injected>\"'{{7*7}}"


@pytest.fixture(scope="module")
def server(tmp_path_factory, template, chromium):
    with (
        ScriptedJudge() as judge,
        Server(tmp_path_factory.mktemp("server"), judge.env, template=template) as running,
    ):
        rubric = {
            "criteria": [
                {**RUBRIC["criteria"][0], "name": MARKUP},
                {"name": "Polite", "prompt": f"</textarea>{MARKUP}"},
            ],
            "tags": [{"name": MARKUP}, {"name": "delivery"}],
            "data_points": [{"name": MARKUP}],
            "include_auto_tags": True,
        }
        running.add_agent("shop", rubric)
        running.api.patch("/agents/shop", json={"name": MARKUP})
        running.send(
            "shop",
            chat(MARKUP, f"{MARKUP} {CRITICAL} TAG:t1 SUGGEST:<b>new", MARKUP, metadata={MARKUP: MARKUP}),
            chat("rude", WARNING),
            broken_tool("tool", MARKUP),
            chat("fine"),
            chat("private", incognito=True),
        )
        running.graded("shop", 4)
        context = chromium.new_context()
        context.request.get(running.login_link)
        running.session = context.storage_state()
        context.close()
        yield running


@pytest.fixture
def page(server, open_page):
    return open_page(server, storage_state=server.session)


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (390, "dark")])
def test_every_page_is_accessible_and_shows_markup_as_text(
    server, open_page, assert_accessible, width, scheme
):
    page = open_page(
        server, storage_state=server.session, viewport={"width": width, "height": 800}, color_scheme=scheme
    )
    with_markup = ["/", "/evaluations", "/chats", "/conversations/1", "/conversations/3", "/agents", "/usage"]
    with_markup += [f"/agents/shop/{tab}" for tab in ("rubric", "history", "connect", "details", "privacy")]
    with_markup += ["/agents/shop/health", "/agents/shop/sampling", "/issues", "/issues/1"]
    others = ["/settings", "/topics", "/ask", "/judges", "/alerts", "/people", "/keys", "/account", "/siem"]
    for path in [*with_markup, *others, "/audit", "/analytics/segments"]:
        page.goto(path)
        assert page.locator("#injected").count() == 0, path
        assert path not in with_markup or MARKUP in page.inner_text("main"), path
        assert_accessible(page)


def test_filters_live_in_the_url_and_new_results_appear_by_themselves(server, page):
    page.goto("/evaluations")
    page.get_by_role("button", name="Filter").click()
    page.get_by_role("button", name="Grade").click()
    page.get_by_role("dialog").get_by_role("link", name="Warning").click()
    expect(page).to_have_url(re.compile(r"/evaluations\?grade=needs_review$"))
    expect(page.locator("tbody tr")).to_have_count(1)
    server.send("shop", chat("rude again", WARNING), chat("fine again"))
    expect(page.locator("tbody tr")).to_have_count(2)


def test_the_keyboard_steps_through_results_and_tags_can_be_edited(page):
    page.goto("/evaluations?grade=needs_attention")
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("tool")
    page.wait_for_load_state()
    page.keyboard.press("j")
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    page.get_by_text("Add a tag").click()
    page.get_by_role("button", name="delivery").click()
    expect(page.get_by_role("button", name="Remove the tag delivery")).to_be_visible()


def test_a_selection_shows_its_cost_first(page):
    page.goto("/chats")
    page.get_by_label("Select fine", exact=True).check()
    page.get_by_label("Select private").check()
    page.get_by_role("button", name="Evaluate selected").click()
    expect(page.get_by_role("heading", name="Evaluate 1 conversation?")).to_be_visible()
    expect(page.get_by_text("1 cannot be evaluated")).to_be_visible()


def test_the_editor_stops_at_a_quota_and_dismisses_a_suggestion_without_losing_edits(server, page):
    server.add_agent("full", {"criteria": [{"name": str(n), "prompt": "p"} for n in range(29)]})
    page.goto("/agents/full/rubric")
    page.get_by_role("button", name="Add a criterion").click()
    expect(page.get_by_role("button", name="Add a criterion")).to_be_disabled()
    expect(page.get_by_text("That is the limit of 30")).to_be_visible()

    page.goto("/agents/shop/rubric")
    page.get_by_label("Language of reasons").fill("French")
    page.get_by_role("button", name="Dismiss").click()
    expect(page.get_by_text("<b>new")).to_have_count(0)
    page.get_by_label("Language of reasons").press("Enter")
    expect(page.get_by_text("Saved as version")).to_be_visible()
    expect(page.get_by_label("Language of reasons")).to_have_value("French")


def test_the_api_reference_works_with_no_other_host(page):
    page.goto("/api/v1/docs")
    expect(page.get_by_text("List Evaluations")).to_be_visible()


def test_a_page_says_when_the_server_cannot_be_reached(page):
    page.goto("/chats")
    page.context.set_offline(True)
    expect(page.get_by_role("alert")).to_have_text("The server cannot be reached.")
    page.context.set_offline(False)
    expect(page.get_by_role("alert")).to_be_hidden()
    page.faults.clear()
