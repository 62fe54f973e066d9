import json
import uuid
from typing import Any

from django.db import models

from afterword.notifiers.notice import Notice
from afterword.server.grading.evaluations.models import Batch, Run
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.platform.accounts.models import User
from afterword.server.platform.web.secrets import decrypt, encrypt
from afterword.server.setup.agents.models import Agent


class ChannelType(models.TextChoices):
    SLACK = "slack"
    EMAIL = "email"
    WEBHOOK = "webhook"
    SLACK_CHANNEL = "channel", "Slack channel"


PERSONAL = (ChannelType.SLACK, ChannelType.EMAIL)  # These reach one person, by their email address.


class Channel(models.Model):
    """The settings of one type of channel."""

    channel_type = models.CharField(primary_key=True, max_length=10, choices=ChannelType, db_column="medium")
    settings = models.JSONField(default=dict)  # The settings that are not secret.
    encrypted_secrets = models.TextField()  # A JSON object.

    @classmethod
    def store(cls, channel_type: ChannelType, settings: dict[str, Any], secrets: dict[str, str]) -> None:
        cls(channel_type, settings, encrypt(json.dumps(secrets))).save()

    def secrets(self) -> dict[str, Any]:
        """Decrypt the secrets. Raises `UnreadableSecretError` if the key has changed."""
        return dict(json.loads(decrypt(self.encrypted_secrets)))


class AlertFingerprint(models.Model):
    """The hash of a failed tool or criterion that a conversation has alerted for, so that it does so once."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, db_index=False)
    key = models.CharField(max_length=64)

    class Meta:
        db_table = "alerts_cause"
        constraints = [models.UniqueConstraint(fields=["conversation", "key"], name="one_alert_a_cause")]


class Delivery(models.Model):
    """One message on one channel. It is about one run, a digest of many, or another feature's topic."""

    class State(models.TextChoices):
        COLLECTING = "collecting"  # A digest that more runs may join.
        SENDING = "sending"
        SENT = "sent"
        FAILED = "failed"
        DISMISSED = "dismissed"

    public_id = models.UUIDField(default=uuid.uuid4)
    agent = models.ForeignKey(Agent, models.CASCADE, db_index=False)
    channel_type = models.CharField(max_length=10, choices=ChannelType, db_column="medium")
    batch = models.ForeignKey(Batch, models.SET_NULL, null=True)
    runs = models.ManyToManyField(Run, related_name="deliveries")
    of_history = models.BooleanField(default=False)  # A digest of imported, old conversations.
    topic = models.CharField(max_length=40, blank=True)  # See `delivery.announce`.
    subject = models.BigIntegerField(null=True)  # The id of the row that the topic is about.
    recipient = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")  # If not the owner.
    state = models.CharField(max_length=10, choices=State, db_index=True)
    attempts = models.IntegerField(default=0)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        # For `delivery._in_a_storm`.
        indexes = [models.Index(fields=["agent", "channel_type", "created_at"], name="delivery_recent")]

    def notice(self, kind: str, title: str, url: str, **contents: Any) -> Notice:
        return Notice(
            str(self.public_id), kind, title, self.agent_id, url, created_at=self.created_at, **contents
        )
