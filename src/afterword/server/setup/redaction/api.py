from django.http import HttpRequest
from ninja import Field, Router, Schema

from afterword.core.redaction import Policy, Where
from afterword.server.platform.accounts.key_auth import READER
from afterword.server.platform.web.api import documented_body
from afterword.server.platform.web.parameters import read_body
from afterword.server.setup.agents.services import find_agent
from afterword.server.setup.redaction import policies
from afterword.server.setup.redaction.policies import outbound, policy_of, ready

router = Router(tags=["Redaction"])


class RedactionReply(Schema):
    redaction: Policy


class Sample(Schema):
    text: str = Field(max_length=policies.MAX_SAMPLE_LENGTH)


@router.get("/agents/{agent_id}/redaction", response=RedactionReply, auth=READER)
def get_redaction(request: HttpRequest, agent_id: str) -> RedactionReply:
    """Returns the level at which each kind of sensitive text is redacted for the agent."""
    return RedactionReply(redaction=policy_of(find_agent(agent_id)))


@router.patch(
    "/agents/{agent_id}/redaction",
    response=RedactionReply,
    openapi_extra=documented_body({"cards": "storage", "emails": "judge"}),
)
def change_redaction(request: HttpRequest, agent_id: str) -> RedactionReply:
    """Each kind is `off`, `outbound`, `judge` or `storage`. What is already stored does not change."""
    changes = read_body(request, Policy)
    return RedactionReply(redaction=policies.change_policy(find_agent(agent_id), changes))


@router.post("/agents/{agent_id}/redaction/try", response=dict[Where, str])
def try_redaction(request: HttpRequest, agent_id: str, sample: Sample) -> dict[Where, str]:
    """Returns the text as it would be stored, shown to the judge, and sent out."""
    agent = find_agent(agent_id)
    ready(outbound(agent))
    return policies.preview(policy_of(agent), sample.text)
