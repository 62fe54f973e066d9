import re
from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from afterword.core.verdict import Outcome
from afterword.server.grading.evaluations.models import ConversationSummary, SavedView
from afterword.server.grading.evaluations.query import overview
from afterword.server.grading.reviews.label_changes import set_label
from afterword.server.platform.accounts.models import Role
from tests.support.results import evaluated, store
from tests.support.samples import CRITICAL, WARNING, chat


def ago(**time):
    return (datetime.now(UTC) - timedelta(**time)).isoformat()


def listed(client, path):
    pks = re.findall(r'id="row-(\d+)"', client.get(path).text)
    return [ConversationSummary.objects.get(pk=pk).conversation.external_id for pk in pks]


@pytest.fixture
def mixed(shop, other_shop, work):
    shop.send(
        chat("clean", "TAG:t2", completed_at=ago(minutes=1)),
        chat("rude", f"{WARNING} TAG:t1 ANGRY", completed_at=ago(minutes=2)),
        chat("discount", f"{CRITICAL} TAG:t1", completed_at=ago(days=10)),
        chat("private", incognito=True, completed_at=ago(days=40)),
        chat("talking", status="active"),
    )
    other_shop.send(chat("elsewhere", completed_at=ago(days=50)))
    work()


def test_the_api_filters(shop, mixed):
    for query, expected in [
        ({}, ["clean", "rude", "discount", "private"]),
        ({"grade": "needs_attention"}, ["discount"]),
        ({"status": "skipped"}, ["private"]),
        ({"tag": "refund"}, ["rude", "discount"]),
        ({"tag": "refund", "grade": "needs_review"}, ["rude"]),
        ({"created_after": "2001-01-01", "status": "completed"}, ["clean", "rude", "discount"]),
        ({"created_before": "2001-01-01T00:00:00Z"}, []),
    ]:
        assert [e["interaction_id"] for e in shop.evaluations(**query)] == expected[::-1], query


@pytest.mark.parametrize(
    "query", [{"grade": "great"}, {"page_size": 101}, {"cursor": "é"}, {"created_after": "soon"}]
)
def test_a_bad_query_names_its_parameter(shop, query):
    response = shop.api.get("/agents/shop/evaluations", **query)
    assert (response.status_code, response.json()["error"]["details"]["problems"][0]["place"]) == (
        400,
        *query,
    )


def test_metrics_go_by_when_the_conversation_ended(shop, mixed):
    assert shop.metrics(days=7)["tags"] == {"delivery": 1, "refund": 1}
    assert shop.metrics()["grades"] == {"pass": 1, "needs_review": 1, "needs_attention": 1}


def test_paging_gives_each_row_once_while_rows_arrive_and_are_evaluated_again(shop, work):
    moment = ago(hours=1)
    ids = [f"c-{n}" for n in range(7)]
    shop.send(*(chat(id, completed_at=moment) for id in ids))
    seen, query = [], {}
    while query is not None:
        page = shop.api.get("/agents/shop/evaluations", page_size=3, **query).json()
        seen += [evaluation["interaction_id"] for evaluation in page["evaluations"]]
        query = page["next_cursor"] and {"cursor": page["next_cursor"]}
        shop.send(chat(f"new-{len(seen)}"))
        shop.run(*ids)
        shop.append(ids[0], "It goes on")
        work()
    assert seen == ids[::-1]


def test_the_pages_filter_by_their_url(admin, mixed):
    for path, expected in [
        ("/evaluations", ["clean", "rude", "discount", "private", "elsewhere"]),
        ("/evaluations?agent=other", ["elsewhere"]),
        ("/evaluations?grade=needs_review", ["rude"]),
        ("/evaluations?period=7", ["clean", "rude"]),
        ("/evaluations?tag=refund&period=30", ["rude", "discount"]),
        ("/evaluations?sentiment=negative", ["rude"]),
        ("/evaluations?grade=nonsense", []),
        ("/evaluations?period=dates&first_day=9999-12-31&last_day=9999-12-31", []),
        ("/chats?state=active", ["talking"]),
        ("/chats?state=skipped&reason=incognito", ["private"]),
    ]:
        assert listed(admin, path) == expected, path


def test_the_dashboard_filters_by_failed_criterion(admin, shop, mixed):
    polite = shop.configure()["criteria"][1]["id"]
    assert listed(admin, f"/evaluations?criterion={polite}") == ["rude"]


def test_the_strip_accounts_for_every_conversation(admin, shop, mixed):
    shop.send(chat("queued"))
    context = admin.get("/evaluations").context
    assert context["states"] == {"graded": 4, "waiting": 1, "failed": 0, "skipped": 1, "active": 1}


