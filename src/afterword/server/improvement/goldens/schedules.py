"""Starts golden runs on a schedule, and tidies up after others."""

from datetime import UTC, datetime, time, timedelta
from itertools import count
from typing import Literal, get_args
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import timezone
from pydantic import Field

from afterword.core.errors import InputError
from afterword.server.improvement.goldens import runs
from afterword.server.improvement.goldens.models import GoldenRun, Schedule
from afterword.server.monitoring.alerts.delivery import announce
from afterword.server.monitoring.analytics.periods import Zone
from afterword.server.platform.tasks import background
from afterword.server.setup.agents.models import Agent

NOT_STARTED = "scheduled tests not started"
STILL_RUNNING = "The scheduled run before it was still going"

Day = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
DAYS: tuple[str, ...] = get_args(Day)


class Timetable(runs.Choices):
    every: Literal["hour", "day", "weekday", Day]
    at: str = Field(default="06:00", pattern=r"^([01][0-9]|2[0-3]):[0-5][0-9]$")
    time_zone: Zone = "UTC"

    def next_after(self, now: datetime) -> datetime:
        zone, at = ZoneInfo(self.time_zone), time.fromisoformat(self.at)
        local = now.astimezone(zone)
        if self.every == "hour":
            wait = timedelta(minutes=(at.minute - local.minute - 1) % 60 + 1)
            return now.astimezone(UTC).replace(second=0, microsecond=0) + wait
        names = {"day": DAYS, "weekday": DAYS[:5]}.get(self.every, (self.every,))
        days = (local.date() + timedelta(days=n) for n in count())
        moments = (datetime.combine(d, at, zone).astimezone(UTC) for d in days if DAYS[d.weekday()] in names)
        return next(moment for moment in moments if moment > now)


def find_schedule(agent: Agent) -> Schedule | None:
    return Schedule.objects.filter(agent=agent).first()


def save(agent: Agent, timetable: Timetable) -> Schedule:
    settings = timetable.model_dump(exclude_none=True)
    schedule = Schedule(agent=agent, settings=settings, next_at=timetable.next_after(timezone.now()))
    schedule.save()
    return schedule


def remove(agent: Agent) -> None:
    Schedule.objects.filter(agent=agent).delete()


def start_due_runs() -> None:
    """Start the runs that are due. A schedule that was missed while no worker ran starts one run."""
    now = timezone.now()
    due = Schedule.objects.filter(next_at__lte=now)
    for pk in list(due.values_list("pk", flat=True)):
        with transaction.atomic():
            # A second worker finds that `next_at` has moved on, and skips this schedule.
            if schedule := due.select_for_update().filter(pk=pk).first():
                timetable = Timetable(**schedule.settings)
                problem = _start(schedule, timetable)
                # Don't alert because the last run is still going, or twice for the same problem.
                if problem not in ("", STILL_RUNNING, schedule.problem):
                    announce(schedule.pk, NOT_STARTED, 0)
                schedule.next_at, schedule.problem = timetable.next_after(now), problem
                schedule.save()


def _start(schedule: Schedule, timetable: Timetable) -> str:
    """Start the run. Return why it could not start, or an empty string."""
    if GoldenRun.objects.filter(agent=schedule.pk, started_by="", finished_at=None).exists():
        return STILL_RUNNING
    try:
        choices = timetable.model_dump(include=set(runs.Choices.model_fields))
        runs.start(schedule.agent, runs.NewRun(**choices), by="")
    except InputError as error:
        return str(error)
    return ""


@background.periodic_task("* * * * *")
def tend_goldens() -> None:
    start_due_runs()
    runs.end_emptied_runs()
