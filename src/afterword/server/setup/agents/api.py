from django.http import HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response
from ninja import Router, Status

from afterword.server.platform.accounts.key_auth import READER, KeyAuth, key_author, key_of
from afterword.server.platform.accounts.models import Scope
from afterword.server.setup.agents import services, versions
from afterword.server.setup.agents.diff import changes_between
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.agents.schemas import (
    AgentChanges,
    AgentList,
    AgentOut,
    AgentReply,
    Instructions,
    NewAgent,
    VersionList,
    VersionReply,
    VersionSummary,
)

router = Router(tags=["Agents"])


@router.post("/agents", response={201: AgentReply})
def create_agent(request: HttpRequest, agent: NewAgent) -> Status[AgentReply]:
    """Evaluation starts switched on, with an empty rubric."""
    return Status(201, AgentReply(agent=AgentOut.of(services.create_agent(agent, key_author(request)))))


@router.get("/agents", response=AgentList, auth=KeyAuth(Scope.READ, any_agent=True))
def list_agents(request: HttpRequest) -> AgentList:
    """Lists the agents. A key that is limited to one agent gets only that one."""
    only = key_of(request).agent_id
    agents = Agent.objects.filter(pk=only) if only else Agent.objects.all()
    return AgentList(agents=[AgentOut.of(agent) for agent in agents])


@router.get("/agents/{agent_id}", response=AgentReply, auth=READER)
def get_agent(request: HttpRequest, agent_id: str) -> AgentReply:
    """Returns one agent, by its id."""
    return AgentReply(agent=AgentOut.of(services.find_agent(agent_id)))


@router.patch("/agents/{agent_id}", response=AgentReply)
def change_agent(request: HttpRequest, agent_id: str, changes: AgentChanges) -> AgentReply:
    """A change to `instructions`, `skills`, `tools` or `version` makes a new agent version."""
    agent = services.find_agent(agent_id)
    services.change_agent(agent, changes, key_author(request))
    return AgentReply(agent=AgentOut.of(agent))


@router.get(
    "/agents/{agent_id}/instructions",
    response={200: Instructions, 304: None},
    auth=KeyAuth(Scope.READ, also=Scope.INGEST),
)
def get_instructions(
    request: HttpRequest, response: HttpResponse, agent_id: str
) -> Instructions | HttpResponse:
    """Returns the current version, for the agent to use. Answers 304 if `If-None-Match` has its `ETag`."""
    version = services.find_agent(agent_id).versions.defer(*versions.CONTENT).latest("number")
    # Include the time, because a new agent can reuse a deleted agent's id and version numbers.
    response["ETag"] = f'"{version.number}-{version.created_at.timestamp()}"'
    response["Cache-Control"] = "private, no-cache"
    conditional = get_conditional_response(request, etag=response["ETag"], response=response)
    if conditional and conditional is not response:
        return conditional
    version.refresh_from_db(fields=versions.CONTENT)
    return Instructions.of(version)


@router.get("/agents/{agent_id}/versions", response=VersionList, auth=READER)
def list_versions(request: HttpRequest, agent_id: str) -> VersionList:
    """Lists the agent's versions, newest first."""
    rows = services.find_agent(agent_id).versions.defer(*versions.CONTENT).order_by("-number")
    return VersionList(versions=[VersionSummary.of(row) for row in rows])


@router.get("/agents/{agent_id}/versions/{int:number}", response=VersionReply, auth=READER)
def get_version(request: HttpRequest, agent_id: str, number: int, since: int | None = None) -> VersionReply:
    """Returns a version and its changes since the previous one, or since the version numbered `since`."""
    agent = services.find_agent(agent_id)
    version = versions.find_version(agent, number)
    return VersionReply(
        version=VersionSummary.of(version),
        content=Instructions.of(version),
        changes=changes_between(versions.baseline_for(version, since), version),
    )


@router.post("/agents/{agent_id}/versions/{int:number}/restore", response=AgentReply)
def restore_version(request: HttpRequest, agent_id: str, number: int) -> AgentReply:
    """Makes this version current again, under its original name."""
    agent = services.find_agent(agent_id)
    services.restore_version(versions.find_version(agent, number), key_author(request))
    return AgentReply(agent=AgentOut.of(agent))
