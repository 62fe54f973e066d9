import html
import random
import re
from collections import Counter
from datetime import datetime, timedelta
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import pytest
from django.http import QueryDict

from afterword.server.grading.evaluations.views.filter_form import FilterForm
from afterword.server.platform.accounts.models import Scope
from tests.support.samples import RUBRIC

PAGES = ["", "/criteria", "/tags", "/heatmap", "/heatmap?by=agent", "/heatmap?by=tag", "/leaderboard"]
MARKUP = "<b id=injected>\"'"


def listed(url):
    return FilterForm(QueryDict(urlsplit(url).query)).selection().rows().count()


def verdicts(api, **query):
    changes = api.get("/analytics/changes", **query).json()["changes"]
    return {(c["agent_id"], c["name"]): c["verdict"] for c in changes if c["verdict"] in ("worse", "better")}


@pytest.fixture
def worsened(shop, other_shop, fill, clock):
    """In the shop, impoliteness about deliveries rose. The other agent is steady."""
    before, now = [clock.ago(days=8)], [clock.ago(days=1)]
    fill(before * 20 + now * 4, applied_tags=["delivery"])
    fill(now * 16, ["Polite"], applied_tags=["delivery"])
    fill((before + now) * 25, applied_tags=["refund"])
    fill(before * 6 + now * 5, agent="other")
    fill(before + now * 2, ["Polite"], agent="other", sentiment="negative")


def test_the_page_leads_with_what_got_worse_and_where_and_leaves_chance_out(worsened, api, admin):
    assert verdicts(api) == {("shop", "Polite"): "worse", ("shop", "Pass rate"): "worse"}
    first = admin.get("/analytics").context["worse"][0]
    assert (first.agent_name, first.change.measure.name, first.change.hotspot.tag) == (
        "Shop",
        "Polite",
        "delivery",
    )
    assert "too few graded conversations to tell" in admin.get("/analytics?agent=other").text


def test_a_fall_is_better_and_a_period_with_nothing_before_it_is_not_called_steady(shop, fill, clock, admin):
    fill([clock.ago(days=8)] * 10, ["No discounts"])
    fill([clock.ago(days=1)] * 10)
    assert verdicts(shop.api) == {
        ("shop", n): "better" for n in ("No discounts", "Pass rate", "Critical grades")
    }
    assert "nothing to compare with" in admin.get("/analytics?compare=30d").text


def test_a_partial_week_leaves_out_the_rest_of_the_week_before(shop, fill, clock):
    fill([clock.ago(days=7, hours=1), clock.ago(hours=1)] * 10)
    fill([clock.ago(days=7, hours=-1)] * 20, ["Polite"])
    assert verdicts(shop.api, compare="week") == {}


def test_a_criterion_is_out_of_the_conversations_that_it_applied_to(shop, fill, clock):
    fill([clock.now], ["Polite"])
    fill([clock.now] * 3)
    fill([clock.now] * 6, unknown=["Polite"])
    (polite,) = (s for s in shop.api.get("/analytics/trends").json()["series"] if s["name"] == "Polite")
    assert [(p["hits"], p["count"], p["rate"]) for p in polite["points"][-2:]] == [(0, 0, None), (1, 4, 0.25)]


def test_the_pages_of_trends_add_up_to_the_whole(shop, worsened):
    whole = shop.api.get("/analytics/trends").json()
    pages = [shop.api.get("/analytics/trends", page_size=1).json()]
    while cursor := pages[-1]["next_cursor"]:
        pages.append(shop.api.get("/analytics/trends", page_size=1, cursor=cursor).json())
    assert [series for page in pages for series in page["series"]] == whole["series"]
    assert (len(pages), whole["next_cursor"]) == (len(whole["series"]), None)
    assert shop.api.get("/analytics/trends", cursor="-1").status_code == 400

    def decided(**query):
        series = shop.api.get("/analytics/trends", **query).json()["series"]
        return sum(p["count"] for each in series if each["kind"] == "criterion" for p in each["points"])

    assert decided() == decided(agent="shop") + decided(agent="other") > decided(agent="shop") > 0


@pytest.mark.parametrize("zone", ["America/New_York", "Asia/Kathmandu", "Australia/Lord_Howe"])
def test_days_weeks_and_months_equal_a_plain_recount_by_the_local_calendar(shop, fill, clock, zone):
    luck, local = random.Random(zone), ZoneInfo(zone)
    midnights = [datetime(2026, 3, day, tzinfo=local) for day in range(1, 11)]
    moments = [m + timedelta(seconds=s) for m in midnights for s in (-1, 0, luck.randint(-7200, 7200))]
    fill(moments)
    for step, pattern in (("day", "%F"), ("week", "%V"), ("month", "%m")):
        points = shop.api.get("/analytics/trends", step=step, time_zone=zone).json()["series"][0]["points"]
        found = {
            datetime.fromisoformat(p["since"]).astimezone(local).strftime(pattern): p["hits"] for p in points
        }
        assert +Counter(found) == Counter(moment.strftime(pattern) for moment in moments)


@pytest.mark.parametrize("page", [*(f"/analytics{page}" for page in PAGES), "/evaluations?agent=shop"])
def test_every_point_bar_and_cell_opens_as_many_conversations_as_it_says(worsened, fill, clock, admin, page):
    fill(
        [clock.ago(days=7, hours=-1), clock.ago(days=2, hours=20)], ["No discounts"], applied_tags=["refund"]
    )
    admin.cookies["afterword_zone"] = "Asia%2FKolkata"
    links = re.findall(
        r'href="(/evaluations\?[^"]*since[^"]*)"[^>]*?(?:aria-label="[^"]*?\(|>[^<]*?)(\d+) of (\d+)',
        admin.get(page).text,
    )
    assert len(links) >= 3
    for address, hits, count in {(html.unescape(address), *numbers) for address, *numbers in links}:
        assert listed(address) == int(count if "graded=" in address and "grade=" not in address else hits), (
            address
        )
    assert len(admin.get(address).context["page"].rows) == min(listed(address), 50)


