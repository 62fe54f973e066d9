from dataclasses import asdict, replace
from itertools import pairwise
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from afterword.core.checks.expressions import refuse_invalid_checks
from afterword.core.errors import InputError, parse
from afterword.core.policy import Policy
from afterword.core.rubric import MAX_BY_CODE, MAX_EXEMPTIONS, MAX_POLICY, QUOTAS, Rubric
from afterword.core.stored_reading import with_readings_of
from afterword.formats.rubric import MAX_RUBRIC_BYTES, read_rubric, write_rubric
from afterword.judge.by_code import POLICY_NEEDS_A_HOSTED_JUDGE, what_the_judge_cannot_do
from afterword.server.platform.accounts.access import person, requires
from afterword.server.platform.accounts.models import Role
from afterword.server.platform.web.attachments import attachment_headers
from afterword.server.platform.web.edits import Edit
from afterword.server.platform.web.forms import mark_unchanged, number, render_form, unix_lines
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.agents.services import find_agent
from afterword.server.setup.judges import catalogue
from afterword.server.setup.rubrics import wording
from afterword.server.setup.rubrics.check_form import BLANKS, read_blanks
from afterword.server.setup.rubrics.diff import changes_between
from afterword.server.setup.rubrics.editor import place_problems, read_form
from afterword.server.setup.rubrics.models import RubricVersion
from afterword.server.setup.rubrics.readings import flipped_reading, shown_reading
from afterword.server.setup.rubrics.rows import count_by_code, settings_of, tables_of
from afterword.server.setup.rubrics.sources import outdated_sources
from afterword.server.setup.rubrics.suggestions import open_suggestions
from afterword.server.setup.rubrics.versions import change_rubric, current_version, current_versions

# The templates that later apps show in the editor, by their place in it. `server/wiring.py` fills this.
EDITOR_PARTS: dict[str, str] = {}


@requires(Role.VIEWER)
def agents(request: HttpRequest) -> HttpResponse:
    context = {"versions": current_versions(), "default_judge": catalogue.default_name()}
    return render(request, "rubrics/agents.html", context)


@requires(Role.VIEWER, to_change=Role.EDITOR)
def rubric(request: HttpRequest, agent_id: str) -> HttpResponse:
    agent, current = find_agent(agent_id), current_version(agent_id)
    if request.method != "POST":
        return editor_page(request, agent, current.data, current)

    base = get_object_or_404(agent.rubric_versions, number=number(request.POST, "base"))
    draft = read_form(request.POST)
    for accepted in agent.suggested_tags.filter(pk=number(request.POST, "accept")):
        draft["tags"].append({"name": accepted.name, "description": accepted.description})
    edit = Edit(request.POST, lambda: _guarded(current_version(agent.id)), agent)
    try:
        is_saved = edit.save(lambda: change_rubric(agent, draft, str(person(request))))
    except InputError as error:
        problems = place_problems(draft, error.problems)
        return editor_page(request, agent, draft, base, 400, edit=edit, refused=True, problems=problems)
    latest = current_version(agent.id)
    if not is_saved:
        theirs = changes_between(base.config, latest.config)
        return editor_page(request, agent, draft, latest, 409, edit=edit, theirs=theirs)
    if latest == current:
        mark_unchanged(request)
    messages.success(
        request, "Nothing changed." if latest == current else f"Saved as version {latest.number}."
    )
    return redirect("rubric", agent.id)


def editor_page(
    request: HttpRequest,
    agent: Agent,
    draft: dict[str, Any],
    base: RubricVersion,
    status: int = 200,
    **more: Any,
) -> HttpResponse:
    policy = Policy((draft.get("policy", base.config.policy) or agent.version.prompt)[:MAX_POLICY])
    tables = tables_of(
        draft, outdated_sources(agent, (c.get("source", "") for c in draft["criteria"]), policy)
    )
    by_code = count_by_code(tables)
    names = [*catalogue.names(), base.config.model_name, draft["model_name"]]
    context = {
        "agent": agent,
        "draft": draft,
        "tables": tables,
        "settings": settings_of(draft, base.config.policy),
        "used": {"by_code": by_code, "criteria": len(draft["criteria"]) - by_code},
        "base": base,
        "edit": Edit.showing(_guarded(base)),
        "unsaved": draft is not base.data,
        "quotas": QUOTAS | {"by_code": MAX_BY_CODE, "exempt_errors": MAX_EXEMPTIONS},
        "parts": EDITOR_PARTS,
        "wording": wording,
        "suggestions": open_suggestions(agent.id, base.config),
        "default_judge": catalogue.describe(None),
        "is_embedded": catalogue.describe(base.config.model_name).is_embedded,
        "judges": {name: catalogue.describe(name) for name in filter(None, names)},
        "beyond_the_judge": _beyond_the_judge(draft),
        "policy_needs_a_hosted_judge": POLICY_NEEDS_A_HOSTED_JUDGE,
    }
    return render_form(request, "rubrics/editor.html", context | more, status=status)


