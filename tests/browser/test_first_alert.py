import json
import re

from playwright.sync_api import expect

from tests.support.http import wait_for
from tests.support.judge import ScriptedJudge
from tests.support.samples import chat
from tests.support.server import Server
from tests.support.slack import OWNER, TOKEN, FakeSlack

PASSWORD = "plum-kettle-harbour"
PROMISE = "It will surely arrive tomorrow FAIL:c6"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def test_from_the_first_login_to_a_slack_alert_and_back(tmp_path, template, open_page, assert_accessible):
    with (
        ScriptedJudge() as judge,
        FakeSlack() as slack,
        Server(tmp_path, {"AFTERWORD_SLACK_URL": slack.url}, template=template) as server,
    ):
        page = open_page(server)
        page.goto(server.login_link)
        assert_accessible(page)
        follow(page, "Add your agent")
        assert_accessible(page)
        page.get_by_label("Name", exact=True).fill("Shop")
        page.get_by_label("Owner's email").fill(OWNER)
        press(page, "Create the agent")

        page.get_by_label("Provider").select_option("compatible")
        page.get_by_label("Model").fill("scripted")
        page.get_by_label("Base URL").fill(judge.url)
        press(page, "Test")
        expect(page.get_by_text("It works")).to_be_visible()
        assert_accessible(page)
        press(page, "Save and continue")

        page.get_by_label("Bot token").fill(TOKEN)
        press(page, "Save the token")
        press(page, "Send test")
        expect(page.get_by_text("The test was delivered")).to_be_visible()
        assert_accessible(page)
        follow(page, "Continue")

        follow(page, "Rubric")
        press(page, "Add a criterion")
        page.keyboard.type("No promised dates")
        added = page.get_by_role("listitem").filter(has=page.get_by_label("The rule")).last
        added.get_by_label("The rule").fill("The agent never promises a delivery date.")
        added.get_by_label("Priority").select_option(label="Critical")
        expect(page.get_by_text("6 of 30")).to_be_visible()
        press(page, "Save")
        expect(page.get_by_text("Saved as version")).to_be_visible()

        follow(page, "Setup")
        long_talk = chat("late", "One moment.")
        long_talk["messages"] += chat()["messages"] * 20 + [{"role": "assistant", "content": PROMISE}]
        lines = "\n".join(map(json.dumps, [chat("fine"), long_talk])).encode()
        page.get_by_label("Conversation file").set_input_files(
            {"name": "chats.jsonl", "mimeType": "text/plain", "buffer": lines}
        )
        press(page, "Upload")
        expect(page.get_by_role("heading", name="Evaluate 2 conversations?")).to_be_visible()
        assert_accessible(page)
        press(page, "Evaluate")
        expect(page.get_by_role("heading", name="Finished")).to_be_visible()
        assert_accessible(page)

        follow(page, "Home")
        expect(page.get_by_text("4 of 5 done")).to_be_visible()
        follow(page, "Set your email and password")
        page.get_by_label("Email").fill(OWNER)
        page.get_by_label("New password").fill(PASSWORD)
        press(page, "Save")
        expect(page.get_by_text("Your account is saved")).to_be_visible()

        alert = wait_for(lambda: slack.texts()[1:])[0]
        assert "No promised dates" in alert
        phone = open_page(server, viewport={"width": 390, "height": 780}, color_scheme="dark")
        phone.goto(re.search(r"<(http.*?)\|", alert)[1])
        assert_accessible(phone)
        phone.get_by_label("Email").fill(OWNER)
        phone.get_by_label("Password").fill(PASSWORD)
        press(phone, "Log in")
        expect(phone.get_by_text("No promised dates was broken").first).to_be_visible()
        expect(phone.locator("mark")).to_be_in_viewport()
        assert_accessible(phone)
