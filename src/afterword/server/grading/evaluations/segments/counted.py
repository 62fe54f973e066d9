"""Decides which segments the rollups count.

A counted segment costs five rollup rows for each conversation, and a key such as an order id has a new value
every time. So only graded conversations are counted, and only under the first values of the first keys.
`replacement.py` later gives the places of rare values to common ones.
The rollups hold a segment's id. Its value, which may be personal, is in `CountedSegment` alone.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from django.db.models import Exists, OuterRef

from afterword.core.metadata import metadata_values
from afterword.server.grading.evaluations.models import ConversationSummary, CountedSegment, Facet
from afterword.server.grading.evaluations.rollups.counts import RollupKind
from afterword.server.grading.evaluations.segments.values import (
    METADATA,
    Segment,
    facet_key,
    segments_of,
)

MAX_KEYS = 20  # Of one agent. A key that has reached `MAX_VALUES` gives its place to another.
MAX_VALUES = 30  # Of one key.
MAX_SEGMENTS = 1_000  # Of one agent.
MAX_LENGTH = 100  # A longer key or value is free text, and is not counted.
RECENT = 100  # The conversations whose keys `known_values` adds.


def ids_by_segment(agent_id: str) -> dict[Segment, str]:
    rows = CountedSegment.objects.filter(agent=agent_id).values_list("dimension", "value", "pk")
    return {Segment(dimension, value): str(pk) for dimension, value, pk in rows}


def assign(summaries: Sequence[ConversationSummary]) -> None:
    """Put the ids of its counted segments into each graded summary. New ones count while there is room."""
    by_agent: defaultdict[str, dict[ConversationSummary, list[Segment]]] = defaultdict(dict)
    for summary in summaries:
        if summary.grade and (segments := segments_of(summary.conversation)):
            by_agent[summary.agent_id][summary] = segments
    for agent_id, found in sorted(by_agent.items()):
        ids = ids_by_segment(agent_id)
        if new := _with_room(ids, [segment for segments in found.values() for segment in segments]):
            rows = [_row(agent_id, segment) for segment in sorted(new)]
            CountedSegment.objects.bulk_create(rows, ignore_conflicts=True)
            ids = ids_by_segment(agent_id)
        for summary, segments in found.items():
            if own := [ids[segment] for segment in segments if segment in ids]:
                summary.counted[RollupKind.SEGMENT] = own


def replace(outgoing: int, segment: Segment, holders: Sequence[ConversationSummary]) -> None:
    """Count a segment in place of the one with the id `outgoing`.

    One of the locked `holders` must still have it, so that a value that was just erased is not stored anew.
    """
    if holder := next((each for each in holders if segment in segments_of(each.conversation)), None):
        CountedSegment.objects.filter(pk=outgoing).delete()
        CountedSegment.objects.bulk_create([_row(holder.agent_id, segment)], ignore_conflicts=True)


def forget_unused(agent_id: str, facet_keys: Collection[str], without: Collection[int] = ()) -> None:
    """Delete those of these metadata values that no conversation has any more, apart from `without`."""
    rows = CountedSegment.objects.filter(agent=agent_id)
    # Lock first. Otherwise two erasures could each see the other's conversation, and both keep the value.
    stored = rows.select_for_update().order_by("pk").values_list("pk", "facet")
    if affected := [pk for pk, key in stored if key in facet_keys]:
        holders = Facet.objects.filter(agent_id=agent_id, kind=RollupKind.SEGMENT, key=OuterRef("facet"))
        rows.filter(~Exists(holders.exclude(conversation__in=without)), pk__in=affected).delete()


def known_values(agent_id: str = "") -> dict[str, list[str]]:
    """Return the metadata keys of one agent or of all, each with some of its values, for people to pick from.

    They are the counted ones, and those of the latest conversations. A filter also takes any other.
    """
    own = {"agent": agent_id} if agent_id else {}
    values = defaultdict(set)
    counted = CountedSegment.objects.filter(**own, dimension__startswith=METADATA)
    for dimension, value in counted.values_list("dimension", "value"):
        values[dimension.removeprefix(METADATA)].add(value)
    latest = ConversationSummary.objects.filter(**own).order_by("-conversation_id")
    for metadata in latest.values_list("conversation__metadata", flat=True)[:RECENT]:
        for key, texts in metadata_values(metadata).items():
            values[key].update(text for text in texts if len(text) <= MAX_LENGTH)
    return {key: sorted(values[key])[:MAX_VALUES] for key in sorted(values)}


def _with_room(counted: Collection[Segment], wanted: Sequence[Segment]) -> list[Segment]:
    sizes = Counter(segment.dimension for segment in counted if segment.dimension.startswith(METADATA))
    new = []
    # The most common come first, so that they get the room.
    for segment, _ in Counter(segment for segment in wanted if segment not in counted).most_common():
        if segment.dimension.startswith(METADATA):
            size = sizes[segment.dimension]
            if size >= MAX_VALUES or max(map(len, segment)) > MAX_LENGTH or sizes.total() >= MAX_SEGMENTS:
                continue
            if not size and sum(other < MAX_VALUES for other in sizes.values()) >= MAX_KEYS:
                continue
            sizes[segment.dimension] += 1
        new.append(segment)
    return new


def _row(agent_id: str, segment: Segment) -> CountedSegment:
    key = segment.dimension.removeprefix(METADATA)
    facet = facet_key(key, segment.value) if key != segment.dimension else ""
    return CountedSegment(agent_id=agent_id, dimension=segment.dimension, value=segment.value, facet=facet)
