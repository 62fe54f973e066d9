"""A golden run, from its start to its alert.

1. **Start.** `start` creates the run and a `Result` for each chosen golden, and enqueues a task for each.
2. **Replay.** The task plays its golden once against the agent's target, outside any transaction.
3. **Record.** It stores the replay, and enqueues itself again until the golden has had all its repeats.
4. **End.** The transaction that concludes the last result ends the run, and announces any new failures.
"""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import Count, Exists, F, Max, OuterRef, Q, QuerySet, Sum
from django.http import Http404
from django.utils import timezone
from pydantic import ConfigDict, Field

from afterword.core.conversation import Shape
from afterword.core.errors import InputError
from afterword.core.golden import Golden, Rules
from afterword.core.golden.result import GoldenOutcome, GoldenResult, Replay
from afterword.core.text import Text, shorten
from afterword.formats.goldens.report import report_lines
from afterword.judge.base import Judge
from afterword.replay import RunOptions, open_target, replay_golden
from afterword.server.improvement.goldens import history, library, targets
from afterword.server.improvement.goldens.models import PENDING, GoldenRun, Result, State, StoredGolden
from afterword.server.monitoring.alerts.delivery import announce
from afterword.server.platform.database.threads import in_database
from afterword.server.platform.tasks import background
from afterword.server.platform.tasks.background import Priority
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.agents.services import lock
from afterword.server.setup.judges import catalogue
from afterword.server.setup.rubrics.versions import current_version
from afterword.server.setup.usage.metered import CancelledWorkError, MeteredJudge

logger = logging.getLogger(__name__)

REPLAY = "replay_golden"
NEWLY_FAILING = history.NEWLY_FAILING
MAX_REPLAYS = 100_000


class Choices(Shape):
    """The options that a person or a schedule can set for a run."""

    model_config = ConfigDict(extra="forbid")

    tag: Text = ""
    group: Text = ""
    rules: Rules = Rules()
    repeat: int = Field(default=1, ge=1, le=100)


class NewRun(Choices):
    search: Text = ""  # Run only the goldens whose name contains this.
    evaluation_ids: list[Text] | None = Field(default=None, max_length=1_000)


def of_agent(agent: Agent) -> QuerySet[GoldenRun]:
    return GoldenRun.objects.filter(agent=agent).defer("target")


def results_of(agent: Agent) -> QuerySet[Result]:
    rows = Result.objects.filter(run__agent=agent).select_related("run", "golden")
    return rows.defer("run__target", "golden__data")


def find_run(agent: Agent, number: int) -> GoldenRun:
    if not (run := of_agent(agent).filter(number=number).first()):
        raise Http404(f"The agent {agent.id} has no run {number}.")
    return run


# Step 1: start.


def start(agent: Agent, new: NewRun, by: str) -> GoldenRun:
    target = targets.settings_for_run(agent)
    with transaction.atomic():
        lock(agent)
        goldens = _goldens_of(agent, new)
        run = GoldenRun.objects.create(
            agent=agent,
            number=next_number(agent),
            started_by=by,
            tag=new.tag,
            group=new.group,
            left_out=library.chosen(agent).count() - len(goldens),
            rules=new.rules.model_dump(exclude_none=True),
            repeat=new.repeat,
            agent_version=agent.version.label,
            judge=catalogue.describe(current_version(agent.id).config.model_name).name,
            target_label=targets.label_of(agent.id),
            target=target.public_json(),
        )
        results = Result.objects.bulk_create((Result(run=run, golden_id=pk) for pk in goldens), 1_000)
        _enqueue(agent.id, [result.pk for result in results])
    return run


def next_number(agent: Agent) -> int:
    """Return the number for a new run. The caller holds the agent's lock."""
    return int(of_agent(agent).aggregate(last=Max("number", default=0))["last"]) + 1


def _goldens_of(agent: Agent, new: NewRun) -> list[int]:
    rows = library.chosen(agent, new.tag, new.group, new.search)
    if new.evaluation_ids is not None:
        rows = rows.filter(evaluation_id__in=new.evaluation_ids)
        if unknown := set(new.evaluation_ids) - set(rows.values_list("evaluation_id", flat=True)):
            raise InputError.at("evaluation_ids", f"no test case has the id {shorten(min(unknown), 200)!r}")
    # Lock the goldens. If one were erased meanwhile, its foreign key would fail the whole start.
    kept = StoredGolden.objects.filter(pk__in=rows.values("pk")).select_for_update(no_key=True).order_by("pk")
    if not (goldens := list(kept.values_list("pk", flat=True))):
        among = " with that tag and group" if new.tag or new.group else ""
        named = f" whose name contains {shorten(new.search, 200)!r}" if new.search else ""
        raise InputError.at("", f"There is no test case{among}{named} to run")
    if len(goldens) * new.repeat > MAX_REPLAYS:
        raise InputError.at("", f"That is more than the limit of {MAX_REPLAYS:,} replays in one run")
    return goldens


