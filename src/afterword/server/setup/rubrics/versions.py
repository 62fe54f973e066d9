"""Reads and changes an agent's rubric. Every saved change makes a new version."""

from typing import Any

from django.db import transaction
from django.db.models import OuterRef, Subquery

from afterword.core.checks.expressions import refuse_invalid_checks
from afterword.core.errors import InputError, parse
from afterword.core.stored_reading import with_readings_of, with_settled_readings
from afterword.server.platform.events.models import Event, EventName
from afterword.server.platform.hooks import Hook
from afterword.server.platform.web.api import ConflictError
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.agents.services import lock
from afterword.server.setup.judges import catalogue
from afterword.server.setup.rubrics.config import EvaluationConfig
from afterword.server.setup.rubrics.models import RubricVersion

# Called with each version that replaces another. See `server/wiring.py`.
after_change: Hook[[RubricVersion]] = Hook()


def current_version(agent_id: str) -> RubricVersion:
    return RubricVersion.objects.filter(agent_id=agent_id).latest("number")


def current_versions(agent_id: str = "") -> list[RubricVersion]:
    """Return the current version for one agent, or for every agent in order of name."""
    agents = Agent.objects.filter(pk=agent_id) if agent_id else Agent.objects.all()
    newest = RubricVersion.objects.filter(agent=OuterRef("pk")).order_by("-number").values("pk")[:1]
    versions = RubricVersion.objects.filter(pk__in=agents.annotate(newest=Subquery(newest)).values("newest"))
    return list(versions.select_related("agent").order_by("agent__name", "agent_id"))


@transaction.atomic
def change_rubric(
    agent: Agent, changes: dict[str, Any], author: str, expected: int | None = None
) -> RubricVersion:
    """Merge `changes` into the config and save it as a new version. A list replaces the whole list.

    Raise `ConflictError` if `expected` is given and is not the current version's number.
    """
    # Validate the changes alone, or a stored key would hide a misspelled one.
    refuse_invalid_checks(parse(EvaluationConfig, changes))
    lock(agent)
    current = current_version(agent.id)
    old, new = current.config, changed_config(current.data, changes)
    if new.model_dump() == old.model_dump():
        return current
    if expected not in (None, current.number):
        raise ConflictError(f"Someone else saved version {current.number} in the meantime.")
    _record_events(agent, old, new)
    data = new.model_dump(mode="json")
    version = RubricVersion.objects.create(agent=agent, number=current.number + 1, data=data, author=author)
    after_change(version)
    return version


def changed_config(stored: dict[str, Any], changes: dict[str, Any]) -> EvaluationConfig:
    """Return the config that `change_rubric` would save in place of the `stored` one."""
    old = EvaluationConfig.model_validate(stored)
    merged = stored | {
        key: value for key, value in changes.items() if value is not None or key == "model_name"
    }
    if isinstance(sentiment := changes.get("sentiment"), dict):
        merged["sentiment"] = stored["sentiment"] | sentiment
    if "sampling" in changes:  # A new rate must not lift the budget, so parts that are left out stay.
        sent = changes["sampling"]
        merged["sampling"] = None if sent is None else stored.get("sampling", {}) | sent
    new = with_readings_of(parse(EvaluationConfig, merged).with_ids(old), old)
    if new.model_name not in (None, old.model_name, *catalogue.names()):
        allowed = ", ".join(catalogue.names())
        raise InputError.at("model_name", f"should be a judge that an admin has set up: {allowed}")
    may_guess = all(catalogue.describe(name).is_embedded for name in {old.model_name, new.model_name})
    return old if new.model_dump() == old.model_dump() else with_settled_readings(new, may_guess)


def _record_events(agent: Agent, old: EvaluationConfig, new: EvaluationConfig) -> None:
    known = {criterion.id for criterion in old.criteria}
    created = [criterion for criterion in new.criteria if criterion.id not in known]
    events = [
        Event.of(EventName.CRITERIA_CREATED, agent.id, criterion=c.id, priority=c.priority) for c in created
    ]
    if new.enabled and not old.enabled:
        events.append(Event.of(EventName.EVALUATIONS_ENABLED, agent.id))
    Event.objects.bulk_create(events)


def create_empty_rubric(agent: Agent) -> None:
    """Give a new agent its first rubric version, so that every agent has a current one."""
    RubricVersion.objects.create(agent=agent, number=1, data=EvaluationConfig().model_dump(mode="json"))
    Event.of(EventName.EVALUATIONS_ENABLED, agent.id).save()
