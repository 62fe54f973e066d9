import csv
import io
import json
from datetime import timedelta

import pytest
from django.db import DatabaseError, OperationalError, connection, transaction
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from afterword.server.governance.request_audit import routes
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.platform.accounts.models import ApiKey, Role, Scope, User
from afterword.server.platform.audit import search
from afterword.server.platform.audit.log import Actor, record
from afterword.server.platform.audit.models import ActorKind, Entry, EntryKind
from afterword.server.setup.usage import views as usage_views
from tests.support.samples import chat

PRIVATE = {"id": "zebra-chat", "user_id": "zebra-user", "messages": [{"role": "user", "content": "zebra"}]}


def last():
    return Entry.objects.latest("pk")


def everything():
    return str(list(Entry.objects.values()))


@pytest.fixture
def clock(monkeypatch):
    """Stands still until `clock[0]` is moved."""
    now = [timezone.now()]
    monkeypatch.setattr(timezone, "now", lambda: now[0])
    return now


def test_a_change_says_who_what_and_from_where(shop):
    shop.configure(enabled=False, criteria=[])
    entry = last()
    assert (entry.actor_kind, entry.actor, entry.address) == ("key", "tests", "127.0.0.1")
    assert (entry.kind, entry.action, entry.agent_id) == ("changed", "Changed the rubric", "shop")
    assert entry.lines == ["Rubric version: number 2 → 3; evaluation on yes → no; criteria changed"]


def test_roles_and_keys_are_recorded_and_outlive_whom_they_name(admin):
    ada = User.objects.create(email="ada@example.com", role=Role.VIEWER)
    admin.post(f"/people/{ada.pk}", {"role": Role.ADMIN.value})
    admin.post(f"/people/{ada.pk}", {"remove": ""})
    token = admin.post("/keys", {"name": "ci", "scope": "read"}).context["token"]
    admin.post(f"/keys/{ApiKey.objects.get().pk}/revoke")
    User.objects.all().delete()
    assert [(e.actor, *e.lines) for e in Entry.objects.filter(kind=EntryKind.CHANGED).order_by("pk")] == [
        ("admin@example.com", "Person ada@example.com: role Viewer → Admin"),
        ("admin@example.com", "Person ada@example.com: removed (role Admin)"),
        ("admin@example.com", "API key ci: added (scope Read)"),
        ("admin@example.com", "API key ci: removed (scope Read)"),
    ]
    assert token not in everything()


def test_secrets_are_only_said_to_have_changed(admin):
    for secret in ("first-secret", "second-secret"):
        admin.post("/alerts/webhook", {"webhook-url": f"http://127.0.0.1:9/{secret}"})
    assert "secrets changed" in last().lines[0]
    link = admin.post("/people", {"email": "new@example.com", "role": 1}).context["invitation"]["url"]
    Client().post(link, {"password": "third-secret"})
    assert (last().actor, last().route) == ("new@example.com", "join_link")
    assert "-secret" not in everything()
    assert link.rpartition("/")[2] not in everything()


def test_what_changed_nothing_makes_no_entry(shop, admin, logged_in):
    viewer, before = logged_in(Role.VIEWER), Entry.objects.count()
    admin.post("/keys", {"name": ""})
    admin.post("/keys/999/revoke")
    admin.post("/agents/shop/delete", {"confirm": "no"})
    viewer.post("/keys", {"name": "mine", "scope": "admin"})
    shop.api.send("PATCH", "/agents/shop/evaluation-config", {"criteria": 7})
    shop.api.get("/agents/shop/conversations/none")
    shop.api.get("/agents/shop/evaluations/no-uuid")
    shop.send(chat())
    shop.append("c-1", "Ingest is not recorded.")
    shop.metrics()
    assert Entry.objects.count() == before


def test_a_preview_or_a_dry_run_makes_no_entry(shop, admin):
    shop.send(PRIVATE)
    before = Entry.objects.count()
    answers = [
        admin.post("/agents/shop/delete", headers={"X-Describe": "true"}),
        admin.post(reverse("find_user", args=["shop"]), {"user_id": "zebra-user"}),
        admin.post(reverse("rubric_history", args=["shop"]), {"restore": 1}),
        shop.api.send(
            "POST",
            reverse("api:erase_user", args=["shop"]).removeprefix("/api/v1"),
            {"user_id": "zebra-user", "dry_run": True},
        ),
    ]
    assert [answer.status_code for answer in answers] == [200] * 4
    assert Entry.objects.count() == before


def test_a_change_is_recorded_though_its_view_then_crashes(admin, monkeypatch):
    admin.raise_request_exception = False
    monkeypatch.setattr(usage_views, "redirect", lambda *_: 1 / 0)
    assert admin.post("/usage", {"limit": 5}).status_code == 500
    assert last().details == {"changes": ["Budget: monthly limit in credits unlimited → 5"], "status": 500}


