"""Erases saved filters whose search text, such as a name, occurs only in erased conversations."""

from collections.abc import Iterable

from django.db.models import Q
from django.http import QueryDict

from afterword.server.grading.evaluations.models import Batch, SavedView
from afterword.server.grading.evaluations.query.data_points import Operator
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.views.filter_form import FilterForm
from afterword.server.grading.trials.models import Question
from afterword.server.ingest.conversations import search
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.monitoring.exports.models import TrainingCount
from afterword.server.setup.agents.models import Agent

_NOTHING_TYPED = Q(selection__search="", selection__conversation="", selection__data=[])
_NO_SEGMENT = ~Q(selection__has_key="user_id") | Q(selection__user_id="", selection__metadata={})


def erase_filters(agent: Agent, conversations: list[Conversation], expired: bool = False) -> None:
    """Erase the filters that match only these conversations. Call this while they can still be searched."""
    if expired:  # A saved search for a rare word must outlive the expiry of its last match.
        return
    conversation_ids = [conversation.pk for conversation in conversations]
    for view in views_singling_out(conversation_ids):
        view.delete()
    for model in (Batch, TrainingCount, Question):
        for pk, selection in list(
            model.objects.exclude(_NOTHING_TYPED & _NO_SEGMENT).values_list("pk", "selection")
        ):
            if _singles_out(Filter(**selection), conversation_ids):
                model.objects.filter(pk=pk).update(selection=Filter(ids=[]).model_dump(mode="json"))


def views_singling_out(conversation_ids: Iterable[int]) -> list[SavedView]:
    """Return the saved views that match only these conversations. Pass many ids as a queryset."""
    typed = SavedView.objects.filter(
        query__regex=r"[?&](search|conversation|where|user_id|metadata\.[^=]+)=[^&]"
    )
    return [
        view
        for view in typed
        if _singles_out(FilterForm(QueryDict(view.query.lstrip("?"))).selection(), conversation_ids)
    ]


def _singles_out(selection: Filter, conversation_ids: Iterable[int]) -> bool:
    """Tell whether some text typed into the filter occurs in these conversations, and in no other."""
    values = [condition for condition in selection.data if condition.test in (Operator.IS, Operator.CONTAINS)]
    typed = selection.model_dump(include={"conversation", "user_id", "metadata"})
    sources = Filter(**typed, data=values).sources()
    return any(
        rows.exists() and not rows.exclude(conversation_id__in=conversation_ids).exists()
        for rows in (search.matching(selection.search), *(source.rows for source in sources))
    )
