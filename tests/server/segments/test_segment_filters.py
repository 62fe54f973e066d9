import json

import pytest
from django.apps import apps
from hypothesis import given
from hypothesis import strategies as st

from afterword.core.metadata import metadata_values
from afterword.server.grading.evaluations.models import CountedSegment, Facet, Rollup, SavedView
from afterword.server.grading.evaluations.rollups import counts, recount
from afterword.server.grading.evaluations.rollups.counts import RollupKind
from afterword.server.grading.evaluations.segments import counted, replacement, values
from tests.support.samples import chat


def found(shop, **query):
    return sorted(evaluation["interaction_id"] for evaluation in shop.evaluations(**query))


def having(shop, key, value):
    return found(shop, **{f"metadata.{key}": value})


def add(shop, id, **metadata):
    return shop.api.send("PATCH", f"{shop.path}/conversations/{id}", {"metadata": metadata})


def sizes():
    tallies = counts.by_key([None, None], RollupKind.SEGMENT, "shop")
    ids = counted.ids_by_segment("shop")
    return {tuple(segment): tallies[id][0].graded for segment, id in ids.items() if id in tallies}


def timed(id, *turns):
    replies = [{"role": "assistant", "content": f"Reply {n}.", "turn_stats": t} for n, t in enumerate(turns)]
    return {"id": id, "messages": [{"role": "user", "content": "Hello?"}, *replies]}


def test_every_kind_of_value_filters_exactly(shop, other_shop):
    long = "x" * 5_000
    metadata = {"plan": "gold", "seats": 4.0, "trial": True, "to": {"city": "Köln"}, "tags": ["vip", "new"]}
    shop.send(
        chat("a", metadata=metadata | {"note": long + "a", "app": "1.10", "empty": ""}),
        chat("b", metadata={"plan": "Gold", "seats": 40, "trial": False, "note": long + "b", "app": "1.1"}),
        chat("c"),
    )
    other_shop.send(chat("d", metadata=metadata))
    pairs = [("plan", "gold"), ("seats", "4"), ("seats", "4.0"), ("trial", "true"), ("to.city", "Köln")]
    for key, value in [*pairs, ("tags", "new"), ("note", long + "a"), ("app", "1.10"), ("empty", "")]:
        assert having(shop, key, value) == ["a"], key
    assert having(shop, "plan", "silver") == having(shop, "colour", "red") == having(shop, "plan", "") == []
    assert found(shop, **{"metadata.plan": "gold", "metadata.trial": "false"}) == []


@pytest.mark.parametrize("query", ["metadata.=a", "metadata.source_url=a", "metadata.a=1&metadata.a=2"])
def test_a_filter_that_cannot_work_is_named(shop, api, query):
    for route in ("evaluations?", "evaluations/metrics?", "export?format=csv&"):
        response = api.send("GET", f"{shop.path}/{route}{query}", b"")
        assert response.status_code == 400
        assert query.partition("=")[0] in response.json()["error"]["message"]


_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(st.text(), _JSON, max_size=4))
def test_every_value_that_is_shown_can_be_filtered_by(metadata):
    shown = metadata_values(metadata)
    assert {values.facet_key(k, text) for k in shown for text in shown[k]} <= values.facet_keys(metadata)


def test_a_long_list_does_not_crowd_out_other_keys():
    assert metadata_values({"ids": list(range(10_000)), "plan": "gold"})["plan"] == ["gold"]


def test_lists_metrics_and_exports_agree(shop, api, graded):
    graded(2, 1, metadata={"plan": "gold"}, user_id="ann")
    graded(5, 2, metadata={"plan": "free"}, user_id="bo")
    for query in ({"metadata.plan": "gold"}, {"user_id": "ann"}):
        assert found(shop, **query) == ["g-0", "g-1", "g-2"]
        assert shop.metrics(**query)["grades"] == {"pass": 2, "needs_review": 0, "needs_attention": 1}
        exported = api.get(f"{shop.path}/export", format="jsonl", **query)
        assert len(b"".join(exported.streaming_content).splitlines()) == 3


def test_latency_is_the_slowest_reply_and_cost_the_sum(shop):
    shop.send(timed("a", {"latency_ms": 900, "cost_usd": 0.02}, {"latency_ms": 2_000}), chat("b"))
    assert found(shop, min_latency_ms=2_000) == found(shop, min_cost_usd=0, under_cost_usd=0.03) == ["a"]
    assert found(shop, under_latency_ms=2_000) == []
    more = timed("a", {"latency_ms": 10, "cost_usd": 0.01})["messages"][1:]
    shop.api.post(f"{shop.path}/conversations/a/messages", {"messages": more})
    assert found(shop, min_latency_ms=2_000, min_cost_usd=0.03) == ["a"]


def test_a_rating_is_added_without_touching_the_grade(shop, work):
    shop.send(chat("c-1", metadata={"plan": "gold", "draft": True}))
    work()
    before = shop.evaluation()
    for _ in range(2):
        assert add(shop, "c-1", rating=2, draft=None).json() == {"metadata": {"rating": 2, "draft": None}}
    work()
    assert shop.evaluation() == before
    assert having(shop, "rating", "2") == ["c-1"]
    assert sizes() == {("metadata.plan", "gold"): 1, ("metadata.rating", "2"): 1}
    assert add(shop, "c-2", rating=2).status_code == 404


def test_a_resend_moves_a_conversation_and_keeps_its_rating(shop, work):
    shop.send(chat("c-1", metadata={"plan": "gold"}))
    work()
    add(shop, "c-1", rating=5)
    shop.send(chat("c-1", metadata={"plan": "free"}))
    assert shop.conversation()["metadata"] == {"plan": "free", "rating": 5}
    assert (having(shop, "plan", "gold"), having(shop, "plan", "free")) == ([], ["c-1"])
    assert sizes() == {("metadata.plan", "free"): 1, ("metadata.rating", "5"): 1}
    assert counted.known_values("shop") == {"plan": ["free"], "rating": ["5"]}


