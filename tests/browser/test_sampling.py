from playwright.sync_api import expect

from tests.support.samples import chat


def test_an_owner_sets_sampling_and_sees_what_it_does(server, open_page, assert_accessible):
    server.add_agent("shop")
    page = open_page(server)
    page.goto(server.login_link)
    page.goto("/agents/shop/sampling")
    page.get_by_label("Spend at most").fill("50")
    page.get_by_label("Always judge").fill("gold")
    page.get_by_label("of the rest").fill("10")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("Line 1 should be")
    assert_accessible(page)
    page.get_by_label("Always judge").fill("plan = gold")
    page.get_by_role("button", name="Save").dblclick()
    expect(page.get_by_text("of $50.00")).to_be_visible()

    server.send("shop", *(chat(str(n), metadata={"plan": "gold" if n < 3 else "free"}) for n in range(20)))
    server.graded("shop", 3)
    page.reload()
    expect(page.get_by_text("3 of 20")).to_be_visible()
    page.set_viewport_size({"width": 390, "height": 800})
    assert_accessible(page)
