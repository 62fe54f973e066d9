"""The bike shop behind AG-UI, as a target for Afterword's server, which runs no Python function.

python examples/bike_shop/serve.py                  # at http://127.0.0.1:8401
python examples/bike_shop/serve.py wrong_argument   # one of the agents in broken.py
"""

import json
import sys
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PORT = 8401


def events_of_run(agent, run):
    ids, state = {"threadId": run["threadId"], "runId": run["runId"]}, run["state"]
    yield {"type": "RUN_STARTED", **ids}
    for message in agent(run["messages"], state):
        key = {"messageId": uuid.uuid4().hex}
        if message["role"] == "tool":
            result = {"toolCallId": message["tool_call_id"], "content": message["content"]}
            yield {"type": "TOOL_CALL_RESULT", **key, **result}
        elif message.get("content"):
            yield {"type": "TEXT_MESSAGE_CHUNK", **key, "name": message["name"], "delta": message["content"]}
        for call in message.get("tool_calls", []):
            tool = {"toolCallId": call["id"], "toolCallName": call["function"]["name"]}
            yield {"type": "TOOL_CALL_CHUNK", **tool, "delta": call["function"]["arguments"]}
    yield {"type": "STATE_SNAPSHOT", "snapshot": state}
    yield {"type": "RUN_FINISHED", **ids}


def stream(agent, run):
    return "".join(f"data: {json.dumps(event)}\n\n" for event in events_of_run(agent, run)).encode()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        run = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write(stream(self.server.agent, run))


if __name__ == "__main__":
    import broken

    server = ThreadingHTTPServer(("127.0.0.1", PORT), Handler)
    server.agent = getattr(broken, sys.argv[1] if sys.argv[1:] else "agent")
    print(f"The bike shop speaks AG-UI at http://127.0.0.1:{PORT}", flush=True)
    server.serve_forever()
