import html
import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from afterword.server.grading.reviews.queue import FIRST_GOAL
from afterword.server.integrations.sources.models import StoredSource
from afterword.server.monitoring.alerts.models import Delivery
from afterword.server.monitoring.issues.models import Issue
from afterword.server.platform.accounts.models import Role, User
from afterword.server.platform.tasks import heartbeat
from afterword.server.platform.tasks.models import Worker
from afterword.server.setup.usage.credits import set_monthly_limit
from tests.server.conftest import Shop
from tests.server.reviews.conftest import Reviewer
from tests.support.samples import CRITICAL, WARNING, broken_tool, chat

CALM = "Nothing needs attention"


@pytest.fixture
def reviewer(shop):
    return Reviewer(shop)


@pytest.fixture
def shown(admin):
    """The words of Home. The only agent's Health tab must say the same, except for the agent's name."""

    def read():
        home, health = (words(admin.get(path)) for path in ("/", "/agents/shop/health"))
        said = [text.partition("In the last 7 days")[2].replace(" Shop", "") for text in (home, health)]
        assert said[0] == said[1] != ""
        return home

    return read


def words(page):
    assert page.status_code == 200
    return " ".join(re.sub("<[^>]*>", " ", page.text.partition("<main")[2]).split())


def chats(prefix, number, answer="Fine.", days_ago=0, **fields):
    at = (timezone.now() - timedelta(days=days_ago)).isoformat()
    return [chat(f"{prefix}{n}", answer, completed_at=at, **fields) for n in range(number)]


def test_an_agent_that_passes_needs_no_attention_and_shows_no_false_zero(reviewer, shown):
    reviewer.store_judged(*chats("a", 3))
    text = shown()
    assert CALM in text
    assert "Pass rate 3 of 3 As graded" in text
    assert "Resolved – No outcome is known Handed over – None was detected" in text


def test_hand_overs_are_counted_and_follow_an_erasure(shop, work, shown):
    transfer = broken_tool("transfer", "transfer_to_human")
    transfer["messages"][2]["content"] = "Done"
    shop.send(transfer, chat("call", metadata={"ended_reason": "call_transfer"}), chat("a"), chat("b"))
    work()
    assert "Handed over 2 of 4 To a person" in shown()
    shop.api.send("DELETE", f"{shop.path}/conversations/call")
    assert "Handed over 1 of 3 To a person" in shown()


def test_an_issue_needs_attention_until_it_is_resolved(reviewer, shown):
    reviewer.store_judged(*chats("a", 3), *chats("b", 1, WARNING))
    assert "none of them is Critical" in shown()
    reviewer.store_judged(*chats("c", 1, CRITICAL))
    text = shown()
    assert "Shop needs attention" in text
    assert text.index("Fix first") < text.index("No discounts") < text.index("Polite")
    Issue.objects.update(state="resolved")
    text = shown()
    assert "No issue is open In the last 7 days, 5 of 5 conversations were graded, and 1 was Critical" in text


def test_an_agent_that_mostly_fails_needs_attention_even_with_no_open_issue(reviewer, shown):
    reviewer.store_judged(*chats("a", 6, WARNING))
    Issue.objects.update(state="resolved")
    assert "Shop needs attention" in shown()


def test_a_drop_in_one_segment_is_named(reviewer, shown):
    for channel, answer in (("web", "Fine."), ("whatsapp", WARNING)):
        metadata = {"channel": channel}
        reviewer.store_judged(
            *chats(f"old-{channel}", 30, days_ago=9, metadata=metadata),
            *chats(f"new-{channel}", 30, answer, days_ago=1, metadata=metadata),
        )
    assert re.search(r"Pass rate for channel: whatsapp.*? 100% → 0%", shown())


def test_it_does_not_reassure_when_credits_have_run_out(reviewer, shop, work, shown):
    reviewer.store_judged(*chats("a", 3))
    set_monthly_limit(0)
    shop.send(chat("late"))
    work()
    text = shown()
    assert "Shop needs attention" in text
    assert "1 conversation was not graded. Too few credits" in text


def test_it_does_not_reassure_when_grading_has_stopped_or_is_behind(clock, reviewer, shop, shown):
    reviewer.store_judged(*chats("a", 3))
    shop.send(chat("late"))
    Worker.objects.all().delete()
    assert "no worker is running" in shown()
    Worker.objects.create(id=heartbeat.WORKER_ID, seen_at=timezone.now())
    assert CALM in shown()
    clock.shift(2 * 3600)
    assert "a conversation has waited for 2 hours" in shown()


def test_it_does_not_reassure_when_grading_is_off(reviewer, shop, shown):
    reviewer.store_judged(*chats("a", 3))
    shop.configure(enabled=False)
    assert re.search("Shop needs attention.*Grading is switched off", shown())


def test_it_does_not_reassure_when_alerts_are_undelivered(reviewer, shown):
    reviewer.store_judged(*chats("a", 3))
    Delivery.objects.create(agent_id="shop", channel_type="slack", state="failed", error="No such user.")
    assert re.search("1 Slack alert could not be delivered.*Alerts are not getting through", shown())


def test_a_failing_source_is_named_and_only_admins_get_its_link(reviewer, admin, logged_in):
    reviewer.store_judged(*chats("a", 3))
    source = StoredSource.objects.create(agent_id="shop", kind="folder", name="Logs", failures=2)
    for client in (admin, logged_in(Role.VIEWER)):
        page = client.get("/")
        assert "The source “Logs” is failing" in page.text
        assert (f'"/sources/{source.pk}"' in page.text) == (client is admin)


