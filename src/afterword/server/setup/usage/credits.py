"""Credits are reserved before a call and settled by its real usage, so concurrent runs cannot overdraw."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from enum import Enum, auto
from typing import TypeVar

from django.db.models import Q, Sum
from django.utils import timezone

from afterword.core.sampling import Sampling
from afterword.judge.base import Usage
from afterword.judge.spec import JudgeSpec
from afterword.server.platform.database.counters import add_up
from afterword.server.platform.hooks import Hook
from afterword.server.platform.tasks.background import Priority
from afterword.server.platform.tasks.heartbeat import WORKER_ID
from afterword.server.platform.tasks.models import Worker
from afterword.server.setup.rubrics.models import RubricVersion
from afterword.server.setup.usage.models import AI_UTILITIES, Budget, Reservation, Spending

_Day = TypeVar("_Day", bound=date)

CREDITS_A_DOLLAR = 1_000
LIVE_SHARE = 0.5
RESERVATIONS_LAPSE_AFTER = timedelta(hours=1)
SUMS = ["calls", "credits", "input_tokens", "output_tokens", "microdollars"]

# Called when an admin has saved the monthly limit.
after_limit_change: Hook[[]] = Hook()


class Funds(Enum):
    RESERVED = auto()
    HELD_BY_OTHERS = auto()  # There may be enough once the calls in flight are settled.
    KEPT_FOR_LIVE = auto()  # Credits are left, but only for live conversations.
    EXHAUSTED = auto()
    OVER_DAILY_BUDGET = auto()


@dataclass(frozen=True)
class Limits:
    """The limits on one agent's calls, in credits: the installation's for a month, and its own for a day."""

    agent_id: str
    monthly: int | None = None
    daily: int | None = None


def credits_for(dollars: Decimal | None) -> int:
    return 1 if dollars is None else max(math.ceil(dollars * CREDITS_A_DOLLAR), 1)


def charge_for(usage: Usage) -> int:
    return credits_for(usage.dollars) if usage.calls else 0


def dollars_for(credits: int) -> Decimal:
    return Decimal(credits) / CREDITS_A_DOLLAR


def in_dollars(credits: float) -> str:
    """Write an amount of credits as dollars: in cents, or in tenths of a cent if it is under a dollar."""
    amount = credits / CREDITS_A_DOLLAR
    return f"${amount:,.2f}" if amount >= 1 else f"${amount:.3f}".removesuffix("0")


def in_words(credits: int) -> str:
    return f"{credits:,} credit{'' if credits == 1 else 's'} ({in_dollars(credits)})"


def month_start() -> datetime:
    return timezone.now().replace(day=1, hour=0, minute=0, second=0, microsecond=0)


def month_after(first_day: _Day) -> _Day:
    return (first_day + timedelta(days=31)).replace(day=1)


def monthly_limit() -> int | None:
    return Budget.objects.values_list("monthly_limit", flat=True).first()


def spent() -> int:
    return Spending.objects.filter(day__gte=month_start().date()).aggregate(sum=Sum("credits"))["sum"] or 0


def remaining() -> int | None:
    limit = monthly_limit()
    return None if limit is None else max(limit - spent(), 0)


def last_refill() -> datetime:
    """Return when the month began or the limit changed, whichever is later."""
    return max([month_start(), *Budget.objects.values_list("changed_at", flat=True)])


def kept_for_live() -> int:
    """Return the credits that background work must leave for live conversations.

    They start as half of what was left at the last refill, and shrink evenly to nothing by the end of
    the month. So a backlog never uses up a new month, and gets whatever live traffic does not need.
    """
    if not (budget := Budget.objects.first()) or budget.monthly_limit is None:
        return 0
    refill, month_end = last_refill(), month_after(month_start())
    left_at_refill = budget.monthly_limit - (budget.spent_when_changed if refill == budget.changed_at else 0)
    time_left = (month_end - timezone.now()) / (month_end - refill)
    return max(round(left_at_refill * LIVE_SHARE * time_left), 0)


def remaining_for_background() -> int | None:
    """Return the credits that backfills, resumed runs and Reflections may still spend."""
    left = remaining()
    return None if left is None else max(left - kept_for_live(), 0)


def set_monthly_limit(limit: int | None) -> None:
    Budget(pk=1, monthly_limit=limit, spent_when_changed=spent()).save()
    # After the commit: a run locks its conversation and then the budget, and the reverse would deadlock.
    after_limit_change()


def day_start() -> datetime:
    return timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)


def spent_today(agent_id: str) -> int:
    today = Spending.objects.filter(day=day_start().date(), agent_id=agent_id)
    return sum(today.values_list("credits", flat=True))


def daily_budget(sampling: Sampling, spec: JudgeSpec) -> int | None:
    """Return an agent's daily budget in credits, if it has one and this judge costs money."""
    if sampling.daily_budget_usd is None or not spec.is_hosted:
        return None
    return int(Decimal(str(sampling.daily_budget_usd)) * CREDITS_A_DOLLAR)


