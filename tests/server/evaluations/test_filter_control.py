"""The list's filters, chips, columns and count."""

import html
import re
from datetime import UTC, datetime, timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.db import transaction
from django.urls import reverse

from afterword.server.grading.evaluations.models import Batch, ConversationSummary, SavedView
from afterword.server.grading.evaluations.query import names
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.rollups.counts import RollupKind
from afterword.server.grading.evaluations.summaries import locked, update
from afterword.server.grading.evaluations.views import list_count, lists
from afterword.server.grading.evaluations.views.filter_form import FilterForm
from afterword.server.setup.usage import credits
from tests.support.judge import http_error
from tests.support.samples import CRITICAL, RUBRIC, WARNING, chat


def timed(id, text, latency_ms, cost_usd, **more):
    conversation = chat(id, text, **more)
    conversation["messages"][-1]["turn_stats"] = {"latency_ms": latency_ms, "cost_usd": cost_usd}
    return conversation


@pytest.fixture
def traffic(shop, work):
    old = (datetime.now(UTC) - timedelta(days=20)).isoformat()
    shop.send(
        timed(
            "gold", f"{CRITICAL} TAG:t1", 6000, 0.5, metadata={"plan": "gold", "a&b": "<i>"}, user_id="ana"
        ),
        timed("free", f"{WARNING} TAG:t1", 300, 0.002, metadata={"plan": "free"}),
        chat("old", completed_at=old, metadata={"plan": "gold"}),
        chat("private", incognito=True),
        chat("talking", status="active", metadata={"plan": "gold"}),
        chat("resumed", "TAG:t1"),
    )
    work()
    shop.append("resumed", "One more thing", status="active")


def listed(client, path):
    return sorted(row.conversation.external_id for row in client.get(path).context["page"].rows)


def choice(client, menu, label, query=""):
    """Return the address that a choice in the Filter menu leads to."""
    text = client.get(f"/menus/filter?{query}&menu={menu}").text
    return "/evaluations" + html.unescape(re.search(rf'href="([^"]*)"[^>]*>{re.escape(label)}<', text)[1])


@pytest.mark.parametrize(
    ("menu", "label", "chip", "expected"),
    [
        ("grade", "Critical", "Grade: Critical", ["gold"]),
        ("criterion", "Polite", "Broken criterion: Polite", ["free"]),
        ("metadata.plan", "gold", "plan: gold", ["gold", "old"]),
        ("metadata.a%26b", "&lt;i&gt;", "a&b: <i>", ["gold"]),
        ("latency_ms", "5 s to 10 s", "Latency: 5 s to 10 s", ["gold"]),
        ("cost_usd", "$0.001 to $0.01", "Agent's cost: $0.001 to $0.01", ["free"]),
    ],
)
def test_a_choice_becomes_a_chip_that_removes_it(admin, traffic, menu, label, chip, expected):
    path = choice(admin, menu, label)
    assert listed(admin, path) == expected
    assert [(c.label, c.without) for c in admin.get(path).context["chips"]] == [(chip, "?")]


def test_every_entry_of_the_filter_menu_opens(admin, traffic):
    entries = re.findall(r'hx-get="([^"]*)"', admin.get("/menus/filter?list=chats").text)
    assert {admin.get(html.unescape(entry)).status_code for entry in entries} == {200}
    assert any("metadata.plan" in entry for entry in entries)


def test_a_date_replaces_the_dates_of_a_drill_down(admin, traffic):
    until = (datetime.now(UTC) - timedelta(days=10)).strftime("%Y-%m-%dT%H:%M:%SZ")
    drilled = f"since=2020-01-01T00:00:00Z&until={until}&metadata.plan=gold"
    assert listed(admin, f"/evaluations?{drilled}") == ["old"]
    assert listed(admin, choice(admin, "period", "Last 7 days", drilled)) == ["gold"]
    assert 'name="until"' not in admin.get(f"/menus/filter?{drilled}&menu=period").text


@pytest.mark.parametrize(
    ("query", "error"),
    [
        ("plan=gold", "There is no filter called “plan”"),
        ("metadata.=gold", "needs a key after the dot"),
        ("tag=refund&tag=delivery", "Tag: Choose one value at a time"),
        ("min_cost_usd=nan", "Enter a number"),
    ],
)
def test_a_filter_that_is_not_understood_is_an_error_and_selects_nothing(admin, traffic, query, error):
    page = admin.get(f"/chats?{query}")
    assert error in page.text
    assert (page.context["rows"], [chip.without for chip in page.context["chips"]]) == ([], ["?"])
    admin.post(f"/chats/evaluate?{query}", {"all": ""})
    assert Batch.objects.get().selection["ids"] == []
    assert admin.get(f"/export?{query}").context["count"] == 0


def test_the_page_knows_every_filter_that_a_link_can_carry():
    only_in_code = {"status", "created_after", "created_before", "ids", "up_to", "has_run"}
    assert Filter.model_fields.keys() - only_in_code - {"data", "metadata"} <= FilterForm.base_fields.keys()


def test_a_view_of_a_removed_data_point_names_it(admin, shop, traffic):
    (point,) = shop.configure(data_points=[{"name": "Amount", "data_type": "number"}])["data_points"]
    shop.configure(data_points=[])
    text = admin.get(f"/evaluations?where={point['id']}:min:5").text
    assert "This view filters by “Amount”, which was removed from the rubric." in text
    assert "This view sorts by “Amount”" in admin.get(f"/evaluations?sort=-{point['id']}").text


