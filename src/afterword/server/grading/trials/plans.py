"""Plans a trial's steps and estimates their cost. No judge is asked until the trial is started."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from django.db import transaction

from afterword.core.checks.expressions import refuse_invalid_checks
from afterword.core.errors import InputError, parse
from afterword.core.policy import Policy, PolicyClause
from afterword.core.rubric import MAX_POLICY, Rubric
from afterword.core.rubric_change import reworded
from afterword.core.stored_reading import as_authored, with_readings_of
from afterword.judge import policy_cases
from afterword.judge.drafting import CLAUSES_A_QUESTION, MAX_TOOL_CHARACTERS, passages
from afterword.judge.prices import generous_price, likely_price, price, question_price
from afterword.server.grading.evaluations.estimate import background_of
from afterword.server.grading.labels.labelled import judged_criteria, labelled_ids
from afterword.server.grading.trials.at_once import recent_conversations
from afterword.server.grading.trials.models import Question, Trial, TrialKind, TrialStep
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.judges import catalogue
from afterword.server.setup.rubrics.models import RubricVersion
from afterword.server.setup.rubrics.versions import current_version
from afterword.server.setup.usage.credits import credits_for

MAX_CONVERSATIONS = 200
_DRAFT_PROMPT_TOKENS = 2_500  # With the description of a dozen tools.
_TOKENS_A_CLAUSE = 80
_CASES_TOKENS = 600  # The reply with one clause's test cases.
MAX_TESTED_CLAUSES = 50

_Prices = tuple[Decimal | None, Decimal | None]  # What a step is likely to cost, and what it reserves.


def try_criteria(agent: Agent, criteria: Any, count: int) -> Trial:
    """Plan a trial of changed criteria on recent conversations. `criteria` is the full list."""
    base = current_version(agent.id)
    draft = with_readings_of(parse(Rubric, {"criteria": criteria}).with_ids(base.config), base.config)
    refuse_invalid_checks(draft)
    if {c.id: as_authored(c) for c in draft.criteria} == {c.id: as_authored(c) for c in base.config.criteria}:
        raise InputError.at("", "The criteria are as they were saved. Add, change or remove one first")
    if not (conversations := recent_conversations(agent, count)):
        raise InputError.at("", "This agent has no finished conversation to try them on yet")
    asked = base.config.only(reworded(base.config, draft))
    judge = catalogue.describe(base.config.model_name).name if judged_criteria(asked) else ""
    steps = [TrialStep(conversation=conversation, judge=judge) for conversation in conversations]
    extra = background_of(agent.id, asked)
    prices = [_prices(judge, asked, c.size + extra) for c in conversations if judge]
    return _save_trial(TrialKind.CRITERIA, base, steps, prices, draft.model_dump(mode="json")["criteria"])


def compare_judges(agent: Agent, judges: Sequence[str], count: int) -> Trial:
    """Plan a comparison. Each judge gets the whole rubric, so that cost and time match real use."""
    allowed = catalogue.models()
    if len(judges) != 2 or len(set(judges) & set(allowed)) != 2:
        raise InputError.at("judges", f"should be two different ones of: {', '.join(allowed)}")
    base = current_version(agent.id)
    if not (conversations := labelled(base, count)):
        raise InputError.at("", "No conversation of this agent has a label for its criteria yet")
    pairs = [(conversation, judge) for conversation in conversations for judge in judges]
    extra = background_of(agent.id, base.config)
    steps = [TrialStep(conversation=conversation, judge=judge) for conversation, judge in pairs]
    return _save_trial(
        TrialKind.JUDGES, base, steps, [_prices(j, base.config, c.size + extra) for c, j in pairs]
    )


def draft_rubric(agent: Agent, policy: str) -> Trial:
    """Plan proposals for a policy. A hosted judge makes them. With any other, code does, for free."""
    base = current_version(agent.id)
    if not Policy(policy[:MAX_POLICY]).clauses:
        raise InputError.at("instructions", "should not be empty")
    if len(policy) > MAX_POLICY:
        raise InputError.at("instructions", f"should have at most {MAX_POLICY:,} characters")
    if not (spec := catalogue.describe(base.config.model_name)).is_hosted:
        return _save_trial(TrialKind.DRAFT, base, [TrialStep(passage=policy)], [])
    steps = [TrialStep(passage=passage, judge=spec.name) for passage in passages(Policy(policy))]
    prices = [
        (
            price(spec, _DRAFT_PROMPT_TOKENS + len(step.passage) // 4, CLAUSES_A_QUESTION * _TOKENS_A_CLAUSE),
            question_price(spec, step.passage + " " * MAX_TOOL_CHARACTERS),
        )
        for step in steps
    ]
    return _save_trial(TrialKind.DRAFT, base, steps, prices)


def propose_tests(agent: Agent, clauses: Sequence[PolicyClause]) -> Trial:
    """Plan test cases for clauses of the policy, with one question to the agent's judge for each."""
    base = current_version(agent.id)
    if (spec := catalogue.describe(base.config.model_name)).is_none:
        raise InputError.at("", "Proposing tests needs a model, and this agent's judge is none")
    if not 0 < len(clauses) <= MAX_TESTED_CLAUSES:
        raise InputError.at("", f"Tick from 1 to {MAX_TESTED_CLAUSES} clauses")
    steps = [TrialStep(passage=clause.source, judge=spec.name) for clause in clauses]
    background = " " * (policy_cases.MAX_POLICY_CHARACTERS + policy_cases.MAX_TOOL_CHARACTERS)
    likely = price(spec, _DRAFT_PROMPT_TOKENS, _CASES_TOKENS)
    prices = [(likely, question_price(spec, step.passage + background)) for step in steps]
    return _save_trial(TrialKind.TESTS, base, steps, prices)


