"""Counts the grades of an agent's segments: from the rollups, or else from the latest conversations."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import QuerySet

from afterword.core.metadata import metadata_values
from afterword.server.grading.evaluations.models import ConversationSummary
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.query.names import names_of
from afterword.server.grading.evaluations.query.ordering import Order
from afterword.server.grading.evaluations.query.pagination import first_ids
from afterword.server.grading.evaluations.rollups import counts
from afterword.server.grading.evaluations.rollups.counts import Edges, RollupKind, Tally
from afterword.server.grading.evaluations.segments import counted
from afterword.server.grading.evaluations.segments.values import (
    METADATA,
    TOPIC,
    USER,
    Segment,
    dimension_name,
)

MAX_READ = 1_000  # The most conversations of one period that are read where no rollup has the answer.


class CountedSegments:
    """The segments of one agent that the rollups count, with its topics."""

    def __init__(self, agent: str) -> None:
        self.agent, self.ids = agent, counted.ids_by_segment(agent)

    def has_room_in(self, dimension: str) -> bool:
        """Whether the rollups have this metadata key, and it has not reached the limit on values."""
        size = sum(segment.dimension == dimension for segment in self.ids)
        return 0 < size < counted.MAX_VALUES and len(self.ids) < counted.MAX_SEGMENTS

    def tallies(self, edges: Edges) -> dict[Segment, list[Tally]]:
        """Count each segment's grades in each period."""
        by_id = counts.by_key(edges, RollupKind.SEGMENT, self.agent) if self.ids else {}
        topics = counts.by_key(edges, RollupKind.TOPIC, self.agent)
        found = {segment: by_id[id] for segment, id in self.ids.items() if id in by_id}
        return found | {Segment(TOPIC, id): tallies for id, tallies in topics.items()}

    def tallies_of(self, segment: Segment, edges: Edges, version: str = "") -> list[Tally]:
        kind, key = self._rollup_of(segment)
        return counts.tallies_among(edges, kind, key, self.agent, version)

    def latest(self, selection: Filter, limit: int) -> list[tuple[set[Segment], str, float]]:
        """Return the segments, the grade and the weight of the latest graded matches."""
        segments = {self._rollup_of(segment): segment for segment in self.ids}
        rows = latest_graded(selection, limit).values_list("counted", "topic", "grade", "grade_weight")
        found = []
        for keys, topic, grade, weight in rows:
            own = (segments.get((RollupKind.SEGMENT, id)) for id in keys.get(RollupKind.SEGMENT, []))
            topics = {Segment(TOPIC, str(topic))} if topic else set()
            found.append((topics.union(filter(None, own)), grade, weight))
        return found

    def _rollup_of(self, segment: Segment) -> tuple[RollupKind, str]:
        if segment.dimension == TOPIC:
            return RollupKind.TOPIC, segment.value
        return RollupKind.SEGMENT, self.ids[segment]


def latest_tallies(selection: Filter, dimension: str) -> dict[Segment, Tally]:
    """Count the latest `MAX_READ` graded matches by user, or by a metadata key."""
    key, tallies = dimension.removeprefix(METADATA), defaultdict[Segment, Tally](Tally)
    column = "conversation__user_id" if dimension == USER else "conversation__metadata"
    rows = latest_graded(selection, MAX_READ)
    for stored, grade, weight in rows.values_list(column, "grade", "grade_weight"):
        for value in filter(None, [stored]) if dimension == USER else metadata_values(stored).get(key, []):
            tallies[Segment(dimension, value)].add_grade(grade, weight)
    return dict(tallies)


def labels_of(segments: Collection[Segment]) -> dict[Segment, str]:
    """Return each segment's value as pages show it."""
    topics = names_of(RollupKind.TOPIC, [s.value for s in segments if s.dimension == TOPIC])
    return {s: topics.get(s.value, s.label) if s.dimension == TOPIC else s.label for s in segments}


def names_of_segments(segments: Collection[Segment]) -> dict[Segment, str]:
    """Return names such as "channel: WhatsApp"."""
    return {s: f"{dimension_name(s.dimension)}: {label}" for s, label in labels_of(segments).items()}


def latest_graded(selection: Filter, limit: int) -> QuerySet[ConversationSummary]:
    ids = first_ids(selection.model_copy(update={"graded": True}), limit, Order())
    return ConversationSummary.objects.filter(pk__in=ids)
