"""A small client: records conversations in the background, and reads their evaluations.

It imports nothing of the server, so that it starts quickly inside an agent.
"""

import dataclasses
import json
import time
import uuid
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

from afterword.client.connection import Connection, ServerError
from afterword.client.recorder import log_dropped, sender
from afterword.core.evaluation import Evaluation, Status

__all__ = ["Client", "ServerError"]


class Client(Connection):
    """`url` and `api_key` default to AFTERWORD_URL and AFTERWORD_API_KEY."""

    def record(self, messages: Any, *, id: str | None = None, **fields: Any) -> str:
        """Queues a conversation and returns its id. Never raises, and never waits for the server.

        `messages` is a list in any provider's shape, or a whole request. `fields` are a conversation's.
        """
        name = uuid.uuid4().hex
        try:
            conversation = dict(messages) if isinstance(messages, dict) else {"messages": list(messages)}
            name = str(id or conversation.get("id") or name)
            # Written out now, since the agent will go on changing its list.
            sender.add(self, name, json.dumps(conversation | fields | {"id": name}, default=_plain).encode())
        except Exception as error:
            log_dropped([name], f"{type(error).__name__} ({error})")
        return name

    def flush(self, timeout: float = 30) -> bool:
        """Waits until all that was recorded is sent or dropped. False if the time ran out."""
        return sender.flush(timeout)

    def evaluation(self, conversation_id: str, wait: float = 0) -> Evaluation | None:
        """A conversation's evaluation, waiting up to `wait` seconds for one that has ended."""
        deadline = time.monotonic() + wait
        self.flush(wait)
        # An old evaluation stays on show until the one that replaces it exists, so the state is asked for.
        while (left := deadline - time.monotonic()) > 0 and self._is_pending(conversation_id):
            time.sleep(min(left, 0.25))
        return next(self.evaluations(session_id=conversation_id), None)

    def evaluations(self, **filters: Any) -> Iterator[Evaluation]:
        """Newest first. Filters: `grade`, `status`, `tag`, `created_after`, `created_before`."""
        params = {"page_size": 100, **filters}
        while True:
            page = self.request("GET", "evaluations", params=params)
            yield from map(Evaluation.model_validate, page["evaluations"])
            if not page["next_cursor"]:
                return
            params["cursor"] = page["next_cursor"]

    def metrics(self, days: int = 30) -> dict[str, Any]:
        return dict(self.request("GET", "evaluations/metrics", params={"days": days}))

    def evaluate(self, conversation_ids: Sequence[str], dry_run: bool = False) -> dict[str, Any]:
        """Asks for up to 200 conversations to be evaluated, or with `dry_run`, what that would cost."""
        body = {"session_ids": list(conversation_ids), "dry_run": dry_run}
        return dict(self.request("POST", "evaluations/run", json=body))

    def _is_pending(self, conversation_id: str) -> bool:
        try:
            stored = self.request("GET", f"conversations/{quote(conversation_id, safe='')}")["conversation"]
        except ServerError as error:
            if error.status != 404:
                raise
            return True
        return stored["state"] in ("active", Status.QUEUED, Status.IN_PROGRESS)


def _plain(value: Any) -> Any:
    """SDKs' messages are Pydantic models or dataclasses."""
    if hasattr(value, "model_dump"):
        return value.model_dump(exclude_none=True)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    return "[bytes]" if isinstance(value, bytes) else str(value)
