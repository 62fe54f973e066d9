import json
from functools import cached_property, lru_cache

from django.db import models

from afterword.server.setup.agents.models import Agent
from afterword.server.setup.rubrics.config import EvaluationConfig


class RubricVersion(models.Model):
    """An immutable snapshot of an agent's evaluation config."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="rubric_versions")
    number = models.IntegerField()
    data = models.JSONField()
    author = models.CharField(max_length=254, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["agent", "number"], name="one_rubric_version")]

    @cached_property
    def config(self) -> EvaluationConfig:
        return _validated(json.dumps(self.data))


@lru_cache(maxsize=64)
def _validated(data: str) -> EvaluationConfig:
    """Validate a config once, not in every request that stores a conversation. Callers share the result."""
    return EvaluationConfig.model_validate(json.loads(data))


class SuggestedTag(models.Model):
    """A tag that the judge proposed. It stays out of the rubric until a person accepts it."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="suggested_tags")
    key = models.CharField(max_length=300)  # The name, case-folded.
    name = models.CharField(max_length=100)
    description = models.CharField(max_length=500, blank=True)
    times = models.IntegerField(default=1)
    dismissed = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["agent", "key"], name="one_suggestion")]
