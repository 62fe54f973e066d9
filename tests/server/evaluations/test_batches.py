import pytest

from afterword.server.grading.evaluations.models import Batch, ConversationSummary
from tests.support.judge import follow_directions, http_error, question, schema
from tests.support.samples import CRITICAL, broken_tool, chat


@pytest.fixture
def held(shop, monkeypatch):
    monkeypatch.setattr("afterword.server.grading.evaluations.batches.WINDOW", 3)
    shop.send(
        *(chat(f"old-{n}", f"Old {n}") for n in range(7)), chat("private", incognito=True), query="?hold=true"
    )


def test_the_cost_comes_first_and_then_a_whole_filter_is_evaluated(
    shop, other_shop, held, admin, judge, work
):
    other_shop.send(chat(), query="?hold=true")
    page = admin.post("/chats/evaluate?agent=shop", {"all": ""})["Location"]
    cost = admin.get(page).context["cost"]
    work()
    assert (cost.conversations, cost.credits, cost.ineligible, judge.requests) == (7, 7, 1, [])
    shop.send(chat("arrived-later"), query="?hold=true")
    admin.post(page)
    admin.post(page)
    work(waiting=9)
    assert (len(judge.requests), len(shop.evaluations(grade="pass"))) == (7, 7)
    assert "7 of 7 done" in admin.get(page).text
    assert Batch.objects.get().finished_at


def test_only_the_ticked_rows_are_evaluated(shop, held, admin, work):
    ticked = list(ConversationSummary.objects.order_by("pk").values_list("pk", flat=True)[2:6])
    admin.post(admin.post("/chats/evaluate", {"id": ticked})["Location"])
    work(waiting=9)
    assert sorted(e["interaction_id"] for e in shop.evaluations(grade="pass")) == [
        f"old-{n}" for n in range(2, 6)
    ]


def test_a_filter_that_cannot_be_read_selects_nothing(held, admin):
    page = admin.post("/chats/evaluate?grade=typo", {"all": ""})["Location"]
    assert admin.get(page).context["cost"].conversations == 0


def test_cancelling_leaves_conversations_as_they_stood(shop, held, admin, judge, work):
    before = shop.evaluations()
    page = admin.post("/chats/evaluate", {"all": ""})["Location"]
    admin.post(page)
    admin.post(page, {"cancel": ""})
    work(waiting=9)
    assert (shop.evaluations(), judge.requests) == (before, [])
    assert "Cancelled" in admin.get(page).text


def test_retry_on_the_dashboard_judges_what_the_judge_failed(shop, admin, judge, work):
    judge.script = lambda _: http_error(401)
    shop.send(chat("plain", CRITICAL), broken_tool("tool"))
    work()
    judge.script = follow_directions
    page = admin.get("/evaluations").text
    for state in ("failed", "graded"):
        address = f"/chats/evaluate?state={state}&reason=judge_unavailable"
        assert address.replace("&", "&amp;") in page
        admin.post(admin.post(address, {"all": ""})["Location"])
    work()
    assert [(e["error_code"], len(e["criteria_results"])) for e in shop.evaluations()] == [(None, 2)] * 2


def test_the_api_says_what_it_would_run_and_why_not_the_rest(shop, held, judge, work):
    shop.send(chat("talking", status="active"))
    ids = ("old-0", "old-1", "old-1", "private", "talking", "nope")
    planned = shop.run(*ids, dry_run=True).json()
    work()
    assert (planned["credit_cost"], [r["id"] for r in planned["results"]], judge.requests) == (
        2,
        [None, None],
        [],
    )
    assert [s["reason"] for s in planned["skipped"]] == ["incognito", "active", "not_found"]
    started, again = shop.run(*ids).json(), shop.run(*ids).json()
    work()
    assert started["results"] == again["results"]
    assert started["results"][0]["id"] == shop.evaluation("old-0")["evaluation_id"]
    assert sorted(question(request).count("Old 1") for request in judge.requests) == [0, 1]


def test_a_backfill_of_any_size_is_priced_and_then_started_once_with_one_digest(
    shop, other_shop, held, judge, slack, work
):
    shop.send(*(chat(f"old-{n}", CRITICAL) for n in range(7)), query="?hold=true")
    ids = [*(f"old-{n}" for n in range(7)), "private", "nope"]
    draft = shop.api.post("/agents/shop/backfills", {"session_ids": ids}).json()["backfill"]
    work()
    assert (draft["conversations"], draft["credit_cost"], judge.requests) == (7, 7, [])
    assert shop.api.post(f"/agents/other/backfills/{draft['id']}/start", {}).status_code == 404
    for _ in range(2):
        assert shop.api.post(f"/agents/shop/backfills/{draft['id']}/start", {}).status_code == 202
        work(waiting=9)
    # So many failures also start a reflection, which asks the judge other things.
    evaluations = [request for request in judge.requests if "outcome" in schema(request)["properties"]]
    assert (len(evaluations), len(slack.messages)) == (7, 1)
