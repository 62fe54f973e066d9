"""The example agent, behind AG-UI, and an agent's tests as the API shows them."""

import json
import runpy
import uuid
from pathlib import Path

from ag_ui import core as ui
from ag_ui.encoder import EventEncoder

from tests.support.http import LoopbackServer, Response

_example = runpy.run_path(Path(__file__).parents[3] / "examples/bike_shop/agent.py")["agent"]


class BikeShop(LoopbackServer):
    """Speaks AG-UI. `rewrite` replaces one text by another in what it does; `fault` answers in its place."""

    rewrite = ("", "")
    fault = None

    def respond(self, request):
        if self.fault:
            return self.fault
        run = request.json
        state = run["state"]
        reply = json.loads(json.dumps(_example(run["messages"], state)).replace(*self.rewrite))
        events = [
            *(event for message in reply for event in _events(message)),
            ui.StateSnapshotEvent(snapshot=state),
            ui.RunFinishedEvent(thread_id=run["threadId"], run_id=run["runId"]),
        ]
        stream = "".join(map(EventEncoder().encode, events))
        return Response(stream.encode(), headers={"Content-Type": "text/event-stream"})


def _events(message):
    key = uuid.uuid4().hex
    if message["role"] == "tool":
        yield ui.ToolCallResultEvent(
            message_id=key, tool_call_id=message["tool_call_id"], content=message["content"]
        )
    elif message.get("content"):
        yield ui.TextMessageChunkEvent(message_id=key, name=message["name"], delta=message["content"])
    for call in message.get("tool_calls", []):
        name, arguments = call["function"].values()
        yield ui.ToolCallChunkEvent(tool_call_id=call["id"], tool_call_name=name, delta=arguments)


WRONG_AMOUNT = ('amount\\": 45', 'amount\\": 450')
REWORDED = ("We are open", "Our doors are open")


class Suite:
    def __init__(self, shop):
        self.api, self.path = shop.api, shop.path

    def call(self, method, route, body=None, status=None):
        response = self.api.send(method, f"{self.path}/{route}", body)
        assert response.status_code == status if status else response.status_code < 300, response.content
        return response.json() if response.content else None

    def get(self, route, **query):
        response = self.api.get(f"{self.path}/{route}", **query)
        assert response.status_code == 200, response.content
        return response.json()

    def upload(self, *goldens, query="", status=None):
        """Goldens as models or as plain values, or the bytes of a file."""
        lines = (g if isinstance(g, bytes) else json.dumps(_plain(g)).encode() for g in goldens)
        return self.call("POST", f"golden-import{query}", b"\n".join(lines), status)

    def goldens(self, **query):
        return [row["golden"] for row in self.get("goldens", page_size=100, **query)["goldens"]]

    def start(self, **choices):
        return self.call("POST", "golden-runs", choices)["run"]["number"]

    def run(self, number):
        return self.get(f"golden-runs/{number}")["run"]

    def results(self, run):
        return {r["display_name"]: r for r in self.get("golden-results", run=run, page_size=100)["results"]}


def _plain(golden):
    return golden if isinstance(golden, dict) else golden.to_json()
