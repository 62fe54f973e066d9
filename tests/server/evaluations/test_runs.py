import pytest

from afterword.server.grading.evaluations import batches, pipeline
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.setup.usage import credits
from tests.support.judge import completion, follow_directions, http_error, question
from tests.support.runs import finished, prepare_waiting
from tests.support.samples import CRITICAL, WARNING, broken_tool, chat


def test_a_completed_conversation_is_graded_unasked(shop, judge, work):
    shop.send(chat(answer=f"TAG:t1. {CRITICAL}"))
    work()
    evaluation = shop.evaluation()
    expected = {
        "status": "completed",
        "grade": "needs_attention",
        "grade_step": 2,
        "applied_tags": ["refund"],
    }
    assert evaluation.items() >= (expected | {"model_name": "openai:scripted", "agent_id": "shop"}).items()
    assert evaluation["criteria_results"][0]["evidence"] == [{"message": 1, "quote": CRITICAL}]
    assert evaluation["data_results"][0]["value"] == 5521
    assert "The agent: Shop" in judge.requests[0].json["messages"][0]["content"]


@pytest.mark.parametrize(
    ("config", "conversation", "code"),
    [
        ({}, chat(system=True), "system"),
        ({}, chat(answer=" ", question=""), "empty"),
        ({"enabled": False}, broken_tool(), "disabled"),
        ({"frequency": "manual"}, chat(), "manual_only"),
    ],
)
def test_a_skipped_conversation_is_listed_with_its_reason(shop, judge, work, config, conversation, code):
    shop.configure(**config)
    shop.send(conversation)
    work()
    assert (
        shop.evaluation().items()
        >= {"status": "skipped", "error_code": code, "grade": None, "criteria_results": []}.items()
    )
    assert judge.requests == []


def test_an_active_conversation_waits_until_it_completes(shop, work):
    shop.send(chat(status="active"))
    shop.append("c-1", "Still here", status="active")
    work()
    assert (shop.conversation()["state"], shop.evaluations()) == ("active", [])
    shop.api.post("/agents/shop/conversations/c-1/messages", {"status": "completed"})
    work()
    assert shop.evaluation()["grade"] == "pass"


def test_a_new_result_replaces_the_old_which_stays_until_then(shop, work):
    shop.send(chat(answer="TAG:t1"))
    work()
    first = shop.evaluation()
    shop.append("c-1", CRITICAL)
    outdated = first | {"outdated": True}
    assert (shop.evaluation(), shop.conversation()["state"]) == (outdated, "queued")
    work()
    assert shop.evaluation()["grade"] == "needs_attention"
    assert shop.metrics() == {
        "days": 30,
        "grades": {"pass": 0, "needs_review": 0, "needs_attention": 1},
        "tags": {"refund": 1},
    }
    assert shop.api.get(f"/agents/shop/evaluations/{first['evaluation_id']}").json()["evaluation"] == outdated


def test_new_messages_supersede_a_queued_run(shop, judge, work):
    shop.send(chat())
    shop.append("c-1", "One")
    shop.append("c-1", "Two")
    work()
    assert ["Two" in question(request) for request in judge.requests] == [True]


def test_a_slow_older_run_never_overwrites_a_newer_one(shop):
    shop.send(chat())
    (older,) = prepare_waiting()
    assert shop.evaluation()["status"] == "in_progress"
    shop.append("c-1", "More")
    pipeline.record([finished(*prepare_waiting(), "newer")])
    pipeline.record([finished(older, "older")])
    assert (shop.evaluation()["summary"], shop.metrics()["grades"]["pass"]) == ("newer", 1)


def test_a_run_that_is_done_twice_is_recorded_and_charged_once(shop):
    shop.send(chat())
    (presumed_dead,) = prepare_waiting()
    (successor,) = pipeline.prepare([presumed_dead.run.pk])
    for attempt, summary in [(successor, "right"), (presumed_dead, "late"), (successor, "repeated")]:
        pipeline.record([finished(attempt, summary)])
    assert (shop.evaluation()["summary"], credits.spent()) == ("right", 1)
    assert pipeline.prepare([successor.run.pk]) == [None]
    assert shop.evaluation()["summary"] == "right"


def test_a_conversation_erased_while_the_judge_reads_it_stays_erased(shop):
    shop.send(chat())
    (attempt,) = prepare_waiting()
    shop.api.send("DELETE", "/agents/shop/conversations/c-1")
    pipeline.record([finished(attempt, "too late")])
    assert (shop.evaluations(), credits.spent()) == ([], 0)


def test_a_debounced_agent_waits_a_minute_from_the_last_completion(clock, shop, judge, work):
    shop.configure(frequency="debounced")
    shop.send(chat())
    clock.shift(59)
    shop.append("c-1", "More")
    clock.shift(59)
    work()
    assert judge.requests == []
    shop.run("c-1")
    work()
    assert len(judge.requests) == 1


def test_switching_off_stops_waiting_runs_but_not_requested_ones(shop, work):
    shop.send(chat("unasked"), chat("asked"))
    shop.configure(enabled=False)
    shop.run("asked")
    work()
    assert (shop.evaluation("unasked")["error_code"], shop.evaluation("asked")["grade"]) == (
        "disabled",
        "pass",
    )


def test_an_evaluation_keeps_the_rubric_that_judged_it(shop, work):
    shop.send(chat(answer=WARNING))
    work()
    before = shop.evaluation()
    assert shop.configure(criteria=[])["version"] == before["rubric_version"] + 1
    assert shop.evaluation() == before


