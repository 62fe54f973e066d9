"""Plans and starts the reading of a question's conversations, and saves it as a tag or a criterion."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from django.db import transaction
from django.db.models import BigIntegerField, Max, QuerySet
from django.db.models.functions import Cast

from afterword.core.errors import InputError
from afterword.core.question import criterion_for
from afterword.core.reading import reading_of
from afterword.judge.spec import JudgeSpec
from afterword.server.grading.evaluations.models import ConversationSummary
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.teaching.plan import embedded_seconds
from afterword.server.grading.trials import plans, runner
from afterword.server.grading.trials.models import Question, Trial, TrialStep
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.setup.agents.services import lock
from afterword.server.setup.judges import catalogue
from afterword.server.setup.rubrics.models import RubricVersion
from afterword.server.setup.rubrics.versions import change_rubric, current_version, current_versions
from afterword.server.setup.usage import credits

SAMPLE, SLOW_SAMPLE = 200, 50  # The size of the first sample, and its size with a slow judge.
MAX_READ = 2_000

# Sampling judges the lowest `sample_key`s, so among graded conversations their own order is not random.
# One step of Lehmer's generator shuffles it.
_SHUFFLED = Cast("sample_key", BigIntegerField()) * 48_271 % (2**31 - 1)

WatchAs = Literal["tag", "yes_fails", "no_fails"]


def agents_in(selection: Filter) -> tuple[list[RubricVersion], list[RubricVersion]]:
    """Return the rubrics of the selection's agents: those with a model to ask, and those with none."""
    versions = current_versions(selection.agent)
    without = [version for version in versions if _judge_of(version).is_none]
    return [version for version in versions if version not in without], without


def ask(text: str, selection: Filter) -> Question:
    """Save a question and plan its first sample. Conversations that arrive later are no part of it."""
    criterion_for(text)
    newest = Conversation.objects.aggregate(pk=Max("pk"))["pk"] or 0
    fixed = selection.model_copy(update={"up_to": newest}).model_dump(mode="json")
    question = Question.objects.create(text=text.strip(), selection=fixed)
    try:
        plan_sample(question)
    except InputError:
        question.delete()
        raise
    return question


def plan_sample(question: Question) -> None:
    """Plan to read as many conversations again as were answered, in a fixed random order.

    Those that failed or were stopped come early in that order, and so are read again.
    """
    selection = Filter(**question.selection)
    versions, without_model = agents_in(selection)
    if without_model and not versions:
        raise InputError.at("", "A question needs a model, and the judge is none. Choose one in the rubric")
    started = TrialStep.objects.filter(trial__question=question, trial__started_at__isnull=False)
    answered = started.filter(done=True, error="")
    first = SLOW_SAMPLE if any(catalogue.is_slow(_judge_of(version)) for version in versions) else SAMPLE
    size = max(min(max(first, done := answered.count()), MAX_READ - done), 0)

    # Read before the transaction, since counting a large selection would hold up SQLite's other writers.
    rows = _readable(selection, versions).exclude(pk__in=answered.values("conversation"))
    ids = list(rows.order_by(_SHUFFLED, "pk").values_list("pk", flat=True)[:size])
    if not ids:
        raise InputError.at("", f"There is no {'further' if done else 'matching'} conversation to read")
    undrawn = rows.exclude(pk__in=started.values("conversation")).exclude(pk__in=ids).count()
    with transaction.atomic():
        _lock(question)
        if is_running(question) or answered.count() != done:
            return  # Someone has started a sample meanwhile.
        _planned(question).delete()
        found, by_agent = Conversation.objects.in_bulk(ids), defaultdict(list)
        for conversation in filter(None, map(found.get, ids)):
            by_agent[conversation.agent_id].append(conversation)
        for version in versions:
            if conversations := by_agent[version.agent_id]:
                plans.ask_question(question, version, conversations)
        Question.objects.filter(pk=question.pk).update(undrawn=undrawn)


