import html
import re
from datetime import timedelta
from urllib.parse import parse_qs, urlsplit

from django.utils import timezone

from afterword.server.governance.retention import user_data
from afterword.server.improvement.reflections.models import Reflection
from afterword.server.ingest.conversations import erasure
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.monitoring.issues.models import Issue, IssueEvent
from afterword.server.platform.accounts.models import Role
from tests.support.causes import failing_tool
from tests.support.samples import CRITICAL, WARNING, chat


def ago(**time):
    return (timezone.now() - timedelta(**time)).isoformat()


def status(issue):
    return issue["state"], issue["regressed"]


def test_a_later_conversation_reopens_a_resolved_issue_and_a_backfill_does_not(issues, admin):
    issues.graded(failing_tool("c-1"))
    issues.change(state="resolved")
    issues.graded(failing_tool("old", completed_at=ago(minutes=5)))
    assert status(issues.one()) == ("resolved", False)

    issues.graded(failing_tool("new"), failing_tool("newer"))
    assert status(issues.one()) == ("open", True)
    assert admin.get(issues.page()).text.count("and was reopened") == 1
    assert status(issues.change(state="resolved").json()["issue"]) == ("resolved", False)


def test_an_old_failure_is_no_regression_when_its_conversation_goes_on_or_is_graded_again(issues):
    issues.graded(failing_tool("c-1"), chat("c-2", CRITICAL))
    said_earlier = failing_tool("c-3")
    said_earlier["messages"][2]["created_at"] = ago(minutes=5)
    for title in ("timed out", "discounts"):
        issues.change(title, state="resolved")
    issues.shop.run("c-1", "c-2")
    issues.work()
    for id in ("c-1", "c-2"):
        issues.shop.append(id, "Anything else?")
    issues.graded(said_earlier)
    assert [status(issue) for issue in issues.all()] == [("resolved", False)] * 2

    again = failing_tool("c-1")
    again["messages"] *= 2
    issues.graded(again)
    assert status(issues.one("timed out")) == ("open", True)


def test_a_conversation_under_way_is_a_regression_only_by_what_it_says_afterwards(issues):
    issues.graded(failing_tool("c-1"), failing_tool("active", status="active"), chat("fine", status="active"))
    issues.shop.send(failing_tool("queued"))
    issues.change(state="resolved")
    issues.shop.append("queued", "Bye.")
    resent = failing_tool("active")
    resent["messages"] += chat()["messages"]
    issues.graded(resent)
    assert (issues.one()["count"], status(issues.one())) == (3, ("resolved", False))

    issues.graded({"id": "fine", "messages": chat()["messages"] + failing_tool("")["messages"]})
    assert status(issues.one()) == ("open", True)


def test_a_resend_is_no_regression_even_from_a_clock_that_runs_ahead(issues):
    ahead = failing_tool("c-1")
    ahead["messages"][2]["created_at"] = ago(hours=-8)
    issues.graded(ahead, failing_tool("c-2"))
    issues.change(state="resolved")
    issues.shop.append("c-1", "Anything else?")
    issues.graded(failing_tool("c-2"))
    issues.shop.send(failing_tool("c-2"), query="?replace=true")
    issues.work()
    assert status(issues.one()) == ("resolved", False)


def test_an_old_failure_that_sampling_passed_over_is_no_regression(issues):
    issues.graded(chat("c-1", CRITICAL))
    issues.shop.configure(sampling={"rate": 0})
    issues.graded(chat("c-2", CRITICAL))
    issues.change(state="resolved")
    issues.shop.append("c-2", "Anything else?")
    issues.shop.run("c-2")
    issues.work()
    assert (issues.one()["count"], status(issues.one())) == (2, ("resolved", False))


def test_a_persons_label_on_a_later_conversation_is_a_regression(issues, clock):
    issues.graded(chat("c-1", CRITICAL))
    issues.change(state="resolved")
    clock.shift(5)
    issues.graded(chat("c-2"))
    criterion = issues.shop.configure()["criteria"][0]["id"]
    label = {"interaction_id": "c-2", "criterion_id": criterion, "result": "failure"}
    issues.api.send("PUT", "/agents/shop/labels", label)
    clock.shift(300)
    issues.work(waiting=1)
    assert status(issues.one()) == ("open", True)


