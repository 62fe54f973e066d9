from typing import Any

from django.dispatch import receiver

from afterword.server.conversations.models import Conversation
from afterword.server.conversations.services import conversations_stored, withdrawn_ids
from afterword.server.trials.models import Step


@receiver(conversations_stored)
def forget_steps_of_withdrawn(conversations: list[Conversation], **_: Any) -> None:
    """A step quotes its conversation, which may just have turned incognito."""
    if ids := withdrawn_ids(conversations):
        Step.objects.filter(conversation__in=ids).delete()
