from typing import Any

from django.dispatch import receiver

from afterword.server.conversations.models import Conversation
from afterword.server.conversations.services import conversations_stored, withdrawn_ids
from afterword.server.labels.models import Label


@receiver(conversations_stored)
def forget_labels_of_withdrawn(conversations: list[Conversation], **_: Any) -> None:
    """A label quotes its conversation, which may just have turned incognito."""
    if ids := withdrawn_ids(conversations):
        Label.objects.filter(conversation__in=ids).delete()
