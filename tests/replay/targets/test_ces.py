"""Through Google's client, against a fake on loopback. It has not met the real service."""

import json
import sys

import pytest
from google.cloud.ces_v1 import RunSessionRequest

from afterword.core.errors import InputError
from tests.support.goldens import (
    PNG,
    calls,
    event,
    given,
    golden,
    hands_to,
    holds,
    image,
    messages_of,
    mock,
    outcomes,
    play,
    returns,
    says,
    user,
)
from tests.support.http import LoopbackServer, Response

APP = "projects/p/locations/us/apps/shop"
FIND = {"id": "1", "tool": f"{APP}/tools/t-1", "displayName": "find"}
PAY = {"id": "2", "toolsetTool": {"toolset": f"{APP}/toolsets/s", "toolId": "pay"}}


def trace(role, *chunks):
    return {"role": role, "chunks": list(chunks)}


def shop(request):
    RunSessionRequest.from_json(json.dumps(request.json))
    last = request.json["inputs"][-1]
    if "event" in last:
        call = FIND | {"args": {"n": 1}}
        output = {
            "toolCalls": {"toolCalls": [call]},
            "diagnosticInfo": {"messages": [trace("Desk", {"toolCall": call})]},
        }
    elif "toolResponses" in last:
        output = {"text": last["toolResponses"]["toolResponses"][0]["response"]["item"]}
    else:
        messages = [
            trace("user", {"text": "An echo of the input"}),
            trace("Desk", {"agentTransfer": {"targetAgent": f"{APP}/agents/a-2", "displayName": "Returns"}}),
            trace("Returns", {"toolCall": PAY}, {"toolResponse": PAY | {"response": {"ok": True}}}),
            trace("Returns", {"updatedVariables": {"paid": 45}}, {"text": "Paid"}),
        ]
        output = {"text": "Paid", "diagnosticInfo": {"messages": messages}}
    return Response({"outputs": [output]})


def settings(server):
    return {"kind": "ces", "url": f"{server.url}/{APP}", "key": "an-access-token"}


def test_every_action_type_is_sent_or_seen():
    paid = [calls("pay"), returns("pay", ok=True), holds(paid=45, name="Sam"), says("Paid", "Returns")]
    test = golden(
        [given(name="Sam"), event("welcome"), calls("t-1", n=1), mock("t-1", item="bell"), says("bell")],
        [image(), hands_to("returns"), *paid],
        [user("Again"), hands_to("a-2"), *paid],
    )
    with LoopbackServer(shop) as server:
        replay = play(test, settings(server))
    assert (outcomes(replay), messages_of(replay, "SKIPPED")) == (["PASS"] * 3, [])

    first, answer, second, third = server.requests
    assert first.path.startswith(f"/v1/{APP}/sessions/")
    assert first.path == answer.path != second.path
    assert first.headers["Authorization"] == "Bearer an-access-token"
    assert second.json["inputs"] == [
        {"variables": {"name": "Sam"}},
        {"image": {"mimeType": "image/png", "data": PNG}},
    ]
    assert second.json["config"]["historicalContexts"][1]["chunks"][0]["toolCall"]["tool"] == FIND["tool"]
    assert third.json["config"]["entryAgent"] == f"{APP}/agents/a-2"


def test_a_refusal_is_an_error_without_the_token():
    refusal = Response({"error": {"code": 403, "message": "an-access-token may not do that"}}, 403)
    with LoopbackServer(lambda _: refusal) as server:
        assert "[hidden] may not do that" in play(golden([user("Hi")]), settings(server)).error


def test_without_googles_client_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "google.cloud.ces_v1", None)
    with LoopbackServer() as server, pytest.raises(InputError, match="its `ces` extra"):
        play(golden([user("Hi")]), settings(server))
