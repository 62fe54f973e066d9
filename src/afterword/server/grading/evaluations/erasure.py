"""Takes erased conversations out of the rollups and the suggested tags, before their runs are deleted."""

from collections.abc import Sequence

from afterword.core.rubric import Tag
from afterword.server.grading.evaluations.models import ConversationSummary, Run
from afterword.server.grading.evaluations.rollups import counts
from afterword.server.grading.evaluations.segments import counted, values
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.rubrics.suggestions import withdraw_suggestions


def erase_results(agent: Agent, conversations: list[Conversation], expired: bool) -> None:
    conversation_ids = [conversation.pk for conversation in conversations]
    removed = counts.Changes()
    for summary in ConversationSummary.objects.filter(pk__in=conversation_ids).defer("corrected"):
        removed.update(counts.contribution(summary))
    counts.apply(added=counts.Changes(), removed=removed)
    if keys := {key for conversation in conversations for key in values.facet_keys(conversation.metadata)}:
        counted.forget_unused(agent.id, keys, without=conversation_ids)
    withdraw_suggestions(agent.id, suggestions_of(conversation_ids))


def suggestions_of(conversation_ids: Sequence[int]) -> list[Tag]:
    """Return the tags that these conversations' runs have suggested.

    Withdraw them only after changing the rollups. Recording a result locks the two in that order.
    """
    runs = Run.objects.filter(conversation__in=conversation_ids, details__has_key="suggested_tags")
    suggested = runs.values_list("details__suggested_tags", flat=True)
    return [Tag.model_construct(**tag) for tags in suggested for tag in tags]
