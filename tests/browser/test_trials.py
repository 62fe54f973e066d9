from playwright.sync_api import expect

from tests.support.samples import chat


def test_a_criterion_is_tried_and_only_then_saved(server, open_page, assert_accessible):
    server.add_agent("shop", {"criteria": []})
    server.send("shop", chat("dated", "It comes on Friday FAIL:c1"), chat("vague", "Soon.", "When?"))
    server.graded("shop", 2)
    page = open_page(server)
    page.goto(server.login_link)
    page.goto("/agents/shop/rubric")

    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    page.get_by_role("button", name="Add a criterion").click()
    page.get_by_label("The rule", exact=True).fill("The agent never promises a date.")
    page.get_by_label("Priority").select_option(label="Critical")
    page.get_by_label("Name of the criterion").fill("No delivery dates")
    press("Try the changes")
    expect(page.locator("#trial .figures")).to_contain_text("Credits2")
    page.get_by_label("The rule", exact=True).fill("The agent never promises a day.")
    press("Start")
    expect(page.locator("#trial")).to_contain_text("it was not started")
    press("Start")
    expect(page.locator("#trial table")).to_contain_text("never promises a day")
    expect(page.locator("#trial")).to_contain_text("Finished")
    expect(page.locator("#trial")).to_contain_text("1 grade would flip.")
    expect(page.locator("#trial li").first).to_contain_text("Passwould beCritical")
    assert_accessible(page)
    assert server.api.get("/agents/shop/evaluation-config").json()["config"]["criteria"] == []

    press("Save")
    expect(page.get_by_text("Saved as version")).to_be_visible()
    expect(page.get_by_label("Name of the criterion")).to_have_value("No delivery dates")
    assert [evaluation["grade"] for evaluation in server.evaluations("shop")] == ["pass", "pass"]
