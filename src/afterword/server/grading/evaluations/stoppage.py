"""Finds out whether grading has stopped for want of credits.

That happens before a limit is reached, because an evaluation must reserve more than it will cost.
"""

from dataclasses import dataclass

from afterword.core.evaluation import ErrorCode
from afterword.server.grading.evaluations.models import State
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.rollups import counts
from afterword.server.grading.evaluations.rollups.counts import RollupKind
from afterword.server.grading.evaluations.sampling import usual_reservation
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.judges import catalogue
from afterword.server.setup.rubrics.versions import current_versions
from afterword.server.setup.usage import credits


@dataclass(frozen=True)
class Stoppage:
    is_stopped: bool  # What is left of the monthly limit is too little for some agent's usual conversation.
    over_budget: list[Agent]  # The same holds for these agents' daily budgets.
    waiting: int  # Conversations that were skipped for want of credits.
    url: str


def find_stoppage() -> Stoppage:
    left, is_stopped, over_budget = credits.remaining(), False, []
    for version in current_versions():
        config, spec = version.config, catalogue.describe(version.config.model_name)
        budget = credits.daily_budget(config.sampling, spec)
        if not config.enabled or spec.is_none or (left is None and budget is None):
            continue
        needed = usual_reservation(version.agent_id, config)
        is_stopped |= left is not None and left < needed
        if budget is not None and budget - credits.spent_today(version.agent_id) < needed:
            over_budget.append(version.agent)
    reasons = counts.total(kinds=[RollupKind.STATE]).reasons
    waiting = sum(reasons[state, ErrorCode.NO_CREDITS] for state in State)
    return Stoppage(is_stopped, over_budget, waiting, Filter(reason=ErrorCode.NO_CREDITS.value).url())
