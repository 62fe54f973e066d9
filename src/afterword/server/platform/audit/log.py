"""Writes audit entries. No erasure reaches them, so don't pass conversation text or secrets."""

import getpass
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.signals import user_logged_in, user_logged_out, user_login_failed
from django.db import IntegrityError, transaction
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from afterword.core.text import storable
from afterword.server.platform.accounts.models import ApiKey, User
from afterword.server.platform.audit.models import ActorKind, Entry, EntryKind
from afterword.server.platform.hooks import Hook

REPEAT_SECONDS = 600
MAX_NAME = 300

after_entry: Hook[[Entry]] = Hook()

_LOGIN_ACTIONS = {"login": "Logged in with a password", "finish_sign_on": "Logged in by single sign-on"}


@dataclass(frozen=True)
class Actor:
    kind: ActorKind
    name: str
    id: int | None = None
    address: str = ""


SYSTEM = Actor(ActorKind.SYSTEM, "Afterword")


def terminal() -> Actor:
    try:
        return Actor(ActorKind.TERMINAL, getpass.getuser())
    except (KeyError, OSError):  # A container may run under an id that has no name.
        return Actor(ActorKind.TERMINAL, "unnamed")


def actor_of(request: HttpRequest, user: User | None = None) -> Actor:
    address = request.META.get("REMOTE_ADDR", "")
    match user or vars(request).get("auth") or request.user:
        case ApiKey() as key:
            return Actor(ActorKind.KEY, key.name, key.pk, address)
        case User() as person:
            return Actor(ActorKind.PERSON, person.email or str(person), person.pk, address)
    return visitor(request)


def visitor(request: HttpRequest) -> Actor:
    return Actor(ActorKind.VISITOR, "Someone", None, request.META.get("REMOTE_ADDR", ""))


def keyed_digest(text: str, secret: str | None = None) -> str:
    """Return an HMAC of the text. Only someone with the server's secret can check a guess against it."""
    return text and salted_hmac("audit log", storable(text), secret, algorithm="sha256").hexdigest()[:32]


def record(
    kind: EntryKind,
    action: str,
    /,
    *,
    by: Actor = SYSTEM,
    route: str = "",
    agent_id: str = "",
    target: str = "",
    user_id: str = "",
    conversation_id: str = "",
    once: bool = False,
    **details: Any,
) -> Entry:
    """Write an entry. With `once`, identical entries are written only once in each ten-minute window."""
    entry = Entry(
        actor_kind=by.kind,
        actor_id=by.id,
        actor=_truncate(by.name),
        address=by.address,
        kind=kind,
        action=action,
        route=route,
        agent_id=_truncate(agent_id),
        target=_truncate(target),
        details=details,
        end_user=keyed_digest(user_id),
        conversation=keyed_digest(conversation_id),
    )
    if once:
        period = timezone.now().timestamp() // REPEAT_SECONDS
        identity = (period, by, action, route, agent_id, target, entry.end_user, entry.conversation, details)
        entry.occasion = keyed_digest(repr(identity))
        if Entry.objects.filter(occasion=entry.occasion).exists():  # Spares a polling page the write lock.
            return entry
    try:
        with transaction.atomic():
            entry.save()
            after_entry(entry)
    except IntegrityError:
        if not once:  # With `once`, a simultaneous request has written the same entry.
            raise
    return entry


def note(request: HttpRequest, **facts: Any) -> None:
    """Make sure that this request gets an entry, and give it an `action` or other keywords of `record`."""
    vars(request).setdefault("audit_notes", {}).update(facts)


def note_conversation(request: HttpRequest, pk: int) -> None:
    """Name the conversation that this request changes, when its URL does not."""
    note(request, conversation_pk=pk)


def note_shown(request: HttpRequest, pk: int) -> None:
    """Have a view of a conversation recorded, when a page shows it whole and its URL does not name it."""
    shown_by(request).append(pk)


def shown_by(request: HttpRequest) -> list[int]:
    shown: list[int] = vars(request).setdefault("audit_shown", [])
    return shown


def notes_of(request: HttpRequest) -> dict[str, Any] | None:
    return vars(request).get("audit_notes")


def _truncate(text: str) -> str:
    return storable(text)[:MAX_NAME]


# Django reports logins by signals.


@receiver(user_logged_in)
def logged_in(request: HttpRequest, user: User, **_: Any) -> None:
    route = request.resolver_match.view_name if request.resolver_match else ""
    action = _LOGIN_ACTIONS.get(route, "Logged in by a one-time link")
    record(EntryKind.LOGIN, action, by=actor_of(request, user), route=route)


@receiver(user_logged_out)
def logged_out(request: HttpRequest, user: User, **_: Any) -> None:
    record(EntryKind.LOGIN, "Logged out", by=actor_of(request, user), route="logout")


@receiver(user_login_failed)
def failed_to_log_in(
    request: HttpRequest, credentials: dict[str, str], throttled: bool = False, **_: Any
) -> None:
    # Don't log an unknown email: it may be a password that was typed into the wrong field.
    is_known = User.objects.filter(email=credentials["email"]).exists()
    record(
        EntryKind.LOGIN,
        "Was stopped after too many failed logins" if throttled else "Failed to log in",
        by=visitor(request),
        route="login",
        target=credentials["email"] if is_known else "an unknown email",
        once=throttled or not is_known,
    )
