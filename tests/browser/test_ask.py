from playwright.sync_api import expect

from tests.support.samples import chat


def test_a_question_is_answered_with_quotes_and_then_watched(server, open_page, assert_accessible):
    server.add_agent("shop", {"criteria": []})
    server.send("shop", chat("refused", "I cannot refund that FAIL:c1"), chat("fine", "Soon.", "When?"))
    page = open_page(server)
    page.goto(server.login_link)
    page.goto("/ask?agent=shop")
    page.get_by_label("Your question").fill("Who was refused a refund?")
    assert_accessible(page)
    page.get_by_role("button", name="See the cost").dblclick()
    expect(page.get_by_role("heading", name="Read all 2 conversations?")).to_be_visible()
    page.get_by_role("button", name="Start").dblclick()
    expect(page.get_by_role("heading", name="Yes in 1 of 2 conversations")).to_be_visible(timeout=20_000)
    expect(page.locator("#live q")).to_contain_text("I cannot refund that")

    page.get_by_text("Keep watching").click()
    page.get_by_label("Name", exact=True).fill("refund_refused")
    assert_accessible(page)
    page.get_by_role("button", name="Add to the rubric").dblclick()
    expect(page.get_by_text("with the tag “refund_refused”")).to_be_visible()
    assert len(server.api.get("/agents/shop/evaluation-config").json()["config"]["tags"]) == 1
