"""What the notifiers share: the notice, their interface, their errors and their TLS settings."""

import ssl
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, ClassVar, Protocol

import httpx2

from afterword.core.retry import seconds_in

TIMEOUT_SECONDS = 15


@dataclass(frozen=True)
class CriticalConversation:
    """One conversation's Critical result. Its text comes from users or a model, so it is untrusted."""

    conversation_id: str
    evaluation_id: str
    cause: str
    detail: str
    summary: str
    url: str
    issue_url: str = ""

    noun: ClassVar = "conversation"

    @property
    def name(self) -> str:
        return self.conversation_id


@dataclass(frozen=True)
class FailedGolden:
    """A golden that passed before, and now does not."""

    name: str
    evaluation_id: str
    cause: str
    detail: str
    summary: str
    url: str

    noun: ClassVar = "result"
    issue_url: ClassVar = ""


@dataclass(frozen=True)
class Notice:
    id: str  # The same on every attempt, so that a receiver can tell a repeat.
    kind: str  # Such as "evaluation.critical"; docs/reference/alerts.md lists them.
    title: str
    agent_id: str
    url: str
    findings: tuple[CriticalConversation | FailedGolden, ...] = ()
    count: int = 0  # The total, which in a large digest is more than `findings` lists.
    text: str = ""  # Plain text under the title, for a notice that has no findings.
    details: dict[str, Any] = field(default_factory=dict)  # Structured data, which only a webhook sends.
    created_at: datetime = field(default_factory=lambda: datetime.now(UTC))  # The same on every attempt.


class DeliveryError(Exception):
    """Sending failed. If `permanent`, retrying is useless until a person fixes something."""

    def __init__(self, message: str, permanent: bool = False, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.permanent = permanent
        self.retry_after = retry_after


class Notifier(Protocol):
    def send(self, notice: Notice, recipient: str) -> None:
        """Send the notice to `recipient`, an email address. Raise only `DeliveryError`."""

    def check(self, recipients: Sequence[str]) -> None:
        """Test the connection as far as possible without sending, and raise as `send` would."""


@contextmanager
def http_errors_explained(who: str) -> Iterator[None]:
    try:
        yield
    except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
        raise DeliveryError(f"{who} could not be reached: {error}") from None


def refusal(who: str, status: int, retry_after: str | None) -> DeliveryError:
    wait = seconds_in(retry_after)
    return DeliveryError(f"{who} answered HTTP {status}.", status < 500 and status not in (408, 429), wait)


def tls_context(authority: str) -> ssl.SSLContext:
    """Trust only the PEM certificates in `authority`, or the system's if it is empty.

    Host names are always checked.
    """
    return ssl.create_default_context(cadata=authority or None)
