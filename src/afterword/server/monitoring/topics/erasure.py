"""Clears what topics have derived from conversations that are erased or changed."""

from afterword.server.ingest.conversations.erasure import RemovedContent
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.monitoring.topics import worker
from afterword.server.monitoring.topics.models import Placement, Topic
from afterword.server.setup.agents.models import Agent


def erase_from_topics(agent: Agent, conversations: list[Conversation], expired: bool) -> None:
    """Their vectors go with their own rows."""
    _clear_topics_derived_from(conversations)


def erase_removed_content(removed: RemovedContent) -> None:
    """An edited conversation stays in its topic until it has been sorted again."""
    _clear_topics_derived_from([*removed.unquotable, *removed.edited])
    Placement.objects.filter(conversation__in=removed.unquotable).delete()
    Placement.objects.filter(conversation__in=removed.edited).update(
        waiting=True, vector=None, sample_of=None
    )


def _clear_topics_derived_from(conversations: list[Conversation]) -> None:
    sampled = Placement.objects.filter(conversation__in=conversations, sample_of__isnull=False)
    if ids := sorted(set(sampled.values_list("sample_of", flat=True))):
        for pk in ids:  # One at a time, so that every transaction locks them in the same order.
            Topic.objects.filter(pk=pk).update(name="", centroid=b"", example_id=0)
        worker.start()
