"""The topics API."""

from typing import Annotated

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import BaseModel, Field

from afterword.server.monitoring.topics.ranking import ranked_topics, start_of_last
from afterword.server.monitoring.topics.status import TopicsStatus, status_of
from afterword.server.platform.accounts.key_auth import READER
from afterword.server.platform.web.paging import RankedPaging
from afterword.server.setup.agents.services import find_agent

router = Router(tags=["Topics"])


class TopicsQuery(RankedPaging):
    days: Annotated[int, Field(ge=1, le=3650)] | None = Field(None, description="By default, all time.")


class TopicReply(BaseModel):
    id: str
    name: str
    count: int
    graded: int
    pass_rate: float | None = Field(description="Null if none of its conversations has a grade.")
    new: bool
    tag: str | None


class TopicsReply(BaseModel):
    topics: list[TopicReply]
    status: TopicsStatus
    next_cursor: str | None


@router.get("/agents/{agent_id}/topics", response=TopicsReply, auth=READER)
def list_topics(request: HttpRequest, agent_id: str, query: Query[TopicsQuery]) -> TopicsReply:
    """What the agent's users come for, ranked by the number of conversations times the failure rate."""
    agent = find_agent(agent_id)
    page, cursor = query.of_ranking(ranked_topics(agent.id, start_of_last(query.days)))
    topics = [
        TopicReply(
            id=str(each.topic.pk),
            name=str(each.topic),
            count=each.count,
            graded=each.pass_rate.count,
            pass_rate=each.pass_rate.value,
            new=each.is_new,
            tag=each.topic.tag if each.topic.is_tag else None,
        )
        for each in page
    ]
    return TopicsReply(topics=topics, status=status_of(agent.id), next_cursor=cursor)