def test_a_route_without_words_is_recorded_all_the_same(admin, monkeypatch):
    monkeypatch.delitem(routes.CHANGES, "usage")
    monkeypatch.setattr(routes, "UNRECORDED", {"usage"})  # As a page that has only now gained a form.
    admin.post("/usage", {"limit": 5})
    assert (last().action, last().lines) == ("usage", ["Budget: monthly limit in credits unlimited → 5"])


def test_a_page_that_polls_makes_one_entry_in_ten_minutes(shop, admin, clock):
    shop.send(chat())
    page, views = (
        f"/conversations/{Conversation.objects.get().pk}",
        Entry.objects.filter(kind=EntryKind.VIEWED),
    )
    for _ in range(2):
        admin.get(page, headers={"HX-Request": "true", "X-Live-Version": "old"})
    assert views.count() == 1
    clock[0] += timedelta(minutes=10)
    admin.get(page)
    assert views.count() == 2


@pytest.mark.parametrize("method", ["POST", "OPTIONS"])
def test_a_page_is_a_view_by_whichever_method_it_is_asked_for(shop, admin, method):
    shop.send(PRIVATE)
    assert "zebra" in admin.generic(method, f"/conversations/{Conversation.objects.get().pk}").text
    assert (last().kind, last().action) == ("viewed", "Viewed a conversation")


def full_disk(table):
    def refuse(execute, sql, *arguments):
        if sql.startswith((f'INSERT INTO "{table}"', f'UPDATE "{table}"')):
            raise OperationalError("database or disk is full")
        return execute(sql, *arguments)

    return connection.execute_wrapper(refuse)


def test_what_cannot_be_recorded_is_not_shown_and_the_answer_says_why(shop, admin):
    shop.send(PRIVATE)
    admin.raise_request_exception = shop.api.client.raise_request_exception = False
    with full_disk("audit_entry"):
        page = admin.get(f"/conversations/{Conversation.objects.get().pk}")
        reply = shop.api.get("/agents/shop/conversations/zebra-chat")
    for answer in (page, reply):
        assert (answer.status_code, answer["Retry-After"]) == (503, "5")
        assert "disk is full" in answer.text
        assert "zebra" not in answer.text
    assert reply.json()["error"]["code"] == "unavailable"


def test_an_erasure_or_a_new_role_is_undone_if_its_entry_fails(shop, admin):
    shop.send(chat())
    ada = User.objects.create(email="ada@example.com", role=Role.VIEWER)
    admin.raise_request_exception = shop.api.client.raise_request_exception = False
    with full_disk("audit_entry"):
        assert admin.post(f"/people/{ada.pk}", {"role": Role.ADMIN.value}).status_code == 503
        assert shop.api.send("DELETE", "/agents/shop/conversations/c-1").status_code == 503
    assert (User.objects.get(pk=ada.pk).role, Conversation.objects.count()) == (Role.VIEWER, 1)


def test_a_key_reads_figures_though_its_use_cannot_be_noted(api):
    with full_disk("accounts_apikey"):
        assert api.get("/agents").status_code == 200


def test_every_export_is_recorded(shop):
    for _ in range(2):
        b"".join(shop.api.get("/agents/shop/export", format="csv").streaming_content)
    assert Entry.objects.filter(kind=EntryKind.EXPORTED, agent_id="shop").count() == 2


def test_an_erased_user_can_be_asked_about_but_not_read(shop, admin, work):
    shop.send(PRIVATE, chat())
    work()
    admin.get(f"/conversations/{Conversation.objects.get(external_id='zebra-chat').pk}")
    admin.get("/chats", {"q": "zebra", "agent": "zebra"})
    shop.api.get(f"/agents/shop/evaluations/{shop.evaluation('zebra-chat')['evaluation_id']}")
    shop.conversation("c-1")
    assert shop.api.send("DELETE", "/agents/shop/conversations/zebra-chat").status_code == 204
    for question in ({"user_id": "zebra-user"}, {"conversation_id": "zebra-chat"}):
        entries = shop.api.get("/audit-log", **question).json()["entries"]
        actions = [entry["action"] for entry in entries]
        assert actions == ["Erased a conversation", "Viewed an evaluation", "Viewed a conversation"]
    assert "zebra" not in everything()


def test_the_review_queue_records_the_conversation_that_it_shows(shop, admin, work):
    shop.send(chat())
    work()
    admin.get("/agents/shop/review")
    entries = shop.api.get("/audit-log", conversation_id="c-1").json()["entries"]
    assert [(e["actor"], e["action"]) for e in entries] == [("admin@example.com", "Viewed a conversation")]


