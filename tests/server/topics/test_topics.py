import json
from importlib import import_module

import pytest
from django.db import connection

from afterword.server.governance.retention import user_data
from afterword.server.grading.evaluations.query.names import names_of
from afterword.server.grading.evaluations.rollups.counts import RollupKind
from afterword.server.ingest.conversations.erasure import erase
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.monitoring.topics import sorting, tagging, worker
from afterword.server.monitoring.topics.models import ModelFailure, Placement, Topic
from afterword.server.platform.accounts.models import Role
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.agents.services import delete_agent
from afterword.topics.embedder import ModelUnavailableError
from tests.support.samples import WARNING, chat
from tests.support.topics import ODD_ONE, PASSWORDS, REFUNDS, WEATHER, chats, embedder


@pytest.fixture
def sort(configure, work, monkeypatch):
    """Switches topics on. Calling it does what the next minute would."""
    configure(topics="on")
    monkeypatch.setattr(worker, "_embedder", embedder())

    def run():
        worker.start_sorting_into_topics()
        work()
        while work.delayed(worker.TASK):
            work(waiting=1)

    return run


def reply(shop, **query):
    return shop.api.get(f"{shop.path}/topics", **query).json()


def topics(shop, **query):
    return {topic["name"]: topic for topic in reply(shop, **query)["topics"]}


def sizes(shop):
    return {name: topic["count"] for name, topic in topics(shop).items()}


def ids(shop, **query):
    return {evaluation["interaction_id"] for evaluation in shop.evaluations(**query)}


def erase_ids(*external_ids):
    erase(*Conversation.objects.filter(external_id__in=external_ids))


def test_topics_are_ranked_by_conversations_times_failure_rate(shop, sort, admin):
    shop.send(*chats("r", REFUNDS), *chats("p", PASSWORDS[:2]), *chats("q", PASSWORDS[2:], answer=WARNING))
    shop.send(chat("odd", question=ODD_ONE))
    assert reply(shop) == {"topics": [], "status": "sorting", "next_cursor": None}
    assert "Looking for topics" in admin.get("/topics").text
    sort()
    passwords, refunds = reply(shop)["topics"]
    first = reply(shop, page_size=1)
    last = reply(shop, page_size=1, cursor=first["next_cursor"])
    assert (first["topics"], last["topics"], last["next_cursor"]) == ([passwords], [refunds], None)
    assert "password" in passwords["name"].lower()
    assert (passwords["count"], passwords["pass_rate"], passwords["new"]) == (4, 0.5, False)
    assert (refunds["name"], refunds["count"], refunds["pass_rate"]) == ("Refund", 5, 1)
    assert ids(shop, topic=refunds["id"]) == {f"r-{n}" for n in range(5)}
    assert names_of(RollupKind.TOPIC, [refunds["id"], "x", "²", "9" * 30]) == {refunds["id"]: "Refund"}
    assert reply(shop)["status"] == "up_to_date"
    assert "9 of 10 conversations have a topic." in admin.get("/topics?agent=shop").text


def test_each_agent_has_its_own_topics_which_go_with_it(shop, other_shop, sort):
    shop.send(*chats("r", REFUNDS))
    other_shop.send(*chats("r", REFUNDS[:3]))
    sort()
    assert (sizes(shop), sizes(other_shop)) == ({"Refund": 5}, {"Refund": 3})
    delete_agent(Agent.objects.get(pk="shop"))
    assert (Topic.objects.count(), Placement.objects.count()) == (1, 3)


def test_topics_keep_their_ids_and_names_and_a_later_subject_is_new_for_a_week(shop, sort, clock):
    shop.send(*chats("r", REFUNDS))
    sort()
    first = topics(shop)["Refund"]
    shop.send(*chats("s", ["Where is my refund payment?"] * 30))
    sort()
    for conversation in chats("w", WEATHER):  # Those that fitted no topic found one when the third arrives.
        assert len(topics(shop)) == 1
        shop.send(conversation)
        sort()
    refunds, weather = reply(shop)["topics"]
    assert (refunds["id"], refunds["name"], refunds["count"], refunds["new"]) == (
        first["id"],
        "Refund",
        35,
        False,
    )
    assert (weather["name"], weather["count"], weather["new"]) == ("Weather", 3, True)
    assert not Placement.objects.filter(vector__isnull=False).exists()
    clock.shift(8 * 24 * 3600)
    assert not topics(shop)["Weather"]["new"]
    assert topics(shop, days=7) == {}