def test_metadata_the_user_the_topic_latency_and_cost_are_columns(admin, traffic, monkeypatch):
    monkeypatch.setitem(names.LOOKUPS, RollupKind.TOPIC, lambda ids: dict.fromkeys(ids, "Refunds"))
    (summary,) = locked([ConversationSummary.objects.get(conversation__external_id="gold").pk])
    summary.topic = 7
    update([summary])
    columns = "&".join(f"column={c}" for c in ("metadata.plan", "user_id", "topic", "latency_ms", "cost_usd"))
    context = admin.get(f"/evaluations?topic=7&user_id=ana&{columns}").context
    assert [text for _, text in context["rows"][0].cells] == ["gold", "ana", "Refunds", "6.0 s", "$0.50"]
    assert [chip.label for chip in context["chips"]] == ["Topic: Refunds", "User: ana"]


def test_the_count_is_that_of_the_list(admin, traffic, monkeypatch):
    queries = ["", "period=7", "grade=pass", "graded=1", "tag=refund", "tag=refund&grade=needs_review"]
    queries += ["state=graded", "state=active", "reason=incognito", "metadata.plan=gold", "search=order"]
    queries += ["metadata.plan=gold&agent=shop", "metadata.plan=gold&agent=shop&graded=1"]
    paths = [f"/{tab}?{query}" for tab in ("evaluations", "chats") for query in queries]
    expected = {path: len(listed(admin, path)) for path in paths}
    monkeypatch.setattr(lists, "PAGE_SIZE", 1)
    assert {path: admin.get(path).context["count"].number for path in paths} == expected


def test_a_count_that_no_rollup_has_is_bounded(admin, traffic, monkeypatch):
    monkeypatch.setattr(lists, "PAGE_SIZE", 1)
    monkeypatch.setattr(list_count, "MAX_COUNTED", 2)
    assert ">2+ conversations<" in admin.get("/chats?search=order").text
    assert ">6 conversations<" in admin.get("/chats").text


def test_a_filtered_list_shows_no_other_totals_but_still_says_that_the_judge_fails(
    admin, shop, traffic, judge, work
):
    judge.script = lambda _: http_error(401)
    shop.send(chat("unlucky"))
    work(waiting=10)
    text = admin.get("/evaluations?tag=refund").text
    assert "1 could not be graded</a>, whether or not they match" in text
    assert "1 skipped" not in text


def test_conversations_outside_the_sample_are_accounted_for_and_shares_are_weighted(admin, shop, work):
    words = {"name": "No slang", "type": "prohibited_words", "priority": "warning", "words": ["yo"]}
    sampling = {"rate": 0.25, "always": [{"metadata": {"plan": "gold"}}]}
    shop.configure(criteria=[*RUBRIC["criteria"], words], sampling=sampling)
    gold = [chat(f"gold-{n}", metadata={"plan": "gold"}) for n in range(4)]
    shop.send(*gold, *(chat(f"free-{n}", "Yo there") for n in range(24)))
    work()
    skipped = ConversationSummary.objects.filter(reason="not_sampled")
    page, judged = admin.get("/evaluations"), 24 - len(skipped)
    assert page.text.count(">Not sampled<") == len(skipped) > 0
    assert f"{len(skipped)} skipped" in page.text
    for path in ("/evaluations", "/evaluations?search=order"):
        assert admin.get(path).context["shares"][0].percent == lists.percent(4 / (4 + 4 * judged))
    assert "<strong>No slang</strong>" in admin.get(f"/conversations/{skipped[0].pk}").text


def test_a_word_list_hit_is_not_called_a_failed_tool(admin, shop, work):
    words = {"name": "No swearing", "type": "prohibited_words", "priority": "critical", "words": ["darn"]}
    shop.configure(criteria=[words, {"name": "Polite", "prompt": "Be polite."}])
    credits.set_monthly_limit(0)
    shop.send(chat(answer="Darn it."))
    work()
    summary = ConversationSummary.objects.get()
    assert summary.reason == "no_credits"
    for path in ("/evaluations", f"/conversations/{summary.pk}/preview"):
        text = admin.get(path).text
        assert "<strong>No swearing</strong> was broken" in text
        assert "tool" not in text.lower()


def test_a_tag_that_no_rubric_has_is_offered(traffic, admin):
    with transaction.atomic():
        (summary,) = locked([ConversationSummary.objects.get(conversation__external_id="free").pk])
        summary.added_tags = ["late parcels"]
        update([summary])
    assert listed(admin, choice(admin, "tag", "late parcels")) == ["free"]


def test_a_view_with_an_unknown_filter_is_not_saved(admin):
    page = admin.post(reverse("save_view", query={"grdae": "pass"}), {"name": "Typo"}, follow=True)
    assert "The view was not saved" in page.text
    assert not SavedView.objects.exists()


def test_a_view_of_the_last_release_loses_what_its_list_ignored(traffic, admin):
    query = "?search=&period=dates&tag=x&tag=refund&utm_source=mail&metadata.plan=none&grade=needs_review"
    SavedView.objects.create(name="Old", route="dashboard", query=query)
    migration = import_module("afterword.server.grading.evaluations.migrations.0010_saved_view_parameters")
    migration.drop_ignored_parameters(apps, None)
    assert listed(admin, "/evaluations" + SavedView.objects.get().query) == ["free"]


@pytest.mark.parametrize(("judge_name", "cost"), [("local", "(free of charge)"), ("openai:any", "($0.001)")])
def test_the_embedded_judge_costs_no_dollars(traffic, admin, judge_name, cost):
    summary = ConversationSummary.objects.get(conversation__external_id="free")
    summary.conversation.runs.update(model_name=judge_name)
    assert f"1 credit {cost}" in admin.get(f"/conversations/{summary.pk}").text
