from django.db import models

from afterword.core.statistics.rate import Rate, WeightedCount
from afterword.server.grading.evaluations.models import Run
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.setup.agents.models import Agent


class Subscription(models.Model):
    """Which notices an agent's owner gets. An agent without a row has the defaults."""

    agent = models.OneToOneField(Agent, models.CASCADE, primary_key=True)
    drift_alerts = models.BooleanField(default=True)
    weekly_digest = models.BooleanField(default=False)
    time_zone = models.CharField(max_length=100, default="UTC")  # Where the digest's weeks begin and end.
    digested_through = models.DateField(null=True)


class DriftSample(models.Model):
    """A recent conversation's last result. It counts once towards drift, however often it is evaluated."""

    conversation = models.OneToOneField(Conversation, models.CASCADE, primary_key=True)
    run = models.ForeignKey(Run, models.CASCADE)
    at = models.DateTimeField()
    counted = models.BooleanField(default=False)

    class Meta:
        db_table = "analytics_observation"
        # For `drift.detect_drift`, to find the samples that are due or have expired.
        indexes = [models.Index(fields=["counted", "at"], name="observation_due")]


class DriftWindow(models.Model):
    """One criterion's recent results by the hour, under one wording and one judge."""

    agent = models.ForeignKey(Agent, models.CASCADE, db_index=False)
    setting = models.CharField(max_length=64)  # A hash of the criterion and the judge's name.
    series = models.JSONField()  # A `statistics.drift.Series`.
    looked_at = models.IntegerField(default=0)  # The hour of the last check, counted from 1970.

    class Meta:
        db_table = "analytics_watch"
        constraints = [models.UniqueConstraint(fields=["agent", "setting"], name="one_watch")]


class DriftAlert(models.Model):
    """A statistically significant rise in a criterion's failure rate."""

    agent = models.ForeignKey(Agent, models.CASCADE)
    criterion = models.CharField(max_length=100)
    name = models.CharField(max_length=100)
    since = models.DateTimeField()
    until = models.DateTimeField(db_index=True)
    failed = models.IntegerField()
    decided = models.IntegerField()
    failed_before = models.IntegerField()
    decided_before = models.IntegerField()
    weights = models.JSONField(default=dict)  # Under sampling, the `Rate.parts` of `recent` and `before`.
    found_at = models.DateTimeField(null=True)  # Rises with the same time share one message.

    class Meta:
        db_table = "analytics_rise"

    @property
    def recent(self) -> Rate:
        return self._weighted("recent") or Rate(self.failed, self.decided)

    @property
    def before(self) -> Rate:
        return self._weighted("before") or Rate(self.failed_before, self.decided_before)

    def _weighted(self, side: str) -> Rate | None:
        return (
            Rate.of(*(WeightedCount(*part) for part in self.weights[side])) if side in self.weights else None
        )

    @property
    def url(self) -> str:
        return Filter(agent=self.agent_id, criterion=self.criterion, since=self.since, until=self.until).url()


class MadeUp(models.Model):
    """An agent that the demo invented, with all its results."""

    agent = models.OneToOneField(Agent, models.CASCADE, primary_key=True)
