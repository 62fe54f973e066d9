from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from afterword.core.errors import InputError, errors_within, parse
from afterword.core.rubric import MAX_BY_CODE, QUOTAS, Criterion, Priority, Rubric
from afterword.formats.text import MAX_SMALL_FILE_BYTES, load_json
from afterword.judge.by_code import what_the_judge_cannot_do
from afterword.server.grading.evaluations.models import ConversationSummary
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.rollups.counts import RollupKind
from afterword.server.grading.trials import plans
from afterword.server.grading.trials.report import progress
from afterword.server.grading.trials.runner import NoCreditsError
from afterword.server.grading.trials.views import show_in_form
from afterword.server.improvement.policy import changes
from afterword.server.improvement.policy.catching_up import Backlog
from afterword.server.improvement.policy.coverage import Coverage
from afterword.server.improvement.policy.figures import clauses_quoted, marked_policy, period_shown
from afterword.server.improvement.policy.linked_tests import linked_tests
from afterword.server.improvement.policy.proposals import new_checks, proposals_for
from afterword.server.monitoring.analytics.periods import Granularity
from afterword.server.platform.accounts.access import person, requires
from afterword.server.platform.accounts.models import Role
from afterword.server.platform.web.edits import Edit
from afterword.server.platform.web.forms import mark_unchanged, numbers, refuse, render_form, unix_lines
from afterword.server.platform.web.live import render_live
from afterword.server.setup.agents.services import find_agent
from afterword.server.setup.rubrics.versions import current_version
from afterword.server.setup.usage import credits

STEPS = {Granularity.DAY: "30 days", Granularity.WEEK: "13 weeks", Granularity.MONTH: "12 months"}
TRIED_ON = 20  # Conversations, for a trial of rules.
MAX_QUOTED = 50
MAX_SEARCHED = 5_000  # Violations of `follows_policy`, for those that quote one clause.


@requires(Role.VIEWER)
def page(request: HttpRequest, agent_id: str) -> HttpResponse:
    coverage, step = Coverage.of(find_agent(agent_id)), _step(request)
    backlog, checks = Backlog.of(coverage), new_checks(coverage)
    context = {
        "agent": coverage.agent,
        "coverage": coverage,
        "checked": len(coverage.clauses) - len(coverage.unchecked),
        "marked": marked_policy(coverage, step),
        "linked": linked_tests(coverage),
        "step": step,
        "steps": STEPS,
        "backlog": backlog,
        "dollars": backlog.ids and credits.dollars_for(backlog.cost.credits),
        "settled": not backlog.under_way,
        "judge_problem": what_the_judge_cannot_do(coverage.judge, coverage.config),
        "cannot_follow": what_the_judge_cannot_do(coverage.judge, Rubric(criteria=[changes.FOLLOWS_POLICY])),
        "flagged": [
            (each, checks.get(key), Edit.showing(_stored(coverage, key)))
            for key, each in coverage.outdated.items()
        ],
        "edit": Edit.showing({"policy": coverage.config.policy}),
    }
    return render_live(request, "policy/page.html", "policy/marked.html", context)


@requires(Role.EDITOR)
def edit_policy(request: HttpRequest, agent_id: str) -> HttpResponse:
    agent, is_post = find_agent(agent_id), request.method == "POST"
    before = current_version(agent.id)
    edit = Edit(request.POST, lambda: {"policy": current_version(agent.id).config.policy}, agent)
    text, problem = unix_lines(request.POST.get("policy", "")) if is_post else edit.stored["policy"], ""
    if is_post:
        try:
            if "use_instructions" in request.POST:
                text = ""
            elif upload := request.FILES.get("file"):
                with errors_within(upload.name or "The file"):
                    text = changes.read_policy(upload.read(MAX_SMALL_FILE_BYTES + 1))
            if edit.save(lambda: changes.save_policy(agent, text, str(person(request)))):
                if current_version(agent.id) == before:
                    mark_unchanged(request)
                coverage = Coverage.of(agent)
                is_new = coverage.clauses and not coverage.criteria
                return redirect("policy:proposals" if is_new else "policy:page", agent.id)
        except InputError as error:
            problem = in_words(error)
    context = {"agent": agent, "text": text, "edit": edit, "problem": problem}
    return render_form(request, "policy/edit.html", context, 400 if problem else 409 if is_post else 200)


