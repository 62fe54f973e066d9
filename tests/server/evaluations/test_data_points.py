import html
import re

import pytest

from afterword.server.grading.evaluations.query.data_point_stats import summarise
from afterword.server.grading.evaluations.query.data_points import DataFilter, current_points
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.query.pagination import page_of
from tests.support.results import evaluated, store

POINTS = {"Amount": "number", "Items": "integer", "City": "string", "Handed over": "boolean"}
HUGE = 2**53


@pytest.fixture
def orders(shop):
    shop.configure(data_points=[{"name": name, "data_type": kind} for name, kind in POINTS.items()])
    store(
        evaluated("a", Amount=0.1, Items=1, City="Paris", **{"Handed over": True}),
        evaluated("b", Amount=0.3, Items=3, City="PARIS", **{"Handed over": False}),
        evaluated("c", tags=["refund"], Amount=-0.7, Items=3, City="Köln: <b>", **{"Handed over": False}),
        evaluated("d"),
    )


def ids(shop, **query):
    return "".join(evaluation["interaction_id"] for evaluation in shop.evaluations(**query))


def summary(shop, point, **query):
    return shop.api.get(f"/agents/shop/data-points/{point}", **query).json()["data_point"]


def test_the_api_filters_and_sorts_by_each_type(shop, orders):
    wheres = {
        "amount:min:0.1": "ba",
        "Amount:max:$0.10": "ca",
        "Items:under:2.5": "a",
        "City:is:paris": "ba",
        "City:is:KÖLN: <b>": "c",
        "City:contains:ARI": "ba",
        "City:contains:%": "",
        "Handed over:is:no": "cb",
        "City:present": "cba",
        "City:missing": "d",
    }
    assert {where: ids(shop, where=where) for where in wheres} == wheres
    assert ids(shop, where=["Items:is:3", "Amount:min:0"]) == "b"
    sorts = {"Amount": "cabd", "-Amount": "bacd", "City": "cabd", "-Handed over": "acbd"}
    assert {sort: ids(shop, sort=sort) for sort in sorts} == sorts


def test_long_integers_that_are_one_float_stay_apart(shop):
    store(evaluated("a", Order=HUGE), evaluated("b", Order=HUGE + 1))
    assert ids(shop, where=f"Order:is:{HUGE + 1}") == "b"
    assert sum(group["count"] for group in summary(shop, "Order")["distribution"]) == 2


def test_a_bad_condition_says_what_is_wrong_and_matches_nothing(admin, shop, orders):
    problems = {
        "Amount": "POINT:TEST:VALUE",
        "Weight:is:1": "not a data point",
        "Amount:min:lots": "needs a number",
        "City:min:a": "does not suit",
        "Handed over:is:perhaps": "yes or no",
    }
    for where, message in problems.items():
        response, page = (
            shop.api.get("/agents/shop/evaluations", where=where),
            admin.get("/evaluations", {"where": where}),
        )
        assert (response.status_code, page.context["page"].rows) == (400, [])
        assert message in response.json()["error"]["message"]
        assert message in page.text


def test_a_summary_has_the_sum_the_average_and_the_distribution(shop, orders):
    items = summary(shop, "Items")
    assert [items[name] for name in ("count", "missing", "sum", "average", "max")] == [3, 1, 7, 7 / 3, 3]
    groups = {
        name: [(g["value"], g["count"]) for g in summary(shop, name)["distribution"]] for name in POINTS
    }
    assert groups["Items"] == [(1, 1), (2, 0), (3, 2)]
    assert groups["City"] == [("Paris", 2), ("Köln: <b>", 1)]
    assert groups["Handed over"] == [(True, 1), (False, 2)]
    assert [summary(shop, "Amount", tag="refund")[name] for name in ("count", "missing", "sum")] == [
        1,
        0,
        -0.7,
    ]
    assert [group["value"] for group in summary(shop, "Amount", tag="refund")["distribution"]] == [-0.7]
    assert summary(shop, "Amount", search="nothing")["average"] is None


def test_each_bar_opens_the_conversations_that_it_counts(admin, shop, orders):
    for point in shop.configure()["data_points"]:
        context = admin.get("/data", {"point": point["id"]}).context
        links = [(bar.url, bar.count) for bar in context["bars"] if bar.count]
        assert sum(count for _, count in links) == 3
        for url, count in [*links, (context["missing_url"], 1)]:
            assert len(admin.get(url).context["page"].rows) == count, url


def test_the_page_says_when_it_counts_only_the_latest_and_offers_all(admin, shop, orders, monkeypatch):
    def figures(limit, **query):
        monkeypatch.setattr("afterword.server.grading.evaluations.views.data.LATEST_READ", limit)
        page = admin.get("/data", {"point": shop.configure()["data_points"][1]["id"], **query})
        found = page.context["summary"]
        return found.count, found.missing, found.sum, "Count all of them" in page.text

    assert figures(3) == (2, 1, 6, True)
    assert figures(4) == figures(3, count="all") == (3, 1, 7, False)
    assert figures(1, tag="refund") == figures(1, where="City:contains:köln") == (1, 0, 3, False)
    assert figures(4, search="order") == figures(4, search="order", count="all")


def test_values_from_before_a_change_of_type_count_as_missing(shop, orders):
    shop.configure(
        data_points=[{"name": "Items", "data_type": "number"}, {"name": "City", "type": "integer"}]
    )
    assert (summary(shop, "Items")["count"], summary(shop, "City")["count"]) == (3, 0)


def test_the_page_adds_a_condition_and_shows_its_column_as_text(admin, shop, orders):
    city = shop.configure()["data_points"][2]["id"]
    page = admin.get("/data/condition", {"data_point": city, "test": "contains", "value": ":"}, follow=True)
    assert re.findall(r'data-name="City">(.*?)</td>', page.text) == [html.escape("Köln: <b>")]


def test_two_agents_data_points_with_one_name_are_filtered_as_one(orders, other_shop):
    other_shop.configure(data_points=[{"id": "theirs", "name": "amount", "data_type": "integer"}])
    store(evaluated("x", amount=7), evaluated("y"), agent="other")
    points = current_points("")

    def listed(where):
        rows = page_of(Filter(data=[DataFilter.read(where, points)]), 50).rows
        return "".join(sorted(row.conversation.external_id for row in rows))

    for point in ("Amount", "theirs"):
        assert [listed(f"{point}:{test}") for test in ("missing", "present", "min:0.2")] == [
            "dy",
            "abcx",
            "bx",
        ]
    totals = summarise(Filter(), points["theirs"])
    assert (totals.count, totals.missing) == (4, 2)
