from decimal import Decimal

from django.db import models
from django.utils import timezone

AI_UTILITIES = "AI Utilities"


class Spending(models.Model):
    """A day's charges (UTC) for one agent. Deleting a conversation or the agent subtracts nothing."""

    day = models.DateField()
    agent_id = models.CharField(max_length=100)
    category = models.CharField(max_length=40)
    calls = models.BigIntegerField()
    credits = models.BigIntegerField()
    input_tokens = models.BigIntegerField()
    output_tokens = models.BigIntegerField()
    microdollars = models.BigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["day", "agent_id", "category"], name="one_spending_a_day")
        ]

    @property
    def dollars(self) -> Decimal:
        return Decimal(self.microdollars) / 1_000_000


class Budget(models.Model):
    """The monthly limit. The table has one row once an admin has set it."""

    monthly_limit = models.BigIntegerField(null=True)
    changed_at = models.DateTimeField(auto_now=True)
    spent_when_changed = models.BigIntegerField(default=0)  # Credits, in the month of `changed_at`.


class Reservation(models.Model):
    """Credits held for a call in flight. It lapses if its worker dies, or fails to release it."""

    key = models.CharField(primary_key=True, max_length=64)
    agent_id = models.CharField(max_length=100, default="")
    worker = models.CharField(max_length=32)
    credits = models.BigIntegerField()
    created_at = models.DateTimeField(default=timezone.now)
