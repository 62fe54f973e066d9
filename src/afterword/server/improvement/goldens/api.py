"""The API's routes for golden tests."""

import json
from datetime import datetime
from typing import Any, Literal

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Status
from pydantic import BaseModel, Field

from afterword.core.conversation import Identifier
from afterword.core.errors import InputError, Problem, parse
from afterword.core.golden import Golden
from afterword.core.golden.imported import GoldenFileNote
from afterword.core.golden.reported_run import ReportedRun
from afterword.core.golden.result import GoldenOutcome, Replay
from afterword.formats.goldens import read_goldens
from afterword.server.improvement.goldens import files, library, reports, runs, schedules, targets
from afterword.server.improvement.goldens.library import Entry
from afterword.server.improvement.goldens.models import (
    GoldenRun,
    Result,
    Schedule,
    State,
    StoredGolden,
    Target,
)
from afterword.server.improvement.goldens.runs import MARKS, RunSummary, summarise
from afterword.server.ingest.conversations.services import find_conversation
from afterword.server.platform.accounts.key_auth import READER, KeyAuth, key_author, key_of
from afterword.server.platform.accounts.models import Scope
from afterword.server.platform.web.api import ApiError, documented_body
from afterword.server.platform.web.environment import public_url
from afterword.server.platform.web.forms import mark_unchanged
from afterword.server.platform.web.paging import Paging
from afterword.server.platform.web.parameters import read_body
from afterword.server.setup.agents.services import find_agent

# Test cases.

router = Router(tags=["Golden tests"])

_GOLDEN = "/agents/{agent_id}/goldens/{path:evaluation_id}"
_GOLDEN_EXAMPLE = {
    "display_name": "Opening hours",
    "steps": [
        {"turn_index": 1, "action_type": "INPUT_TEXT", "text_content": "When are you open?"},
        {
            "turn_index": 1,
            "action_type": "EXPECTATION_TEXT",
            "response_agent": "*",
            "text_content": "9 to 6.",
        },
    ],
}
_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


class GoldenQuery(Paging):
    tag: str = ""
    group: str = ""


class GoldenReply(BaseModel):
    golden: dict[str, Any]
    revision: int
    last_outcome: str | None

    @classmethod
    def of(cls, row: StoredGolden) -> "GoldenReply":
        return cls(golden=json.loads(row.data), revision=row.revision, last_outcome=row.last_outcome or None)


class GoldenList(BaseModel):
    goldens: list[GoldenReply]
    next_cursor: str | None


class MadeReply(GoldenReply):
    notes: list[GoldenFileNote]


class Source(BaseModel):
    conversation_id: Identifier


class ImportReply(BaseModel):
    dry_run: bool
    added: list[str] = Field(description="Names, as are the next two.")
    replaced: list[str]
    unchanged: list[str]
    new_groups: list[str]
    notes: list[GoldenFileNote] = Field(description="What could not be imported.")


@router.get("/agents/{agent_id}/goldens", response=GoldenList, auth=READER)
def list_goldens(request: HttpRequest, agent_id: str, query: Query[GoldenQuery]) -> GoldenList:
    """Lists the agent's golden tests, or only those with a `tag` or in a `group`."""
    rows, cursor = query.of(library.chosen(find_agent(agent_id), query.tag, query.group))
    return GoldenList(goldens=list(map(GoldenReply.of, rows)), next_cursor=cursor)


@router.post(
    "/agents/{agent_id}/goldens", response={201: GoldenReply}, openapi_extra=documented_body(_GOLDEN_EXAMPLE)
)
def add_golden(request: HttpRequest, agent_id: str) -> Status[GoldenReply]:
    """The body is a golden as `afterword golden convert --to json` prints it."""
    row = library.add(find_agent(agent_id), parse(Golden, read_body(request, Golden)), key_author(request))
    return Status(201, GoldenReply.of(row))


