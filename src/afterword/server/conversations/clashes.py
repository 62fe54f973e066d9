"""A file's conversation must not replace a different one that happens to have its id."""

from collections.abc import Sequence

from afterword.core import conversation as core
from afterword.core.errors import InputError
from afterword.formats.conversations import IdGuard
from afterword.server.agents.models import Agent
from afterword.server.conversations.models import Conversation, messages_of
from afterword.server.conversations.redacting import as_stored, before_storage


def without_clashes(
    agent: Agent, conversations: Sequence[core.Conversation]
) -> tuple[list[core.Conversation], list[InputError]]:
    guard, ids = IdGuard(), [conversation.id for conversation in conversations if conversation.id]
    known = list(Conversation.objects.filter(agent=agent, external_id__in=ids))
    stored, redact = messages_of(known), before_storage(agent)
    for row in known:
        guard.remember(row.external_id, redact.knowing(stored[row.pk]).messages(stored[row.pk]))
    checked = [guard.checked(as_stored(conversation, redact)) for conversation in conversations]
    kept = [found for found in checked if isinstance(found, core.Conversation)]
    return kept, [found for found in checked if isinstance(found, InputError)]
