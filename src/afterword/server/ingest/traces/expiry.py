"""Deletes old spans, and keeps their conversations.

A conversation is rebuilt from all its spans, so a thread loses all of them or none. Spans that come later
then begin another conversation, since rebuilding from those alone would drop the earlier turns.
"""

from datetime import datetime

from django.db.models import Exists, OuterRef, Q, QuerySet

from afterword.formats.conversations.traces.span import nanoseconds
from afterword.server.ingest.traces.completion import TOO_LARGE
from afterword.server.ingest.traces.models import StoredSpan, Thread


def threads_with_old_spans(before: datetime) -> QuerySet[Thread]:
    spans = StoredSpan.objects.filter(thread=OuterRef("pk"))
    is_silent = Q(Exists(spans), waiting=False, heard_at__lt=before)
    # These may never fall silent, as when all of an agent's traffic has the same conversation id.
    cannot_be_built = Q(problem__startswith=TOO_LARGE) | Q(conversation=None, waiting=False)
    began_long_ago = Exists(spans.filter(start__range=(1, nanoseconds(before))))
    return Thread.objects.filter(is_silent | Q(cannot_be_built, began_long_ago))


def delete_spans(threads: QuerySet[Thread]) -> None:
    threads.exclude(conversation=None).update(spans_expired=True)
    StoredSpan.objects.filter(thread__in=threads).delete()