@router.get(_GOLDEN, response=GoldenReply, auth=READER)
def get_golden(request: HttpRequest, agent_id: str, evaluation_id: str) -> GoldenReply:
    """Returns one golden test, by its `evaluation_id`."""
    return GoldenReply.of(library.find_golden(find_agent(agent_id), evaluation_id))


@router.put(_GOLDEN, response=GoldenReply, openapi_extra=documented_body(_GOLDEN_EXAMPLE))
def replace_golden(
    request: HttpRequest, agent_id: str, evaluation_id: str, expected_revision: int | None = None
) -> GoldenReply:
    """With `expected_revision`, answers 409 if someone else has saved since that revision."""
    row, body = library.find_golden(find_agent(agent_id), evaluation_id), read_body(request, Golden)
    golden = parse(Golden, body | {"evaluation_id": body.get("evaluation_id") or evaluation_id})
    return GoldenReply.of(library.change(row, golden, key_author(request), expected_revision))


@router.delete(_GOLDEN, response={204: None})
def delete_golden(request: HttpRequest, agent_id: str, evaluation_id: str) -> Status[None]:
    """Deletes the golden and all its results."""
    agent = find_agent(agent_id)
    library.delete(agent, library.chosen(agent).filter(pk=library.find_golden(agent, evaluation_id).pk))
    return Status(204, None)


@router.post("/agents/{agent_id}/golden-from-conversation", response={201: MadeReply})
def make_golden(request: HttpRequest, agent_id: str, source: Source) -> Status[MadeReply]:
    """Makes a golden that expects what the agent did, with the tools' results as mocks.

    The golden is erased when the conversation is.
    """
    conversation = find_conversation(find_agent(agent_id), source.conversation_id)
    row, notes = library.add_from_conversation(conversation, key_author(request))
    return Status(201, MadeReply(**vars(GoldenReply.of(row)), notes=notes))


@router.post(
    "/agents/{agent_id}/golden-import",
    response=ImportReply,
    openapi_extra={"requestBody": {"required": True, "content": _FILE}},
)
def import_goldens(
    request: HttpRequest, agent_id: str, file_name: str = "", dry_run: bool = False
) -> ImportReply:
    """The body is a golden file in any format. If it has mistakes, nothing is imported (400)."""
    agent, read = find_agent(agent_id), read_goldens(request.body, file_name or "upload")
    _refuse(read.problems)
    entries = list(map(Entry.of, read.goldens))
    if dry_run:
        mark_unchanged(request)
        plan = files.plan_for(agent, entries)
    else:
        plan = files.import_entries(agent, entries, key_author(request))
    _refuse(plan.problems)
    return ImportReply(
        dry_run=dry_run,
        added=[entry.name for entry in plan.added],
        replaced=[entry.name for entry, _ in plan.replaced],
        unchanged=[entry.name for entry in plan.unchanged],
        new_groups=plan.new_groups,
        notes=read.notes,
    )


@router.get("/agents/{agent_id}/golden-export", auth=READER)
def export_goldens(
    request: HttpRequest, agent_id: str, to: files.Format = "csv", tag: str = "", group: str = ""
) -> HttpResponse:
    """`csv` and `json` hold everything. `google-csv` keeps to CX Agent Studio's columns."""
    agent = find_agent(agent_id)
    return files.export(request, agent, library.chosen(agent, tag, group), to)


@router.get("/agents/{agent_id}/golden-export/losses", response=list[GoldenFileNote], auth=READER)
def list_export_losses(
    request: HttpRequest, agent_id: str, tag: str = "", group: str = ""
) -> list[GoldenFileNote]:
    """Lists what an export as `google-csv` leaves out or changes."""
    return files.google_losses(library.chosen(find_agent(agent_id), tag, group))


@router.get("/agents/{agent_id}/golden-template", auth=READER)
def get_golden_template(request: HttpRequest, agent_id: str) -> HttpResponse:
    """Returns a CSV file of example golden tests, to edit and import."""
    find_agent(agent_id)
    return files.template()


def _refuse(problems: list[GoldenFileNote]) -> None:
    if problems:
        raise InputError(
            *(Problem(p.where, ". ".join(filter(None, [p.message, p.remedy]))) for p in problems)
        )


