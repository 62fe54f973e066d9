"""A reflection, from its trigger to its proposals.

1. **Start.** A person, the schedule or a spike of failures creates a `Reflection`. An agent's reflections run
   one after another.
2. **Gather.** One task collects evidence from recent failures. It asks no model, and reads a bounded number
   of rows however much traffic there is.
3. **Ask.** `judge/reflection` picks the next question from the agent's notebook. A task asks it, saves the
   answer, and enqueues itself again, so that other work can use the judge between two questions.
4. **End.** The reflection ends when no question is left, at its limit of questions, or if the judge is down.

Every write takes the agent's `ReflectionSchedule` lock, and then checks that its work is still to be done.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import groupby

from django.db import transaction
from django.db.models import F, Max, QuerySet
from django.utils import timezone
from pydantic import BaseModel

from afterword.core.evaluation import ErrorCode
from afterword.core.grade import Grade
from afterword.core.text import storable
from afterword.judge.base import JudgeError
from afterword.judge.reflection import gather
from afterword.judge.reflection.notebook import (
    EvidenceStatus,
    FailureEvidence,
    Notebook,
    PatternStage,
    Question,
    ReflectionStep,
)
from afterword.judge.reflection.steps import next_question
from afterword.judge.retry import retry_delay
from afterword.server.grading.evaluations.models import ConversationSummary, GradedConversation
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.query.pagination import page_of
from afterword.server.grading.evaluations.rollups import counts
from afterword.server.improvement.reflections import cleanup
from afterword.server.improvement.reflections.models import (
    Every,
    Reflection,
    ReflectionSchedule,
    Spike,
    StoredEvidence,
    Trigger,
)
from afterword.server.improvement.reflections.notebooks import LoadedNotebook, columns_of
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.monitoring.issues.models import Issue
from afterword.server.platform.database.threads import in_database
from afterword.server.platform.tasks import background
from afterword.server.platform.tasks.background import Priority
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.judges import catalogue
from afterword.server.setup.redaction.policies import before_judge
from afterword.server.setup.rubrics.versions import current_version, current_versions
from afterword.server.setup.usage.metered import CancelledWorkError, MeteredJudge

GATHER, ASK = "gather_failures", "reflect"

DAY = timedelta(days=1)
FAILURES_IN_A_DAY = 5  # This many failures of one criterion are a spike.
MAX_SPIKES_A_DAY = 3
SPIKE_DELAY = timedelta(minutes=5)  # Lets the rest of a burst of failures join the same reflection.
# The schedule is checked hourly. With whole days, each reflection would start an hour later than the last.
_PERIODS = {Every.DAY: DAY - timedelta(minutes=30), Every.WEEK: 7 * DAY - timedelta(minutes=30)}

WINDOW = timedelta(days=30)
_SELECTIONS = ({"grade": Grade.CRITICAL}, {"grade": Grade.WARNING}, {"sentiment": "negative"})
MAX_PER_SELECTION = 250

MAX_BAD_REPLIES = 2  # After this many, the question is skipped.
WILL_RESUME = "The next reflection goes on from here."


# Step 1: start.


def schedule_of(agent_id: str) -> Every:
    return Every(
        ReflectionSchedule.objects.filter(agent=agent_id).values_list("every", flat=True).first() or Every.DAY
    )


@transaction.atomic
def set_schedule(agent: Agent, every: Every) -> None:
    schedule = ReflectionSchedule.locked(agent.id)
    schedule.every = every
    schedule.save()


@transaction.atomic
def start_on_request(agent: Agent, by: str, issue: Issue | None = None) -> Reflection:
    """Start a reflection, on one issue if it is given, or return the one that is already under way."""
    ReflectionSchedule.locked(agent.id)
    if running := _unfinished(agent=agent, issue=issue).first():
        if not running.gathered:
            background.enqueue(GATHER, [running.pk])  # Skip any delay, since a person is waiting.
        return running
    return _start(agent.id, Trigger.REQUEST, by, issue)


@background.periodic_task("17 * * * *")
def start_due_reflections() -> None:
    latest = dict(Reflection.objects.values_list("agent").annotate(Max("created_at")))
    for rubric in current_versions():
        agent, period = rubric.agent, _PERIODS.get(schedule_of(rubric.agent_id))
        since = latest.get(agent.id, agent.created_at)
        if period and rubric.config.enabled and timezone.now() - since >= period:
            with transaction.atomic():
                ReflectionSchedule.locked(agent.id)
                if not _unfinished(agent=agent).exists():
                    _start(agent.id, Trigger.SCHEDULE)


def reflect_on_spike(graded: list[GradedConversation]) -> None:
    for agent_id, own in groupby(graded, lambda each: each.conversation.agent_id):
        _start_on_spike(agent_id, own)


def _start_on_spike(agent_id: str, finished: Iterable[GradedConversation]) -> None:
    """Start a reflection if a criterion keeps failing, at most once a day for each criterion.

    Failures count by when their conversation ended, so importing old history starts nothing.
    """
    now = timezone.now()
    recent = (each.result for each in finished if each.run.completed_at >= now - DAY)
    if not (failed := {c.id: c.name for result in recent for c in result.failed()}):
        return
    noted = Spike.objects.filter(agent=agent_id, at__gt=now - DAY).values_list("criterion", flat=True)
    if not (fresh := failed.keys() - set(noted)) or schedule_of(agent_id) is Every.NEVER:
        return
    failures = counts.total(agent_id, since=now - DAY, kinds=[counts.RollupKind.FAILED]).failed
    for criterion in sorted(key for key in fresh if failures[key] >= FAILURES_IN_A_DAY):
        ReflectionSchedule.locked(agent_id)
        Spike.objects.update_or_create(agent_id=agent_id, criterion=criterion, defaults={"at": now})
        own = Reflection.objects.filter(agent=agent_id)
        today = own.filter(trigger=Trigger.CRITERION, created_at__gt=now - DAY)
        if not own.filter(step=0, finished_at=None).exists() and today.count() < MAX_SPIKES_A_DAY:
            _start(agent_id, Trigger.CRITERION, failed[criterion])


def _start(agent_id: str, trigger: Trigger, by: str = "", issue: Issue | None = None) -> Reflection:
    reflection = Reflection.objects.create(agent_id=agent_id, trigger=trigger, started_by=by, issue=issue)
    _enqueue(reflection)
    return reflection


def _enqueue(reflection: Reflection, delay: float = 0) -> None:
    """Enqueue the task that an unfinished reflection needs next."""
    if reflection.gathered:
        # Reflections have a partition of their own, so that no question waits for an agent's whole backfill.
        queue = catalogue.queue_for(catalogue.describe(reflection.judge), Priority.BACKFILL)
        background.enqueue(ASK, [reflection.pk], queue, priority=Priority.BACKFILL, delay=delay)
        return
    if reflection.trigger == Trigger.CRITERION and not reflection.step:
        delay = max((reflection.created_at + SPIKE_DELAY - timezone.now()).total_seconds(), 0)
    background.enqueue(GATHER, [reflection.pk], priority=Priority.BACKFILL, delay=delay)


def _enqueue_unfinished() -> None:
    for reflection in _unfinished():
        _enqueue(reflection)


def _unfinished(**conditions: object) -> QuerySet[Reflection]:
    return Reflection.objects.filter(finished_at=None, **conditions).order_by("pk")


def _lock_unfinished(reflection: Reflection, **conditions: object) -> Reflection | None:
    """Lock the schedule and reload a reflection. Return None if it has ended or fails `conditions`."""
    ReflectionSchedule.locked(reflection.agent_id)
    return _unfinished(pk=reflection.pk, **conditions).first()


# Step 2: gather.


class GatherCounts(BaseModel):
    """What a reflection found in its first step."""

    conversations: int = 0  # Conversations in the window that had some trouble.
    is_capped: bool = False  # True if there were more, and only the latest were read.
    new: list[tuple[str, int]] = []  # Counts, by label, of the evidence that no earlier reflection had.
    sampled: int = 0
    left_out: int = 0
    rare_tool_errors: int = 0


@background.task(GATHER, refill=_enqueue_unfinished)
async def gather_task(reflection_id: int) -> None:
    await in_database(gather_failures, reflection_id)


def gather_failures(reflection_id: int) -> None:
    """Collect new evidence. Read outside any transaction, so that ingest never waits for this."""
    if not (reflection := _begin_gathering(reflection_id)):
        return
    agent_id, rubric = reflection.agent_id, current_version(reflection.agent_id).config
    since = _window_start(agent_id)
    cleanup.before_gathering(agent_id, since, rubric)
    wanted = [{"issue": str(reflection.issue_id)}] if reflection.issue_id else _SELECTIONS
    selections = (Filter.model_validate({"agent": agent_id, "since": since, **each}) for each in wanted)
    pages = [page_of(selection, MAX_PER_SELECTION) for selection in selections]
    # Skip conversations that changed after their evaluation, which may cite messages that are gone.
    rows = {
        s.pk: s for p in pages for s in p.rows if s.current and s.current.revision == s.conversation.revision
    }
    known = set(StoredEvidence.objects.filter(conversation__in=rows).values_list("conversation", "signal"))
    loaded = LoadedNotebook(reflection)
    # Redact before cutting excerpts, since a cut could split a secret. Each question is redacted again later.
    redact = before_judge(agent_id).only()
    results = {pk: redact.result(result) for pk, summary in rows.items() if (result := summary.result)}
    new_evidence, rare = gather.gather(loaded.notebook, results, rubric, known)
    for evidence in list(gather.to_be_quoted(loaded.notebook)):
        gather.quote(
            loaded.notebook, evidence, redact.messages(rows[evidence.conversation].conversation.messages())
        )
    _reopen(loaded.notebook, new_evidence)
    readings = Counter(evidence.reading for evidence in new_evidence)
    gathered = GatherCounts(
        conversations=len(rows),
        is_capped=any(page.next_cursor for page in pages),
        new=Counter(evidence.label for evidence in new_evidence).most_common(),
        sampled=readings[EvidenceStatus.UNREAD],
        left_out=readings[EvidenceStatus.LEFT_OUT],
        rare_tool_errors=rare,
    )
    _record_gathered(
        reflection, loaded, [(evidence, rows[evidence.conversation]) for evidence in new_evidence], gathered
    )


@transaction.atomic
def _begin_gathering(reflection_id: int) -> Reflection | None:
    found = _unfinished(pk=reflection_id).first()
    if not found or not (reflection := _lock_unfinished(found)) or reflection.gathered:
        return None
    if _unfinished(agent=reflection.agent_id, pk__lt=reflection.pk).exists():
        return None  # The earlier reflection enqueues this one when it ends.
    reflection.judge = catalogue.describe(current_version(reflection.agent_id).config.model_name).name
    reflection.step = ReflectionStep.GATHER
    reflection.save(update_fields=["judge", "step"])
    return reflection


def _window_start(agent_id: str) -> datetime:
    """Count the window back from the agent's latest grade, so that it also covers imported history."""
    latest = page_of(Filter(agent=agent_id, graded=True), 1).rows
    return min([timezone.now(), *(summary.at for summary in latest)]) - WINDOW


