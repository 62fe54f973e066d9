from django.db import models
from django.utils import timezone

from afterword.server.platform.audit.wording import lines_of


class EntryKind(models.TextChoices):
    LOGIN = "login", "Logins"
    CHANGED = "changed", "Changes"
    VIEWED = "viewed", "Views"
    EXPORTED = "exported", "Exports"
    ERASED = "erased", "Erasures"


class ActorKind(models.TextChoices):
    PERSON = "person"
    KEY = "key", "API key"
    TERMINAL = "terminal"
    SYSTEM = "system", "Automatic"
    VISITOR = "visitor", "Not logged in"


def _index(field: str) -> models.Index:
    return models.Index(fields=[field, "at", "id"], name=f"entry_by_{field}")


class Entry(models.Model):
    """An audit entry. Triggers forbid changing it. It has no foreign keys, so it outlives what it names."""

    at = models.DateTimeField(default=timezone.now)
    actor_kind = models.CharField(max_length=10, choices=ActorKind)
    actor_id = models.BigIntegerField(null=True)  # The person's or the key's id, since names can change.
    actor = models.TextField()
    address = models.TextField(blank=True)
    kind = models.CharField(max_length=10, choices=EntryKind)
    action = models.TextField()
    route = models.TextField(blank=True)
    agent_id = models.TextField(blank=True)
    target = models.TextField(blank=True)
    details = models.JSONField(default=dict)
    # These two hold keyed digests instead of ids, because erasure cannot change this table.
    end_user = models.CharField(max_length=32, blank=True)
    conversation = models.CharField(max_length=32, blank=True)
    occasion = models.CharField(max_length=32, null=True, unique=True)  # Deduplicates repeated views.

    class Meta:
        indexes = [  # For `EntryFilter.page`, unfiltered and by each of its filters.
            models.Index(fields=["at", "id"], name="entry_by_time"),
            *map(_index, ["actor", "kind", "agent_id", "end_user", "conversation"]),
        ]

    @property
    def lines(self) -> list[str]:
        """The details as lines of text, for people to read."""
        lines = lines_of(self.details)
        is_undescribed = self.kind == EntryKind.EXPORTED and not self.details.keys() & {"file", "contents"}
        return [*lines, "What it held was not recorded."] if is_undescribed else lines
