from itertools import count

from django.db import transaction
from django.dispatch import Signal
from django.http import Http404
from django.utils.text import slugify

from afterword.core.errors import InputError
from afterword.server.accounts.models import ApiKey
from afterword.server.agents.models import Agent
from afterword.server.agents.schemas import RESERVED_IDS, AgentChanges, NewAgent
from afterword.server.events.models import Event, EventName
from afterword.server.web.api import ApiError

agent_created = Signal()


def find_agent(agent_id: str) -> Agent:
    if not (agent := Agent.objects.filter(pk=agent_id).first()):
        raise Http404(f"There is no agent with the id {agent_id!r}.")
    return agent


def lock(agent: Agent) -> None:
    """Makes other writers of this agent's rows wait for the end of the transaction."""
    if not Agent.objects.select_for_update(no_key=True).filter(pk=agent.pk).exists():
        raise Http404(f"The agent {agent.pk!r} was deleted.")


@transaction.atomic
def create_agent(new: NewAgent) -> Agent:
    if not (name := new.name or new.id):
        raise InputError.at("name", "is required")
    about = {"name": name, "description": new.description or "", "owner_email": new.owner_email or ""}
    agent, created = Agent.objects.get_or_create(id=new.id or _free_id(name), defaults=about)
    if not created:
        raise ApiError(409, "conflict", f"An agent with the id {agent.id!r} already exists.")
    agent.versions.create(
        number=1, label=new.version or "v1", instructions=new.instructions or "", tools=new.tools or []
    )
    agent_created.send(None, agent=agent)
    return agent


@transaction.atomic
def change_agent(agent: Agent, changes: AgentChanges) -> None:
    lock(agent)
    about = changes.model_dump(include={"name", "description", "owner_email"}, exclude_none=True)
    Agent.objects.filter(pk=agent.pk).update(**about)
    agent.refresh_from_db()

    old = agent.version
    instructions = old.instructions if changes.instructions is None else changes.instructions
    tools = old.tools if changes.tools is None else changes.tools
    if (instructions, tools, changes.version or old.label) == (old.instructions, old.tools, old.label):
        return
    number = old.number + 1
    taken = set(agent.versions.values_list("label", flat=True))
    label = changes.version or next(f"v{n}" for n in count(number) if f"v{n}" not in taken)
    agent.versions.create(number=number, label=label, instructions=instructions, tools=tools)
    if Event.objects.filter(name=EventName.RUN_COMPLETED, agent_id=agent.id, at__gte=old.created_at).exists():
        Event.of(EventName.AGENT_CHANGED, agent.id, version=number).save()


@transaction.atomic
def delete_agent(agent: Agent) -> None:
    # Or its keys would open a later agent with the same id.
    ApiKey.objects.filter(agent_id=agent.id).delete()
    agent.delete()


def _free_id(name: str) -> str:
    stem = slugify(name)[:80] or "agent"
    candidates = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
    return next(c for c in candidates if c not in RESERVED_IDS and not Agent.objects.filter(pk=c).exists())
