import httpx2
from playwright.sync_api import expect

from tests.support import vendors
from tests.support.http import wait_for
from tests.support.langfuse import PUBLIC_KEY, SECRET_KEY, LangfuseStandIn
from tests.support.samples import CRITICAL


def test_from_a_pasted_key_to_graded_conversations_and_scores_written_back(
    server, open_page, assert_accessible
):
    server.add_agent("shop")
    page = open_page(server)
    page.goto(server.login_link)
    with LangfuseStandIn() as langfuse:
        for number in range(7):
            langfuse.add_turn(f"s-{number}", f"Where is order {number}? <img src=x>", "It arrives on Friday.")
        langfuse.add_turn("s-bad", "Any discount?", CRITICAL)

        page.goto("/agents/shop/connect")
        page.get_by_role("link", name="Choose a source").click()
        assert_accessible(page)
        page.get_by_role("link", name="Langfuse").click()
        page.get_by_label("Address").fill(langfuse.url)
        page.get_by_label("Public key").fill(PUBLIC_KEY)
        page.get_by_label("Secret key").fill("sk-lf-mistyped")
        page.get_by_role("button", name="Preview").click()
        expect(page.get_by_role("alert").first).to_contain_text("Langfuse refused the key")

        page.get_by_label("Secret key").fill(SECRET_KEY)
        page.get_by_label("Write grades back to Langfuse").check()
        page.get_by_role("button", name="Preview").click()
        expect(page.locator("#preview details")).to_have_count(5)
        expect(page.locator("#preview .figures")).to_contain_text("about 8")
        assert_accessible(page)
        assert server.evaluations("shop") == []

        page.get_by_label("How far back").select_option("The last 30 days")
        page.get_by_role("button", name="Start syncing").click()
        expect(page.get_by_text("Preview again.")).to_be_visible()
        page.get_by_role("button", name="Preview").click()
        page.get_by_role("button", name="Start syncing").click()

        expect(page.get_by_text("Up to date")).to_be_visible()
        wait_for(lambda: len(langfuse.grades) == 8)
        assert langfuse.grades == {f"s-{number}": "Pass" for number in range(7)} | {"s-bad": "Critical"}
        expect(page.locator(".figures div", has_text="Grades written back").locator("dd")).to_have_text("8")
        assert SECRET_KEY not in page.content()
        page.set_viewport_size({"width": 390, "height": 800})
        assert_accessible(page)
        page.get_by_role("link", name="View the agent's conversations").click()
        expect(page.get_by_text("Any discount?")).to_be_visible()


def test_a_webhook_gets_its_address_and_then_its_secret(server, open_page, assert_accessible):
    server.add_agent("shop")
    page = open_page(server)
    page.goto(server.login_link)
    page.get_by_role("link", name="Settings").click()
    page.get_by_role("link", name="Sources").click()
    page.get_by_role("link", name="ElevenLabs").click()
    page.get_by_role("button", name="Get the webhook's address").click()
    address = page.locator("#webhook-address").inner_text()
    body, headers = vendors.signed("elevenlabs", vendors.elevenlabs_event())
    assert httpx2.post(address, content=body, headers=headers).status_code == 401

    page.get_by_label("Webhook secret").fill(vendors.SECRET)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Waiting for the first event")).to_be_visible()
    # A large body is admitted by its headers alone, before it is received.
    body, headers = vendors.signed("elevenlabs", vendors.elevenlabs_event() | {"padding": "x" * 6_000_000})
    assert httpx2.post(address, content=body, headers=headers, timeout=60).status_code == 200
    expect(page.get_by_text("Receiving")).to_be_visible()
    assert_accessible(page)

    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("The source is removed.")).to_be_visible()
    assert "Its address will stop working." in asked[0]
    assert len(server.graded("shop", 1)) == 1
