"""Drift alerts tell an agent's owner when a criterion starts to fail more often.

1. The transaction that records a grade calls `watch_for_drift`, which keeps a `DriftSample`.
2. Every hour, `detect_drift` adds the new samples to each criterion's `DriftWindow`, and tests it for a rise
   (`core/statistics/drift.py`).
3. A rise is stored as a `DriftAlert`, and announced.

The rollups cannot serve here, since backfills and people's corrections rewrite them.
"""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import asdict, astuple, dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cache

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from afterword.core.rubric import Criterion
from afterword.core.statistics.drift import MEMORY, Series
from afterword.core.statistics.rate import Rate, WeightedCount
from afterword.core.stored_reading import as_authored
from afterword.core.verdict import Outcome
from afterword.notifiers.notice import Notice
from afterword.server.grading.evaluations.models import GradedConversation, Run
from afterword.server.monitoring.alerts.delivery import announce
from afterword.server.monitoring.alerts.models import Delivery
from afterword.server.monitoring.analytics.measures import out_of, percent
from afterword.server.monitoring.analytics.models import DriftAlert, DriftSample, DriftWindow, Subscription
from afterword.server.platform.tasks import background
from afterword.server.platform.web.environment import public_address, public_url
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.rubrics.models import RubricVersion

TOPIC = "drift"
HOUR = timedelta(hours=1)
MAX_LATENESS = timedelta(days=2)  # Allows a nightly import. Later arrivals are history.
SAMPLES_KEPT_FOR = timedelta(days=7)  # A conversation that resumes later than this counts as a new one.

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_CHUNK_SIZE = 500


@dataclass
class HourlyOutcomes:
    """One criterion's results since the last check, by the hour."""

    criterion: Criterion
    rubric_size: int
    rates: dict[int, Rate] = field(default_factory=dict)

    def add(self, at: datetime, outcome: Outcome, weight: float) -> None:
        if outcome is not Outcome.UNKNOWN and weight:
            hour, failed = hour_of(at), int(outcome is Outcome.FAILURE)
            one = Rate.of(WeightedCount.of(failed, weight), WeightedCount.of(1, weight))
            self.rates[hour] = self.rates.get(hour, Rate(0, 0)) + one


def hour_of(moment: datetime) -> int:
    return (moment - _EPOCH) // HOUR


def watch_for_drift(finished: list[GradedConversation]) -> None:
    observe(*(each.run for each in finished))


def observe(*runs: Run) -> None:
    fair = filter(_is_fair_sample, runs)
    samples = [DriftSample(conversation_id=run.conversation_id, run=run, at=run.completed_at) for run in fair]
    DriftSample.objects.bulk_create(
        samples, update_conflicts=True, unique_fields=["conversation"], update_fields=["run", "at"]
    )


def _is_fair_sample(run: Run) -> bool:
    """Leave out runs that are no fair sample of current traffic.

    Those are runs that a person chose, imported history, and runs that the judge failed, which get a grade
    only if a check by code fails.
    """
    is_history = run.completed_at < run.created_at - MAX_LATENESS
    return not (run.requested or run.batch_id or is_history or run.error_code)


# By a quarter past, the hour's conversations have been judged, and most have had their last turn.
@background.periodic_task("15 * * * *")
def detect_drift() -> None:
    """Test each agent for drift, using the conversations that ended before this hour began."""
    now = timezone.now()
    hour = hour_of(now)
    due = DriftSample.objects.filter(counted=False, at__lt=_EPOCH + hour * HOUR)
    for agent_id in set(due.values_list("conversation__agent", flat=True)):
        # More samples may arrive meanwhile, so mark only these as counted.
        ids = list(due.filter(conversation__agent=agent_id).values_list("pk", flat=True))
        parts = [
            due.filter(pk__in=ids[start : start + _CHUNK_SIZE]) for start in range(0, len(ids), _CHUNK_SIZE)
        ]
        weighted = (
            p.select_related("run").annotate(weight=F("conversation__summary__weight")) for p in parts
        )
        outcomes = _count_outcomes(agent_id, ((o.run, o.weight) for p in weighted for o in p.iterator()))
        with transaction.atomic():
            if Agent.objects.select_for_update(no_key=True).filter(pk=agent_id).exists():
                for part in parts:
                    part.update(counted=True)
                rises = (
                    _update_window(agent_id, setting, found, hour) for setting, found in outcomes.items()
                )
                _store_and_announce(agent_id, list(filter(None, rises)), now)
    DriftSample.objects.filter(counted=True, at__lt=now - SAMPLES_KEPT_FOR).delete()
    DriftWindow.objects.filter(looked_at__lt=hour - MEMORY).delete()


def latest_rises(agent_id: str) -> list[DriftAlert]:
    rises = DriftAlert.objects.filter(agent=agent_id) if agent_id else DriftAlert.objects.all()
    return list(rises.order_by("-until", "pk")[:100])


def rises_in(agent_id: str, runs: Iterable[Run]) -> Iterator[DriftAlert]:
    """Yield the rises that hourly checks would have found in these runs, without saving or announcing any."""
    for outcomes in _count_outcomes(agent_id, ((run, 1) for run in runs)).values():
        series = Series(min(outcomes.rates))
        for hour in sorted(outcomes.rates):
            series.add_rate(hour, outcomes.rates[hour])
            if rise := _find_rise(agent_id, outcomes, series):
                yield rise


