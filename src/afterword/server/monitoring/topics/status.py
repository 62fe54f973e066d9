"""Says whether the topics are up to date, and if not, why."""

from enum import StrEnum

from afterword.server.monitoring.topics.models import ModelFailure
from afterword.server.monitoring.topics.worker import agents_with_work
from afterword.server.platform.web.environment import environment


class Status(StrEnum):
    UP_TO_DATE = "up_to_date"
    SORTING = "sorting"
    MODEL_UNAVAILABLE = "model_unavailable"
    OFF = "off"


def status_of(agent_id: str) -> Status:
    """An empty id stands for every agent."""
    if not environment().topics:
        return Status.OFF
    if not (agents_with_work().filter(pk=agent_id) if agent_id else agents_with_work()).exists():
        return Status.UP_TO_DATE
    return Status.MODEL_UNAVAILABLE if ModelFailure.objects.exists() else Status.SORTING
