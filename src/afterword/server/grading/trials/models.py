from functools import cached_property

from django.db import models
from pydantic import BaseModel

from afterword.core.grade import Grade
from afterword.core.policy_tests import ProposedCases
from afterword.core.question import criterion_for
from afterword.core.rubric import Criterion, Rubric
from afterword.core.verdict import CriterionResult, Outcome
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.rubrics.models import RubricVersion


class TrialKind(models.TextChoices):
    CRITERIA = "criteria"
    JUDGES = "judges"
    DRAFT = "draft"
    QUESTION = "question"
    TESTS = "tests"


class Question(models.Model):
    """A question to many conversations. Each sample of them is read by one trial for each agent."""

    text = models.TextField()
    selection = models.JSONField()  # A `Filter`.
    undrawn = models.IntegerField(default=0)  # The matching conversations that no trial has a step for.
    created_at = models.DateTimeField(auto_now_add=True)

    @cached_property
    def criterion(self) -> Criterion:
        return criterion_for(self.text)


class Trial(models.Model):
    """One trial. It is saved unstarted, so that its cost can be shown first."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="trials")
    kind = models.CharField(max_length=10, choices=TrialKind)
    question = models.ForeignKey(Question, models.CASCADE, null=True, related_name="trials")
    base = models.ForeignKey(RubricVersion, models.CASCADE)  # The rubric in use when it was planned.
    criteria = models.JSONField(null=True)  # The full list of criteria to try.
    judges = models.JSONField()  # The judges' names. Empty if no model is needed.
    likely_credits = models.IntegerField()
    needed_credits = models.IntegerField()  # The free credits needed for the last step to start.
    most_credits = models.BigIntegerField(null=True)  # The sum of what its steps reserve.
    is_priced = models.BooleanField()
    created_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True)
    stopped = models.BooleanField(default=False)

    @cached_property
    def rubric(self) -> Rubric:
        changes = {} if self.criteria is None else {"criteria": self.criteria}
        return Rubric.model_validate(self.base.data | changes)


class Drafted(BaseModel):
    criterion: Criterion
    source: str | None  # Its clause of the policy. A draft that release 0.1.0 stored may have none.


class StepResult(BaseModel):
    """The outcome of one step. Each kind of trial fills different fields."""

    results: list[CriterionResult] = []
    before: Grade | None = None
    after: Grade | None = None
    labels: dict[str, Outcome] = {}  # By criterion id.
    drafted: list[Drafted] = []
    proposed: ProposedCases = ProposedCases()


class TrialStep(models.Model):
    """One question to one judge, about a conversation or a passage of a policy."""

    trial = models.ForeignKey(Trial, models.CASCADE, related_name="steps")
    conversation = models.ForeignKey(Conversation, models.CASCADE, null=True, related_name="+")
    passage = models.TextField(blank=True)
    judge = models.CharField(max_length=200, blank=True)
    failures = models.JSONField(default=dict)  # The number of failed attempts, by error code.
    done = models.BooleanField(default=False)
    error = models.TextField(blank=True)
    found = models.JSONField(default=dict)  # A `StepResult`.
    credits = models.IntegerField(default=0)
    dollars = models.FloatField(null=True)
    seconds = models.FloatField(default=0)

    class Meta:
        db_table = "trials_step"

    @cached_property
    def result(self) -> StepResult:
        return StepResult.model_validate(self.found)
