"""Which conversation each span of a trace belongs to."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Protocol, TypeVar


class Link(Protocol):
    """A span's place in its trace."""

    @property
    def span_id(self) -> str: ...
    @property
    def parent_id(self) -> str: ...
    @property
    def conversation_id(self) -> str | None: ...
    @property
    def kind(self) -> str: ...
    @property
    def start(self) -> int: ...


L = TypeVar("L", bound=Link)


def conversation_keys(trace_id: str, spans: Sequence[Link]) -> dict[str, str]:
    """By span id: the conversation id of the span's outermost ancestor that has one, itself included.

    Ids inside a tool don't count, so a sub-agent stays in its caller's conversation. Other spans take the
    trace's first conversation id, or else the trace's id. A late span can change the keys of the rest.
    """
    named: dict[str, str | None] = {}
    in_tools = set()
    for span, parent in top_down(spans):
        if parent and (parent.kind == "tool" or parent.span_id in in_tools):
            in_tools.add(span.span_id)
        own = None if span.span_id in in_tools else span.conversation_id
        named[span.span_id] = (named[parent.span_id] if parent else None) or own
    starts = [(span.start, key) for span in spans if (key := named.get(span.span_id))]
    default = min(starts, default=(0, trace_id))[1]
    return {span.span_id: named.get(span.span_id) or default for span in spans}


def top_down(spans: Sequence[L]) -> Iterator[tuple[L, L | None]]:
    """Each span of one trace, once, after its parent. Spans that are each other's parents have none."""
    by_id = {span.span_id: span for span in spans}
    children = defaultdict(list)
    for span in by_id.values():
        children[span.parent_id].append(span)
    seen = set()
    for root in sorted(by_id.values(), key=lambda span: (span.parent_id in by_id, span.span_id)):
        stack: list[tuple[L, L | None]] = [(root, None)]
        while stack:
            span, parent = stack.pop()
            if span.span_id not in seen:
                seen.add(span.span_id)
                yield span, parent
                stack += [(child, span) for child in children[span.span_id]]
