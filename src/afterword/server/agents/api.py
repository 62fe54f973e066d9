from django.http import HttpRequest
from ninja import Router, Status

from afterword.server.accounts.key_auth import KeyAuth, key_of
from afterword.server.accounts.models import Scope
from afterword.server.agents import services
from afterword.server.agents.models import Agent
from afterword.server.agents.schemas import AgentChanges, AgentList, AgentOut, AgentReply, NewAgent

router = Router(tags=["Agents"])


@router.post("/agents", response={201: AgentReply})
def create_agent(request: HttpRequest, agent: NewAgent) -> Status[AgentReply]:
    """Evaluation starts switched on, with an empty rubric."""
    return Status(201, AgentReply(agent=AgentOut.of(services.create_agent(agent))))


@router.get("/agents", response=AgentList, auth=KeyAuth(Scope.READ, any_agent=True))
def list_agents(request: HttpRequest) -> AgentList:
    only = key_of(request).agent_id
    agents = Agent.objects.filter(pk=only) if only else Agent.objects.all()
    return AgentList(agents=[AgentOut.of(agent) for agent in agents])


@router.get("/agents/{agent_id}", response=AgentReply, auth=KeyAuth(Scope.READ))
def get_agent(request: HttpRequest, agent_id: str) -> AgentReply:
    return AgentReply(agent=AgentOut.of(services.find_agent(agent_id)))


@router.patch("/agents/{agent_id}", response=AgentReply)
def change_agent(request: HttpRequest, agent_id: str, changes: AgentChanges) -> AgentReply:
    """A change to `instructions`, `tools` or `version` makes a new agent version."""
    agent = services.find_agent(agent_id)
    services.change_agent(agent, changes)
    return AgentReply(agent=AgentOut.of(agent))
