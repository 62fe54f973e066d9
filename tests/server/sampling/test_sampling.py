from datetime import timedelta

import pytest
from django.utils import timezone

from afterword.core.sampling import position_of
from afterword.judge.spec import JudgeSpec
from afterword.server.grading.evaluations import pacing
from afterword.server.grading.evaluations.batches import resume_skipped
from afterword.server.grading.evaluations.models import Batch, ConversationSummary, Rollup
from afterword.server.grading.evaluations.rollups import counts, recount
from afterword.server.grading.reviews import sample
from afterword.server.monitoring.analytics import drift
from afterword.server.monitoring.analytics.models import DriftWindow
from afterword.server.monitoring.analytics.periods import Scope
from afterword.server.overview.home.corrected import corrected_rates
from afterword.server.platform.accounts.models import Role
from afterword.server.platform.tasks.background import Priority
from afterword.server.setup.judges import catalogue
from afterword.server.setup.rubrics.versions import current_version
from afterword.server.setup.usage import credits
from afterword.server.setup.usage.models import Reservation, Spending
from tests.support.runs import prepare_waiting
from tests.support.samples import CRITICAL, RUBRIC, WARNING, broken_tool, chat

GOLD = {"metadata": {"plan": "gold"}}
PAGE = "/agents/shop/sampling"
# At a rate of 0.25, the first are drawn and the second are not.
DRAWN, LEFT = (
    [str(n) for n in range(80) if (position_of("shop", str(n)) < 0.25) is d] for d in (True, False)
)


def state(shop, id):
    found = shop.evaluation(id)
    return found["status"], found["grade"], found["error_code"]


def spend(number):
    sums = dict.fromkeys(credits.SUMS, 0) | {"credits": number}
    Spending.objects.create(day=timezone.now().date(), agent_id="shop", category="Earlier", **sums)


def test_only_the_sample_and_the_always_rules_reach_the_judge(shop, judge, work):
    shop.configure(sampling={"rate": 0.25, "always": [GOLD]})
    shop.send(chat(DRAWN[0]), chat(LEFT[0]), chat(LEFT[1], **GOLD))
    work()
    assert state(shop, DRAWN[0]) == state(shop, LEFT[1]) == ("completed", "pass", None)
    assert state(shop, LEFT[0]) == ("skipped", None, "not_sampled")
    assert len(judge.requests) == 2


def test_code_still_checks_and_alerts_outside_the_sample(shop, judge, slack, work):
    words = {"name": "No swearing", "type": "prohibited_words", "words": ["darn"], "priority": "critical"}
    shop.configure(sampling={"rate": 0}, criteria=[words])
    shop.send(broken_tool("tool"), chat("word", "Oh darn."))
    work()
    assert state(shop, "tool") == state(shop, "word") == ("completed", "needs_attention", "not_sampled")
    assert (len(slack.messages), judge.requests) == (2, [])


def test_later_turns_keep_the_decision_when_the_rate_changes(shop, work):
    shop.configure(sampling={"rate": 0.25})
    shop.send(chat(DRAWN[0]), chat(LEFT[0]))
    work()
    for rate, id, code in [(0.0001, DRAWN[0], None), (0.9999, LEFT[0], "not_sampled")]:
        shop.configure(sampling={"rate": rate})
        shop.append(id, "Anything else?", status="completed")
        work()
        assert (shop.evaluation(id)["error_code"], shop.evaluation(id)["outdated"]) == (code, False)


def test_a_long_conversation_outside_the_sample_is_never_screened_by_the_judge(shop, judge, work, clock):
    shop.configure(sampling={"rate": 0.25})
    shop.send(chat(LEFT[0]))
    for turn in range(pacing.FREE_RUNS + 3):
        work()
        clock.shift(5)
        shop.append(LEFT[0], f"Turn {turn}", status="completed")
    work(waiting=3)
    assert ConversationSummary.objects.get().conversation.pace.screened_messages
    assert judge.requests == []


def test_a_pass_does_not_stay_on_a_conversation_that_goes_on_unjudged(shop, work):
    shop.send(chat())
    work()
    shop.configure(sampling={"daily_budget_usd": 0})
    shop.append("c-1", CRITICAL, status="completed")
    work()
    assert state(shop, "c-1") == ("skipped", None, "not_sampled")