# Runs and their results.

_RUN_EXAMPLE = {"tag": "smoke", "repeat": 3, "rules": {"extra_tool_calls": "allow"}}


class GoldenRunOut(BaseModel):
    number: int
    status: Literal["running", "completed", "cancelled"]
    outcome: GoldenOutcome | None = Field(description="Only a completed run has one.")
    counts: dict[State, int]
    left_out: int = Field(description="The agent's other goldens, of which `outcome` says nothing.")
    newly_failing: int
    fixed: int
    flaky: int
    tag: str
    group: str
    rules: dict[str, Any]
    repeat: int
    target: str
    agent_version: str = Field(description="For a reported run, its label.")
    reported: bool = Field(description="Whether it was played elsewhere, as in CI.")
    main: bool = Field(description="False for a branch's run, which sets no test's latest result.")
    link: str
    credits: int
    started_by: str | None = Field(description="Null for the schedule.")
    started_at: datetime
    finished_at: datetime | None

    @classmethod
    def of(cls, summary: RunSummary) -> "GoldenRunOut":
        run = summary.run
        is_completed = run.finished_at and not run.cancelled
        own = {
            "status": "completed" if is_completed else "cancelled" if run.cancelled else "running",
            "outcome": summary.state.value if is_completed else None,
            "counts": {state: summary.states[state] for state in State},
            "target": run.target_label,
            "reported": bool(run.report_id),
            "main": run.is_main,
            "started_by": run.started_by or None,
        }
        return cls.model_validate(vars(run) | {mark: summary.marks[mark] for mark in MARKS} | own)


class GoldenRunReply(BaseModel):
    run: GoldenRunOut

    @classmethod
    def of(cls, run: GoldenRun) -> "GoldenRunReply":
        return cls(run=GoldenRunOut.of(*summarise([run])))


class GoldenRunList(BaseModel):
    runs: list[GoldenRunOut]
    next_cursor: str | None


class ResultQuery(Paging):
    run: int | None = None
    evaluation_id: str | None = None
    outcome: State | None = None
    newly_failing: bool | None = None
    main: bool | None = None


class GoldenResultOut(BaseModel):
    id: int
    run: int
    main: bool = Field(description="False if it was a branch's run.")
    display_name: str
    evaluation_id: str
    revision: int
    outcome: State
    cause: str
    played: int
    passes: int
    flaky: bool
    newly_failing: bool
    fixed: bool
    test_changed: bool = Field(description="Its earlier results had other steps, pass rules or checks.")

    @classmethod
    def of(cls, result: Result) -> "GoldenResultOut":
        names = {"display_name": result.golden.name, "evaluation_id": result.golden.evaluation_id}
        run = {"run": result.run.number, "main": result.run.is_main}
        return cls.model_validate(vars(result) | names | run | {"outcome": result.state})


class GoldenResultList(BaseModel):
    results: list[GoldenResultOut]
    next_cursor: str | None


class GoldenResultReply(BaseModel):
    result: GoldenResultOut
    replays: list[Replay]


@router.post(
    "/agents/{agent_id}/golden-runs",
    response={202: GoldenRunReply},
    openapi_extra=documented_body(_RUN_EXAMPLE),
)
def start_golden_run(request: HttpRequest, agent_id: str) -> Status[GoldenRunReply]:
    """Replays every golden, or those chosen by `tag`, `group` and `evaluation_ids`."""
    run = runs.start(
        find_agent(agent_id), parse(runs.NewRun, read_body(request, runs.NewRun)), key_author(request)
    )
    return Status(202, GoldenRunReply.of(run))


@router.get("/agents/{agent_id}/golden-runs", response=GoldenRunList, auth=READER)
def list_golden_runs(request: HttpRequest, agent_id: str, query: Query[Paging]) -> GoldenRunList:
    """Lists the agent's test runs, newest first."""
    rows, cursor = query.of(runs.of_agent(find_agent(agent_id)), newest_first=True)
    return GoldenRunList(runs=list(map(GoldenRunOut.of, summarise(rows))), next_cursor=cursor)


