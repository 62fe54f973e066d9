"""Tells people of mentions, assignments and regressions: on the Issues page, and by Slack and email."""

import re
from collections.abc import Collection, Iterable

from django.db.models import QuerySet

from afterword.notifiers.notice import Notice
from afterword.server.monitoring.alerts.delivery import announce
from afterword.server.monitoring.alerts.models import PERSONAL, Delivery
from afterword.server.monitoring.issues.models import IssueEvent, Notification
from afterword.server.platform.accounts.models import User
from afterword.server.platform.web.environment import public_address

TOPIC = "issue"

_NEWS: dict[str, tuple[str, str]] = {
    IssueEvent.Action.ASSIGN: ("issue.assigned", "You were assigned an issue"),
    IssueEvent.Action.REGRESS: ("issue.regressed", "Your issue has come back"),
}
_MENTIONED = ("issue.mentioned", "You were mentioned in an issue")
_MENTION = re.compile(r"(?<![A-Za-z0-9_.])@([\w.+-]*\w(?:@[\w.-]*\w)?)", re.ASCII)


def handles(people: Collection[User]) -> dict[str, User]:
    """Return what follows the @ for each person: the start of their email, or all of it if that is shared."""
    emails = {user.email.lower(): user for user in people if user.email}
    starts = [email.partition("@")[0] for email in emails]
    return {
        start if starts.count(start) == 1 else email: user
        for start, (email, user) in zip(starts, emails.items(), strict=True)
    }


def mentioned_in(text: str) -> set[User]:
    if not (names := {name.lower() for name in _MENTION.findall(text)}):
        return set()
    people = handles(User.objects.all())
    return {user for handle, user in people.items() if names & {handle, str(user.email).lower()}}


def notify(event: IssueEvent, people: Iterable[User | None]) -> None:
    for user in filter(None, people):
        notification = Notification.objects.create(user=user, event=event)
        if user.email:
            announce(event.issue.agent_id, TOPIC, notification.pk, PERSONAL, user)


def unread(user: User) -> QuerySet[Notification]:
    return (
        Notification.objects.filter(user=user, is_read=False).select_related("event__issue").order_by("-pk")
    )


def latest_news(user: User, limit: int = 5) -> list[tuple[str, IssueEvent]]:
    """Return the newest unread notifications, as `issues/notifications.html` shows them."""
    return [(news_of(each.event), each.event) for each in unread(user)[:limit]]


def mark_read(user: User, events: QuerySet[IssueEvent]) -> None:
    # Look first, so that reading a page does not usually wait for SQLite's write lock.
    if (rows := unread(user).filter(event__in=events)).exists():
        rows.update(is_read=True)


def news_of(event: IssueEvent) -> str:
    return _NEWS.get(event.action, _MENTIONED)[1]


def notice(delivery: Delivery) -> Notice | None:
    """Write the message. Like an alert, it leaves out a tool's own error text."""
    if not (
        event := IssueEvent.objects.filter(notification=delivery.subject).select_related("issue").first()
    ):
        return None
    kind, news = _NEWS.get(event.action, _MENTIONED)
    url = public_address() + event.issue.get_absolute_url()
    return delivery.notice(kind, f"{news}: {event.issue.headline}", url, text=event.comment)
