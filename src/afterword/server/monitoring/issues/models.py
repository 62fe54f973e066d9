from datetime import datetime

from django.db import models
from django.urls import reverse
from django.utils import timezone

from afterword.core.issues.failures import MAX_NAME, FailureKind
from afterword.core.text import shorten
from afterword.server.ingest.conversations.models import Chunk, Conversation
from afterword.server.platform.accounts.models import User
from afterword.server.setup.agents.models import Agent

MAX_COMMENT = 2_000
MAX_WORDING_SHOWN = 120


class IssueState(models.TextChoices):
    """From the most urgent to the least."""

    OPEN = "open"
    ACKNOWLEDGED = "acknowledged"
    RESOLVED = "resolved"
    IGNORED = "ignored"


UNRESOLVED = (IssueState.OPEN, IssueState.ACKNOWLEDGED)


class Issue(models.Model):
    """The failures of one agent that have one cause. Its conversations and counts are facets and rollups."""

    agent = models.ForeignKey(Agent, models.CASCADE, db_index=False)
    source = models.CharField(max_length=32)  # A digest of the tool's name or the criterion's id.
    kind = models.CharField(max_length=12)  # A `FailureKind`.
    fingerprint = models.CharField(max_length=32, blank=True)  # A keyed digest of its first failure's words.
    name = models.CharField(max_length=MAX_NAME, blank=True)  # Of the tool or criterion.
    is_critical = models.BooleanField()
    # One failure's error or reason, redacted and without values. It is erased with its conversation.
    wording = models.TextField(blank=True)
    worded_from = models.ForeignKey(Conversation, models.SET_NULL, null=True, related_name="+")
    state = models.CharField(max_length=12, choices=IssueState, default=IssueState.OPEN)
    resolved_at = models.DateTimeField(null=True)
    # The newest `Chunk` at that moment. It dates the messages that have no time of their own.
    resolved_after_chunk = models.BigIntegerField(default=0)
    regressed = models.BooleanField(default=False)  # It came back, and has not been resolved again.
    assignee = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    # A merged issue stays, so that its failures and old links lead to the issue that it has joined.
    merged_into = models.ForeignKey("self", models.CASCADE, null=True, related_name="merged")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["agent", "source", "kind", "fingerprint"], name="one_issue_a_cause"
            )
        ]

    @property
    def key(self) -> str:
        """Its id in facets, rollups and filters."""
        return str(self.pk)

    @property
    def headline(self) -> str:
        return FailureKind(self.kind).headline(self.name)

    @property
    def short_wording(self) -> str:
        return shorten(self.wording, MAX_WORDING_SHOWN)

    @property
    def title(self) -> str:
        return f"{self.headline}: {self.short_wording}" if self.wording else self.headline

    def mark_resolved(self, at: datetime) -> None:
        self.resolved_at = at
        self.resolved_after_chunk = Chunk.objects.order_by("pk").values_list("pk", flat=True).last() or 0

    def get_absolute_url(self) -> str:
        return reverse("issue", args=[self.pk])


class IssueEvent(models.Model):
    """An entry in an issue's history."""

    class Action(models.TextChoices):
        COMMENT = "comment"
        STATE = "state"  # Its value is the new state.
        ASSIGN = "assign"  # Its value is the assignee's name, or empty.
        MERGE = "merge"  # Its value is the id of the issue that joined this one.
        REGRESS = "regress"

    issue = models.ForeignKey(Issue, models.CASCADE, related_name="events")
    action = models.CharField(max_length=10, choices=Action)
    value = models.CharField(max_length=400, blank=True)
    comment = models.TextField(blank=True)
    is_erased = models.BooleanField(default=False)  # Its comment was about a conversation that is erased.
    conversation = models.ForeignKey(Conversation, models.SET_NULL, null=True, related_name="+")  # Regressed.
    author = models.CharField(max_length=400, blank=True)
    at = models.DateTimeField(default=timezone.now)


class Notification(models.Model):
    """Tells a person that they were mentioned or assigned, or that their issue has regressed."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    event = models.ForeignKey(IssueEvent, models.CASCADE)
    is_read = models.BooleanField(default=False)


class Trackers(models.Model):
    """The single row that says where tickets are opened."""

    github_repository = models.TextField(blank=True)
    jira_site = models.TextField(blank=True)
    jira_project = models.PositiveIntegerField(null=True)
    jira_issue_type = models.PositiveIntegerField(null=True)
