"""`make release-fixture`: fills an installation through the product, and keeps it for later releases to open.

Run it for each release, and never change the files of one that is out. pytest runs it only when it is named.
"""

import json
import secrets
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2
import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from django.utils import timezone

from afterword.formats.goldens import template_csv
from afterword.judge import models as judge_models
from afterword.server.admin.onboarding.made_up import add_history
from afterword.server.admin.operations import archive, backups, schema, table_copy
from afterword.server.governance.siem import gaps
from afterword.server.governance.siem.models import Destination
from afterword.server.grading.evaluations import pacing
from afterword.server.grading.teaching import examples as taught_examples
from afterword.server.improvement.goldens.models import StoredGolden
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.ingest.traces.models import Thread
from afterword.server.monitoring.analytics import drift
from afterword.server.monitoring.topics import worker as topics_worker
from afterword.server.monitoring.topics.models import ModelFailure
from afterword.server.platform.accounts.keys import create_key
from afterword.server.platform.accounts.models import Role
from afterword.server.platform.tasks import background, heartbeat
from afterword.server.platform.web.environment import remember_address
from afterword.server.setup.usage import credits
from afterword.sources.folder import Folder
from tests.formats.conversations import spans
from tests.server.conftest import Api, Shop
from tests.server.goldens.bikes import BikeShop, Suite
from tests.server.operations import rows
from tests.server.reflections.kettles import Kettles
from tests.server.sources.conftest import Sources
from tests.server.sso.test_sign_on import Company
from tests.server.teaching.test_teaching import Owner as Teacher
from tests.server.trials.test_ask import Asker
from tests.support.embedded import ScriptedEmbeddedJudge
from tests.support.identity_provider import identity_provider
from tests.support.judge import follow_directions
from tests.support.reflections import HAGGLING, KettleShop, play_the_judge
from tests.support.samples import CRITICAL, WARNING, broken_tool, chat
from tests.support.scores import DIMENSIONS, giving
from tests.support.topics import REFUNDS, chats, embedder

RELEASES = Path(__file__).parent / "releases"

# Replies that do not depend on the day, and so must be given for ever.
ROUTES = [
    *["/agents", "/erasures/1", "/compliance/reports/1"],
    *(
        f"/agents/shop/{route}"
        for route in [
            *["evaluations", "evaluations?search=订单", "evaluations?tag=refund", "evaluation-config"],
            *["conversations/critical", "conversations/traced", "critical-results", "versions", "scorers"],
            *["goldens", "golden-runs/1", "golden-target", "trials/1", "retention", "subscription"],
            *["issues?state=resolved", "settings", "golden-runs/2", "evaluations?metadata.rating=2"],
        ]
    ),
    *(f"/agents/kettles/{route}" for route in ["evaluations", "reflections", "proposals"]),
]
PAGES = [
    *["/", "/chats", "/data", "/agents", "/analytics", "/analytics/drift", "/usage", "/people", "/keys"],
    *["/alerts", "/judges", "/audit", "/siem", "/templates", "/compliance/critical", "/compliance/reports/1"],
    *(f"/agents/shop/{page}" for page in ["rubric", "history", "versions", "review", "privacy", "scorers"]),
    *["/tests/shop/cases", "/tests/shop/runs/1", "/reflections/kettles/proposals/1"],
    *["/evaluations", "/issues", "/issues/1", "/topics", "/ask", "/sources/1", "/tests/shop/runs/2"],
    *(f"/agents/shop/{page}" for page in ["health", "policy", "sampling", "review/teach", "mappings/1"]),
]


@pytest.fixture
def on_sqlite():
    return True