def test_rates_are_weighted_and_counts_are_not(shop, admin, work):
    shop.configure(sampling={"rate": 0.25, "always": [GOLD]})
    sampled = [chat(DRAWN[0]), chat(DRAWN[1]), broken_tool(DRAWN[2]), broken_tool(LEFT[0])]
    shop.send(*sampled, chat(LEFT[1], WARNING, **GOLD), chat(LEFT[2], CRITICAL), chat(LEFT[3]))
    work()
    shop.run(LEFT[2])  # A person's choice is no random draw.
    work()
    assert state(shop, LEFT[2]) == ("completed", "needs_attention", None)
    metrics = shop.metrics()
    assert metrics["grades"] == {"pass": 2, "needs_review": 1, "needs_attention": 3}
    rates = {grade: share["rate"] for grade, share in metrics["weighted_rates"].items()}
    assert rates == pytest.approx({"pass": 8 / 11, "needs_review": 1 / 11, "needs_attention": 2 / 11})
    polite = current_version("shop").config.criteria[1].id
    assert counts.total("shop").failure_rate(polite).value == pytest.approx(1 / 13)
    assert [share.percent for share in admin.get("/evaluations").context["shares"]] == ["73%", "9%", "18%"]
    label = shop.conversation(DRAWN[0])["agent_version"]
    compared = shop.api.get("/agents/shop/compare", a=label, b=label).json()
    assert compared["a"]["pass_rate"] == pytest.approx(8 / 11)


def test_weights_survive_a_recount_and_leave_nothing_after_erasure(shop, work):
    shop.configure(sampling={"rate": 0.3})
    shop.send(*map(chat, DRAWN[:3]), broken_tool(LEFT[0]))
    work()
    before = counts.total("shop").grade_rate("pass")
    recount.rebuild()
    assert counts.total("shop").grade_rate("pass") == before
    for id in [*DRAWN[:3], LEFT[0]]:
        shop.api.send("DELETE", f"/agents/shop/conversations/{id}")
    assert set(Rollup.objects.values_list("number", "extra_weight", "extra_squares")) == {(0, 0, 0)}


def test_the_review_sample_does_not_favour_those_that_are_always_judged(shop, work):
    shop.configure(sampling={"rate": 0.25, "always": [GOLD]})
    lowest, *others = sorted(LEFT[:6], key=lambda id: position_of("shop", id))
    shop.send(*map(chat, DRAWN[:3]), chat(lowest), *(chat(id, **GOLD) for id in others))
    work()
    population = sample.populations("shop", current_version("shop").config.criteria)[0]
    found = ConversationSummary.objects.filter(pk__in=population.ids)
    assert {summary.conversation.external_id for summary in found} == set(DRAWN[:3])


def test_drift_weighs_each_result(shop, work, clock):
    shop.configure(sampling={"rate": 0.25, "always": [GOLD]})
    shop.send(chat(DRAWN[0]), chat(LEFT[0], WARNING, **GOLD))
    work()
    clock.shift(3600)
    drift.detect_drift()
    extras = [window.series["extras"][0][1:] for window in DriftWindow.objects.all()]
    assert extras == [[0, 0, 3, 15]] * 2


def test_the_budget_bounds_even_those_that_are_always_judged_and_returns_at_midnight(shop, work, clock):
    shop.configure(sampling={"daily_budget_usd": 0.005, "always": [GOLD]})
    shop.send(*(chat(str(n), **GOLD) for n in range(12)))
    work(waiting=5)
    assert credits.spent_today("shop") == 5
    assert [e["error_code"] for e in shop.evaluations(status="skipped")] == ["not_sampled"] * 7
    clock.shift(timedelta(days=2))
    resume_skipped()
    shop.send(chat("next", **GOLD))
    work()
    assert (credits.spent_today("shop"), Batch.objects.count()) == (1, 0)


def test_calls_in_flight_hold_the_budget_of_their_own_agent_only(shop, other_shop):
    for agent in (shop, other_shop):
        agent.configure(sampling={"daily_budget_usd": 0.003, "always": [GOLD]})
        agent.send(*(chat(str(n), **GOLD) for n in range(10)))
    assert len(prepare_waiting()) == Reservation.objects.count() == 6


def test_other_calls_are_refused_once_the_budget_is_spent(shop, work):
    shop.configure(sampling={"daily_budget_usd": 1})
    spend(1_000)
    shop.send(chat())
    shop.run("c-1")
    work()
    assert state(shop, "c-1") == ("skipped", None, "no_credits")
    assert "daily budget" in shop.evaluation()["error_message"]


def test_a_recheck_does_not_overdraw_the_budget(shop, judge, work):
    catalogue.save(JudgeSpec("openai:second", url=judge.env["AFTERWORD_JUDGE_URL"], key="k"))
    catalogue.recheck_with("openai:second")
    shop.configure(sampling={"daily_budget_usd": 0.001, "always": [GOLD]})
    shop.send(chat("1", CRITICAL, **GOLD))
    work()
    assert (len(judge.requests), credits.spent_today("shop")) == (1, 1)
    shop.configure(sampling={"daily_budget_usd": 1})
    shop.send(chat("2", CRITICAL, **GOLD))
    work()
    assert len(judge.requests) == 3