def test_an_alert_names_the_new_cause_and_not_the_ignored_one(issues, slack):
    issues.graded(failing_tool("c-1"))
    issues.change(state="ignored")
    both = failing_tool("c-2")
    both["messages"][3]["content"] = CRITICAL
    issues.graded(both)
    issues.work(waiting=1)
    _, alert = map(str, slack.messages)
    assert ("criterion failed: No discounts" in alert, "find_order" in alert) == (True, False)
    assert issues.one("discounts")["url"] in alert


def test_an_alert_links_to_its_issue_and_an_ignored_issue_sends_none(issues, slack):
    issues.graded(failing_tool("c-1"))
    assert f"{issues.one()['url']}|Open its issue" in str(slack.messages)
    issues.change(state="ignored")
    issues.graded(failing_tool("c-2"))
    assert (len(slack.messages), issues.one()["state"], issues.one()["count"]) == (1, "ignored", 2)

    issues.graded(failing_tool("c-3", "Error: 429 Too Many Requests"))
    assert issues.one("rate limit")["url"] in str(slack.messages[1])


def test_alerts_go_to_a_slack_channel_even_without_an_owner(issues, slack, admin):
    admin.post("/alerts/channel", {"channel-channel": "#agents"})
    issues.api.send("PATCH", "/agents/shop", {"owner_email": ""})
    issues.graded(failing_tool("c-1"))
    assert [message["channel"] for message in slack.messages] == ["#agents"]


def test_people_are_told_of_mentions_and_assignments_once(issues, logged_in, admin, slack):
    issues.graded(chat(answer=WARNING))
    editor = logged_in(Role.EDITOR)
    slack.members = {"editor@example.com"}
    for _ in range(2):
        issues.change(assignee="Editor@example.com")
        admin.post(issues.page(), {"note": "@editor, @admin: please look. Write to x@editor.org."})
    issues.work()
    assert sorted(message["text"].partition(":")[0] for message in slack.messages) == [
        "You were assigned an issue",
        "You were mentioned in an issue",
    ]
    assert editor.get("/issues", {"assignee": "me"}).text.count("You were") == 2
    assert "You were" not in admin.get("/issues").text
    editor.get(issues.page())
    assert "You were" not in editor.get("/issues").text
    assert issues.change(assignee=None).json()["issue"]["assignee"] is None


def test_a_bad_change_is_refused_by_name_and_stores_nothing(issues):
    issues.graded(failing_tool("c-1"))
    for name, value in {
        "state": "closed",
        "assignee": "no@example.com",
        "note": "x" * 2_001,
        "stat": 1,
    }.items():
        refused = issues.change(**{"state": "resolved", name: value})
        assert (refused.status_code, name in refused.json()["error"]["message"]) == (400, True)
    assert not IssueEvent.objects.exists()
    assert issues.api.get("/agents/shop/issues", state="closed").status_code == 400


def test_a_stale_page_does_not_undo_a_colleagues_change(issues, admin):
    issues.graded(failing_tool("c-1"))
    seen = {"edit_version": admin.get(issues.page()).context["edit"].version}
    issues.change(state="ignored")
    refused = admin.post(issues.page(), seen | {"state": "resolved", "note": "Mine."})
    assert (refused.status_code, "Mine." in refused.text, issues.one()["state"]) == (409, True, "ignored")
    assert admin.post(issues.page(), seen | {"note": "Only a comment."}).status_code == 302


def test_tickets_are_prefilled_with_a_redacted_title(issues, admin):
    issues.graded(failing_tool("c-1", "Error: mailbox full & closed for tom@example.com " + "满" * 300))
    jira = {"jira_site": "https://acme.example/", "jira_project": 10}
    assert "Jira needs this" in admin.post("/issues/trackers", jira).text
    admin.post(
        "/issues/trackers", jira | {"jira_issue_type": 4, "github_repository": "https://git.example/a/b"}
    )
    links = re.findall(r'href="([^"]+)" target="_blank"', admin.get(issues.page()).text)
    github, linear, jira = (urlsplit(html.unescape(link)) for link in links)
    assert (github.path, linear.netloc, parse_qs(jira.query)["pid"]) == (
        "/a/b/issues/new",
        "linear.app",
        ["10"],
    )
    assert parse_qs(github.query)["title"][0].startswith("find_order failed: mailbox full & closed for …")
    assert issues.one()["url"] in parse_qs(linear.query)["description"][0]
    assert max(map(len, links)) < 4_000


