"""Takes an erased conversation's words out of the titles and the comments of issues."""

import re
from collections.abc import Collection, Iterator

from django.db.models import Q

from afterword.server.grading.evaluations.models import ConversationSummary
from afterword.server.ingest.conversations.erasure import RemovedContent
from afterword.server.ingest.conversations.models import Conversation, messages_of
from afterword.server.monitoring.issues.matching import Matcher, wording_of
from afterword.server.monitoring.issues.models import Issue, IssueEvent
from afterword.server.monitoring.issues.ranking import facets_of
from afterword.server.platform.hooks import Hook
from afterword.server.setup.agents.models import Agent

MIN_QUOTE = 24  # A comment that shares this many bytes in a row with a user's message quotes it.
MIN_ID = 3  # A shorter id would be found in comments that are not about it.

# Called with an event whose comment is about to be erased, for the copies that were made of it.
before_comment_erasure: Hook[[IssueEvent]] = Hook()


def erase_conversations(agent: Agent, conversations: list[Conversation], expired: bool) -> None:
    erase_comments(agent, conversations)
    _reword(conversations, is_gone=True)


def erase_removed_content(removed: RemovedContent) -> None:
    _reword(removed.unquotable, is_gone=True)
    _reword(removed.edited, is_gone=False)


def erase_comments(agent: Agent, conversations: list[Conversation]) -> None:
    for event in comments_about(agent.id, conversations):
        before_comment_erasure(event)
        IssueEvent.objects.filter(pk=event.pk).update(comment="", is_erased=True)


def comments_about(agent_id: str, conversations: list[Conversation]) -> list[IssueEvent]:
    """Return the comments that name or link to one of the conversations, name its user, or quote the user."""
    if not (events := list(IssueEvent.objects.filter(issue__agent=agent_id).exclude(comment=""))):
        return []
    ids = {id for row in conversations for id in (row.external_id, row.user_id) if len(id) >= MIN_ID}
    links = (rf"/conversations/{row.pk}" for row in conversations)
    names = (rf"(?<![\w-]){re.escape(id)}" for id in ids)
    named = re.compile(rf"(?:{'|'.join([*links, *names])})(?![\w-])", re.ASCII)
    written = {piece for event in events for piece in _pieces(event.comment)}
    quoted = {
        piece
        for messages in messages_of(conversations).values()
        for message in messages
        if message.role == "user"
        for piece in written.intersection(_pieces(message.content))
    }
    return [e for e in events if named.search(e.comment) or not quoted.isdisjoint(_pieces(e.comment))]


def _pieces(text: str) -> Iterator[bytes]:
    # Count bytes, since eight Chinese characters say about as much as 24 English ones.
    plain = " ".join(text.casefold().split()).encode()
    return (plain[at : at + MIN_QUOTE] for at in range(len(plain) - MIN_QUOTE + 1))


def _reword(conversations: Collection[Conversation], is_gone: bool) -> None:
    """Word the issues that these conversations worded from others. Delete those that are left empty."""
    if not conversations:
        return
    for issue in Issue.objects.filter(worded_from__in=conversations).order_by("pk"):
        listed = issue.merged_into or issue
        others = list(
            facets_of(listed).exclude(conversation__in=conversations).values_list("conversation")[:20]
        )
        has_history = Issue.objects.filter(
            Q(events__isnull=False) | Q(merged_into__isnull=False), pk=issue.pk
        )
        if is_gone and not others and not has_history.exists():
            issue.delete()
        else:
            wording, source = _another_wording(issue, [pk for (pk,) in others])
            Issue.objects.filter(pk=issue.pk).update(wording=wording, worded_from=source)


def _another_wording(issue: Issue, conversation_ids: list[int]) -> tuple[str, Conversation | None]:
    # Pass over locked conversations: one of them may be being erased too.
    free = Conversation.objects.select_for_update(skip_locked=True).filter(pk__in=conversation_ids)
    rows = ConversationSummary.objects.filter(pk__in=list(free.values_list("pk", flat=True)))
    summaries = list(rows.select_related("conversation", "current").order_by("-at"))
    matcher = Matcher((summary.conversation, summary.result) for summary in summaries)
    for summary in summaries:
        for failure, own in matcher.matches(summary.conversation):
            if own == issue:
                wording = wording_of(failure, summary.conversation) if failure.kind == issue.kind else ""
                return wording, summary.conversation
    return "", None
