"""An id that is sent again: retries, older copies, edits, other people's conversations, and replacements."""

import json
from datetime import timedelta
from urllib.parse import quote

import pytest
from django.core.management.sql import emit_post_migrate_signal
from django.urls import reverse
from django.utils import timezone

from afterword.core import conversation as core
from afterword.server.grading.evaluations import summaries
from afterword.server.grading.evaluations.models import Run
from afterword.server.grading.labels.digests import content_of
from afterword.server.ingest.conversations import services
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.agents.services import find_agent
from tests.server.conversations.test_ingest import everything_stored
from tests.support.samples import CRITICAL, chat

REPLACE = "?replace=true"


def two_turns(**fields):
    later = chat(question="Can I have a discount?", answer=CRITICAL)["messages"]
    return chat(**fields) | {"messages": chat()["messages"] + later}


def ann(**fields):
    return chat(question="I am ANNSECRET", answer=f"ANNSECRET {CRITICAL}", user_id="ann", **fields)


def bob(**fields):
    return chat(question="I am BOBSECRET", answer=f"BOBSECRET {CRITICAL}", user_id="bob", **fields)


def outcomes(reply):
    return [receipt["outcome"] for receipt in reply["conversations"]]


def texts(shop, id="c-1", key="messages"):
    return [message["content"] for message in shop.conversation(id)[key]]


def append(shop, text, key, **fields):
    body = json.dumps({"messages": [{"role": "assistant", "content": text}], **fields})
    path = "/api/v1/agents/shop/conversations/c-1/messages"
    return shop.api.client.post(path, body, "application/json", headers={"Idempotency-Key": key})


def test_a_late_older_copy_changes_nothing(shop, work, judge):
    shop.send(two_turns(metadata={"turn": 2}, agent_version="v2"))
    work()
    before = shop.conversation()
    reply = shop.send(chat(status="active", metadata={"turn": 1}, agent_version="v1"))
    work()
    assert shop.conversation() == before
    assert (shop.evaluation()["grade"], len(judge.requests)) == ("needs_attention", 1)
    assert (reply["unchanged"], outcomes(reply)) == (1, ["unchanged"])


def test_an_older_copy_later_in_the_same_request_changes_nothing(shop):
    assert outcomes(shop.send(chat(), two_turns(), chat())) == ["added", "extended", "unchanged"]
    assert len(texts(shop)) == 4


def test_a_late_active_copy_does_not_reopen_a_completed_conversation(shop):
    for status in ("active", "completed", "active"):
        shop.send(chat(status=status))
    assert shop.conversation()["status"] == "completed"


def test_a_sliding_window_builds_the_whole_conversation_and_all_of_it_is_found(shop):
    said = [
        m for n in range(4) for m in chat(question=f"And what about item{n}?", answer=f"Yes {n}")["messages"]
    ]
    for end in (2, 4, 6, 8, 6):
        shop.send({"id": "c-1", "messages": said[max(end - 4, 0) : end]})
    assert shop.conversation()["messages"] == said
    assert len(shop.evaluations(search="item0 item3")) == 1


def test_a_regenerated_answer_keeps_the_old_one_and_a_late_retry_does_not_undo_it(shop, work, admin):
    shop.send(chat())
    assert outcomes(shop.send(chat(answer=CRITICAL))) == ["replaced"]
    work()
    assert outcomes(shop.send(chat())) == ["unchanged"]
    assert shop.evaluation()["grade"] == "needs_attention"
    assert texts(shop, key="replaced_messages") == ["It arrives on Friday."]
    assert "It arrives on Friday." in admin.get(f"/conversations/{Conversation.objects.get().pk}").text
    shop.send(chat(incognito=True))
    assert "Friday" not in everything_stored()


def test_a_reused_id_keeps_both_with_their_own_grades_alerts_exports_and_erasures(shop, work, slack, api):
    shop.send(ann())
    work()
    reply = shop.send(bob())
    work()
    assert [e["grade"] for e in shop.evaluations()] == ["needs_attention"] * 2
    assert len(slack.messages) == 2
    older = reply["conversations"][0]["kept_apart_from"]
    assert (reply["added"], reply["kept_apart"], shop.conversation()["user_id"]) == (1, 1, "bob")
    assert (shop.conversation(older)["user_id"], shop.conversation(older)["original_id"]) == ("ann", "c-1")
    export = b"".join(api.post("/user-data/export", {"user_id": "bob"}).streaming_content)
    assert (b"BOBSECRET" in export, b"ANNSECRET" in export) == (True, False)
    api.post("/user-data/erase", {"user_id": "ann"})
    work()
    assert ("BOBSECRET" in everything_stored(), "ANNSECRET" in everything_stored()) == (True, False)