@pytest.mark.parametrize(("zone", "day"), [("UTC", "10"), ("Asia/Kathmandu", "11"), ("../etc", "10")])
def test_days_are_the_viewers(admin, shop, work, zone, day):
    shop.send(chat(completed_at="2026-06-10T18:20:00Z"))
    work()
    admin.cookies["afterword_zone"] = zone
    context = admin.get(f"/evaluations?period=dates&first_day=2026-06-{day}&last_day=2026-06-{day}").context
    assert (len(context["page"].rows), context["total"]) == (1, 1)
    assert [
        f"{edge:%d}"
        for edge, grades in zip(context["edges"], context["periods"], strict=False)
        if grades.graded
    ] == [day]


def test_a_poll_is_answered_only_when_something_changed(admin, shop):
    poll = {"X-Live-Version": admin.get("/evaluations").context["live_version"], "HX-Request": "true"}
    assert admin.get("/evaluations", headers=poll).status_code == 204
    shop.send(chat())
    assert "Where is order 5521?" in admin.get("/evaluations", headers=poll).text


@pytest.mark.parametrize(
    ("path", "most"),
    [
        ("/evaluations", 25),
        ("/chats", 19),
        ("/evaluations?search=order&tag=refund&where=Order:min:1&sort=-Order", 37),
        ("/data", 13),
        ("/api/v1/agents/shop/evaluations", 8),
        ("/api/v1/agents/shop/evaluations/metrics", 6),
    ],
)
def test_more_rows_take_no_more_queries(admin, shop, path, most):
    def queries(rows):
        store(
            *(evaluated(f"{rows}-{n}", failed=["Polite"], tags=["refund"], Order=n + 1) for n in range(rows))
        )
        with CaptureQueriesContext(connection) as captured:
            assert (shop.api.client if "api" in path else admin).get(path).status_code == 200
        return len(captured)

    queries(1)  # The first view also makes an entry in the audit log.
    assert queries(10) <= queries(2) <= most


def test_a_row_says_that_the_judge_was_unsure_and_then_that_a_person_corrected_it(admin, shop, work):
    shop.send(chat("doubt", "UNSURE:c2"), chat("clean"))
    work()
    html = admin.get("/evaluations?unsure=1").text
    assert (
        listed(admin, "/evaluations?unsure=1")
        == [e["interaction_id"] for e in shop.evaluations(unsure=True)]
        == ["doubt"]
    )
    assert "Pass, unsure" in html
    assert "Unsure of Polite" in html
    assert "badge pass" not in html

    criterion = shop.configure()["criteria"][1]["id"]
    for summary, answer in zip(
        ConversationSummary.objects.order_by("pk"), [Outcome.FAILURE, Outcome.SUCCESS], strict=True
    ):
        set_label(summary.pk, criterion, answer, "ana@example.com")
    assert listed(admin, "/evaluations?unsure=1") == []
    assert listed(admin, "/evaluations?corrected=1") == ["doubt"]
    assert admin.get("/evaluations").text.count("Corrected by a person") == 1


def test_the_shares_and_the_chart_follow_every_filter_but_the_grade(admin, mixed):
    for query, shares in [
        ("", [2, 1, 1]),
        ("tag=refund", [0, 1, 1]),
        ("tag=refund&grade=needs_review", [0, 1, 1]),
        ("tag=refund&period=7", [0, 1, 0]),
        ("tag=refund&sentiment=negative", [0, 1, 0]),
        ("search=half", [0, 0, 1]),
    ]:
        context = admin.get(f"/evaluations?{query}").context
        assert [share.number for share in context["shares"]] == shares, query
        charted = sum(tally.graded for tally in context["periods"])
        assert charted == sum(shares) - (not query), query  # One is older.


def test_shares_of_only_the_newest_matches_say_so(admin, mixed, monkeypatch):
    assert "These figures are of the newest" not in admin.get("/evaluations?search=order").text
    monkeypatch.setattr(overview, "MAX_MATCHES_READ", 2)
    assert "These figures are of the newest" in admin.get("/evaluations?search=order").text


def test_a_saved_view_is_everyones_until_an_editor_deletes_it(admin, logged_in, mixed):
    admin.post("/views?grade=pass&list=chats", {"name": "Refunds <b>"})
    saved = admin.post("/views?tag=refund&cursor=x&list=chats", {"name": " Refunds  <b>"})
    assert saved.url == "/chats?tag=refund"
    assert '"/chats?tag=refund">Refunds &lt;b&gt;</a>' in logged_in(Role.VIEWER).get("/evaluations").text
    assert "Give the view a name" in admin.post("/views", {"name": " "}, follow=True).text
    admin.post(f"/views/{SavedView.objects.get().pk}/delete")
    assert "Saved views" not in admin.get("/evaluations").text
