import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from afterword.server.admin.onboarding.demo import load_example
from afterword.server.grading.evaluations.models import ConversationSummary
from tests.support.samples import chat


def upload(client, *lines):
    file = SimpleUploadedFile("chats.jsonl", "\n".join(lines).encode())
    return client.post("/agents/shop/connect/upload", {"file": file})


@pytest.mark.parametrize("starter", ["support", "hipaa"])
def test_an_empty_installation_leads_to_an_agent_with_a_starter_rubric(admin, api, starter):
    assert 'href="/agents/new"' in admin.get("/").text
    assert admin.post("/agents/new", {"name": "Desk", "starter": starter})["Location"] == "/judges"
    assert len(api.get("/agents/desk/evaluation-config").json()["config"]["criteria"]) >= 3


def test_an_upload_is_judged_only_after_its_cost_is_accepted_and_never_twice(shop, admin, judge, work):
    lines = [json.dumps(chat(None, f"Answer {n}")) for n in range(3)]
    cost_page = upload(admin, *lines)["Location"]
    work()
    assert judge.requests == []
    admin.post(cost_page)
    work()
    assert "None needs evaluating" in upload(admin, *lines).text
    assert len(shop.evaluations(grade="pass")) == len(judge.requests) == 3


def test_a_bad_line_is_named_and_the_rest_are_kept(shop, admin):
    page = upload(admin, json.dumps(chat("1")), "{oops", json.dumps(chat("2"))).text
    assert "chats.jsonl, line 2" in page
    assert len(shop.evaluations()) == 2


def test_the_snippets_key_can_send_and_do_nothing_else(shop, admin):
    key = re.search(r"Bearer (aw_[\w-]+)", admin.post("/agents/shop/connect/key").text)[1]
    program = Client(headers={"Authorization": f"Bearer {key}"})
    assert program.post("/api/v1/agents/shop/conversations", chat(), "application/json").status_code == 202
    assert program.get("/api/v1/agents/shop/evaluations").status_code == 403


def test_the_example_is_loaded_and_judged_once_however_often_the_demo_starts(judge, work):
    for _ in range(2):
        load_example()
        work()
    assert (
        len(judge.requests)
        == ConversationSummary.objects.filter(state="graded").count()
        == ConversationSummary.objects.count()
        >= 8
    )