def test_the_leaderboard_prefers_evidence_to_luck_and_ranks_no_agent_without_grades(
    shop, other_shop, fill, clock
):
    shop.api.post("/agents", {"id": "idle"})
    fill([clock.now] * 3, agent="other")
    fill([clock.now] * 19)
    fill([clock.now], ["Polite"])
    places = shop.api.get("/analytics/leaderboard").json()["agents"]
    assert [(p["rank"], p["agent_id"]) for p in places] == [(1, "shop"), (2, "other"), (None, "idle")]
    assert places[0]["most_failed"]["name"] == "Polite"


def test_changes_of_rubric_agent_and_judge_are_marked_once_each(shop, fill, clock, admin):
    fill([clock.now])
    clock.now += timedelta(days=1)
    shop.configure(criteria=[RUBRIC["criteria"][0], {"name": "Polite", "prompt": "Never rude."}])
    shop.configure(frequency="manual")
    shop.api.send("PATCH", shop.path, {"instructions": "Be brief."})
    fill([clock.now], judge="b")
    clock.now += timedelta(days=2)
    fill([clock.now], judge="b", version="canary")
    marks = shop.api.get("/analytics/trends").json()["marks"][1:]
    assert sorted((mark["at"][5:10], mark["text"]) for mark in marks) == [
        ("03-12", "Agent version v2"),
        ("03-12", "Judge b"),
        ("03-12", "Rubric version 3 changed “Polite”"),
        ("03-14", "Agent version canary"),
    ]
    cards = admin.get("/analytics/criteria").context["cards"]
    assert {card["chart"].title: card["chart"].flags[1][1] for card in cards} == {
        "Polite": "AJR",
        "No discounts": "AJ",
    }


def test_a_removed_criterion_keeps_its_name_while_it_has_failures(shop, fill, clock):
    fill([clock.now], ["Polite"])
    shop.configure(criteria=RUBRIC["criteria"][:1])
    assert [row["name"] for row in shop.api.get("/analytics/heatmap").json()["rows"]] == [
        "Polite (removed)",
        "No discounts",
    ]


def test_pages_open_with_no_agent_and_with_no_data(admin, api):
    for _ in range(2):
        assert {admin.get(f"/analytics{page}").status_code for page in [*PAGES, "/drift", "/adoption"]} == {
            200
        }
        api.post("/agents", {"id": "idle"})


def test_pages_keep_names_as_text_and_need_few_queries(
    worsened, shop, fill, clock, admin, django_assert_max_num_queries
):
    names = [f"{MARKUP}{n}" for n in range(30)]
    shop.configure(criteria=[{"name": name, "prompt": "So."} for name in names], tags=[{"name": MARKUP}])
    for n in range(8):
        shop.api.post("/agents", {"id": f"a{n}", "name": MARKUP})
    fill([clock.ago(days=8)] * 8)
    fill([clock.now] * 8, names, applied_tags=[MARKUP])
    for page in [*PAGES, "/drift", "/adoption"]:
        with django_assert_max_num_queries(20):
            text = admin.get(f"/analytics{page}").text
        assert "&lt;b id=injected" in text
        assert "<b id=injected" not in text


@pytest.mark.parametrize("name", ["step", "compare", "last_day", "by"])
def test_a_wrong_parameter_is_named(admin, api, name):
    assert admin.get(f"/analytics/heatmap?{name}=0001-01-01").status_code == 400
    assert api.get("/analytics/heatmap", **{name: "0001-01-01"}).json()["error"]["message"].startswith(name)


def test_an_unknown_zone_or_agent_is_refused(admin, api):
    assert "Europe/Berlin" in api.get("/analytics/trends", time_zone="Mars/Base").json()["error"]["message"]
    assert api.get("/analytics/trends", agent="nobody").status_code == 404
    assert admin.get("/analytics?agent=nobody").status_code == 404


def test_a_key_for_one_agent_sees_no_other(worsened, api_with):
    narrow = api_with(Scope.READ, "other")
    assert {c["agent_id"] for c in narrow.get("/analytics/changes").json()["changes"]} == {"other"}
    assert narrow.get("/analytics/heatmap", by="agent").json()["columns"] == ["Other"]
    for route in ("trends", "changes", "heatmap", "drift", "leaderboard", "adoption"):
        assert narrow.get(f"/analytics/{route}", agent="shop").status_code == 403


def test_an_agent_without_the_criterion_does_not_water_down_its_rate_by_tag(shop, other_shop, fill, clock):
    other_shop.configure(criteria=[])
    fill([clock.now], ["Polite"], applied_tags=["refund"])
    fill([clock.now] * 3, agent="other", applied_tags=["refund"])
    (cell,) = shop.api.get("/analytics/heatmap", by="tag").json()["rows"][0]["points"]
    assert (cell["hits"], cell["count"]) == (1, 1)


@pytest.mark.parametrize(
    ("query", "earlier", "later"),
    [
        ("?last_day=2026-02-10", "2026-02-03", "2026-02-17"),
        ("?last_day=2026-01-31&compare=month", "2025-12-31", "2026-02-28"),
        ("?last_day=2026-03-08&compare=week", "2026-03-01", None),
        ("/heatmap?last_day=2026-01-30", "2025-12-31", "2026-03-01"),
    ],
)
def test_earlier_and_later_move_by_a_whole_period(admin, query, earlier, later):
    context = admin.get(f"/analytics{query}").context
    assert (context["earlier"], context["later"]) == (earlier, later)
