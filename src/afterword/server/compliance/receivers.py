from typing import Any

from django.dispatch import receiver

from afterword.server.agents.models import Agent
from afterword.server.compliance.models import Change, Excerpt, Handling
from afterword.server.compliance.reports import forgetting
from afterword.server.compliance.states import reopen_for_new_causes
from afterword.server.conversations.models import Conversation
from afterword.server.conversations.services import conversations_erased, conversations_stored, withdrawn_ids
from afterword.server.evaluations.models import Standing
from afterword.server.evaluations.running import Finished, evaluations_finished
from afterword.server.reviews.labelling import evaluation_corrected


@receiver(evaluations_finished)
def reopen_after_evaluation(finished: list[Finished], **_: Any) -> None:
    reopen_for_new_causes((each.run, each.result) for each in finished)


@receiver(evaluation_corrected)
def reopen_after_label(standing: Standing, **_: Any) -> None:
    if standing.current and (result := standing.result):
        reopen_for_new_causes([(standing.current, result)])


@receiver(conversations_stored)
def forget_notes_and_excerpts_of_withdrawn(conversations: list[Conversation], **_: Any) -> None:
    """Notes and reports quote a conversation, which may just have turned incognito."""
    if ids := withdrawn_ids(conversations):
        for model in (Handling, Change, Excerpt):
            model.objects.filter(conversation__in=ids).delete()


@receiver(conversations_stored)
def forget_what_was_taken_out(conversations: list[Conversation], **_: Any) -> None:
    if ids := [c.pk for c in conversations if c.revision > 1]:
        forgetting.drop_withdrawn_quotes(Excerpt.objects.filter(conversation__in=ids))


@receiver(conversations_erased)
def count_what_reports_will_lack(agent: Agent, conversations: list[Conversation], **_: Any) -> None:
    forgetting.count_as_erased(agent, conversations)
