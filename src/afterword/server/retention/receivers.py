from datetime import datetime
from typing import Any

from django.dispatch import receiver
from django.utils import timezone

from afterword.server.conversations.models import Conversation
from afterword.server.conversations.scrubbing import scrubbed
from afterword.server.conversations.services import conversations_erased
from afterword.server.retention import selections
from afterword.server.retention.models import Erasure


@receiver(conversations_erased)
def forget_searches_for_them(conversations: list[Conversation], expired: bool, **_: Any) -> None:
    """Not for age alone: a saved search for a rare word must outlive its last match."""
    if not expired:
        selections.forget_those_of([conversation.pk for conversation in conversations])


@receiver(scrubbed)
def complete_erasures(since: datetime, **_: Any) -> None:
    Erasure.objects.filter(completed_at=None, erased_at__lte=since).update(completed_at=timezone.now())
