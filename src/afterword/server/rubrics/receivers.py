from typing import Any

from django.dispatch import receiver

from afterword.server.agents.models import Agent
from afterword.server.agents.services import agent_created
from afterword.server.events.models import Event, EventName
from afterword.server.rubrics.config import EvaluationConfig
from afterword.server.rubrics.models import RubricVersion


@receiver(agent_created)
def start_with_an_empty_rubric(agent: Agent, **_: Any) -> None:
    RubricVersion.objects.create(agent=agent, number=1, data=EvaluationConfig().model_dump(mode="json"))
    Event.of(EventName.EVALUATIONS_ENABLED, agent.id).save()
