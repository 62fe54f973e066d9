import pytest
from django.apps import apps

from afterword.server.ingest.conversations import erasure
from tests.support.samples import CRITICAL, broken_tool, chat


def everything_stored():
    return str([list(model.objects.values()) for model in apps.get_models()])


def test_a_conversation_is_stored_and_queued_before_the_judge_is_asked(api, shop, judge):
    response = api.post("/agents/shop/conversations", chat(user_id="u-9", metadata={"plan": "pro"}, extra=1))
    [receipt] = response.json()["conversations"]
    assert (response.status_code, receipt["id"], receipt["state"]) == (202, "c-1", "queued")
    stored = shop.conversation()
    assert (stored["messages"], stored["user_id"], stored["metadata"]) == (
        chat()["messages"],
        "u-9",
        {"plan": "pro"},
    )
    assert judge.requests == []


def test_identical_content_changes_nothing_even_without_an_id(shop, judge, work):
    for _ in range(2):
        shop.send(broken_tool(), chat(None, "Another answer"))
        work()
    assert (len(shop.evaluations()), len(judge.requests)) == (2, 2)


def test_the_whole_conversation_sent_after_appends_is_identical(shop, judge, work):
    shop.send(chat(status="active"))
    shop.append("c-1", "Anything else?")
    work()
    shop.send({"id": "c-1", "messages": shop.conversation()["messages"], "metadata": {"late": True}})
    work()
    assert (len(judge.requests), shop.conversation()["metadata"]) == (1, {"late": True})


def test_the_same_id_replaces_the_messages_of_that_agent_alone(shop, other_shop):
    other_shop.send(chat())
    shop.send(chat(), chat(answer="Second"))
    shop.send(chat(answer="Third"))
    assert [m["content"] for m in shop.conversation()["messages"]] == ["Where is order 5521?", "Third"]
    assert other_shop.conversation()["messages"] == chat()["messages"]


