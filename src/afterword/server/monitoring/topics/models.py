from django.db import models

from afterword.server.ingest.conversations.models import Conversation
from afterword.server.setup.agents.models import Agent
from afterword.topics import UNNAMED


class Topic(models.Model):
    """Something that an agent's users come for. Each conversation's summary holds the id of its topic.

    The name and the centroid derive from a sample of its conversations. Erasing one of those clears both,
    and the worker derives them anew from the conversations that are left.
    """

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="topics")
    name = models.CharField(max_length=100, blank=True)
    # A keyed digest, by which the worker recognises a name that was cleared, and so keeps it.
    name_digest = models.CharField(max_length=64, blank=True)
    centroid = models.BinaryField(default=b"")  # Empty while it waits to be derived.
    example_id = models.BigIntegerField(default=0)  # The most typical conversation of the sample.
    joined = models.IntegerField(default=0)  # How many conversations have ever joined it.
    new_since = models.DateTimeField(null=True)  # None if the agent's traffic had it from the start.
    is_tag = models.BooleanField(default=False)
    tag = models.CharField(max_length=100, blank=True)  # It outlasts `is_tag` until it has been taken off.
    # While its tag is put on its conversations or taken off them, the last one that is done.
    tagged_through = models.BigIntegerField(null=True)

    def __str__(self) -> str:
        return self.name or UNNAMED


class Placement(models.Model):
    """How far a conversation is in getting a topic."""

    conversation = models.OneToOneField(Conversation, models.CASCADE, primary_key=True, related_name="+")
    agent = models.ForeignKey(Agent, models.CASCADE, db_index=False, related_name="+")
    waiting = models.BooleanField(default=True)
    # Its opening's embedding, kept only while it fits no topic and may yet help to found one.
    vector = models.BinaryField(null=True)
    sample_of = models.ForeignKey(Topic, models.SET_NULL, null=True, db_index=False, related_name="sample")

    class Meta:
        indexes = [
            # For the worker's next batch, and for the conversations among which it looks for new topics.
            models.Index(
                fields=["agent", "conversation"], condition=models.Q(waiting=True), name="placement_waiting"
            ),
            models.Index(
                fields=["agent", "conversation"],
                condition=models.Q(vector__isnull=False),
                name="placement_left_over",
            ),
            # For replacing a topic's sample.
            models.Index(
                fields=["sample_of"], condition=models.Q(sample_of__isnull=False), name="placement_by_sample"
            ),
        ]


class ModelFailure(models.Model):
    """The single row that says why the embedding model could not be downloaded. Success deletes it."""

    message = models.TextField()
    retry_at = models.DateTimeField()
