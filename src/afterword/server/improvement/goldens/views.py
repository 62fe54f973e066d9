"""The pages of golden tests."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db.models import Case, Max, Q, QuerySet, When
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.views.decorators.http import require_POST

from afterword.core.errors import InputError, parse
from afterword.core.golden.imported import GoldenFileNote
from afterword.core.golden.result import GoldenOutcome, Replay
from afterword.formats.goldens import MAX_GOLDEN_FILE_BYTES, read_goldens
from afterword.formats.goldens.report import calls_seem_hidden
from afterword.server.improvement.goldens import files, library, runs, schedules, targets
from afterword.server.improvement.goldens.editor import BLANK_ROWS, GoldenForm
from afterword.server.improvement.goldens.forms import RULES, ScheduleForm, StartForm, TargetForm
from afterword.server.improvement.goldens.library import Entry
from afterword.server.improvement.goldens.models import (
    PENDING,
    GoldenRun,
    LabelKind,
    Schedule,
    State,
    StoredGolden,
    Target,
    Upload,
)
from afterword.server.improvement.goldens.runs import MARKS, summarise
from afterword.server.improvement.goldens.suite import summarise_suites
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.monitoring.alerts.delivery import channels_in_use
from afterword.server.platform.accounts.access import person, requires
from afterword.server.platform.accounts.models import Role
from afterword.server.platform.audit.log import note
from afterword.server.platform.tasks.heartbeat import activities
from afterword.server.platform.web.api import ConflictError
from afterword.server.platform.web.edits import Edit
from afterword.server.platform.web.forms import mark_unchanged, number, numbers, posted, refuse, render_form
from afterword.server.platform.web.live import render_live
from afterword.server.platform.web.paging import page_of
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.agents.services import find_agent
from afterword.server.setup.usage import credits

# The list of test cases, with its uploads and exports.


@requires(Role.VIEWER)
def list_agents(request: HttpRequest) -> HttpResponse:
    suites = summarise_suites(StoredGolden.objects.all())
    last_runs = dict(GoldenRun.objects.filter(is_main=True).values_list("agent").annotate(Max("started_at")))
    rows = [(agent, suites.get(agent.pk), last_runs.get(agent.pk)) for agent in Agent.objects.all()]
    return render(request, "goldens/agents.html", {"rows": rows})


@requires(Role.VIEWER)
def list_cases(request: HttpRequest, agent_id: str) -> HttpResponse:
    agent = find_agent(agent_id)
    rows = _filtered(request, agent)
    context = {
        "agent": agent,
        "page": page_of(request, rows.defer("data").prefetch_related("labels")),
        "has_any": library.chosen(agent).exists(),
        "has_target": bool(targets.find_target(agent.id)),
        "filters": [(k, request.GET.get(k, ""), library.label_counts(agent, k).items()) for k in LabelKind],
    }
    return render(request, "goldens/cases.html", context)


@requires(Role.EDITOR)
@require_POST
def delete_cases(request: HttpRequest, agent_id: str) -> HttpResponse:
    agent = find_agent(agent_id)
    if count := library.delete(agent, library.chosen(agent).filter(pk__in=numbers(request.POST, "id"))):
        messages.success(request, f"Deleted {count:,} test case{pluralize(count)}.")
    else:
        refuse(request, "Nothing was deleted: tick the test cases first.")
    return redirect("test_cases", agent.id)


@requires(Role.VIEWER)
def download_template(request: HttpRequest) -> HttpResponse:
    return files.template()


@requires(Role.VIEWER)
def export_cases(request: HttpRequest, agent_id: str) -> HttpResponse:
    agent = find_agent(agent_id)
    rows = _filtered(request, agent)
    if to := next((name for name in files.FORMATS if name == request.GET.get("to")), None):
        return files.export(request, agent, rows, to)
    context = {"agent": agent, "count": rows.count(), "losses": files.google_losses(rows)}
    return render(request, "goldens/export.html", context)


def _filtered(request: HttpRequest, agent: Agent) -> QuerySet[StoredGolden]:
    """Return the test cases that match the list's filters and search."""
    return library.chosen(agent, *(request.GET.get(name, "") for name in ("tag", "group", "search")))


@requires(Role.EDITOR)
def add_case(request: HttpRequest, agent_id: str) -> HttpResponse:
    return render_form(request, "goldens/add.html", {"agent": find_agent(agent_id)})


