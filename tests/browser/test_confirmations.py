"""A button acts on what the screen shows, and a dialog says what that is."""

import pytest
from playwright.sync_api import expect

from tests.support.judge import ScriptedJudge
from tests.support.samples import chat
from tests.support.server import Server


@pytest.fixture(scope="module")
def server(tmp_path_factory, template):
    with (
        ScriptedJudge() as judge,
        Server(tmp_path_factory.mktemp("home"), judge.env, template=template) as server,
    ):
        for agent in ("shop", "bank"):
            server.add_agent(agent)
        with server.logged_in() as client:
            server.cookies = [{"name": n, "value": v, "url": server.url} for n, v in client.cookies.items()]
        yield server


@pytest.fixture
def page(open_page, server):
    page = open_page(server)
    page.context.add_cookies(server.cookies)
    return page


def answer(page, button, accept=True, meanwhile=lambda: None):
    """Clicks the button, answers its dialog, and returns the dialog's text."""
    with page.expect_event("dialog") as opened:
        page.once("dialog", lambda dialog: (meanwhile(), dialog.accept() if accept else dialog.dismiss()))
        page.get_by_role("button", name=button).click()
    return opened.value.message


def find(page, user_id):
    page.goto("/agents/shop/privacy")
    page.get_by_label("User id").fill(user_id)
    page.get_by_role("button", name="Find their conversations").click()
    expect(page.get_by_text(f"{user_id} has 1 conversation with this agent")).to_be_visible()


def stored(server, prefix):
    rows = server.sql("SELECT external_id FROM conversations_conversation")
    return {id for (id,) in rows if id.startswith(prefix)}


def test_erasing_takes_the_id_on_the_screen_and_not_the_previous_search(server, page):
    server.send("shop", chat("p-first", user_id="p-1"), chat("p-tenth", user_id="p-10"))
    find(page, "p-1")
    page.get_by_label("User id").fill("p-10")
    expect(page.get_by_text("p-1 has 1 conversation")).to_have_count(0)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download their data").click()
    assert '"p-tenth"' in download.value.path().read_text()

    assert "the user “p-10” in the agent “shop”" in answer(page, "Erase their data")
    expect(page.get_by_text("One user's data: 1 conversation")).to_be_visible()
    assert stored(server, "p-") == {"p-first"}


def test_erasing_takes_the_scope_on_the_screen_and_declining_erases_nothing(server, page):
    server.send("shop", chat("q-shop", user_id="q-1"))
    server.send("bank", chat("q-bank", user_id="q-1"))
    find(page, "q-1")
    assert "Keeps their 1 conversation with other agents" in answer(page, "Erase their data", accept=False)
    page.get_by_label("Look in all agents").check()
    assert stored(server, "q-") == {"q-shop", "q-bank"}

    assert "“q-1” in all agents" in answer(page, "Erase their data")
    expect(page.get_by_text("One user's data, in all agents: 2 conversations")).to_be_visible()
    assert stored(server, "q-") == set()


def test_what_changes_while_the_dialog_is_open_is_asked_about_again(server, page, assert_accessible):
    server.send("shop", chat("r-old", user_id="r-1"))
    find(page, "r-1")
    answer(page, "Erase their data", meanwhile=lambda: server.send("shop", chat("r-new", user_id="r-1")))
    expect(page.get_by_text("Erases 2 conversations with “shop”.")).to_be_visible()
    assert_accessible(page)
    assert stored(server, "r-") == {"r-old", "r-new"}

    page.get_by_role("button", name="Yes, go ahead").click()
    expect(page.get_by_text("One user's data: 2 conversations")).to_be_visible()


def test_buttons_over_a_list_take_a_search_that_was_typed_but_not_applied(server, page):
    server.send("bank", chat("s-1", question="kettle"), *(chat(f"s-{n}", question="toaster") for n in (2, 3)))

    def retype():
        page.goto("/chats?search=kettle")
        page.get_by_label("Search conversations").fill("toaster")

    retype()
    page.get_by_role("button", name="Export").click()
    expect(page.get_by_role("heading", name="Export 2 conversations")).to_be_visible()
    retype()
    page.get_by_role("button", name="Evaluate all that match").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("2 conversations")
    retype()
    page.get_by_role("button", name="Save view").click()
    page.get_by_label("Name", exact=True).fill("Appliances")
    page.keyboard.press("Enter")
    expect(page.get_by_text("“Appliances” is saved")).to_be_visible()
    assert page.url.endswith("/chats?search=toaster")

    page.goto("/audit")
    page.get_by_label("Who").fill("nobody")
    with page.expect_download() as download:
        page.get_by_role("link", name="Export JSON Lines").click()
    assert download.value.path().read_text() == ""
