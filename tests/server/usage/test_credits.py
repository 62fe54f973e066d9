from datetime import UTC, date, datetime, timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from afterword.server.grading.evaluations.batches import resume_skipped
from afterword.server.grading.evaluations.models import Batch, Run
from afterword.server.setup.usage import credits
from afterword.server.setup.usage.models import Budget, Reservation, Spending
from tests.support.judge import follow_directions, http_error
from tests.support.runs import prepare_waiting
from tests.support.samples import CRITICAL, broken_tool, chat


def test_a_priced_model_is_charged_by_its_tokens_rounded_up(shop, admin, configure, work):
    configure(judge="openai:gpt-4o")  # $2.50 and $10 a million, for 1,000 tokens in and 200 out.
    shop.send(chat("1"), chat("2"))
    work()
    response = admin.get("/usage")
    total = response.context["total"]
    assert (total.credits, total.microdollars, total.input_tokens, total.calls) == (10, 9000, 2000, 2)
    assert [label for label, _ in response.context["by_agent"]] == ["Shop"]
    assert "AI Utilities" in response.text


def test_without_credits_the_sender_notices_nothing_and_a_failed_tool_is_still_critical(shop, judge, work):
    credits.set_monthly_limit(0)
    shop.send(chat("plain"), broken_tool("tool"))
    work()
    states = [(e["status"], e["grade"], e["error_code"]) for e in shop.evaluations()]
    assert states == [("completed", "needs_attention", "no_credits"), ("skipped", None, "no_credits")]
    assert judge.requests == []
    assert (shop.run("plain").status_code, shop.run("plain", dry_run=True).status_code) == (402, 202)


def test_calls_in_flight_hold_their_credits(shop):
    credits.set_monthly_limit(5)
    shop.send(*(chat(str(n)) for n in range(64)))
    assert len(prepare_waiting()) == Reservation.objects.count() == 5
    assert shop.evaluations(status="skipped") == []


def test_credits_that_a_dead_worker_held_are_free_again(shop, work):
    credits.set_monthly_limit(1)
    Reservation.objects.create(key="a call", worker="dead", credits=1)
    shop.send(chat())
    work()
    assert (shop.evaluation()["grade"], Reservation.objects.count()) == ("pass", 0)


def test_skipped_runs_resume_when_the_limit_is_raised(clock, shop, admin, work):
    credits.set_monthly_limit(2)
    shop.send(*(chat(str(n)) for n in range(5)), broken_tool("tool"))
    work(waiting=1)
    clock.shift(1)
    admin.post("/usage", {"limit": 6})
    work(waiting=3)
    assert (credits.spent(), len(shop.evaluations(status="skipped"))) == (4, 2)
    clock.shift(1)
    admin.post("/usage", {"limit": ""})
    work(waiting=3)
    assert [len(e["criteria_results"]) for e in shop.evaluations()] == [2] * 6
    assert (credits.spent(), Reservation.objects.count()) == (6, 0)


def test_skipped_runs_resume_when_the_month_turns_and_not_before(shop, configure, work):
    configure(judge="openai:gpt-4o")
    credits.set_monthly_limit(100)
    Spending.objects.create(
        day=timezone.now(), credits=99, calls=1, input_tokens=0, output_tokens=0, microdollars=0
    )
    shop.send(chat())
    work()
    resume_skipped()
    assert (shop.evaluation()["error_code"], Batch.objects.count()) == ("no_credits", 0)

    Spending.objects.update(day=date(2020, 1, 31))
    Run.objects.update(finished_at=F("finished_at") - timedelta(days=32))
    Budget.objects.update(changed_at=F("changed_at") - timedelta(days=32))
    resume_skipped()
    work()
    assert shop.evaluation()["grade"] == "pass"


def test_returning_credits_evaluate_nothing_for_an_agent_that_is_switched_off(shop, judge, work):
    credits.set_monthly_limit(0)
    shop.send(chat())
    work()
    shop.configure(enabled=False)
    credits.set_monthly_limit(None)
    work(waiting=3)
    assert (shop.evaluation()["error_code"], judge.requests) == ("disabled", [])


def test_a_limit_too_small_to_reserve_from_is_explained_and_refused_beforehand(shop, configure, work):
    configure(judge="openai:gpt-4o")
    credits.set_monthly_limit(20)
    shop.send(chat())
    work()
    assert shop.evaluation()["error_message"].endswith("has 20 credits ($0.02) left.")
    assert shop.run("c-1", dry_run=True).json()["credit_cost"] < 20
    assert shop.run("c-1").status_code == 402


def leave_a_backlog_and_turn_the_month(shop, clock, work):
    credits.set_monthly_limit(10)
    shop.send(*(chat(str(n)) for n in range(40)))
    work(waiting=1)
    clock.move_to(datetime(2031, 4, 1, 0, 5, tzinfo=UTC))
    resume_skipped()
    work(waiting=3)


def test_last_months_backlog_leaves_credits_for_a_live_breach(clock, shop, slack, work):
    leave_a_backlog_and_turn_the_month(shop, clock, work)
    assert credits.spent() == 5
    shop.send(chat("live", CRITICAL))
    work()
    assert (shop.evaluation("live")["grade"], len(slack.messages)) == ("needs_attention", 1)


def test_the_backlog_gets_what_live_conversations_have_not_needed(clock, shop, work):
    leave_a_backlog_and_turn_the_month(shop, clock, work)
    spent = []
    for _ in range(3):
        clock.shift(timedelta(days=9, hours=20))
        resume_skipped()
        work(waiting=3)
        spent.append(credits.spent())
    assert spent == [7, 8, 10]


@pytest.mark.parametrize("door", ["history", "backfill"])
def test_history_and_backfills_leave_credits_for_live_conversations(clock, shop, work, door):
    credits.set_monthly_limit(10)
    if door == "history":
        shop.send(*(chat(str(n), completed_at="2031-01-01T00:00:00Z") for n in range(10)))
    else:
        shop.send(*(chat(str(n)) for n in range(10)), query="?hold=true")
        shop.run(*map(str, range(10)))
    work(waiting=3)
    assert {e["error_message"] for e in shop.evaluations(status="skipped")} == {
        "The remaining 5 credits ($0.005) are kept for live conversations. This will resume later."
    }
    shop.send(*(chat(f"live-{n}") for n in range(5)))
    work()
    assert len(shop.evaluations(grade="pass")) == 10


@pytest.mark.parametrize("door", ["history", "backfill"])
def test_a_backlog_that_comes_back_after_an_outage_leaves_credits_too(clock, shop, judge, work, door):
    credits.set_monthly_limit(4)
    judge.script = lambda _: http_error(500)
    if door == "history":
        shop.send(*(chat(str(n), completed_at="2031-01-01T00:00:00Z") for n in range(4)))
    else:
        shop.send(*(chat(str(n)) for n in range(4)), query="?hold=true")
        shop.run(*map(str, range(4)))
    while Run.objects.filter(status="failed").count() < 8:  # Each fails, comes back and fails again.
        clock.shift(60)
        work()
    judge.script = follow_directions
    clock.shift(600)
    work(waiting=3)
    assert credits.spent() == 2
