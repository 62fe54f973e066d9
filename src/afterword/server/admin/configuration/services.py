"""Compares the settings that a folder sends with those that are stored, and applies them.

The comparison has three sides: the folder, the server, and what each held when they last agreed. They last
agreed at the pull that gave the folder its `base`, or at the latest apply from that base.

A file that is as it was pulled, after an apply of other content, was either reverted or never updated. Only
an API key that has sent that other content is taken to be reverting it.
"""

from collections import Counter
from typing import Any

from django.db import transaction
from pydantic import BaseModel, ConfigDict, Field

from afterword.core.agent_settings import (
    DEFAULTS,
    TEST,
    AgentSettings,
    Details,
    Difference,
    DifferenceKind,
    PulledSettings,
    SettingsPlan,
    digest,
)
from afterword.core.checks.expressions import refuse_invalid_checks
from afterword.core.errors import InputError, errors_within, parse
from afterword.core.golden import Golden
from afterword.core.redaction import Policy, Where
from afterword.core.rubric import READING_FIELDS, Rubric
from afterword.server.admin.configuration.models import AppliedSettings
from afterword.server.improvement.goldens import library
from afterword.server.improvement.goldens.models import StoredGolden
from afterword.server.platform.web.api import ConflictError
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.agents.schemas import AgentChanges, NewAgent
from afterword.server.setup.agents.services import change_agent, create_agent, lock
from afterword.server.setup.redaction.policies import change_policy, policy_of, validated_policy
from afterword.server.setup.rubrics.config import EvaluationConfig
from afterword.server.setup.rubrics.versions import change_rubric, changed_config, current_version

_OF_THE_CONFIG = {"enabled", "model_name", "frequency"}  # The other `Details` are columns of `Agent`.
_RUBRIC = set(Rubric.model_fields) - {"policy"}


class ApplyRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    settings: AgentSettings
    base: dict[str, str] = Field(default={}, description="As it was pulled.")
    force: bool = Field(default=False, description="Overwrite what was edited on the server.")
    delete_tests: bool = Field(default=False, description="Delete the tests that were removed from `tests`.")
    confirm_redaction: bool = Field(default=False, description="Allow changes to redaction before storage.")


def pull(agent: Agent) -> PulledSettings:
    settings, applied = _settings_of(agent), _applied_to(agent.id)
    parts = settings.parts()
    # The count makes this base differ from every one that was applied from, even where an edit in the
    # browser has brought an old value back.
    base = {
        part: f"{digest(part, parts.get(part))}-{len(applied.get(part, ()))}"
        for part in sorted({*parts, *applied})
    }
    left_out = library.chosen(agent).count() - len(settings.tests or [])
    return PulledSettings(settings=settings.to_json(), base=base, tests_left_out=left_out)


def plan(agent_id: str, request: ApplyRequest, author: str | None) -> SettingsPlan:
    """Say what an apply by `author` would do, or with None, one by whoever last applied. Nothing is saved."""
    return _Comparison(agent_id, request, author).plan


def apply(agent_id: str, request: ApplyRequest, author: str) -> SettingsPlan:
    """Save every edited part, or none. Raise `ConflictError` rather than overwrite a newer edit."""
    plan(agent_id, request, author)  # Validating may load a model, so do it once before taking the lock.
    with transaction.atomic():
        if agent := Agent.objects.filter(pk=agent_id).first():
            lock(agent)
        comparison = _Comparison(agent_id, request, author)
        _refuse_without_consent(comparison.plan, request)
        # If another request has just created the agent, this raises `ConflictError`.
        agent = comparison.agent or create_agent(NewAgent(id=agent_id), author)
        edits = comparison.edits
        if "agent" in edits:
            change_agent(agent, parse(AgentChanges, edits["agent"]), author)
        if changes := _config_changes(edits):
            change_rubric(agent, changes, author)
        if "redaction" in edits:
            change_policy(agent, edits["redaction"])
        _save_tests(agent, {k.removeprefix(TEST): v for k, v in edits.items() if k.startswith(TEST)}, author)
        comparison.remember(agent, author)
    return comparison.plan