def _guarded(version: RubricVersion) -> dict[str, Any]:
    """Guard the policy by itself, since a save that leaves it alone replaces nobody's edit of it.

    Sampling has a page of its own, and the editor never changes it.
    """
    rubric = version.data | {"policy": "", "sampling": None}
    return {"rubric": rubric, "policy": version.data.get("policy", "")}


def _beyond_the_judge(draft: dict[str, Any]) -> str:
    try:
        return what_the_judge_cannot_do(catalogue.describe(draft["model_name"]), parse(Rubric, draft))
    except InputError:
        return ""  # The page shows the draft's own problems.


@requires(Role.EDITOR)
@require_POST
def preview_check(request: HttpRequest) -> HttpResponse:
    """Give the editor the words and the expression of a check that is being typed. Nothing is stored."""
    blanks = {name: unix_lines(request.POST.get(name, "")) for name in BLANKS}
    if not (typed := read_blanks(blanks)).problem:
        check = {"tool": blanks["tool"] or None, "require": typed.require}
        try:
            refuse_invalid_checks(parse(Rubric, {"criteria": [{"name": "Unnamed", "check": check}]}))
        except InputError as error:
            typed = replace(typed, problem=f"The expression {error.problems[0].message}.")
    return JsonResponse(asdict(typed))


@requires(Role.EDITOR)
@require_POST
def preview_reading(request: HttpRequest) -> HttpResponse:
    """Give the editor the reading of a rule that is being typed, or the opposite one. Nothing is stored."""
    row = {name: unix_lines(value) for name, value in request.POST.dict().items()}
    return JsonResponse(asdict(flipped_reading(row) if "flip" in row else shown_reading(row, "guess" in row)))


@requires(Role.EDITOR)
@require_POST
def import_rubric(request: HttpRequest, agent_id: str) -> HttpResponse:
    """Fills the editor from a file, to be looked over and saved."""
    agent, current, upload = find_agent(agent_id), current_version(agent_id), request.FILES.get("file")
    try:
        if not upload:
            raise InputError.at("", "Choose a YAML or JSON file.")
        imported = read_rubric(upload.read(MAX_RUBRIC_BYTES + 1), upload.name or "").with_ids(current.config)
    except InputError as error:
        return editor_page(request, agent, current.data, current, 400, refused=True, problems=error.problems)
    from_file = with_readings_of(imported, current.config).model_dump(mode="json")
    draft = current.data | {"exempt_errors": []} | from_file
    if "policy" in imported.model_fields_set:  # A file that says nothing of a policy does not remove it.
        draft["policy"] = imported.policy
    return editor_page(request, agent, draft, current, imported=upload.name)


@requires(Role.VIEWER)
def export_rubric(request: HttpRequest, agent_id: str) -> HttpResponse:
    text = write_rubric(current_version(find_agent(agent_id).id).config)
    return HttpResponse(
        text, "application/yaml; charset=utf-8", headers=attachment_headers(f"{agent_id}.rubric.yaml")
    )


@requires(Role.EDITOR)
@require_POST
def dismiss_suggestion(request: HttpRequest, agent_id: str, suggestion_id: int) -> HttpResponse:
    find_agent(agent_id).suggested_tags.filter(pk=suggestion_id).update(dismissed=True)
    return HttpResponse()


@requires(Role.VIEWER, to_change=Role.EDITOR)
def history(request: HttpRequest, agent_id: str) -> HttpResponse:
    agent = find_agent(agent_id)
    versions = agent.rubric_versions.order_by("-number")
    if request.method == "POST":
        old = get_object_or_404(versions, number=number(request.POST, "restore"))
        draft = old.config.model_dump(mode="json") | {"policy": old.config.policy}
        return editor_page(request, agent, draft, current_version(agent_id), imported=f"version {old.number}")
    page = Paginator(versions, 20).get_page(request.GET.get("page"))
    with_predecessor = list(versions[page.start_index() - 1 : page.end_index() + 1])
    entries = [(new, changes_between(old.config, new.config)) for new, old in pairwise(with_predecessor)]
    return render(request, "rubrics/history.html", {"agent": agent, "page": page, "entries": entries})