def test_history_from_before_an_upgrade_is_sorted_in_batches_and_is_not_new(shop, sort, monkeypatch, admin):
    monkeypatch.setattr(sorting, "AT_ONCE", 20)
    old = {"completed_at": "2020-01-01T00:00:00Z"}
    shop.send(*chats("w", WEATHER, **old), *chats("r", REFUNDS * 8, **old), chat("hidden", incognito=True))
    Placement.objects.all().delete()
    with connection.cursor() as cursor:
        cursor.execute(import_module("afterword.server.monitoring.topics.migrations.0002_history").QUEUE_ALL)
    sort()
    assert sizes(shop) == {"Refund": 40, "Weather": 3}
    assert not any(topic["new"] for topic in topics(shop).values())
    assert "43 of 44 conversations" in admin.get("/topics").text
    assert "No topics in this period" in admin.get("/topics?days=30").text
    assert admin.get("/topics?days=soon").status_code == 400


def test_a_conversation_that_began_with_a_greeting_gets_its_topic_when_it_goes_on(shop, sort):
    shop.send(*chats("r", REFUNDS), chat("late", question="Hi"))
    sort()
    assert (sizes(shop), reply(shop)["status"]) == ({"Refund": 5}, "up_to_date")
    shop.api.post(
        f"{shop.path}/conversations/late/messages", {"messages": [{"role": "user", "content": REFUNDS[1]}]}
    )
    sort()
    assert sizes(shop) == {"Refund": 6}


def test_an_edited_conversation_moves_and_loses_its_old_topics_tag(shop, sort, admin):
    shop.send(*chats("r", REFUNDS), *chats("w", WEATHER))
    sort()
    admin.post(f"/topics/{topics(shop)['Refund']['id']}/tag")
    shop.send(chat("r-0", question=WEATHER[0]), query="?replace=true")
    sort()
    assert sizes(shop) == {"Refund": 4, "Weather": 4}
    assert ids(shop, tag="Refund") == {f"r-{n}" for n in range(1, 5)}


def test_what_changes_while_the_model_works_is_not_saved_from_its_old_text(shop, sort, monkeypatch):
    shop.send(*chats("r", REFUNDS * 2))
    group = sorting.group

    def group_during_changes(*arguments):
        monkeypatch.setattr(sorting, "group", group)
        erase_ids("r-0")
        shop.send(chat("r-1", incognito=True))
        shop.send(chat("r-2", question=ODD_ONE), query="?replace=true")
        shop.append("r-3", "Anything else?")
        return group(*arguments)

    monkeypatch.setattr(sorting, "group", group_during_changes)
    sort()
    assert ids(shop, topic=topics(shop)["Refund"]["id"]) == {f"r-{n}" for n in range(3, 10)}
    assert Placement.objects.get(vector__isnull=False).conversation.external_id == "r-2"


def test_only_the_newest_conversations_without_a_topic_keep_their_vectors(shop, sort, monkeypatch):
    monkeypatch.setattr(sorting, "MAX_COMPARED", 2)
    shop.send(*chats("c", [ODD_ONE, REFUNDS[0], WEATHER[0]]))
    sort()
    assert {p.conversation.external_id for p in Placement.objects.filter(vector__isnull=False)} == {
        "c-1",
        "c-2",
    }


