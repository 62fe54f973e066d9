"""The task that builds a conversation from a thread's spans."""

import asyncio

from django.db import transaction
from django.db.models import Sum
from django.utils import timezone

from afterword.core.conversation import Conversation, Message
from afterword.core.errors import InputError
from afterword.core.receipts import ReceiptOutcome
from afterword.formats.conversations.traces import Span, Traced, trace_conversation
from afterword.server.ingest.conversations.erasure import erase
from afterword.server.ingest.conversations.redaction import before_storage
from afterword.server.ingest.conversations.services import Intake
from afterword.server.ingest.traces.models import Thread
from afterword.server.ingest.traces.threads import COMPLETE, sort_provisional_spans
from afterword.server.platform.database.threads import in_database
from afterword.server.platform.tasks import background
from afterword.server.platform.web.environment import environment
from afterword.server.setup.agents.services import lock

# Each model call's span repeats the history, so a conversation's spans are many times its size.
MAX_THREAD_CHARACTERS = 300_000_000
TOO_LARGE = "Its spans are past the limit"
# A span is sent when it ends, so a slow tool looks like silence. Mid-turn, wait this many quiet periods.
MID_TURN_PERIODS = 10
# Rebuilding a conversation reads all its spans, so wait one more quiet period for every this many spans.
# A long conversation then takes a constant share of a worker's time.
SPANS_FOR_A_PERIOD = 1_000


def _refill() -> None:
    background.enqueue(COMPLETE, Thread.objects.filter(waiting=True).values_list("pk", flat=True))


@background.task(COMPLETE, refill=_refill)
async def complete_thread(thread_id: int) -> None:
    if loaded := await in_database(_load, thread_id):
        thread, spans = loaded
        traced, mid_turn = await asyncio.to_thread(_build, thread, spans)
        if traced.conversation and (redact := await in_database(before_storage, thread.agent)):
            # Finding names is slow. Do it here to fill the redactor's cache, and spare a database thread.
            await asyncio.to_thread(redact.conversation, traced.conversation)
        await in_database(_store, thread, traced, mid_turn)


def _load(thread_id: int) -> tuple[Thread, list[str] | None] | None:
    """Return the thread and its spans, or None if it is not due. The spans are None if they are too large."""
    if not (thread := Thread.objects.filter(pk=thread_id, waiting=True).select_related("agent").first()):
        return None
    is_rebuild = thread.conversation_id or thread.problem
    if (wait := _still_to_wait(thread, 1)) <= 0 and is_rebuild:
        wait = _still_to_wait(thread, 1 + thread.spans.count() // SPANS_FOR_A_PERIOD)
    if wait > 0:
        background.enqueue(COMPLETE, [thread_id], delay=wait)
        return None
    if sort_provisional_spans(thread.agent, Thread.objects.filter(pk=thread.pk)):
        return _load(thread_id)  # The thread has changed, and may have turned incognito.
    if (thread.spans.aggregate(size=Sum("size"))["size"] or 0) > MAX_THREAD_CHARACTERS:
        return thread, None
    return thread, list(thread.spans.values_list("data", flat=True))


def _build(thread: Thread, stored: list[str] | None) -> tuple[Traced, bool]:
    """Build the conversation, and say whether the agent seems to be in mid-turn. This uses no database."""
    if stored is None:
        return Traced(None, f"{TOO_LARGE} of {MAX_THREAD_CHARACTERS // 10**6} MB."), False
    spans = [Span.model_validate_json(data) for data in stored if data]
    if spans and all(span.kind == "log" and not span.conversation_id for span in spans):
        # Only their spans can say whose conversation this is, and whether it is incognito.
        return Traced(None, "Its messages arrived as logs, but its spans did not. Export traces too."), False
    if thread.incognito and stored:
        return Traced(
            Conversation(id=thread.key, incognito=True, messages=[Message(role="user")]), None
        ), False
    try:
        traced = trace_conversation(thread.key, spans)
    except InputError as error:
        return Traced(None, f"It could not be stored: {error}."), False
    if not traced.conversation:
        return traced, False
    last, latest = traced.conversation.messages[-1], max(spans, key=lambda span: span.start)
    has_ended = any(span.trace_id == latest.trace_id and not span.parent_id for span in spans)
    return traced, not has_ended and (last.role != "assistant" or bool(last.tool_calls))


def _store(read: Thread, traced: Traced, mid_turn: bool) -> None:
    """Store the conversation, unless the thread has changed since it was `read` or should wait longer."""
    intake, problem = None, traced.problem or ""
    if conversation := traced.conversation:
        others = Thread.objects.filter(agent=read.agent, key=read.key).exclude(pk=read.pk)
        if read.incognito and read.user_checksum and others.exists():
            # The user's id was not kept. Use the checksum, so that this is not merged with another user's.
            conversation = conversation.model_copy(update={"user_id": read.user_checksum})
        try:
            # Turning incognito must reach the stored conversation, even if its spans have expired.
            apart = read.spans_expired and not conversation.incognito
            rebuilds = None if apart else read.conversation_id
            intake = Intake(read.agent, [conversation], rebuilds=rebuilds, apart=apart)
        except InputError as error:
            problem = f"It could not be stored: {error}."
    _record(read, intake, problem, mid_turn)


@transaction.atomic
def _record(read: Thread, intake: Intake | None, problem: str, mid_turn: bool) -> None:
    lock(read.agent)
    if not (thread := Thread.objects.filter(pk=read.pk, waiting=True).first()):
        return
    wait = _still_to_wait(thread, MID_TURN_PERIODS if mid_turn else 1)
    if wait > 0 or (thread.heard_at, thread.incognito) != (read.heard_at, read.incognito):
        # Look again within one period, since the span that ends the turn may arrive meanwhile.
        background.enqueue(COMPLETE, [thread.pk], delay=min(max(wait, 0), environment().trace_quiet_seconds))
        return
    if not (thread.spans_expired or thread.spans.exists()):  # They all belonged to another conversation.
        if thread.conversation:
            erase(thread.conversation)
        thread.delete()
        return
    if intake:
        [receipt] = intake.save()
        # A conversation has one thread, even if two threads produced the same messages.
        Thread.objects.filter(conversation=receipt.row).exclude(pk=thread.pk).update(conversation=None)
        thread.conversation = receipt.row
        thread.spans_expired &= receipt.outcome is not ReceiptOutcome.ADDED
    thread.waiting, thread.problem = False, problem
    thread.save(update_fields=["conversation", "waiting", "problem", "spans_expired"])


def _still_to_wait(thread: Thread, periods: int) -> float:
    return periods * environment().trace_quiet_seconds - (timezone.now() - thread.heard_at).total_seconds()
