"""The base class of targets that are reached over HTTP."""

import asyncio
import json
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import Any

import httpx2

from afterword.core.golden.events import to_text
from afterword.core.retry import backoff, seconds_in
from afterword.core.text import shorten
from afterword.replay.targets.base import Target, TargetError
from afterword.replay.targets.settings import TargetSettings

MAX_REPLY_BYTES = 20_000_000
MAX_ATTEMPTS = 5
FIRST_DELAY = 0.5

# Retry only these, which mean that the agent did nothing. Any other retry might repeat a refund.
_BUSY = (429, 503)

# Cache the certificates: they are slow to load, and the server opens a target for every replay.
_certificates = cache(httpx2.create_ssl_context)


@dataclass
class Exchange:
    """A request and as much of its reply as arrived. It has no headers and no query, which may be secret."""

    line: str
    sent: Any
    received: bytearray
    status: str = ""


class HttpTarget(Target):
    exchanges: list[Exchange] | None = None  # Set this to a list to have them recorded.

    def __init__(self, settings: TargetSettings) -> None:
        self._configure(settings)
        self.settings = settings
        self.url = httpx2.URL(settings.url)
        self.path = path_of(self.url).rstrip("/")
        # The replay sets its own timeout and concurrency. Redirects are not followed, to protect the key.
        limits = httpx2.Limits(max_connections=None, keepalive_expiry=1)
        self._client = httpx2.AsyncClient(
            headers=settings.secret_headers(), timeout=None, limits=limits, verify=_certificates()
        )

    def at(self, path: str) -> httpx2.URL:
        return self.url.copy_with(path=path)

    async def json(self, url: httpx2.URL, body: Any = None, headers: dict[str, str] | None = None) -> Any:
        content = await self.request(url, body, headers)
        try:
            return json.loads(content)
        except ValueError:
            raise TargetError(f"{_public(url)} did not answer with JSON: {self.excerpt(content)}") from None

    async def request(
        self, url: httpx2.URL, body: Any = None, headers: dict[str, str] | None = None
    ) -> bytes:
        return (await self.exchange(url, body, headers))[1]

    async def exchange(
        self, url: httpx2.URL, body: Any, headers: dict[str, str] | None
    ) -> tuple[httpx2.Response, bytes]:
        """POST `body`, or GET if there is none. Retry while the agent says that it is busy."""
        attempts = count(1)
        while True:
            response, content = await self._attempt(url, body, headers)
            if response.is_success:
                return response, content
            status, attempt = response.status_code, next(attempts)
            if status not in _BUSY or attempt >= MAX_ATTEMPTS:
                detail = self.excerpt(response.headers.get("location") or content)
                raise TargetError(
                    f"{_public(url)} answered {status} {response.reason_phrase}: {detail}", status
                )
            told = seconds_in(response.headers.get("retry-after"))
            await asyncio.sleep(backoff(attempt, FIRST_DELAY) if told is None else told)

    async def _attempt(
        self, url: httpx2.URL, body: Any, headers: dict[str, str] | None
    ) -> tuple[httpx2.Response, bytes]:
        method, content = "GET" if body is None else "POST", bytearray()
        record = Exchange(f"{method} {_public(url)}", body, content)
        if self.exchanges is not None:
            self.exchanges.append(record)
        try:
            async with self._client.stream(method, url, json=body, headers=headers) as response:
                record.status = f"{response.status_code} {response.reason_phrase}"
                async for chunk in response.aiter_bytes():
                    content += chunk
                    if len(content) > MAX_REPLY_BYTES:
                        raise TargetError(f"The agent's reply is larger than {MAX_REPLY_BYTES // 10**6} MB")
        except httpx2.HTTPError as error:
            reason = str(error) or type(error).__name__
            problem = "broke off its reply" if record.status else "could not be reached"
            raise TargetError(f"The agent at {_public(url)} {problem} ({reason})") from None
        return response, bytes(content)

    def excerpt(self, said: Any) -> str:
        """Shorten a reply for an error message. Hide keys first, since shortening could leave half of one."""
        text = said.decode(errors="replace") if isinstance(said, bytes) else to_text(said)
        return shorten(self.without_secrets(text), 300)

    async def close(self) -> None:
        await self._client.aclose()


def path_of(url: httpx2.URL) -> str:
    """Return the path still percent-encoded. `url.path` would turn an id's %2F into a slash."""
    return url.raw_path.decode().partition("?")[0]


def _public(url: httpx2.URL) -> str:
    """Return the URL without its query, where some services take their key."""
    return str(url.copy_with(query=None))
