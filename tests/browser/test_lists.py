"""The list's filter control and preview, and a conversation that opens at its evidence."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.judge import ScriptedJudge
from tests.support.samples import CRITICAL, WARNING, broken_tool, chat
from tests.support.server import Server

PHONE = {"viewport": {"width": 390, "height": 800}, "color_scheme": "dark"}


@pytest.fixture(scope="module")
def server(tmp_path_factory, template, chromium):
    with (
        ScriptedJudge() as judge,
        Server(tmp_path_factory.mktemp("server"), judge.env, template=template) as running,
    ):
        said = [{"role": ("user", "assistant")[n % 2], "content": f"Line {n}."} for n in range(900)]
        said[501]["content"] = CRITICAL
        running.add_agent("shop")
        running.send(
            "shop",
            {"id": "long", "messages": said},
            broken_tool("tool"),
            chat("rude", WARNING, metadata={"plan": "gold"}),
            chat("fine", metadata={"plan": "free"}),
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


def test_a_choice_in_the_filter_menu_becomes_a_chip(page, assert_accessible):
    page.goto("/evaluations")
    page.keyboard.press("f")
    page.get_by_label("Find a filter").fill("plan")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="gold")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="gold").click()
    expect(page.locator("#count")).to_have_text("1 conversation")

    page.get_by_role("button", name="Columns").click()
    page.get_by_label("plan", exact=True).check()
    page.get_by_role("button", name="Show columns").click()
    expect(page).to_have_url(re.compile(r"\?metadata.plan=gold&column=tags&column=metadata.plan$"))
    page.get_by_role("link", name="Remove the filter plan: gold").click()
    expect(page.get_by_role("cell", name="free")).to_be_visible()


def test_the_preview_follows_the_keys_and_outlives_a_reload_back_and_new_rows(
    server, page, assert_accessible
):
    page.goto("/chats")
    title = page.get_by_role("complementary").get_by_role("heading")
    page.keyboard.press("j")
    expect(title).to_have_text("fine")
    page.keyboard.press("j")
    expect(title).to_have_text("rude")
    assert_accessible(page)
    page.reload()
    expect(title).to_have_text("rude")

    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("rude")
    page.go_back()
    expect(title).to_have_text("rude")
    server.send("shop", chat("newest"))
    expect(page.locator("tbody tr").first).to_contain_text("newest")
    expect(page.locator("tr[aria-current]")).to_contain_text("rude")
    page.keyboard.press("k")
    expect(title).to_have_text("fine")
    page.keyboard.press("Escape")
    expect(page.get_by_role("complementary")).to_be_hidden()


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["wide", "phone"])
def test_a_long_conversation_opens_at_its_evidence_and_loads_the_rest(
    server, open_page, assert_accessible, screen
):
    page = open_page(server, storage_state=server.session, **screen)
    page.goto("/evaluations?conversation=long")
    page.locator("tbody a").click()
    if not screen:
        page.get_by_role("link", name="Open", exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("long")
    expect(page.locator("mark.failed")).to_be_in_viewport()
    assert_accessible(page)

    page.get_by_role("button", name="Show earlier messages").click()
    expect(page.get_by_text("Line 300.")).to_be_attached()
    expect(page.get_by_text("Line 401.")).to_be_in_viewport()
    page.goto("/")
    page.goto("/conversations/1#message-850")
    expect(page.get_by_text("Line 850.")).to_be_in_viewport()


def test_a_label_leaves_the_folds_and_the_transcript_as_they_were(page):
    page.goto("/conversations/1#message-20")
    expect(page.get_by_text("Line 20.")).to_be_in_viewport()
    page.get_by_text("1 passed").click()
    page.locator("#passed-checks [name=result]").first.click()
    expect(page.get_by_text("Confirmed by")).to_be_visible()
    expect(page.get_by_text("Line 20.")).to_be_in_viewport()
