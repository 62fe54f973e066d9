"""Redacts a golden's result, for a comment on a pull request or for storage."""

from typing import Any

from afterword.core.conversation import Message
from afterword.core.golden.events import messages_of
from afterword.core.golden.golden import Golden
from afterword.core.golden.result import GoldenResult
from afterword.core.redaction import Redactor

# The fields of replays, events and checks that hold what a user, an agent, a tool or a judge wrote.
_WRITTEN = {
    *("display_name", "error", "text", "variables", "arguments", "response"),
    *("expected", "actual", "message", "note"),
}


def redact_result(result: GoldenResult, golden: Golden, redactor: Redactor) -> GoldenResult:
    """Put placeholders in a result. Its conversations repeat its events, so they are dropped instead."""
    if not redactor:
        return result
    events = (event for replay in result.replays for turn in replay.turns for event in turn.events)
    script = Message(role="system", content=golden.model_dump_json(exclude_defaults=True))
    history = golden.recording.history if golden.recording else []
    redact = redactor.knowing(
        [script, *history, *(message for event in events for message in messages_of(event))]
    )

    def walk(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: redact.json(item) if key in _WRITTEN else walk(item) for key, item in value.items()}
        return list(map(walk, value)) if isinstance(value, list) else value

    return GoldenResult(**walk(result.model_dump(exclude={"replays": {"__all__": {"conversation"}}})))
