"""The two transactions of a run: one before the judge is asked, and one after."""

from dataclasses import dataclass
from decimal import Decimal
from functools import partial

from django.db import transaction
from django.dispatch import Signal

from afterword.core.evaluation import ErrorCode, Result, Status, unjudged
from afterword.core.rubric import Rubric
from afterword.core.text import storable
from afterword.judge.base import Case, JudgeError, JudgeSetupError, Usage
from afterword.judge.prices import generous_price_of
from afterword.judge.retry import retry_delay
from afterword.server.conversations.models import Conversation
from afterword.server.evaluations import corrections, outages, standings
from afterword.server.evaluations.models import Run, Standing
from afterword.server.evaluations.queueing import reason_not_to_run
from afterword.server.events.models import Event, EventName
from afterword.server.judges import catalogue
from afterword.server.labels.lessons import lessons_for
from afterword.server.rubrics.suggestions import note_suggestions
from afterword.server.rubrics.versions import current_version
from afterword.server.usage import credits
from afterword.server.usage.credits import Funds
from afterword.server.worker import jobs
from afterword.server.worker.jobs import Ticket

# With the `run` that has just become its conversation's current evaluation, and its `result` as people's
# labels correct it.
evaluation_finished = Signal()
# With `finished`, a list of `Finished`. Under load one transaction finishes many runs.
evaluations_finished = Signal()

MADE_UP = "made-up"  # The `model_name` of the demo's history, which no judge has read.
_WAIT_FOR_CREDITS_SECONDS = 1


@dataclass(frozen=True)
class Attempt:
    ticket: Ticket
    run: Run
    case: Case


@dataclass(frozen=True)
class Finished:
    """A run that has just become its conversation's current evaluation."""

    run: Run
    conversation: Conversation
    result: Result  # As people's labels correct it.


@transaction.atomic
def begin(ticket: Ticket) -> Attempt | None:
    """None when the judge is not to be asked now."""
    rows = standings.locked(Run.objects.filter(pk=ticket.target).values_list("conversation", flat=True))
    if not jobs.holds(ticket):
        return None
    if (
        not rows
        or not (run := rows[0].latest)
        or run.pk != ticket.target
        or run.revision != rows[0].conversation.revision
    ):
        _drop(ticket, rows)
        return None

    standing, conversation = rows[0], rows[0].conversation
    run.rubric = current_version(standing.agent_id)
    config = run.rubric.config
    spec = catalogue.describe(config.model_name)
    if not run.requested and (code := reason_not_to_run(conversation, config)):
        _conclude(ticket, standing, run, Result(status=Status.SKIPPED, error_code=code))
        return None
    if (queue := catalogue.queue_of(spec)) != ticket.queue:
        jobs.postpone(ticket, 0, queue)
        return None
    case = case_of(conversation, config)
    price = partial(generous_price_of, spec, case)
    funds = credits.reserve(ticket, price)
    if funds is Funds.HELD_BY_OTHERS:
        jobs.postpone(ticket, _WAIT_FOR_CREDITS_SECONDS)
        return None
    if funds is Funds.EXHAUSTED:
        result = unjudged(case.messages, config, ErrorCode.NO_CREDITS, _shortage(price()))
        _conclude(ticket, standing, run, result)
        return None

    run.status, run.model_name = Status.IN_PROGRESS, spec.name
    run.save(update_fields=["status", "model_name", "rubric"])
    return Attempt(ticket, run, case)


def case_of(conversation: Conversation, rubric: Rubric) -> Case:
    agent = conversation.agent
    version = agent.versions.filter(label=conversation.agent_version).order_by("number").last()
    return Case(
        conversation.messages(),
        rubric,
        agent_name=agent.name,
        agent_description=agent.description,
        agent_instructions=(version or agent.version).prompt,
        lessons=lessons_for(agent.id, rubric, conversation.pk),
    )


