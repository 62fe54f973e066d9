from django.db import models
from django.utils import timezone

from afterword.server.setup.agents.models import Agent


class Policy(models.Model):
    """Says how long an agent's conversations are kept. Without a policy, they never expire."""

    agent = models.OneToOneField(Agent, models.CASCADE, primary_key=True)
    days = models.IntegerField(null=True)
    keep_tested = models.BooleanField(default=False)  # Spares those that goldens were made from.


class ErasureScope(models.TextChoices):
    USER = "user", "One user's data"
    RETENTION = "retention", "Past the retention period"
    AGENT = "agent", "The whole agent"


class RecordKind(models.TextChoices):
    CONVERSATION = "conversation"
    INCOGNITO = "incognito"
    USER = "user"
    RETENTION = "retention"
    AGENT = "agent"


class Erasure(models.Model):
    """A request to erase many conversations. It tracks the progress, and stays as a receipt."""

    kind = models.CharField(max_length=10, choices=ErasureScope)
    agent_id = models.CharField(max_length=100, blank=True)  # Empty for all agents.
    user_id = models.CharField(max_length=200, blank=True)  # Cleared once the user's data is erased.
    requested_by = models.TextField(blank=True)  # Empty if the daily schedule started it.
    requested_at = models.DateTimeField(default=timezone.now)
    conversations = models.IntegerField(default=0)
    erased_at = models.DateTimeField(null=True)  # When the last row was deleted.
    completed_at = models.DateTimeField(null=True)  # When the scrub had also cleared the files.

    class Meta:
        # For `erasures.of_agent`.
        indexes = [models.Index(fields=["agent_id", "requested_at"], name="erasure_by_agent")]

    @property
    def status(self) -> str:
        return "completed" if self.completed_at else "scrubbing" if self.erased_at else "erasing"


class ErasureRecord(models.Model):
    """Says that something was erased, so that restoring an older backup can erase it again.

    It is kept for ever, and so holds no text, and a user's or a conversation's id only as a keyed digest.
    """

    kind = models.CharField(max_length=12, choices=RecordKind)
    at = models.DateTimeField(default=timezone.now)
    agent_id = models.CharField(max_length=100, blank=True)  # Empty for a user of all agents.
    digest = models.CharField(max_length=32, blank=True)  # Of a user's, conversation's or trace's id.
    # A conversation is known by its primary key, since its id may be changed or used again. The summary's
    # random number tells it from one with that key in another installation. Release 0.1.0 recorded none.
    conversation_pk = models.BigIntegerField(null=True)
    sample_key = models.IntegerField(null=True)
    # Tells an erased conversation from a later one with its id. See `erased_copies.py`.
    fingerprint = models.CharField(max_length=120, blank=True, default="")
    original_digest = models.CharField(max_length=32, blank=True, default="")  # Of the id that it gave up.
    # For a retention period or a whole agent. It tells the agent from any other with the same id.
    agent_created_at = models.DateTimeField(null=True)
    # For a retention period: which conversations it erased.
    ended_before = models.DateTimeField(null=True)
    keep_tested = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["conversation_pk", "sample_key", "kind"], name="one_record_an_erasure"
            )
        ]
        # For `gone.are_gone`.
        indexes = [
            models.Index(fields=["digest"], name="erasure_record_by_digest"),
            models.Index(fields=["original_digest"], name="erasure_record_by_original"),
        ]
