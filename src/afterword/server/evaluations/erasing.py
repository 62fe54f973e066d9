"""What runs leave behind outside their own rows. Call these before the runs are deleted."""

from collections.abc import Sequence

from afterword.core.rubric import Tag
from afterword.server.evaluations import counts
from afterword.server.evaluations.models import Run, Standing
from afterword.server.rubrics.suggestions import withdraw_suggestions


def subtract_from_counts(conversation_ids: Sequence[int]) -> None:
    removed = counts.Changes()
    for standing in Standing.objects.filter(pk__in=conversation_ids).defer("corrected"):
        removed.update(counts.contribution(standing))
    counts.apply(added=counts.Changes(), removed=removed)


def forget_suggestions(agent_id: str, conversation_ids: Sequence[int]) -> None:
    runs = Run.objects.filter(conversation__in=conversation_ids, details__has_key="suggested_tags")
    suggested = runs.values_list("details__suggested_tags", flat=True)
    withdraw_suggestions(agent_id, [Tag.model_construct(**tag) for tags in suggested for tag in tags])
