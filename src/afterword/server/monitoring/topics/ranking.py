"""Lists topics with their numbers, those with the most failing conversations first."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone

from afterword.core.grade import Grade
from afterword.core.statistics.rate import Rate
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.rollups import counts
from afterword.server.grading.evaluations.rollups.counts import RollupKind
from afterword.server.monitoring.topics.models import Topic

NEW_FOR = timedelta(days=7)


@dataclass(frozen=True)
class RankedTopic:
    topic: Topic
    since: datetime | None
    count: int
    pass_rate: Rate

    @property
    def failing(self) -> float:
        """The conversations times the failure rate. That is an estimate where some have no grade."""
        return 0 if self.pass_rate.value is None else self.count * (1 - self.pass_rate.value)

    @property
    def is_new(self) -> bool:
        return bool(self.topic.new_since and self.topic.new_since > timezone.now() - NEW_FOR)

    @property
    def url(self) -> str:
        return Filter(agent=self.topic.agent_id, topic=str(self.topic.pk), since=self.since).url()

    @property
    def tag_url(self) -> str:
        return Filter(agent=self.topic.agent_id, tag=self.topic.tag, since=self.since).url()


def start_of_last(days: int | None) -> datetime | None:
    """Return when the last `days` days began, at a full hour, which the rollups can count exactly."""
    now = timezone.now().replace(minute=0, second=0, microsecond=0)
    return now - timedelta(days=days) if days else None


def ranked_topics(agent_id: str, since: datetime | None = None) -> list[RankedTopic]:
    """Return the topics of one agent, or of all with "", that have had a conversation since then."""
    tallies = counts.by_key([since, None], RollupKind.TOPIC, agent_id)
    # A topic that has just been found is left out for the moment that it takes to name it.
    topics = Topic.objects.filter(pk__in=tallies).exclude(centroid=b"", name_digest="")
    ranked = [
        RankedTopic(topic, since, tally.conversations, tally.grade_rate(Grade.PASS))
        for topic in topics.select_related("agent").defer("centroid")
        for tally in tallies[str(topic.pk)]
    ]
    return sorted(ranked, key=lambda each: (-each.failing, -each.count, each.topic.pk))


def topic_names(ids: Collection[str]) -> dict[str, str]:
    keys = [id for id in ids if id.isascii() and id.isdecimal() and len(id) < 18]
    return {str(topic.pk): str(topic) for topic in Topic.objects.filter(pk__in=keys).only("name")}
