from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.support.samples import WARNING, chat


def test_a_chart_is_read_and_opened_from_the_keyboard_on_a_phone(server, open_page, assert_accessible):
    server.add_agent("shop")
    ended = (datetime.now(UTC) - timedelta(days=2)).isoformat()
    server.send("shop", chat("rude", WARNING, completed_at=ended), chat("fine"))
    server.graded("shop", 2)
    page = open_page(server, viewport={"width": 390, "height": 800}, color_scheme="dark")
    page.goto(server.login_link)
    for path in ("/analytics/heatmap", "/analytics"):
        page.goto(path)
        assert_accessible(page)
    page.get_by_role("group", name="Pass rate").locator("[tabindex='0']").focus()
    expect(page.locator(".readout")).to_contain_text("100% passed (1 of 1")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".readout")).to_contain_text("0% passed (0 of 1")
    page.keyboard.press("Enter")
    expect(page.locator(".conversations tbody tr")).to_have_count(1)
    expect(page.locator(".conversations tbody tr")).to_contain_text("Warning")


def test_a_segment_that_got_worse_leads_to_its_conversations(server, open_page, assert_accessible):
    server.add_agent(
        "shop", {"criteria": [{"name": "No swearing", "words": ["damn"], "priority": "critical"}]}
    )
    for days, version, rude in ((9, "v1", 0), (1, "v2", 14)):
        about = {
            "completed_at": (datetime.now(UTC) - timedelta(days=days)).isoformat(),
            "agent_version": version,
        }
        server.send(
            "shop",
            *(
                chat(f"{days}-{n}", "Damn." if n < rude else "Fine.", metadata={"channel": channel}, **about)
                for n, channel in enumerate(["WhatsApp"] * 20 + ["web", "email"] * 15)
            ),
        )
    server.graded("shop", 100)
    page = open_page(server, viewport={"width": 390, "height": 800})
    page.goto(server.login_link)
    page.goto("/analytics")
    expect(page.get_by_role("heading", name="channel: WhatsApp, since v2")).to_be_visible()
    page.get_by_role("link", name="Compare the segments").click()
    expect(page.locator(".board tbody tr").first).to_contain_text("6 of 20 passed")
    assert_accessible(page)
    page.get_by_label("Pass rate by").select_option("Version")
    expect(page.locator(".board tbody tr").first).to_contain_text("v2")
    page.go_back()
    page.get_by_role("link", name="14 Critical").click()
    expect(page.locator(".conversations tbody tr")).to_have_count(14)
