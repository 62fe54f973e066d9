from django.db import models
from django.db.models import Q

from afterword.server.ingest.conversations.models import Conversation
from afterword.server.setup.agents.models import Agent


class Thread(models.Model):
    """The spans of one conversation, which is rebuilt from them whenever more arrive."""

    agent = models.ForeignKey(Agent, models.CASCADE, db_index=False)
    key = models.CharField(max_length=200)  # The conversation's id.
    user_checksum = models.CharField(max_length=4, blank=True)  # Tells apart users who share that id.
    conversation = models.OneToOneField(Conversation, models.CASCADE, null=True)
    heard_at = models.DateTimeField()  # When its spans last changed.
    waiting = models.BooleanField(default=False)  # It has new spans for `complete_thread` to read.
    incognito = models.BooleanField(default=False)
    problem = models.TextField(blank=True)  # What its spans lack, and how to get it.
    spans_expired = models.BooleanField(default=False, db_default=False)  # See `expiry.py`.

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["agent", "key", "user_checksum"], name="one_thread_a_key_and_user"
            )
        ]
        indexes = [
            # For the `trace_trouble` template tag.
            models.Index(fields=["heard_at"], condition=~Q(problem=""), name="thread_in_trouble"),
            # For the rule in `retention/limits.py` that deletes these.
            models.Index(fields=["heard_at"], condition=Q(conversation=None), name="thread_unmade"),
        ]


class StoredSpan(models.Model):
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="spans")
    trace_id = models.CharField(max_length=200)
    span_id = models.CharField(max_length=200)
    parent_id = models.CharField(max_length=200, blank=True)
    conversation_id = models.CharField(max_length=200, blank=True)  # From this span's attributes.
    user_checksum = models.CharField(max_length=4, blank=True)  # Of the user id in this span's attributes.
    kind = models.CharField(max_length=10)
    start = models.BigIntegerField()
    incognito = models.BooleanField(default=False)  # From this span's attributes.
    provisional = models.BooleanField(default=False)  # Its thread was chosen without the whole trace.
    size = models.IntegerField(default=0)
    data = models.TextField(blank=True)  # The `Span` as JSON. Empty in an incognito thread.

    class Meta:
        # All four are for threads.py, which must not read the whole of a long trace to add a span.
        indexes = [
            models.Index(fields=["trace_id", "span_id"], name="span_by_id"),
            models.Index(fields=["trace_id", "start"], name="span_by_start"),
            models.Index(fields=["trace_id"], condition=Q(incognito=True), name="span_incognito"),
            models.Index(fields=["trace_id"], condition=Q(provisional=True), name="span_provisional"),
        ]


class Tombstone(models.Model):
    """Marks a trace or thread as erased, so that a late span does not bring it back."""

    digest = models.CharField(primary_key=True, max_length=64)
    at = models.DateTimeField(db_index=True)
