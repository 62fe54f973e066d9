from django.db import models

from afterword.core.golden import Golden
from afterword.core.golden.result import Replay
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.setup.agents.models import Agent


class State(models.TextChoices):
    """A result's outcome, or why it has none. Lists of results are sorted in this order."""

    FAIL = "FAIL"
    ERROR = "ERROR"
    PLAYING = "PLAYING", "Running"
    PASS = "PASS"
    SKIPPED = "SKIPPED"
    WAITING = "WAITING"
    CANCELLED = "CANCELLED"


PENDING = [State.WAITING, State.PLAYING]


class StoredGolden(models.Model):
    agent = models.ForeignKey(Agent, models.CASCADE, db_index=False)
    evaluation_id = models.CharField(max_length=200)
    # The agent's lock keeps names unique. A constraint would stop an upload from swapping two names.
    name = models.CharField(max_length=500)
    source = models.ForeignKey(Conversation, models.CASCADE, null=True)  # Erased together with this.
    revision = models.IntegerField()
    saved_at = models.DateTimeField()
    saved_by = models.TextField()
    turns = models.IntegerField()  # 0 for a scenario.
    digest = models.CharField(max_length=64)
    data = models.TextField()  # JSON as text, since PostgreSQL's would reorder keys and respell numbers.
    last_outcome = models.CharField(max_length=10, choices=State, blank=True)
    last_played_revision = models.IntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["agent", "evaluation_id"], name="one_golden_an_id")]
        # For checking that a name is free.
        indexes = [models.Index(fields=["agent", "name"], name="golden_by_name")]

    @property
    def golden(self) -> Golden:
        return Golden.model_validate_json(self.data)


class LabelKind(models.TextChoices):
    TAG = "tag"
    GROUP = "group"


class Label(models.Model):
    """A golden's tag or group, copied from its JSON so that lists can filter by it."""

    golden = models.ForeignKey(StoredGolden, models.CASCADE, related_name="labels")
    kind = models.CharField(max_length=5, choices=LabelKind)
    name = models.TextField()
    folded = models.TextField()  # `name.casefold()`, since SQLite and PostgreSQL fold case differently.


class Upload(models.Model):
    """A valid file of goldens that waits for someone to confirm its preview."""

    agent = models.ForeignKey(Agent, models.CASCADE)
    file_name = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    notes = models.JSONField()
    entries = models.TextField()


class Target(models.Model):
    agent = models.OneToOneField(Agent, models.CASCADE, primary_key=True)
    settings = models.TextField()  # JSON, without the credentials.
    has_key = models.BooleanField()
    header_names = models.JSONField()
    encrypted_secrets = models.TextField()  # The key and the headers, as encrypted JSON.


class Schedule(models.Model):
    agent = models.OneToOneField(Agent, models.CASCADE, primary_key=True)
    settings = models.JSONField()
    next_at = models.DateTimeField(db_index=True)
    problem = models.TextField(blank=True)  # Why the last run that was due did not start.


class GoldenRun(models.Model):
    agent = models.ForeignKey(Agent, models.CASCADE, db_index=False)
    number = models.IntegerField()
    started_by = models.TextField(blank=True)  # Empty if the schedule started the run.
    started_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)
    cancelled = models.BooleanField(default=False)
    tag = models.TextField(blank=True)
    group = models.TextField(blank=True)
    left_out = models.IntegerField(default=0)  # How many of the agent's goldens were not chosen for it.
    rules = models.JSONField()
    repeat = models.IntegerField()
    agent_version = models.CharField(max_length=200)
    judge = models.TextField()
    credits = models.BigIntegerField(default=0)
    target_label = models.TextField()
    target = models.TextField()  # The target's settings at the start. Emptied when the run ends.
    # A run that was played elsewhere has these, and its label as its `agent_version`.
    report_id = models.CharField(max_length=100, null=True)
    link = models.TextField(blank=True, default="")
    is_main = models.BooleanField(default=True)  # False for a branch, whose results count for nothing else.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["agent", "number"], name="one_golden_run_a_number"),
            models.UniqueConstraint(fields=["agent", "report_id"], name="one_golden_run_a_report"),
        ]


class Result(models.Model):
    """The outcome of one golden in one run, over all its repeats."""

    run = models.ForeignKey(GoldenRun, models.CASCADE, related_name="results", db_index=False)
    golden = models.ForeignKey(StoredGolden, models.CASCADE, related_name="results")
    revision = models.IntegerField(default=0)  # The revision of the golden that was played.
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    played = models.IntegerField(default=0)
    passes = models.IntegerField(default=0)
    flaky = models.BooleanField(default=False)
    newly_failing = models.BooleanField(default=False)
    fixed = models.BooleanField(default=False)
    standard = models.CharField(max_length=32, blank=True)  # See `history.standard_of`.
    test_changed = models.BooleanField(default=False)  # It has earlier results, but none of this standard.
    cause = models.TextField(blank=True)  # The first failed check or error, in one line.

    class Meta:
        # For a run's totals, and for checking whether it has pending results.
        indexes = [models.Index(fields=["run", "state"], name="result_by_state")]

    def replays(self) -> list[Replay]:
        return [Replay.model_validate_json(row.data) for row in self.stored_replays.order_by("pk")]


class StoredReplay(models.Model):
    result = models.ForeignKey(Result, models.CASCADE, related_name="stored_replays")
    data = models.TextField()
