from django.db import models
from django.utils import timezone

from afterword.server.ingest.conversations.models import Conversation
from afterword.server.setup.agents.models import Agent


class StoredSource(models.Model):
    """A source that an admin has connected to an agent. `kinds.open_source` makes a `Source` of it."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="sources")
    kind = models.CharField(max_length=30)
    name = models.CharField(max_length=100)
    settings = models.JSONField(null=True)  # None while a webhook waits for its secret.
    encrypted_secrets = models.TextField(blank=True)
    token = models.CharField(max_length=50, null=True, unique=True)  # The end of a webhook's address.
    paused = models.BooleanField(default=False)
    write_back = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    # The state of syncing.
    since = models.DateTimeField(default=timezone.now)  # The start of the backfill.
    cursor = models.JSONField(default=dict)
    caught_up_at = models.DateTimeField(null=True)  # It has all that the service had then.
    rate_limited_until = models.DateTimeField(null=True)
    failures = models.IntegerField(default=0)  # Consecutive failures.
    last_error = models.TextField(blank=True)
    last_error_at = models.DateTimeField(null=True)
    last_event_at = models.DateTimeField(null=True)  # Of a webhook.
    added = models.BigIntegerField(default=0)
    last_left_out_at = models.DateTimeField(null=True)  # When it last sent an erased or expired conversation.
    # The state of writing grades back.
    written = models.BigIntegerField(default=0)
    write_failures = models.IntegerField(default=0)
    write_error = models.TextField(blank=True)
    next_write_at = models.DateTimeField(null=True)  # After a failure, nothing is written before this.

    class Meta:
        ordering = ["pk"]
        verbose_name = "source"


class Origin(models.Model):
    """Ties one of a source's records to its stored conversation.

    It outlives the conversation, with no text, so that the source cannot bring that back.
    """

    source = models.ForeignKey(StoredSource, models.CASCADE, db_index=False, related_name="origins")
    key = models.CharField(max_length=32)  # A digest of what identifies the record in the source.
    conversation = models.ForeignKey(Conversation, models.SET_NULL, null=True, related_name="origins")
    expired = models.BooleanField(default=False)  # The conversation went by its retention period.
    sent_id = models.CharField(max_length=200, blank=True)  # The source's own id for it.
    content = models.CharField(max_length=32, blank=True)  # A keyed digest of the record as last stored.
    # The fingerprint of the last conversation that was erased under this key. See `erased_copies.py`.
    erased = models.CharField(max_length=120, blank=True, default="")
    # The state of writing its grade back.
    grade_changes = models.IntegerField(default=0)
    write_due_at = models.DateTimeField(null=True)
    write_failures = models.IntegerField(default=0)
    may_be_written = models.BooleanField(default=False)  # The service may hold a grade of ours.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "key"], name="one_origin_a_key")]
        indexes = [
            # For `write_back.py`, which takes the grades that have waited longest.
            models.Index(
                fields=["source", "write_due_at"],
                condition=models.Q(write_due_at__isnull=False),
                name="origin_write_due",
            )
        ]


class UnreadRecord(models.Model):
    """Why a record could not be read. The reason may quote it, so it is redacted and not kept for long."""

    source = models.ForeignKey(StoredSource, models.CASCADE, related_name="unread")
    reason = models.TextField()
    at = models.DateTimeField(default=timezone.now)
