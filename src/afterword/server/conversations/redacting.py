"""What is taken out of an agent's conversations before they are stored, and of what is said about them."""

from collections.abc import Iterable
from dataclasses import replace

from django.utils.crypto import salted_hmac

from afterword.core import conversation as core
from afterword.core.redaction import Redactor, Where, credentials_in
from afterword.core.words import finder_of_listed
from afterword.server.agents.models import Agent
from afterword.server.conversations.models import Conversation, messages_of
from afterword.server.redaction.policies import policy_of, ready, redactor
from afterword.server.rubrics.versions import current_version

_READ_AT_ONCE = 20


def before_storage(agent: Agent) -> Redactor:
    """A prohibited word stays where the agent said it, or its criterion would pass."""
    if not (redact := redactor(policy_of(agent), Where.STORAGE)):
        return redact
    return ready(replace(redact, spared=finder_of_listed(current_version(agent.id).config)))


def as_stored(conversation: core.Conversation, redact: Redactor) -> core.Conversation:
    kept = redact.conversation(conversation)
    if conversation.id or kept is conversation or kept == conversation:
        return kept
    # Named by what was sent, so that two stay two, and with a key, so that no card can be guessed from it.
    digest = salted_hmac("conversation id", conversation.id_or_digest(), algorithm="sha256").hexdigest()
    return kept.model_copy(update={"id": f"c-{digest[:16]}"})


def credentials_of(conversations: Iterable[Conversation]) -> dict[int, frozenset[str]]:
    """By primary key. A judge may quote a password with no word to say that it is one."""
    rows = list(conversations)
    return {
        pk: credentials_in(messages)
        for start in range(0, len(rows), _READ_AT_ONCE)
        for pk, messages in messages_of(rows[start : start + _READ_AT_ONCE]).items()
    }
