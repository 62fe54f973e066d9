"""The path of a conversation from stored to graded and announced.

1. **Queue.** The transaction that stores a conversation also creates its `Run`, and writes the run's id to
   the outbox (`queueing.queue_runs`). DBOS then calls `evaluate` on the queue of the agent's judge.
2. **Prepare.** One transaction loads the transcript and the rubric, draws the sample, and reserves credits.
3. **Judge.** Outside any transaction, code decides what it can, and the model answers the rest. A second
   model may recheck its doubts.
4. **Record.** One transaction stores the result, charges for it, updates the conversation's summary and the
   rollups, and calls `after_grade`. The first function there creates the alert, which is sent by a task of
   its own (`alerts/delivery.py`).

With a slow judge, a Critical grade does not wait for step 4. See `early_grades.py`.

After a crash, DBOS calls `evaluate` again. Steps 2 and 4 ignore a run that has finished, so a judge may be
asked twice, but a run is recorded, charged and announced once. Runs that reach one of these steps together
share its transaction, by way of a `Batcher`.
"""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import groupby
from typing import Any

from django.db import transaction
from django.db.models import F

from afterword.core.evaluation import ErrorCode, Result, Status, judged
from afterword.core.retry import backoff
from afterword.core.text import storable
from afterword.core.verdict import Verdict
from afterword.judge.base import Answer, Case, JudgeError, JudgeSetupError, Usage
from afterword.judge.by_code import result_without_judge
from afterword.judge.hosted.endpoint import ContextOverflowError
from afterword.judge.prices import generous_price_of
from afterword.judge.recheck import case_to_recheck, not_rechecked, recheck, with_rechecks_of
from afterword.judge.retry import MAX_ATTEMPTS, retry_delay
from afterword.server.grading.evaluations import corrections, early_grades, queueing, summaries
from afterword.server.grading.evaluations.cases import cases_of
from afterword.server.grading.evaluations.models import (
    UNFINISHED,
    ConversationSummary,
    GradedConversation,
    Run,
)
from afterword.server.grading.evaluations.sampling import Sampler
from afterword.server.platform.database.batcher import Batcher
from afterword.server.platform.database.threads import in_database
from afterword.server.platform.events.models import Event, EventName
from afterword.server.platform.hooks import Hook
from afterword.server.platform.tasks import background
from afterword.server.platform.tasks.background import Priority
from afterword.server.setup.judges import catalogue, pool
from afterword.server.setup.judges.pool import CancelledWorkError
from afterword.server.setup.rubrics.suggestions import record_suggestions
from afterword.server.setup.rubrics.versions import current_version
from afterword.server.setup.usage import credits
from afterword.server.setup.usage.credits import Funds

# Called with the conversations that have just got a new grade, ordered by agent. See `server/wiring.py`.
after_grade: Hook[[list[GradedConversation]]] = Hook()

RECHECK_SECONDS = 30  # An alert may be waiting for the recheck.
WAIT_FOR_CREDITS_SECONDS = 1


@dataclass(frozen=True)
class PreparedRun:
    run: Run
    case: Case
    code_only: tuple[ErrorCode, str] | None = None  # Why the judge is not to be asked, and in more words.


@dataclass(frozen=True)
class FinishedRun:
    run: Run
    result: Result
    usages: Sequence[Usage] = ()  # The calls to charge for.
    is_outage: bool = False  # The judge was down, so another run should follow later.


@background.task(queueing.EVALUATE, refill=queueing.enqueue_unfinished)
async def evaluate(*run_ids: int) -> None:
    """Take one live run, or a group of bulk ones, through steps 2 to 4."""
    for outcome in await asyncio.gather(*map(_evaluate_one, run_ids), return_exceptions=True):
        if isinstance(outcome, BaseException):
            raise outcome


