"""Draws the sample of an agent's conversations, and paces it by the daily budget. See `core/sampling.py`."""

from collections.abc import Callable
from datetime import timedelta
from decimal import Decimal
from functools import cached_property
from statistics import fmean
from typing import Any

from django.db.models import QuerySet, Sum
from django.utils import timezone

from afterword.core.sampling import Forecast, position_of, still_to_come
from afterword.judge.prices import generous_price, likely_price
from afterword.server.grading.evaluations.estimate import background_of
from afterword.server.grading.evaluations.models import SAMPLE_KEYS, ConversationSummary, Run, State
from afterword.server.grading.evaluations.rollups import counts, spans
from afterword.server.grading.evaluations.rollups.counts import RollupKind
from afterword.server.platform.tasks.background import Priority
from afterword.server.setup.judges import catalogue
from afterword.server.setup.rubrics.config import EvaluationConfig
from afterword.server.setup.usage import credits
from afterword.server.setup.usage.credits import Funds, Limits

RECENT = 200  # The forecast reads this many conversations, for their metadata and their cost.
_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)


class Sampler:
    """Decides for the runs that are prepared together. Their summaries and `limits` must be locked."""

    def __init__(self, config: EvaluationConfig, limits: Limits) -> None:
        self._config, self._limits = config, limits
        self._left: dict[Priority, int] = {}
        self._changed: dict[int, ConversationSummary] = {}

    def why_not(
        self, summary: ConversationSummary, priority: Priority, price: Callable[[], Decimal | None]
    ) -> str:
        """Draw a conversation. Return why the judge is not to read it, or "" if it is."""
        sampling, daily = self._config.sampling, self._limits.daily
        if not sampling.is_on:
            self._decide(summary, None)
            return ""
        if daily is not None and priority not in self._left:
            self._left[priority] = credits.left_today(self._limits, priority)
        # Do this before the draw. Otherwise the undrawn would count as represented by runs that never happen.
        if daily is not None and credits.credits_for(price()) > self._left[priority]:
            self._decide(summary, 0)
            return credits.explain_shortage(Funds.OVER_DAILY_BUDGET, price())
        if sampling.always_judges(summary.conversation.metadata):
            probability = 1.0
        elif summary.probability:  # A later turn keeps the first one's decision.
            probability = summary.probability
        elif daily is None:
            probability = sampling.rate
        else:
            probability = self._forecast.probability(sampling.rate, self._left[priority])
        self._decide(summary, probability)
        return "" if summary.sampled else f"Its chance of being judged was {100 * probability:.3g}%."

    def save(self) -> None:
        columns = ["probability", "sampled", "sample_key"]
        ConversationSummary.objects.bulk_update(self._changed.values(), columns)

    def _decide(self, summary: ConversationSummary, probability: float | None) -> None:
        if probability == summary.probability:
            return
        summary.probability, summary.sampled = probability, None
        if probability is not None:
            position = position_of(summary.agent_id, summary.conversation.external_id)
            summary.sampled = position < probability
            # The lowest keys are now the drawn ones, so people's review sample needs no weights.
            summary.sample_key = int(position * SAMPLE_KEYS)
        self._changed[summary.pk] = summary

    @cached_property
    def _forecast(self) -> Forecast:
        return forecast(self._limits.agent_id, self._config)


def forecast(agent_id: str, config: EvaluationConfig) -> Forecast:
    """Forecast the rest of today (UTC) from the rollups and the latest conversations. Costs are credits."""
    now, midnight = timezone.now(), credits.day_start()
    end = spans.start_of(spans.quarter_of(now))  # Whole quarters of an hour are read from the rollups alone.
    edges = [end - _DAY - _HOUR, end - _DAY, midnight]
    same_hour, rest = counts.between(edges, agent_id, [RollupKind.STATE])
    earlier, last_hour, since = counts.between([None, end - _HOUR, end, None], agent_id, [RollupKind.STATE])
    coming = still_to_come(
        max(last_hour.conversations, since.conversations),
        (midnight + _DAY - now) / _HOUR,
        same_hour.conversations,
        rest.conversations,
    )
    waiting = (earlier + last_hour + since).states[State.WAITING]

    rules = config.sampling
    always_share = fmean([*map(rules.always_judges, recent_metadata(agent_id))] or [0]) if rules.always else 0
    return Forecast(waiting + coming, always_share, _usual_cost(agent_id, config))


def recent_metadata(agent_id: str) -> list[dict[str, Any]]:
    return list(_recent(agent_id).values_list("conversation__metadata", flat=True))


def _recent(agent_id: str, **conditions: str) -> QuerySet[ConversationSummary]:
    return ConversationSummary.objects.filter(agent=agent_id, **conditions).order_by("-at")[:RECENT]


def usual_reservation(agent_id: str, config: EvaluationConfig) -> int:
    spec = catalogue.describe(config.model_name)
    return credits.credits_for(generous_price(spec, config, _usual_size(agent_id, config)))


def _usual_cost(agent_id: str, config: EvaluationConfig) -> float:
    """Return what the latest conversations cost with all their turns, or else the judge's likely price."""
    spec = catalogue.describe(config.model_name)
    ids = list(_recent(agent_id, state=State.GRADED).values_list("pk", flat=True))
    runs = Run.objects.filter(conversation__in=ids, model_name=spec.name, credits__gt=0)
    if costs := [cost for _, cost in runs.values_list("conversation").annotate(Sum("credits"))]:
        return fmean(costs)
    return credits.credits_for(likely_price(spec, config, _usual_size(agent_id, config)))


def _usual_size(agent_id: str, config: EvaluationConfig) -> int:
    sizes = list(_recent(agent_id).values_list("conversation__size", flat=True))
    return int(fmean(sizes or [0])) + background_of(agent_id, config)
