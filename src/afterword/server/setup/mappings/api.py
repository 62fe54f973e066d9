from typing import Any

from django.db import transaction
from django.http import HttpRequest
from ninja import P, PathEx, Router
from pydantic import BaseModel

from afterword.core.errors import parse
from afterword.formats.conversations.json_mapping.mapping import JsonMapping
from afterword.server.platform.web.api import documented_body
from afterword.server.platform.web.parameters import read_body
from afterword.server.setup.agents.services import find_agent, lock
from afterword.server.setup.mappings.models import SavedMapping

router = Router(tags=["JSON mappings"])


class MappingReply(BaseModel):
    name: str
    mapping: dict[str, Any]


@router.put("/agents/{agent_id}/mappings/{name}", response=MappingReply, openapi_extra=documented_body({}))
def save_mapping(request: HttpRequest, agent_id: str, name: PathEx[str, P(max_length=100)]) -> MappingReply:
    """The body is a mapping as the browser downloads it. It replaces the newest one of this name, if any."""
    agent, mapping = find_agent(agent_id), parse(JsonMapping, read_body(request, JsonMapping))
    with transaction.atomic():
        lock(agent)
        row = agent.json_mappings.filter(name=name).first() or SavedMapping(agent=agent, name=name)
        row.definition = mapping.model_dump(mode="json", exclude_defaults=True)
        row.save()
    return MappingReply(name=name, mapping=row.definition)
