import secrets
import uuid
from dataclasses import dataclass
from functools import cached_property

from django.db import models
from django.utils import timezone

from afterword.core.evaluation import ErrorCode, Evaluation, Result, Status
from afterword.core.verdict import DataValue
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.platform.tasks.background import Priority
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.rubrics.models import RubricVersion

UNFINISHED = (Status.QUEUED, Status.IN_PROGRESS)
SAMPLE_KEYS = 2**31
MADE_UP = "made-up"  # The `model_name` of the demo's history, which no judge has read.


class State(models.TextChoices):
    """The state of a conversation. Each is in exactly one."""

    GRADED = "graded"
    WAITING = "waiting"
    FAILED = "failed"
    SKIPPED = "skipped"
    ACTIVE = "active"


class Batch(models.Model):
    """Conversations that a person wants evaluated. It is a draft until they have seen the cost."""

    selection = models.JSONField()  # A `Filter`.
    created_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    resumes = models.BooleanField(default=False)  # It was started automatically, when credits came back.
    cancelled = models.BooleanField(default=False)
    total = models.IntegerField(default=0)
    queued_through = models.BigIntegerField(default=0)  # The last conversation that has been queued.
    all_queued = models.BooleanField(default=False)


class Run(models.Model):
    """One evaluation of one revision of a conversation. Runs are history: a finished one never changes."""

    public_id = models.UUIDField(default=uuid.uuid4, unique=True)
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="runs")
    batch = models.ForeignKey(Batch, models.SET_NULL, null=True, related_name="runs")
    requested = models.BooleanField(default=False)  # A person asked, so it runs even if evaluation is off.
    of_history = models.BooleanField(default=False)  # Its conversation had ended long before it was queued.
    priority = models.SmallIntegerField(default=Priority.LIVE.value)
    queue = models.TextField(blank=True)  # The judge's queue that it waits on.
    status = models.CharField(max_length=12, default=Status.QUEUED)
    error_code = models.CharField(max_length=20, blank=True)
    failures = models.JSONField(default=dict)  # Failed attempts, by kind.
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)
    # The state of the conversation that it reads, and the rubric and model that judge it.
    revision = models.IntegerField()
    size = models.IntegerField(default=0)  # Bytes of the conversation's messages.
    completed_at = models.DateTimeField()
    rubric = models.ForeignKey(RubricVersion, models.CASCADE, null=True)
    model_name = models.CharField(max_length=200, blank=True)
    details = models.JSONField(default=dict)  # The rest of its `Result`.
    credits = models.IntegerField(default=0)
    input_tokens = models.IntegerField(default=0)
    output_tokens = models.IntegerField(default=0)

    @cached_property
    def result(self) -> Result:
        return Result(**self.details, status=Status(self.status), error_code=self.error_code or None)

    @property
    def is_judged(self) -> bool:
        """Whether it holds a judge's whole answer. A run can be Critical without one."""
        return self.status == Status.COMPLETED and not self.error_code

    @property
    def has_early_grade(self) -> bool:
        """Whether it is known to be Critical, though the judge is still to come. See `early_grades.py`."""
        return self.status in UNFINISHED and "grade" in self.details

    def keep_early_grade(self, code: ErrorCode, why: str | None) -> None:
        """End a run whose judge gave no answer. What its early grade found did happen, so that stays."""
        self.set_result(
            Result(**self.details | {"error_message": why}, status=Status.COMPLETED, error_code=code)
        )

    def set_result(self, result: Result) -> None:
        self.status, self.error_code = result.status, result.error_code or ""
        self.details = result.model_dump(mode="json", exclude={"status", "error_code"}, exclude_defaults=True)
        self.finished_at = None if result.status in UNFINISHED else timezone.now()
        self.result = result


@dataclass(frozen=True)
class GradedConversation:
    """A conversation, with the run that has just become its current evaluation."""

    run: Run
    conversation: Conversation
    result: Result  # As people's labels correct it.


class Pace(models.Model):
    """What `pacing.py` and `screening.py` remember about a conversation with many turns."""

    conversation = models.OneToOneField(Conversation, models.CASCADE, primary_key=True)
    last_turn_at = models.DateTimeField(default=timezone.now)
    longest_pause = models.FloatField(default=0)  # Seconds between two turns.
    screening_is_scheduled = models.BooleanField(default=False)
    screened_at = models.DateTimeField(default=timezone.now)
    screened_messages = models.IntegerField(default=0)
    screened_digest = models.CharField(max_length=32, blank=True)  # Shows whether those were edited since.
    suspect_revision = models.IntegerField(default=0)  # The last one in which a screening found something.
    doubted = models.JSONField(default=list)  # The doubts that have started a run: criterion and answer.


