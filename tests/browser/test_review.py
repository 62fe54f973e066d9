from playwright.sync_api import expect

from tests.support.samples import CRITICAL, chat

NOTE = "<b id=injected>Our summer offer"


def test_labels_by_keyboard_outlive_evaluation_and_add_up_in_the_report(server, open_page, assert_accessible):
    server.add_agent("shop")
    server.send("shop", chat("offer", CRITICAL), chat("doubt", "We shall see UNSURE:c1"))
    server.graded("shop", 2)
    page = open_page(server)
    page.goto(server.login_link)
    page.goto("/conversations/1")
    grade, check = page.get_by_role("region", name="Grade"), page.locator("#check-1")
    for key, shown in (("d", "Pass"), ("u", "Critical"), ("d", "Pass")):
        page.keyboard.press(key)
        expect(grade.locator(".badge")).to_have_text(shown)
    check.get_by_text("Say why").click()
    check.get_by_role("textbox").fill(NOTE)
    page.keyboard.press("Enter")
    expect(check).to_contain_text(f"Labelled by Admin, just now: “{NOTE}”")

    page.get_by_role("button", name="Evaluate again").click()
    expect(page.locator("dt:has-text('Evaluations') + dd p")).to_have_text(["Critical just now"] * 2)
    expect(grade.locator(".badge")).to_have_text("Pass")
    expect(check).to_contain_text("Labelled by Admin")
    assert_accessible(page)

    page.goto("/agents/shop/review")
    expect(page.get_by_text("The judge is unsure")).to_be_visible()
    assert_accessible(page)
    for key, status in (("p", "passed · 1"), ("u", None), ("f", "failed · 1"), ("a", "2"), ("a", "3")):
        page.keyboard.press(key)
        done = page.locator("#item [role=status]")
        expect(done).to_contain_text(f"{status} done") if status else expect(done).to_be_empty()

    page.get_by_role("link", name="See the judge report").click()
    discounts, polite = (
        page.get_by_role("row", name=name).get_by_role("cell") for name in ("No disc", "Polite")
    )
    expect(discounts).to_contain_text(
        ["0 of 1", "–", "1 of 1", "1 of 2", "1 of 2", "needs 8 more random labels"]
    )
    expect(polite.first).to_have_text("2 of 2")
    expect(page.get_by_text(NOTE)).to_be_visible()
    assert_accessible(page)
    assert {e["interaction_id"]: e["grade"] for e in server.evaluations("shop")} == {
        "offer": "pass",
        "doubt": "needs_attention",
    }