class Owner:
    """Uses every feature, and insists that each step works."""

    def __init__(self, shop, admin, judge, work):
        self.shop, self.api, self.admin, self.judge, self.work = shop, shop.api, admin, judge, work

    def call(self, method, route, body=None):
        response = self.api.send(method, route.replace("~", self.shop.path), body)
        assert response.status_code < 300, (route, response.content)
        return response.json() if response.content else None

    def submit(self, page, **form):
        sent_from_a_page = {"csrfmiddlewaretoken": secrets.token_hex(32)}
        assert self.admin.post(page, form | sent_from_a_page).status_code < 400, page

    def set_up(self, folder):
        remember_address(served_address="http://127.0.0.1:8400")
        self.submit("/usage", limit=100_000)
        self.submit("/alerts/slack", **{"slack-token": "xoxb-stored"})
        self.submit("/judges", provider="openai", model="stored", key="sk-stored")
        self.submit("/people", email="invited@example.com", role=Role.EDITOR.value)
        self.submit("/views?grade=needs_attention", name="Critical")
        Client().post("/login", {"email": "stranger@example.com", "password": "a guess"})
        feed = {"kind": "splunk", "address": "https://splunk.example.com:8088", "token": "t", "paused": True}
        self.call("POST", "/siem/destinations", feed)
        self.call("PUT", "~/retention", {"days": 3650})
        self.call(
            "PATCH", "~/subscription", {"drift_alerts": True, "weekly_digest": True, "time_zone": "UTC"}
        )
        self.call("PUT", "/compliance/schedule", {"monthly": False})
        self.call("PATCH", "~", {"instructions": "Help with orders.", "version": "v2"})
        self.call("POST", "/agents", {"id": "bank"})
        self.call("POST", f"/agents/bank/templates/{self.call('GET', '/templates')['templates'][0]['id']}")
        self.submit("/agents/shop/rubric/publish", name="Shop")
        self.submit("/templates/catalogues", name="acme", source="/srv/templates")
        callback = "http://127.0.0.1:8400/sign-on/callback"
        with identity_provider(folder, callback) as provider, httpx2.Client(timeout=60) as browser:
            company = Company(provider, browser, self.admin)
            company.save(domains="example.com")
            leaver = company.log_in(email="ada@example.com", email_verified=True)
            self.submit(f"/people/{leaver.session['_auth_user_id']}", remove="")

    def converse(self):
        clause = {"framework": "House rules", "clause": "1"}
        first, second = self.shop.configure()["criteria"]
        self.shop.configure(criteria=[first | {"clauses": [clause]}, second], include_auto_tags=True)
        self.shop.send(
            chat("critical", f"{CRITICAL} TAG:t1", "Où est ma 订单 5521? 🙂", metadata={"plan": None}),
            chat("warning", f"{WARNING} SUGGEST:pricing"),
            *[broken_tool("tool"), chat("secret", incognito=True), chat("leaver", user_id="u-1")],
        )
        for number, id in enumerate(["traced", "erased"], 1):
            span = spans.chat(number, "u:Hi", "a:Hello", trace=number, conversation=id)
            self.api.client.post("/v1/traces", spans.export(span, service_name="shop"), "application/json")
        Thread.objects.update(heard_at=timezone.now() - timedelta(minutes=1))
        self.work(waiting=1)
        self.call("DELETE", "~/conversations/erased")
        self.call("POST", "~/user-data/erase", {"user_id": "u-1"})

    def go_on(self):
        more = {"messages": chat()["messages"], "status": "completed"}
        self.shop.send(chat("long"), chat("reworded"))
        self.work()
        route = f"/api/v1{self.shop.path}/conversations/long/messages"
        for turn in range(pacing.FREE_RUNS + 1):
            self.api.client.post(route, more, "application/json", headers={"Idempotency-Key": f"turn-{turn}"})
        self.shop.send(chat("reworded", "It arrives on Monday."))
        self.call("PATCH", "~/conversations/critical", {"metadata": {"rating": 2}})
        self.work(waiting=1)

    def connect(self, folder):
        mapping = {"messages": ["turns"], "speaker": ["who"], "text": [["said"]]}
        self.call("PUT", "~/mappings/Desk", mapping | {"speakers": {"bot": "agent", "guest": "user"}})
        (folder / "monday.jsonl").write_text(json.dumps(chat("synced")) + '\n{"messages": 5}\n')
        sources = Sources(self.admin, self.work)
        sources.sync(source := sources.add("folder", path=str(folder)))
        sources.press(source, "pause", paused="1")

    def teach(self):
        teacher = Teacher(self.shop, self.work)
        teacher.store(3, 3, prefix="taught-")
        teacher.teach()
        assert teacher.hand_over().status_code == 200

    def find_topics(self):
        self.shop.send(*chats("refund", REFUNDS))
        topics_worker.start_sorting_into_topics()
        self.work(waiting=3)
        ModelFailure.objects.create(pk=1, message="The download failed.", retry_at=timezone.now())

    def triage(self):
        self.call("PATCH", "~/issues/1", {"assignee": "admin@example.com", "note": "Seen in refunds."})
        self.submit("/issues/trackers", github_repository="https://git.example.com/shop/agent")
        self.call("POST", "~/goldens/from-failures", {"issue": 1})
        asker = Asker(self.admin, self.work)
        asker.plan("?agent=shop&conversation=critical")
        asker.read()

    def use_git(self):
        pulled = self.call("GET", "~/settings")
        pulled["settings"]["sampling"] = {"rate": 0.5, "always": [{"metadata": {"plan": "gold"}}]}
        self.call("PUT", "~/settings", {name: pulled[name] for name in ("settings", "base")})
        self.shop.send(*(chat(f"sampled-{n}") for n in range(6)))
        self.work()
        self.call("PATCH", "~/evaluation-config", {"sampling": {"rate": 1, "daily_budget_usd": 50}})

    def review(self):
        page = f"/conversations/{Conversation.objects.get(external_id='critical').pk}"
        self.admin.get(page)
        self.submit("/agents/shop/review", more="")
        polite = self.shop.configure()["criteria"][1]["id"]
        self.call(
            "PUT", "~/labels", {"interaction_id": "warning", "criterion_id": polite, "result": "success"}
        )
        self.call("PUT", "~/critical-results", {"interaction_id": "critical", "state": "acknowledged"})
        days = {"first_day": str(timezone.localdate() - timedelta(1)), "last_day": str(timezone.localdate())}
        self.call("POST", "/compliance/reports", {"framework": "House rules", **days})
        self.call("POST", "~/backfills", {"session_ids": ["warning"]})
        self.call("POST", "~/trials/criteria", {"criteria": [{"name": "Brief", "prompt": "It was brief."}]})
        self.submit("/export/training", kind="chat")
        self.work(waiting=2)
        self.judge.script = giving(80, 40)
        self.call("PUT", "~/scorers/Tone", {"dimensions": DIMENSIONS})
        self.call("POST", "~/score?wait=0", {"text": "On Friday.", "dimensions": DIMENSIONS})
        self.work()
        self.judge.script = follow_directions
        return page

    def replay(self):
        suite = Suite(self.shop)
        suite.upload(template_csv().encode())
        self.submit("/tests/shop/cases/upload", file=SimpleUploadedFile("more.csv", template_csv().encode()))
        with BikeShop() as target:
            suite.call("PUT", "golden-target", {"kind": "agui", "url": target.url, "key": "target-key"})
            suite.call("PUT", "golden-schedule", {"every": "day", "at": "06:00"})
            suite.start()
            self.work()
        result = StoredGolden.objects.values("evaluation_id", "digest")[0]
        result["replays"] = [{"outcome": "PASS", "replay": "stable"}]
        self.call("POST", "~/golden-reports", {"id": "1", "label": "a-branch", "results": [result]})

    def reflect(self):
        self.judge.script = play_the_judge
        kettles = Kettles(Shop(self.api, "kettles"), self.judge, self.work)
        kettles.talk("haggle", 5, HAGGLING)
        kettles.reflect()
        with KettleShop() as target:
            kettles.call("PUT", "/golden-target", {"kind": "openai", "url": target.url, "model": "kettles"})
            kettles.act(kettles.proposal(), "verify")
            self.work()

    def get_worse(self):
        self.judge.script = follow_directions
        then, lately = ((timezone.now() - timedelta(hours=hours)).isoformat() for hours in (9, 1))
        Shop(self.api, "drifting").send(
            *(chat(f"polite-{n}", completed_at=then) for n in range(20)),
            *(chat(f"rude-{n}", WARNING, completed_at=lately) for n in range(12)),
        )
        self.work()
        drift.detect_drift()

    def leave_work_in_flight(self):
        self.submit("/judges/change", recheck="openai:stored")
        self.admin.get("/agents/shop/review")  # This claims a conversation.
        self.shop.send(chat("in-flight", metadata={"plan": "gold"}))
        self.call("PATCH", "~/issues/2", {"state": "resolved"})
        heartbeat.beat()
        with transaction.atomic():
            credits.reserve(
                "in flight",
                lambda: None,
                background.Priority.LIVE,
                credits.Limits("", credits.monthly_limit()),
            )