def test_a_reflection_for_an_issue_reads_only_its_conversations(issues, admin):
    issues.graded(chat("a", CRITICAL), chat("b", WARNING), chat("c", WARNING))
    admin.post("/reflections/shop/runs/new", {"issue": issues.one("Polite")["id"]})
    issues.work()
    assert Reflection.objects.get().gathered["conversations"] == 2


def test_the_old_list_and_a_conversation_lead_to_the_issue(issues, admin):
    issues.graded(failing_tool("c-1"))
    assert admin.get("/compliance/critical?state=resolved").url == "/issues?state=resolved"
    assert issues.page() in admin.get(f"/conversations/{Conversation.objects.get().pk}").text


# Erasure.


def erase(issues, id):
    assert issues.api.send("DELETE", f"/agents/shop/conversations/{id}").status_code == 204


def test_erasure_rewords_an_issue_from_another_conversation_and_deletes_an_empty_one(issues):
    issues.graded(failing_tool("a", "Error: account frozen by bank for zelda"))
    issues.graded(failing_tool("b", "Error: account frozen by bank for yusuf"))
    assert "zelda" in issues.one()["title"]
    erase(issues, "a")
    assert issues.one()["title"].endswith("for yusuf")
    erase(issues, "b")
    assert not Issue.objects.exists()


def test_an_issue_with_a_history_keeps_its_state_without_the_words(issues):
    issues.graded(failing_tool("a", "Error: account frozen for zelda"))
    issues.change(state="ignored")
    issues.shop.append("a", "Hush.", incognito=True)
    assert "zelda" not in str(Issue.objects.values().get())
    issues.graded(failing_tool("b", "Error: account frozen for zelda"))
    assert (issues.one("zelda")["state"], Issue.objects.count()) == ("ignored", 1)


def test_erasure_takes_the_comments_that_name_or_quote_a_conversation(issues, admin):
    private = chat("c-1", WARNING, "My daughter has the measles again", user_id="tom")
    issues.graded(private, chat("c-10", WARNING))
    link = f"http://here/conversations/{Conversation.objects.get(external_id='c-1').pk}"
    kept = ["See c-10, tomorrow.", "It is rude."]
    for comment in [*kept, "See c-1.", "Ask tom", link, "He said “my daughter has the measles”"]:
        issues.change(note=comment)
    assert b"Ask tom" in b"".join(user_data.export("shop", "tom"))
    erase(issues, "c-1")
    assert (
        list(IssueEvent.objects.exclude(comment="").order_by("pk").values_list("comment", flat=True)) == kept
    )
    assert admin.get(issues.page()).text.count("This comment was erased") == 4


def test_an_issue_is_reworded_from_the_failure_that_is_most_like_the_erased_one(issues):
    for id, more in {"a": "", "b": " today", "c": " pending review letter"}.items():
        issues.graded(failing_tool(id, f"Error: account frozen by bank{more}"))
    erase(issues, "a")
    assert issues.one()["title"].endswith("bank today")


def test_expiry_spares_a_comment_that_shares_a_phrase_by_chance_and_erasure_finds_the_agents_words(issues):
    question = "Where is the confirmation email for my order?"
    issues.graded(chat("c-1", question=question), chat("c-2", "Your biopsy came back positive."))
    issues.graded(chat("c-3", WARNING))
    by_chance, reply = "Mended the confirmation email for guests.", 'It said "your biopsy came back positive"'
    for comment in (by_chance, reply, f"She asked “{question}”"):
        issues.change(note=comment)
    left = IssueEvent.objects.exclude(comment="").order_by("pk").values_list("comment", flat=True)
    erasure.erase(Conversation.objects.get(external_id="c-1"), expired=True)
    assert list(left.all()) == [by_chance, reply]
    erase(issues, "c-2")
    assert list(left.all()) == [by_chance]
