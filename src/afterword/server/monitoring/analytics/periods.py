"""Days, weeks and months in the current time zone, and the `Scope` of a page or an API call."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from django.utils import dateformat, timezone
from pydantic import AfterValidator, BaseModel, Field

from afterword.server.grading.evaluations.query.filters import Filter

DAY = timedelta(days=1)
QUARTER_HOUR = timedelta(minutes=15)  # The resolution of the rollups.


def moment(day: date, clock: time = time()) -> datetime:
    """Convert a local time to UTC, where arithmetic is exact. A skipped midnight gives the day's start."""
    return datetime.combine(day, clock, timezone.get_current_timezone()).astimezone(UTC)


@dataclass(frozen=True)
class Period:
    since: datetime
    until: datetime

    @classmethod
    def of_days(cls, first: date, last: date) -> "Period":
        return cls(moment(first), moment(last + DAY))

    @property
    def first_day(self) -> date:
        return timezone.localdate(self.since)

    @property
    def last_day(self) -> date:
        return max(timezone.localdate(self.until - timedelta(seconds=1)), self.first_day)

    @property
    def is_open(self) -> bool:
        return self.until > timezone.now()

    @property
    def label(self) -> str:
        first, last = self.first_day, self.last_day
        end = f"{last.day} {last:%b}" + ("" if last.year == timezone.localdate().year else f" {last.year}")
        if first == last:
            return end
        return f"{first.day if first.month == last.month else dateformat.format(first, 'j M')}–{end}"


class Granularity(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"

    def start(self, day: date) -> date:
        """Return the first day of the period that contains `day`. Weeks start on Monday."""
        elapsed = {Granularity.DAY: 0, Granularity.WEEK: day.weekday(), Granularity.MONTH: day.day - 1}
        return day - DAY * elapsed[self]

    def after(self, day: date) -> date:
        longest = {Granularity.DAY: 1, Granularity.WEEK: 7, Granularity.MONTH: 31}
        return self.start(self.start(day) + DAY * longest[self])

    def up_to(self, last: date) -> list[Period]:
        """Return a chart's periods. The last one ends with the day `last`."""
        days = [last + DAY]
        for _ in range({Granularity.DAY: 30, Granularity.WEEK: 13, Granularity.MONTH: 12}[self]):
            days.insert(0, self.start(days[0] - DAY))
        return [Period(since, until) for since, until in pairwise(map(moment, days))]


class Span(StrEnum):
    """A period that is compared with the one before it."""

    SEVEN_DAYS = "7d"
    THIRTY_DAYS = "30d"
    WEEK = "week"
    MONTH = "month"

    def start(self, last: date) -> date:
        if self in (Span.WEEK, Span.MONTH):
            return Granularity(self).start(last)
        return last - DAY * (6 if self is Span.SEVEN_DAYS else 29)

    def end(self, first: date) -> date:
        """Return the first day after the period that starts on `first`."""
        if self in (Span.WEEK, Span.MONTH):
            return Granularity(self).after(first)
        return first + DAY * (7 if self is Span.SEVEN_DAYS else 30)

    def up_to(self, last: date) -> tuple[Period, Period]:
        """Return the earlier and the current period. The earlier is cut to match a partial current one."""
        first, now = self.start(last), timezone.now()
        earlier, until = self.start(first - DAY), moment(last + DAY)
        if moment(last) <= now < until:
            until = now + (until - now) % QUARTER_HOUR
            until += QUARTER_HOUR * (until == now)
        cut = moment(first)
        if until < moment(self.end(first)):
            local = timezone.localtime(until)
            cut = min(cut, moment(earlier + (local.date() - first), local.time()))
        return Period(moment(earlier), cut), Period(moment(first), until)


EARLIEST, LATEST = date(1990, 1, 1), date(2200, 1, 1)


def _known_zone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (LookupError, ValueError, OSError):
        raise ValueError("should be a time zone such as Europe/Berlin") from None


Zone = Annotated[str, AfterValidator(_known_zone)]


class Scope(BaseModel):
    agent: str = Field(default="", description="An agent's id. Without it, all agents.")
    step: Granularity = Granularity.DAY
    compare: Span = Span.SEVEN_DAYS
    last_day: date | None = Field(default=None, ge=EARLIEST, le=LATEST, description="Today, by default.")

    @cached_property
    def day(self) -> date:
        return min(self.last_day or LATEST, timezone.localdate())

    @cached_property
    def periods(self) -> list[Period]:
        return self.step.up_to(self.day)

    @cached_property
    def compared(self) -> tuple[Period, Period]:
        return self.compare.up_to(self.day)

    @property
    def compared_days(self) -> list[Period]:
        first = self.compared[0].first_day
        days = (first + DAY * offset for offset in range((self.day - first).days + 1))
        return [Period.of_days(day, day) for day in days]

    @property
    def compared_edges(self) -> list[datetime]:
        """The edges of three periods: the earlier, any gap that a partial one leaves, and the current."""
        return [edge for period in self.compared for edge in (period.since, period.until)]


def edges_of(periods: list[Period]) -> list[datetime]:
    return [periods[0].since, *(period.until for period in periods)]


def list_url(agent: str, period: Period, **filters: Any) -> str:
    return Filter(agent=agent, since=period.since, until=period.until, **filters).url()
