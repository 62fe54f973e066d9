from functools import cached_property

from django.db import models
from django.db.models import Q

from afterword.core.proposal import ProposedChange
from afterword.core.statistics.repeats import Repeats
from afterword.judge.reflection.notebook import FailureEvidence, Pattern, ReflectionStep
from afterword.server.improvement.goldens.models import StoredGolden
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.monitoring.issues.models import Issue
from afterword.server.setup.agents.models import Agent, AgentVersion

ERASED = "(Erased with a conversation that it was written from.)"  # Replaces a pattern's or proposal's text.


class Every(models.TextChoices):
    DAY = "day", "Daily"
    WEEK = "week", "Weekly"
    NEVER = "never", "Only on request"


class ReflectionSchedule(models.Model):
    """How often an agent is reflected on.

    This row is also the lock for all of the agent's rows in this app. To avoid deadlocks, take it after any
    lock on the agent or a conversation.
    """

    agent = models.OneToOneField(Agent, models.CASCADE, primary_key=True)
    every = models.CharField(max_length=5, choices=Every, default=Every.DAY)

    class Meta:
        db_table = "reflections_desk"

    @classmethod
    def locked(cls, agent_id: str) -> "ReflectionSchedule":
        return cls.objects.select_for_update().get_or_create(agent_id=agent_id)[0]


class Spike(models.Model):
    """Records when a criterion last failed often enough to trigger a reflection."""

    agent = models.ForeignKey(Agent, models.CASCADE, db_index=False)
    criterion = models.CharField(max_length=100)
    at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["agent", "criterion"], name="one_spike_a_criterion")]


class Trigger(models.TextChoices):
    SCHEDULE = "schedule"
    REQUEST = "request"
    CRITERION = "criterion"


class Reflection(models.Model):
    agent = models.ForeignKey(Agent, models.CASCADE)
    trigger = models.CharField(max_length=10, choices=Trigger)
    started_by = models.TextField(blank=True)  # The name of the person or the criterion.
    issue = models.ForeignKey(Issue, models.SET_NULL, null=True)  # If set, it gathers only from this issue.
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)
    step = models.IntegerField(default=0)  # 0 until the reflection starts.
    gathered = models.JSONField(default=dict)  # A `runs.GatherCounts`. Empty until gathering is done.
    judge = models.TextField(blank=True)
    questions = models.IntegerField(default=0)
    credits = models.IntegerField(default=0)
    failures = models.JSONField(default=dict)  # Failed attempts at the current question, by kind.
    problem = models.TextField(blank=True)  # Why the reflection is waiting, or stopped early.

    @property
    def status(self) -> str:
        if self.finished_at:
            return "stopped" if self.problem else "completed"
        return "running" if self.step >= ReflectionStep.GATHER else "waiting"


class StoredPattern(models.Model):
    agent = models.ForeignKey(Agent, models.CASCADE, db_index=False)
    key = models.CharField(max_length=150)
    stage = models.CharField(max_length=10)
    changed_by = models.ForeignKey(Reflection, models.SET_NULL, null=True)
    # The conversations that the model saw when it wrote this pattern or its proposal. Erasure needs this list
    # even after their evidence has been deleted.
    written_from = models.JSONField(default=list)
    data = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["agent", "key"], name="one_pattern_a_key")]

    @cached_property
    def pattern(self) -> Pattern:
        return Pattern.model_validate_json(self.data)


class StoredEvidence(models.Model):
    """One sign of trouble in one conversation.

    Only these rows and their `Case`s quote a conversation. Both are deleted with it.
    """

    reflection = models.ForeignKey(Reflection, models.CASCADE, related_name="evidence")
    agent = models.ForeignKey(Agent, models.CASCADE, db_index=False)
    conversation = models.ForeignKey(Conversation, models.CASCADE, db_index=False)
    at = models.DateTimeField()
    signal = models.CharField(max_length=120)
    pattern = models.CharField(max_length=150, blank=True)
    reading = models.CharField(max_length=10)
    has_excerpt = models.BooleanField()
    kept = models.BooleanField(default=False)  # True if a proposal relies on it. It then never expires.
    data = models.TextField()

    class Meta:
        db_table = "reflections_storedclue"
        constraints = [models.UniqueConstraint(fields=["conversation", "signal"], name="one_clue_a_signal")]
        indexes = [
            models.Index(fields=["agent", "pattern"], name="clue_by_pattern"),  # For a finding's counts.
            models.Index(fields=["agent", "signal"], name="clue_by_signal"),  # For estimates and cleanup.
            # For loading the notebook.
            models.Index(fields=["agent", "id"], condition=Q(has_excerpt=True), name="clue_with_excerpt"),
        ]

    @cached_property
    def evidence(self) -> FailureEvidence:
        return FailureEvidence.model_validate_json(self.data)


