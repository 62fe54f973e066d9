"""Slack's Web API, as far as a direct message needs it."""

import json
from urllib.parse import parse_qsl, urlsplit

from tests.support.http import LoopbackServer, Response

TOKEN = "xoxb-test"
OWNER = "owner@example.com"


class FakeSlack(LoopbackServer):
    """Knows `members` and the channel #agents. The next messages get the replies put in `faults`."""

    def __init__(self):
        super().__init__()
        self.messages, self.faults = [], []
        self.members = {OWNER}

    def respond(self, request):
        address = urlsplit(request.path)
        is_json = "json" in request.headers.get("Content-Type", "")
        arguments = request.json if is_json else dict(parse_qsl(request.body.decode() or address.query))
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            return _error("invalid_auth")
        match address.path.strip("/"), arguments:
            case "auth.test", _:
                return Response({"ok": True})
            case "users.lookupByEmail", {"email": email} if email in self.members:
                return Response({"ok": True, "user": {"id": "U1"}})
            case "users.lookupByEmail", _:
                return _error("users_not_found")
            case "conversations.open", {"users": "U1"}:
                return Response({"ok": True, "channel": {"id": "D1"}})
            case "chat.postMessage", {"channel": "D1" | "#agents"}:
                return self.faults.pop(0) if self.faults else self._post(arguments)
        return _error("invalid_arguments")

    def _post(self, message):
        limits = {"header": 150, "section": 3000}
        blocks = message["blocks"]
        if len(blocks) > 50 or not all(0 < len(b["text"]["text"]) <= limits[b["type"]] for b in blocks):
            return _error("invalid_blocks")
        self.messages.append(message)
        return Response({"ok": True, "ts": "1"})

    def texts(self):
        return [json.dumps(message, ensure_ascii=False) for message in self.messages]


def _error(code):
    return Response({"ok": False, "error": code})
