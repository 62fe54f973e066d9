"""The API for retention and erasure. A user's id goes in the body, never in the URL, which proxies log."""

from datetime import datetime
from typing import Annotated, Literal

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, StreamingHttpResponse
from ninja import Router, Status
from pydantic import BaseModel, ConfigDict, Field

from afterword.core.conversation import Identifier
from afterword.server.governance.retention import erasures, periods, user_data
from afterword.server.governance.retention.models import Erasure, Policy
from afterword.server.governance.retention.periods import Loss
from afterword.server.ingest.conversations.scrub import is_pending as is_scrub_pending
from afterword.server.monitoring.exports.download import download
from afterword.server.platform.accounts.key_auth import READER, KeyAuth, key_author, key_of
from afterword.server.platform.accounts.models import Scope
from afterword.server.platform.audit.log import note
from afterword.server.platform.web.forms import mark_unchanged
from afterword.server.setup.agents.services import find_agent

router = Router(tags=["Retention and erasure"])

MAX_LISTED = 100


class Period(BaseModel):
    model_config = ConfigDict(extra="forbid", from_attributes=True)

    days: Annotated[int, Field(ge=1, le=periods.MAX_DAYS, strict=True)] | None
    keep_tested: bool = Field(default=False, description="Spares those that goldens were made from.")


class NewPeriod(Period):
    dry_run: bool = False


class PeriodReply(BaseModel):
    retention: Period
    expired: Loss

    @classmethod
    def of(cls, policy: Policy) -> "PeriodReply":
        return cls(retention=Period.model_validate(policy), expired=Loss.of(periods.expired(policy)))


class EndUser(BaseModel):
    model_config = ConfigDict(extra="forbid")

    user_id: Identifier


class UserErasure(EndUser):
    dry_run: bool = False


class ErasureOut(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: int
    kind: Literal["user", "retention", "agent"]
    agent_id: str = Field(description="Empty for all agents.")
    status: Literal["erasing", "scrubbing", "completed"]
    conversations: int = Field(description="Erased so far.")
    requested_at: datetime
    completed_at: datetime | None


class ErasureReply(BaseModel):
    erasure: ErasureOut


class UserErasureReply(BaseModel):
    found: Loss
    erasure: ErasureOut | None = Field(description="Null for a dry run.")


class ErasureList(BaseModel):
    erasures: list[ErasureOut]
    scrubbing: bool = Field(description="SQLite's files may still hold something that was erased.")


@router.get("/agents/{agent_id}/retention", response=PeriodReply, auth=READER)
def get_retention(request: HttpRequest, agent_id: str) -> PeriodReply:
    """Returns the agent's retention period, which is how long its conversations are kept."""
    return PeriodReply.of(periods.policy_of(find_agent(agent_id).id))


@router.put("/agents/{agent_id}/retention", response=PeriodReply)
def set_retention(request: HttpRequest, agent_id: str, new: NewPeriod) -> PeriodReply:
    """Sets the period and starts to erase what has `expired`, unless `dry_run`. Null `days` keeps all."""
    policy = Policy(agent=find_agent(agent_id), days=new.days, keep_tested=new.keep_tested)
    reply = PeriodReply.of(policy)
    if new.dry_run:
        mark_unchanged(request)
    else:
        erasures.set_policy(policy, key_author(request))
    return reply


@router.post("/agents/{agent_id}/user-data/erase", response={200: UserErasureReply, 202: UserErasureReply})
def erase_user(request: HttpRequest, agent_id: str, user: UserErasure) -> Status[UserErasureReply]:
    """Erases the user's conversations with this agent, and all that quotes them."""
    return _erase(request, find_agent(agent_id).id, user)


@router.post("/user-data/erase", response={200: UserErasureReply, 202: UserErasureReply})
def erase_user_everywhere(request: HttpRequest, user: UserErasure) -> Status[UserErasureReply]:
    """Erases the user's conversations with every agent, and all that quotes them."""
    return _erase(request, "", user)


@router.post("/agents/{agent_id}/user-data/export")
def export_user(request: HttpRequest, agent_id: str, user: EndUser) -> StreamingHttpResponse:
    """Streams JSON Lines: each of the user's conversations, with all that is stored about it."""
    return _export(request, find_agent(agent_id).id, user)


@router.post("/user-data/export")
def export_user_everywhere(request: HttpRequest, user: EndUser) -> StreamingHttpResponse:
    """Streams JSON Lines: the user's conversations with every agent, with all that is stored about each."""
    return _export(request, "", user)


@router.get("/erasures", response=ErasureList, auth=KeyAuth(Scope.READ, any_agent=True))
def list_erasures(request: HttpRequest) -> ErasureList:
    """Lists the latest 100 erasures. A key that is limited to one agent sees only that agent's."""
    rows = _visible(request).order_by("-pk")[:MAX_LISTED]
    return ErasureList(erasures=list(map(ErasureOut.model_validate, rows)), scrubbing=is_scrub_pending())


@router.get("/erasures/{int:erasure_id}", response=ErasureReply, auth=KeyAuth(Scope.READ, any_agent=True))
def get_erasure(request: HttpRequest, erasure_id: int) -> ErasureReply:
    """Returns an erasure's progress. Its `status` is `erasing`, `scrubbing` or `completed`."""
    if not (row := _visible(request).filter(pk=erasure_id).first()):
        raise Http404(f"There is no erasure {erasure_id}.")
    return ErasureReply(erasure=ErasureOut.model_validate(row))


def _erase(request: HttpRequest, agent_id: str, user: UserErasure) -> Status[UserErasureReply]:
    found = Loss.of(user_data.conversations_of(agent_id, user.user_id))
    if user.dry_run:
        mark_unchanged(request)
        return Status(200, UserErasureReply(found=found, erasure=None))
    erasure = erasures.erase_user(agent_id, user.user_id, key_author(request))
    note(request, user_id=user.user_id, conversations=found.conversations)
    return Status(202, UserErasureReply(found=found, erasure=ErasureOut.model_validate(erasure)))


def _export(request: HttpRequest, agent_id: str, user: EndUser) -> StreamingHttpResponse:
    response = download("user-data", "jsonl", user_data.export(agent_id, user.user_id))
    note(request, user_id=user.user_id, contents=user_data.describe_export(agent_id, user.user_id))
    return response


def _visible(request: HttpRequest) -> QuerySet[Erasure]:
    return erasures.of_agent(only) if (only := key_of(request).agent_id) else Erasure.objects.all()
