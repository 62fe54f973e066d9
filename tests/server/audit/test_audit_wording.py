"""Entries say what was true before a change and what an export held, in words that a person knows."""

import csv
import io

import pytest
from django.urls import reverse

from afterword.formats.goldens import template_csv
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.platform.accounts.models import Role, User
from afterword.server.platform.audit.log import Actor, record
from afterword.server.platform.audit.models import ActorKind, Entry, EntryKind
from tests.server.audit.test_audit_log import PRIVATE, everything, last
from tests.support.samples import broken_tool, chat

ADDRESS = "http://127.0.0.1:9"  # Only saved: no test runs against it.


@pytest.mark.parametrize(
    ("method", "route", "body", "line"),
    [
        (
            "PATCH",
            "redaction",
            {"cards": "storage"},
            "Redaction: card numbers “on the way out” → “before storage”",
        ),
        ("PUT", "reflection-schedule", {"every": "week"}, "Reflections: schedule Daily → Weekly"),
        ("PUT", "retention", {"days": 30}, "Retention: days to keep conversations unlimited → 30"),
        (
            "PATCH",
            "evaluation-config",
            {"sampling": {"rate": 0.1, "daily_budget_usd": 50}},
            "Rubric version: number 2 → 3; share judged 100% → 10%; daily budget unlimited → $50.00",
        ),
    ],
)
def test_a_first_change_starts_from_the_default(shop, method, route, body, line):
    assert shop.api.send(method, f"{shop.path}/{route}", body).status_code == 200
    assert last().lines == [line]


def test_a_change_to_an_issue_has_its_earlier_state_and_no_comment(shop, admin, work):
    shop.send(broken_tool())
    work()
    (issue,) = shop.api.get(f"{shop.path}/issues").json()["issues"]
    shop.api.send("PATCH", f"{shop.path}/issues/{issue['id']}", {"state": "resolved", "note": "zebra"})
    assert last().lines == ["Issue: state Open → Resolved"]
    admin.get(f"/issues/{issue['id']}")
    assert (last().action, last().agent_id) == ("Viewed an issue", "shop")
    assert "find_order" in admin.get("/audit").text
    assert "zebra" not in everything()
    assert b"find_order" not in admin.get("/audit/export").getvalue()


def test_a_secret_that_is_kept_is_not_said_to_have_changed(shop):
    for target in ({"key": "first-secret"}, {"timeout": 5}):
        shop.api.send("PUT", f"{shop.path}/golden-target", {"kind": "agui", "url": ADDRESS} | target)
    assert last().lines == ["Test target: timeout changed"]


def test_an_export_says_what_it_held_but_not_what_was_searched_for(shop, admin, work):
    shop.send(chat("striped", question="Where is my zebra?"), chat())
    work()
    query = {"format": "csv", "agent": "shop", "search": "zebra", "grade": "pass", "transcripts": "true"}
    b"".join(admin.get(reverse("download_export"), query).streaming_content)
    contents, chosen, file = last().lines
    assert contents == "Contents: 1 conversation, with grades and full transcripts"
    assert chosen == "Filtered by: grade Pass; search words"
    assert file.endswith(".csv")
    b"".join(shop.api.get(f"{shop.path}/export", format="jsonl").streaming_content)
    assert last().lines[0] == "Contents: 2 conversations, with grades and quotes but no transcripts"
    assert "zebra" not in everything()


def test_every_kind_of_download_says_what_it_held(shop, admin, work):
    shop.send(PRIVATE)
    work()
    shop.api.send("POST", f"{shop.path}/golden-import", template_csv().encode())
    downloads = {
        "1 of 2 test cases": lambda: shop.api.get(f"{shop.path}/golden-export", tag="smoke"),
        "1 conversation of one user": lambda: shop.api.post("/user-data/export", {"user_id": "zebra-user"}),
        "from 1 conversation": lambda: shop.api.get(f"{shop.path}/training-data", kind="chat"),
        "Filtered by: kind Logins": lambda: admin.get("/audit/export", {"kind": "login"}),
        "File: shop.rubric.yaml": lambda: admin.get(reverse("export_rubric", args=["shop"])),
    }
    for words, download in downloads.items():
        download().getvalue()
        assert words in " ".join(last().lines)


def found(admin, **query):
    return [entry.action for entry in admin.get("/audit", query | {"kind": "erased"}).context["entries"]]


def test_people_and_agents_are_found_by_a_part_of_their_name(shop, admin):
    shop.api.send("PATCH", shop.path, {"name": "Fahrräder"})
    person = User.objects.create(email="new@example.com", name="Émile Test", role=Role.EDITOR)
    record(EntryKind.ERASED, "By a person", by=Actor(ActorKind.PERSON, "old@example.com", person.pk))
    record(EntryKind.ERASED, "By a key", by=Actor(ActorKind.KEY, "Nightly", person.pk), agent_id="shop")
    record(EntryKind.ERASED, "Of a deleted agent", agent_id="shop-two")
    assert found(admin, actor="émile") == found(admin, actor="OLD@") == ["By a person"]
    assert found(admin, actor="night") == found(admin, agent="FAHRRÄ") == ["By a key"]
    assert found(admin, agent="shop") == ["By a key"]
    assert found(admin, agent="Shop Two") == ["Of a deleted agent"]
    assert found(admin, agent="nobody") == found(admin, actor="!") == []
    assert len(shop.api.get("/audit-log", kind="erased", actor_name="émile").json()["entries"]) == 1


def test_the_page_names_things_until_they_are_erased_and_an_export_names_no_conversation(shop, admin, work):
    shop.send(PRIVATE)
    work()
    pk = Conversation.objects.get().pk
    admin.get(f"/conversations/{pk}")
    page = admin.get("/audit").text
    assert ("Conversation zebra-chat" in page, f"conversation {pk}" in page) == (True, False)
    text = admin.get("/audit/export", {"conversation_id": "zebra-chat"}).getvalue().decode("utf-8-sig")
    (row,) = csv.DictReader(io.StringIO(text))
    assert (row["agent_name"], row["object"], "zebra" in text) == ("Shop", "Conversation", False)
    shop.api.send("DELETE", f"{shop.path}/conversations/zebra-chat")
    page = admin.get("/audit").text
    assert ("Conversation (deleted)" in page, "zebra" in page) == (True, False)


def test_entries_of_the_first_release_read_well(admin):
    changes = ["Redaction: cards none → storage; names none → off; emails outbound → judge"]
    record(EntryKind.CHANGED, "Changed what is redacted", changes=changes, all_agents=False, status=500)
    assert last().lines == [
        "Redaction: card numbers (default) → “before storage”; people's names (default) → never; "
        "email addresses “on the way out” → “before the judge”",
        "All agents: no",
        "The server failed (error 500), so the change may not have been saved.",
    ]
    record(EntryKind.CHANGED, "Sent a test alert", target="medium slack")
    record(EntryKind.VIEWED, "Viewed a test's result", target="run 3, result 917")
    Entry.objects.create(kind=EntryKind.EXPORTED, action="Exported evaluations")
    page = admin.get("/audit").text
    assert all(words in page for words in ("Slack", "Run 3", "What it held was not recorded"))
    assert not any(code in page for code in ("medium slack", "result 917"))


@pytest.mark.parametrize(("button", "verb"), [("start", "Started"), ("cancel", "Cancelled")])
def test_an_entry_says_which_button_was_pressed(shop, admin, button, verb):
    shop.send(chat("a"))
    batch = admin.post(reverse("evaluate_selection"), {"all": ""}).url
    admin.post(batch, {button: ""})
    assert last().action == f"{verb} a batch of evaluations"
