"""Estimates the cost of evaluating a selection of conversations."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from django.db.models import Avg, Count, Max, QuerySet

from afterword.core.rubric import Rubric
from afterword.judge.prices import background_size, generous_price, likely_price
from afterword.server.grading.evaluations.models import ConversationSummary
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.labels.examples import examples_for
from afterword.server.platform.tasks.background import Priority
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.judges import catalogue
from afterword.server.setup.rubrics.versions import current_version
from afterword.server.setup.usage.credits import Limits, credits_for, daily_budget, left_today

IDS_A_QUERY = 5_000


@dataclass
class Estimate:
    conversations: int = 0
    credits: int = 0
    reserved: int = 0  # The largest reservation that any one conversation needs.
    ineligible: int = 0
    judges: dict[str, bool] = field(default_factory=dict)  # Whether each judge's price is known.
    over_budget: list[str] = field(default_factory=list)  # Agents whose daily budget has too little left.

    @property
    def needed(self) -> int:
        """The credits that must be free for the last conversation to start."""
        return self.credits - self.credits // max(self.conversations, 1) + self.reserved

    @property
    def is_priced(self) -> bool:
        return all(self.judges.values())

    def add(self, agent_id: str, number: int, mean_size: float, largest: int) -> None:
        """Count in some conversations of one agent. Their sizes are in bytes."""
        config = current_version(agent_id).config
        spec = catalogue.describe(config.model_name)
        background = background_of(agent_id, config)
        dollars = likely_price(spec, config, int(mean_size) + background)
        most = generous_price(spec, config, largest + background)
        self.conversations += number
        self.judges[spec.name] = dollars is not None or spec.is_none
        if not spec.is_none:
            self.credits += number * credits_for(dollars)
            self.reserved = max(self.reserved, credits_for(most))
        if (budget := daily_budget(config.sampling, spec)) is not None:
            left = left_today(Limits(agent_id, daily=budget), Priority.BACKFILL)
            if (number - 1) * credits_for(dollars) + credits_for(
                most
            ) > left and agent_id not in self.over_budget:
                self.over_budget.append(agent_id)


def estimate(selection: Filter) -> Estimate:
    result = Estimate()
    for rows in _parts(selection):
        eligible = rows.filter(conversation__never_evaluated="", conversation__status="completed")
        result.ineligible += rows.count()
        for agent_id, number, size, largest in eligible.values_list("agent").annotate(
            Count("pk"), Avg("conversation__size"), Max("conversation__size")
        ):
            result.add(agent_id, number, size, largest)
            result.ineligible -= number
    return result


def background_of(agent_id: str, rubric: Rubric) -> int:
    """Count the characters of instructions and examples that are sent with each conversation."""
    return background_size(Agent.objects.get(pk=agent_id).version.prompt, examples_for(agent_id, rubric))


def _parts(selection: Filter) -> Iterator[QuerySet[ConversationSummary]]:
    if selection.ids is None:
        yield selection.rows()
    else:
        for start in range(0, len(selection.ids), IDS_A_QUERY):
            yield selection.model_copy(update={"ids": selection.ids[start : start + IDS_A_QUERY]}).rows()
