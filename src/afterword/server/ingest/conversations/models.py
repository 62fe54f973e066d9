import hashlib
import sys
from collections.abc import Collection, Sequence

from django.db import models
from pydantic import TypeAdapter

from afterword.core import conversation as core
from afterword.core.errors import Problem, TooLargeError
from afterword.core.evaluation import ErrorCode
from afterword.core.text import shorten
from afterword.server.ingest.conversations.terms_field import TermsField
from afterword.server.setup.agents.models import Agent

PARTS = 4096  # The most rows of `Terms` that a conversation can have.


class Conversation(models.Model):
    agent = models.ForeignKey(Agent, models.CASCADE, db_index=False)
    external_id = models.CharField(max_length=200)  # Its id in pages and in the API.
    # The id that it was sent under, if a different conversation has since been sent under that id.
    original_id = models.CharField(max_length=200, null=True)
    revision = models.IntegerField(default=0)  # Goes up whenever its messages or status change.
    status = models.CharField(max_length=10)
    incognito = models.BooleanField(default=False)
    system = models.BooleanField(default=False)
    held = models.BooleanField(default=False)  # It was last stored with `hold`, to be evaluated on request.
    never_evaluated = models.CharField(max_length=20, blank=True)  # Why: incognito, system or empty.
    agent_version = models.CharField(max_length=200)
    user_id = models.CharField(max_length=200, blank=True)
    # An incognito conversation keeps no user id, only this checksum, to tell different users apart.
    user_checksum = models.CharField(max_length=4, blank=True, default="")
    metadata = models.JSONField(default=dict)
    # The metadata's keys that were added later, such as a rating. A resend that lacks them leaves them.
    added_keys = models.JSONField(default=list)
    latency_ms = models.BigIntegerField(null=True)  # Of the agent's slowest reply, if any was measured.
    cost_usd = models.FloatField(null=True)  # What the agent's own replies cost, if the sender says.
    completed_at = models.DateTimeField()  # While it is active, when it was last heard from.
    message_count = models.IntegerField(default=0)
    size = models.IntegerField(default=0)  # Bytes of its messages, as JSON.
    preview = models.CharField(max_length=200, blank=True)  # The user's first words.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["agent", "external_id"], name="one_conversation_an_id")
        ]
        indexes = [
            # For exporting and erasing a user's data.
            models.Index(fields=["user_id", "agent"], name="conversation_by_user"),
            # For storing, which compares a conversation with the earlier ones that were sent under its id.
            models.Index(
                fields=["agent", "original_id", "id"],
                condition=models.Q(original_id__isnull=False),
                name="conversation_by_original_id",
            ),
            # For the lists' filters on latency and cost.
            *(
                models.Index(
                    fields=["agent", column],
                    condition=models.Q(**{f"{column}__isnull": False}),
                    name=f"conversation_by_{column}",
                )
                for column in ("latency_ms", "cost_usd")
            ),
            # For finding the active conversations that have gone silent.
            models.Index(
                fields=["completed_at"], condition=models.Q(status="active"), name="conversation_active"
            ),
        ]

    def messages(self) -> list[core.Message]:
        return messages_of([self])[self.pk]

    def replaced_messages(self) -> list[core.Message]:
        return messages_of([self], ReplacedChunk)[self.pk]

    def belongs_to_other_than(self, user_id: str | None) -> bool:
        """Tell whether this is another user's conversation. If either user is unknown, it is not."""
        if not user_id:
            return False
        return self.user_id not in ("", user_id) or self.user_checksum not in ("", user_checksum(user_id))

    def make_incognito(self) -> None:
        """Clear what this row says about the user. The caller saves it, and removes the messages."""
        if self.user_id:
            self.user_checksum = user_checksum(self.user_id)
        self.incognito, self.never_evaluated = True, ErrorCode.INCOGNITO
        self.user_id, self.metadata, self.preview = "", {}, ""
        self.added_keys, self.latency_ms, self.cost_usd = [], None, None

    def measure(self, messages: Sequence[core.Message], appended: bool = False) -> None:
        """Take the latency and the cost from the messages, which are all that it has unless `appended`."""
        stats = [message.turn_stats for message in messages if message.turn_stats]
        if appended:
            stats.append(core.TurnStats.model_construct(latency_ms=self.latency_ms, cost_usd=self.cost_usd))
        self.latency_ms = max((s.latency_ms for s in stats if s.latency_ms is not None), default=None)
        costs = [s.cost_usd for s in stats if s.cost_usd is not None]
        # Rounded, so that ten costs of $0.01 reach a filter's $0.1.
        self.cost_usd = round(min(sum(costs), sys.float_info.max), 9) if costs else None

    def check_limits(self) -> None:
        place = f"conversation {self.external_id}"
        if self.message_count > core.MAX_MESSAGES:
            raise TooLargeError(
                Problem(place, f"would have more than the limit of {core.MAX_MESSAGES:,} messages")
            )
        if self.size > core.MAX_CONVERSATION_BYTES:
            raise TooLargeError(Problem(place, "would be larger than the limit of 20 MB"))


