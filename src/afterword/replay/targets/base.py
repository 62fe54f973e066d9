"""The interface that a replay uses to talk to an agent, whatever its protocol."""

import asyncio
import json
from abc import ABC, abstractmethod
from collections.abc import Awaitable
from typing import Any, TypeVar
from urllib.parse import unquote, urlsplit

from pydantic import ValidationError

from afterword.core.errors import field_path
from afterword.core.golden.events import Call, Event, UserMessage
from afterword.core.text import shorten
from afterword.replay.targets.settings import TargetSettings, Visibility

Value = TypeVar("Value")

# A user message, or tool calls whose responses the agent was waiting for.
Input = UserMessage | list[Call]

_SHORTEST_SECRET = 6


class TargetError(Exception):
    """The agent could not be reached, or broke its protocol."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status

    @classmethod
    def unexpected_reply(cls, error: Exception) -> "TargetError":
        detail = f"it has no {error}" if isinstance(error, KeyError) else str(error)
        if isinstance(error, ValidationError):
            detail = f"{field_path(error.errors()[0]['loc'])}: {error.errors()[0]['msg']}"
        return cls(f"The agent's reply does not fit the target's protocol ({shorten(detail, 200)})")


class Session(ABC):
    variables: dict[str, Any]
    # What this session's replies revealed, in addition to `Target.shows`.
    shows: frozenset[Visibility] = frozenset()

    @abstractmethod
    async def send(self, given: Input) -> list[Event]:
        """Send an input, and return what the agent did until it finished or needed a tool's response."""


class Target(ABC):
    takes_history = True
    shows: frozenset[Visibility] = frozenset()
    _secrets: tuple[str, ...] = ()

    def _configure(self, settings: TargetSettings) -> None:
        if settings.shows is not None:
            self.shows = frozenset(settings.shows)
        in_headers = [value.rpartition(" ")[2] for value in settings.secret_headers().values()]
        # Some services take their key in the query, and a redirect or a 404 repeats the address.
        in_query = [pair.partition("=")[2] or pair for pair in urlsplit(settings.url).query.split("&")]
        in_cookies = [
            pair.partition("=")[2] for pair in settings.secret_headers().get("cookie", "").split(";")
        ]
        secrets = (*in_headers, *in_cookies, *in_query, *map(unquote, in_query))
        # A reply that quotes a secret in JSON may have escaped some of its characters.
        escaped = [json.dumps(secret)[1:-1] for secret in secrets]
        self._secrets = (*secrets, *escaped, *(secret.replace("/", "\\/") for secret in escaped))

    @abstractmethod
    async def start(self, history: list[Event], variables: dict[str, Any]) -> Session: ...

    @abstractmethod
    async def close(self) -> None: ...

    def without_secrets(self, text: str) -> str:
        """Hide the target's credentials, since servers often quote a key that they reject."""
        for secret in self._secrets:
            if len(secret) >= _SHORTEST_SECRET:
                text = text.replace(secret, "[hidden]")
        return text


async def answered_within(seconds: float, answer: Awaitable[Value]) -> Value:
    """Await a target's answer. Raise `TargetError` if it is late, or does not fit its protocol."""
    try:
        async with asyncio.timeout(seconds):
            return await answer
    except TimeoutError:
        raise TargetError(f"The agent did not answer within {seconds:g} seconds") from None
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
        raise TargetError.unexpected_reply(error) from error
