"""Starts and stops a trial, and runs its steps.

Each step is one background task: load the conversation, ask the judge, and record the answer. A step that is
done, erased or part of a stopped trial is neither asked nor recorded.
"""

import asyncio
from collections import defaultdict
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from afterword.core.evaluation import Result, regraded
from afterword.core.policy import Policy
from afterword.core.policy_criteria import propose
from afterword.core.rubric import MAX_POLICY, Rubric
from afterword.core.rubric_change import results_after, reworded
from afterword.core.text import storable
from afterword.core.verdict import CriterionResult, Outcome
from afterword.judge.base import Answer, Case, JudgeError, Usage
from afterword.judge.by_code import results_by_code
from afterword.judge.drafting import draft_criteria
from afterword.judge.policy_cases import propose_cases
from afterword.judge.retry import retry_delay
from afterword.server.grading.evaluations.cases import case_of
from afterword.server.grading.labels.digests import wording_of
from afterword.server.grading.labels.labelled import judged_criteria, labelled_conversations
from afterword.server.grading.teaching.examples import case_for
from afterword.server.grading.trials.models import Drafted, StepResult, Trial, TrialKind, TrialStep
from afterword.server.grading.trials.plans import is_outdated
from afterword.server.grading.trials.tools import known_tools
from afterword.server.ingest.conversations.erasure import RemovedContent
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.platform.database.threads import in_database
from afterword.server.platform.tasks import background
from afterword.server.platform.tasks.background import Priority
from afterword.server.platform.web.api import ApiError, ConflictError
from afterword.server.setup.judges import catalogue
from afterword.server.setup.usage import credits
from afterword.server.setup.usage.metered import CancelledWorkError, MeteredJudge

TRIAL_STEP = "trial_step"


class NoCreditsError(ApiError):
    def __init__(self, needed: int, left: int) -> None:
        super().__init__(
            402, "no_credits", f"This needs {needed:,} free credits, and {left:,} are left this month."
        )


@dataclass(frozen=True)
class PreparedStep:
    step: TrialStep
    case: Case | None = None  # None for a step about a passage of the policy.
    result: Result | None = None  # The conversation's current evaluation.
    labels: dict[str, Outcome] = field(default_factory=dict)


@transaction.atomic
def start(trial: Trial) -> None:
    """Queue the trial's steps if its plan holds and credits suffice. Starting again does nothing."""
    unstarted = Trial.objects.filter(pk=trial.pk, started_at=None, stopped=False)
    if not unstarted.update(started_at=timezone.now()):
        return
    if is_outdated(trial):
        raise ConflictError("The rubric, the policy or the judge has changed since this cost was worked out.")
    if (left := credits.remaining()) is not None and trial.needed_credits > left:
        raise NoCreditsError(trial.needed_credits, left)
    _enqueue(trial.steps.all())
    trial.refresh_from_db()


@transaction.atomic
def stop(trial: Trial) -> None:
    """Mark an unfinished trial as stopped. Its queued tasks then find nothing to do."""
    if trial.steps.filter(done=False).exists():
        trial.stopped = True
        trial.save(update_fields=["stopped"])


def _unfinished_steps() -> QuerySet[TrialStep]:
    # Use a subquery, not a join, so that an UPDATE tests `done` on the very row that it locks.
    running = Trial.objects.filter(started_at__isnull=False, stopped=False)
    return TrialStep.objects.filter(done=False, trial__in=running)


def _enqueue(steps: QuerySet[TrialStep], delay: float = 0) -> None:
    """Queue steps as bulk work outside the agent's partition, so that they don't wait for its backfill."""
    by_judge = defaultdict(list)
    for step_id, judge in steps.order_by("pk").values_list("pk", "judge"):
        by_judge[judge].append(step_id)
    for judge, ids in by_judge.items():
        queue = catalogue.queue_for(catalogue.describe(judge), Priority.BULK) if judge else background.GENERAL
        background.enqueue(TRIAL_STEP, ids, queue, priority=Priority.BULK, delay=delay)


@background.task(TRIAL_STEP, refill=lambda: _enqueue(_unfinished_steps()))
async def run_step(step_id: int) -> None:
    row = _unfinished_steps().filter(pk=step_id)
    if not (prepared := await in_database(_prepare, row)):
        return
    step = prepared.step
    judge = MeteredJudge(step.judge, Priority.BULK, step.trial.agent_id, row.exists)
    try:
        answer = await _ask(prepared, judge)
    except CancelledWorkError:
        return
    except JudgeError as error:
        await in_database(_retry_or_fail, row, step.failures, error)
    else:
        await in_database(_record, row, answer, judge)