async def _evaluate_one(run_id: int) -> None:
    if not (prepared := await _prepare_in_batch(run_id)):
        return
    run, case = prepared.run, prepared.case
    if prepared.code_only:
        result = await result_without_judge(case, *prepared.code_only)
        await _record_in_batch(FinishedRun(run, result))
        return
    try:
        verdict, usages = await _judge(prepared)
    except CancelledWorkError:
        await in_database(credits.settle, _reservations_of(run))
    except JudgeError as error:
        await _retry_or_fail(prepared, error)
    else:
        await _record_in_batch(FinishedRun(run, judged(case.messages, case.rubric, verdict), usages))
        if run.model_name in _judges_that_were_down:
            _judges_that_were_down.remove(run.model_name)
            await in_database(_end_outage, run.model_name)


# Step 2: prepare.


@transaction.atomic
def prepare(run_ids: Sequence[int]) -> list[PreparedRun | None]:
    """Load each run's transcript and reserve its credits.

    A run comes back as None if it has finished, is skipped, must wait, or is for earlier messages.
    """
    unfinished = Run.objects.filter(pk__in=run_ids, status__in=UNFINISHED)
    rows = summaries.locked(unfinished.values_list("conversation", flat=True))
    due: dict[str, list[Run]] = defaultdict(list)
    for summary in rows:
        run, conversation = summary.latest, summary.conversation
        if run and run.pk in run_ids and run.status in UNFINISHED and run.revision == conversation.revision:
            run.conversation = conversation
            due[summary.agent_id].append(run)

    summary_of = {summary.pk: summary for summary in rows}
    outcomes = [each for agent, runs in due.items() for each in _prepare_for_agent(agent, runs, summary_of)]
    _store_results([outcome for outcome in outcomes if isinstance(outcome, FinishedRun)], rows)
    if rows and (superseded := set(run_ids) - {run.pk for runs in due.values() for run in runs}):
        queueing.withdraw_superseded(unfinished.filter(pk__in=superseded), rows)
    prepared = {outcome.run.pk: outcome for outcome in outcomes if isinstance(outcome, PreparedRun)}
    return [prepared.pop(run_id, None) for run_id in run_ids]


_prepare_in_batch = Batcher(prepare)


def _prepare_for_agent(
    agent_id: str, runs: list[Run], summary_of: dict[int, ConversationSummary]
) -> list[PreparedRun | FinishedRun]:
    version = current_version(agent_id)
    config = version.config
    spec = catalogue.describe(config.model_name)
    limits = credits.locked_limits(agent_id, spec, config.sampling)
    sampler = Sampler(config, limits)
    outcomes: list[PreparedRun | FinishedRun] = []
    started, moved, waiting = [], [], []
    for run, case in zip(
        runs, cases_of(version.agent, [run.conversation for run in runs], config), strict=True
    ):
        run.rubric, priority = version, Priority(run.priority)
        summary, price = summary_of[run.conversation_id], cache(partial(generous_price_of, spec, case))
        if not run.requested and (code := queueing.reason_not_to_run(run.conversation, config)):
            outcomes.append(FinishedRun(run, Result(status=Status.SKIPPED, error_code=code)))
        elif run.queue != catalogue.queue_for(spec, priority):  # The agent has another judge by now.
            moved.append(run)
        elif not run.requested and (why := sampler.why_not(summary, priority, price)):
            outcomes.append(PreparedRun(run, case, (ErrorCode.NOT_SAMPLED, why)))
        elif (funds := credits.reserve(_reservations_of(run)[0], price, priority, limits)) is Funds.RESERVED:
            run.status, run.model_name = Status.IN_PROGRESS, spec.name
            started.append(run.pk)
            outcomes.append(PreparedRun(run, case))
        elif funds is Funds.HELD_BY_OTHERS:
            waiting.append(run)
        else:
            why = credits.explain_shortage(funds, price())
            outcomes.append(PreparedRun(run, case, (ErrorCode.NO_CREDITS, why)))
    sampler.save()
    Run.objects.filter(pk__in=started).update(status=Status.IN_PROGRESS, model_name=spec.name, rubric=version)
    queueing.enqueue_again(agent_id, moved)
    queueing.enqueue_again(agent_id, waiting, delay=WAIT_FOR_CREDITS_SECONDS)
    return outcomes


