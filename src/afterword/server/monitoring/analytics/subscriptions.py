"""Which notices an agent's owner gets, and the weekly digest: when it is due, and what it says."""

from datetime import date, timedelta
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import timezone
from pydantic import BaseModel

from afterword.notifiers.notice import Notice
from afterword.server.monitoring.alerts.delivery import announce
from afterword.server.monitoring.alerts.models import Delivery
from afterword.server.monitoring.analytics import changes
from afterword.server.monitoring.analytics.changes import Change, ChangeVerdict
from afterword.server.monitoring.analytics.marks import marks_in
from afterword.server.monitoring.analytics.measures import HEADLINES, MeasureCatalogue, out_of, percent
from afterword.server.monitoring.analytics.models import Subscription
from afterword.server.monitoring.analytics.periods import DAY, Granularity, Scope, Span, Zone
from afterword.server.platform.tasks import background
from afterword.server.platform.web.environment import public_url
from afterword.server.setup.agents.models import Agent

DIGEST = "weekly digest"
MONDAY_MORNING = timedelta(hours=8)
MAX_LISTED = 8  # The most changes, and the most marks, that a digest lists.


class SubscriptionChanges(BaseModel):
    drift_alerts: bool | None = None
    weekly_digest: bool | None = None
    time_zone: Zone | None = None


def subscription_of(agent: Agent) -> Subscription:
    return Subscription.objects.filter(agent=agent).first() or Subscription(agent=agent)


def subscribe(agent: Agent, settings: SubscriptionChanges) -> Subscription:
    subscription = subscription_of(agent)
    was_on = subscription.weekly_digest
    for name, value in settings.model_dump(exclude_none=True).items():
        setattr(subscription, name, value)
    if not was_on:
        subscription.digested_through = _last_sunday(subscription)  # The first digest comes next Monday.
    subscription.save()
    return subscription


@background.periodic_task("*/15 * * * *")
def send_due_digests() -> None:
    """Announce each digest that is due, even if no worker ran on Monday morning."""
    for subscription in Subscription.objects.filter(weekly_digest=True):
        sunday = _last_sunday(subscription)
        due = Subscription.objects.filter(pk=subscription.pk, digested_through__lt=sunday)
        with transaction.atomic():
            if due.update(digested_through=sunday):
                announce(subscription.pk, DIGEST, sunday.toordinal())


def _last_sunday(subscription: Subscription) -> date:
    local = timezone.localtime(timezone=ZoneInfo(subscription.time_zone))
    return Granularity.WEEK.start((local - MONDAY_MORNING).date()) - DAY


def weekly_digest(delivery: Delivery) -> Notice:
    agent, sunday = delivery.agent, date.fromordinal(delivery.subject or 1)
    with timezone.override(subscription_of(agent).time_zone):
        scope = Scope(agent=agent.id, compare=Span.WEEK, last_day=sunday)
        pairs = changes.pairs_by_agent(scope)
        found = changes.overall(scope, MeasureCatalogue(agent.id), pairs)
        found += changes.of_segments(scope, agent.id, pairs[agent.id])
        marks = [f"{mark.text}." for mark in marks_in(scope.compared_days, agent.id)[-MAX_LISTED:]]
        text = _describe_week(found) + ("\n\nIn these two weeks: " + " ".join(marks) if marks else "")
        title = f"The week of {scope.compared[1].label}: {agent.name}"
    url = public_url("analytics", agent=agent.id, compare=Span.WEEK, last_day=sunday.isoformat())
    return delivery.notice("analytics.weekly_digest", title, url, text=text)


def _describe_week(found: list[Change]) -> str:
    if not (headlines := [c for c in found if c.measure in HEADLINES and c.now.rate.count]):
        return "No conversation was graded."
    parts = ["\n".join(map(_describe_change, headlines))]
    for verdict in (ChangeVerdict.WORSE, ChangeVerdict.BETTER):
        if clear := sorted((c for c in found if c.verdict is verdict), key=lambda change: change.p_value):
            rest = [f"And {len(clear) - MAX_LISTED} more."] if len(clear) > MAX_LISTED else []
            heading = f"{verdict.title()}, by more than chance:"
            parts.append("\n".join([heading, *map(_describe_change, clear[:MAX_LISTED]), *rest]))
        elif verdict is ChangeVerdict.WORSE and headlines[0].before.rate.count:
            parts.append(
                "No rate is clearly worse than the week before."
                if headlines[0].has_enough
                else "Too few conversations were graded to tell whether anything got worse."
            )
    return "\n\n".join(parts)


def _describe_change(change: Change) -> str:
    now, before, measure = change.now.rate, change.before.rate, change.measure
    name = f"Failures of “{measure.name}”" if measure.kind == "criterion" else measure.name
    earlier = f", against {percent(before.value)} the week before" if before.count else ""
    return f"{name}: {percent(now.value)} ({out_of(now)}){earlier}"
