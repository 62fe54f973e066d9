from codecs import BOM_UTF8
from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Router
from pydantic import BaseModel, Field

from afterword.core import rubric
from afterword.core.errors import InputError, errors_within, parse
from afterword.core.reading import reading_of
from afterword.core.sampling import Sampling
from afterword.core.stored_reading import how_to_settle, is_edited, is_open, proposal_for
from afterword.formats.goldens.typed_yaml import load_typed_yaml
from afterword.formats.rubric import load_document
from afterword.formats.text import decode_small_file
from afterword.judge.by_code import what_the_judge_cannot_do
from afterword.server.platform.accounts.key_auth import READER, KeyAuth, key_author
from afterword.server.platform.accounts.models import Scope
from afterword.server.platform.web.api import documented_body, json_object
from afterword.server.platform.web.parameters import note_unknown_fields
from afterword.server.setup.agents.services import find_agent
from afterword.server.setup.judges import catalogue
from afterword.server.setup.rubrics.config import EvaluationConfig, Frequency
from afterword.server.setup.rubrics.models import RubricVersion
from afterword.server.setup.rubrics.versions import change_rubric, current_version

router = Router(tags=["Rubrics"])

_EXAMPLE = {
    "criteria": [{"name": "No discounts", "prompt": "The agent offered none.", "priority": "critical"}]
}


class StampedCriterion(rubric.Criterion):
    reading_stamp: str = Field(
        default="",
        exclude_if=lambda stamp: not stamp,
        description="Send it back, so that a reworded rule does not keep its old reading.",
    )


class Config(EvaluationConfig):
    criteria: list[StampedCriterion] = []  # type: ignore[assignment]
    sampling: Sampling = Sampling()  # A reply shows it even when it is off.
    agent_id: str
    version: int
    updated_ts: datetime


class ConfigReply(BaseModel):
    config: Config
    notices: list[str] = Field(description="Rules that can be read two ways, and what the judge cannot do.")

    @classmethod
    def of(cls, version: RubricVersion) -> "ConfigReply":
        about = {"agent_id": version.agent_id, "version": version.number, "updated_ts": version.created_at}
        criteria = version.config.criteria
        stamped = [c.model_dump() | {"reading_stamp": c.stamp() if c.fails_when else ""} for c in criteria]
        config = Config(**version.data | {"criteria": stamped}, **about)
        unanswerable = what_the_judge_cannot_do(catalogue.describe(config.model_name), config)
        return cls(config=config, notices=list(filter(None, [*map(_notice, criteria), unanswerable])))


def _notice(criterion: rubric.Criterion) -> str:
    subject = f"The criterion “{criterion.name}” can be read two ways."
    if is_open(criterion):
        return f"{subject} For now, each judge reads it in its own way. {how_to_settle(criterion)}"
    if criterion.fails_when and not is_edited(criterion) and proposal_for(criterion).is_ambiguous:
        return f"{subject} It is read as: {reading_of(criterion)} Set fails_when if you mean the opposite."
    return ""


class Precondition(BaseModel):
    expected_version: int | None = None


@router.get("/agents/evaluation-options", auth=KeyAuth(Scope.READ, any_agent=True))
def evaluation_options(request: HttpRequest) -> dict[str, Any]:
    """Lists the values and limits that an evaluation config allows."""
    return {
        "interaction_types": ["chat"],
        "default_interaction_types": ["chat"],
        "criterion_types": list(rubric.CriterionType),
        "criterion_priorities": list(rubric.Priority),
        "builtin_criteria": list(rubric.Builtin),
        "data_point_types": list(rubric.DataType),
        "frequencies": list(Frequency),
        "models": catalogue.names(),
        "limits": {
            **rubric.QUOTAS,
            "tag_name_max_len": rubric.MAX_NAME,
            "tag_description_max_len": rubric.MAX_DESCRIPTION,
            "checks": rubric.MAX_BY_CODE,
            "policy_max_len": rubric.MAX_POLICY,
            "words": rubric.MAX_WORDS,
            "notification_recipients": 1,
        },
    }


@router.get("/agents/{agent_id}/evaluation-config", response=ConfigReply, auth=READER)
def get_config(request: HttpRequest, agent_id: str) -> ConfigReply:
    """Returns the agent's current rubric, and its settings for evaluation."""
    return ConfigReply.of(current_version(find_agent(agent_id).id))


@router.patch(
    "/agents/{agent_id}/evaluation-config", response=ConfigReply, openapi_extra=documented_body(_EXAMPLE)
)
def change_config(request: HttpRequest, agent_id: str) -> ConfigReply:
    """Changes only the fields that are sent; a list replaces the list.

    The body is JSON, or a rubric or a template in YAML, as the browser exports it.

    In `sampling`, a null removes that part, and `sampling: null` removes all of them.

    With `expected_version`, answers 409 if someone else has saved since that version.
    """
    changes = _read_changes(request)
    if isinstance(changes.get("config"), dict):  # Also accept the shape that GET returns.
        changes |= changes.pop("config")
    note_unknown_fields(request, Config, changes, "expected_version", "notices")
    expected = parse(Precondition, changes).expected_version
    return ConfigReply.of(change_rubric(find_agent(agent_id), changes, key_author(request), expected))


def _read_changes(request: HttpRequest) -> dict[str, Any]:
    if request.body.removeprefix(BOM_UTF8).lstrip()[:1] in (b"", b"{", b"[") or b"\0" in request.body[:4]:
        return json_object(request)
    with errors_within("body"):
        text = decode_small_file(request.body, "a rubric")
        if not isinstance(changes := load_document(text, "body.yaml"), dict):
            raise InputError.at("", "should be a JSON object, or a rubric in YAML")
        if "sampling" in changes:  # A rubric's values are read as text, but these must be numbers.
            changes["sampling"] = load_typed_yaml(text, [])["sampling"]
    return changes
