from collections import Counter

from django.http import HttpRequest
from ninja import Router

from afterword.core.agent_settings import TEST, DifferenceKind, PulledSettings, SettingsPlan
from afterword.core.errors import parse
from afterword.server.admin.configuration import services
from afterword.server.admin.configuration.services import ApplyRequest
from afterword.server.platform.accounts.key_auth import READER, key_author, key_of
from afterword.server.platform.accounts.models import Scope
from afterword.server.platform.audit.log import note
from afterword.server.platform.web.api import documented_body
from afterword.server.platform.web.forms import mark_unchanged
from afterword.server.platform.web.parameters import read_body
from afterword.server.setup.agents.services import find_agent

router = Router(tags=["Settings in git"])

_BODY = documented_body({"settings": {"sampling": {"rate": 0.5}}, "base": {"sampling": "-0"}})


@router.get("/agents/{agent_id}/settings", response=PulledSettings, auth=READER)
def pull_settings(request: HttpRequest, agent_id: str) -> PulledSettings:
    """Returns the agent's details, rubric, policy, sampling, redaction and tests, without secrets."""
    return services.pull(find_agent(agent_id))


@router.post("/agents/{agent_id}/settings/diff", response=SettingsPlan, auth=READER, openapi_extra=_BODY)
def diff_settings(request: HttpRequest, agent_id: str) -> SettingsPlan:
    """Says what a PUT of the same body would do, and saves nothing."""
    can_apply = key_of(request).scope == Scope.ADMIN
    return services.plan(agent_id, _read(request), key_author(request) if can_apply else None)


@router.put("/agents/{agent_id}/settings", response=SettingsPlan, openapi_extra=_BODY)
def apply_settings(request: HttpRequest, agent_id: str) -> SettingsPlan:
    """Saves all the edited settings or none, and creates the agent if there is none.

    Answers 409 if one of them was also edited on the server since `base` was pulled.
    """
    if key_of(request).agent_id:  # A key for one agent may not create it.
        find_agent(agent_id)
    plan = services.apply(agent_id, _read(request), key_author(request))
    edited = plan.of_kind(DifferenceKind.EDITED)
    if not (edited or plan.creates_agent):
        mark_unchanged(request)
    tests = Counter(
        "added" if each.stored is None else "deleted" if each.sent is None else "changed"
        for each in edited
        if each.part.startswith(TEST)
    )
    if tests:
        note(request, tests=", ".join(f"{number:,} {verb}" for verb, number in sorted(tests.items())))
    return plan


def _read(request: HttpRequest) -> ApplyRequest:
    return parse(ApplyRequest, read_body(request, ApplyRequest))