@transaction.atomic
def finish(attempt: Attempt, result: Result, *usages: Usage) -> None:
    """Records the result, the pointer, the charge, the counts, the events and the alerts, or none of them."""
    run = attempt.run
    rows = standings.locked([run.conversation_id])
    if not jobs.holds(attempt.ticket):
        return
    if not rows or not Run.objects.filter(pk=run.pk).exists():
        jobs.finish(attempt.ticket)  # It was erased while the judge read it.
        return
    for usage in usages:
        run.credits += credits.charge(rows[0].agent_id, usage)
        run.input_tokens += usage.input_tokens
        run.output_tokens += usage.output_tokens
    _conclude(attempt.ticket, rows[0], run, result)


@transaction.atomic
def retry_or_fail(attempt: Attempt, error: JudgeError) -> None:
    run, case = attempt.run, attempt.case
    if (delay := retry_delay(error, run.failures)) is None:
        finish(attempt, unjudged(case.messages, case.rubric, error.code, str(error)))
        # A wrong key needs a person, and a batch has one watching. An outage may pass by itself.
        if error.code is ErrorCode.JUDGE_UNAVAILABLE and not (
            isinstance(error, JudgeSetupError) or run.batch_id
        ):
            outages.come_back_later(run)
        return
    standings.locked([run.conversation_id])
    if jobs.postpone(attempt.ticket, delay):
        waiting = {"status": Status.QUEUED, "details": {"error_message": storable(str(error))}}
        Run.objects.filter(pk=run.pk).update(failures=run.failures, **waiting)


def _drop(ticket: Ticket, rows: list[Standing]) -> None:
    """The conversation was erased, or has gone on since this run was queued."""
    jobs.finish(ticket)
    Run.objects.filter(pk=ticket.target).delete()
    for standing in rows:
        standing.latest = standing.conversation.runs.order_by("pk").last()
    standings.update(rows)


def _conclude(ticket: Ticket, standing: Standing, run: Run, result: Result) -> None:
    jobs.finish(ticket)
    run.set_result(result)
    run.save(update_fields=_RESULT_COLUMNS)
    if standing.latest_id == run.pk:
        standing.latest = run
    if becomes_current := _replaces(run, standing.current):
        standing.current = run
        corrections.correct(standing)
    standings.update([standing])
    if result.grade:
        _record_events(standing.agent_id, run)
        note_suggestions(standing.agent_id, result.suggested_tags)
    if becomes_current:
        evaluation_finished.send(None, run=run, result=standing.result)
        evaluations_finished.send(
            None, finished=[Finished(run, standing.conversation, standing.result or result)]
        )


def _replaces(run: Run, current: Run | None) -> bool:
    """The pointer only moves forward, so a slow older run never overwrites a newer one."""
    if not run.result.grade or not current:
        return bool(run.result.grade)
    # A Critical that the judge had no part in would only lose what it found in the same messages before.
    says_less = run.error_code and not current.error_code and run.revision == current.revision
    return run.pk > current.pk and not (says_less and current.result.grade is run.result.grade)


def _shortage(dollars: Decimal | None) -> str:
    return (
        f"Credits that it must reserve: {credits.credits_for(dollars):,}. Left: {credits.remaining() or 0:,}."
    )


_RESULT_COLUMNS = [
    *("status", "error_code", "details", "finished_at", "failures"),
    *("rubric", "credits", "input_tokens", "output_tokens"),
]


def _record_events(agent_id: str, run: Run) -> None:
    result = run.result
    Event.objects.bulk_create(
        [
            Event.of(EventName.RUN_COMPLETED, agent_id, run=run.pk, model=run.model_name),
            Event.of(EventName.GRADE_GIVEN, agent_id, run=run.pk, grade=result.grade, step=result.grade_step),
            *(
                Event.of(EventName.CRITERION_FAILED, agent_id, run=run.pk, criterion=c.id)
                for c in result.failed()
            ),
        ]
    )
