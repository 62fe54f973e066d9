"""An agent's Compare page. The two sides are in the query string, so a comparison can be linked to."""

from collections import Counter
from datetime import timedelta
from typing import Any, get_args

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import dateformat, timezone
from django.views.decorators.http import require_POST

from afterword.core.errors import InputError
from afterword.core.text import shorten
from afterword.server.grading.evaluations.rollups import counts
from afterword.server.improvement.comparisons import choices
from afterword.server.improvement.comparisons.choices import By
from afterword.server.improvement.comparisons.live import draft_alike
from afterword.server.improvement.goldens import runs
from afterword.server.platform.accounts.access import requires
from afterword.server.platform.accounts.models import Role
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.agents.services import find_agent
from afterword.server.setup.agents.versions import all_labels

RUNS_OFFERED = 100
_PLACES = {"a": "The first side", "b": "The second side"}


@requires(Role.VIEWER)
def compare(request: HttpRequest, agent_id: str) -> HttpResponse:
    agent, by = find_agent(agent_id), _by(request)
    options, usual = _offer(agent, by)
    sides = dict(zip(_PLACES, usual, strict=False)) | _named(request, by)
    context: dict[str, Any] = {"agent": agent, "by": by, "sides": sides}
    if by == "periods":
        context["days"] = {place: text.split("..") for place, text in sides.items()}
    else:
        context["options"] = options | {value: value for value in sides.values() if value not in options}
    status = 200
    try:
        if len(sides) == len(_PLACES):
            context["comparison"] = choices.compare(agent, by, **sides)
    except Http404 as error:
        context["problem"], status = str(error), 404
    except InputError as error:
        (problem,) = error.problems
        context["problem"], status = f"{_PLACES[problem.place]} {problem.message}.", 400
    return render(request, "comparisons/compare.html", context, status=status)


@requires(Role.EDITOR)
@require_POST
def judge_alike(request: HttpRequest, agent_id: str) -> HttpResponse:
    """Redirect to the batch's cost estimate. Nothing is judged until someone confirms it."""
    agent, by = find_agent(agent_id), _by(request)
    try:
        sides = choices.conversations_of(agent, by, _named(request, by))
    except InputError as error:
        raise Http404(str(error)) from None
    return redirect("batch", draft_alike(agent, sides).pk)


def _by(request: HttpRequest) -> By:
    ways: tuple[By, ...] = get_args(By)
    return next((by for by in ways if by == request.GET.get("by")), "versions")


def _named(request: HttpRequest, by: By) -> dict[str, str]:
    ends = ("_first", "_last") if by == "periods" else ("",)
    parts = {place: [request.GET.get(place + end, "") for end in ends] for place in _PLACES}
    return {place: "..".join(texts) for place, texts in parts.items() if any(texts)}


def _offer(agent: Agent, by: By) -> tuple[dict[str, str], list[str]]:
    """Return the options for a side, and the two that are compared by default."""
    if by == "periods":
        today, day = timezone.localdate(), timedelta(days=1)
        return {}, [f"{last - 6 * day}..{last}" for last in (today - 7 * day, today)]
    if by == "runs":
        latest = runs.of_agent(agent).order_by("-number")
        # A branch's run is compared by default only while the main agent has too few.
        main = list(latest.filter(is_main=True)[:2])
        options = {
            str(run.number): f"Run {run.number} · {'' if run.is_main else 'Branch · '}"
            + f"{shorten(run.agent_version, 30)} · "
            + dateformat.format(timezone.localtime(run.started_at), "j M, H:i")
            for run in (*latest[:RUNS_OFFERED], *main)
        }
        return options, ([str(run.number) for run in main] if len(main) > 1 else list(options)[:2])[::-1]
    graded = Counter[str]()
    for setup, tally in counts.by_setup(agent.id, kinds=[counts.RollupKind.GRADE]).items():
        graded[setup.agent_version] += tally.graded
    labels, current = all_labels(agent), agent.version
    # Prefer versions with grades. Include the current one even without any, unless it is the agent's first.
    likely = [label for label in labels if graded[label] or (label == current.label and current.number > 1)]
    options = {label: f"{shorten(label, 60)} ({graded[label]:,} graded)" for label in labels}
    return options, (likely if len(likely) > 1 else labels)[:2][::-1]
