"""The target is the address at which an agent's goldens are replayed.

The server accepts only the kinds in `TargetSettings`. It never accepts `python`, which would run code.
"""

import asyncio
import json
from typing import Annotated, Any
from urllib.parse import urlsplit

from django.db import transaction
from django.db.models import Q
from pydantic import Field

from afterword.core.errors import InputError, Problem, parse
from afterword.replay import TargetSettings
from afterword.replay.targets.probe import Probe, probe
from afterword.replay.targets.settings import refuse_foreign_settings, tools_named_in
from afterword.server.improvement.goldens import library
from afterword.server.improvement.goldens.models import Target
from afterword.server.platform.web.secrets import UnreadableSecretError, decrypt, encrypt
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.agents.services import lock
from afterword.server.setup.agents.tools import fields_of

PROTOCOLS = {
    "openai": "OpenAI chat completions",
    "adk": "Google ADK",
    "a2a": "A2A",
    "agui": "AG-UI",
    "ces": "CX Agent Studio",
    "http": "Any HTTP endpoint",
}

MAX_TEST_SECONDS = 60

_SECRETS = {"key", "headers"}


class Settings(TargetSettings):
    timeout: Annotated[float, Field(gt=0, le=3_600)] = 120  # Seconds to wait for each answer.

    @property
    def label(self) -> str:
        """Name the target without its path and query, where some services take a key."""
        own = ", with its own instructions" if self.instructions else ""
        return f"{urlsplit(self.url).netloc or self.url} ({PROTOCOLS[self.kind]}{own})"

    def public_json(self) -> str:
        return self.model_dump_json(exclude=_SECRETS)

    def has_address_of(self, other: "Settings") -> bool:
        return (self.kind, self.url) == (other.kind, other.url)


def find_target(agent_id: str) -> Target | None:
    return Target.objects.filter(agent=agent_id).first()


def settings_of(target: Target) -> Settings:
    """Return the target's settings without its credentials."""
    return Settings.model_validate_json(target.settings)


@transaction.atomic
def save(agent: Agent, given: dict[str, Any]) -> Target:
    lock(agent)
    new, secrets = _with_kept_secrets(agent, given)
    target = Target(
        agent=agent,
        settings=new.public_json(),
        has_key=bool(secrets["key"]),
        header_names=list(secrets["headers"] or []),
        encrypted_secrets=encrypt(json.dumps(secrets)) if any(secrets.values()) else "",
    )
    target.save()
    return target


def send_test(agent: Agent, given: dict[str, Any], message: str) -> Probe:
    """Send one message with settings that need not be saved, as a run would send it."""
    new, secrets = _with_kept_secrets(agent, given)
    settings = Settings.model_validate(dict(_completed(agent, new)) | secrets)
    # A person is waiting, and so is one of the web server's threads.
    return asyncio.run(probe(settings, message, min(settings.timeout, MAX_TEST_SECONDS)))


def _with_kept_secrets(agent: Agent, given: dict[str, Any]) -> tuple[Settings, dict[str, Any]]:
    """Check new settings, and return them with their credentials.

    An omitted `key` or `headers` keeps its stored value, unless the address changes. An empty one is removed.
    """
    new = parse(Settings, given)
    refuse_foreign_settings(new.kind, dict(new))
    secrets = {
        "key": (new.key and new.key.get_secret_value()) or None,
        "headers": {name: value.get_secret_value() for name, value in new.headers.items()},
    }
    if old := find_target(agent.id):
        stored = {"key": old.has_key, "headers": bool(old.header_names)}
        kept = [name for name in stored if stored[name] and given.get(name) is None]
        if kept and not new.has_address_of(settings_of(old)):
            advice = "must be entered again, or removed, since the address changed"
            raise InputError(*(Problem(name, advice) for name in kept))
        secrets |= {name: _secrets(old)[name] for name in kept}
    return new, secrets


def remove(agent: Agent) -> None:
    Target.objects.filter(agent=agent).delete()


def label_of(agent_id: str) -> str:
    return settings_of(target).label if (target := find_target(agent_id)) else ""


def own_instructions(agent_id: str) -> str:
    """Return the instructions that tests send in place of the agent's, if the target has any."""
    return settings_of(target).instructions if (target := find_target(agent_id)) else ""


def settings_for_run(agent: Agent) -> Settings:
    """Return the settings for a new run."""
    if not (target := find_target(agent.id)):
        raise InputError.at("", "The agent has no target yet. An admin can set one")
    return _completed(agent, settings_of(target))


def _completed(agent: Agent, settings: Settings) -> Settings:
    """Give the agent's prompt to a target that takes instructions and has none.

    A bare model gets the agent's tools too. If the agent lists none, it gets those that the goldens name.
    """
    if not settings.takes_instructions:
        return settings
    version = agent.version
    tools: Any = settings.tools
    if tools is None and settings.kind == "openai":
        names_a_tool = Q(data__contains='"tool_name"') | Q(data__contains='"tool_calls"')
        suite = library.chosen(agent).filter(names_a_tool).iterator(100)
        tools = [fields_of(tool) for tool in version.tools] or tools_named_in(row.golden for row in suite)
    own = {"instructions": settings.instructions or version.prompt, "tools": tools}
    try:
        return parse(Settings, settings.model_dump(exclude=_SECRETS) | own)
    except InputError as error:
        raise error.within("The agent's settings") from None


def with_credentials(agent_id: str, started_with: str) -> Settings:
    """Add the current credentials to a run's settings, provided that the address has not changed."""
    target = find_target(agent_id)
    if not target or not settings_of(target).has_address_of(Settings.model_validate_json(started_with)):
        raise InputError.at("", "The target's address was changed or removed during the run")
    return Settings.model_validate(json.loads(started_with) | _secrets(target))


def _secrets(target: Target) -> dict[str, Any]:
    try:
        return dict(json.loads(decrypt(target.encrypted_secrets) or "{}"))
    except UnreadableSecretError as error:
        raise InputError.at("", str(error)) from None