def _reopen(notebook: Notebook, new: list[FailureEvidence]) -> None:
    """Reopen the patterns whose covering passage was removed, and unclear ones that have new evidence."""
    for pattern in notebook.patterns.values():
        lost_its_cover = pattern.stage is PatternStage.COVERED and pattern.passage not in notebook.passages
        came_again = pattern.stage is PatternStage.UNCLEAR and any(
            evidence.signal == pattern.signal for evidence in new
        )
        if lost_its_cover or came_again:
            pattern.stage, pattern.passage, pattern.passage_is_wrong = PatternStage.NEW, None, False


@transaction.atomic
def _record_gathered(
    reflection: Reflection,
    loaded: LoadedNotebook,
    new_evidence: list[tuple[FailureEvidence, ConversationSummary]],
    gathered: GatherCounts,
) -> None:
    read = {summary.pk: summary.conversation.revision for _, summary in new_evidence}
    locked = Conversation.objects.select_for_update().filter(pk__in=read).order_by("pk")
    unchanged = {pk for pk, revision in locked.values_list("pk", "revision") if revision == read[pk]}
    if not (current := _lock_unfinished(reflection)) or current.gathered:
        return
    if loaded.is_intact():  # Otherwise a conversation was erased meanwhile, and gathering starts over.
        loaded.save()
        about = {"reflection": reflection, "agent_id": reflection.agent_id}
        rows = (
            StoredEvidence(**about, **columns_of(evidence), conversation_id=summary.pk, at=summary.at)
            for evidence, summary in new_evidence
            if summary.pk in unchanged
        )
        StoredEvidence.objects.bulk_create(rows, batch_size=500)
        cleanup.remove_unsupported(reflection.agent_id)
        current.gathered = gathered.model_dump()
        current.save(update_fields=["gathered"])
    _enqueue(current)