@requires(Role.EDITOR)
def upload_cases(request: HttpRequest, agent_id: str) -> HttpResponse:
    agent = find_agent(agent_id)
    if not (file := request.FILES.get("file")):
        return _upload_page(request, agent)
    name = file.name or "upload"
    read = read_goldens(file.read(MAX_GOLDEN_FILE_BYTES + 1), name)
    if read.problems:
        return _upload_page(request, agent, file_name=name, problems=read.problems)
    upload = files.save_upload(agent, name, list(map(Entry.of, read.goldens)), read.notes)
    return redirect("test_preview", agent.id, upload.pk)


@requires(Role.EDITOR)
def preview_upload(request: HttpRequest, agent_id: str, upload_id: int) -> HttpResponse:
    agent = find_agent(agent_id)
    if not (upload := Upload.objects.filter(agent=agent, pk=upload_id).first()):
        mark_unchanged(request)
        messages.info(request, "That file was imported or discarded already, or has waited more than a day.")
        return redirect("test_cases", agent.id)
    if "discard" in request.POST:
        upload.delete()
        note(request, action="Discarded an upload of tests")
        return redirect("test_upload", agent.id)
    entries = files.entries_of(upload)
    if request.method == "POST":
        try:
            plan = files.import_entries(
                agent, entries, str(person(request)), request.POST.get("previewed", "")
            )
        except ConflictError as error:
            mark_unchanged(request)
            messages.warning(request, f"Nothing was imported yet. {error} Here it is again.")
            return redirect("test_preview", agent.id, upload.pk)
        if not plan.problems:
            upload.delete()
            messages.success(
                request, f"Imported: {len(plan.added):,} added, {len(plan.replaced):,} replaced."
            )
            return redirect("test_cases", agent.id)
    plan = files.plan_for(agent, entries)
    if plan.problems:
        return _upload_page(request, agent, file_name=upload.file_name, problems=plan.problems)
    notes = [GoldenFileNote(**each) for each in upload.notes]
    return render_form(
        request, "goldens/preview.html", {"agent": agent, "upload": upload, "plan": plan, "notes": notes}
    )


def _upload_page(request: HttpRequest, agent: Agent, **more: Any) -> HttpResponse:
    return render_form(request, "goldens/upload.html", {"agent": agent, **more})


# One test case.

NOTES_SHOWN = 10


@requires(Role.EDITOR)
def new_case(request: HttpRequest, agent_id: str) -> HttpResponse:
    return edit_case(request, agent_id, None)


@requires(Role.VIEWER, to_change=Role.EDITOR)
def edit_case(request: HttpRequest, agent_id: str, golden_id: int | None) -> HttpResponse:
    agent = find_agent(agent_id)
    rows = library.chosen(agent).filter(pk=golden_id or 0)
    edit = Edit(posted(request), lambda: {"test_case": list(rows.values_list("digest"))}, agent)
    row = rows.first()
    was_deleted = golden_id is not None and row is None
    if was_deleted and request.method != "POST":
        raise Http404
    try:
        form = GoldenForm(posted(request), row.golden if row else None, "scenario" in request.GET)
    except InputError:
        raise BadRequest("The steps are not as the editor sends them.") from None
    if form.is_valid() and not was_deleted and (saved := _save(request, agent, row, form, edit)):
        messages.success(request, "The test case is saved.")
        back = redirect("test_case", agent.id, saved.pk)
        if "run" in request.POST:
            return start_and_show(request, agent, runs.NewRun(evaluation_ids=[saved.evaluation_id])) or back
        return back
    context = {"agent": agent, "row": row, "form": form, "edit": edit, "was_deleted": was_deleted}
    return render_form(request, "goldens/editor.html", context | {"blank_rows": BLANK_ROWS})


def _save(
    request: HttpRequest, agent: Agent, row: StoredGolden | None, form: GoldenForm, edit: Edit
) -> StoredGolden | None:
    """Save the golden, or return None and leave the reason in `form` or `edit`."""
    try:
        golden, author = form.golden(row.evaluation_id if row else ""), str(person(request))
        if row is None:
            return library.add(agent, golden, author)
        if edit.save(lambda: library.change(row, golden, author, expected_revision=None)):
            row.refresh_from_db()
            return row
    except InputError as error:
        form.refuse(error)
    return None


@requires(Role.VIEWER)
def case_history(request: HttpRequest, agent_id: str, golden_id: int) -> HttpResponse:
    agent = find_agent(agent_id)
    row = get_object_or_404(library.chosen(agent).defer("data"), pk=golden_id)
    page = page_of(request, runs.results_of(agent).filter(golden=row).order_by("-pk"))
    return render(request, "goldens/history.html", {"agent": agent, "row": row, "page": page})