def _reservations_of(run: Run) -> list[str]:
    return [f"run {run.pk}", f"recheck {run.pk}"]


# Step 3: judge.


async def ask_own_judge(run: Run, case: Case) -> Answer[Verdict]:
    return await _ask(run, run.model_name, case, is_live=run.priority == Priority.LIVE)


# Gets a run's answer, before any recheck. `server/wiring.py` puts a function here that may share the work.
first_answer: Callable[[Run, Case], Awaitable[Answer[Verdict]]] = ask_own_judge


async def _ask(run: Run, judge: str, case: Case, is_live: bool = True) -> Answer[Verdict]:
    # A call may wait for a slot. A conversation that is erased meanwhile must not be sent.
    return await pool.evaluate(judge, case, is_live, is_wanted=Run.objects.filter(pk=run.pk).exists)


async def _judge(prepared: PreparedRun) -> tuple[Verdict, list[Usage]]:
    """Return the verdict to store, and the calls to charge for."""
    run, loop = prepared.run, asyncio.get_running_loop()
    decided: asyncio.Future[Verdict] = loop.create_future()
    case = replace(
        prepared.case, on_decided=lambda early: loop.call_soon_threadsafe(decided.set_result, early)
    )
    answer = asyncio.ensure_future(first_answer(run, case))
    either: list[asyncio.Future[Any]] = [answer, decided]
    try:
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if answer.done():
            verdict, usages = await _recheck(prepared, answer.result().value)
        else:  # The embedded judge has decided, and is still writing. A Critical grade does not wait.
            early, usages = await _recheck(prepared, decided.result())
            await early_grades.announce(run, case, early)
            verdict = with_rechecks_of(early, (await answer).value)
    finally:
        answer.cancel()
    return verdict, [answer.result().usage, *usages]


async def _recheck(prepared: PreparedRun, first: Verdict) -> tuple[Verdict, list[Usage]]:
    """Have the second model, if there is one, look at the first one's doubts and Critical failures."""
    run, doubts = prepared.run, case_to_recheck(prepared.case, first)
    if not doubts or not (name := await in_database(catalogue.rechecker)) or name == run.model_name:
        return first, []
    if not await in_database(_reserve_for_recheck, run, name, doubts):
        return not_rechecked(name, doubts, first, "Too few credits were free."), []
    verdict, usage = await recheck(name, partial(_ask, run, name), doubts, first, RECHECK_SECONDS)
    return verdict, [usage] if usage else []


@transaction.atomic
def _reserve_for_recheck(run: Run, judge: str, doubts: Case) -> bool:
    spec = catalogue.describe(judge)
    price, limits = (
        partial(generous_price_of, spec, doubts),
        credits.locked_limits(run.conversation.agent_id, spec),
    )
    funds = credits.reserve(_reservations_of(run)[1], price, Priority(run.priority), limits)
    return funds is Funds.RESERVED


async def _retry_or_fail(prepared: PreparedRun, error: JudgeError) -> None:
    run, case = prepared.run, prepared.case
    if (delay := retry_delay(error, run.failures)) is not None:  # This also counts the error in `failures`.
        await in_database(_retry_later, run, error, delay)
        return
    # A wrong key needs a person, and a prompt that is too long stays so. Only an outage passes by itself.
    will_last = isinstance(error, JudgeSetupError | ContextOverflowError)
    is_outage = error.code is ErrorCode.JUDGE_UNAVAILABLE and not will_last
    result = await result_without_judge(case, error.code, str(error))
    await _record_in_batch(FinishedRun(run, result, is_outage=is_outage))


