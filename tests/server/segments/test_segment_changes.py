import random
from urllib.parse import parse_qsl, urlsplit

import pytest

from afterword.core.statistics.rate import Rate
from afterword.core.statistics.segment_drops import BeforeAndNow, significant_drops
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.segments import counted, tallies
from afterword.server.grading.evaluations.segments.concentrations import concentrations

BEFORE, NOW = 9, 1  # Days ago.


def drops(api):
    changes = api.get("/analytics/changes").json()["changes"]
    return [tuple(change["segment"].values()) for change in changes if change["segment"]]


def rows(api, by):
    reply = api.get("/analytics/segments", agent="shop", by=by).json()
    return {row["name"]: row["now"] for row in reply["segments"]}


def test_a_planted_drop_in_one_segment_is_named_once_with_its_version(api, admin, graded):
    whatsapp = {"channel": "WhatsApp", "country": "BR", "plan": "free", "device": "phone"}
    for days, version, failed in ((BEFORE, "v1", 2), (NOW, "v2", 22)):
        graded(40 - failed, failed, days, metadata=whatsapp, agent_version=version)
        graded(19, 1, days, metadata=whatsapp | {"channel": "web"}, agent_version=version)
        graded(
            57, 3, days, metadata={"channel": "web", "country": "DE", "plan": "gold"}, agent_version=version
        )
    assert drops(api) == [("metadata.channel", "WhatsApp", "v2")]
    page = admin.get("/analytics").text
    assert "Pass rate for channel: WhatsApp, since v2" in page
    assert "country: BR" not in page


def test_two_separate_drops_are_both_named_and_an_old_version_is_not_blamed(api, graded):
    for days, failed in ((BEFORE, 1), (NOW, 20)):
        graded(30 - failed, failed, days, metadata={"channel": "sms", "plan": "free"})
        graded(30 - failed, failed, days, metadata={"channel": "web", "plan": "trial"})
        graded(97, 3, days, metadata={"channel": "web", "plan": "free"})
    assert sorted(drops(api)) == [("metadata.channel", "sms", None), ("metadata.plan", "trial", None)]


def test_a_drop_everywhere_and_a_segment_that_was_always_bad_name_none(api, graded):
    for days, failed in ((BEFORE, 2), (NOW, 16)):
        graded(40 - failed, failed, days, metadata={"channel": "web"})
        graded(24 - failed, 16 + failed, days, metadata={"channel": "sms"})
    assert drops(api) == []


def simulated(rng, fall_everywhere=0.0, fall_in_first=0.0):
    """Two periods of 600 conversations. Each has six keys, of which the second follows the first."""
    periods = []
    for is_now in (False, True):
        seen = {}
        for _ in range(600):
            first = rng.randrange(5)
            own = [first, first if rng.random() < 0.7 else rng.randrange(5), *rng.choices(range(5), k=4)]
            chance = 0.9 - 0.03 * first - is_now * (fall_everywhere + fall_in_first * (first == 0))
            passed = rng.random() < chance
            for segment in ["all", *enumerate(own)]:
                seen.setdefault(segment, []).append(passed)
        periods.append({segment: Rate(sum(results), len(results)) for segment, results in seen.items()})
    rates = {segment: BeforeAndNow(rate, periods[1][segment]) for segment, rate in periods[0].items()}
    whole = rates.pop("all")
    return list(significant_drops(rates, whole))


@pytest.mark.parametrize("fall_everywhere", [0, 0.2])
def test_thirty_segments_that_did_not_stand_out_rarely_give_a_false_alarm(fall_everywhere):
    rng = random.Random(1)
    assert sum(bool(simulated(rng, fall_everywhere)) for _ in range(100)) <= 5


def test_a_fall_of_thirty_points_among_thirty_segments_comes_first():
    rng = random.Random(2)
    assert sum(simulated(rng, fall_in_first=0.3)[:1] == [(0, 0)] for _ in range(40)) >= 32


def test_each_row_of_a_breakdown_links_to_its_conversations(api, admin, graded):
    slow = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]
    slow[1]["turn_stats"] = {"latency_ms": 2_000, "cost_usd": 0.0001}
    graded(1, 2, metadata={"plan": "a&b=<c>"}, user_id="ann", agent_version="v2", messages=slow)
    graded(4, 0, metadata={"plan": "gold"}, user_id="bo", agent_version="v1")
    expected = {
        "metadata.plan": ["a&b=<c>", "gold"],
        "user_id": ["ann", "bo"],
        "version": ["v2", "v1"],
        "latency_ms": ["2 s to 5 s"],
        "cost_usd": ["under $0.001"],
    }
    for by, names in expected.items():
        found = rows(api, by)
        assert list(found) == names
        assert found[names[0]]["rate"] == pytest.approx(1 / 3)
        query = dict(parse_qsl(urlsplit(found[names[0]]["path"]).query))
        assert query.pop("agent") == "shop"
        exported = api.get("/agents/shop/export", format="jsonl", **query)
        assert len(b"".join(exported.streaming_content).splitlines()) == 3, by
    page = admin.get("/analytics/segments", follow=True).text
    assert "a&amp;b=&lt;c&gt;" in page
    assert "<c>" not in page
    assert admin.get("/analytics/segments?agent=shop&by=colour").status_code == 400


def test_a_key_with_too_many_values_is_read_from_the_latest_and_says_so(api, admin, graded, monkeypatch):
    monkeypatch.setattr(counted, "MAX_VALUES", 2)
    for order in range(4):
        graded(days=4 - order, metadata={"order": order})
    page = "/analytics/segments?agent=shop&by=metadata.order"
    assert len(rows(api, "metadata.order")) == 4
    assert "running totals" not in admin.get(page).text
    monkeypatch.setattr(tallies, "MAX_READ", 3)
    assert list(rows(api, "metadata.order")) == ["1", "2", "3"]
    assert "running totals" in admin.get(page).text


def test_the_segment_in_which_failures_concentrate_is_found(graded):
    graded(4, 16, metadata={"channel": "sms", "site": "eu"})
    graded(58, 2, metadata={"channel": "web", "site": "eu"})
    (found,) = concentrations(Filter(agent="shop", grade="needs_attention"))
    assert (found.name, found.share, found.usual) == ("channel: sms", Rate(16, 18), Rate(20, 80))


def test_analytics_opens_with_a_high_critical_rate_even_if_it_is_steady(admin, graded):
    for days in (BEFORE, NOW):
        graded(31, 19, days)
    page = admin.get("/analytics").text
    assert page.index("38% of graded conversations are Critical") < page.index("No rate is clearly worse")


def test_analytics_does_not_reassure_on_a_few_conversations(admin, graded):
    graded(5, 0, BEFORE)
    graded(3, 1, NOW)
    page = admin.get("/analytics").text
    assert "too few graded conversations to tell" in page
    assert "No rate is clearly worse" not in page