def _enqueue(agent_id: str, result_ids: Iterable[int], priority: Priority = Priority.BULK) -> None:
    background.enqueue(REPLAY, result_ids, background.REPLAYS, priority=priority, partition_key=agent_id)


def _enqueue_unfinished() -> None:
    for run in GoldenRun.objects.filter(finished_at=None).defer("target").order_by("pk"):
        pending = run.results.filter(state__in=PENDING).order_by("pk")
        _enqueue(run.agent_id, pending.values_list("pk", flat=True))


# Step 2: replay.


@dataclass(frozen=True)
class Repeat:
    """One replay of a golden that is about to be played."""

    result: Result
    golden: Golden

    def is_wanted(self) -> bool:
        """Return False once the run is cancelled, the golden is erased, or this repeat is recorded."""
        as_begun = {"state": State.PLAYING, "revision": self.result.revision, "played": self.result.played}
        return Result.objects.filter(pk=self.result.pk, **as_begun).exists()


@background.task(REPLAY, refill=_enqueue_unfinished)
async def play_next_repeat(result_id: int) -> None:
    if repeat := await in_database(begin_repeat, result_id):
        run = repeat.result.run
        judge = MeteredJudge(
            run.judge,
            Priority.BULK,
            run.agent_id,
            repeat.is_wanted,
            on_charge=lambda spent: GoldenRun.objects.filter(pk=run.pk).update(credits=F("credits") + spent),
        )
        rules = Rules(**run.rules)
        replay = await replay_once(repeat.golden, run.agent_id, run.target, rules, judge, repeat.is_wanted)
        await in_database(record_repeat, repeat, replay)
    await in_database(end_emptied_runs)


@transaction.atomic
def begin_repeat(result_id: int) -> Repeat | None:
    """Mark a result as playing. Return None if it has finished, was cancelled or is gone."""
    if not (result := _lock_pending_result(result_id)):
        return None
    row = result.golden
    if result.revision != row.revision:  # The golden was edited, so its earlier repeats no longer count.
        result.stored_replays.all().delete()
    result.state, result.revision, result.played = State.PLAYING, row.revision, result.stored_replays.count()
    result.save(update_fields=["state", "revision", "played"])
    return Repeat(result, row.golden)


async def replay_once(
    golden: Golden, agent_id: str, target_json: str, rules: Rules, judge: Judge, is_wanted: Callable[[], bool]
) -> Replay:
    """Play a golden against a target. Any failure becomes the replay's error instead of being raised."""

    async def stop_if_cancelled() -> None:
        if not await in_database(is_wanted):
            raise CancelledWorkError

    try:
        settings = await in_database(targets.with_credentials, agent_id, target_json)
    except InputError as error:
        return error_replay(str(error))
    rubric = await in_database(lambda: current_version(agent_id).config)
    prompt = settings.instructions or await in_database(lambda: Agent.objects.get(pk=agent_id).version.prompt)
    options = RunOptions(rules=rules, timeout=settings.timeout, rubric=rubric, instructions=prompt)
    try:
        # Opening a target may load certificates or Google's client, which would block the event loop.
        target = await asyncio.to_thread(open_target, settings, [golden])
        try:
            return await replay_golden(golden, target, judge, options, stop_if_cancelled)
        finally:
            await target.close()
    except CancelledWorkError:
        return error_replay("The replay was stopped")
    except InputError as error:
        return error_replay(str(error))
    except Exception as error:
        # Don't let the engine retry this: the agent may have acted, and would act again on every retry.
        logger.exception("A replay broke down")
        return error_replay(f"The replay broke down ({type(error).__name__}). See the server's log")


def error_replay(message: str) -> Replay:
    return Replay(outcome=GoldenOutcome.ERROR, replay="running", error=message)


# Step 3: record.


@transaction.atomic
def record_repeat(repeat: Repeat, replay: Replay) -> None:
    """Store a replay, unless its run was cancelled or another task has recorded the same repeat."""
    if not (result := _lock_pending_result(repeat.result.pk)) or not repeat.is_wanted():
        return
    result.stored_replays.create(data=replay.model_dump_json(exclude={"conversation"}))
    result.played += 1
    if result.played < result.run.repeat:
        result.save(update_fields=["played"])
        # Go ahead of the goldens that have not started, so that results arrive throughout the run.
        _enqueue(result.run.agent_id, [result.pk], Priority.LIVE)
    else:
        _conclude(result, repeat.golden)
        _end_if_done(result.run)