@router.get("/agents/{agent_id}/golden-runs/{int:number}", response=GoldenRunReply, auth=READER)
def get_golden_run(request: HttpRequest, agent_id: str, number: int) -> GoldenRunReply:
    """Returns one test run, by its number."""
    return GoldenRunReply.of(runs.find_run(find_agent(agent_id), number))


@router.post("/agents/{agent_id}/golden-runs/{int:number}/cancel", response=GoldenRunReply)
def cancel_golden_run(request: HttpRequest, agent_id: str, number: int) -> GoldenRunReply:
    """Cancels a test run. The results that it has finished are kept."""
    agent = find_agent(agent_id)
    runs.cancel(runs.find_run(agent, number).pk)
    return GoldenRunReply.of(runs.find_run(agent, number))


@router.get("/agents/{agent_id}/golden-results", response=GoldenResultList, auth=READER)
def list_golden_results(request: HttpRequest, agent_id: str, query: Query[ResultQuery]) -> GoldenResultList:
    """Lists results, newest first. Give `run` for one run's, or `evaluation_id` for one golden's history."""
    filters = {
        "run__number": query.run,
        "golden__evaluation_id": query.evaluation_id,
        "state": query.outcome,
        "newly_failing": query.newly_failing,
        "run__is_main": query.main,
    }
    rows = runs.results_of(find_agent(agent_id)).filter(**{k: v for k, v in filters.items() if v is not None})
    page, cursor = query.of(rows, newest_first=True)
    return GoldenResultList(results=list(map(GoldenResultOut.of, page)), next_cursor=cursor)


@router.get("/agents/{agent_id}/golden-results/{int:result_id}", response=GoldenResultReply, auth=READER)
def get_golden_result(request: HttpRequest, agent_id: str, result_id: int) -> GoldenResultReply:
    """Returns the result with each of its replays, turn by turn."""
    result = get_object_or_404(runs.results_of(find_agent(agent_id)), pk=result_id)
    return GoldenResultReply(result=GoldenResultOut.of(result), replays=result.replays())


# Runs that are played elsewhere.

_REPORT_EXAMPLE = {
    "id": "build-812",
    "label": "fix-refunds",
    "results": [
        {
            "evaluation_id": "opening-hours",
            "digest": "from golden-suite",
            "replays": [{"outcome": "PASS", "replay": "stable"}],
        }
    ],
}


class ReportedRunReply(GoldenRunReply):
    url: str
    outdated: list[str] = Field(description="The ids of results left out: their goldens changed or are gone.")


@router.get("/agents/{agent_id}/golden-suite", auth=KeyAuth(Scope.TEST, also=Scope.READ))
def get_golden_suite(request: HttpRequest, agent_id: str) -> HttpResponse:
    """Returns what a run elsewhere needs: `goldens`, `rubric`, `instructions`, `redaction`, `may_report`."""
    suite = reports.suite_of(find_agent(agent_id), may_report=key_of(request).scope != Scope.READ)
    return HttpResponse(suite.model_dump_json(), content_type="application/json")


@router.post(
    "/agents/{agent_id}/golden-reports",
    response=ReportedRunReply,
    auth=KeyAuth(Scope.TEST),
    openapi_extra=documented_body(_REPORT_EXAMPLE),
)
def report_golden_run(request: HttpRequest, agent_id: str) -> ReportedRunReply:
    """Stores a finished run, once for each `id`. Only with `main` does it set latest results, and alert."""
    agent, report = find_agent(agent_id), parse(ReportedRun, read_body(request, ReportedRun))
    run = reports.store(agent, report, key_author(request))
    stored = set(run.results.values_list("golden__evaluation_id", flat=True))
    return ReportedRunReply(
        run=GoldenRunOut.of(*summarise([run])),
        url=public_url("test_run", agent.id, run.number),
        outdated=[each.evaluation_id for each in report.results if each.evaluation_id not in stored],
    )


# The target and the schedule.

