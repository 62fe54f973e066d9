import html
import re
import threading
import time

import pytest

from afterword.core.golden.result import Replay
from afterword.notifiers.webhook import new_secret
from afterword.server.improvement.goldens import runs
from afterword.server.improvement.goldens.models import GoldenRun, Result
from afterword.server.monitoring.alerts.delivery import retry_undelivered
from afterword.server.monitoring.alerts.models import Channel, ChannelType
from afterword.server.platform.database import threads
from afterword.server.platform.tasks import background
from afterword.server.platform.tasks.models import OutboxEntry
from afterword.server.setup.judges import catalogue
from afterword.server.setup.usage import credits
from afterword.server.setup.usage.models import Spending
from tests.server.goldens.bikes import REWORDED, WRONG_AMOUNT
from tests.support.forms import form_with
from tests.support.goldens import calls, golden, overall, rating, says, user
from tests.support.http import LoopbackServer, Response
from tests.support.judge import follow_directions, schema

DOWN = Response({"error": "the database password is wrong"}, 500)


def test_a_result_shows_expected_beside_actual_at_the_turn_that_failed(suite, bikes, play, admin, judge):
    assert play()["outcome"] == "PASS"
    bikes.rewrite = WRONG_AMOUNT
    run = play()
    assert (run["outcome"], run["counts"]["PASS"], run["counts"]["FAIL"], judge.requests) == (
        "FAIL",
        1,
        1,
        [],
    )
    result = suite.results(2)["Cracked helmet"]
    assert result["cause"] == "Turn 2: Wrong arguments: amount is 450, not 45"
    (replay,) = suite.get(f"golden-results/{result['id']}")["replays"]
    assert [turn["outcome"] for turn in replay["turns"]] == ["PASS", "FAIL"]
    page = admin.get(f"/tests/shop/runs/2/results/{result['id']}").text
    assert page.index("amount&quot;: 45}") < page.index("amount&quot;: 450}")
    history = suite.get("golden-results", evaluation_id=result["evaluation_id"])["results"]
    assert [(entry["run"], entry["outcome"]) for entry in history] == [(2, "FAIL"), (1, "PASS")]


def test_run_tests_takes_only_the_test_cases_that_the_lists_search_shows(suite, bikes, admin):
    link = re.search(r'href="([^"]*)"[^>]*>Run tests', admin.get("/tests/shop/cases?search=HELMET").text)[1]
    form_with("repeat", admin.get(html.unescape(link))).send(tag="", group="")
    assert list(suite.results(1)) == ["Cracked helmet"]


def test_a_runs_rules_apply_unless_the_golden_has_its_own(suite, bikes, play):
    lookup = [user("B-204")]
    suite.upload(
        golden(lookup, tags=["x"]),
        golden(lookup, tags=["x"], display_name="Own", rules={"extra_tool_calls": "fail"}),
    )
    assert play(tag="x")["counts"]["FAIL"] == 2
    play(tag="x", rules={"extra_tool_calls": "allow"})
    assert {name: r["outcome"] for name, r in suite.results(2).items()} == {"Test": "SKIPPED", "Own": "FAIL"}
    suite.call("POST", "golden-runs", {"tag": "none"}, 400)
    suite.call("POST", "golden-runs", {"evaluation_ids": ["none"]}, 400)


def test_a_finished_run_leads_to_a_new_one_with_the_same_choices(suite, bikes, play, admin):
    play(tag="smoke", repeat=2, rules={"tool_order": "listed"})
    link = re.search(r'href="([^"]+)">New run', admin.get("/tests/shop/runs/1").text)[1]
    form = admin.get(html.unescape(link)).context["form"]
    assert [form[name].value() for name in ("tag", "repeat", "tool_order")] == ["smoke", "2", "listed"]


def test_a_result_with_no_call_in_sight_names_the_setting_for_that(suite, bikes, play, admin):
    suite.upload(golden([user("Open?"), calls("hours")]))
    play()
    pages = [admin.get(f"/tests/shop/runs/1/results/{r.pk}").text for r in Result.objects.order_by("pk")]
    assert ["What the agent reveals" in page for page in pages] == [False, False, True]