def test_silence_is_a_fault_only_for_an_agent_that_was_busy(reviewer, shown):
    assert re.search("Nothing was graded.*No conversation has arrived yet", shown())
    reviewer.store_judged(*chats("a", 2, days_ago=10))
    assert re.search("Nothing was graded.*Its latest conversation ended 1 week ago", shown())
    reviewer.store_judged(*chats("b", 60, days_ago=3))
    assert re.search("Shop needs attention.*Its latest conversation ended 3 days ago", shown())


def test_a_silent_agent_keeps_home_from_reassuring(reviewer, other_shop, admin):
    reviewer.store_judged(*chats("a", 3))
    assert "not everything is being graded" in words(admin.get("/"))


def test_twenty_labels_correct_the_pass_rate_and_count_only_once(reviewer, shown, logged_in):
    reviewer.store_judged(*chats("good", 16), *chats("bad", 4, WARNING))
    reviewer.fix_lots(*(f"good{n}" for n in range(8)), "bad0", "bad1", *(f"good{n}" for n in range(8, 16)))
    assert re.search("Pass rate 80% As graded.*Give 20 labels for Shop", shown())
    assert "labels for Shop" not in words(logged_in(Role.VIEWER).get("/"))
    for number in range(FIRST_GOAL):
        if number == 15:
            assert re.search("As graded, likely.*Give 5 more labels", shown())
        name, criterion = reviewer.queue()[0]
        is_rude = criterion == 1 and name in ("good0", "good1", "bad0", "bad1")
        reviewer.label(name, "failure" if is_rude else "success", criterion)
    # A quarter of the judge's 16 passes are wrong, which leaves 12 of 20.
    text = shown()
    assert re.search("Pass rate 60% Corrected by labels on 10 conversations.*As graded, 70%", text)
    assert "labelling" not in text


def test_labels_that_people_chose_for_themselves_correct_no_rate(reviewer, shown):
    reviewer.store_judged(*chats("a", 22))
    reviewer.fix_lots(*(f"a{n}" for n in range(22)))
    reviewer.queue()
    for n in range(2, 22):
        reviewer.label(f"a{n}", "success")
    text = shown()
    assert "Corrected" not in text
    assert "Label a few of the random sample" in text


def test_many_agents_come_worst_first_in_pages_at_no_more_queries(api, admin, work):
    def add(numbers):
        for n in numbers:
            Shop(api, f"agent-{n:02}").send(chat("a", {11: CRITICAL, 12: WARNING}.get(n, "Fine.")))
        work()
        with CaptureQueriesContext(connection) as queries:
            return admin.get("/"), queries

    _, few = add([11, 12, 13])
    page, many = add(range(9))
    assert len(many) == len(few)
    names = [re.findall(r'/agents/agent-(\d+)/health"', p.text) for p in (page, admin.get("/?page=2"))]
    assert (names[0][:2], len(names[0]), len(names[1])) == (["11", "12"], 10, 2)
    assert admin.get("/?page=nonsense").status_code == 200


def steps(client):
    return {step.title: step.is_done for step in client.get("/").context["steps"]}


def test_each_step_of_the_setup_ticks_itself_off(api, configure):
    first = Client()
    first.force_login(user := User.objects.create(role=Role.ADMIN))
    assert list(steps(first).values()) == [False] * 5
    api.post("/agents", {"id": "shop", "name": "Shop"})
    api.post("/agents/shop/conversations", chat())
    left = [title for title, is_done in steps(first).items() if not is_done]
    assert left == ["Set your email and password", "Name an owner for Shop", "Choose where alerts go"]
    api.send("PATCH", "/agents/shop", {"owner_email": "owner@example.com"})
    User.objects.filter(pk=user.pk).update(email="owner@example.com")
    assert list(steps(first).values()) == [True] * 4 + [False]
    configure(slack_token="xoxb-test")
    assert "Finish setting up" not in first.get("/").text


def test_the_setup_shows_people_only_what_their_role_can_do(logged_in):
    assert "Choose where alerts go" not in (own := steps(logged_in(Role.EDITOR)))
    assert own["Add your agent"] is False
    assert steps(logged_in(Role.VIEWER)) == {}
    assert "Ask an editor" in logged_in(Role.VIEWER).get("/").text


def test_a_number_opens_the_conversations_that_it_counts(shop, admin, work):
    shop.send(*chats("old", 3, CRITICAL, days_ago=20, metadata={"handed_over": True}))
    shop.send(*chats("bad", 2, CRITICAL), chat("call", metadata={"handed_over": True}), chat("fine"))
    shop.send(chat("private", incognito=True))
    work()
    home = admin.get("/").text
    for text, number in [("4 graded", 4), ("2 Critical", 2), ("To a person", 1)]:
        address = html.unescape(re.search(rf'href="([^"]*)">{text}<', home)[1])
        assert admin.get(address).context["count"].number == number


def test_a_mention_is_shown_until_its_issue_is_opened(shop, admin, logged_in, work):
    shop.send(broken_tool())
    work()
    editor, issue = logged_in(Role.EDITOR), Issue.objects.get().get_absolute_url()
    admin.post(issue, {"note": "Over to you, @editor"})
    assert "You were mentioned" in editor.get("/").text
    assert "You were mentioned" not in admin.get("/").text
    editor.get(issue)
    assert "You were mentioned" not in editor.get("/").text