# Step 3: ask.


@dataclass(frozen=True)
class PendingQuestion:
    reflection: Reflection  # As it was when the question was picked.
    loaded: LoadedNotebook
    question: Question


@background.task(ASK)
async def ask_next_question(reflection_id: int) -> None:
    if not (pending := await in_database(pick_question, reflection_id)):
        return
    reflection, question = pending.reflection, pending.question
    judge = MeteredJudge(
        reflection.judge,
        Priority.BACKFILL,
        reflection.agent_id,
        is_wanted=_unfinished(pk=reflection_id, questions=reflection.questions).exists,
        on_charge=lambda n: Reflection.objects.filter(pk=reflection_id).update(credits=F("credits") + n),
    )
    try:
        answer = await judge.ask(question.instructions, question.text, question.reply)
    except CancelledWorkError:
        return  # Another task has recorded an answer, or the agent was deleted.
    except JudgeError as error:
        await in_database(_retry_or_give_up, pending, error)
    else:
        await in_database(record_answer, pending, answer.value)


def pick_question(reflection_id: int) -> PendingQuestion | None:
    """Return the next question. If there is none to ask, end the reflection and return None."""
    reflection = _unfinished(pk=reflection_id).select_related("agent").first()
    if not reflection or not reflection.gathered:  # A restore may have gone back to before the gathering.
        return None
    loaded = LoadedNotebook(reflection)
    question, limit = next_question(loaded.notebook), loaded.notebook.limits.questions
    if question and reflection.questions < limit:
        _unfinished(pk=reflection.pk, step__lt=question.step).update(step=question.step)
        return PendingQuestion(reflection, loaded, question)
    _end(reflection, loaded, f"It reached its limit of {limit} questions. {WILL_RESUME}" if question else "")
    return None