_TARGET, _SCHEDULE = "/agents/{agent_id}/golden-target", "/agents/{agent_id}/golden-schedule"
_TARGET_EXAMPLE = {"kind": "openai", "url": "https://agent.example.com/v1", "key": "secret"}
_SCHEDULE_EXAMPLE = {"every": "weekday", "at": "06:00", "time_zone": "Europe/Berlin", "tag": "smoke"}


class TargetReply(BaseModel):
    target: dict[str, Any] | None
    has_key: bool = False
    header_names: list[str] = []

    @classmethod
    def of(cls, target: Target | None, request: HttpRequest) -> "TargetReply":
        if not target:
            return cls(target=None)
        settings = json.loads(target.settings)
        if not _may_set_targets(request):
            settings["url"] = settings["url"].partition("?")[0]  # Some services take their key in the query.
        return cls(target=settings, has_key=target.has_key, header_names=target.header_names)


class ScheduleReply(BaseModel):
    schedule: dict[str, Any] | None
    next_at: datetime | None = None
    problem: str | None = None

    @classmethod
    def of(cls, schedule: Schedule | None) -> "ScheduleReply":
        if not schedule:
            return cls(schedule=None)
        return cls(schedule=schedule.settings, next_at=schedule.next_at, problem=schedule.problem or None)


@router.get(_TARGET, response=TargetReply, auth=READER)
def get_golden_target(request: HttpRequest, agent_id: str) -> TargetReply:
    """Returns the target without its credentials."""
    return TargetReply.of(targets.find_target(find_agent(agent_id).id), request)


@router.put(_TARGET, response=TargetReply, openapi_extra=documented_body(_TARGET_EXAMPLE))
def set_golden_target(request: HttpRequest, agent_id: str) -> TargetReply:
    """Needs an admin key that is not limited to one agent.

    Optional: `key`, `headers`, `model`, `instructions`, `tools`, `shows` and `timeout`, and for `http`,
    `request`, `reply_path`, `session_path` and `tool_calls_path`. A stored `key` or `headers` stays when left
    out, unless the address changes: then send it again, or empty to remove it.
    """
    _admins_only(request)
    return TargetReply.of(targets.save(find_agent(agent_id), read_body(request, targets.Settings)), request)


@router.delete(_TARGET, response={204: None})
def remove_golden_target(request: HttpRequest, agent_id: str) -> Status[None]:
    """Removes the target that tests are played against. Needs an admin key for all agents."""
    _admins_only(request)
    targets.remove(find_agent(agent_id))
    return Status(204, None)


@router.get(_SCHEDULE, response=ScheduleReply, auth=READER)
def get_golden_schedule(request: HttpRequest, agent_id: str) -> ScheduleReply:
    """Returns the schedule on which the agent's tests run."""
    return ScheduleReply.of(schedules.find_schedule(find_agent(agent_id)))


@router.put(_SCHEDULE, response=ScheduleReply, openapi_extra=documented_body(_SCHEDULE_EXAMPLE))
def set_golden_schedule(request: HttpRequest, agent_id: str) -> ScheduleReply:
    """`every` is `hour`, `day`, `weekday` or a day's name. The rest is as for a run."""
    agent = find_agent(agent_id)
    return ScheduleReply.of(
        schedules.save(agent, parse(schedules.Timetable, read_body(request, schedules.Timetable)))
    )


@router.delete(_SCHEDULE, response={204: None})
def remove_golden_schedule(request: HttpRequest, agent_id: str) -> Status[None]:
    """Removes the schedule, so that the agent's tests run only on request."""
    schedules.remove(find_agent(agent_id))
    return Status(204, None)


def _may_set_targets(request: HttpRequest) -> bool:
    key = key_of(request)
    return key.scope == Scope.ADMIN and not key.agent_id


def _admins_only(request: HttpRequest) -> None:
    # Whoever sets a target can make the server call any address that it can reach.
    if not _may_set_targets(request):
        raise ApiError(403, "forbidden", "A target needs an admin key that is not limited to one agent.")
