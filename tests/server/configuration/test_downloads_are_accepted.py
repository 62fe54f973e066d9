"""What the browser downloads from one agent can be sent to the API for another, as it is."""

import pytest
from django.urls import reverse

from afterword.server.improvement.goldens.models import StoredGolden
from afterword.server.setup.gallery.entries import list_templates
from afterword.server.setup.mappings.models import SavedMapping
from afterword.server.setup.rubrics.versions import current_version
from tests.support.samples import broken_tool, chat

SPEAKERS = {"me": "user", "bot": "agent"}


def send(shop, method, route, response):
    assert response.status_code == 200
    reply = shop.api.send(method, f"{shop.path}/{route}", b"".join(response))
    assert reply.status_code < 300, reply.content
    return reply.json()


def test_a_rubric(shop, other_shop, admin):
    shop.configure(policy="No.\x85 1.0 \r\n", tags=[{"name": "no"}, {"name": "1.10"}], include_auto_tags=True)
    other_shop.configure(exempt_errors=["Not found"])
    before, download = current_version("shop"), admin.get(reverse("export_rubric", args=["shop"]))
    for each in (shop, other_shop):
        assert "ignored" not in send(each, "PATCH", "evaluation-config", download)
    assert (current_version("shop"), current_version("other").config) == (before, before.config)


def test_every_template(shop, admin):
    for entry in list_templates():
        download = admin.get(reverse("download_template", args=[entry.id]))
        send(shop, "PATCH", "evaluation-config", download)
        expected, stored = entry.template.rubric, current_version("shop").config
        assert [(c.name, c.prompt, c.priority) for c in stored.criteria] == [
            (c.name, c.prompt, c.priority) for c in expected.criteria
        ]


@pytest.mark.parametrize("to", ["csv", "json", "google-csv"])
def test_tests(shop, other_shop, admin, to):
    send(shop, "POST", "golden-import", admin.get(reverse("test_template")))
    download = admin.get(reverse("export_tests", args=["shop"]), {"to": to})
    assert send(other_shop, "POST", "golden-import", download)["added"]
    ours, theirs = ([row.data for row in StoredGolden.objects.filter(agent=a)] for a in ("shop", "other"))
    assert len(ours) == len(theirs) if to == "google-csv" else ours == theirs


def test_a_mapping(shop, other_shop, admin):
    definition = {"messages": ["turns"], "speaker": ["who"], "speakers": SPEAKERS, "text": [["said"]]}
    assert shop.api.send("PUT", f"{shop.path}/mappings/Desk", definition).status_code == 200
    row = SavedMapping.objects.get()
    for _ in range(2):
        send(
            other_shop, "PUT", "mappings/Desk", admin.get(reverse("download_mapping", args=["shop", row.pk]))
        )
    assert SavedMapping.objects.get(agent="other").mapping == row.mapping


def test_conversations(shop, other_shop, admin, work):
    shop.send(chat("a", user_id="u-1", metadata={"plan": "gold"}), broken_tool("b"))
    work()
    download = admin.get(reverse("download_export"), {"format": "jsonl", "transcripts": "true"})
    send(other_shop, "POST", "conversations", download)
    for name in "ab":
        for field in ("messages", "user_id", "metadata"):
            assert other_shop.conversation(name)[field] == shop.conversation(name)[field]
