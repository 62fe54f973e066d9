"""HTTP requests to one agent's API routes, and files that are downloaded whole or not at all."""

import os
import random
import shutil
import tempfile
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import IO, Any
from urllib.parse import quote

import httpx2

from afterword.core.retry import backoff, seconds_in
from afterword.settings import load_settings

BATCH_SIZE = 200
BATCH_BYTES = 5_000_000
FIRST_DELAY = 0.5
MAX_DELAY = 30.0
ATTEMPTS = 4

_DOWNLOAD_TIMEOUT = httpx2.Timeout(600, connect=5)
_BROKE_OFF = "The download broke off, so nothing was saved."


class ServerError(Exception):
    """The server refused a request, or could not be reached (then `status` is None)."""

    def __init__(self, message: str, status: int | None = None, retry_after: float = 0) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after

    @property
    def is_outage(self) -> bool:
        return self.status in (None, 408, 429, 502, 503, 504)

    def delay(self, attempt: int) -> float:
        """Return the seconds to wait before trying again. `attempt` counts from 0."""
        seconds = backoff(attempt + 1, FIRST_DELAY) * random.uniform(0.5, 1)
        return min(max(seconds, self.retry_after), MAX_DELAY)


class Connection:
    def __init__(self, agent: str, url: str | None = None, api_key: str | None = None) -> None:
        self.agent = agent
        self._url, self._api_key = url, api_key

    def check_key(self) -> None:
        """Raise `ServerError` if no key is set. The server is not asked."""
        _ = self._server

    def send(self, conversations: Sequence[bytes], **options: str) -> dict[str, Any]:
        """Send JSON-encoded conversations in one request, and return the server's reply."""
        body = b'{"conversations":[' + b",".join(conversations) + b"]}"
        return self._receipts(self.request("POST", "conversations", content=body, params=options))

    def send_append(self, conversation_id: str, body: bytes, idempotency_key: str) -> dict[str, Any]:
        """Append to a conversation, and return the server's reply. A retry must send the same key."""
        route = f"conversations/{quote(conversation_id, safe='')}/messages"
        headers = {"Idempotency-Key": idempotency_key}
        return self._receipts(self.request("POST", route, content=body, headers=headers))

    def _receipts(self, reply: Any) -> dict[str, Any]:
        match reply:
            case {"conversations": list()}:
                return dict(reply)
        raise ServerError(f"{self._server[0]} answered, but not as Afterword does.", 404)

    def request(self, method: str, route: str, **options: Any) -> Any:
        """Call one of this agent's routes, without retrying. Raises `ServerError`.

        A route that starts with a slash is under /api/v1, and not under the agent.
        """
        with self._open(method, route, **options) as response:
            return self._json(response)

    def download(self, route: str, params: dict[str, Any], file: IO[bytes]) -> None:
        """Download into `file`, or raise `ServerError` if the download is incomplete.

        The server ends the file with a marker of our choice, since a proxy can hide a broken connection.
        """
        mark = uuid.uuid4().hex
        with self._open(
            "GET", route, params=params | {"end_mark": mark}, timeout=_DOWNLOAD_TIMEOUT
        ) as response:
            if not response.is_success:
                self._json(response)
            try:
                for chunk in response.iter_bytes():
                    file.write(chunk)
            except httpx2.HTTPError:
                raise ServerError(_BROKE_OFF) from None
        end = file.seek(max(file.tell() - len(mark), 0))
        if file.read() != mark.encode():
            raise ServerError(_BROKE_OFF)
        file.truncate(end)

    @contextmanager
    def _open(
        self, method: str, route: str, headers: dict[str, str] | None = None, **options: Any
    ) -> Iterator[httpx2.Response]:
        url, key = self._server
        headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"} | (headers or {})
        path = route if route.startswith("/") else f"/agents/{quote(self.agent, safe='')}/{route}"
        address = f"{url}/api/v1{path}"
        try:
            with _http(os.getpid()).stream(method, address, headers=headers, **options) as response:
                yield response
        except (httpx2.UnsupportedProtocol, httpx2.InvalidURL):  # This is not an outage, so don't retry.
            raise ServerError(
                f"The server's address should start with http:// or https://, not {url!r}.", 404
            ) from None
        except httpx2.HTTPError as error:
            raise ServerError(f"Cannot reach Afterword at {url} ({type(error).__name__}).") from None

    def _json(self, response: httpx2.Response) -> Any:
        response.read()
        try:
            if response.is_success:
                return response.json()
            message = str(response.json()["error"]["message"])
        except (ValueError, LookupError, TypeError):
            message = f"{self._server[0]} answered HTTP {response.status_code}, and not as Afterword does."
        wait = seconds_in(response.headers.get("Retry-After"))
        raise ServerError(message, response.status_code, wait or 0)

    @cached_property
    def _server(self) -> tuple[str, str]:
        settings = load_settings()
        key = (self._api_key or (settings.api_key.get_secret_value() if settings.api_key else "")).strip()
        if not (key and key.isascii() and key.isprintable()):
            raise ServerError("Set AFTERWORD_API_KEY to a key from `afterword key create NAME`.", 401)
        return (self._url or settings.url).rstrip("/"), key


@cache
def _http(process: int) -> httpx2.Client:
    """Return this process's HTTP client. A forked child must not share its parent's sockets."""
    return httpx2.Client(timeout=httpx2.Timeout(120, connect=5))


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """Yield a file that becomes `path` if the block succeeds.

    It has no name until then, so a kill leaves nothing.
    """
    if path.exists() and not path.is_file():  # A pipe or a device, which must not be replaced.
        with path.open("wb") as target, whole_stream(target) as file:
            yield file
        return
    path = path.resolve()
    with tempfile.TemporaryFile(dir=path.parent) as file:
        yield file
        file.seek(0)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".afterword-") as folder:
            copy = Path(folder, "part")
            copy.touch(0o600)
            with copy.open("wb") as target:
                shutil.copyfileobj(file, target)
            copy.replace(path)


@contextmanager
def whole_stream(target: IO[bytes]) -> Iterator[IO[bytes]]:
    with tempfile.TemporaryFile() as file:
        yield file
        file.seek(0)
        shutil.copyfileobj(file, target)
        target.flush()
