import json
import re
import time

import standardwebhooks

from afterword.server.grading.evaluations.models import ConversationSummary
from afterword.server.monitoring.alerts import delivery
from afterword.server.monitoring.alerts.models import Channel, Delivery
from afterword.server.platform.events.models import Event, EventName
from afterword.server.platform.tasks import background
from afterword.server.platform.tasks.models import OutboxEntry
from tests.support.http import LoopbackServer, Response
from tests.support.samples import CRITICAL, WARNING, broken_tool, chat
from tests.support.slack import OWNER, TOKEN
from tests.support.smtp import mail_server


def test_only_a_critical_alerts_with_its_summary_cause_and_link(shop, slack, work):
    shop.send(chat("bad", CRITICAL), chat("poor", WARNING), chat("fine"))
    work()
    (text,) = slack.texts()
    link = (
        f"http://127.0.0.1:8400/conversations/{ConversationSummary.objects.get(grade='needs_attention').pk}"
    )
    assert all(part in text for part in (shop.evaluation("bad")["summary"], "No discounts", f"<{link}|"))


def test_a_conversation_alerts_once_for_each_cause(shop, slack, work):
    def alerts_after(_):
        work(waiting=3)
        return len(slack.messages)

    assert alerts_after(shop.send(broken_tool())) == 1
    assert alerts_after(shop.run("c-1")) == 1
    assert alerts_after(shop.append("c-1", "More talk")) == 1
    assert alerts_after(shop.append("c-1", CRITICAL)) == 2
    assert "No discounts" in slack.texts()[1]


def test_a_storm_becomes_a_digest_and_spares_other_agents(shop, other_shop, slack, work):
    shop.send(*(chat(str(n), CRITICAL) for n in range(25)))
    other_shop.send(chat(answer=CRITICAL))
    work()
    assert len(slack.messages) == 11
    work(waiting=1)
    assert len(slack.messages) == 12
    assert "15 Critical conversations: Shop" in slack.texts()[-1]


def test_a_backfill_sends_one_digest_and_holds_up_no_live_alert(shop, slack, work):
    shop.send(*(chat(str(n), CRITICAL) for n in range(15)), query="?hold=true")
    shop.run(*map(str, range(15)))
    shop.send(chat("live", CRITICAL))
    work(waiting=3)
    assert [message["blocks"][0]["text"]["text"] for message in slack.messages] == [
        "Critical: Shop",
        "15 Critical conversations: Shop",
    ]


def test_old_conversations_send_one_digest_when_all_are_graded(shop, slack, work):
    old = [chat(str(n), CRITICAL, completed_at="2020-01-01T00:00:00Z") for n in range(4)]
    shop.send(*old[:3])
    shop.send(old[3])
    late = OutboxEntry.objects.latest("pk")
    late.delete()
    background.enqueue(late.task, late.ids, late.queue, delay=3_600)
    work()
    assert slack.messages == []
    work(waiting=3)
    assert ["4 Critical conversations" in text for text in slack.texts()] == [True]


def test_a_rate_limit_is_obeyed_and_delays_no_grade(shop, slack, admin, work):
    slack.faults = [Response({"ok": False, "error": "ratelimited"}, 429, {"Retry-After": "90"})]
    shop.send(chat(answer=CRITICAL))
    work()
    assert (shop.evaluation()["grade"], slack.messages) == ("needs_attention", [])
    assert [round(seconds, -1) for *_, seconds in work.delayed(delivery.DELIVER)] == [90]
    assert "1 Slack alert delayed" in admin.get("/evaluations").text
    work(waiting=1)
    assert len(slack.messages) == 1
    assert "Slack alert" not in admin.get("/evaluations").text


def test_undelivered_alerts_show_on_the_dashboard_and_can_be_sent_again(shop, slack, admin, work):
    shop.api.send("PATCH", "/agents/shop", {"owner_email": "stranger@example.com"})
    shop.send(chat("1", CRITICAL), chat("2", CRITICAL))
    work(waiting=3)
    page = admin.get("/evaluations").text
    assert "2 Slack alerts could not be delivered" in page
    assert "has the email stranger@example.com" in page
    shop.api.send("PATCH", "/agents/shop", {"owner_email": OWNER})
    admin.post("/alerts/undelivered")
    work()
    assert ["2 Critical conversations" in text for text in slack.texts()] == [True]


def test_an_erased_conversation_is_not_announced_afterwards(shop, slack, work):
    slack.faults = [Response({}, 503)]
    shop.send(chat(answer=CRITICAL))
    work()
    shop.api.send("DELETE", "/agents/shop/conversations/c-1")
    work(waiting=3)
    assert (slack.messages, work.delayed(), Delivery.objects.count()) == ([], [], 0)