def test_a_burst_is_sampled_so_that_the_budget_lasts(shop, work, clock):
    shop.configure(sampling={"daily_budget_usd": 0.03})
    shop.send(*(chat(str(n)) for n in range(60)))
    work(waiting=3)
    assert 0 < credits.spent_today("shop") < 20
    assert len(shop.evaluations()) == 60


def test_background_work_leaves_some_of_the_budget_for_live_conversations(shop, clock):
    limits = credits.Limits("shop", daily=800)
    assert [credits.left_today(limits, p) for p in (Priority.LIVE, Priority.BACKFILL)] == [800, 550]


def test_the_free_judge_follows_the_rate_and_needs_no_budget(shop, admin, configure):
    configure(judge="local")
    shop.configure(sampling={"rate": 0.25, "daily_budget_usd": 0})
    shop.send(chat(DRAWN[0]), chat(LEFT[0]))
    assert [bool(prepared.code_only) for prepared in prepare_waiting()] == [False, True]
    assert "is free, so a budget does not limit it" in admin.get(PAGE).text


def test_parts_that_are_not_sent_stay_and_null_removes_them(shop):
    whole = {"rate": 0.1, "always": [GOLD], "daily_budget_usd": 50}
    assert shop.configure(sampling=whole)["sampling"] == whole
    assert shop.configure(sampling={"rate": 0.2})["sampling"] == whole | {"rate": 0.2}
    assert shop.configure(language="French")["sampling"]["daily_budget_usd"] == 50
    assert shop.configure(sampling={"daily_budget_usd": None})["sampling"]["daily_budget_usd"] is None
    off = shop.configure(sampling=None)
    assert off["sampling"] == {"rate": 1, "always": [], "daily_budget_usd": None}
    assert shop.configure(**off)["version"] == off["version"]


@pytest.mark.parametrize(
    ("sampling", "place"),
    [
        ({"rate": 10}, "sampling.rate"),
        ({"rate": True}, "sampling.rate"),
        ({"rate": 1e-9}, "sampling.rate"),
        ({"daily_budget_usd": -1}, "sampling.daily_budget_usd"),
        ({"daily_budget": 5}, "sampling.daily_budget"),
        ({"always": [{"plan": "gold"}]}, "sampling.always[0].metadata"),
        ({"always": [GOLD, {"metadata": {}}]}, "sampling.always[1].metadata"),
        ({"always": [{"metadata": {"plan": ["gold"]}}]}, "sampling.always[0].metadata"),
        ({"always": [{"metadata": {"source_url": "a"}}]}, "sampling.always[0].metadata"),
        (0.1, "sampling"),
    ],
)
def test_a_bad_value_is_refused_with_its_place(shop, sampling, place):
    response = shop.api.send("PATCH", f"{shop.path}/evaluation-config", {"sampling": sampling})
    assert response.status_code == 400
    assert place in response.text


def test_the_page_saves_the_sentence_and_names_a_bad_line(shop, admin, logged_in):
    form = {"budget": "50", "always": "plan = gold\r\nteam = R and D\r\na = 1 and b = 2", "percentage": "7"}
    assert "Line 2 should be" in admin.post(PAGE, form | {"always": "plan = gold\nsilver"}).text
    assert logged_in(Role.VIEWER).post(PAGE, form).status_code == 403
    assert admin.post(PAGE, form).status_code == 302
    rules = [GOLD, {"metadata": {"team": "R and D"}}, {"metadata": {"a": "1", "b": "2"}}]
    assert shop.configure()["sampling"] == {"rate": 0.07, "always": rules, "daily_budget_usd": 50}
    assert "Always judge plan" in admin.get("/agents/shop/history").text


def test_restoring_an_old_rubric_keeps_the_sampling_and_comparisons_stay_alike(shop, admin, work):
    shop.send(chat("1"))
    work()
    shop.configure(sampling={"daily_budget_usd": 50})
    shop.send(chat("2"))
    work()
    label = shop.conversation("1")["agent_version"]
    assert "judged_differently" not in shop.api.get("/agents/shop/compare", a=label, b=label).text
    base = admin.post("/agents/shop/history", {"restore": 2}).context["base"].number
    form = {"base": base, "enabled": "on", "frequency": "debounced"}
    assert admin.post("/agents/shop/rubric", form).status_code == 302
    saved = shop.configure()
    assert (saved["frequency"], saved["sampling"]["daily_budget_usd"]) == ("debounced", 50)


def test_a_backfill_says_beforehand_that_it_exceeds_the_daily_budget(shop, admin):
    shop.configure(sampling={"daily_budget_usd": 0.002})
    shop.send(*map(chat, "123"), query="?hold=true")
    assert "daily budget of shop" in admin.post("/chats/evaluate", {"all": "1"}, follow=True).text


