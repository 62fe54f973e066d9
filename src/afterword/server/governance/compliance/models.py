from django.db import models
from django.utils import timezone

from afterword.server.ingest.conversations.models import Conversation
from afterword.server.monitoring.issues.models import IssueEvent
from afterword.server.setup.agents.models import Agent

MAX_NOTE = 1_000


class TriageState(models.TextChoices):
    OPEN = "open"
    ACKNOWLEDGED = "acknowledged"
    RESOLVED = "resolved"


class Triage(models.Model):
    """The state of a Critical result. A result without a row is open, so grading need not write one."""

    conversation = models.OneToOneField(Conversation, models.CASCADE, primary_key=True)
    state = models.CharField(max_length=12, choices=TriageState)
    causes = models.JSONField()  # The causes that the state applies to. See `states.causes_of`.

    class Meta:
        db_table = "compliance_handling"


class TriageEvent(models.Model):
    """One change of a Critical result's state, or a note on it. These rows are never updated."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="state_changes")
    state = models.CharField(max_length=12, choices=TriageState)
    causes = models.JSONField()
    note = models.CharField(max_length=MAX_NOTE, blank=True)
    author = models.CharField(max_length=400)
    at = models.DateTimeField(default=timezone.now)
    issue_event = models.ForeignKey(IssueEvent, models.SET_NULL, null=True, related_name="+")  # Its origin.

    class Meta:
        db_table = "compliance_change"
        ordering = ["pk"]


class PendingIssueState(models.Model):
    """A change of an issue's state that has not yet reached all of its Critical results."""

    event = models.OneToOneField(IssueEvent, models.CASCADE, primary_key=True, related_name="+")
    through = models.BigIntegerField(default=0)  # The last conversation that it has reached.


class Report(models.Model):
    """A snapshot that never changes once it has its figures. Only its `Excerpt`s identify conversations."""

    framework = models.CharField(max_length=100)
    agent_ids = models.JSONField()  # Not foreign keys, since a report outlives its agents.
    first_day = models.DateField()
    last_day = models.DateField()
    time_zone = models.CharField(max_length=100)
    author = models.CharField(max_length=400, blank=True)  # Empty for a monthly report.
    created_at = models.DateTimeField(auto_now_add=True)
    attempt = models.IntegerField(default=0)  # Counts the task's starts. Only the latest one may write.
    percent_read = models.SmallIntegerField(default=0)
    problem = models.TextField(blank=True)  # Why the report is delayed.
    figures = models.JSONField(null=True)  # A `Figures`.

    class Meta:
        ordering = ["-pk"]


class Entry(models.Model):
    """A violation in a report, without anything that identifies or quotes its conversation."""

    pk = models.CompositePrimaryKey("report", "number")
    report = models.ForeignKey(Report, models.CASCADE, db_index=False)
    number = models.IntegerField()
    violation = models.JSONField()  # A `Violation`.


class Excerpt(models.Model):
    """The details of the `Entry` with the same number. They are deleted with their conversation."""

    pk = models.CompositePrimaryKey("report", "number")
    report = models.ForeignKey(Report, models.CASCADE, db_index=False)
    number = models.IntegerField()
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="report_excerpts")
    details = models.JSONField()  # A `Details`.


class Erased(models.Model):
    """Counts erased conversations, so that a report can say how many of its period it lacks."""

    agent = models.ForeignKey(Agent, models.CASCADE, db_index=False)
    ended = models.DateTimeField()  # Rounded down to 15 minutes, which fits every time zone's midnight.
    conversations = models.IntegerField()

    class Meta:
        # For `Scope.erased`.
        indexes = [models.Index(fields=["agent", "ended"], name="erased_by_agent")]


class Monthly(models.Model):
    """A single row that says whether monthly reports are on, and which month is next."""

    enabled = models.BooleanField(default=True)
    next_month = models.DateField()  # The first day of the first month that has had no reports.