def random_sample_key() -> int:
    return secrets.randbelow(SAMPLE_KEYS)


def _indexes(name: str, order: list[str], *leads: list[str]) -> list[models.Index]:
    """Return an index for each set of filter columns, which gives the matching rows in this order."""
    return [models.Index(fields=[*lead, *order], name="_".join([name, *lead])) for lead in leads]


class ConversationSummary(models.Model):
    """A conversation's row in every list. `summaries.update` keeps it in step with the runs."""

    conversation = models.OneToOneField(
        Conversation, models.CASCADE, primary_key=True, related_name="summary"
    )
    agent = models.ForeignKey(Agent, models.CASCADE, db_index=False)
    latest = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")
    # The newest graded run, unless that is a Pass which has been withdrawn. It may be unfinished.
    current = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")
    added_tags = models.JSONField(default=list)  # People's edits, which no run can undo.
    removed_tags = models.JSONField(default=list)
    corrected = models.JSONField(null=True)  # The current `Result` with people's labels, where it has any.
    # A random number, fixed before it is judged. The review sample takes the conversations with the lowest.
    sample_key = models.IntegerField(default=random_sample_key, db_column="lot")
    topic = models.BigIntegerField(default=0)  # The id of its topic, or 0 if it has none.
    # Its chance of being judged, and whether it was drawn. Both are null unless sampling has decided on it.
    probability = models.FloatField(null=True)
    sampled = models.BooleanField(null=True)
    # These are copied from the conversation and its runs, so that lists can filter by an index.
    at = models.DateTimeField()
    state = models.CharField(max_length=10, choices=State)  # Empty while it waits to be derived anew.
    reason = models.CharField(max_length=20, blank=True)
    grade = models.CharField(max_length=20, blank=True)
    sentiment = models.CharField(max_length=10, blank=True)
    version = models.CharField(max_length=200, blank=True)  # The agent's.
    status = models.CharField(max_length=12, blank=True)  # Of the run shown; one in progress is `queued`.
    created = models.DateTimeField(null=True)  # When the run that lists show was created.
    # Whether the agent had handed over by a tool, and the id of the run for which that was last looked up.
    used_handover_tool = models.BooleanField(default=False, db_default=False)
    handover_run = models.BigIntegerField(default=0, db_default=0)
    # What this row has added to the rollups, so that a later update can subtract exactly that.
    counted = models.JSONField(default=dict)  # The keys of each kind.
    rubric = models.BigIntegerField(default=0)
    judge = models.CharField(max_length=200, blank=True)
    # How many conversations it stands for, in the rates of the judge's answers and in those of grades.
    weight = models.FloatField(default=1, db_default=1)
    grade_weight = models.FloatField(default=1, db_default=1)

    class Meta:
        db_table = "evaluations_standing"
        indexes = [
            *_indexes("standing", ["at", "conversation"], [], ["grade"], ["state"], ["sentiment"]),
            *_indexes(
                "standing",
                ["at", "conversation"],
                *(["agent"], ["agent", "grade"], ["agent", "state"], ["agent", "sentiment"]),
                ["version", "agent"],
            ),
            *_indexes("arrival", ["conversation"], ["agent"], ["agent", "grade"], ["agent", "status"]),
            *_indexes("creation", ["created", "conversation"], ["agent"]),
            models.Index(fields=["agent", "sample_key", "at"], name="standing_by_lot"),
        ]

    @property
    def shown(self) -> Run | None:
        return self.current or self.latest

    @property
    def result(self) -> Result | None:
        """The current evaluation, as people have corrected it."""
        if self.corrected:
            return Result(**self.corrected)
        return self.current.result if self.current else None

    @property
    def is_outdated(self) -> bool:
        """Whether the conversation has changed since its current evaluation."""
        return bool(self.current and self.current.revision != self.conversation.revision)

    @property
    def awaits_judge(self) -> bool:
        """Whether the current evaluation is an early grade, which a judge's answer is still to replace."""
        if not (run := self.current):
            return False
        # If new messages ended its run (`queueing._withdraw`), the answer will come from the next run.
        return run.has_early_grade or (
            run.error_code == ErrorCode.MANUAL_ONLY and self.state == State.WAITING
        )

    @property
    def is_corrected(self) -> bool:
        """Whether a person has overruled the judge. A label that agrees with it does not count."""
        criteria = self.result.criteria_results if self.corrected and self.result else []
        return any(c.review and c.review.overrules for c in criteria)

    @property
    def values(self) -> dict[str, DataValue]:
        """The values of its data points, by id."""
        return {found.id: found.value for found in self.current.result.data_results} if self.current else {}

    @property
    def judged_tags(self) -> list[str]:
        return list(self.current.details.get("applied_tags", [])) if self.current else []

    @property
    def tags(self) -> list[str]:
        return [
            tag for tag in dict.fromkeys(self.judged_tags + self.added_tags) if tag not in self.removed_tags
        ]

    @property
    def explanation(self) -> str:
        return ErrorCode(self.reason).explanation if self.reason else ""

    def evaluation(self, run: Run) -> Evaluation:
        result = {**run.details, "status": run.status, "error_code": run.error_code or None}
        if run == self.shown:
            result = (self.corrected or result) | {"applied_tags": self.tags}
            if run.error_code and self.awaits_judge:
                result |= {"status": Status.QUEUED, "error_code": None, "error_message": None}
        return Evaluation(
            **result,
            evaluation_id=str(run.public_id),
            conversation_id=self.conversation.external_id,
            agent_id=self.agent_id,
            created_at=run.created_at,
            outdated=run.revision != self.conversation.revision,
            model_name=run.model_name or None,
            rubric_version=run.rubric.number if run.rubric else None,
        )


