from playwright.sync_api import expect

from tests.support.http import LoopbackServer, Response
from tests.support.reflections import RUBRIC


def test_an_admin_finds_the_reply_path_by_testing_and_saves_it(server, open_page, assert_accessible):
    with LoopbackServer(lambda _: Response({"bot": {"utterance": "We open at nine."}})) as agent:
        server.add_agent("kettles", RUBRIC)
        page = open_page(server)
        page.goto(server.login_link)
        page.goto("/tests/kettles/target")
        page.get_by_label("Protocol").select_option("http")
        page.get_by_label("Address").fill(agent.url)
        page.get_by_label("Request template").fill('{"q": "{{message}}"}')
        page.get_by_role("button", name="Test", exact=True).click()
        expect(page.get_by_role("alert").filter(has_text="There is text at: bot.utterance")).to_be_visible()
        page.get_by_label("Reply path").fill("bot.utterance")
        page.get_by_role("button", name="Test", exact=True).click()
        expect(page.locator("#probe .success")).to_contain_text("We open at nine.")
        assert_accessible(page)
        page.get_by_role("button", name="Save the target").click()
        expect(page.get_by_text("The target is saved")).to_be_visible()
    saved = server.api.get("/agents/kettles/golden-target").json()["target"]
    assert (saved["request"], saved["reply_path"]) == ({"q": "{{message}}"}, "bot.utterance")
