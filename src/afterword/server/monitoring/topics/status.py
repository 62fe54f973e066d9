"""Says whether the topics are up to date, and if not, why."""

from enum import StrEnum

from afterword.server.monitoring.topics.models import ModelFailure
from afterword.server.monitoring.topics.worker import agents_with_work
from afterword.server.platform.web.environment import environment


class TopicsStatus(StrEnum):
    UP_TO_DATE = "up_to_date"
    SORTING = "sorting"
    MODEL_UNAVAILABLE = "model_unavailable"
    OFF = "off"


def status_of(agent_id: str) -> TopicsStatus:
    """An empty id stands for every agent."""
    if not environment().topics:
        return TopicsStatus.OFF
    if not (agents_with_work().filter(pk=agent_id) if agent_id else agents_with_work()).exists():
        return TopicsStatus.UP_TO_DATE
    return TopicsStatus.MODEL_UNAVAILABLE if ModelFailure.objects.exists() else TopicsStatus.SORTING