class _Comparison:
    def __init__(self, agent_id: str, request: ApplyRequest, author: str | None) -> None:
        self.request, self.author, self.applied = request, author, _applied_to(agent_id)
        self.agent = Agent.objects.filter(pk=agent_id).first()
        self.config = current_version(agent_id).config if self.agent else EvaluationConfig()
        self.stored = _settings_of(self.agent).parts() if self.agent else DEFAULTS
        self.sent = request.settings.parts()
        if request.settings.tests is not None:
            self.sent |= {
                part: None
                for part in sorted({*self.stored, *self.applied, *request.base})
                if part.startswith(TEST) and part not in self.sent
            }
        differences = list(filter(None, map(self._difference, self.sent)))
        self.edits = {each.part: each.sent for each in differences if each.kind is DifferenceKind.EDITED}
        self._validate(agent_id)
        old, new = (Policy(**parts["redaction"]) for parts in (self.stored, self.stored | self.edits))
        self.plan = SettingsPlan(
            creates_agent=not self.agent,
            differences=differences,
            redaction_to_confirm=sorted(old.kinds(Where.STORAGE) ^ new.kinds(Where.STORAGE)),
        )

    def remember(self, agent: Agent, author: str) -> None:
        """Record where the folder and the server agree, now that the edits are saved."""
        now, differing = _settings_of(agent).parts(), {each.part for each in self.plan.differences}
        is_changed = False
        for part in {*self.sent, *now}:
            agreed = last_sent, last_stored = self._last_agreed(part)
            base = self.request.base.get(part, "")
            record = self.applied.get(part, {}).get(base, [])
            authors = set(record[2:])
            if part in self.edits or (part in self.sent and part not in differing):
                agreed = digest(part, self.sent[part]), digest(part, now.get(part))
                authors = {author, *(authors if agreed[0] == last_sent else ())}
            elif digest(part, self.stored.get(part)) == last_stored:
                # Saving one part can touch another: any new version of the config settles rules' readings.
                agreed = last_sent, digest(part, now.get(part))
            is_new_author = record[:2] == list(agreed) and authors != set(record[2:])
            if agreed != (last_sent, last_stored) or is_new_author or not self.agent:
                self.applied.setdefault(part, {})[base] = [*agreed, *sorted(authors)]
                is_changed = True
        if is_changed:
            AppliedSettings.objects.update_or_create(agent=agent, defaults={"parts": self.applied})

    def _last_agreed(self, part: str) -> tuple[str, str]:
        """Return the digests of the folder's value and the server's when they last agreed."""
        base = self.request.base.get(part, "")
        pulled = base.partition("-")[0] if self.agent else ""  # Otherwise it is from another server.
        sent, stored, *authors = self.applied.get(part, {}).get(base, [pulled, pulled])
        is_as_pulled = part in self.sent and digest(part, self.sent[part]) == pulled
        return (pulled, pulled) if is_as_pulled and self.author not in (None, *authors) else (sent, stored)

    def _difference(self, part: str) -> Difference | None:
        stored, sent = self.stored.get(part), self.sent[part]
        last_sent, last_stored = self._last_agreed(part)
        stored_digest, sent_digest = digest(part, stored), digest(part, sent)
        if part == "rubric" and sent_digest != stored_digest:  # Fill in its ids and readings.
            with errors_within("rubric"):
                refuse_invalid_checks(parse(Rubric, sent))
                changed = changed_config(self.config.model_dump(mode="json"), _config_changes({part: sent}))
            sent = changed.model_dump(mode="json", include=_RUBRIC)
        if digest(part, sent) == stored_digest:
            return None
        if sent is None and not last_sent:  # The folder never had this test, so not even `force` deletes it.
            kind = DifferenceKind.NEWER
        elif sent is None and not self.request.delete_tests:
            kind = DifferenceKind.REMOVED
        elif stored_digest == last_stored or self.request.force:
            kind = DifferenceKind.EDITED
        else:
            kind = DifferenceKind.NEWER if sent_digest == last_sent else DifferenceKind.CONFLICT
        return Difference(part=part, kind=kind, stored=stored, sent=sent)

    def _validate(self, agent_id: str) -> None:
        with errors_within("agent"):
            if not self.agent:
                parse(NewAgent, {"id": agent_id})
            if "agent" in self.edits:
                parse(AgentChanges, self.edits["agent"])
                changes = _config_changes({"agent": self.edits["agent"]})
                changed_config(self.config.model_dump(mode="json"), changes)
        if "redaction" in self.edits:
            with errors_within("redaction"):
                validated_policy(self.agent or Agent(), self.edits["redaction"])
        self._validate_tests(agent_id)

    def _validate_tests(self, agent_id: str) -> None:
        stored = dict(StoredGolden.objects.filter(agent=agent_id).values_list("evaluation_id", "name"))
        edited = {k.removeprefix(TEST): test for k, test in self.edits.items() if k.startswith(TEST)}
        names = Counter((stored | {k: test and test["display_name"] for k, test in edited.items()}).values())
        for key, test in edited.items():
            if not test:
                continue
            place = f"tests, “{test['display_name']}”"
            # Such a test is erased with its conversation, and a copy in git would bring it back.
            if "recording" in test or (key in stored and TEST + key not in self.stored):
                advice = "so it belongs on the server alone; remove it from the file"
                raise InputError.at(place, f"was made from a conversation, {advice}")
            if names[test["display_name"]] > 1:
                raise InputError.at(place, "has the name of another test on the server, but not its id")