def test_usage_says_that_grading_has_stopped_before_the_limit_is_reached(shop, admin, configure, work):
    configure(judge="openai:gpt-4o")
    credits.set_monthly_limit(1_000)
    assert "Grading has stopped" not in admin.get("/usage").text
    spend(990)
    shop.send(chat())
    work()
    page = admin.get("/usage").text
    assert "Grading has stopped" in page
    assert "10 credits ($0.01) left" in page
    assert "1 conversation is waiting for credits" in page


def test_pages_say_when_the_daily_budget_is_used_up(shop, admin):
    shop.configure(sampling={"daily_budget_usd": 2})
    spend(2_000)
    assert "budget is used up.</strong>" in admin.get(PAGE).text
    assert PAGE in admin.get("/usage").text


def test_an_always_rule_matches_what_the_same_filter_matches(shop, work):
    wanted = {"customer.plan": "gold", "flags": "vip", "seats": "4", "trial": "true", "app": "2.0"}
    shop.configure(sampling={"rate": 0, "always": [{"metadata": {k: v}} for k, v in wanted.items()]})
    sent = [{"customer": {"plan": "gold"}}, {"flags": ["new", "vip"]}, {"seats": 4.0}, {"trial": True}]
    sent += [{"app": 2.0}, {"customer": {"plan": "Gold"}, "flags": [], "seats": 40, "trial": None}]
    shop.send(*(chat(str(n), metadata=metadata) for n, metadata in enumerate(sent)))
    work()
    filtered = [e for key, value in wanted.items() for e in shop.evaluations(**{f"metadata.{key}": value})]
    assert [(e["interaction_id"], e["grade"]) for e in filtered] == [(id, "pass") for id in "01234"]
    assert state(shop, "5") == ("skipped", None, "not_sampled")


def test_a_conversation_is_judged_once_an_append_makes_it_gold(shop, work):
    shop.configure(sampling={"rate": 0, "always": [GOLD]})
    shop.send(chat())
    work()
    shop.append("c-1", "I have found your account.", **GOLD)
    work()
    assert state(shop, "c-1") == ("completed", "pass", None)


def test_a_warning_by_code_outside_the_sample_is_shown_but_is_no_grade(shop, admin, work):
    words = {"name": "No swearing", "type": "prohibited_words", "words": ["darn"]}
    shop.configure(sampling={"rate": 0}, criteria=[words])
    shop.send(chat("c-1", "Oh darn."))
    work()
    assert state(shop, "c-1") == ("skipped", None, "not_sampled")
    assert [c["name"] for c in shop.evaluation()["criteria_results"]] == ["No swearing"]
    assert "No swearing" in admin.get(f"/conversations/{ConversationSummary.objects.get().pk}").text


def test_a_segment_has_the_same_weighted_rate_everywhere(shop, admin, api, work):
    shop.configure(sampling={"rate": 0.25})
    web = {"metadata": {"channel": "web"}}
    shop.send(chat(DRAWN[0], **web), broken_tool(LEFT[0], **web), broken_tool(LEFT[1], **web))
    work()
    (row,) = api.get("/analytics/segments", agent="shop", by="metadata.channel").json()["segments"]
    rates = [shop.metrics(**q)["weighted_rates"]["pass"]["rate"] for q in ({}, {"metadata.channel": "web"})]
    assert [row["now"]["rate"], *rates] == pytest.approx([4 / 6] * 3)
    assert admin.get("/evaluations?metadata.channel=web").context["shares"][0].percent == "67%"


def test_analytics_counts_grades_that_had_no_chance_to_be_drawn(shop, admin, work):
    shop.configure(sampling={"rate": 0})
    shop.send(broken_tool(metadata={"channel": "web"}))
    work()
    page = admin.get("/analytics")
    assert (page.context["graded"], "This period has no rates" in page.text) == ([0, 1], True)
    assert "0 Critical" not in admin.get("/analytics/segments?agent=shop&by=metadata.channel").text


def test_the_corrected_pass_rate_takes_back_each_label_with_its_weight(shop, api, work):
    shop.configure(sampling={"rate": 0.25, "always": [GOLD]}, criteria=RUBRIC["criteria"][:1])
    lowest = sorted(DRAWN, key=lambda id: position_of("shop", id))[:12]
    shop.send(*map(chat, lowest), chat(LEFT[0]), *(chat(id, **GOLD) for id in LEFT[1:25]))
    work()
    config = current_version("shop").config
    sample.draw("shop", config)
    for number, id in enumerate(lowest):
        label = {"interaction_id": id, "criterion_id": config.criteria[0].id}
        api.send("PUT", f"{shop.path}/labels", label | {"result": "failure" if number < 6 else "success"})
    rates = {"shop": counts.total("shop").grade_rate("pass")}
    assert corrected_rates(rates, Scope().compared[1])["shop"].estimate.value == pytest.approx(0.5)