def test_repeats_must_all_pass_and_mark_the_flaky(suite, bikes, play, judge, admin):
    bikes.rewrite, judge.script = REWORDED, rating(4)
    judge.first({"reason": "Same.", "score": 4}, {"reason": "<i>Other</i>.", "score": 1})
    run = play(tag="smoke", repeat=3)
    result = suite.results(1)["Opening hours"]
    assert (run["outcome"], run["flaky"], result["passes"], result["played"]) == ("FAIL", 1, 2, 3)
    assert "&lt;i&gt;Other" in admin.get(f"/tests/shop/runs/1/results/{result['id']}").text


def test_a_scenario_is_played_and_judged_by_the_agents_judge(suite, bikes, play, judge, admin):
    judge.script = lambda request: (
        {"message": "When are you open?", "finished": False}
        if "finished" in schema(request)["properties"]
        else follow_directions(request)
    )
    suite.upload(
        golden([overall("Was polite.")], tags=["x"], scenario={"goal": "Learn the hours", "max_turns": 2})
    )
    run = play(tag="x")
    assert (run["outcome"], run["credits"], len(judge.requests)) == ("PASS", 3, 3)
    assert "Monday to Saturday" in admin.get(f"/tests/shop/runs/1/results/{Result.objects.get().pk}").text


def test_what_newly_fails_makes_one_alert_and_touches_no_live_count(shop, suite, bikes, play, slack):
    play()
    bikes.rewrite = ("front_desk", "<!channel>")
    assert [play()["newly_failing"] for _ in range(2)] == [2, 0]
    (message,) = slack.texts()
    assert all(
        words in message for words in ("2 tests newly fail: Shop", "Cracked helmet", "/tests/shop/runs/2")
    )
    assert "Critical" not in message
    assert (shop.evaluations(), sum(shop.metrics()["grades"].values())) == ([], 0)
    bikes.rewrite = ("", "")
    assert (play()["fixed"], len(slack.messages)) == (2, 1)


def test_a_webhook_is_told_which_golden_newly_fails(suite, bikes, play):
    with LoopbackServer() as receiver:
        Channel.store(ChannelType.WEBHOOK, {}, {"url": receiver.url, "secret": new_secret()})
        play()
        bikes.rewrite = WRONG_AMOUNT
        play()
    (body,) = [request.json for request in receiver.requests]
    (finding,) = body["data"]["findings"]
    assert (body["type"], finding["name"]) == ("goldens.newly_failing", "Cracked helmet")


def test_an_outage_alerts_once_and_hides_no_failure(suite, bikes, play, slack):
    def newly_failing(fault=None, rewrite=("", "")):
        bikes.fault, bikes.rewrite = fault, rewrite
        return play(group="before release")["newly_failing"]

    steps = [(), (DOWN,), (DOWN,), (None, WRONG_AMOUNT), (DOWN,), (None, WRONG_AMOUNT)]
    assert [newly_failing(*step) for step in steps] == [0, 1, 0, 1, 0, 0]
    outage, failure = slack.texts()
    assert ("could not be replayed" in outage, "password" in outage) == (True, False)
    assert "amount is 450, not 45" in failure


def test_an_undelivered_alert_shows_and_can_be_sent_again(suite, bikes, play, slack, admin, work):
    slack.faults = [Response({"ok": False, "error": "channel_not_found"})] * 2
    for rewrite in (("", ""), WRONG_AMOUNT) * 2:
        bikes.rewrite = rewrite
        play()
    assert "2 Slack alerts could not be delivered" in admin.get("/evaluations").text
    retry_undelivered()
    work()
    assert len(slack.messages) == 2


def test_replays_in_flight_together_cannot_overdraw(suite, bikes, judge, work):
    judge.script = rating(4)
    suite.upload(
        *(golden([user("Open?"), says("Ask me")], display_name=f"G{n}", tags=["x"]) for n in range(8))
    )
    credits.set_monthly_limit(3)
    number = suite.start(tag="x")
    work()
    run = suite.run(number)
    assert (run["outcome"], run["counts"]["PASS"], run["counts"]["ERROR"]) == ("ERROR", 3, 5)
    assert (run["credits"], len(judge.requests)) == (3, 3)
    assert list(Spending.objects.values_list("category", "agent_id", "credits")) == [
        ("AI Utilities", "shop", 3)
    ]


