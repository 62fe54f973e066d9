"""The example agent behind AG-UI, and an agent's tests as the API shows them."""

import json
import runpy
from pathlib import Path

from tests.support.http import LoopbackServer, Response

_EXAMPLE = Path(__file__).parents[3] / "examples/bike_shop"
_agent = runpy.run_path(_EXAMPLE / "agent.py")["agent"]
_stream = runpy.run_path(_EXAMPLE / "serve.py")["stream"]


class BikeShop(LoopbackServer):
    """`rewrite` replaces one text by another in what it does, and `fault` answers in its place."""

    rewrite = ("", "")
    fault = None

    def respond(self, request):
        def agent(messages, variables):
            return json.loads(json.dumps(_agent(messages, variables)).replace(*self.rewrite))

        return self.fault or Response(
            _stream(agent, request.json), headers={"Content-Type": "text/event-stream"}
        )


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