def test_added_metadata_is_redacted_and_incognito_keeps_none(shop, api):
    api.send("PATCH", f"{shop.path}/redaction", {"emails": "storage"})
    shop.send(chat("c-1"), chat("c-2", incognito=True))
    add(shop, "c-1", comment="Write to ann@example.com")
    add(shop, "c-2", rating=1)
    assert "ann@" not in shop.conversation("c-1")["metadata"]["comment"]
    assert shop.conversation("c-2")["metadata"] == {}


def test_a_key_with_very_many_values_is_capped_but_still_filters(shop, graded):
    for order in range(counted.MAX_VALUES + 2):
        graded(metadata={"order": order, "source_url": "https://example.com/1"})
    assert CountedSegment.objects.count() == counted.MAX_VALUES
    assert having(shop, "order", str(counted.MAX_VALUES + 1)) == [f"g-{counted.MAX_VALUES + 1}"]
    graded(metadata={f"key{n}": "a" for n in range(counted.MAX_KEYS + 5)})
    assert CountedSegment.objects.count() == counted.MAX_VALUES + counted.MAX_KEYS
    assert len(having(shop, f"key{counted.MAX_KEYS + 4}", "a")) == 1


def test_a_recount_gives_the_same_counts(shop, graded):
    graded(2, 1, metadata={"plan": "gold"})
    graded(1, **timed("a", {"latency_ms": 1_500}))
    recount.rebuild()
    assert sizes() == {("metadata.plan", "gold"): 3, ("latency_ms", "1000"): 1}
    assert len(having(shop, "plan", "gold")) == 3


@pytest.mark.parametrize("how", ["erased", "sent incognito", "appended incognito", "removed"])
def test_a_value_goes_with_its_last_conversation(shop, api, work, how):
    def traces():
        tables = [list(model.objects.values()) for model in apps.get_app_config("evaluations").get_models()]
        stored = json.dumps(tables, default=str)
        return "ann@example.com" in stored or values.facet_key("email", "ann@example.com") in stored

    shop.send(*(chat(id, metadata={"email": "ann@example.com"}) for id in ("a", "b")))
    work()
    assert Rollup.objects.filter(kind=RollupKind.SEGMENT)
    assert Facet.objects.filter(kind=RollupKind.SEGMENT)
    for id in ("a", "b"):
        assert traces()
        assert counted.known_values("shop")
        {
            "erased": lambda id: api.send("DELETE", f"{shop.path}/conversations/{id}"),
            "sent incognito": lambda id: shop.send(chat(id, incognito=True)),
            "appended incognito": lambda id: shop.append(id, "Bye.", incognito=True),
            "removed": lambda id: add(shop, id, email=None),
        }[how](id)
    assert not traces()
    assert not counted.known_values("shop")


def test_a_saved_view_of_an_erased_user_or_value_is_erased_too(shop, api, admin):
    shop.send(*(chat(id, user_id=id, metadata={"name": id, "plan": "gold"}) for id in ("ann", "bo")))
    for query in ("user_id=ann", "metadata.name=ann", "metadata.plan=gold", "user_id=bo"):
        admin.post(f"/views?{query}", {"name": query})
    api.send("DELETE", f"{shop.path}/conversations/ann")
    assert {view.name for view in SavedView.objects.all()} == {"metadata.plan=gold", "user_id=bo"}


def test_metadata_that_comes_with_an_append_is_added_and_redacted(shop, api, work):
    api.send("PATCH", f"{shop.path}/redaction", {"emails": "storage"})
    shop.send(chat("c-1", metadata={"plan": "gold"}))
    reply = shop.append("c-1", "Bye.", metadata={"rating": 2, "from": "ann@example.com"})
    assert "ignored" not in reply.json()
    work()
    api.post(f"{shop.path}/conversations/c-1/messages", {"messages": [], "metadata": {"rating": 3}})
    stored = shop.conversation()["metadata"]
    assert (stored["plan"], "ann@" in stored["from"]) == ("gold", False)
    assert (having(shop, "rating", "2"), having(shop, "rating", "3")) == ([], ["c-1"])
    assert api.post(f"{shop.path}/conversations/c-1/messages", {"metadata": {"a": 1}}).status_code == 400
    shop.append("c-1", "Forget it.", incognito=True, metadata={"rating": 1})
    assert shop.conversation()["metadata"] == {}


def test_a_common_value_takes_the_place_of_early_junk(graded, monkeypatch):
    monkeypatch.setattr(counted, "MAX_VALUES", 3)
    graded(2, metadata={"channel": "web"})
    for channel in ("test-1", "test-2", "rare"):
        graded(metadata={"channel": channel})
    graded(7, 5, metadata={"channel": "WhatsApp"})
    expected = {("metadata.channel", value): n for value, n in [("web", 2), ("test-2", 1), ("WhatsApp", 12)]}
    for step in (replacement.replace_rare_segments, replacement.replace_rare_segments, recount.rebuild):
        step()
        assert sizes() == expected


def test_a_breakdown_shows_the_values_that_the_totals_lack(shop, api, graded, monkeypatch):
    monkeypatch.setattr(counted, "MAX_VALUES", 2)
    for channel in ("test", "web", "app"):
        graded(metadata={"channel": channel})
    api.send("DELETE", f"{shop.path}/conversations/g-0")
    rows = api.get("/analytics/segments", agent="shop", by="metadata.channel").json()["segments"]
    assert [row["value"] for row in rows] == ["app", "web"]
