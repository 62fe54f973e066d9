"""What the dashboard and the Chats page share: the filtered rows, and the status strip."""

from dataclasses import dataclass
from typing import Any

from django.core.exceptions import BadRequest
from django.http import HttpRequest

from afterword.core.errors import InputError
from afterword.core.evaluation import ErrorCode, Status
from afterword.server.agents.models import Agent
from afterword.server.evaluations import counts
from afterword.server.evaluations.counts import Kind
from afterword.server.evaluations.filters import Filter, page_of
from afterword.server.evaluations.models import Batch, Standing, State
from afterword.server.evaluations.views.filter_form import FilterForm
from afterword.server.worker.upkeep import activities

PAGE_SIZE = 50

_NEVER_EVALUATED = (ErrorCode.INCOGNITO, ErrorCode.SYSTEM, ErrorCode.EMPTY)


@dataclass(frozen=True)
class Reason:
    state: State
    code: ErrorCode
    number: int
    example: str  # What the judge last said, where it failed.

    @property
    def can_retry(self) -> bool:
        return self.code not in _NEVER_EVALUATED


def list_context(request: HttpRequest, has_run: bool) -> dict[str, Any]:
    form = FilterForm(request.GET)
    names = dict(Agent.objects.values_list("id", "name"))
    form.offer_choices(names)
    selection = form.selection(has_run)
    agents = [agent for agent in names if selection.agent in ("", agent)]
    try:
        page = page_of(selection.rows(), PAGE_SIZE, request.GET.get("cursor"))
    except InputError as error:
        raise BadRequest(str(error)) from None
    return {
        "form": form,
        "selection": selection,
        "page": page,
        "is_filtered": any(request.GET.get(name) for name in form.fields),
        "several_agents": len(agents) > 1,
        "only_agent": agents[0] if len(agents) == 1 else None,
        "batches": Batch.objects.filter(started_at__isnull=False, finished_at=None).defer("selection"),
        "activities": activities(),
        **_accounting(selection),
    }


def _accounting(selection: Filter) -> dict[str, Any]:
    states, reasons = dict.fromkeys(State, 0), []
    for key, number in sorted(
        counts.totals(Kind.STATE, selection.agent, selection.since, selection.until).items()
    ):
        state, _, code = key.partition(":")
        states[State(state)] += number
        if code:
            reasons.append(Reason(State(state), ErrorCode(code), number, _last_error(selection, state, code)))
    waiting_on = _last_error(selection, State.WAITING, "") if states[State.WAITING] else ""
    return {"states": states, "total": sum(states.values()), "reasons": reasons, "waiting_on": waiting_on}


def _last_error(selection: Filter, state: str, code: str) -> str:
    if code and ErrorCode(code).status is Status.SKIPPED and code != ErrorCode.NO_CREDITS:
        return ""
    rows = Filter(agent=selection.agent, state=state, reason=code).rows().select_related("latest")
    newest: Standing | None = rows.order_by("at", "pk").last()
    return (newest and newest.latest and newest.latest.result.error_message) or ""