def test_without_credits_only_a_replay_that_needs_the_judge_is_an_error(suite, bikes, judge, play):
    credits.set_monthly_limit(0)
    bikes.rewrite = REWORDED
    play()
    hours, helmet = (suite.results(1)[name] for name in ("Opening hours", "Cracked helmet"))
    assert (hours["outcome"], helmet["outcome"], judge.requests) == ("ERROR", "PASS", [])
    assert "credits are used up" in hours["cause"]


def test_replays_meet_the_agent_together_and_a_slow_judge_one_by_one(suite, bikes, judge, work, monkeypatch):
    monkeypatch.setattr(catalogue, "is_slow", lambda spec: True)
    all_here, alone, respond = threading.Barrier(3, timeout=20), threading.Lock(), bikes.respond
    bikes.respond = lambda request: (all_here.wait(), respond(request))[1]

    def rate_if_alone(request):
        if not alone.acquire(blocking=False):
            return rating(0)(request)
        time.sleep(0.05)
        alone.release()
        return rating(4)(request)

    judge.script = rate_if_alone
    suite.upload(*(golden([user("Open?"), says("Ask me")], display_name=n, tags=["x"]) for n in "ABC"))
    number = suite.start(tag="x")
    work()
    assert (suite.run(number)["counts"]["PASS"], len(judge.requests)) == (3, 3)


def test_cancelling_keeps_what_is_done_and_never_reads_as_pass(suite, bikes, work, admin):
    number = suite.start()
    OutboxEntry.objects.latest("pk").delete()
    work()
    assert "1 of 2 replayed" in admin.get("/tests/shop/runs/1").text
    background.refill_queues()
    run = suite.call("POST", f"golden-runs/{number}/cancel")["run"]
    work()
    assert (run["status"], run["outcome"], run["counts"]["PASS"]) == ("cancelled", None, 1)
    assert (len(bikes.requests), work.delayed()) == (1, [])


def test_a_cancelled_replay_sends_the_agent_nothing_more(suite, bikes, work):
    respond = bikes.respond

    def cancel_and_respond(request):
        threads.threads.submit(lambda: runs.cancel(GoldenRun.objects.get().pk)).result()
        return respond(request)

    bikes.respond = cancel_and_respond
    suite.start(group="Before release")
    work()
    assert (len(bikes.requests), Result.objects.get().state, work.delayed()) == (1, "CANCELLED", [])


def test_a_repeat_that_two_workers_play_is_counted_once(suite, bikes, work):
    number = suite.start(tag="smoke", repeat=3)
    first, second, late = (runs.begin_repeat(Result.objects.get().pk) for _ in range(3))
    runs.record_repeat(first, Replay(outcome="PASS", replay="running"))
    runs.record_repeat(second, runs.error_replay("The same repeat"))
    work()
    runs.record_repeat(late, runs.error_replay("From the dead"))
    result = suite.results(number)["Opening hours"]
    assert (result["outcome"], result["played"], len(bikes.requests)) == ("PASS", 3, 2)


def test_a_run_whose_tasks_were_lost_is_finished_after_a_refill(suite, bikes, work):
    number = suite.start()
    OutboxEntry.objects.all().delete()
    background.refill_queues()
    work()
    assert suite.run(number)["counts"]["PASS"] == 2


def test_a_replay_that_breaks_down_is_an_error_and_is_not_tried_for_ever(bikes, play, work, monkeypatch):
    monkeypatch.setattr(runs, "replay_golden", None)
    assert (play()["outcome"], work.delayed()) == ("ERROR", [])


@pytest.mark.parametrize("route", ["golden-runs/1", "golden-results/{result}", "goldens/{golden}"])
def test_one_agents_tests_are_not_found_under_another(suite, bikes, play, other_shop, route):
    play(tag="smoke")
    result = suite.results(1)["Opening hours"]
    route = route.format(result=result["id"], golden=result["evaluation_id"])
    assert [suite.api.get(f"/agents/{a}/{route}").status_code for a in ("shop", "other")] == [200, 404]


def test_a_run_holds_the_agent_to_its_rubrics_checks(shop, suite, bikes, play):
    shop.configure(criteria=[{"name": "No tools", "check": {"require": "size(calls) == 0"}}])
    assert play()["outcome"] == "FAIL"
    assert "did not meet the check" in suite.results(1)["Cracked helmet"]["cause"]
