"""Describes changes to settings for the audit log, by comparing their rows before and after a request."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from django.apps import apps
from django.utils.text import Truncator

from afterword.core.grade import Grade
from afterword.core.redaction import Policy
from afterword.core.text import storable
from afterword.server.platform.audit.wording import REDACTION_WORDS, change_in_words
from afterword.server.platform.web.forms import is_id
from afterword.server.platform.web.secrets import UnreadableSecretError, decrypt
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.redaction.policies import policy_of
from afterword.server.setup.rubrics.models import RubricVersion

MAX_VALUE = 200

Rows = dict[Any, dict[str, Any]]

# The pages' words for fields whose own names would not be understood, for empty values, and for codes.
_NAMES = {
    "agent_id": "agent",
    "ca_certificate": "CA certificate",
    "chosen_address": "address in links",
    "data.always": "conversations that are always judged",
    "data.budget": "daily budget",
    "data.rate": "share judged",
    "data.enabled": "evaluation on",
    "data.model_name": "judge",
    "days": "days to keep conversations",
    "every": "schedule",
    "include_audit": "sends the audit log",
    "include_text": "sends conversation text",
    "is_default": "default judge",
    "keep_tested": "keeps those that tests were made from",
    "label": "name",
    "monthly_limit": "monthly limit in credits",
    "passwords_off": "passwords switched off",
    "phone_region": "country of local phone numbers",
    "repeat": "times to run each test",
    "settings.every": "every",
    "settings.rules": "pass rules",
    "tag": "is a tag",
    "settings.tag": "tag",
    "shows": "what the agent reveals",
    "url": "address",
    "write_back": "writes grades back",
}
_UNSET = {
    "agents": "all",
    "data.model_name": "the default",
    "days": "unlimited",
    "monthly_limit": "unlimited",
    "assignee": "nobody",
    "data.budget": "unlimited",
}
_CODES: dict[str, str] = {grade.value: grade.label for grade in Grade}


@dataclass(frozen=True)
class Watched:
    """A model whose changes are described in the entries of `routes`."""

    model: str
    routes: Collection[str]
    label: str = ""  # The field that identifies a row to the reader.
    shown: Sequence[str] = ()  # Fields whose values are logged. `data.key` reaches into JSON.
    named: Sequence[str] = ()  # Fields logged without their values: secrets, addresses, long texts.
    noun: str = ""
    versioned: bool = False  # If true, only the agent's newest row is compared.
    has_defaults: bool = False  # If true, the model's defaults are in force until its row is first saved.
    # Reads a JSON field as the product does, with defaults for the keys that it lacks.
    read_as: Mapping[str, Callable[[Any], Any]] = field(default_factory=dict)

    argument: str = ""  # If set, only the row whose id is this argument of the route is compared.

    def rows(self, agent_id: str, arguments: Mapping[str, Any]) -> Rows:
        model = apps.get_model(self.model)
        rows = model._default_manager.order_by("pk")
        owner = "id" if self.model == "agents.Agent" else "agent_id"
        own = {owner: agent_id} if agent_id and hasattr(model, owner) else {}
        rows = rows.filter(**own)
        if self.argument:
            rows = rows.filter(pk=key) if is_id(key := str(arguments[self.argument])) else rows.none()
        if self.has_defaults:
            return {agent_id: self._values(rows.last() or model(**own), owner)}
        if self.versioned:
            newest = rows.last() if agent_id else None
            return {agent_id: self._values(newest, owner)} if newest else {}
        return {row.pk: self._values(row, owner) for row in rows}

    def changes(self, before: Rows, after: Rows) -> Iterator[tuple[str, str]]:
        """Yield the agent's id and a description for each row that differs."""
        for key in before | after:
            old, new = before.get(key), after.get(key)
            if old == new:
                continue
            if old and new:
                what = "; ".join(self._differences(old, new))
            else:
                values = new or old or {}
                given = [
                    f"{_name(f)} {_text(values[f], f)}" for f in self.shown if values[f] not in ("", None)
                ]
                what = ("added" if new else "removed") + (f" ({', '.join(given)})" if given else "")
            row = new or old or {}
            noun = self.noun or str(apps.get_model(self.model)._meta.verbose_name).capitalize()
            label = f" {_text(row[self.label])}" if self.label else ""
            yield row["agent"], f"{noun}{label}: {what or 'changed'}"

    @property
    def paths(self) -> list[str]:
        return list(dict.fromkeys(filter(None, [self.label, *self.shown, *self.named])))

    def _values(self, row: Any, owner: str) -> dict[str, Any]:
        read = {name: read(row) for name, read in self.read_as.items()}
        values = {"agent": getattr(row, owner, "") or ""}
        for path in self.paths:
            name, _, key = path.partition(".")
            value = read[name] if name in read else _value(row, name)
            values[path] = value.get(key) if key else value
        return values

    def _differences(self, old: dict[str, Any], new: dict[str, Any]) -> Iterator[str]:
        for path in self.paths:
            before, after = old[path], new[path]
            if before == after:
                continue
            if path not in self.named:
                yield change_in_words(_name(path), _text(before, path), _text(after, path))
            elif isinstance(before, dict) and isinstance(after, dict):
                changed = (f"{path}.{key}" for key in before | after if before.get(key) != after.get(key))
                yield from (f"{_name(each)} changed" for each in changed if each not in self.shown)
            else:
                yield f"{_name(path)} changed"