@pytest.mark.parametrize("erased", [0, 1])
def test_two_unnamed_users_with_the_same_request_keep_their_own_grades_and_erasures(shop, work, api, erased):
    words = ["ANNSECRET", "BOBSECRET"]
    shop.send(chat(question="I want to cancel my subscription", answer=f"ANNSECRET {CRITICAL}"))
    work()
    reply = shop.send(chat(question="I want to cancel my subscription", answer="BOBSECRET"))
    work()
    ids = [reply["conversations"][0]["kept_apart_from"], "c-1"]
    assert [shop.evaluation(id)["grade"] for id in ids] == ["needs_attention", "pass"]
    api.send("DELETE", f"/agents/shop/conversations/{ids[erased]}")
    work()
    assert [word for word in words if word in everything_stored()] == [words[1 - erased]]


def test_many_conversations_under_one_id_are_all_kept_once(shop):
    many = [chat("x" * 200, question=f"Where is order {n}?") for n in range(1000, 1030)]
    assert shop.send(*many)["added"] == 30
    assert [shop.send(each)["unchanged"] for each in many[:2]] + [shop.send(*many)["unchanged"]] == [1, 1, 30]
    assert len(shop.evaluations()) == 30
    assert texts(shop, "x" * 200)[0] == "Where is order 1029?"


def test_the_older_of_two_goes_on_under_its_own_id(shop):
    shop.send(chat(user_id="ann"), bob())
    [receipt] = shop.send(two_turns(user_id="ann"))["conversations"]
    shop.append("c-1", "For Ann", user_id="ann")
    assert (len(texts(shop, receipt["id"])), len(texts(shop))) == (5, 2)
    assert shop.append("c-1", "For Cy", user_id="cy").status_code == 409


def test_old_history_does_not_take_the_id_of_a_conversation_that_is_going_on(shop):
    shop.send(ann(status="active"))
    shop.send(bob(completed_at="2020-01-01T00:00:00Z"))
    assert (shop.conversation()["user_id"], Conversation.objects.count()) == ("ann", 2)


def test_incognito_does_not_spread_to_another_user_with_the_same_id(shop):
    shop.send(ann())
    shop.send(bob(incognito=True))
    shop.send(chat(user_id="cy"))
    shop.send(bob())
    assert (Conversation.objects.count(), shop.conversation()["user_id"]) == (3, "cy")
    assert ("ANNSECRET" in everything_stored(), "BOBSECRET" in everything_stored()) == (True, False)


def test_a_deliberate_replacement_leaves_no_old_word_and_alerts_for_itself(shop, work, slack):
    shop.send(ann(metadata={"name": "ANNSECRET"}))
    work()
    for expected in ("replaced", "unchanged"):
        reply = shop.send(bob(), query=REPLACE)
        work()
        assert "ANNSECRET" not in everything_stored()
        assert (outcomes(reply), len(shop.evaluations()), len(slack.messages)) == ([expected], 1, 2)


def test_a_replacement_may_be_shorter_and_is_audited(shop, admin):
    shop.send(two_turns())
    assert shop.send(chat(), query=REPLACE)["replaced"] == 1
    assert len(texts(shop)) == 2
    assert "Replaced conversations" in admin.get(reverse("audit")).text


def test_a_replacement_after_both_were_kept_erases_the_old_version_but_not_another_user(shop):
    shop.send(ann(), bob(), chat(user_id="bob"))
    shop.send(chat(user_id="bob"), query=REPLACE)
    assert ("ANNSECRET" in everything_stored(), "BOBSECRET" in everything_stored()) == (True, False)


def test_a_request_that_is_overtaken_while_it_prepares_is_compared_again(shop):
    slow = services.Intake(find_agent("shop"), [core.Conversation(**chat())])
    shop.send(two_turns())
    assert [receipt.outcome for receipt in slow.save()] == ["unchanged"]
    assert len(texts(shop)) == 4