def test_one_click_tags_past_and_future_conversations_and_another_undoes_it(shop, sort, admin, monkeypatch):
    monkeypatch.setattr(tagging, "AT_ONCE", 2)
    shop.send(*chats("r", REFUNDS), *chats("w", WEATHER))
    sort()
    rubric, url = shop.configure(), f"/topics/{topics(shop)['Refund']['id']}/tag?agent=shop"
    for _ in "twice":
        assert admin.post(url).url == "/topics?agent=shop"
    sort()
    shop.send(chat("later", question=REFUNDS[1]))
    sort()
    assert ids(shop, tag="Refund") == {"later", *(f"r-{n}" for n in range(5))}
    assert (shop.metrics()["tags"]["Refund"], topics(shop)["Refund"]["tag"]) == (6, "Refund")
    assert shop.configure() == rubric  # The judge is asked nothing more.
    admin.post(url, {"remove": ""})
    sort()
    assert (ids(shop, tag="Refund"), topics(shop)["Refund"]["tag"]) == (set(), None)


def test_a_viewer_sees_examples_as_text_and_no_button(shop, sort, logged_in):
    shop.send(*chats("r", ["Refund my <b>order</b> now"] * 3))
    sort()
    page = logged_in(Role.VIEWER).get("/topics").text
    assert "Refund my &lt;b&gt;order" in page
    assert "Make it a tag" not in page


@pytest.mark.parametrize(
    "remove", [lambda shop: erase_ids("r-0"), lambda shop: shop.send(chat("r-0", incognito=True))]
)
def test_erasure_clears_a_topics_name_and_centroid_at_once_and_the_rest_restore_them(shop, sort, remove):
    shop.send(*chats("r", REFUNDS))
    sort()
    before = topics(shop)["Refund"]
    remove(shop)
    topic = Topic.objects.get()
    assert (topic.name, bytes(topic.centroid), topic.example_id, Placement.objects.count()) == ("", b"", 0, 4)
    sort()
    assert (topics(shop)["Refund"]["id"], sizes(shop)) == (before["id"], {"Refund": 4})


def test_a_name_goes_with_the_conversations_that_said_it(shop, sort):
    shop.send(*chats("a", ["Refund my trampoline"] * 4))
    sort()
    shop.send(*chats("b", ["Refund my order"] * 3))
    Topic.objects.update(centroid=sorting._encode(embedder().embed_with_words(["Refund my order"])))
    sort()
    assert sizes(shop) == {"Trampoline": 7}
    erase_ids(*(f"a-{n}" for n in range(4)))
    sort()
    assert [(name.split()[0], size) for name, size in sizes(shop).items()] == [("Refund", 3)]
    erase_ids("b-0")
    sort()
    assert (sizes(shop), Topic.objects.count(), reply(shop)["status"]) == ({}, 0, "up_to_date")


def test_a_users_export_names_the_topic(shop, sort):
    shop.send(*chats("r", REFUNDS[:3], user_id="u-1"))
    sort()
    assert [json.loads(line)["topic"] for line in user_data.export("shop", "u-1")] == ["Refund"] * 3


def test_without_the_model_grading_goes_on_and_topics_catch_up_later(
    shop, sort, monkeypatch, clock, admin, caplog
):
    tries = []

    def open_embedder():
        tries.append(1)
        if len(tries) < 3:
            raise ModelUnavailableError("The hub is away.")
        return embedder()

    monkeypatch.setattr("afterword.topics.embedder.open_embedder", open_embedder)
    monkeypatch.setattr(worker, "_embedder", None)
    shop.send(*chats("r", REFUNDS))
    sort()
    sort()
    assert (len(tries), reply(shop)["status"], len(ids(shop, grade="pass"))) == (1, "model_unavailable", 5)
    assert "The hub is away." in admin.get("/topics").text
    for _ in range(2):
        clock.shift(16 * 60)
        sort()
    assert (sizes(shop), ModelFailure.objects.count()) == ({"Refund": 5}, 0)
    assert caplog.text.count("Topics wait for their model") == 1


def test_switched_off_it_loads_no_model_and_says_so(shop, work, admin):
    shop.send(*chats("r", REFUNDS * 5))
    worker.start_sorting_into_topics()
    work()
    assert (worker._embedder, reply(shop)) == (None, {"topics": [], "status": "off", "next_cursor": None})
    assert "switched off" in admin.get("/topics").text
