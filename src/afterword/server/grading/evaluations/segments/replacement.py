"""Gives the places of a key's rare values to its common ones, once the key has all the values it may count.

Otherwise thirty test values on the first day would hide every real one from "What got worse".
"""

from collections import Counter, defaultdict
from itertools import chain

from django.db import transaction
from django.db.models import Count

from afterword.core.metadata import metadata_values
from afterword.core.statistics.segment_drops import MIN_COUNT
from afterword.server.grading.evaluations import summaries
from afterword.server.grading.evaluations.models import CountedSegment
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.segments import counted, tallies
from afterword.server.grading.evaluations.segments.values import METADATA, Segment
from afterword.server.platform.tasks import background

_PER_TRANSACTION = 100


@background.periodic_task("41 * * * *")
def replace_rare_segments() -> None:
    sizes = CountedSegment.objects.values_list("agent", "dimension").annotate(size=Count("*"))
    full = defaultdict(list)
    for agent_id, dimension, _ in sizes.filter(size__gte=counted.MAX_VALUES):
        full[agent_id].append(dimension)
    for agent_id, dimensions in full.items():
        rows = tallies.latest_graded(Filter(agent=agent_id), tallies.MAX_READ)
        latest = {
            pk: metadata_values(found) for pk, found in rows.values_list("pk", "conversation__metadata")
        }
        for dimension in dimensions:
            key = dimension.removeprefix(METADATA)
            _replace(agent_id, dimension, {pk: values.get(key, []) for pk, values in latest.items()})


def _replace(agent_id: str, dimension: str, latest: dict[int, list[str]]) -> None:
    """Stop counting values that occur at most once among `latest`, as far as common ones need the room."""
    seen = Counter(chain.from_iterable(latest.values()))
    rows = CountedSegment.objects.filter(agent=agent_id, dimension=dimension)
    has = dict(rows.order_by("pk").values_list("value", "pk"))
    rare = [pk for value, pk in has.items() if seen[value] <= 1]
    common = [
        value
        for value, number in seen.most_common()
        if number >= MIN_COUNT and value not in has and len(value) <= counted.MAX_LENGTH
    ]
    for value, outgoing in zip(common, rare, strict=False):
        holders = [pk for pk, values in latest.items() if value in values]
        # This has a transaction of its own, since others lock the rollups before the segments.
        with transaction.atomic():
            counted.replace(outgoing, Segment(dimension, value), summaries.locked(holders[:MIN_COUNT]))
        for start in range(0, len(holders), _PER_TRANSACTION):
            with transaction.atomic():
                summaries.update(summaries.locked(holders[start : start + _PER_TRANSACTION]))