@transaction.atomic
def record_answer(pending: PendingQuestion, reply: BaseModel | None) -> None:
    """Save the judge's answer, unless another task has answered this question. None skips the question."""
    if not (reflection := _lock_unfinished(pending.reflection, questions=pending.reflection.questions)):
        return
    _unfinished(pk=reflection.pk).update(questions=F("questions") + 1, failures={}, problem="")
    # Drop the answer if a conversation was erased while the model read it, since the answer may quote it.
    if pending.loaded.is_intact():
        pending.question.note(reply)
        pending.loaded.save()
    _enqueue(reflection)


@transaction.atomic
def _retry_or_give_up(pending: PendingQuestion, error: JudgeError) -> None:
    if not (reflection := _lock_unfinished(pending.reflection, questions=pending.reflection.questions)):
        return
    problem, failures = storable(f"{error.code.explanation}: {error}").rstrip("."), reflection.failures
    delay = retry_delay(error, failures)
    if error.code is not ErrorCode.JUDGE_UNAVAILABLE and failures.get(error.code, 0) >= MAX_BAD_REPLIES:
        record_answer(pending, None)
    elif delay is None:
        _end(reflection, pending.loaded, f"{problem}. {WILL_RESUME}")
    else:
        _unfinished(pk=reflection.pk).update(failures=failures, problem=f"{problem}.")
        _enqueue(reflection, delay)


# Step 4: end.


@transaction.atomic
def _end(reflection: Reflection, loaded: LoadedNotebook, problem: str) -> None:
    if not _lock_unfinished(reflection, questions=reflection.questions):
        return
    if loaded.is_intact():
        loaded.save()
    step = F("step") if problem else ReflectionStep.PROPOSE
    _unfinished(pk=reflection.pk).update(finished_at=timezone.now(), problem=problem, step=step)
    if following := _unfinished(agent=reflection.agent_id).first():
        _enqueue(following)
