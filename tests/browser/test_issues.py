from playwright.sync_api import expect

from tests.support.causes import failing_tool


def test_issues_are_merged_resolved_and_come_back(server, open_page, assert_accessible):
    server.add_agent("shop")
    server.send("shop", failing_tool("slow"), failing_tool("busy", "Error: 429 Too Many Requests"))
    server.graded("shop", 2)
    page = open_page(server)
    page.goto(server.login_link)

    page.goto("/issues")
    assert_accessible(page)
    for box in page.get_by_role("checkbox").all():
        box.check()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Merge selected").click()
    expect(page.get_by_text("The issues are merged.")).to_be_visible()

    page.get_by_label("Comment").fill("Raised the limits.")
    page.get_by_role("button", name="Resolve", exact=True).dblclick()
    expect(page.get_by_text("Admin resolved it")).to_have_count(1)
    expect(page.get_by_text("Raised the limits.")).to_be_visible()

    server.send("shop", failing_tool("again", "Error: rate limit exceeded"))
    server.graded("shop", 3)
    page.reload()
    expect(page.get_by_text("has happened again since")).to_be_visible()
    assert_accessible(page)
