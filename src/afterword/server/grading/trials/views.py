from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from afterword.core.errors import InputError
from afterword.core.stored_reading import as_authored
from afterword.server.grading.trials import plans, runner
from afterword.server.grading.trials.models import Trial, TrialKind
from afterword.server.grading.trials.report import progress, report_of
from afterword.server.platform.accounts.access import requires
from afterword.server.platform.accounts.models import Role
from afterword.server.platform.tasks.heartbeat import activities
from afterword.server.platform.web.api import ConflictError
from afterword.server.platform.web.forms import mark_unchanged, number, render_form
from afterword.server.setup.agents.services import find_agent
from afterword.server.setup.judges import catalogue
from afterword.server.setup.rubrics.editor import place_problems, read_form
from afterword.server.setup.rubrics.versions import current_version
from afterword.server.setup.usage import credits


@requires(Role.EDITOR)
@require_POST
def try_criteria(request: HttpRequest, agent_id: str) -> HttpResponse:
    """Plan a trial and show it inside the rubric editor, which keeps its unsaved edits."""
    draft = read_form(request.POST)
    count = min(number(request.POST, "recent") or 1, plans.MAX_CONVERSATIONS)
    try:
        planned = plans.try_criteria(find_agent(agent_id), draft["criteria"], count)
    except InputError as error:
        problems = [text.strip() for text in place_problems(draft, error.problems)]
        for place, row in enumerate(draft["criteria"], 1):
            problems += [f"Criterion {place}: {text}" for text in row.get("problems", [])]
        return render_form(request, "web/outcome.html", {"problem": " ".join(problems), "success": ""})
    return show_in_form(request, planned)


def show_in_form(request: HttpRequest, planned: Trial) -> HttpResponse:
    """Show a plan inside the form that it was made from, or start it if its cost was agreed to.

    Start sends the whole form again, since people go on editing it. If the form no longer gives the plan
    whose cost was shown, the new cost is shown instead.
    """
    shown = planned.agent.trials.filter(pk=number(request.POST, "start")).first()
    is_agreed = False
    if shown and _what_is_asked(shown) == _what_is_asked(planned):
        planned.delete()
        planned, is_agreed = shown, True
    if is_agreed or not planned.judges:  # Without a judge there is no cost to agree to.
        _start(request, planned)
    return show_trial(request, planned, is_in_form=True, was_replanned=bool(shown) and not is_agreed)


def _what_is_asked(trial: Trial) -> tuple[object, ...]:
    # The editor fills in a rule's proposed reading a moment after it is typed, which changes nothing.
    return trial.base_id, list(map(as_authored, trial.rubric.criteria)), trial.judges, trial.steps.count()


def _start(request: HttpRequest, planned: Trial) -> None:
    try:
        runner.start(planned)
    except (runner.NoCreditsError, ConflictError):  # The page itself shows why.
        mark_unchanged(request)


@requires(Role.VIEWER, to_change=Role.EDITOR)
def compare_judges(request: HttpRequest, agent_id: str) -> HttpResponse:
    agent, version, problem = find_agent(agent_id), current_version(agent_id), None
    own = catalogue.describe(version.config.model_name).name
    chosen = request.POST.getlist("judge") or [own, *(name for name in catalogue.models() if name != own)]
    if request.method == "POST":
        try:
            planned = plans.compare_judges(agent, chosen, plans.MAX_CONVERSATIONS)
        except InputError as error:
            problem = _sentence(error)
        else:
            return redirect("trial", agent.id, planned.pk)
    context = {
        "agent": agent,
        "names": catalogue.models(),
        "chosen": chosen[:2],
        "labelled": len(plans.labelled(version, plans.MAX_CONVERSATIONS)),
        "earlier": _earlier_trials(agent.id, TrialKind.JUDGES),
        "problem": problem,
    }
    return render(request, "trials/compare.html", context, status=400 if problem else 200)


@requires(Role.VIEWER, to_change=Role.EDITOR)
def trial(request: HttpRequest, agent_id: str, trial_id: int) -> HttpResponse:
    found = get_object_or_404(find_agent(agent_id).trials, pk=trial_id, question=None)
    if request.method == "POST" and "stop" in request.GET:
        runner.stop(found)
    elif request.method == "POST":
        _start(request, found)
    elif request.GET.get("seen") == _page_version(found):
        return HttpResponse(status=204)
    return show_trial(request, found)


def show_trial(request: HttpRequest, shown: Trial, **flags: bool) -> HttpResponse:
    left = credits.remaining()
    context = {
        **flags,
        "is_outdated": not shown.started_at and plans.is_outdated(shown),
        "agent": shown.agent,
        "trial": shown,
        "stamp": _page_version(shown),
        "report": report_of(shown),
        "dollars": credits.dollars_for(shown.likely_credits),
        "left": left,
        "is_short": left is not None and shown.needed_credits > left,
        "activities": activities(),
    }
    return render(
        request, "trials/live.html" if "HX-Request" in request.headers else "trials/trial.html", context
    )


def _page_version(shown: Trial) -> str:
    """Return a value that changes whenever the page would, so that a poll can skip rendering."""
    return ":".join(map(str, [*progress(shown), *activities()]))


def _earlier_trials(agent_id: str, kind: TrialKind) -> list[Trial]:
    return list(
        Trial.objects.filter(agent_id=agent_id, kind=kind).exclude(started_at=None).order_by("-pk")[:10]
    )


def _sentence(error: InputError) -> str:
    return " ".join(f"The {p.place} {p.message}." if p.place else f"{p.message}." for p in error.problems)
