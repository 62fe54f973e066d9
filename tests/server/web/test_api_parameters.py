import re

import pytest
from gumloop.types import AgentCreateRequest

from afterword.server.api import api as ninja_api
from tests.support.samples import chat


def problems(response):
    assert response.status_code == 400, response.content
    return {
        problem["place"]: problem["message"] for problem in response.json()["error"]["details"]["problems"]
    }


def test_every_reading_route_names_a_parameter_that_it_does_not_know(shop, api):
    paths = ninja_api.get_openapi_schema(path_prefix="")["paths"]
    named = 0
    for path in (path for path, methods in paths.items() if "get" in methods):
        filled = re.sub(r"\{.*?\}", "1", path.replace("{agent_id}", "shop"))
        if "colour" not in problems(api.get(filled, colour="red")):  # It lacks a parameter that it needs.
            assert problems(api.get(filled)), path
        else:
            named += 1
    assert named > 40


def test_a_slip_gets_a_suggestion(shop, api):
    assert "did you mean 'user_id'" in problems(api.get("/agents/shop/evaluations", userid="ann"))["userid"]
    assert "plan" in problems(api.get("/agents/shop/export", format="csv", plan="gold"))
    assert "metadata.plan" in problems(api.get("/analytics/trends", **{"metadata.plan": "gold"}))


def test_the_key_is_checked_first(shop, client):
    assert client.get("/api/v1/agents/shop/evaluations?colour=red").status_code == 401


def test_an_unknown_condition_stops_a_deletion(shop, api):
    shop.send(chat("c-1"))
    assert "dry_run" in problems(api.send("DELETE", "/agents/shop/conversations/c-1?dry_run=true"))
    assert shop.conversation("c-1")


def test_what_gumloops_client_sends_is_accepted_and_named(shop, api):
    reply = api.get("/agents/shop/evaluations", team_id="t", organization_evaluation_id="o").json()
    assert reply["ignored"] == ["team_id", "organization_evaluation_id"]
    assert api.get("/agents", search="sh").json()["ignored"] == ["search"]
    assert api.get("/agents/shop/export", format="csv", team_id="t").status_code == 200
    created = api.post("/agents", AgentCreateRequest.build(name="Desk", folder_id="f"))
    assert created.status_code == 201
    assert "folder_id" in created.json()["ignored"]


@pytest.mark.parametrize(
    ("method", "path", "body", "ignored"),
    [
        ("PATCH", "", {"name": "Shop", "colour": "red", "nothing": None}, ["colour"]),
        (
            "PATCH",
            "/evaluation-config",
            {
                "notifications": {"slack": True},
                "criteria": [{"name": "A", "prompt": "Be kind.", "weight": 2}],
            },
            ["criteria[0].weight", "notifications"],
        ),
        ("POST", "/evaluations/run", {"session_ids": ["c-1"], "dry_run": True, "model": "big"}, ["model"]),
        ("POST", "/conversations?wait=true", chat("c-2"), ["wait"]),
        ("POST", "/conversations/c-1/messages", {"messages": [], "agent_version": "v2"}, ["agent_version"]),
    ],
)
def test_a_setting_that_is_not_used_is_named_in_the_reply(shop, api, method, path, body, ignored):
    shop.send(chat("c-1"))
    response = api.send(method, f"/agents/shop{path}", body)
    assert response.status_code < 300
    assert sorted(response.json()["ignored"]) == ignored


def test_a_config_that_is_sent_back_as_it_came_has_nothing_ignored(shop, api):
    reply = api.get("/agents/shop/evaluation-config").json()
    assert "ignored" not in api.send("PATCH", "/agents/shop/evaluation-config", reply).json()


def test_a_second_value_of_a_filter_is_not_dropped_in_silence(shop, api):
    shop.send(chat("a"), chat("b"))
    assert "user_id" in problems(api.get("/agents/shop/evaluations", user_id=["ann", "bo"]))
    assert api.get("/agents/shop/evaluations", where=["Order:min:1", "Order:max:9"]).status_code == 200
    assert api.get("/agents/shop/export", format="csv", session_id=["a", "b"]).status_code == 200
