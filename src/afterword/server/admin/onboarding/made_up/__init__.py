"""Adds a month of made-up history, as story.yaml describes it, so that a newcomer sees filled pages.

It belongs to separate agents, with no owner and with evaluation off. Nothing is judged, charged or announced.
"""

import random
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from afterword.core.conversation import Conversation
from afterword.server.admin.onboarding.made_up.story import NO_JUDGE, DemoAgent, Story
from afterword.server.grading.evaluations import history
from afterword.server.grading.evaluations.models import MADE_UP
from afterword.server.monitoring.analytics.drift import rises_in
from afterword.server.monitoring.analytics.models import DriftAlert, MadeUp
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.rubrics.config import EvaluationConfig
from afterword.server.setup.rubrics.models import RubricVersion

DAYS = 30
AUTHOR = "The demo"


@transaction.atomic
def add_history(share: float = 1) -> None:
    """Create the demo's agents that do not exist yet. `share` scales the number of conversations."""
    story, now = Story.load(), timezone.now()
    for demo_agent in story.agents:
        if not Agent.objects.filter(pk=demo_agent.id).exists():
            agent = _create(demo_agent, now)
            rubrics = _rubrics(story, demo_agent, agent, now)
            rng = random.Random(demo_agent.id)
            ages = sorted(rng.uniform(0, DAYS) for _ in range(round(demo_agent.conversations * share)))
            results = [_evaluated(story, demo_agent, rubrics, rng, now, age) for age in reversed(ages)]
            runs = (summary.current for summary in history.store(agent, results) if summary.current)
            DriftAlert.objects.bulk_create(rises_in(agent.id, runs))


def _create(demo_agent: DemoAgent, now: datetime) -> Agent:
    agent = Agent.objects.create(id=demo_agent.id, name=demo_agent.name, description=NO_JUDGE)
    MadeUp.objects.create(agent=agent)
    for number, version in enumerate(demo_agent.versions, 1):
        agent.versions.create(
            number=number, label=f"v{number}", instructions=version.instructions, author=AUTHOR
        )
        agent.versions.filter(number=number).update(created_at=now - timedelta(days=version.since))
    return agent


def _rubrics(story: Story, demo_agent: DemoAgent, agent: Agent, now: datetime) -> list[RubricVersion]:
    first = demo_agent.versions[0]
    wordings = [(first.since, {name: story.criteria[name].prompt for name in first.fails})]
    if change := demo_agent.reworded:
        wordings.append((change.since, wordings[0][1] | {change.name: change.prompt}))
    for number, (since, prompts) in enumerate(wordings, 1):
        config = {
            "enabled": False,
            "criteria": [
                {"name": name, "prompt": prompt, "priority": story.criteria[name].priority}
                for name, prompt in prompts.items()
            ],
            "tags": [{"name": name} for name in demo_agent.topics],
            "data_points": [{"name": "Refund amount", "data_type": "number"}],
        }
        data = EvaluationConfig.model_validate(config).with_ids().model_dump(mode="json")
        agent.rubric_versions.create(number=number, data=data, author=AUTHOR)
        agent.rubric_versions.filter(number=number).update(created_at=now - timedelta(days=since))
    return list(agent.rubric_versions.order_by("number"))


def _evaluated(
    story: Story,
    demo_agent: DemoAgent,
    rubrics: list[RubricVersion],
    rng: random.Random,
    now: datetime,
    age: float,
) -> history.Evaluated:
    at = now - timedelta(days=age)
    versions = [version for version in demo_agent.versions if version.since >= age]
    rubric = [rubric for rubric in rubrics if rubric.created_at <= at][-1]
    user = rng.randrange(demo_agent.conversations // 2 + 1)
    metadata = {key: _weighted_choice(random.Random(f"{key} {user}"), w) for key, w in story.metadata.items()}
    fails = {
        c: rate for v in versions for c, rate in (v.fails | v.fails_in.get(metadata["channel"], {})).items()
    }
    messages, result = story.generate(rng, _weighted_choice(rng, demo_agent.topics), fails, rubric.config)
    conversation = Conversation(
        id=f"made-up-{rng.getrandbits(40):010x}",
        messages=messages,
        completed_at=at,
        user_id=f"made-up-user-{user}",
        metadata=metadata,
        agent_version=f"v{len(versions)}",
    )
    return history.Evaluated(conversation, result, model_name=MADE_UP, rubric=rubric)


def _weighted_choice(rng: random.Random, weights: dict[str, int]) -> str:
    return rng.choices(list(weights), list(weights.values()))[0]