def left_today(limits: Limits, priority: Priority) -> int:
    """Return what work of this priority may still spend of the daily budget.

    Background work must leave some for live conversations: half at midnight, shrinking evenly to nothing.
    """
    budget, day_left = limits.daily or 0, 1 - (timezone.now() - day_start()) / timedelta(days=1)
    kept = int(budget * LIVE_SHARE * day_left) if priority is Priority.BACKFILL else 0
    return max(budget - spent_today(limits.agent_id) - kept, 0)


def locked_limits(agent_id: str, spec: JudgeSpec, sampling: Sampling | None = None) -> Limits:
    """Return the limits on an agent's calls to a judge. Other reservations wait until this transaction ends.

    Pass the agent's `sampling` if it is at hand, which saves a query.
    """
    if spec.is_none:
        return Limits(agent_id)
    if sampling is None:
        versions = RubricVersion.objects.filter(agent=agent_id).order_by("-number")
        sampling = Sampling.model_validate(versions.values_list("data__sampling", flat=True).first() or {})
    monthly = Budget.objects.select_for_update().values_list("monthly_limit", flat=True)
    if (daily := daily_budget(sampling, spec)) is not None and not Budget.objects.exists():
        Budget.objects.get_or_create(pk=1)  # Its row is the lock.
    return Limits(agent_id, monthly.first(), daily)


def reserve(
    key: str, most_dollars: Callable[[], Decimal | None], priority: Priority, limits: Limits
) -> Funds:
    """Hold the most that a call may cost under `key`, until `settle` releases it.

    `limits` come from `locked_limits`. Without any, nothing is held and the price is not worked out.
    """
    if limits.monthly is None and limits.daily is None:
        return Funds.RESERVED
    of_dead_worker = ~Q(worker=WORKER_ID) & ~Q(worker__in=Worker.objects.values("id"))
    is_forgotten = Q(created_at__lt=timezone.now() - RESERVATIONS_LAPSE_AFTER)
    Reservation.objects.filter(Q(key=key) | of_dead_worker | is_forgotten).delete()
    # Read this before the spending, so that a call that settles in between is counted twice, never missed.
    held = Reservation.objects.aggregate(
        all=Sum("credits", default=0), own=Sum("credits", filter=Q(agent_id=limits.agent_id), default=0)
    )
    credits, must_wait = credits_for(most_dollars()), False
    if limits.daily is not None:
        if credits > (left := left_today(limits, priority)):
            return Funds.OVER_DAILY_BUDGET
        must_wait = credits > left - held["own"]
    if limits.monthly is not None:
        left, kept = limits.monthly - spent(), kept_for_live() if priority is Priority.BACKFILL else 0
        if credits > left:
            return Funds.EXHAUSTED
        # A reservation is far more than a call will cost, so this call's own is not held against the share.
        if left <= kept:
            return Funds.KEPT_FOR_LIVE
        must_wait |= credits > left - held["all"] or left - held["all"] <= kept
    if must_wait:
        return Funds.HELD_BY_OTHERS
    Reservation.objects.create(key=key, agent_id=limits.agent_id, worker=WORKER_ID, credits=credits)
    return Funds.RESERVED


def explain_shortage(funds: Funds, most_dollars: Decimal | None) -> str:
    needed = in_words(credits_for(most_dollars))
    if funds is Funds.OVER_DAILY_BUDGET:
        return f"Too little of this agent's daily budget was free. One evaluation must reserve {needed}."
    left = in_words(remaining() or 0)
    if funds is Funds.KEPT_FOR_LIVE:
        return f"The remaining {left} are kept for live conversations. This will resume later."
    return f"It must reserve {needed}, and this month has {left} left."


def settle(keys: Sequence[str], calls: Iterable[tuple[str, Usage]] = ()) -> None:
    """Release reservations, and charge for calls. Each call comes with the id of its agent."""
    Reservation.objects.filter(key__in=keys).delete()
    today = timezone.now().date().isoformat()
    rows = ([today, agent_id, AI_UTILITIES, *_sums(usage)] for agent_id, usage in calls if usage.calls)
    add_up(Spending, ["day", "agent_id", "category"], SUMS, rows)


def _sums(usage: Usage) -> list[int]:
    microdollars = round((usage.dollars or 0) * 1_000_000)
    return [1, credits_for(usage.dollars), usage.input_tokens, usage.output_tokens, microdollars]
