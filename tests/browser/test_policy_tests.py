from playwright.sync_api import expect

from tests.support.policy import CANCELLATIONS, CONVERSATIONS, POLICY

PENDING = "Cancel an order only if its status is pending."


def test_a_clause_gets_reviewed_tests(server, judge, open_page, assert_accessible):
    server.add_agent("shop", {"criteria": [], "policy": POLICY})
    server.send("shop", *CONVERSATIONS)
    server.graded("shop", len(CONVERSATIONS))
    judge.script = lambda request: CANCELLATIONS
    page = open_page(server)
    page.goto(server.login_link)
    page.goto("/agents/shop/policy")

    page.get_by_role("link", name="Add tests").click()
    page.get_by_label(PENDING).check()
    page.get_by_role("button", name="Propose tests").click()
    page.get_by_role("button", name="Start").click()
    page.get_by_role("link", name="Review the tests").click()
    page.get_by_label("Opening of Allowed").fill("Cancel order 7, please.")
    page.get_by_role("checkbox", name="Under pressure").uncheck()
    assert_accessible(page)
    page.get_by_role("button", name="Save the ticked tests").click()
    expect(page.locator(".proposal", has_text=PENDING).get_by_role("link")).to_have_count(2)
    assert_accessible(page)

    page.get_by_role("link", name="Add adversarial tests").click()
    page.get_by_role("button", name="Save the ticked tests").click()
    expect(page.get_by_text("Saved 12 tests.")).to_be_visible()
    page.goto("/agents/shop/policy")
    expect(page.locator(".clause", has_text=PENDING)).to_contain_text("2 not run")