@transaction.atomic
def _prepare(row: QuerySet[TrialStep]) -> PreparedStep | None:
    """Load what the judge needs. Return None if there is nothing to ask."""
    if not (step := row.select_related("trial__base", "conversation__agent").first()):
        return None
    trial, conversation, rubric = step.trial, step.conversation, step.trial.rubric
    if conversation is None:
        return PreparedStep(step)
    if trial.kind == TrialKind.QUESTION:
        return PreparedStep(step, _case(step, conversation, rubric.only(rubric.criteria)))
    if trial.kind == TrialKind.CRITERIA:
        changed = rubric.only(reworded(trial.base.config, rubric))
        return PreparedStep(step, _case(step, conversation, changed), conversation.summary.result)
    judged = rubric.only(judged_criteria(rubric))
    for found in labelled_conversations(trial.agent_id, judged, [conversation.pk]):
        labels = {key: label.outcome for key, label in found.labels.items()}
        return PreparedStep(step, _case(step, conversation, rubric), labels=labels)
    row.update(
        done=True, error="Its messages have changed since it was labelled, or its labels were removed."
    )
    return None


def _case(step: TrialStep, conversation: Conversation, rubric: Rubric) -> Case:
    return case_for(step.judge, conversation, case_of(conversation, rubric))


async def _ask(prepared: PreparedStep, judge: MeteredJudge) -> Answer[StepResult]:
    if prepared.step.trial.kind == TrialKind.TESTS:
        return await _propose_tests(prepared.step, judge)
    if not (case := prepared.case):
        return await _draft(prepared.step, judge)
    if not judge.name:  # Code decides all that has changed.
        return Answer(_step_result(prepared, await results_by_code(case)), Usage())
    answer = await judge.evaluate(case)
    return Answer(_step_result(prepared, answer.value.criteria_results), answer.usage)


async def _draft(step: TrialStep, judge: MeteredJudge) -> Answer[StepResult]:
    tools = await in_database(lambda: known_tools(step.trial.agent))
    if judge.name:
        answer = await draft_criteria(judge, step.passage, tools)
    else:
        answer = Answer(
            await asyncio.to_thread(lambda: propose(Policy(step.passage).clauses, tools)), Usage()
        )
    return Answer(
        StepResult(drafted=[Drafted(criterion=c, source=c.source) for c in answer.value]), answer.usage
    )


async def _propose_tests(step: TrialStep, judge: MeteredJudge) -> Answer[StepResult]:
    trial = step.trial
    tools = await in_database(lambda: known_tools(trial.agent))
    text = await in_database(lambda: trial.base.config.policy or trial.agent.version.prompt)
    policy = Policy(text[:MAX_POLICY])
    if not (clause := next((c for c in policy.clauses if c.source == step.passage), None)):
        return Answer(StepResult(), Usage())  # The instructions have changed, which the review page says.
    answer = await propose_cases(judge, clause, policy, tools)
    return Answer(StepResult(proposed=answer.value), answer.usage)


def _step_result(prepared: PreparedStep, answers: list[CriterionResult]) -> StepResult:
    if labels := prepared.labels:
        return StepResult(results=[answer for answer in answers if answer.id in labels], labels=labels)
    if not (before := prepared.result):
        return StepResult(results=answers)
    old, new = prepared.step.trial.base.config, prepared.step.trial.rubric
    # A label still holds for a criterion that was only renamed, so it overrules the judge's new answer.
    wordings = set(map(wording_of, old.criteria))
    same = {criterion.id for criterion in new.criteria if wording_of(criterion) in wordings}
    labelled = {result.id for result in before.criteria_results if result.review and result.id in same}
    counted = [answer for answer in answers if answer.id not in labelled]
    after = regraded(before, new, results_after(before.criteria_results, counted, old, new))
    return StepResult(results=answers, before=before.grade, after=after.grade)


@transaction.atomic
def _record(row: QuerySet[TrialStep], answer: Answer[StepResult], judge: MeteredJudge) -> None:
    found = answer.value.model_dump(mode="json", exclude_defaults=True)
    dollars = None if answer.usage.dollars is None else float(answer.usage.dollars)
    row.update(done=True, found=found, credits=judge.credits, dollars=dollars, seconds=judge.seconds)


@transaction.atomic
def _retry_or_fail(row: QuerySet[TrialStep], failures: dict[str, int], error: JudgeError) -> None:
    if (delay := retry_delay(error, failures)) is None:  # This also counts the error in `failures`.
        row.update(done=True, error=storable(str(error)))
    elif row.update(failures=failures):
        _enqueue(row, delay)


def erase_removed_content(removed: RemovedContent) -> None:
    """Delete the trial steps of conversations that have lost content, since each holds quotes."""
    if changed := [*removed.unquotable, *removed.edited]:
        TrialStep.objects.filter(conversation__in=changed).delete()