def _lock_pending_result(result_id: int) -> Result | None:
    pending = Result.objects.filter(pk=result_id, state__in=PENDING)
    run_id = pending.values_list("run", flat=True).first()
    if run_id and (run := _lock_run(run_id)) and (result := pending.select_for_update().first()):
        result.run = run
        return result
    return None


def _conclude(result: Result, golden: Golden) -> None:
    """Combine a result's repeats into its outcome, and compare that with the golden's history."""
    row = StoredGolden.objects.select_for_update(no_key=True).defer("data").get(pk=result.golden_id)
    whole = GoldenResult(display_name=row.name, evaluation_id=row.evaluation_id, replays=result.replays())
    set_outcome(result, whole)
    result.standard = history.standard_of(golden, result.run)
    history.mark(result)
    result.save()
    row.last_outcome, row.last_played_revision = result.state, result.revision
    row.save(update_fields=["last_outcome", "last_played_revision"])


def set_outcome(result: Result, whole: GoldenResult) -> None:
    outcome = whole.outcome
    result.state, result.passes, result.flaky = outcome, whole.passes, whole.flaky
    lines = list(report_lines(whole))
    # The last line of a skipped result gives the reason.
    causes = (
        lines[-1:] if outcome is GoldenOutcome.SKIPPED else [line for line in lines if line[0] == "fault"]
    )
    result.cause = shorten(causes[0][1], 500) if causes else ""


# Step 4: end.


def _lock_run(run_id: int) -> GoldenRun | None:
    """Take this lock before writing a run's results, so that exactly one transaction sees the run end."""
    return GoldenRun.objects.select_for_update(no_key=True).filter(pk=run_id).first()


@transaction.atomic
def cancel(run_id: int) -> None:
    if not (run := _lock_run(run_id)) or run.finished_at:
        return
    run.results.filter(state__in=PENDING).update(state=State.CANCELLED)
    run.cancelled = True
    _end_if_done(run)


def _end_if_done(run: GoldenRun) -> None:
    if run.finished_at or run.results.filter(state__in=PENDING).exists():
        return
    run.finished_at, run.target = timezone.now(), ""
    run.save(update_fields=["finished_at", "target", "cancelled"])
    # A cancelled run alerts too, because the next run would no longer count these failures as new.
    announce_new_failures(run)


def announce_new_failures(run: GoldenRun) -> None:
    if run.results.filter(newly_failing=True).exists():
        announce(run.agent_id, NEWLY_FAILING, run.pk)


def end_emptied_runs() -> None:
    """End the runs whose remaining goldens have all been deleted."""
    waiting = Result.objects.filter(run=OuterRef("pk"), state__in=PENDING)
    for pk in GoldenRun.objects.filter(~Exists(waiting), finished_at=None).values_list("pk", flat=True):
        with transaction.atomic():
            if run := _lock_run(pk):
                _end_if_done(run)


# The totals that pages and the API show.

MARKS = ("newly_failing", "fixed", "flaky")


@dataclass
class RunSummary:
    """A run's totals. They are not stored, so an erased golden leaves no trace in them."""

    run: GoldenRun
    states: Counter[str] = field(default_factory=Counter)
    marks: Counter[str] = field(default_factory=Counter)
    played: int = 0

    @property
    def goldens(self) -> int:
        return self.states.total()

    @property
    def replays(self) -> int:
        return self.goldens * self.run.repeat

    @property
    def state(self) -> State:
        """Return the run's outcome. A cancelled run has none, even if every finished golden passed."""
        if self.run.cancelled or not self.run.finished_at:
            return State.CANCELLED if self.run.cancelled else State.PLAYING
        return State(GoldenOutcome.of(outcome for outcome in GoldenOutcome if self.states[outcome]))


def summarise(runs: Iterable[GoldenRun]) -> list[RunSummary]:
    summaries = {run.pk: RunSummary(run) for run in runs}
    marked = {f"{mark}_count": Count("pk", filter=Q(**{mark: True})) for mark in MARKS}
    rows = Result.objects.filter(run__in=summaries).values_list("run", "state")
    for run_id, state, number, played, *marks in rows.annotate(n=Count("pk"), sum=Sum("played"), **marked):
        summary = summaries[run_id]
        summary.states[state] = number
        summary.marks.update(dict(zip(MARKS, marks, strict=True)))
        summary.played += played
    return list(summaries.values())
