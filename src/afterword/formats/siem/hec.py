"""The envelope of Splunk's HTTP Event Collector. The token decides the index."""

import json

from afterword.formats.siem.events import AnyEvent, EvaluationEvent


def line(event: AnyEvent) -> bytes:
    envelope = {
        "time": event.milliseconds / 1000,
        "host": event.host,
        "source": "afterword",
        "sourcetype": "afterword:evaluation" if isinstance(event, EvaluationEvent) else "afterword:audit",
        "event": event.plain(),
    }
    return json.dumps(envelope, separators=(",", ":")).encode() + b"\n"
