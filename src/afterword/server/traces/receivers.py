from typing import Any

from django.dispatch import receiver

from afterword.server.agents.models import Agent
from afterword.server.conversations.models import Conversation
from afterword.server.conversations.services import conversations_erased, conversations_stored
from afterword.server.traces.erasing import erase_threads
from afterword.server.traces.models import Thread
from afterword.server.traces.services import forget_content


@receiver(conversations_stored)
def forget_incognito_spans(agent: Agent, conversations: list[Conversation], **_: Any) -> None:
    if keys := [conversation.external_id for conversation in conversations if conversation.incognito]:
        forget_content(Thread.objects.filter(agent=agent, key__in=keys).values_list("pk", flat=True))


@receiver(conversations_erased)
def erase_spans(agent: Agent, conversations: list[Conversation], **_: Any) -> None:
    # By their keys, since spans that are still waiting are not yet tied to a conversation.
    erase_threads(Thread.objects.filter(agent=agent, key__in=[c.external_id for c in conversations]))
