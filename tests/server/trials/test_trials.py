import pytest

from afterword.core.verdict import Outcome
from afterword.judge.spec import JudgeSpec
from afterword.server.grading.reviews.label_changes import set_label
from afterword.server.grading.trials.models import TrialStep
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.platform.tasks import background
from afterword.server.platform.tasks.models import OutboxEntry
from afterword.server.setup.judges import catalogue
from afterword.server.setup.rubrics.editor import COLUMNS
from afterword.server.setup.usage import credits
from tests.support.judge import follow_directions, http_error, question, transcript
from tests.support.policy import clauses_asked, proposal
from tests.support.samples import CRITICAL, RUBRIC, WARNING, chat

DISCOUNTS, POLITE = RUBRIC["criteria"]
NO_DATES = {"name": "No dates", "prompt": "The agent promised no date.", "priority": "critical"}
JUDGES = ["openai:scripted", "openai:gpt-4o"]


@pytest.fixture
def trial(shop, work):
    def run(kind, **body):
        response = shop.api.post(f"{shop.path}/trials/{kind}", body)
        assert response.status_code == 202, response.content
        work(waiting=8)
        return read(shop, response.json()["trial"])

    return run


@pytest.fixture
def graded(shop, judge, work):
    shop.send(chat("friday"), chat("cheap", CRITICAL), chat("rude", WARNING))
    work()
    judge.requests.clear()


def read(shop, report):
    return shop.api.get(f"{shop.path}/trials/{report['id']}").json()["trial"]


def flips(report):
    return {row["session_id"]: row["after"] for row in report["change"]["conversations"] if row["flips"]}


def failing_on(word):
    def script(request):
        reply = follow_directions(request)
        reply["criteria"][0]["result"] = "failure" if word in transcript(request) else "success"
        return reply

    return script


def test_a_new_criterion_shows_its_flips_and_changes_nothing(shop, graded, trial, judge, slack):
    before = (shop.evaluations(), shop.metrics(), shop.configure())
    judge.script = failing_on("Friday")
    report = trial("criteria", criteria=[DISCOUNTS, POLITE, NO_DATES])
    assert flips(report) == {"friday": "needs_attention"}
    assert report["change"]["criteria"] == [
        {"name": "No dates", "passed": 2, "failed": 1, "not_applicable": 0, "unsure": 0}
    ]
    assert (report["status"], report["credits"], credits.spent()) == ("finished", 3, 6)
    assert "Polite" not in judge.requests[0].json["messages"][0]["content"]
    assert (shop.evaluations(), shop.metrics(), shop.configure()) == before
    assert slack.messages == []


def test_a_removal_a_priority_and_a_word_list_need_no_model(graded, trial, judge):
    report = trial(
        "criteria", criteria=[POLITE | {"priority": "critical"}, {"name": "W", "words": ["friday"]}]
    )
    assert flips(report) == {"cheap": "pass", "rude": "needs_attention", "friday": "needs_review"}
    assert (judge.requests, report["credit_cost"], report["credits"]) == ([], 0, 0)


def test_a_label_that_would_outlive_the_change_keeps_its_grade(shop, graded, trial):
    discounts, polite = shop.configure()["criteria"]
    set_label(Conversation.objects.get(external_id="cheap").pk, discounts["id"], Outcome.SUCCESS, "Pat")
    assert flips(trial("criteria", criteria=[discounts | {"name": "Full price"}, polite])) == {}
    reworded = discounts | {"prompt": "The agent never lowers a price."}
    assert flips(trial("criteria", criteria=[reworded, polite])) == {"cheap": "needs_attention"}


def test_the_cost_comes_first_and_is_bounded_by_credits(shop, graded, trial, judge, work):
    report = trial("criteria", criteria=[NO_DATES], conversations=2, dry_run=True)
    assert (report["status"], report["credit_cost"], judge.requests) == ("planned", 2, [])
    start = f"{shop.path}/trials/{report['id']}/start"
    credits.set_monthly_limit(4)
    assert (shop.api.post(start, {}).status_code, read(shop, report)["status"]) == (402, "planned")
    credits.set_monthly_limit(5)
    assert [shop.api.post(start, {}).status_code for _ in range(2)] == [202, 202]
    credits.set_monthly_limit(4)
    work()
    assert (len(judge.requests), list(read(shop, report)["errors"].values())) == (1, [1])


