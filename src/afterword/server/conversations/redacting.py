"""What is taken out of an agent's conversations before they are stored."""

from dataclasses import replace

from afterword.core.redaction import Redactor, Where
from afterword.core.words import finder_of_listed
from afterword.server.agents.models import Agent
from afterword.server.redaction.policies import policy_of, ready, redactor
from afterword.server.rubrics.versions import current_version


def before_storage(agent: Agent) -> Redactor:
    """A prohibited word stays where the agent said it, or its criterion would pass."""
    if not (redact := redactor(policy_of(agent), Where.STORAGE)):
        return redact
    return ready(replace(redact, spared=finder_of_listed(current_version(agent.id).config)))
