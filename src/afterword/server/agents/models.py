from django.db import models


class Agent(models.Model):
    id = models.CharField(primary_key=True, max_length=100)
    name = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    owner_email = models.EmailField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name", "id"]

    @property
    def version(self) -> "AgentVersion":
        return self.versions.latest("number")


class AgentVersion(models.Model):
    """What the agent was told and given, at one time. Never changed."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="versions")
    number = models.IntegerField()
    label = models.CharField(max_length=200)  # What conversations call it in `agent_version`.
    instructions = models.TextField(blank=True)
    tools = models.JSONField(default=list)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["agent", "number"], name="one_agent_version")]