def _settings_of(agent: Agent) -> AgentSettings:
    config = current_version(agent.id).config
    about = {
        name: getattr(config if name in _OF_THE_CONFIG else agent, name) for name in Details.model_fields
    }
    # Tests that hold a conversation's text are left out, because erasure cannot reach git.
    tests = [test for row in library.chosen(agent).filter(source=None) if not (test := row.golden).recording]
    return AgentSettings(
        agent=Details(**about),
        rubric=Rubric(**config.model_dump(include=_RUBRIC)),
        policy=config.policy,
        sampling=config.sampling,
        redaction=policy_of(agent),
        tests=sorted(tests, key=lambda test: (test.display_name.casefold(), test.evaluation_id)),
    )


def _applied_to(agent_id: str) -> dict[str, dict[str, list[str]]]:
    row = AppliedSettings.objects.filter(agent=agent_id).first()
    return row.parts if row else {}


def _config_changes(parts: dict[str, Any]) -> dict[str, Any]:
    """Turn parts into changes to the config. Empty values are spelt out, or the old ones would stay."""
    changes: dict[str, Any] = {part: parts[part] for part in ("policy", "sampling") if part in parts}
    if "agent" in parts:
        changes |= {name: parts["agent"][name] for name in _OF_THE_CONFIG}
    if rubric := parts.get("rubric"):
        criteria = [dict.fromkeys(READING_FIELDS, "") | criterion for criterion in rubric["criteria"]]
        changes |= {"exempt_errors": []} | rubric | {"criteria": criteria}
    return changes


def _refuse_without_consent(plan: SettingsPlan, request: ApplyRequest) -> None:
    if plan.creates_agent and request.base and not request.force:
        raise ConflictError("Nothing was changed, because this agent is gone. Send force to create it.")
    if conflicts := plan.of_kind(DifferenceKind.CONFLICT):
        parts = ", ".join(conflict.part for conflict in conflicts)
        raise ConflictError(f"Nothing was changed, because these were edited on the server too: {parts}.")
    if plan.redaction_to_confirm and not request.confirm_redaction:
        raise InputError.at("redaction", "changes what is redacted before storage; send confirm_redaction")


def _save_tests(agent: Agent, tests: dict[str, Any], author: str) -> None:
    """Save tests by their ids, and delete those that are None."""
    rows = {row.evaluation_id: row for row in library.chosen(agent).only("evaluation_id", "revision")}
    if removed := [rows[key].pk for key, test in tests.items() if test is None]:
        library.delete(agent, library.chosen(agent).filter(pk__in=removed))
    entries = [(library.Entry.of(parse(Golden, test)), rows.get(key)) for key, test in tests.items() if test]
    library.write(agent, entries, author)
