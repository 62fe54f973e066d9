"""Send a notice to Slack, as a direct message or to a channel."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from http.client import HTTPException
from typing import Any

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError, SlackClientError

from afterword.core.text import shorten
from afterword.notifiers.notice import (
    TIMEOUT_SECONDS,
    CriticalConversation,
    DeliveryError,
    FailedGolden,
    Notice,
    refusal,
)

SCOPES = ["chat:write", "im:write", "users:read", "users:read.email"]
LISTED_IN_A_DIGEST = 10

_SECTION_LIMIT = 3_000
_TRANSIENT_ERRORS = ("ratelimited", "internal_error", "fatal_error", "service_unavailable", "request_timeout")
_ADVICE = {
    "users_not_found": "Nobody in the Slack workspace has the email {recipient}.",
    "channel_not_found": "Slack has no such channel. If it is private, invite the Afterword app to it.",
    "not_in_channel": "The Afterword app is not in the channel. Type /invite @Afterword there.",
    "invalid_auth": "Slack rejected the bot token.",
    "missing_scope": f"The Slack app needs the scopes {', '.join(SCOPES)}.",
}


@dataclass(frozen=True)
class Slack:
    token: str = field(repr=False)
    url: str
    channel: str = ""  # A channel's name or id. With none, the recipient gets a direct message.

    def send(self, notice: Notice, recipient: str) -> None:
        with _errors_explained(recipient):
            self._client().chat_postMessage(
                channel=self.channel or _direct_channel(self, recipient),
                text=_escaped(_one_line(notice)),
                blocks=_blocks(notice),
                mrkdwn=False,
                parse="none",
                unfurl_links=False,
                unfurl_media=False,
            )

    def check(self, recipients: Sequence[str]) -> None:
        with _errors_explained(""):
            self._client().auth_test()
        for recipient in [] if self.channel else recipients:
            with _errors_explained(recipient):
                self._client().users_lookupByEmail(email=recipient)

    def _client(self) -> WebClient:
        return WebClient(self.token, base_url=f"{self.url}/", timeout=TIMEOUT_SECONDS, retry_handlers=[])


@lru_cache(maxsize=1_000)
def _direct_channel(slack: Slack, email: str) -> str:
    client = slack._client()
    user = client.users_lookupByEmail(email=email)["user"]["id"]
    return str(client.conversations_open(users=user)["channel"]["id"])


@contextmanager
def _errors_explained(recipient: str) -> Iterator[None]:
    try:
        yield
    except SlackApiError as error:
        _direct_channel.cache_clear()
        raise _explain(error, recipient) from None
    except (SlackClientError, OSError, HTTPException, ValueError) as error:
        raise DeliveryError(f"Slack could not be reached: {error}") from None


def _explain(error: SlackApiError, recipient: str) -> DeliveryError:
    response = error.response
    if (status := getattr(response, "status_code", 502)) != 200:
        headers = {name.lower(): value for name, value in getattr(response, "headers", {}).items()}
        return refusal("Slack", status, headers.get("retry-after"))
    code = shorten(str(response.get("error")), 100)
    message = _ADVICE[code].format(recipient=recipient) if code in _ADVICE else f"Slack answered {code}."
    return DeliveryError(message, permanent=code not in _TRANSIENT_ERRORS)


def _one_line(notice: Notice) -> str:
    """Return the one-line text that a phone's notification shows."""
    about = [notice.findings[0].cause, notice.findings[0].summary] if notice.count == 1 else []
    return " · ".join([*(shorten(part, 300) for part in [notice.title, *about] if part), notice.url])


def _blocks(notice: Notice) -> list[dict[str, Any]]:
    blocks = [{"type": "header", "text": _plain(notice.title, 150)}]
    if notice.count == 1:
        finding = notice.findings[0]
        sections = filter(None, [f"{finding.cause}\n{finding.detail}", finding.summary])
        blocks += [{"type": "section", "text": _plain(text, _SECTION_LIMIT)} for text in sections]
        return [*blocks, _link(notice.url, f"Open the {finding.noun}", finding.issue_url)]
    if notice.text:
        blocks.append({"type": "section", "text": _plain(notice.text, _SECTION_LIMIT)})
    for finding in notice.findings[:LISTED_IN_A_DIGEST]:
        blocks += _listed(finding)
    return [*blocks, _link(notice.url, f"See all {notice.count:,}" if notice.count else "Open Afterword")]


def _listed(finding: CriticalConversation | FailedGolden) -> list[dict[str, Any]]:
    line = _plain(f"{finding.name}: {finding.cause}", 500)
    return [{"type": "section", "text": line}, _link(finding.url, "Open", finding.issue_url)]


def _link(url: str, label: str, issue_url: str = "") -> dict[str, Any]:
    issue = issue_url and f" · <{_escaped(issue_url)}|Open its issue>"
    return {"type": "section", "text": {"type": "mrkdwn", "text": f"<{_escaped(url)}|{label}>{issue}"}}


def _plain(text: str, limit: int) -> dict[str, Any]:
    """Build a plain-text block. Users' text goes only in these, where Slack ignores markup and mentions."""
    while len(escaped := _escaped(text)) > limit:
        text = text[: min(limit, len(text) * 4 // 5) - 1] + "…"
    return {"type": "plain_text", "text": escaped, "emoji": False}


def _escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