@requires(Role.EDITOR)
@require_POST
def from_conversation(request: HttpRequest, conversation_id: int) -> HttpResponse:
    conversation = get_object_or_404(Conversation, pk=conversation_id)
    try:
        row, notes = library.add_from_conversation(conversation, str(person(request)))
    except InputError as error:
        refuse(request, f"No test case was made. {error.problems[0]}.")
        return redirect("conversation", conversation.pk)
    messages.success(
        request, "This test case expects what the agent did. Correct it to what it should have done."
    )
    if notes:
        more = f" And {len(notes) - NOTES_SHOWN:,} more." if len(notes) > NOTES_SHOWN else ""
        messages.info(request, " ".join(f"{str(each).rstrip('.')}." for each in notes[:NOTES_SHOWN]) + more)
    return redirect("test_case", row.agent_id, row.pk)


# Runs and their results.


def start_and_show(request: HttpRequest, agent: Agent, new: runs.NewRun) -> HttpResponse | None:
    """Start a run and redirect to it, or to its only result. If it cannot start, say why and return None."""
    try:
        run = runs.start(agent, new, str(person(request)))
    except InputError as error:
        messages.error(request, f"Nothing was run. {error}.")
        return None
    if new.evaluation_ids and (only := run.results.first()):
        return redirect("test_result", agent.id, run.number, only.pk)
    return redirect("test_run", agent.id, run.number)


@requires(Role.EDITOR)
def start_run(request: HttpRequest, agent_id: str) -> HttpResponse:
    agent = find_agent(agent_id)
    form = StartForm(agent, posted(request), initial=request.GET.dict())
    if form.is_valid() and (shown := start_and_show(request, agent, parse(runs.NewRun, form.values()))):
        return shown
    target = targets.find_target(agent.id)
    context = {
        "agent": agent,
        "form": form,
        "has_any": library.chosen(agent).exists(),
        "target": target and targets.settings_of(target),
        "left": credits.remaining(),
    }
    return render_form(request, "goldens/start.html", context)


@requires(Role.VIEWER)
def list_runs(request: HttpRequest, agent_id: str) -> HttpResponse:
    agent = find_agent(agent_id)
    page = page_of(request, runs.of_agent(agent).order_by("-pk"))
    context = {
        "agent": agent,
        "page": page,
        "rows": summarise(page),
        "suite": summarise_suites(library.chosen(agent)).get(agent.id),
        "schedule": schedules.find_schedule(agent),
    }
    return render_live(request, "goldens/runs.html", "goldens/runs_live.html", context)


@requires(Role.VIEWER, to_change=Role.EDITOR)
def show_run(request: HttpRequest, agent_id: str, run_number: int) -> HttpResponse:
    agent = find_agent(agent_id)
    found = runs.find_run(agent, run_number)
    if request.method == "POST":
        runs.cancel(found.pk)
        return redirect("test_run", agent.id, found.number)
    rows, show = runs.results_of(agent).filter(run=found), request.GET.get("show", "")
    if show in (*MARKS, *State):
        rows = rows.filter(**({show: True} if show in MARKS else {"state": show}))
    rank = Case(*(When(state=state, then=index) for index, state in enumerate(State)))
    (summary,) = summarise([found])
    counts = [
        ("newly_failing", "Newly failing", summary.marks["newly_failing"]),
        *((state, state.label, summary.states[state]) for state in State),
        ("fixed", "Fixed", summary.marks["fixed"]),
        ("flaky", "Flaky", summary.marks["flaky"]),
    ]
    context = {
        "agent": agent,
        "run": found,
        "summary": summary,
        "rules": [
            f"{RULES[name][0]}: {RULES[name][1][str(value)].lower()}" for name, value in found.rules.items()
        ],
        "choices": urlencode({"tag": found.tag, "group": found.group, "repeat": found.repeat} | found.rules),
        "counts": [count for count in counts if count[2]],
        "show": show,
        "earlier": _run_to_compare_with(agent, found),
        "page": page_of(request, rows.order_by("-newly_failing", rank, "pk")),
        "activities": [] if found.finished_at else activities(),
    }
    return render_live(request, "goldens/run.html", "goldens/run_live.html", context)


def _run_to_compare_with(agent: Agent, run: GoldenRun) -> GoldenRun | None:
    """Return the main agent's latest earlier run of all the tests or of this tag and group, or else any."""
    earlier = runs.of_agent(agent).filter(number__lt=run.number, is_main=True).order_by("number")
    covering = Q(left_out=0) | (Q(tag=run.tag, group=run.group) if run.tag or run.group else Q())
    return earlier.filter(covering, cancelled=False).last() or earlier.last()


