from collections.abc import Sequence

from django.db import models
from pydantic import TypeAdapter

from afterword.core import conversation as core
from afterword.server.agents.models import Agent
from afterword.server.conversations.terms_field import TermsField

PARTS = 4096  # The most rows of `Terms` that a conversation can have.


class Conversation(models.Model):
    agent = models.ForeignKey(Agent, models.CASCADE, db_index=False)
    external_id = models.CharField(max_length=200)  # The id that its sender knows it by.
    revision = models.IntegerField(default=0)  # Goes up whenever its messages or status change.
    status = models.CharField(max_length=10)
    incognito = models.BooleanField(default=False)
    system = models.BooleanField(default=False)
    never_evaluated = models.CharField(max_length=20, blank=True)  # Why: incognito, system or empty.
    agent_version = models.CharField(max_length=200)
    user_id = models.CharField(max_length=200, blank=True)
    metadata = models.JSONField(default=dict)
    completed_at = models.DateTimeField()  # While it is active, when it was last heard from.
    message_count = models.IntegerField(default=0)
    size = models.IntegerField(default=0)  # Bytes of its messages, as JSON.
    preview = models.CharField(max_length=200, blank=True)  # The user's first words.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["agent", "external_id"], name="one_conversation_an_id")
        ]
        indexes = [models.Index(fields=["user_id", "agent"], name="conversation_by_user")]

    def messages(self) -> list[core.Message]:
        return messages_of([self])[self.pk]


class Chunk(models.Model):
    """The messages that one request brought. An append adds a row, and rewrites none."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="chunks")
    messages = models.TextField()


class Terms(models.Model):
    """What a conversation can be found by. On SQLite this is an FTS5 table, which allows no foreign key."""

    rowid = models.BigIntegerField(primary_key=True)  # The conversation's key times PARTS, plus the part.
    terms = TermsField()


_MESSAGES = TypeAdapter(list[core.Message])


def encode(messages: list[core.Message]) -> bytes:
    return _MESSAGES.dump_json(messages, exclude_defaults=True)


def decode(text: str) -> list[core.Message]:
    return _MESSAGES.validate_json(text)


def messages_of(conversations: Sequence[Conversation]) -> dict[int, list[core.Message]]:
    """By primary key, in one query."""
    messages: dict[int, list[core.Message]] = {conversation.pk: [] for conversation in conversations}
    chunks = Chunk.objects.filter(conversation__in=conversations).order_by("pk")
    for pk, text in chunks.values_list("conversation", "messages"):
        messages[pk] += decode(text)
    return messages
