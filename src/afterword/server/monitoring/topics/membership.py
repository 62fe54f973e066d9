"""Reads and changes which conversations are in a topic."""

from collections.abc import Mapping

from django.db.models import QuerySet

from afterword.server.grading.evaluations.models import ConversationSummary, Facet
from afterword.server.grading.evaluations.rollups.counts import RollupKind
from afterword.server.monitoring.topics.models import Topic


def members_of(topic: Topic) -> QuerySet[Facet, int]:
    """Return the ids of the topic's conversations, in order of arrival."""
    facets = Facet.objects.filter(agent_id=topic.agent_id, kind=RollupKind.TOPIC, key=str(topic.pk))
    return facets.order_by("conversation_id").values_list("conversation_id", flat=True)


def move(summary: ConversationSummary, topic_id: int, topics: Mapping[int, Topic]) -> None:
    """Put a locked summary into a topic, or into none with 0, and give it that topic's tag. Don't save it."""
    if old := topics.get(summary.topic):
        summary.added_tags = [tag for tag in summary.added_tags if tag != old.tag]
    if (new := topics.get(topic_id)) and new.is_tag and new.tag not in summary.added_tags:
        summary.added_tags.append(new.tag)
    summary.topic = topic_id
