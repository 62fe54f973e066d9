from django.db import models
from django.utils import timezone

from afterword.server.agents.models import Agent


class Policy(models.Model):
    """How long an agent's conversations are kept. Without one, until someone erases them."""

    agent = models.OneToOneField(Agent, models.CASCADE, primary_key=True)
    days = models.IntegerField(null=True)
    keep_tested = models.BooleanField(default=False)  # Spares those that goldens were made from.


class Erasure(models.Model):
    """Many conversations on their way out, and afterwards the record of it."""

    class Kind(models.TextChoices):
        USER = "user", "One user's data"
        RETENTION = "retention", "Past the retention period"
        AGENT = "agent", "The whole agent"

    kind = models.CharField(max_length=10, choices=Kind)
    agent_id = models.CharField(max_length=100, blank=True)  # Empty for all agents.
    user_id = models.CharField(max_length=200, blank=True)  # Goes with the last of their conversations.
    requested_by = models.TextField(blank=True)  # Empty for the schedule.
    requested_at = models.DateTimeField(default=timezone.now)
    conversations = models.IntegerField(default=0)
    erased_at = models.DateTimeField(null=True)  # Since then no table has them,
    completed_at = models.DateTimeField(null=True)  # and since then no file.

    class Meta:
        indexes = [models.Index(fields=["agent_id", "requested_at"], name="erasure_by_agent")]

    @property
    def status(self) -> str:
        return "completed" if self.completed_at else "scrubbing" if self.erased_at else "erasing"