@pytest.fixture(autouse=True)
def small_and_quick(configure, monkeypatch):
    """Teach from a few examples with a scripted embedded judge, read files at once, and find topics."""
    configure(topics="on")
    monkeypatch.setattr(topics_worker, "_embedder", embedder())
    monkeypatch.setattr(judge_models, "_model", ScriptedEmbeddedJudge().in_place_of(judge_models._model))
    monkeypatch.setattr(taught_examples, "MIN_OF_EACH", 3)
    monkeypatch.setattr(Folder, "quiet_seconds", 0)


def test_fill_and_keep(shop, admin, judge, slack, work, settings, tmp_path):
    assert not (RELEASES / f"{schema.RELEASE}.zip").exists(), "This release already has its fixture."
    owner, key = Owner(shop, admin, judge, work), create_key("later releases")
    owner.set_up(tmp_path)
    owner.converse()
    pages = [*PAGES, owner.review()]
    owner.go_on()
    with TemporaryDirectory() as exports:  # Its path is stored, and pytest's own has the user's name in it.
        owner.connect(Path(exports))
    owner.replay()
    owner.triage()
    owner.teach()
    owner.find_topics()
    owner.use_git()
    owner.reflect()
    owner.get_worse()
    add_history(share=0.005)
    gaps._drop(Destination.objects.get(), 10)  # As when too many events wait.
    owner.leave_work_in_flight()

    replies = {route: Api(key).client.get(f"/api/v1{route}") for route in ROUTES}
    counts = rows.counts()
    ours = (
        t._meta.db_table
        for t in table_copy.tables_of(apps)
        if t._meta.app_config.name.startswith("afterword")
    )
    assert not (empty := [table for table in ours if not counts[table]]), f"Put a row into each of {empty}."
    assert [route for route, reply in replies.items() if reply.status_code != 200] == []

    backups.take_snapshot(tmp_path / "snapshot")
    manifest = archive.Manifest(release=schema.RELEASE, made_at=timezone.now())
    archive.write(tmp_path / "backup", manifest, tmp_path / "snapshot", settings.SECRET_KEY)
    (RELEASES / f"{schema.RELEASE}.zip").write_bytes((tmp_path / "backup").read_bytes())
    expected = {
        "key": key,
        "rows": counts,
        "pages": pages,
        "replies": {k: r.json() for k, r in replies.items()},
    }
    (RELEASES / f"{schema.RELEASE}.json").write_text(json.dumps(expected, ensure_ascii=False) + "\n", "utf-8")