class ProposalStatus(models.TextChoices):
    PENDING = "pending"
    ACCEPTED = "accepted"
    REJECTED = "rejected"


class Proposal(models.Model):
    agent = models.ForeignKey(Agent, models.CASCADE)
    pattern = models.OneToOneField(StoredPattern, models.CASCADE)
    created_at = models.DateTimeField(auto_now_add=True)
    data = models.TextField()
    edited_by = models.TextField(blank=True)
    status = models.CharField(max_length=10, choices=ProposalStatus, default=ProposalStatus.PENDING)
    # The version that the proposal was written for or, once it is decided, the version current at that time.
    base = models.ForeignKey(AgentVersion, models.CASCADE, related_name="+")
    made = models.ForeignKey(AgentVersion, models.CASCADE, null=True, related_name="+")
    decided_by = models.TextField(blank=True)
    decided_at = models.DateTimeField(null=True)
    reason = models.TextField(blank=True)

    @property
    def change(self) -> ProposedChange:
        return ProposedChange.model_validate_json(self.data)

    @property
    def in_use(self) -> bool:
        """Tell whether it was accepted, and no rollback or edit has since taken its words from the agent."""
        if not self.made:
            return False
        current = self.agent.version
        has_the_words = all(line.strip() in current.prompt for line in self.change.text.splitlines())
        return has_the_words and current.content != self.base.content

    @property
    def is_undone(self) -> bool:
        return bool(self.made) and not self.in_use


class Verification(models.Model):
    """A test of a proposal against the old version. It is not a golden run, so it raises no alerts."""

    proposal = models.OneToOneField(Proposal, models.CASCADE)
    base = models.ForeignKey(AgentVersion, models.CASCADE, related_name="+")
    started_by = models.TextField()
    started_at = models.DateTimeField(auto_now_add=True)
    judge = models.TextField()
    rules = models.JSONField()
    targets = models.JSONField()  # The settings for `before` and for `after`, without credentials.
    left_out = models.IntegerField()  # Counts goldens over the limit, and unplayable conversations.
    credits = models.IntegerField(default=0)


class Group(models.TextChoices):
    HELD_OUT = "held_out", "Failing conversations that were not used to write it"
    USED = "used", "Failing conversations that it was written from"
    SUITE = "suite", "The existing tests"


class Effect(models.TextChoices):
    """What the change did to a case. Lists of cases are sorted in this order."""

    BROKE = "broke"
    NO_VERDICT = "no_verdict", "No verdict"
    STILL_FAILS = "still_fails", "Still fails"
    UNCLEAR = "unclear", "Could be chance"
    IMPROVED = "improved", "Fails less often"
    FIXED = "fixed"
    PASSES_BOTH = "passes_both", "Passes on both"
    WAITING = "waiting"

    @property
    def tone(self) -> str:
        warnings = dict.fromkeys(["still_fails", "unclear", "improved"], "warning")
        return {"broke": "critical", "no_verdict": "failed", "fixed": "pass", **warnings}.get(self, "")


class Case(models.Model):
    """One golden in a verification."""

    verification = models.ForeignKey(Verification, models.CASCADE, related_name="cases")
    evidence = models.ForeignKey(StoredEvidence, models.CASCADE, null=True, db_column="clue_id")
    golden = models.ForeignKey(StoredGolden, models.CASCADE, null=True, related_name="+")
    group = models.CharField(max_length=10, choices=Group)
    name = models.TextField()
    data = models.TextField()  # A copy of the golden, so that both versions play the same one.
    # Each side's replays, as `Repeats` takes them.
    before_passes = models.JSONField(default=list)
    after_passes = models.JSONField(default=list)
    is_finished = models.BooleanField(default=False)
    # Each side's worst outcome, and the first replay that had it.
    before = models.CharField(max_length=10, blank=True)
    after = models.CharField(max_length=10, blank=True)
    before_replay = models.TextField(blank=True)
    after_replay = models.TextField(blank=True)

    @cached_property
    def repeats(self) -> Repeats:
        return Repeats(self.before_passes, self.after_passes, is_screened=self.group == Group.SUITE)

    @cached_property
    def effect(self) -> Effect:
        return Effect(self.repeats.effect) if self.is_finished else Effect.WAITING