def test_a_delivery_that_is_run_again_is_sent_and_counted_once(shop, slack, work):
    shop.send(chat(answer=CRITICAL))
    work()
    sent = Delivery.objects.get()
    background.enqueue(delivery.DELIVER, [sent.pk])
    work()
    delivery.record(sent.pk, None)  # A worker that was taken for dead comes back.
    assert len(slack.messages) == Event.objects.filter(name=EventName.ALERT_SENT).count() == 1


def test_a_refill_sends_what_is_unsent_but_no_digest_of_a_running_batch(shop, slack, work):
    shop.send(chat("1", CRITICAL), chat("2", CRITICAL), query="?hold=true")
    shop.run("1", "2")
    work(waiting=3)
    Delivery.objects.update(state=Delivery.State.COLLECTING)
    batch = Delivery.objects.get().batch
    finished_at = batch.finished_at
    for batch.finished_at, enqueued in ((None, 0), (finished_at, 1)):
        batch.save()
        background.refill_queues()
        assert OutboxEntry.objects.filter(task=delivery.DELIVER).count() == enqueued
    work()
    assert len(slack.messages) == 2


def test_a_hanging_webhook_delays_no_slack_message(shop, other_shop, admin, slack, work):
    gave_up = []

    def hang_until_slack_is_done(request):
        deadline = time.monotonic() + 12  # Shorter than the notifier's own timeout, which would free a slot.
        while len(slack.messages) < 20 and time.monotonic() < deadline:
            time.sleep(0.05)
        gave_up.append(len(slack.messages) < 20)
        return Response({})

    with LoopbackServer() as receiver:
        receiver.respond = hang_until_slack_is_done
        admin.post("/alerts/webhook", {"webhook-url": receiver.url})
        for agent in (shop, other_shop):  # More alerts than a queue has slots, and too few for a storm.
            agent.send(*(chat(str(n), CRITICAL) for n in range(10)))
        work()
    assert gave_up == [False] * 20


def test_the_dashboard_says_when_nobody_would_be_told(shop, admin, work):
    shop.send(chat(answer=CRITICAL))
    work()
    assert "Nobody is told" in admin.get("/evaluations").text


def test_a_token_from_the_page_is_encrypted_and_can_be_tested(slack, configure, admin):
    configure(slack_token=None)
    admin.post("/alerts/slack", {"slack-token": "xoxb-wrong"})
    assert "rejected the bot token" in admin.post("/alerts/slack/test", {"recipient": OWNER}).text
    page = admin.post("/alerts/slack", {"slack-token": f" {TOKEN}\n"}, follow=True).text
    assert "was delivered" in admin.post("/alerts/slack/test", {"recipient": OWNER}).text
    assert len(slack.messages) == 1
    assert TOKEN not in page + str(Channel.objects.values())


def test_email_and_a_signed_webhook_are_sent_too_and_one_failing_stops_no_other(shop, admin, slack, work):
    slack.faults = [Response({"ok": False, "error": "account_inactive"})]
    with mail_server() as mail, LoopbackServer() as receiver:
        form = {"host": "127.0.0.1", "port": mail.port, "security": "none", "sender": "afterword@example.com"}
        admin.post("/alerts/email", {f"email-{name}": value for name, value in form.items()})
        page = admin.post("/alerts/webhook", {"webhook-url": f"{receiver.url}/private-path"}).text
        secret = re.search(r'id="secret">(.*?)<', page)[1]
        shop.send(chat(answer=CRITICAL))
        work()
    assert [(message["To"], message["Subject"]) for message in mail.messages] == [(OWNER, "Critical: Shop")]
    (request,) = receiver.requests
    standardwebhooks.Webhook(secret).verify(request.body, dict(request.headers))
    assert (
        json.loads(request.body)["data"]["findings"][0]["evaluation_id"] == shop.evaluation()["evaluation_id"]
    )
    assert not re.search(f"{re.escape(secret)}|private-path", admin.get("/alerts").text)


def test_a_webhooks_404_is_retried_with_the_same_id_and_payload(shop, admin, work):
    replies = [Response(status=404), Response()]
    with LoopbackServer(lambda _: replies.pop(0)) as receiver:
        admin.post("/alerts/webhook", {"webhook-url": receiver.url})
        shop.send(chat(answer=CRITICAL))
        work(waiting=3)
    first, second = ((request.headers["webhook-id"], request.body) for request in receiver.requests)
    assert first == second


def test_links_start_with_the_address_that_an_admin_chose_unless_the_environment_names_one(
    shop, admin, slack, configure, work
):
    admin.post("/alerts", {"address": "https://chosen.example/"})
    shop.send(chat("1", CRITICAL))
    work()
    configure(url="https://fixed.example")
    shop.send(chat("2", CRITICAL))
    work()
    assert [re.search(r"<(.*?)/conversations/", text)[1] for text in slack.texts()] == [
        "https://chosen.example",
        "https://fixed.example",
    ]
