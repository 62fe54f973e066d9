from typing import Any

from django.dispatch import receiver

from afterword.server.agents.models import Agent
from afterword.server.conversations.models import Conversation
from afterword.server.conversations.services import conversation_erased, conversations_stored
from afterword.server.evaluations import counts
from afterword.server.evaluations.batches import resume_skipped
from afterword.server.evaluations.queueing import queue_stored
from afterword.server.usage.credits import limit_changed


@receiver(conversations_stored)
def queue_runs(agent: Agent, conversations: list[Conversation], hold: bool, **_: Any) -> None:
    queue_stored(agent.id, conversations, hold)


@receiver(conversation_erased)
def subtract_from_counts(conversation: Conversation, **_: Any) -> None:
    counts.apply(added=counts.Changes(), removed=counts.contribution(conversation.standing))


@receiver(limit_changed)
def resume_at_once(**_: Any) -> None:
    resume_skipped()
