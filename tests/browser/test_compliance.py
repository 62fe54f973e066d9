from playwright.sync_api import expect

from tests.support.compliance import CRITERIA, LEAK
from tests.support.samples import chat


def test_a_result_is_resolved_and_a_report_of_it_read_and_saved(server, open_page, assert_accessible):
    def click(name, role="button"):
        page.get_by_role(role, name=name).first.click()

    server.add_agent("shop", {"criteria": CRITERIA})
    server.send("shop", chat("good"), chat("bad", LEAK))
    server.graded("shop", 2)
    page = open_page(server)
    page.goto(server.login_link)

    page.goto("/compliance/critical")
    assert_accessible(page)
    click("“Private” was broken", "link")
    assert_accessible(page)
    click("bad", "link")
    click("Acknowledge")
    expect(page.get_by_text("Acknowledged by Admin")).to_be_visible()
    page.get_by_label("Add a note").fill("Told Tom.")
    click("Resolve")
    expect(page.get_by_text("Resolved by Admin")).to_be_visible()

    page.goto("/compliance/reports/new")
    page.get_by_label("Framework").first.select_option("HIPAA")
    click("Make the report")
    click("HIPAA, ", "link")
    expect(page.get_by_role("article")).to_contain_text("Told Tom.")
    assert_accessible(page)
    with page.expect_download() as download:
        click("Download HTML", "link")

    page.goto("about:blank")
    page.set_content(download.value.path().read_text(encoding="utf-8"))
    expect(page.get_by_text("Critical, resolved")).to_have_css("color", "rgb(21, 108, 66)")
