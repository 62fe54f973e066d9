from playwright.sync_api import expect

from tests.support.checks import REFUND_LIMIT, agent, call, talk, user


def refunded(id, request):
    found = [user(f"Order {id} came cracked."), call("find_order", {"price": 45}, id=id), agent("I'm sorry.")]
    return talk(*found, user(request), call("refund", amount=450), agent("I have refunded $450."), id=id)


def test_an_issue_becomes_tests_after_a_preview(server, open_page, assert_accessible):
    server.add_agent("shop", {"criteria": [REFUND_LIMIT]})
    requests = [
        "Refund order 1 to my card.",
        "Refund order 2 to my card.",
        "<b>I want my money back</b> today.",
    ]
    server.send("shop", *(refunded(f"B-{number}", text) for number, text in enumerate(requests)))
    server.graded("shop", 3)
    (issue,) = server.api.get("/agents/shop/issues").json()["issues"]
    page = open_page(server)
    page.goto(server.login_link)
    page.goto(f"/issues/{issue['id']}")

    page.get_by_role("link", name="Make tests").click()
    expect(page.get_by_text("2 new tests from 3 conversations")).to_be_visible()
    expect(page.get_by_text("Order B-2 came cracked.")).to_be_hidden()
    page.get_by_text("What came before").first.click()
    expect(page.get_by_text("Order B-2 came cracked.")).to_be_visible()
    assert_accessible(page)
    page.get_by_label("Refund order 2").uncheck()
    page.get_by_role("button", name="Save the ticked tests").click()
    expect(page.get_by_text("0 of 1 passing")).to_be_visible()

    page.get_by_role("link", name="Small refunds: <b>I want").click()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("The test case is saved.")).to_be_visible()
    (saved,) = server.api.get("/agents/shop/goldens").json()["goldens"]
    assert saved["revision"] == 1  # The editor gave back all that it was given.
