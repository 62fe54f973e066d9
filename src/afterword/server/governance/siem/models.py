from django.db import models
from django.utils import timezone

from afterword.core.grade import Grade
from afterword.server.platform.audit.wording import minute_in_utc


class DestinationKind(models.TextChoices):
    SPLUNK = "splunk", "Splunk"
    SYSLOG = "syslog", "CEF over syslog"
    OCSF_HTTP = "ocsf_http", "OCSF over HTTP"
    OCSF_FILE = "ocsf_file", "OCSF to a file"


def every_grade() -> list[str]:
    return [grade.value for grade in Grade]


class Destination(models.Model):
    name = models.CharField(max_length=100)
    kind = models.CharField(max_length=10, choices=DestinationKind)
    address = models.TextField()  # For display. The path of a URL is often a secret, and is left out.
    encrypted_url = models.TextField(blank=True)  # The full URL, if `address` leaves a part out.
    encrypted_token = models.TextField(blank=True)
    ca_certificate = models.TextField(blank=True)
    agents = models.JSONField(default=list)  # Agent ids. Empty means all, including future ones.
    grades = models.JSONField(default=every_grade)
    include_audit = models.BooleanField(default=True)
    include_text = models.BooleanField(default=False)
    paused = models.BooleanField(default=False)  # Its events are kept meanwhile.
    # The state of sending.
    sent = models.BigIntegerField(default=0)
    last_sent_at = models.DateTimeField(null=True)
    failures = models.IntegerField(default=0)  # Consecutive failures.
    last_error = models.TextField(blank=True)
    last_error_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]


class Pending(models.Model):
    """An event that a destination has yet to confirm. It holds no conversation's text or external id.

    No key has a constraint, since the row outlives its subject and must never fail a grade's transaction.
    """

    destination = models.ForeignKey(Destination, models.CASCADE, db_index=False, db_constraint=False)
    event_id = models.UUIDField()
    at = models.DateTimeField(default=timezone.now)
    # The subject is either an evaluation, with its `Facts` at the time, or an entry of the audit log.
    conversation = models.BigIntegerField(null=True)
    run = models.BigIntegerField(null=True)
    facts = models.JSONField(default=dict)
    entry = models.BigIntegerField(null=True)
    set_aside_at = models.DateTimeField(null=True)  # Set when it was refused alone. Other events go first.

    class Meta:
        # For `delivery.prepare`, which reads the oldest events of a destination.
        indexes = [models.Index(fields=["destination", "id"], name="pending_in_order")]


class Gap(models.Model):
    """The events that were dropped because too many waited for a destination. See `gaps.py`."""

    destination = models.ForeignKey(Destination, models.CASCADE, related_name="gaps")
    since = models.DateTimeField()
    until = models.DateTimeField()
    dropped = models.BigIntegerField(default=0)
    lost = models.BigIntegerField(default=0)  # Those of them that cannot be made again.
    reported = models.BigIntegerField(default=0)  # What `dropped` was when the audit log was last told.
    # The first and the last id of what is still to be sent again. Empty if nothing is.
    runs = models.JSONField(default=list)
    entries = models.JSONField(default=list)
    closed_at = models.DateTimeField(null=True)  # When the last of that was queued.

    def __str__(self) -> str:
        lost = f" {self.lost:,} corrections, withdrawals and changes of state are lost." if self.lost else ""
        again = "have been queued again" if self.closed_at else "go again when the destination is back"
        return (
            f"Too many events were waiting, so {self.dropped:,} from {minute_in_utc(self.since)} to "
            f"{minute_in_utc(self.until)} were dropped. The grades and audit entries that are still stored "
            f"{again}.{lost}"
        )
