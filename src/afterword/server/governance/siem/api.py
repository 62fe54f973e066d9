from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Router, Status
from pydantic import BaseModel, ConfigDict, Field

from afterword.core.errors import InputError, Problem
from afterword.core.grade import Grade
from afterword.notifiers.notice import DeliveryError
from afterword.server.governance.siem import services
from afterword.server.governance.siem.forms import FORMS, SETTINGS
from afterword.server.governance.siem.models import Destination, DestinationKind
from afterword.server.governance.siem.status import progress_of
from afterword.server.platform.accounts.key_auth import key_author
from afterword.server.platform.web.api import ApiError

router = Router(tags=["SIEM"])


class DestinationChanges(BaseModel):
    """Fields that are left out keep their values."""

    # Refuse unknown fields: a misspelt `agents` would send events of every agent.
    model_config = ConfigDict(extra="forbid")

    name: str | None = None
    address: str | None = None
    token: str | None = None
    remove_token: bool | None = None
    ca_certificate: str | None = None
    agents: list[str] | None = Field(None, description="Their ids. An empty list means all.")
    grades: list[Grade] | None = None
    include_audit: bool | None = None
    include_text: bool | None = None
    paused: bool | None = None


class NewDestination(DestinationChanges):
    kind: DestinationKind


class DestinationOut(BaseModel):
    id: int
    kind: DestinationKind
    name: str
    address: str
    ca_certificate: str
    agents: list[str]
    grades: list[Grade]
    include_audit: bool
    include_text: bool
    paused: bool
    state: str = Field(description="up_to_date, sending, failing or paused")
    backlog: int
    lag_seconds: int
    dropped: int = Field(description="Events dropped at the backlog's limit, until a week after the outage.")
    sent: int
    last_sent_at: datetime | None
    last_error: str
    last_error_at: datetime | None

    @classmethod
    def of(cls, destination: Destination) -> "DestinationOut":
        now = progress_of(destination)
        dropped = sum(gap.dropped for gap in destination.gaps.all())
        return cls(
            **vars(destination),
            state=now.state,
            backlog=now.backlog,
            lag_seconds=now.lag_seconds,
            dropped=dropped,
        )


class DestinationReply(BaseModel):
    destination: DestinationOut


class DestinationList(BaseModel):
    destinations: list[DestinationOut]


@router.get("/siem/destinations", response=DestinationList)
def list_destinations(request: HttpRequest) -> DestinationList:
    """Lists the SIEM destinations, each with its `state`, `backlog`, `lag_seconds` and `last_error`."""
    return DestinationList(destinations=[DestinationOut.of(found) for found in Destination.objects.all()])


@router.post("/siem/destinations", response={201: DestinationReply})
def add_destination(request: HttpRequest, body: NewDestination) -> Status[DestinationReply]:
    """Adds a destination, which gets the events from now on."""
    added = services.add(body.kind, _checked(Destination(kind=body.kind, name=body.kind.label), body))
    return Status(201, DestinationReply(destination=DestinationOut.of(added)))


@router.get("/siem/destinations/{destination_id}", response=DestinationReply)
def get_destination(request: HttpRequest, destination_id: int) -> DestinationReply:
    """Returns a SIEM destination, with its backlog and its last error."""
    return DestinationReply(destination=DestinationOut.of(services.find(destination_id)))


@router.patch("/siem/destinations/{destination_id}", response=DestinationReply)
def change_destination(
    request: HttpRequest, destination_id: int, body: DestinationChanges
) -> DestinationReply:
    """Changes a SIEM destination. With a new `address`, send its `token` again, or `remove_token`."""
    changed = services.change(destination_id, _checked(services.find(destination_id), body))
    return DestinationReply(destination=DestinationOut.of(changed))


@router.delete("/siem/destinations/{destination_id}", response={204: None})
def remove_destination(request: HttpRequest, destination_id: int) -> Status[None]:
    """Removes a destination, and drops its waiting events."""
    services.remove(destination_id)
    return Status(204, None)


@router.post("/siem/destinations/{destination_id}/test", response={204: None})
def test_destination(request: HttpRequest, destination_id: int) -> Status[None]:
    """Sends one event now. 502 says why it did not arrive."""
    try:
        services.send_test(services.find(destination_id), key_author(request))
    except DeliveryError as error:
        raise ApiError(502, "not_delivered", str(error)) from None
    return Status(204, None)


def _checked(destination: Destination, body: DestinationChanges) -> dict[str, Any]:
    pausing = body.model_dump(include={"paused"}, exclude_none=True)
    given = body.model_dump(mode="json", exclude={"kind", "paused"}, exclude_none=True)
    if pausing and destination.pk and not given:
        return pausing  # Skip validation, so that it can be paused even if its folder is gone.
    form = FORMS[destination.kind](
        {name: getattr(destination, name) for name in SETTINGS} | given, destination
    )
    problems = [Problem(name, " ".join(map(str, errors))) for name, errors in form.errors.items()]
    unused = (name for name, value in given.items() if value and name not in form.fields)
    problems += [Problem(name, f"does not apply to the kind {destination.kind}") for name in unused]
    if problems:
        raise InputError(*problems)
    return form.changes() | pausing
