from typing import Any

from django.db import models
from django.utils import timezone


class EventName(models.TextChoices):
    EVALUATIONS_ENABLED = "evaluations_enabled"
    CRITERIA_CREATED = "evaluation_criteria_created"
    RUN_COMPLETED = "evaluation_run_completed"
    GRADE_GIVEN = "evaluation_grade_distribution"
    CRITERION_FAILED = "evaluation_criterion_failed"
    DETAIL_VIEWED = "evaluation_detail_viewed"
    ALERT_SENT = "evaluation_critical_alert_sent"
    AGENT_CHANGED = "agent_config_changed_after_eval"


class Event(models.Model):
    """Holds ids and codes, and nothing of a conversation's content."""

    name = models.CharField(max_length=40, choices=EventName)
    agent_id = models.CharField(max_length=100)
    at = models.DateTimeField(default=timezone.now)
    properties = models.JSONField(default=dict)

    class Meta:
        indexes = [models.Index(fields=["name", "agent_id", "at"], name="event_by_name")]

    @classmethod
    def of(cls, name: EventName, agent_id: str, **properties: Any) -> "Event":
        return cls(name=name, agent_id=agent_id, properties=properties)