@requires(Role.EDITOR)
def review_proposals(request: HttpRequest, agent_id: str) -> HttpResponse:
    agent, problem, chosen = find_agent(agent_id), "", None
    if request.method == "POST":
        try:
            chosen = _chosen(request)
            added = changes.accept(agent, chosen, str(person(request)))
        except InputError as error:
            problem = in_words(error)
        else:
            if added:
                messages.success(request, f"Added {added} criteri{pluralize(added, 'on,a')} to the rubric.")
            else:
                mark_unchanged(request)
                messages.success(request, "The rubric already has what you chose.")
            _catch_up_if_free(Coverage.of(agent))
            return redirect("policy:proposals" if "only" in request.POST else "policy:page", agent.id)
    if not (coverage := Coverage.of(agent)).clauses:
        return redirect("policy:page", agent.id)
    proposals, for_judge = proposals_for(coverage), len(coverage.config.for_judge().criteria)
    context = {
        "agent": agent,
        "judge": coverage.judge,
        "proposals": proposals,
        "is_asking": proposals.trial and progress(proposals.trial)[0] == "running",
        "room_for_checks": MAX_BY_CODE - (len(coverage.config.criteria) - for_judge),
        "room_for_rules": QUOTAS["criteria"] - for_judge,
        "tried_on": TRIED_ON,
        "problem": problem,
        # After a refusal, the form shows what was chosen.
        "ticked": None if chosen is None else {criterion.name for criterion in chosen},
        "critical": {c.name for c in chosen or [] if c.priority is Priority.CRITICAL},
    }
    return render_form(request, "policy/proposals.html", context, 400 if problem else 200)


@requires(Role.EDITOR)
@require_POST
def ask_judge(request: HttpRequest, agent_id: str) -> HttpResponse:
    """Plan a trial in which the agent's judge makes proposals, and show its cost."""
    coverage = Coverage.of(find_agent(agent_id))
    with _refusing(request):
        return redirect("trial", agent_id, plans.draft_rubric(coverage.agent, coverage.policy.text).pk)
    return redirect("policy:page", agent_id)


@requires(Role.EDITOR)
@require_POST
def try_rules(request: HttpRequest, agent_id: str) -> HttpResponse:
    """Plan a trial of the ticked rules, and show it inside the page of proposals."""
    coverage = Coverage.of(find_agent(agent_id))
    try:
        if not (rules := [criterion for criterion in _chosen(request) if criterion.is_rule]):
            raise InputError.at("", "Tick the rules to try first")
        return show_in_form(
            request, plans.try_criteria(coverage.agent, changes.with_added(coverage, rules), TRIED_ON)
        )
    except InputError as error:
        return render_form(request, "web/outcome.html", {"problem": in_words(error), "success": ""})


@requires(Role.EDITOR)
@require_POST
def settle(request: HttpRequest, agent_id: str) -> HttpResponse:
    """Confirm or remove a criterion whose clause has changed."""
    agent, key, author = find_agent(agent_id), request.POST.get("criterion", ""), str(person(request))
    edit = Edit(request.POST, lambda: _stored(Coverage.of(agent), key), agent)

    def write() -> None:
        if "remove" in request.POST:
            changes.remove(agent, key, author)
        else:
            clause, require = request.POST.get("clause", ""), request.POST.get("require", "")
            changes.confirm(agent, key, clause, require, author)

    with _refusing(request):
        if not edit.save(write):
            return edit.refusal(request)
        messages.success(request, f"Saved as version {current_version(agent.id).number} of the rubric.")
    return redirect("policy:page", agent.id)


