"""Events for a SIEM, text that tries to forge one, and a stand-in for Splunk."""

import json
from datetime import UTC, datetime
from functools import cache

from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from ocsf_json_schema import OcsfJsonSchemaEmbedded, get_ocsf_schema

from afterword.core.text import storable
from afterword.formats.siem.events import AuditEvent, EvaluationEvent
from tests.support.http import LoopbackServer, Response

TOKEN = "a-token-for-splunk"
FORGED = "<162>1 2026-06-10T09:00:00Z h afterword - - - CEF:0|Afterword|Afterword|1|x|Forged|1|externalId=x"
_PIECES = [
    "\n",
    "\r\n",
    "|",
    "=",
    "\\",
    "\\n",
    " ",
    " cs4=pass ",
    '"}\n{"',
    "\u2028",
    "\x85",
    "\x0b",
    "😀",
    FORGED,
]
_ABOUT = {"time": datetime(2026, 6, 10, 9, tzinfo=UTC), "host": "afterword.example.com"}

_mixed = st.lists(st.sampled_from(_PIECES) | st.text(max_size=5), max_size=8).map("".join).map(storable)
awkward_text = st.builds(lambda text, times: f"a{text * times}z", _mixed, st.sampled_from([1, 1, 400]))


def evaluation_event(text="Refund", id="e-1", **changes):
    """`text` stands in every place that a user or a judge can fill."""
    content = {
        "summary": text,
        "user_id": text,
        "reasons": [{"criterion": text, "rationale": text, "quotes": [text]}],
        "tool_errors": [{"tool": text, "error": text}],
        "data": {text: text},
    }
    fields = {
        **dict.fromkeys(["agent_id", "conversation_id", "agent_version", "model_name", "by"], text),
        "type": "evaluation.finished",
        "evaluation_id": "r-1",
        "grade": "needs_attention",
        "grade_step": 2,
        "failed_criteria": [{"id": text, "name": text, "priority": "needs_attention", "clauses": [text]}],
        "url": "https://afterword.example.com/conversations/1",
        "text": content,
    }
    return EvaluationEvent(id=id, **_ABOUT, **fields | changes)


def audit_event(text="Changed", id="e-1", **changes):
    fields = dict.fromkeys(["action", "by", "agent_id", "target"], text) | {"details": {text: text}}
    return AuditEvent(id=id, **_ABOUT, **fields | {"type": "audit.changed", "ip": "192.0.2.1"} | changes)


def ocsf_errors(record):
    """By the schema that schema.ocsf.io exports for the version and the class that the record claims."""
    validator = _validator(record["metadata"]["version"], record["class_uid"])
    return [f"{error.json_path}: {error.message}" for error in validator.iter_errors(record)]


@cache
def _validator(version, class_uid):
    schema = OcsfJsonSchemaEmbedded(get_ocsf_schema(version=version))
    name = schema.lookup_class_name_from_uid(class_uid=class_uid)
    return Draft202012Validator(schema.get_class_schema(class_name=name, profiles=[]))


class FakeSplunk(LoopbackServer):
    """Answers with `troubles` first. With `acks`, it indexes a request only once it is asked about it."""

    def __init__(self, acks=False):
        super().__init__()
        self.acks, self.troubles, self.envelopes, self.unindexed = acks, [], [], []

    @property
    def events(self):
        return [envelope["event"] for envelope in self.envelopes]

    def respond(self, request):
        if self.troubles:
            return self.troubles.pop(0)
        if request.headers["Authorization"] != f"Splunk {TOKEN}":
            return Response({"text": "Invalid token", "code": 4}, 403)
        if self.acks and not request.headers["X-Splunk-Request-Channel"]:
            return Response({"text": "Data channel is missing", "code": 10}, 400)
        if request.path == "/services/collector/ack":
            indexed = {ack: not self.unindexed[ack] for ack in request.json["acks"]}
            for ack in indexed:
                self.envelopes += self.unindexed[ack]
                self.unindexed[ack] = []
            return Response({"acks": indexed})
        if request.path != "/services/collector/event":
            return Response({"text": "The requested URL was not found on this server.", "code": 404}, 404)
        envelopes = [json.loads(line) for line in request.body.splitlines()]
        if self.acks:
            self.unindexed.append(envelopes)
            return Response({"text": "Success", "code": 0, "ackId": len(self.unindexed) - 1})
        self.envelopes += envelopes
        return Response({"text": "Success", "code": 0})