def _find_rise(agent_id: str, outcomes: HourlyOutcomes, series: Series) -> DriftAlert | None:
    if not (shift := series.look(outcomes.rubric_size)):
        return None
    criterion = outcomes.criterion
    return DriftAlert(
        agent_id=agent_id,
        criterion=criterion.id,
        name=criterion.name,
        since=_EPOCH + shift.first_hour * HOUR,
        until=_EPOCH + shift.end_hour * HOUR,
        failed=shift.recent.hits,
        decided=shift.recent.count,
        failed_before=shift.before.hits,
        decided_before=shift.before.count,
        weights={
            side: [astuple(part) for part in rate.weights]
            for side, rate in (("recent", shift.recent), ("before", shift.before))
            if rate.weights
        },
    )


def _count_outcomes(agent_id: str, runs: Iterable[tuple[Run, float]]) -> dict[str, HourlyOutcomes]:
    """Count outcomes by `DriftWindow.setting`. A reworded criterion or another judge starts a new window.

    Each run comes with its sampling weight, so that a change in who is sampled does not look like drift.
    """
    outcomes: dict[str, HourlyOutcomes] = {}

    @cache
    def by_criterion(rubric_id: int | None, judge: str) -> dict[str, HourlyOutcomes]:
        own = {}
        rubrics = RubricVersion.objects.filter(agent=agent_id, pk=rubric_id or 0)
        criteria = [criterion for rubric in rubrics for criterion in rubric.config.criteria]
        for criterion in criteria:
            wording = as_authored(criterion).model_dump_json(
                exclude={"priority", "source", "clauses"}, exclude_defaults=True
            )
            digest = hashlib.sha256((wording + judge).encode()).hexdigest()
            own[criterion.id] = outcomes.setdefault(digest, HourlyOutcomes(criterion, len(criteria)))
        return own

    for run, weight in runs:
        for result in run.result.criteria_results:
            judge = f"{run.model_name} with the embedded judge" if result.answered_by else run.model_name
            if found := by_criterion(run.rubric_id, judge).get(result.id):
                found.add(run.completed_at, result.result, weight)
    return {setting: found for setting, found in outcomes.items() if found.rates}


def _update_window(agent_id: str, setting: str, outcomes: HourlyOutcomes, hour: int) -> DriftAlert | None:
    # Start the series earlier, since an import is judged in any order.
    fresh = {"series": asdict(Series(min(outcomes.rates) - MAX_LATENESS // HOUR))}
    window, _ = DriftWindow.objects.get_or_create(agent_id=agent_id, setting=setting, defaults=fresh)
    if window.looked_at >= hour:
        return None  # Another worker has checked, and a second test would raise the false alarm rate.
    series = Series(**window.series)
    for past in sorted(outcomes.rates):
        series.add_rate(past, outcomes.rates[past])
    rise = _find_rise(agent_id, outcomes, series)
    window.series, window.looked_at = vars(series), hour
    window.save()
    return rise


def _store_and_announce(agent_id: str, rises: list[DriftAlert], now: datetime) -> None:
    """Store the rises, and announce them in one message."""
    for rise in rises:
        rise.found_at = now
    DriftAlert.objects.bulk_create(rises)
    if rises and not Subscription.objects.filter(agent=agent_id, drift_alerts=False).exists():
        announce(agent_id, TOPIC, rises[0].pk)


def drift_alert(delivery: Delivery) -> Notice | None:
    agent = delivery.agent
    together = DriftAlert.objects.filter(pk=delivery.subject or 0).values("found_at")
    rises = list(DriftAlert.objects.filter(agent=agent, found_at__in=together).order_by("-failed", "pk"))
    if not rises:
        return None
    address = public_address()
    if len(rises) == 1:
        title, url = f"“{rises[0].name}” fails more often", address + rises[0].url
    else:
        title, url = f"{len(rises)} criteria fail more often", public_url("drift", agent=agent.id)
    details = [
        {
            "criterion_id": r.criterion,
            "name": r.name,
            "recent": _as_data(r.recent),
            "before": _as_data(r.before),
        }
        | {"since": r.since.isoformat(), "until": r.until.isoformat(), "url": address + r.url}
        for r in rises
    ]
    text = "\n".join(map(_describe_rise, rises))
    return delivery.notice(
        "analytics.drift", f"{title}: {agent.name}", url, text=text, details={"rises": details}
    )


def _as_data(rate: Rate) -> dict[str, float | None]:
    return {"hits": rate.hits, "count": rate.count} | ({"weighted_rate": rate.value} if rate.weights else {})


def _describe_rise(rise: DriftAlert) -> str:
    hours = (rise.until - rise.since) // HOUR
    length = "an hour" if hours == 1 else f"{hours} hours" if hours <= 24 else f"{hours // 24} days"
    return (
        f"“{rise.name}” failed in {percent(rise.recent.value)} of conversations over {length} "
        f"({out_of(rise.recent)}), up from {percent(rise.before.value)} ({out_of(rise.before)})."
    )
