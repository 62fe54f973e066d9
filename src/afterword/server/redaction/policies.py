"""An agent's redactors. Its policy is a column of its own row, and so costs no query."""

from afterword.core.redaction import Policy, RedactionUnavailableError, Redactor, Where
from afterword.server.agents.models import Agent
from afterword.server.web.api import ApiError
from afterword.server.web.environment import environment


def outbound(agent: Agent | str | None) -> Redactor:
    """For all that goes to a notifier, a SIEM, a report or a training export."""
    return redactor(policy_of(agent), Where.OUTBOUND)


def before_judge(agent: Agent | str) -> Redactor:
    return redactor(policy_of(agent), Where.JUDGE)


def policy_of(agent: Agent | str | None) -> Policy:
    if isinstance(agent, str):
        agent = Agent.objects.filter(pk=agent).only("redaction").first()
    return Policy(**agent.redaction) if agent else Policy()


def redactor(policy: Policy, where: Where) -> Redactor:
    return Redactor(policy.kinds(where), policy.phone_region, environment().names_model)


def ready(redact: Redactor) -> Redactor:
    """Refuses the request, in a way that senders retry, if what is chosen cannot be detected."""
    try:
        redact.check()
    except RedactionUnavailableError as error:
        raise ApiError(503, "redaction_unavailable", f"This agent's text must be redacted. {error}") from None
    return redact
