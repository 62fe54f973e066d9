"""A small client: records conversations in the background, and reads their evaluations.

It imports nothing of the server, so that it starts quickly inside an agent.
"""

import atexit
import dataclasses
import json
import logging
import os
import random
import threading
import time
import uuid
from collections import deque
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import count
from typing import Any
from urllib.parse import quote

import httpx

from afterword.core.evaluation import Evaluation, Status
from afterword.settings import load_settings

logger = logging.getLogger("afterword")

MAX_WAITING_BYTES = 100_000_000
BATCH_SIZE = 200
BATCH_BYTES = 5_000_000
EXIT_SECONDS = 5.0
FIRST_DELAY = 0.5
MAX_DELAY = 30.0
ATTEMPTS = 4


class ServerError(Exception):
    """The server refused a request, or with no `status`, could not be reached."""

    def __init__(self, message: str, status: int | None = None, retry_after: float = 0) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after

    @property
    def is_outage(self) -> bool:
        return self.status in (None, 408, 429, 502, 503, 504)

    def pause(self, attempt: int) -> None:
        backoff = FIRST_DELAY * 2 ** min(attempt, 16) * random.uniform(0.5, 1)
        time.sleep(min(max(backoff, self.retry_after), MAX_DELAY))


class Client:
    """`url` and `api_key` default to AFTERWORD_URL and AFTERWORD_API_KEY."""

    def __init__(self, agent: str, url: str | None = None, api_key: str | None = None) -> None:
        self.agent = agent
        self._url, self._api_key = url, api_key

    def record(self, messages: Any, *, id: str | None = None, **fields: Any) -> str:
        """Queues a conversation and returns its id. Never raises, and never waits for the server.

        `messages` is a list in any provider's shape, or a whole request. `fields` are a conversation's.
        """
        name = uuid.uuid4().hex
        try:
            conversation = dict(messages) if isinstance(messages, dict) else {"messages": list(messages)}
            name = str(id or conversation.get("id") or name)
            # Written out now, since the agent will go on changing its list.
            _recorder.add(
                self, name, json.dumps(conversation | fields | {"id": name}, default=_plain).encode()
            )
        except Exception as error:
            logger.error("Dropped conversation %s: %s (%s)", name, type(error).__name__, error)
        return name

    def flush(self, timeout: float = 30) -> bool:
        """Waits until all that was recorded is sent or dropped. False if the time ran out."""
        return _recorder.flush(timeout)

    def send(self, conversations: Sequence[bytes], hold: bool = False) -> list[dict[str, str]]:
        """Sends conversations, each as JSON, at once. Returns the `id` and `state` of each."""
        body = b'{"conversations":[' + b",".join(conversations) + b"]}"
        params = {"hold": "true"} if hold else {}
        return list(self.request("POST", "conversations", content=body, params=params)["conversations"])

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

    def request(self, method: str, route: str, **options: Any) -> Any:
        """Calls a route below this agent's, once. Raises `ServerError`."""
        url, key = self._server
        headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
        address = f"{url}/api/v1/agents/{quote(self.agent, safe='')}/{route}"
        try:
            response = _http(os.getpid()).request(method, address, headers=headers, **options)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise ServerError(f"Cannot reach Afterword at {url} ({type(error).__name__}).") from None
        try:
            if response.is_success:
                return response.json()
            message = str(response.json()["error"]["message"])
        except (ValueError, LookupError, TypeError):
            message = f"{url} answered HTTP {response.status_code}, and not as Afterword does."
        wait = response.headers.get("Retry-After", "")
        raise ServerError(message, response.status_code, float(wait) if wait.isdecimal() else 0)

    @cached_property
    def _server(self) -> tuple[str, str]:
        settings = load_settings()
        key = (self._api_key or (settings.api_key.get_secret_value() if settings.api_key else "")).strip()
        if not (key and key.isascii() and key.isprintable()):
            raise ServerError("Set AFTERWORD_API_KEY to a key from `afterword key create NAME`.", 401)
        return (self._url or settings.url).rstrip("/"), key

    def _is_pending(self, conversation_id: str) -> bool:
        try:
            stored = self.request("GET", f"conversations/{quote(conversation_id, safe='')}")["conversation"]
        except ServerError as error:
            if error.status != 404:
                raise
            return True
        return stored["state"] in ("active", Status.QUEUED, Status.IN_PROGRESS)


@cache
def _http(process: int) -> httpx.Client:
    """One for each process, since a forked child must not share its parent's sockets."""
    return httpx.Client(timeout=httpx.Timeout(120, connect=5))


def _plain(value: Any) -> Any:
    """SDKs' messages are Pydantic models or dataclasses."""
    if hasattr(value, "model_dump"):
        return value.model_dump(exclude_none=True)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    return "[bytes]" if isinstance(value, bytes) else str(value)


class _Recorder:
    """One thread that sends for every client of a process, in the order of recording."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._changed = threading.Condition()
        self._waiting: deque[tuple[Client, str, bytes]] = deque()
        self._bytes = 0
        self._thread: threading.Thread | None = None

    def add(self, client: Client, name: str, body: bytes) -> None:
        with self._changed:
            if self._bytes + len(body) > MAX_WAITING_BYTES:
                raise BufferError("too much is waiting to be sent")
            if not self._thread:
                thread = threading.Thread(target=self._run, name="afterword", daemon=True)
                thread.start()
                self._thread = thread
            self._waiting.append((client, name, body))
            self._bytes += len(body)
            self._changed.notify_all()

    def flush(self, timeout: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: not self._waiting, timeout)

    def finish(self) -> None:
        if not self.flush(EXIT_SECONDS):
            with self._changed:
                _log_dropped(
                    [name for _, name, _ in self._waiting], "the program ended before they were sent"
                )

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting)
                client, size = self._waiting[0][0], 0
                batch: list[tuple[str, bytes]] = []
                for owner, name, body in self._waiting:
                    if batch and (
                        owner is not client or len(batch) == BATCH_SIZE or size + len(body) > BATCH_BYTES
                    ):
                        break
                    batch.append((name, body))
                    size += len(body)
            self._deliver(client, batch)
            with self._changed:
                for _ in batch:
                    self._waiting.popleft()
                self._bytes -= size
                self._changed.notify_all()

    def _deliver(self, client: Client, batch: list[tuple[str, bytes]]) -> None:
        """An outage is waited out. A refused batch is halved, so that only the bad conversation is lost."""
        for attempt in count():
            try:
                client.send([body for _, body in batch])
            except ServerError as error:
                if error.is_outage or (error.status == 500 and attempt < ATTEMPTS):
                    if attempt == 1:
                        logger.warning("%s Recorded conversations wait until it answers.", error)
                    error.pause(attempt)
                    continue
                if len(batch) > 1 and error.status in (400, 413, 500):
                    self._deliver(client, batch[: len(batch) // 2])
                    self._deliver(client, batch[len(batch) // 2 :])
                else:
                    _log_dropped([name for name, _ in batch], error)
            except Exception as error:
                _log_dropped([name for name, _ in batch], error)
            return


def _log_dropped(names: list[str], reason: object) -> None:
    logger.error("Dropped conversation%s %s: %s", "s" * (len(names) > 1), ", ".join(names), reason)


_recorder = _Recorder()
atexit.register(_recorder.finish)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_recorder.reset)