@requires(Role.VIEWER, to_change=Role.EDITOR)
def show_result(request: HttpRequest, agent_id: str, run_number: int, result_id: int) -> HttpResponse:
    agent = find_agent(agent_id)
    found = get_object_or_404(runs.results_of(agent), run__number=run_number, pk=result_id)
    if request.method == "POST":
        again = {
            "evaluation_ids": [found.golden.evaluation_id],
            "rules": found.run.rules,
            "repeat": found.run.repeat,
        }
        if started := start_and_show(request, agent, parse(runs.NewRun, again)):
            return started
        mark_unchanged(request)
        return redirect(request.path)
    replays = found.replays()
    outcome = GoldenOutcome.of(replay.outcome for replay in replays)
    deciding = next((n for n, replay in enumerate(replays, 1) if replay.outcome is outcome), 0)
    shown = min(number(request.GET, "replay"), len(replays)) or deciding
    replay = replays[shown - 1] if replays else None
    context = {
        "agent": agent,
        "result": found,
        "is_pending": found.state in PENDING,
        "replays": replays,
        "shown": shown,
        "replay": replay,
        "calls_seem_hidden": calls_seem_hidden(replays),
        "failing": _failing_places(replay) if replay else [],
        "activities": activities() if found.state in PENDING else [],
    }
    return render_live(request, "goldens/result.html", "goldens/result_live.html", context)


def _failing_places(replay: Replay) -> list[str]:
    whole = ["the whole conversation"] if any(c.outcome is GoldenOutcome.FAIL for c in replay.checks) else []
    return whole + [f"turn {turn.turn_index}" for turn in replay.turns if turn.outcome is GoldenOutcome.FAIL]


# The target and the schedule.


@requires(Role.VIEWER, to_change=Role.ADMIN)
def edit_target(request: HttpRequest, agent_id: str) -> HttpResponse:
    agent = find_agent(agent_id)
    if "remove" in request.POST:
        targets.remove(agent)
        note(request, action="Removed the target of tests")
        messages.success(request, "The target and its credentials are removed.")
        return redirect("test_target", agent.id)
    columns = Target.objects.filter(agent=agent).values_list("settings", "encrypted_secrets")
    edit = Edit(posted(request), lambda: {"target": columns.first() or ()}, agent)
    stored = targets.find_target(agent.id)
    form = TargetForm(posted(request), initial=TargetForm.initial_of(stored.settings) if stored else None)
    if form.is_valid():
        try:
            if edit.save(lambda: targets.save(agent, form.values())):
                messages.success(request, "The target is saved. Run the tests to see that it answers.")
                return redirect("test_cases", agent.id)
        except InputError as error:
            form.refuse(error)
    if request.POST.get("headers") or request.POST.get("key"):
        form.hide_secrets()
    context = {
        "agent": agent,
        "form": form,
        "edit": edit,
        "stored": stored,
        "settings": stored and targets.settings_of(stored),
    }
    return render_form(request, "goldens/target.html", context)


@requires(Role.VIEWER, to_change=Role.EDITOR)
def edit_schedule(request: HttpRequest, agent_id: str) -> HttpResponse:
    agent = find_agent(agent_id)
    if "remove" in request.POST:
        schedules.remove(agent)
        note(request, action="Removed the schedule of tests")
        messages.success(request, "The schedule is off.")
        return redirect("test_schedule", agent.id)
    timetable = Schedule.objects.filter(agent=agent).values_list("settings", flat=True)
    edit = Edit(posted(request), lambda: {"schedule": timetable.first() or {}}, agent)
    stored = schedules.find_schedule(agent)
    initial = {"time_zone": timezone.get_current_timezone_name()}
    form = ScheduleForm(
        agent, posted(request), initial=stored.settings | stored.settings["rules"] if stored else initial
    )
    if form.is_valid():
        try:
            if edit.save(lambda: schedules.save(agent, parse(schedules.Timetable, form.values()))):
                messages.success(request, "The schedule is saved.")
                return redirect("test_schedule", agent.id)
        except InputError as error:
            form.refuse(error)
    context = {
        "agent": agent,
        "form": form,
        "edit": edit,
        "schedule": stored,
        "has_target": bool(targets.find_target(agent.id)),
        "can_alert": bool(channels_in_use()),
    }
    return render_form(request, "goldens/schedule.html", context)
