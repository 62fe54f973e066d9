"""Storing spans, and sorting them into threads."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from django.db import transaction
from django.utils import timezone

from afterword.formats.conversations.traces import Span, conversation_keys
from afterword.formats.conversations.traces.grouping import hidden_keys
from afterword.server.agents.models import Agent
from afterword.server.agents.services import lock
from afterword.server.conversations import scrubbing
from afterword.server.conversations.models import Conversation
from afterword.server.traces.erasing import without_erased
from afterword.server.traces.models import StoredSpan, Thread
from afterword.server.web.environment import environment
from afterword.server.worker import jobs

COMPLETE = "complete_thread"

_TRACES_AT_ONCE = 200


@transaction.atomic
def store_spans(agent: Agent, spans: Sequence[Span]) -> None:
    """A span that is here already changes nothing."""
    lock(agent)
    traces: defaultdict[str, dict[str, Span]] = defaultdict(dict)
    for span in spans:
        traces[span.trace_id][span.span_id] = span
    ids = list(traces)
    for start in range(0, len(ids), _TRACES_AT_ONCE):
        _store(agent, {trace_id: traces[trace_id] for trace_id in ids[start : start + _TRACES_AT_ONCE]})


def forget_content(threads: Iterable[int]) -> None:
    threads = list(threads)
    Thread.objects.filter(pk__in=threads).update(incognito=True, problem="")
    if StoredSpan.objects.filter(thread__in=threads).exclude(data="").update(data="", size=0):
        scrubbing.soon()


def _store(agent: Agent, traces: dict[str, dict[str, Span]]) -> None:
    traces = without_erased(agent.pk, traces)
    rows: dict[str, list[StoredSpan]] = {trace_id: [] for trace_id in traces}
    stored = StoredSpan.objects.filter(trace_id__in=traces).select_related("thread").defer("data")
    for row in stored:
        if row.thread.agent_id == agent.pk:
            rows[row.trace_id].append(row)
            traces[row.trace_id].pop(row.span_id, None)

    # A late span can name the conversation of those that came before it, which then move.
    joining: list[tuple[StoredSpan, str]] = []
    private: set[str] = set()
    telling = set()
    for trace_id, new in traces.items():
        members = rows[trace_id] + [_row(span) for span in new.values()]
        keys = conversation_keys(trace_id, members)
        private |= hidden_keys(keys, members)
        for row in members:
            key = keys[row.span_id]
            if not row.pk or row.thread.key != key:
                joining.append((row, key))
                if row.pk and row.thread.incognito:
                    private.add(key)
                if row.kind != "other":
                    telling.add(key)
    left = {row.thread.key: row.thread for row, _ in joining if row.pk}
    threads = left | _threads(agent, {key for _, key in joining} | private)
    hidden = Conversation.objects.filter(agent=agent, external_id__in=threads, incognito=True)
    private |= {
        *hidden.values_list("external_id", flat=True),
        *(k for k, t in threads.items() if t.incognito),
    }

    for row, key in joining:
        row.thread = threads[key]
        if not row.pk and key not in private:
            row.data = traces[row.trace_id][row.span_id].model_dump_json(exclude_defaults=True)
            row.size = len(row.data)
    StoredSpan.objects.bulk_update([row for row, _ in joining if row.pk], ["thread"], batch_size=500)
    StoredSpan.objects.bulk_create((row for row, _ in joining if not row.pk), batch_size=500)
    forget_content(threads[key].pk for key in private)
    Thread.objects.filter(pk__in=[thread.pk for thread in threads.values()]).update(heard_at=timezone.now())

    # A trace of nothing but web requests and queries is kept for a while, and gives a worker nothing to do.
    due = [
        t.pk
        for key, t in threads.items()
        if not t.waiting and (key in telling or t.conversation_id or t.problem)
    ]
    Thread.objects.filter(pk__in=due).update(waiting=True)
    jobs.schedule(COMPLETE, due, delay=environment().trace_quiet_seconds)


def _row(span: Span) -> StoredSpan:
    link = span.model_dump(include={"trace_id", "span_id", "parent_id", "kind", "start", "incognito"})
    return StoredSpan(**link, conversation_id=span.conversation_id or "")


def _threads(agent: Agent, keys: Collection[str]) -> dict[str, Thread]:
    threads = {thread.key: thread for thread in Thread.objects.filter(agent=agent, key__in=keys)}
    missing = (Thread(agent=agent, key=key, heard_at=timezone.now()) for key in keys if key not in threads)
    return threads | {thread.key: thread for thread in Thread.objects.bulk_create(missing)}
