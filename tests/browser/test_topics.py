from playwright.sync_api import expect

from tests.support.server import Server
from tests.support.topics import REFUNDS, chats


def test_topics_appear_by_themselves_and_one_becomes_a_tag(
    tmp_path, judge, template, open_page, assert_accessible
):
    with Server(tmp_path, judge.env | {"AFTERWORD_TOPICS": "on"}, template=template) as server:
        page = open_page(server)
        page.goto(server.login_link)
        server.api.post("/agents", json={"id": "returns"})
        server.api.post("/agents/returns/conversations", json={"conversations": chats("r", REFUNDS * 4)})
        page.goto("/topics")
        # The first run on a machine downloads the model.
        page.get_by_role("button", name="Make it a tag").click(timeout=300_000)
        expect(page.get_by_text("“Refund” is now a tag")).to_be_visible()
        assert_accessible(page)
        page.set_viewport_size({"width": 390, "height": 800})
        assert_accessible(page)
        page.get_by_role("link", name="Refund").first.click()
        expect(page.get_by_text("20 conversations")).to_be_visible()