class Chunk(models.Model):
    """The messages that one request brought. An append adds a row, and rewrites none."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="chunks")
    messages = models.TextField()


class ReplacedChunk(models.Model):
    """The messages that one edit took out of a conversation, such as an answer that was generated again."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="replaced_chunks")
    messages = models.TextField()


class IdempotencyKey(models.Model):
    """The record that an append was stored, so that a retry of it is not stored again."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, db_index=False)
    digest = models.CharField(max_length=64)  # Of the key, since a sender may put any text into one.
    body_checksum = models.CharField(max_length=8, blank=True)  # Empty in an incognito conversation.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["conversation", "digest"], name="one_append_a_key")]


class Terms(models.Model):
    """A conversation's search terms. On SQLite this is an FTS5 table, which allows no foreign key."""

    rowid = models.BigIntegerField(primary_key=True)  # The conversation's key times PARTS, plus the part.
    terms = TermsField()


class ScrubState(models.Model):
    """The single row that says whether SQLite's files may still hold erased data."""

    requests = models.BigIntegerField(default=0)  # Rises with each erasure, so a scrub notices a new one.
    pending_since = models.DateTimeField(null=True)  # None when the files are clean.
    is_awaited = models.BooleanField(default=False)  # Someone is waiting for the scrub, so it comes sooner.
    failures = models.IntegerField(default=0)  # Attempts in a row that a reader has blocked.


_MESSAGES = TypeAdapter(list[core.Message])


def encode(messages: list[core.Message]) -> bytes:
    return _MESSAGES.dump_json(messages, exclude_defaults=True)


def decode(text: str) -> list[core.Message]:
    return _MESSAGES.validate_json(text)


def messages_of(
    conversations: Sequence[Conversation], table: type[Chunk | ReplacedChunk] = Chunk
) -> dict[int, list[core.Message]]:
    """Return the messages of each conversation by its primary key, in one query."""
    if not conversations:
        return {}
    messages: dict[int, list[core.Message]] = {conversation.pk: [] for conversation in conversations}
    chunks = table.objects.filter(conversation__in=conversations).order_by("pk")
    for pk, text in chunks.values_list("conversation", "messages"):
        messages[pk] += decode(text)
    return messages


def sent_under(agent: Agent, ids: Collection[str]) -> models.QuerySet[Conversation]:
    """Find the conversations that have these ids, and those that had them until another took them."""
    # The agent is named on both sides, so that each side is answered from its own index.
    return Conversation.objects.filter(
        models.Q(agent=agent, external_id__in=ids) | models.Q(agent=agent, original_id__in=ids)
    )


def user_checksum(user_id: str) -> str:
    """Return a 16-bit checksum: enough to tell two users apart, and too little to identify one."""
    return hashlib.sha256(user_id.encode()).hexdigest()[:4]


def preview_of(messages: list[core.Message]) -> str:
    return shorten(next((m.content for m in messages if m.role == "user" and m.content.strip()), ""), 200)