class Facet(models.Model):
    """A tag, a failed criterion or the like of a conversation, for lists to filter by."""

    pk = models.CompositePrimaryKey("conversation", "kind", "key")
    conversation = models.ForeignKey(Conversation, models.CASCADE, db_index=False)
    kind = models.CharField(max_length=10)
    key = models.CharField(max_length=100)
    agent_id = models.CharField(max_length=100)
    at = models.DateTimeField()

    class Meta:
        indexes = [
            *_indexes("facet", ["at", "conversation"], ["kind", "key"], ["agent_id", "kind", "key"]),
            models.Index(fields=["agent_id", "kind", "key", "conversation"], name="facet_by_arrival"),
        ]


class DataPointValue(models.Model):
    """The value of a data point in a conversation, for lists to filter, sort and sum by."""

    pk = models.CompositePrimaryKey("conversation", "point")
    conversation = models.ForeignKey(Conversation, models.CASCADE, db_index=False)
    point = models.CharField(max_length=110)  # `query/data_points.py` encodes these three columns.
    number = models.FloatField()
    text = models.TextField()
    agent_id = models.CharField(max_length=100)
    at = models.DateTimeField()

    class Meta:
        db_table = "evaluations_datum"
        indexes = [
            models.Index(
                fields=["point", "number", "text", "at", "conversation", "agent_id"], name="datum_by_value"
            )
        ]


class Rollup(models.Model):
    """How many of an agent's conversations, in one span of time, have a state, a tag and so on."""

    pk = models.CompositePrimaryKey(
        "agent", "span", "start", "kind", "key", "grade", "version", "rubric", "judge"
    )
    agent = models.ForeignKey(Agent, models.CASCADE, db_index=False)
    span = models.IntegerField()  # Its length in quarters of an hour, so that every zone's days fit.
    start = models.IntegerField()  # Its first quarter of an hour, counted from 1970 in UTC.
    kind = models.CharField(max_length=10)
    key = models.TextField()
    grade = models.CharField(max_length=20)
    version = models.CharField(max_length=200)
    rubric = models.BigIntegerField()
    judge = models.CharField(max_length=200)
    number = models.IntegerField()
    # By how many thousandths the sums of the sampling weights, and of their squares, exceed `number`.
    # They are whole numbers, so that subtracting a conversation leaves nothing behind.
    extra_weight = models.BigIntegerField(db_default=0)
    extra_squares = models.BigIntegerField(db_default=0)

    class Meta:
        db_table = "evaluations_count"


class CountedSegment(models.Model):
    """A metadata value, or a band of latency or cost, that rollups count. See `segments/counted.py`."""

    agent = models.ForeignKey(Agent, models.CASCADE, db_index=False)
    dimension = models.CharField(max_length=100)
    value = models.CharField(max_length=100)
    facet = models.CharField(max_length=100, blank=True)  # The key of a metadata value's facets.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["agent", "dimension", "value"], name="one_segment")]


class SavedView(models.Model):
    """A list's filters, columns and order, under a name. Everyone sees it."""

    name = models.CharField(max_length=60, unique=True)
    route = models.CharField(max_length=20)
    query = models.TextField()

    class Meta:
        ordering = ["name"]