def test_logins_are_recorded_but_not_what_was_typed(monkeypatch, clock):
    monkeypatch.setattr("afterword.server.platform.accounts.views.PER_EMAIL", 1)
    ada, client = User(email="ada@example.com", role=Role.ADMIN), Client()
    ada.set_password("right")
    ada.save()
    client.post("/login", {"email": ada.email, "password": "right"})
    client.post("/logout")
    for unknown in ("p@ssw0rd.example", "nobody@example.com"):
        client.post("/login", {"email": unknown, "password": "x"})
    for _ in range(3):
        client.post("/login", {"email": ada.email, "password": "wrong"})
    assert list(Entry.objects.order_by("pk").values_list("actor", "action", "target")) == [
        (ada.email, "Logged in with a password", ""),
        (ada.email, "Logged out", ""),
        ("Someone", "Failed to log in", "an unknown email"),
        ("Someone", "Failed to log in", ada.email),
        ("Someone", "Was stopped after too many failed logins", ada.email),
    ]


def test_commands_are_recorded(admin, afterword, monkeypatch):
    monkeypatch.setattr("afterword.cli.admin.open_database", lambda: None)
    afterword("key", "create", "ci")
    afterword("password", "reset", "admin@example.com")
    targets = Entry.objects.filter(actor_kind="terminal").order_by("pk").values_list("target", flat=True)
    assert list(targets) == ["admin key ci", "admin@example.com"]


def test_the_database_refuses_to_change_an_entry():
    record(EntryKind.ERASED, "Erased")
    replace = "INSERT OR REPLACE INTO audit_entry SELECT * FROM audit_entry"
    own = replace if connection.vendor == "sqlite" else "TRUNCATE audit_entry CASCADE"
    for sql in ("UPDATE audit_entry SET actor = 'other'", "DELETE FROM audit_entry", own):
        with pytest.raises(DatabaseError, match="append-only"), transaction.atomic():
            connection.cursor().execute(sql)
    assert last().actor == "Afterword"


def test_two_repeats_at_one_moment_make_one_entry(clock, monkeypatch):
    monkeypatch.setattr("django.db.models.QuerySet.exists", lambda _: False)
    for _ in range(2):
        record(EntryKind.VIEWED, "Viewed", once=True)
    assert Entry.objects.count() == 1


def test_pages_and_exports_lose_no_entry_of_the_same_moment(api, monkeypatch):
    moment = timezone.now()
    for _ in range(5):
        Entry.objects.create(at=moment, kind=EntryKind.ERASED, actor_kind=ActorKind.SYSTEM)
    newest_first, seen, query = sorted(e.pk for e in Entry.objects.all())[::-1], [], {}
    while query.get("cursor", True):
        page = api.get("/audit-log", kind="erased", page_size=2, **query).json()
        seen, query = seen + [entry["id"] for entry in page["entries"]], {"cursor": page["next_cursor"]}
    monkeypatch.setattr(search, "BATCH", 2)
    lines = api.get("/audit-log/export", kind="erased", format="jsonl").streaming_content
    assert seen == [json.loads(line)["id"] for line in lines] == newest_first


def test_a_name_stays_text_in_the_page_and_the_spreadsheet(admin):
    record(EntryKind.ERASED, "Erased", by=Actor(ActorKind.KEY, "=1+1<b>\nforged"))
    assert "=1+1&lt;b&gt;" in admin.get("/audit").text
    content = b"".join(admin.get("/audit/export", {"kind": "erased"}).streaming_content)
    (row,) = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert row["actor"] == "'=1+1<b>\nforged"
    assert (last().actor, last().action) == ("admin@example.com", "Exported the audit log")


def test_the_page_filters_by_the_viewers_days(admin):
    for at in ("2026-06-09T14:59:59Z", "2026-06-09T15:00:00Z", "2026-06-10T15:00:00Z"):
        Entry.objects.create(at=at, action=at)
    admin.cookies["afterword_zone"] = "Asia/Tokyo"
    page = admin.get("/audit", {"first_day": "2026-06-10", "last_day": "2026-06-10"})
    assert [entry.action for entry in page.context["entries"]] == ["2026-06-09T15:00:00Z"]


def test_bad_filters_are_refused(admin, api):
    assert "problem" in admin.get("/audit", {"last_day": "9999-12-31"}).text
    assert admin.get("/audit/export", {"kind": "other"}).status_code == 400
    assert admin.get("/audit", {"cursor": "99999"}).status_code == 400
    for query in ({"cursor": "99999"}, {"since": "0001-01-01T00:00:00+09:00"}, {"kind": "other"}):
        assert api.get("/audit-log", **query).status_code == 400


def test_only_an_admin_key_for_all_agents_reads_the_log(shop, api_with):
    for key in ([Scope.READ], [Scope.ADMIN, "shop"]):
        assert api_with(*key).get("/audit-log", agent="shop").status_code == 403