@pytest.mark.parametrize(
    ("body", "place"),
    [
        (b'{"messages": [\n}', "line 2"),
        (b"", "line 1"),
        (b"[" * 100_000, "nested"),
        (
            {"conversations": [chat(), {"messages": [{"role": "wizard", "content": "Hi"}]}]},
            "conversations[1].messages[0].role",
        ),
        ({"conversations": [chat(), {"messages": []}]}, "conversations[1].messages"),
        ({"conversations": [chat(str(n)) for n in range(1001)]}, "1,000"),
        (chat(completed_at="yesterday"), "completed_at"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_names_its_place_and_stores_nothing(api, shop, body, place):
    response = api.post("/agents/shop/conversations", body)
    assert response.status_code in (400, 413)
    assert place in response.json()["error"]["message"]
    assert shop.evaluations() == []


def test_a_conversation_or_a_body_past_its_limit_is_refused(api, shop, settings):
    assert api.post("/agents/shop/conversations", chat(answer="x" * 20_000_001)).status_code == 413
    shop.send(chat(answer="x" * 15_000_000))
    assert shop.append("c-1", "x" * 6_000_000).status_code == 413
    assert len(shop.conversation()["messages"]) == 2
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 10
    assert api.post("/agents/shop/conversations", chat()).json()["error"]["code"] == "too_large"


def test_a_nul_or_half_an_emoji_breaks_nothing(shop, work, admin):
    odd = "a\x00b\ud83d"
    shop.configure(tags=[{"name": odd}])
    shop.send(chat(odd, f"{odd} TAG:t1 {CRITICAL}", odd, user_id=odd, metadata={odd: [odd, float("nan")]}))
    work()
    (evaluation,) = shop.evaluations()
    assert (evaluation["grade"], evaluation["applied_tags"]) == ("needs_attention", ["a\ufffdb\ufffd"])
    assert "a\ufffdb\ufffd" in admin.get("/evaluations").text
    assert shop.api.get("/agents/shop/evaluations", tag="\x00").status_code == 400


def test_an_id_may_hold_slashes_and_spaces(shop):
    shop.send(chat("team a/2026/7"))
    assert shop.append("team a/2026/7", "More").status_code == 202
    assert len(shop.conversation("team a/2026/7")["messages"]) == 3


def test_an_unknown_agent_or_conversation_is_a_404_that_names_it(api, shop):
    assert "'nope'" in api.post("/agents/nope/conversations", chat()).json()["error"]["message"]
    assert shop.append("missing", "Hi").json()["error"]["code"] == "not_found"
    assert api.get("/no/such/route").json()["error"]["code"] == "not_found"
    assert api.send("PUT", "/agents").json()["error"]["code"] == "method_not_allowed"


def test_an_incognito_conversation_is_counted_and_never_stored(shop, judge, work):
    shop.send(
        chat(answer="SECRET", question="SECRET", incognito=True, user_id="SECRET", metadata={"a": "SECRET"})
    )
    shop.append("c-1", "SECRET")
    shop.send(chat(answer="SECRET, with the flag forgotten"))
    assert shop.run("c-1").json()["skipped"] == [{"session_id": "c-1", "reason": "incognito"}]
    work()
    assert (shop.evaluation()["status"], shop.evaluation()["error_code"]) == ("skipped", "incognito")
    assert "SECRET" not in everything_stored()
    assert judge.requests == []


@pytest.mark.parametrize("how", ["turned incognito", "continued incognito", "erased"])
def test_nothing_is_left_of_a_graded_conversation_that_is(shop, work, slack, how):
    shop.configure(include_auto_tags=True)
    shop.send(chat(question="SECRET", answer=f"SECRET {CRITICAL}"))
    work()
    assert "SECRET" in everything_stored()
    if how == "erased":
        assert shop.api.send("DELETE", "/agents/shop/conversations/c-1").status_code == 204
    elif how == "continued incognito":
        shop.append("c-1", "SECRET", incognito=True)
    else:
        shop.send(chat(incognito=True, user_id="SECRET"))
    assert "SECRET" not in everything_stored()
    assert sum(shop.metrics()["grades"].values()) == 0


def test_a_repeated_id_in_one_request_stays_incognito(shop):
    shop.send(chat(incognito=True), chat(answer="SECRET"))
    assert "SECRET" not in everything_stored()


@pytest.mark.parametrize(
    "body", [{}, {"role": "user", "content": "Hi"}, {"message": {}, "status": "completed"}]
)
def test_an_append_of_another_shape_is_refused_and_completes_nothing(shop, body):
    shop.send(chat(status="active"))
    assert shop.api.post("/agents/shop/conversations/c-1/messages", body).status_code == 400
    assert shop.conversation()["state"] == "active"


def test_a_conversation_that_turns_out_to_be_a_system_one_leaves_the_counts(shop, work):
    shop.send(chat(answer=CRITICAL))
    work()
    shop.send(chat(answer=CRITICAL, system=True))
    assert (shop.evaluation()["error_code"], sum(shop.metrics()["grades"].values())) == ("system", 0)


def test_features_are_told_only_of_conversations_that_lost_content(shop, monkeypatch):
    told = []

    def note(removed):
        lists = (removed.incognito, removed.unquotable, removed.edited)
        told.append([[row.external_id for row in rows] for rows in lists])

    monkeypatch.setattr(erasure.after_content_removal, "functions", [note])
    shop.send(*map(chat, "abcd"))
    shop.append("a", "More")
    assert told == []
    edited = chat("b")
    edited["messages"][-1]["content"] = "Another answer"
    shop.send(edited, chat("c", system=True), chat("d", incognito=True), chat("e", incognito=True), chat("f"))
    shop.append("a", "Private", incognito=True)
    shop.append("a", "Still private")
    assert told == [[["d", "e"], ["c", "d"], ["b"]], [["a"], ["a"], []]]