def _value(row: Any, name: str) -> Any:
    if name.startswith("encrypted_"):  # The same secret is encrypted differently each time that it is saved.
        with suppress(UnreadableSecretError):
            return decrypt(getattr(row, name))
    display = getattr(row, f"get_{name}_display", None)
    return display() if display else getattr(row, name)


def _name(path: str) -> str:
    name = path.rpartition(".")[2].removeprefix("encrypted_")
    is_redaction = path.startswith("redaction.") and name in REDACTION_WORDS
    return (
        REDACTION_WORDS[name]
        if is_redaction
        else _NAMES.get(path) or _NAMES.get(name, name.replace("_", " "))
    )


def _text(value: Any, path: str = "") -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value in ("", None, [], {}):
        return _UNSET.get(path, "none")
    if isinstance(value, dict):
        value = [f"{_name(key)} {_text(each)}" for key, each in sorted(value.items())]
    if isinstance(value, list):
        value = ", ".join(map(_text, value))
    return Truncator(storable(_CODES.get(str(value), str(value)))).chars(MAX_VALUE)


def _rubric(version: RubricVersion) -> dict[str, Any]:
    sampling = version.config.sampling
    return version.config.model_dump(mode="json", exclude={"sampling"}) | {
        "rate": f"{100 * sampling.rate:g}%",
        "budget": None if sampling.daily_budget_usd is None else f"${sampling.daily_budget_usd:,.2f}",
        "always": sampling.always,
    }


def _redaction(agent: Agent) -> dict[str, str]:
    return {name: REDACTION_WORDS.get(value) or str(value) for name, value in policy_of(agent)}


_PEOPLE = {"account", "join_link", "change_person"}
_AGENTS = {"new_agent", "agent_details", "delete_agent", "api:create_agent", "api:change_agent"}
_AGENTS |= {"api:apply_settings"}
_INSTRUCTIONS = {"agent_instructions", "agent_version", "act_on_proposal"}
_INSTRUCTIONS |= {"api:change_agent", "api:restore_version", "api:accept_proposal"}
_RUBRIC = {"rubric", "api:change_config", "import_template", "api:import_template"}
_RUBRIC |= {
    "policy:edit",
    "policy:proposals",
    "policy:settle",
    "policy:remaining",
    "use_embedded_judge",
    "keep_watching",
    "api:apply_settings",
    "sampling",
}
_TARGET = {"test_target", "api:set_golden_target", "api:remove_golden_target"}
_SCHEDULE = {"test_schedule", "api:set_golden_schedule", "api:remove_golden_schedule"}
_SCORERS = {"new_scorer", "scorer", "scorers", "api:save_scorer", "api:delete_scorer"}
_SIEM = {"add_siem_destination", "siem_destination", "pause_siem_destination", "remove_siem_destination"}
_SIEM |= {"api:add_destination", "api:change_destination", "api:remove_destination"}