def ask_question(question: Question, base: RubricVersion, conversations: Sequence[Conversation]) -> Trial:
    """Plan the reading of one agent's part of a question's sample."""
    judge, asked = catalogue.describe(base.config.model_name).name, base.config.only([question.criterion])
    extra = background_of(base.agent_id, asked)
    steps = [TrialStep(conversation=conversation, judge=judge) for conversation in conversations]
    prices = [_prices(judge, asked, conversation.size + extra) for conversation in conversations]
    criteria = [question.criterion.model_dump(mode="json")]
    return _save_trial(TrialKind.QUESTION, base, steps, prices, criteria, question)


def is_outdated(trial: Trial) -> bool:
    """Tell whether the criteria, the policy or the judge that a plan was made from has changed since."""
    old, new = trial.base.config, current_version(trial.agent_id).config
    if trial.kind == TrialKind.JUDGES:
        return old != new  # Each judge gets the whole rubric.
    if trial.judges and trial.judges != [catalogue.describe(new.model_name).name]:
        return True
    if trial.kind in (TrialKind.DRAFT, TrialKind.TESTS):
        earlier = trial.agent.versions.filter(created_at__lte=trial.created_at).order_by("number").last()
        return (old.policy or (earlier and earlier.prompt)) != (new.policy or trial.agent.version.prompt)
    return trial.kind == TrialKind.CRITERIA and old.only(old.criteria) != new.only(new.criteria)


def labelled(version: RubricVersion, count: int) -> list[Conversation]:
    """Return the most recently labelled conversations. Labels of what code decides do not count."""
    judged = version.config.only(judged_criteria(version.config))
    ids = labelled_ids(version.agent_id, judged)[:count]
    found = Conversation.objects.in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]


def _prices(judge: str, rubric: Rubric, characters: int) -> _Prices:
    spec = catalogue.describe(judge)
    return likely_price(spec, rubric, characters), generous_price(spec, rubric, characters)


@transaction.atomic
def _save_trial(
    kind: TrialKind,
    base: RubricVersion,
    steps: list[TrialStep],
    prices: list[_Prices],
    criteria: Any = None,
    question: Question | None = None,
) -> Trial:
    likely = sum(credits_for(dollars) for dollars, _ in prices)
    margin = max((credits_for(most) - credits_for(dollars) for dollars, most in prices), default=0)
    trial = Trial.objects.create(
        agent_id=base.agent_id,
        kind=kind,
        question=question,
        base=base,
        criteria=criteria,
        judges=list(dict.fromkeys(step.judge for step in steps if step.judge)),
        likely_credits=likely,
        needed_credits=likely + margin,
        most_credits=sum(credits_for(most) for _, most in prices),
        is_priced=bool(prices) and all(dollars is not None for dollars, _ in prices),
    )
    for step in steps:
        step.trial = trial
    TrialStep.objects.bulk_create(steps)
    return trial