def test_a_retry_waits_as_long_as_the_judge_asks(shop, judge, work):
    judge.first(http_error(429, headers={"Retry-After": "120"}))
    shop.send(chat())
    work()
    assert shop.evaluation()["status"] == "queued"
    assert [seconds > 90 for *_, seconds in work.delayed()] == [True]
    work(waiting=1)
    assert (shop.evaluation()["grade"], shop.evaluation()["error_message"]) == ("pass", None)


@pytest.mark.parametrize(
    ("fault", "code"),
    [(http_error(500), "judge_unavailable"), (completion("{", "length"), "judge_invalid_reply")],
)
def test_a_failing_judge_gives_no_grade_unless_a_tool_failed_and_costs_nothing(
    shop, judge, work, fault, code
):
    judge.script = lambda _: fault
    shop.send(chat("plain"), broken_tool("tool"))
    work(waiting=6)
    assert shop.evaluation("plain").items() >= {"status": "failed", "grade": None, "error_code": code}.items()
    critical = {"status": "completed", "grade": "needs_attention", "grade_step": 1, "criteria_results": []}
    assert shop.evaluation("tool").items() >= (critical | {"error_code": code}).items()
    assert credits.spent() == 0


def test_a_failed_second_run_leaves_the_first_result(shop, judge, work):
    shop.send(chat(answer=WARNING))
    work()
    judge.script = lambda _: http_error(401)
    shop.run("c-1")
    work()
    assert (shop.evaluation()["grade"], shop.conversation()["state"]) == ("needs_review", "failed")


def test_a_wrong_key_is_tried_and_logged_once_and_shown_on_the_dashboard(
    shop, judge, configure, work, admin, caplog
):
    configure(judge="openai:one-at-a-time", judge_concurrency="1")
    judge.script = lambda _: http_error(401, "This key was never issued")
    shop.send(*(chat(str(n)) for n in range(20)))
    work(waiting=5)
    assert (len(judge.requests), caplog.text.count("set up wrongly")) == (1, 1)
    assert len(shop.evaluations(status="failed")) == 20
    assert "This key was never issued" in admin.get("/evaluations").text


def test_an_exempt_tool_may_fail(shop, work):
    shop.configure(exempt_tools=["search"])
    shop.send(broken_tool("exempt", "search"), broken_tool("other"))
    work()
    assert [shop.evaluation(id)["grade_step"] for id in ("exempt", "other")] == [6, 1]


def test_a_run_without_the_judge_does_not_replace_a_whole_result_for_the_same_messages(shop, judge, work):
    shop.send(broken_tool())
    work()
    whole = shop.evaluation()
    judge.script = lambda _: http_error(401)
    shop.run("c-1")
    work()
    assert shop.evaluation() == whole


def test_an_outage_heals_with_no_one_pressing_retry(shop, judge, slack, work):
    judge.script = lambda _: http_error(503)
    shop.send(chat(answer=CRITICAL))
    work(waiting=6)
    assert shop.evaluation()["status"] == "failed"
    judge.script = follow_directions
    work(waiting=1)
    assert (shop.evaluation()["grade"], len(slack.messages), work.delayed()) == ("needs_attention", 1, [])


def test_the_first_answer_after_an_outage_brings_back_a_failed_backfill(shop, judge, work):
    shop.send(chat("a"), chat("b"), query="?hold=true")
    judge.script = lambda _: http_error(503)
    shop.run("a", "b")
    work(waiting=6)
    assert len(shop.evaluations(status="failed")) == 2
    judge.script = follow_directions
    shop.send(chat("next"))
    work()
    assert ([e["grade"] for e in shop.evaluations()], credits.spent()) == (["pass"] * 3, 3)


def test_a_backfill_that_is_cancelled_during_an_outage_does_not_come_back(shop, judge, work):
    shop.send(chat("a"), chat("b"), chat("keeps-it-open", "Wait"), query="?hold=true")
    judge.script = lambda r: http_error(503, headers={"Retry-After": "9"} if "Wait" in question(r) else {})
    batches.start(batch := batches.draft(Filter()))
    work(waiting=8)
    batches.cancel(batch)
    judge.script = follow_directions
    work(waiting=3)
    assert (len(shop.evaluations(status="failed")), credits.spent(), work.delayed()) == (2, 0, [])


def test_a_judge_that_answers_now_and_then_does_not_use_up_the_last_round(shop, judge, work, monkeypatch):
    monkeypatch.setattr("afterword.server.grading.evaluations.pipeline.OUTAGE_ROUNDS", 2)
    judge.script = lambda r: http_error(503) if "Unlucky" in question(r) else follow_directions(r)
    shop.send(chat(answer="Unlucky"))
    work(waiting=6)
    for id in ("a", "b", "c"):
        shop.send(chat(id))
        work()
    judge.script = follow_directions
    work(waiting=1)
    assert shop.evaluation()["grade"] == "pass"


def test_a_judge_that_never_returns_is_given_up(shop, judge, work, monkeypatch):
    monkeypatch.setattr("afterword.server.grading.evaluations.pipeline.OUTAGE_ROUNDS", 1)
    judge.script = lambda _: http_error(503)
    shop.send(chat())
    work(waiting=30)
    assert (len(judge.requests), work.delayed()) == (8, [])