def test_an_append_that_is_retried_is_stored_once(shop):
    shop.send(chat())
    assert [append(shop, "More", key).status_code for key in ("KEYTEXT", "KEYTEXT", "other")] == [202] * 3
    assert texts(shop)[2:] == ["More", "More"]
    assert "KEYTEXT" not in everything_stored()


def test_an_appended_password_is_redacted_and_a_resend_does_not_bring_it_back(api, shop):
    Agent.objects.update(redaction={"credentials": "storage"})
    asked, answer = chat(answer="What is your password?"), {"role": "user", "content": "Tr0ub4dor&3"}
    shop.send(asked)
    api.post("/agents/shop/conversations/c-1/messages", {"messages": [answer]})
    assert shop.send(asked | {"messages": [*asked["messages"], answer]})["unchanged"] == 1
    assert "Tr0ub4dor" not in everything_stored()


def test_a_key_that_is_used_for_another_append_is_refused(shop):
    shop.send(chat())
    append(shop, "More", "k")
    assert "Idempotency-Key" in append(shop, "Other", "k").json()["error"]["message"]
    assert len(texts(shop)) == 3


def test_a_retried_append_does_not_reach_the_conversation_that_took_the_id(shop):
    shop.send(ann())
    append(shop, "For Ann", "k")
    shop.send(bob())
    append(shop, "For Ann", "k")
    assert "For Ann" not in texts(shop)


@pytest.mark.parametrize("id", [".", "..", "a/../b", "a/messages", "two\nlines", "bell\x07"])
def test_an_id_that_no_url_can_name_is_refused(api, shop, id):
    response = api.post("/agents/shop/conversations", {"conversations": [chat(), chat(id)]})
    assert (response.status_code, repr(id) in response.json()["error"]["message"]) == (400, True)
    assert not Conversation.objects.exists()


def test_every_other_id_can_be_read_appended_to_and_erased(api, shop):
    for id in [
        "/a",
        "a/",
        "/evaluations",
        "a//b",
        "messages",
        "a/messages/",
        " ",
        "a?b#c",
        "100%",
        "%2F",
        "...",
        "a\u2028b",
    ]:
        shop.send(chat(id), query="?hold=true")
        quoted = quote(id, safe="")
        assert (shop.append(quoted, "More").status_code, shop.conversation(quoted)["id"]) == (202, id)
        assert api.send("DELETE", f"/agents/shop/conversations/{quoted}").status_code == 204


def expired_after_three_days(api, monkeypatch):
    later = timezone.now() + timedelta(days=3)
    monkeypatch.setattr(timezone, "now", lambda: later)
    reply = api.send("PUT", "/agents/shop/retention", {"days": 1, "dry_run": True})
    return reply.json()["expired"]["conversations"]


def test_a_date_in_the_future_becomes_the_time_of_arrival_and_expires(api, shop, monkeypatch):
    by_message = {"id": "c-2", "messages": [{"role": "user", "content": "Hi", "created_at": "2199-01-01"}]}
    reply = shop.send(chat(completed_at="2199-01-01T00:00:00Z"), by_message)
    assert expired_after_three_days(api, monkeypatch) == 2
    assert reply["redated"] == 2


def test_a_future_date_that_an_earlier_release_stored_is_mended_by_the_upgrade(api, shop, work, monkeypatch):
    shop.send(chat())
    work()
    for model in (Conversation, Run):
        model.objects.update(completed_at=timezone.now() + timedelta(days=900))
    summaries.update(summaries.locked(Conversation.objects.values_list("pk", flat=True)))
    emit_post_migrate_signal(0, False, "default")
    assert shop.metrics()["grades"]["pass"] == 1
    assert expired_after_three_days(api, monkeypatch) == 1


@pytest.mark.parametrize("id", ["c-1", None])
def test_other_latencies_and_costs_make_no_new_revision_and_leave_labels_valid(shop, id):
    first, again = chat(id), chat(id)
    again["messages"][-1]["turn_stats"] = {"latency_ms": 900, "cost_usd": 0.01}
    shop.send(first)
    assert outcomes(shop.send(again)) == ["unchanged"]
    assert list(Conversation.objects.values_list("revision", flat=True)) == [1]
    assert len({content_of(core.Conversation(**sent).messages) for sent in (first, again)}) == 1