@dataclass(frozen=True)
class Cost:
    """What the planned sample will cost."""

    plan: int  # Identifies the plan, so that Start cannot start one that replaced it.
    conversations: int
    judges: list[str]
    credits: int
    needed_credits: int
    is_priced: bool  # False unless every hosted judge has a known price.
    minutes: int  # The embedded judge's time.
    is_outdated: bool


def cost_of(question: Question) -> Cost | None:
    if not (trials := list(_planned(question).select_related("base"))):
        return None
    steps = list(TrialStep.objects.filter(trial__in=trials).values_list("judge", "conversation__size"))
    seconds = sum(embedded_seconds(size, 1) for judge, size in steps if JudgeSpec(judge).is_embedded)
    hosted = [trial for trial in trials if JudgeSpec(trial.judges[0]).is_hosted]
    likely = sum(trial.likely_credits for trial in trials)
    return Cost(
        plan=trials[0].pk,
        conversations=len(steps),
        judges=sorted({trial.judges[0] for trial in trials}),
        credits=likely,
        needed_credits=likely + max(trial.needed_credits - trial.likely_credits for trial in trials),
        is_priced=bool(hosted) and all(trial.is_priced for trial in hosted),
        minutes=math.ceil(seconds / 60),
        is_outdated=any(map(plans.is_outdated, trials)),
    )


@transaction.atomic
def start(question: Question, plan: int) -> None:
    """Start all the planned trials or none. Do nothing if `plan` has been started or replaced."""
    _lock(question)
    if not (cost := cost_of(question)) or cost.plan != plan:
        return
    if (left := credits.remaining_for_background()) is not None and cost.needed_credits > left:
        raise runner.NoCreditsError(cost.needed_credits, left)
    for trial in _planned(question):
        runner.start(trial)


@transaction.atomic
def stop(question: Question) -> None:
    _lock(question)
    for trial in question.trials.exclude(started_at=None):
        runner.stop(trial)


def is_running(question: Question) -> bool:
    return question.trials.filter(started_at__isnull=False, stopped=False, steps__done=False).exists()


@transaction.atomic
def keep_watching(question: Question, name: str, watch_as: WatchAs, author: str) -> None:
    """Add the question to each agent's rubric as it is now, unless that has it already."""
    asked = question.criterion
    area, item = "tags", {"description": asked.prompt}
    if watch_as != "tag":
        reading = reading_of(asked) if watch_as == "yes_fails" else reading_of(asked).flipped()
        area, item = "criteria", {"prompt": asked.prompt, "fails_when": reading.fails_when}
    for version in sorted(agents_in(Filter(**question.selection))[0], key=lambda each: each.agent_id):
        lock(agent := version.agent)
        items = current_version(agent.id).data[area]
        if any(item.items() <= each.items() for each in items):
            continue
        try:
            change_rubric(agent, {area: [*items, {"name": name, **item}]}, author)
        except InputError as error:
            raise InputError.at("", f"In the rubric of {agent.name}, {error.problems[0].message}") from None


def watched_as(question: Question, version: RubricVersion) -> list[str]:
    """Describe the tags and criteria of a rubric that ask this question."""
    prompt, config = question.criterion.prompt, version.config
    tags = [f"the tag “{tag.name}”" for tag in config.tags if tag.description == prompt]
    return tags + [f"the criterion “{each.name}”" for each in config.criteria if each.prompt == prompt]


def _readable(selection: Filter, versions: list[RubricVersion]) -> QuerySet[ConversationSummary]:
    agents = [version.agent_id for version in versions]
    return selection.rows().filter(
        agent__in=agents, conversation__status="completed", conversation__never_evaluated=""
    )


def _planned(question: Question) -> QuerySet[Trial]:
    return question.trials.filter(started_at=None).order_by("pk")


def _judge_of(version: RubricVersion) -> JudgeSpec:
    return catalogue.describe(version.config.model_name)


def _lock(question: Question) -> None:
    Question.objects.select_for_update().filter(pk=question.pk).first()