@requires(Role.EDITOR)
@require_POST
def switch_remaining(request: HttpRequest, agent_id: str) -> HttpResponse:
    """Add or remove `follows_policy`."""
    coverage, author = Coverage.of(find_agent(agent_id)), str(person(request))
    with _refusing(request):
        if "on" in request.POST and not coverage.follows_policy:
            changes.accept(coverage.agent, [changes.FOLLOWS_POLICY], author)
        elif "off" in request.POST and coverage.follows_policy:
            changes.remove(coverage.agent, coverage.follows_policy.id, author)
        else:
            mark_unchanged(request)
    return redirect("policy:page", agent_id)


@requires(Role.EDITOR)
@require_POST
def evaluate(request: HttpRequest, agent_id: str) -> HttpResponse:
    if not (backlog := Backlog.of(Coverage.of(find_agent(agent_id)))).ids:
        mark_unchanged(request)
    try:
        backlog.start()
    except NoCreditsError as error:
        refuse(request, f"{error} An admin can raise the limit under Usage & Limits.")
    return redirect("policy:page", agent_id)


@requires(Role.VIEWER)
def quoted(request: HttpRequest, agent_id: str) -> HttpResponse:
    """List the violations of `follows_policy` for which the judge quoted one clause."""
    coverage, key = Coverage.of(find_agent(agent_id)), request.GET.get("clause", "")
    clause, follows = next((c for c in coverage.clauses if c.key == key), None), coverage.follows_policy
    if not (clause and follows):
        refuse(request, "That clause has changed, or the remaining clauses are no longer judged.")
        return redirect("policy:page", agent_id)
    period = period_shown(agent_id, _step(request))
    selection = Filter(agent=agent_id, criterion=follows.id, since=period.since, until=period.until)
    latest = selection.rows().order_by("-at").values_list("pk", f"counted__{RollupKind.PASSAGE}")
    passages = {pk: found[0] for pk, found in latest[:MAX_SEARCHED] if found}
    own = {text for text in set(passages.values()) if key in clauses_quoted(coverage.policy, text)}
    ids = [pk for pk, passage in passages.items() if passage in own]
    rows = ConversationSummary.objects.filter(pk__in=ids[:MAX_QUOTED]).select_related(
        "conversation", "current"
    )
    violations = [
        (row, result)
        for row in rows.order_by("-at")
        for result in (row.result.failed() if row.result else [])
        if result.id == follows.id
    ]
    context = {
        "agent": coverage.agent,
        "clause": clause,
        "violations": violations,
        "all_url": selection.url(),
    }
    return render(request, "policy/quoted.html", context | {"has_more": len(ids) > MAX_QUOTED})


def _step(request: HttpRequest) -> Granularity:
    return next((step for step in STEPS if step == request.GET.get("step")), Granularity.DAY)


def _stored(coverage: Coverage, criterion_id: str) -> dict[str, Any]:
    found = [c.model_dump(mode="json") for c in coverage.config.criteria if c.id == criterion_id]
    return {"The criterion": found}


def _chosen(request: HttpRequest) -> list[Criterion]:
    """Read the ticked proposals, or the one whose own button was pressed.

    The form carries each whole, so what is saved is what the person saw, whatever has arrived since.
    """
    chosen = []
    for number in dict.fromkeys(numbers(request.POST, "only") or numbers(request.POST, "use")):
        proposed = parse(Criterion, load_json(request.POST.get(f"criterion.{number}", "null")))
        priority = request.POST.get(f"priority.{number}", proposed.priority)
        chosen.append(parse(Criterion, proposed.model_dump() | {"id": "", "priority": priority}))
    if not chosen:
        raise InputError.at("", "Tick at least one proposal first")
    return chosen


def _catch_up_if_free(coverage: Coverage) -> None:
    if coverage.judge.is_none and not what_the_judge_cannot_do(coverage.judge, coverage.config):
        Backlog.of(coverage).start()


@contextmanager
def _refusing(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        refuse(request, in_words(error))


def in_words(error: InputError) -> str:
    return " ".join(f"{problem.place} {problem.message}.".strip() for problem in error.problems)