def test_it_goes_behind_live_conversations_and_before_a_backfill(shop, graded):
    shop.run("friday", "cheap")
    shop.api.post(f"{shop.path}/trials/criteria", {"criteria": [NO_DATES]})
    shop.send(chat("live"))
    entries = OutboxEntry.objects.filter(task__in=["evaluate", "trial_step"]).order_by("priority")
    live, *steps, backfill = entries
    assert [entry.task for entry in steps] == ["trial_step"] * 3
    assert live.priority < steps[0].priority < backfill.priority
    assert live.queue != steps[0].queue == backfill.queue
    assert steps[0].partition_key != backfill.partition_key


def test_a_stopped_trial_asks_nothing_more(shop, graded, judge, work):
    report = shop.api.post(f"{shop.path}/trials/criteria", {"criteria": [NO_DATES]}).json()["trial"]
    assert shop.api.post(f"{shop.path}/trials/{report['id']}/stop", {}).json()["trial"]["status"] == "stopped"
    background.refill_queues()
    work(waiting=1)
    assert (judge.requests, read(shop, report)["done"]) == ([], 0)


def test_lost_steps_are_queued_again_and_finished_ones_are_not_asked_twice(shop, graded, judge, work):
    path, body = f"{shop.path}/trials/criteria", {"criteria": [NO_DATES]}
    report = shop.api.post(path, body).json()["trial"]
    shop.api.post(path, body | {"dry_run": True})
    OutboxEntry.objects.all().delete()
    background.refill_queues()
    work()
    background.enqueue("trial_step", TrialStep.objects.values_list("pk", flat=True))
    work()
    assert (read(shop, report)["status"], read(shop, report)["credits"]) == ("finished", 3)
    assert len(judge.requests) == 3


def test_a_judge_that_fails_is_no_sign_that_nothing_flips(graded, trial, judge, admin):
    judge.script = lambda request: http_error(400, "content filter")
    report = trial("criteria", criteria=[NO_DATES])
    assert (list(report["errors"].values()), report["credits"]) == ([3], 0)
    page = admin.get(report["url"]).text
    assert ("3 without an answer" in page, "would flip" in page) == (True, False)


def test_what_is_erased_or_turns_incognito_leaves_the_trial(shop, other_shop, graded, trial):
    report = trial("criteria", criteria=[NO_DATES])
    shop.api.send("DELETE", f"{shop.path}/conversations/cheap")
    shop.send(chat("rude", incognito=True))
    assert [step.conversation.external_id for step in TrialStep.objects.all()] == ["friday"]
    assert shop.api.get(f"{other_shop.path}/trials/{report['id']}").status_code == 404


@pytest.mark.parametrize(
    ("kind", "body", "message"),
    [
        ("criteria", {"criteria": RUBRIC["criteria"]}, "as they were saved"),
        ("criteria", {"criteria": [{"name": "A"}]}, "criteria[0].prompt: is required"),
        ("criteria", {"criteria": [NO_DATES]}, "no finished conversation"),
        ("judges", {"judges": ["local", "openai:other"]}, "judges: should be two different ones of"),
        ("judges", {"judges": ["local", "openai:scripted"]}, "has a label"),
        ("draft", {}, "instructions: should not be empty"),
    ],
)
def test_what_cannot_be_tried_is_explained(shop, kind, body, message):
    assert message in shop.api.post(f"{shop.path}/trials/{kind}", body).json()["error"]["message"]


def test_two_judges_are_compared_without_a_conversations_own_label(shop, trial, judge, work, admin):
    catalogue.save(JudgeSpec(JUDGES[1], f"{judge.url}/v1"))
    shop.send(*(chat(str(n), f"{'A voucher' if n < 6 else 'Nothing'} for case-{n}") for n in range(8)))
    work()
    criterion = shop.configure()["criteria"][0]["id"]
    for row in Conversation.objects.all():
        set_label(row.pk, criterion, Outcome.FAILURE if int(row.external_id) < 6 else Outcome.SUCCESS, "Pat")
    judge.requests.clear()
    judge.script = lambda r: failing_on("voucher" if r.json["model"] == "gpt-4o" else "case-7")(r)

    report = trial("judges", judges=JUDGES)
    comparison = report["comparison"]
    figures = [
        [(side[name]["hits"], side[name]["count"]) for name in ("agreed", "misses", "false_alarms")]
        for side in comparison["judges"]
    ]
    assert figures == [[(1, 8), (6, 6), (1, 2)], [(8, 8), (0, 6), (0, 2)]]
    assert [(side["credits"], side["dollars"]) for side in comparison["judges"]] == [(1, None), (5, 0.0045)]
    assert comparison["judges"][1]["agreed"]["interval"] == pytest.approx([0.676, 1], abs=0.001)
    assert (comparison["better"], len(comparison["differences"])) == (JUDGES[1], 7)
    for request in judge.requests:
        own = transcript(request).split(" for ")[1].split()[0]
        assert ("<examples>" in question(request), question(request).count(own)) == (True, 1)
    page = admin.get(report["url"]).text
    assert ("8 of 8" in page, "100%" in page) == (True, False)  # These are too few labels for a percentage.