WATCHED = [
    Watched(
        "siem.Destination",
        _SIEM,
        "name",
        ["kind", "address", "agents", "grades", "include_audit", "include_text", "paused"],
        ["encrypted_url", "encrypted_token", "ca_certificate"],
        noun="SIEM destination",
    ),
    Watched(
        "mappings.SavedMapping",
        {"new_mapping", "mapping", "delete_mapping", "api:save_mapping"},
        "name",
        [],
        ["definition"],
        "JSON mapping",
    ),
    Watched(
        "sources.StoredSource",
        {"add_source", "source", "pause_source", "remove_source"},
        "name",
        ["kind", "write_back", "paused"],
        ["settings", "encrypted_secrets"],
        noun="Source",
    ),
    Watched("accounts.User", _PEOPLE, "email", ["role", "name"], ["password"], noun="Person"),
    Watched("accounts.Link", {"people", "withdraw_invitation"}, "email", ["role"], noun="Invitation for"),
    Watched(
        "accounts.ApiKey",
        {"keys", "snippet_key", "revoke_key"},
        "name",
        ["scope", "agent_id"],
        noun="API key",
    ),
    Watched(
        "sso.Provider",
        {"sign_on"},
        "name",
        ["issuer", "client_id", "domains", "role", "passwords_off"],
        ["encrypted_secret"],
        noun="Single sign-on",
    ),
    Watched("gallery.Catalogue", {"catalogues", "change_catalogue"}, "name", ["source"]),
    Watched("gallery.SharedTemplate", {"publish_template"}, "key", ["data.version"], noun="Template"),
    Watched("web.Site", {"alerts"}, named=["chosen_address"], noun="Alerts", has_defaults=True),
    Watched("usage.Budget", {"usage"}, shown=["monthly_limit"], has_defaults=True),
    Watched(
        "judges.JudgeConfig",
        {"judges", "change_judge"},
        "name",
        ["is_default"],
        ["url", "encrypted_key"],
        noun="Judge",
    ),
    Watched("judges.Rechecker", {"change_judge"}, "name", noun="Judge that rechecks"),
    Watched(
        "alerts.Channel",
        {"save_channel"},
        "channel_type",
        named=["settings", "encrypted_secrets"],
        noun="Alerts by",
    ),
    Watched(
        "agents.Agent",
        {"save_redaction", "api:change_redaction", "api:apply_settings"},
        shown=[f"redaction.{name}" for name in Policy.model_fields],
        noun="Redaction",
        read_as={"redaction": _redaction},
    ),
    Watched("agents.Agent", _AGENTS, "name", ["owner_email"], ["description"]),
    Watched(
        "agents.AgentVersion",
        _INSTRUCTIONS,
        shown=["label"],
        named=["instructions", "skills", "tools"],
        versioned=True,
    ),
    Watched(
        "rubrics.RubricVersion",
        _RUBRIC,
        shown=["number", "data.enabled", "data.model_name", "data.frequency", "data.rate", "data.budget"],
        named=["data"],
        read_as={"data": _rubric},
        versioned=True,
    ),
    Watched(
        "analytics.Subscription",
        {"save_subscription", "api:change_subscription"},
        shown=["drift_alerts", "weekly_digest"],
        noun="Notifications",
        has_defaults=True,
    ),
    Watched(
        "goldens.Target",
        _TARGET,
        named=["settings", "encrypted_secrets"],
        noun="Test target",
        read_as={"settings": lambda target: json.loads(target.settings)},
    ),
    Watched(
        "goldens.Schedule",
        _SCHEDULE,
        shown=[f"settings.{name}" for name in ("every", "at", "time_zone", "tag", "group", "repeat")],
        named=["settings.rules"],
        noun="Test schedule",
    ),
    Watched(
        "reflections.ReflectionSchedule",
        {"agent_reflections", "api:set_reflection_schedule"},
        shown=["every"],
        noun="Reflections",
        has_defaults=True,
    ),
    Watched(
        "retention.Policy",
        {"privacy", "api:set_retention"},
        shown=["days", "keep_tested"],
        noun="Retention",
        has_defaults=True,
    ),
    Watched("issues.Issue", {"issue", "api:change_issue"}, shown=["state", "assignee"], argument="issue_id"),
    Watched(
        "issues.Trackers",
        {"trackers"},
        shown=["github_repository", "jira_project", "jira_issue_type"],
        named=["jira_site"],
        noun="Tickets",
        has_defaults=True,
    ),
    Watched(
        "topics.Topic",
        {"tag_topic"},
        shown=["tag"],
        read_as={"tag": lambda topic: bool(topic.tag)},  # Its name comes from conversations.
        argument="topic_id",
    ),
    Watched("scorers.Scorer", _SCORERS, "name", named=["dimensions"]),
]