@transaction.atomic
def _retry_later(run: Run, error: JudgeError, delay: float) -> None:
    summaries.lock([run.conversation_id])
    credits.settle(_reservations_of(run))
    unfinished = Run.objects.filter(pk=run.pk, status__in=UNFINISHED)
    for details in unfinished.values_list("details", flat=True):  # They may hold an early grade.
        details["error_message"] = storable(str(error))
        unfinished.update(status=Status.QUEUED, failures=run.failures, details=details)
        queueing.enqueue_again(run.conversation.agent_id, [run], delay=delay)


# Step 4: record.


@transaction.atomic
def record(finished: Sequence[FinishedRun]) -> list[None]:
    """Store results, except for runs that were erased or recorded by someone else meanwhile."""
    rows = summaries.locked([each.run.conversation_id for each in finished])
    by_id = {each.run.pk: each for each in finished}
    unfinished = dict(Run.objects.filter(pk__in=by_id, status__in=UNFINISHED).values_list("pk", "details"))
    new = [each for pk, each in by_id.items() if pk in unfinished]
    too_late = [each for pk, each in by_id.items() if pk not in unfinished]
    credits.settle([key for each in too_late for key in _reservations_of(each.run)])
    for each in new:
        each.run.details = unfinished[each.run.pk]  # It may have got an early grade since step 2.
        if each.is_outage:
            _evaluate_again_after_outage(each.run)
    _store_results(new, rows)
    return [None] * len(finished)


_record_in_batch = Batcher(record)

_RESULT_COLUMNS = [
    *("status", "error_code", "details", "finished_at", "failures"),
    *("rubric", "credits", "input_tokens", "output_tokens"),
]


def _store_results(finished: Sequence[FinishedRun], locked: Sequence[ConversationSummary]) -> None:
    """Write all that follows from finished runs. The caller has locked their conversations' summaries."""
    if not finished:
        return
    summary_of = {summary.pk: summary for summary in locked}
    # Always take agents in the same order, so that two transactions cannot deadlock on their rows.
    finished = sorted(finished, key=lambda each: (each.run.conversation.agent_id, each.run.pk))
    charges = [(each.run.conversation.agent_id, usage) for each in finished for usage in each.usages]
    credits.settle([key for each in finished for key in _reservations_of(each.run)], charges)
    runs = [_with_result(each) for each in finished]
    Run.objects.bulk_create(runs, update_conflicts=True, unique_fields=["id"], update_fields=_RESULT_COLUMNS)

    newly_graded = {}
    for run in runs:
        summary = summary_of[run.conversation_id]
        run.conversation = summary.conversation
        if summary.latest_id == run.pk:
            summary.latest = run
        if _replaces(run, summary.current):
            summary.current = newly_graded[summary] = run
    corrections.correct(*newly_graded)
    summaries.update(list({summary_of[run.conversation_id]: None for run in runs}))

    graded = [run for run in runs if run.result.grade]
    Event.objects.bulk_create(event for run in graded for event in _events(run))
    for agent_id, own in groupby(graded, lambda run: run.conversation.agent_id):
        record_suggestions(agent_id, [tag for run in own for tag in run.result.suggested_tags])
    # A slow run's Pass may have been withdrawn as it arrived. That leaves no result to announce.
    if news := [
        GradedConversation(run, s.conversation, s.result) for s, run in newly_graded.items() if s.result
    ]:
        after_grade(news)


def _with_result(finished: FinishedRun) -> Run:
    run, usages = finished.run, finished.usages
    if (code := finished.result.error_code) and "grade" in run.details:
        early_grades.end_without_judge(run, code, finished.result)
    else:
        run.set_result(finished.result)
    run.credits = sum(map(credits.charge_for, usages))
    run.input_tokens = sum(usage.input_tokens for usage in usages)
    run.output_tokens = sum(usage.output_tokens for usage in usages)
    return run


def _replaces(run: Run, current: Run | None) -> bool:
    """Tell whether a run becomes the current evaluation. A slow older run never replaces a newer one."""
    if not run.result.grade or not current or current == run:
        return bool(run.result.grade)
    # If the judge gave no answer this time, keep what it found in the same messages before.
    says_less = run.error_code and current.is_judged and run.revision == current.revision
    return run.pk > current.pk and not (says_less and current.result.grade is run.result.grade)