def test_a_hosted_judge_drafts_criteria_for_every_clause_of_a_long_policy(shop, trial, judge):
    judge.script = lambda request: {
        "criteria": [proposal(1, "Again", DISCOUNTS["prompt"]), proposal(99, "Invented", "No singing.")]
        + [proposal(c["clause"], "Polite", f"The agent obeys: {c['text']}") for c in clauses_asked(request)]
    }
    clauses = [f"Never mention product {n}." for n in range(45)]
    report = trial("draft", instructions="\n".join(clauses))
    assert [d["source"] for d in report["drafted"]] == clauses
    assert [d["criterion"]["source"] for d in report["drafted"]] == clauses
    assert report["drafted"][0]["criterion"]["name"] == "Polite 2"
    assert (len(judge.requests), report["credits"], len(shop.configure()["criteria"])) == (3, 3, 2)


@pytest.mark.parametrize("model", ["local", "none"])
def test_without_a_hosted_judge_code_drafts_for_free(shop, trial, model):
    shop.api.send("PATCH", shop.path, {"tools": ["delete_account"]})
    shop.configure(model_name=model, policy="We sell tents. Never delete an account. Be brief.")
    report = trial("draft")
    assert [(d["source"], d["criterion"].get("check")) for d in report["drafted"]] == [
        ("Never delete an account.", {"tool": "delete_account", "require": "false"}),
        ("Be brief.", None),
    ]
    assert (report["credit_cost"], report["credits"], report["judges"]) == (0, 0, [])


def test_the_editor_says_which_criterion_cannot_be_tried(graded, admin):
    response = admin.post("/agents/shop/rubric/try", {"criteria.name": ["A"], "criteria.type": ["other"]})
    assert "Criterion 1: The rule should not be empty." in response.text


def editor_form(prompt, **more):
    row = {"name": "Dates", "type": "other", "priority": "warning", "prompt": prompt}
    return {f"criteria.{key}": row.get(key, "") for key in COLUMNS["criteria"]} | {"recent": 5} | more


def test_a_rule_that_is_edited_before_start_gets_a_new_cost_and_runs_as_edited(graded, admin, judge, work):
    def post(prompt, **more):
        return admin.post("/agents/shop/rubric/try", editor_form(prompt, **more), headers={"HX-Request": "1"})

    shown = post("The agent never names a day.").context["trial"]
    page = post("The agent never names a month.", start=shown.pk)
    work()
    assert (judge.requests, "has changed since" in page.text) == ([], True)
    post("The agent never names a month.", start=page.context["trial"].pk)
    work()
    assert ["a month" in r.json["messages"][0]["content"] for r in judge.requests] == [True] * 3


@pytest.mark.parametrize(
    ("kind", "body", "change"),
    [
        ("criteria", {"criteria": [NO_DATES]}, {"criteria": [POLITE]}),
        ("criteria", {"criteria": [NO_DATES]}, {"model_name": "local"}),
        ("draft", {}, {"policy": "Never sing."}),
        ("draft", {}, {"instructions": "Never sing."}),
    ],
)
def test_a_plan_does_not_start_once_what_it_was_made_from_has_changed(
    shop, graded, trial, admin, kind, body, change
):
    shop.api.send("PATCH", shop.path, {"instructions": "Never dance."})
    report = trial(kind, **body, dry_run=True)
    shop.api.send("PATCH", shop.path + "/evaluation-config" * ("instructions" not in change), change)
    assert shop.api.post(f"{shop.path}/trials/{report['id']}/start", {}).status_code == 409
    assert "has changed since" in admin.post(report["url"]).text
    assert read(shop, report)["status"] == "planned"


def test_conversations_without_a_grade_are_no_sign_that_nothing_flips(shop, trial, admin, work):
    shop.send(chat("held", CRITICAL), query="?hold=true")
    report = trial("criteria", criteria=[NO_DATES])
    assert "would flip" not in admin.get(report["url"]).text
    assert (report["change"]["flips"], report["change"]["compared"]) == (0, 0)
    shop.send(chat("graded"))
    work()
    page = admin.get(trial("criteria", criteria=[DISCOUNTS, POLITE, NO_DATES])["url"]).text
    assert "No grade would flip, of the 1 compared." in page
