"""Takes an erased conversation's words out of the titles and the comments of issues."""

import re
from collections.abc import Collection, Iterator

from django.db.models import Q

from afterword.core.issues.wording import similarity, words_of
from afterword.server.grading.evaluations.models import ConversationSummary
from afterword.server.ingest.conversations.erasure import RemovedContent
from afterword.server.ingest.conversations.models import Conversation, messages_of
from afterword.server.monitoring.issues.matching import Matcher, wording_of
from afterword.server.monitoring.issues.models import Issue, IssueEvent
from afterword.server.monitoring.issues.ranking import facets_of
from afterword.server.platform.hooks import Hook
from afterword.server.setup.agents.models import Agent

# A comment quotes a message if they share this many bytes in a row. Outside quotation marks, the shorter run
# may be chance, as with "the confirmation email". Only a request for erasure justifies that risk.
MIN_QUOTE, MIN_UNMARKED_QUOTE = 24, 60
MIN_ID = 3  # A shorter id would be found in comments that are not about it.

_MARKED = re.compile(r'"[^"]+"|“[^”]+”|「[^」]+」|«[^»]+»|^>.+', re.MULTILINE)

# Called with an event whose comment is about to be erased, for the copies that were made of it.
before_comment_erasure: Hook[[IssueEvent]] = Hook()


def erase_conversations(agent: Agent, conversations: list[Conversation], expired: bool) -> None:
    erase_comments(agent, conversations, expired)
    _reword(conversations, is_gone=True)


def erase_removed_content(removed: RemovedContent) -> None:
    _reword(removed.unquotable, is_gone=True)
    _reword(removed.edited, is_gone=False)


def erase_comments(agent: Agent, conversations: list[Conversation], expired: bool = False) -> None:
    for event in comments_about(agent.id, conversations, expired):
        before_comment_erasure(event)
        IssueEvent.objects.filter(pk=event.pk).update(comment="", is_erased=True)


def comments_about(
    agent_id: str, conversations: list[Conversation], expired: bool = False
) -> list[IssueEvent]:
    """Return the comments that name or link to one of the conversations, name its user, or quote it."""
    if not (events := list(IssueEvent.objects.filter(issue__agent=agent_id).exclude(comment=""))):
        return []
    ids = {id for row in conversations for id in (row.external_id, row.user_id) if len(id) >= MIN_ID}
    links = (rf"/conversations/{row.pk}" for row in conversations)
    names = (rf"(?<![\w-]){re.escape(id)}" for id in ids)
    named = re.compile(rf"(?:{'|'.join([*links, *names])})(?![\w-])", re.ASCII)
    said = [message for messages in messages_of(conversations).values() for message in messages]
    by_users = [message.content for message in said if message.role == "user"]
    # The agent says the same to many users, so at expiry its words do not count.
    by_agent = [message.content for message in said if message.role == "assistant" and not expired]
    comments = {event.pk: [event.comment] for event in events}
    marked = {event.pk: _MARKED.findall(event.comment) for event in events}
    quoting = (
        _sharing(MIN_QUOTE, marked, by_users + by_agent)
        | _sharing(MIN_UNMARKED_QUOTE if expired else MIN_QUOTE, comments, by_users)
        | _sharing(MIN_UNMARKED_QUOTE, comments, by_agent)
    )
    return [event for event in events if event.pk in quoting or named.search(event.comment)]


def _sharing(length: int, written: dict[int, list[str]], said: list[str]) -> set[int]:
    """Return the keys of the written texts that share `length` bytes in a row with something said."""
    pieces = {key: set(_pieces(texts, length)) for key, texts in written.items()}
    wanted = set[bytes]().union(*pieces.values())
    shared = wanted.intersection(_pieces(said, length)) if wanted else set()
    return {key for key, own in pieces.items() if not shared.isdisjoint(own)}


def _pieces(texts: list[str], length: int) -> Iterator[bytes]:
    # Count bytes, since eight Chinese characters say about as much as 24 English ones.
    for text in texts:
        plain = " ".join(text.casefold().split()).encode()
        yield from (plain[at : at + length] for at in range(len(plain) - length + 1))


def _reword(conversations: Collection[Conversation], is_gone: bool) -> None:
    """Give a new wording to each issue that took its own from these conversations, or delete it if empty."""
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
    candidates = [
        (failure, summary.conversation)
        for summary in summaries
        for failure, own in matcher.matches(summary.conversation)
        if own == issue
    ]
    if not candidates:
        return "", None
    # Later failures are compared with the wording. Take the closest, so that the issue does not drift.
    former = words_of(issue.wording)
    failure, source = max(candidates, key=lambda each: similarity(former, words_of(each[0].text)))
    return (wording_of(failure, source) if failure.kind == issue.kind else ""), source