def _events(run: Run) -> Iterator[Event]:
    agent_id, result = run.conversation.agent_id, run.result
    yield Event.of(EventName.RUN_COMPLETED, agent_id, run=run.pk, model=run.model_name)
    yield Event.of(EventName.GRADE_GIVEN, agent_id, run=run.pk, grade=result.grade, step=result.grade_step)
    for criterion in result.failed():
        yield Event.of(EventName.CRITERION_FAILED, agent_id, run=run.pk, criterion=criterion.id)


# A run that failed because the judge was down is followed by another: when the judge answers again, or else
# after a wait that grows with each round.

AFTER_OUTAGE = "evaluate_after_outage"
OUTAGE_ROUNDS = 20  # About a day and a half in all.
# A conversation that always times out looks like an outage, and its provider may bill each attempt.
_ONE_ATTEMPT_LEFT = {ErrorCode.JUDGE_UNAVAILABLE: MAX_ATTEMPTS[ErrorCode.JUDGE_UNAVAILABLE] - 1}

_judges_that_were_down: set[str] = set()  # As this worker has seen it.


def _evaluate_again_after_outage(run: Run) -> None:
    _judges_that_were_down.add(run.model_name)
    same_messages = Run.objects.filter(conversation=run.conversation_id, revision=run.revision)
    if (number := same_messages.filter(error_code=ErrorCode.JUDGE_UNAVAILABLE).count() + 1) <= OUTAGE_ROUNDS:
        run.failures["outage_round"] = number
        delay = backoff(number, first=20, factor=1.5)
        background.enqueue(AFTER_OUTAGE, [run.pk], priority=Priority.BACKFILL, delay=delay)


@transaction.atomic
def _end_outage(judge: str) -> None:
    # Leave the last round waiting, or a judge that answers now and then would use up all rounds in minutes.
    _enqueue_after_outage(latest__model_name=judge, latest__failures__outage_round__lt=OUTAGE_ROUNDS)


def _enqueue_after_outage(**conditions: object) -> None:
    failed = ConversationSummary.objects.filter(
        state__in=["failed", "graded"], reason=ErrorCode.JUDGE_UNAVAILABLE
    )
    runs = failed.filter(latest__failures__has_key="outage_round", **conditions).values_list(
        "latest", flat=True
    )
    background.enqueue(AFTER_OUTAGE, runs, priority=Priority.BACKFILL, group_size=200)


@background.task(AFTER_OUTAGE, refill=_enqueue_after_outage)
async def evaluate_after_outage(*run_ids: int) -> None:
    await asyncio.gather(*map(_queue_successors_in_batch, run_ids))


@transaction.atomic
def _queue_successors(run_ids: Sequence[int]) -> list[None]:
    rows = summaries.locked(Run.objects.filter(pk__in=run_ids).values_list("conversation", flat=True))
    due = {row.pk for row in rows if row.latest_id in run_ids and row.reason == ErrorCode.JUDGE_UNAVAILABLE}
    runs = queueing.queue_requested(sorted(due - _in_cancelled_batch(due)), resumes=True)
    Run.objects.filter(pk__in=[run.pk for run in runs]).update(failures=_ONE_ATTEMPT_LEFT)
    return [None] * len(run_ids)


_queue_successors_in_batch = Batcher(_queue_successors)


def _in_cancelled_batch(conversation_ids: set[int]) -> set[int]:
    """Return those that failed in a batch which a person then cancelled, and are in no later batch."""
    runs = Run.objects.filter(conversation__in=conversation_ids, revision=F("conversation__revision"))
    batched = runs.exclude(batch=None).order_by("pk")
    last = {pk: rest for pk, *rest in batched.values_list("conversation", "batch__cancelled", "error_code")}
    return {pk for pk, (cancelled, code) in last.items() if cancelled and code == ErrorCode.JUDGE_UNAVAILABLE}
