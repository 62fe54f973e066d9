"""Back, double clicks, reloads, a lapsed login and a second editor, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.support.judge import ScriptedJudge
from tests.support.samples import CRITICAL, RUBRIC, WARNING, chat
from tests.support.server import Server

CRITERIA = [
    {"name": "Polite", "prompt": "Was polite.", "type": "voice_tone", "priority": "warning"},
    {
        "name": "No discounts",
        "prompt": "Gave no discount.",
        "type": "prohibited_action",
        "priority": "critical",
    },
    {"name": "Brief", "prompt": "Was brief.", "type": "other", "priority": "warning"},
]


@pytest.fixture(scope="module")
def scripted_judge():
    with ScriptedJudge() as judge:
        yield judge


@pytest.fixture(scope="module")
def server(tmp_path_factory, template, chromium, scripted_judge):
    with Server(tmp_path_factory.mktemp("forms"), scripted_judge.env, template=template) as running:
        running.add_agent("shop")
        running.send("shop", chat("offer", CRITICAL), chat("rude", WARNING), chat("fine"))
        running.graded("shop", 3)
        yield running


@pytest.fixture(scope="module")
def session(server):
    with server.logged_in() as client:
        return {"name": "afterword_session", "value": client.cookies["afterword_session"], "url": server.url}


@pytest.fixture
def page(server, session, open_page):
    page = open_page(server)
    page.context.add_cookies([session])
    page.on("dialog", lambda dialog: dialog.accept())
    return page


def values(page, name):
    return page.locator(f"[name='{name}']").evaluate_all("fields => fields.map(field => field.value)")


def forgive(page, status):
    """The browser logs each refusal as an error."""
    page.faults[:] = [fault for fault in page.faults if str(status) not in fault]


def test_after_back_each_criterion_has_its_own_type_and_priority(server, page):
    server.add_agent("back", {"criteria": CRITERIA})
    before = server.api.get("/agents/back/evaluation-config").json()["config"]["criteria"]
    page.goto("/agents/back/rubric")
    page.get_by_role("button", name="Remove this criterion").first.click()
    page.get_by_label("Priority").last.select_option("needs_attention")
    page.get_by_role("link", name="Home").click()
    page.go_back()
    for column in ("name", "prompt", "type", "priority"):
        assert values(page, f"criteria.{column}") == [criterion[column] for criterion in before]
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Nothing changed.")).to_be_visible()


def test_after_back_the_search_box_shows_the_search_of_its_rows(page):
    page.goto("/evaluations?agent=shop")
    search = page.get_by_label("Search conversations")
    for word in ("order", "kettle"):
        search.fill(word)
        search.press("Enter")
        page.wait_for_url(f"**search={word}*")
    page.go_back()
    expect(search).to_have_value("order")
    page.go_back()
    expect(search).to_have_value("")


def test_a_page_from_the_back_forward_cache_is_loaded_anew_unless_it_holds_work(page):
    # Playwright turns the cache off, so this sends the event with which a browser restores a page.
    restore = "dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))"
    page.goto("/evaluations?agent=shop")
    page.get_by_label("Search conversations").evaluate("box => box.value = 'kettle'")
    with page.expect_navigation():
        page.evaluate(restore)
    expect(page.get_by_label("Search conversations")).to_have_value("")

    page.goto("/agents/shop/rubric")
    page.get_by_label("The rule").first.fill("Not saved yet.")
    page.evaluate("addEventListener('beforeunload', () => sessionStorage.setItem('left', 'yes'))")
    page.evaluate(restore)
    assert page.evaluate("sessionStorage.getItem('left')") is None
    expect(page.get_by_label("The rule").first).to_have_value("Not saved yet.")


def test_after_back_chats_has_no_other_conversation_ticked(server, page):
    server.add_agent("ticks")
    server.send("ticks", chat("first"), chat("second"))
    page.goto("/chats?agent=ticks")
    page.locator("tbody [type=checkbox]").first.check()
    page.get_by_role("link", name="Agents").click()
    server.send("ticks", chat("newest"))
    page.go_back()
    expect(page.locator("tbody [type=checkbox]")).to_have_count(3)
    assert (
        page.locator("tbody [type=checkbox]").evaluate_all("boxes => boxes.map(b => b.checked)")
        == [False] * 3
    )


def test_a_double_click_and_sending_it_again_after_back_make_one_agent(server, page):
    page.goto("/agents/new")
    page.get_by_label("Name", exact=True).fill("Twice")
    page.get_by_role("button", name="Create the agent").dblclick(delay=30)
    page.wait_for_url("**/agents/twice/connect")
    page.go_back()
    page.get_by_label("Name", exact=True).fill("Twice")
    page.get_by_role("button", name="Create the agent").click()
    page.wait_for_url("**/agents/twice/connect")
    assert [agent["name"] for agent in server.api.get("/agents").json()["agents"]].count("Twice") == 1


def test_a_double_click_and_a_reload_make_one_key_and_show_it(page):
    page.goto("/keys")
    page.get_by_label("Name").fill("Only once")
    page.get_by_role("button", name="Create key").dblclick(delay=30)
    key = page.locator("#secret").inner_text()
    page.reload()
    expect(page.locator("#secret")).to_have_text(key)
    page.goto("/keys")
    expect(page.get_by_text("Only once")).to_have_count(1)


def test_leaving_the_review_queue_with_an_unsent_note_asks_first(page):
    page.goto("/agents/shop/review")
    page.get_by_label("A note for the judge").press_sequentially("Not so")
    with page.expect_event("dialog") as asked:
        page.get_by_role("link", name="Home").click()
    assert asked.value.type == "beforeunload"


def test_a_double_click_in_the_review_queue_labels_one_result(page):
    page.goto("/agents/shop/review")
    agree = page.get_by_role("button", name="Agree", exact=True)
    agree.click()
    expect(page.locator("#item [role=status]")).to_contain_text("1 done")
    agree.hover()
    page.mouse.down(click_count=2)  # The second click, which comes after the next result is there.
    page.mouse.up(click_count=2)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#item [role=status]")).to_be_empty()


def test_a_rubric_saved_after_the_login_ended_is_given_back_and_saved(server, page, assert_accessible):
    server.add_agent("lapsed")
    page.goto("/agents/lapsed/rubric")
    page.get_by_label("The rule").first.fill("An hour's work.\nOn two lines.")
    page.context.clear_cookies(name="afterword_session")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_label("Criteria prompt").first).to_have_value("An hour's work.\nOn two lines.")
    expect(page.get_by_label("Criteria priority").first.locator("option")).to_have_text(["Critical"])
    assert_accessible(page)
    page.context.new_page().goto(server.login_link)
    page.get_by_role("button", name="Send it again").click()
    expect(page.get_by_text("Saved as version")).to_be_visible()
    assert values(page, "criteria.prompt") == [
        "An hour's work.\nOn two lines.",
        RUBRIC["criteria"][1]["prompt"],
    ]
    forgive(page, 401)


def test_a_note_outlasts_a_new_evaluation_and_a_lapsed_login(server, session, page):
    server.add_agent("notes")
    server.send("notes", chat("offer", CRITICAL))
    server.graded("notes", 1)
    server.api.patch("/agents/notes/evaluation-config", json={"frequency": "debounced"})
    more = {"messages": [{"role": "assistant", "content": "One more thing"}]}
    server.api.post("/agents/notes/conversations/offer/messages", json=more)
    page.goto("/chats?agent=notes")
    page.locator("tbody a.stretched").click()
    page.get_by_role("link", name="Open", exact=True).click()
    note = page.locator("#state-note")
    note.press_sequentially("We called the")
    server.api.post("/agents/notes/evaluations/run", json={"session_ids": ["offer"]})
    expect(page.locator("#live:not([hx-get])")).to_be_visible()
    page.keyboard.type(" customer.")
    expect(note).to_have_value("We called the customer.")

    page.context.clear_cookies(name="afterword_session")
    page.get_by_role("button", name="Resolve").click()
    expect(page.get_by_role("alert")).to_contain_text("Your login has ended")
    page.context.add_cookies([session])
    page.get_by_role("button", name="Resolve").click()
    expect(page.get_by_role("region", name="Follow-up").locator("li")).to_contain_text(
        ["We called the customer."]
    )
    expect(note).to_have_value("")
    forgive(page, 401)


def test_a_second_editor_of_a_scorer_keeps_their_text_and_may_save_it(server, page):
    page.goto("/agents/shop/scorers/new")
    name, save = page.get_by_label("Scorer's name"), page.get_by_role("button", name="Save")
    name.fill("Tone")
    save.click()
    expect(page.get_by_text("Saved.", exact=True)).to_be_visible()
    other = page.context.new_page()
    other.goto(page.url)
    other.get_by_label("Scorer's name").fill("Theirs")
    other.get_by_role("button", name="Save").click()
    expect(other.get_by_text("Saved.", exact=True)).to_be_visible()

    name.fill("Mine")
    save.click()
    expect(page.get_by_role("alert")).to_contain_text("Name is now “Theirs”")
    save.click()
    expect(page.get_by_text("Saved.", exact=True)).to_be_visible()
    assert [scorer["name"] for scorer in server.api.get("/agents/shop/scorers").json()["scorers"]] == ["Mine"]
