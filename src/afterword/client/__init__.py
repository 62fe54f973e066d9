"""A small client: records conversations in the background, and reads their evaluations.

It imports nothing of the server, so that it starts quickly inside an agent.
"""

import dataclasses
import json
import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pydantic import BaseModel

from afterword.client.connection import Connection, ServerError, whole_file
from afterword.client.recorder import Recorded, log_dropped, logger, sender
from afterword.core import evaluation
from afterword.core.evaluation import Status
from afterword.core.scorer import Scoring
from afterword.core.verdict import Outcome

__all__ = ["Client", "Instructions", "ServerError"]


class Instructions(BaseModel):
    version: str  # To be sent back as a conversation's `agent_version`.
    prompt: str  # The instructions and every skill, as one system prompt.
    instructions: str
    skills: list[dict[str, str]]
    tools: list[Any]


class Evaluation(evaluation.Evaluation):
    """An evaluation whose fields can also be read by their names in the API."""

    @property
    def interaction_id(self) -> str:
        return self.conversation_id

    @property
    def created_ts(self) -> datetime:
        return self.created_at

    @property
    def call_successful(self) -> Outcome | None:
        return self.outcome


class Client(Connection):
    """`url` and `api_key` default to AFTERWORD_URL and AFTERWORD_API_KEY."""

    _instructions: tuple[str, Instructions] | None = None  # The last instructions fetched, and their ETag.

    def record(self, messages: Any, *, id: str | None = None, replace: bool = False, **fields: Any) -> str:
        """Queue a conversation and return its id. Never raises, and never waits for the server.

        `messages` is a list in any provider's shape, or a whole request. `fields` are the conversation's
        other fields. With `replace`, whatever is stored under the id is erased first.
        """
        name = uuid.uuid4().hex
        try:
            conversation = dict(messages) if isinstance(messages, dict) else {"messages": list(messages)}
            name = str(id or conversation.get("id") or name)
            # Serialize now, since the agent will go on changing its list.
            body = json.dumps(conversation | fields | {"id": name}, default=_plain).encode()
            sender.add(Recorded(self, name, body, replace=replace))
        except Exception as error:
            log_dropped([name], f"{type(error).__name__} ({error})")
        return name

    def append(self, id: str, messages: Any, **fields: Any) -> None:
        """Queue messages to add to a recorded conversation. Never raises, and never waits for the server.

        `fields` are `status`, `incognito`, `user_id` and `metadata`. The messages are stored once, even if
        they are resent.
        """
        try:
            listed = [messages] if isinstance(messages, dict | BaseModel) else list(messages)
            body = json.dumps(fields | {"messages": listed}, default=_plain).encode()
            sender.add(Recorded(self, str(id), body, idempotency_key=uuid.uuid4().hex))
        except Exception as error:
            log_dropped([str(id)], f"{type(error).__name__} ({error})")

    def add_metadata(self, id: str, metadata: Mapping[str, Any]) -> None:
        """Queue metadata, such as a rating, to add to a recorded conversation. Its grade stays as it is.

        Never raises, and never waits for the server. A key whose value is None is removed.
        """
        try:
            body = json.dumps({"metadata": dict(metadata)}, default=_plain).encode()
            sender.add(Recorded(self, str(id), body, is_metadata=True))
        except Exception as error:
            log_dropped([str(id)], f"{type(error).__name__} ({error})")

    def flush(self, timeout: float = 30) -> bool:
        """Wait until everything recorded is sent or dropped. Return False if the time ran out."""
        return sender.flush(timeout)

    def evaluation(self, conversation_id: str, wait: float = 0) -> Evaluation | None:
        """Return a conversation's evaluation, waiting up to `wait` seconds for it to finish."""
        deadline = time.monotonic() + wait
        self.flush(wait)
        # Poll the conversation's state, since an old evaluation is listed until its replacement exists.
        while (left := deadline - time.monotonic()) > 0 and self._is_pending(conversation_id):
            time.sleep(min(left, 0.25))
        return next(self.evaluations(session_id=conversation_id), None)

    def evaluations(self, **filters: Any) -> Iterator[Evaluation]:
        """Yield evaluations, newest first.

        Filters: `grade`, `status`, `tag`, `created_after`, `created_before`, `user_id`, `topic`, `issue`,
        and `metadata`, which is a dict.
        """
        params = {"page_size": 100, **_query(filters)}
        while True:
            page = self.request("GET", "evaluations", params=params)
            yield from map(Evaluation.model_validate, page["evaluations"])
            if not page["next_cursor"]:
                return
            params["cursor"] = page["next_cursor"]

    def metrics(self, days: int = 30, **filters: Any) -> dict[str, Any]:
        """Count grades and tags, under the same filters as `evaluations`."""
        return dict(self.request("GET", "evaluations/metrics", params={"days": days, **_query(filters)}))

    def evaluate(self, conversation_ids: Sequence[str], dry_run: bool = False) -> dict[str, Any]:
        """Request the evaluation of up to 200 conversations, or with `dry_run`, only its cost."""
        body = {"session_ids": list(conversation_ids), "dry_run": dry_run}
        return dict(self.request("POST", "evaluations/run", json=body))

    def instructions(self) -> Instructions:
        """Fetch the agent's current instructions. During an outage, return the last ones fetched."""
        tag, known = self._instructions or ("", None)
        # Use a short timeout when there is a cached copy, which is most likely still current.
        options: dict[str, Any] = {"headers": {"If-None-Match": tag}, "timeout": 2} if known else {}
        try:
            with self._open("GET", "instructions", **options) as response:
                if not known or response.status_code != 304:
                    known = Instructions.model_validate(self._json(response))
                    self._instructions = response.headers.get("ETag", ""), known
        except ServerError as error:
            if not known or not (error.is_outage or error.status == 500):
                raise
            logger.warning("%s Going on with the instructions of %s.", error, known.version)
        return known.model_copy(deep=True)

    def score(
        self,
        text: Any,
        dimensions: Sequence[Any] | None = None,
        *,
        scorer: str | None = None,
        wait: float = 600,
    ) -> Scoring:
        """Score a text or a list of messages, on `dimensions` or by a saved `scorer`.

        Raises `ServerError` if there is no score after `wait` seconds.
        """
        deadline = time.monotonic() + wait
        body = {
            "text" if isinstance(text, str) else "messages": text,
            "dimensions": dimensions,
            "scorer": scorer,
        }
        content = json.dumps(body, default=_plain)
        scoring = self.request("POST", "score", content=content, params={"wait": min(wait, 30)})["scoring"]
        while scoring["status"] != Status.COMPLETED:
            if (left := deadline - time.monotonic()) <= 0:
                raise ServerError(f"The judge gave no score within {wait:g} seconds.", 504)
            time.sleep(min(left, 0.25))
            route = f"scorings/{scoring['id']}"
            scoring = self.request("GET", route, params={"wait": min(left, 30)})["scoring"]
        return Scoring.model_validate(scoring)

    def export(self, path: str | Path, format: str | None = None, **options: Any) -> None:
        """Save evaluations as `csv`, `xlsx` or `jsonl`, by default as `path` ends, and atomically.

        `options` are `transcripts`, `session_id` (a list) and the filters of the Evaluations page.
        """
        with whole_file(Path(path)) as file:
            query = {"format": format or Path(path).suffix[1:].lower(), **_query(options)}
            self.download("export", query, file)

    def export_training_data(self, path: str | Path, kind: str, **options: Any) -> None:
        """Save training data as a zip. `options` are `export`'s filters, `test_percent` and `people_only`."""
        with whole_file(Path(path)) as file:
            self.download("training-data", {"kind": kind, **_query(options)}, file)

    def _is_pending(self, conversation_id: str) -> bool:
        try:
            stored = self.request("GET", f"conversations/{quote(conversation_id, safe='')}")["conversation"]
        except ServerError as error:
            if error.status != 404:
                raise
            return True
        return stored["state"] in ("active", Status.QUEUED, Status.IN_PROGRESS)


def _query(filters: dict[str, Any]) -> dict[str, Any]:
    """Write the filter `metadata={"plan": "gold"}` as the server reads it: `metadata.plan=gold`."""
    metadata = {f"metadata.{key}": value for key, value in filters.get("metadata", {}).items()}
    return {name: value for name, value in filters.items() if name != "metadata"} | metadata


def _plain(value: Any) -> Any:
    """Convert what JSON cannot encode. SDKs' messages are Pydantic models or dataclasses."""
    if hasattr(value, "model_dump"):
        return value.model_dump(exclude_none=True)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    return "[bytes]" if isinstance(value, bytes) else str(value)
