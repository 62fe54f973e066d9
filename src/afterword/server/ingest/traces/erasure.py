"""Erases the spans of conversations that are erased or turn incognito.

Tombstones remember erased traces and threads for a week, so that their late spans are dropped. A model call's
span repeats the whole history, so storing a late one would undo the erasure.
"""

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from afterword.formats.conversations.traces import Span
from afterword.server.ingest.conversations.erasure import RemovedContent
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.ingest.traces.models import StoredSpan, Thread, Tombstone
from afterword.server.ingest.traces.threads import before_dropping_spans, make_incognito, names_of, threads_of
from afterword.server.setup.agents.models import Agent

Traces = dict[str, dict[str, Span]]


def erase_removed_content(removed: RemovedContent) -> None:
    if removed.incognito:
        make_incognito(threads_of(removed.agent, removed.incognito).values_list("pk", flat=True))


def erase_spans(agent: Agent, conversations: list[Conversation], expired: bool) -> None:
    erase_threads(threads_of(agent, conversations), expired)


def erase_threads(threads: QuerySet[Thread], expired: bool = False) -> None:
    names = names_of(StoredSpan.objects.filter(thread__in=threads))
    names.update(threads.filter(spans_expired=True).values_list("agent", "key"))
    if not expired:
        before_dropping_spans(names, False)
    _add_tombstones(names)
    threads.delete()


def _add_tombstones(names: set[tuple[str, str]]) -> None:
    now = timezone.now()
    Tombstone.objects.bulk_create(
        (Tombstone(digest, now) for digest in sorted(_digest(*name) for name in names)),
        update_conflicts=True,
        unique_fields=["digest"],
        update_fields=["at"],
    )


def without_erased(agent_id: str, traces: Traces) -> Traces:
    """Drop the spans of erased conversations. One that continues in a new trace is new data, and is kept."""
    names = {s.conversation_id for spans in traces.values() for s in spans.values() if s.conversation_id}
    digests = {_digest(agent_id, name): name for name in {*names, *traces}}
    found = Tombstone.objects.filter(pk__in=digests)
    if not (erased_at := {digests[row.digest]: row.at.timestamp() * 1e9 for row in found}):
        return traces
    kept = {trace_id: _spans_to_keep(trace_id, spans, erased_at) for trace_id, spans in traces.items()}
    # Log records name no conversation. Erase those that came before these spans, and drop any that follow.
    if late := [trace_id for trace_id, spans in kept.items() if not spans and trace_id not in erased_at]:
        erase_threads(Thread.objects.filter(agent=agent_id, key__in=late, conversation=None))
        _add_tombstones({(agent_id, trace_id) for trace_id in late})
    return kept


def _spans_to_keep(trace_id: str, spans: dict[str, Span], erased_at: dict[str, float]) -> dict[str, Span]:
    began_before = (s.start < erased_at.get(s.conversation_id or "", 0) for s in spans.values())
    if trace_id not in erased_at and not any(began_before):
        return spans
    # One trace can hold several conversations.
    return {id: s for id, s in spans.items() if s.conversation_id and s.conversation_id not in erased_at}


def _digest(agent_id: str, name: str) -> str:
    return salted_hmac("tombstone", f"{agent_id} {name}", algorithm="sha256").hexdigest()
