"""A compliance report, from its request to its announcement.

1. **Request.** `request_report` creates an empty `Report` and enqueues its task. A person calls it, or the
   monthly schedule does.
2. **Read.** The task tallies the period's conversations a page at a time, and stores each page's violations,
   redacted, in a short transaction. Nobody sees them until the report has its figures.
3. **Finish.** One transaction stores the figures and, for a monthly report, tells the agents' owners.

A task that runs again starts over. Any earlier attempt that is still running then stops at its next write.
"""

import asyncio
from dataclasses import replace
from datetime import UTC, date, timedelta
from typing import Annotated
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import F
from django.utils import dateformat, timezone
from pydantic import BaseModel, ConfigDict, Field

from afterword.core.conversation import Identifier
from afterword.core.errors import InputError
from afterword.core.redaction import RedactionUnavailableError, Secret
from afterword.core.text import Text
from afterword.core.verdict import Evidence
from afterword.notifiers.notice import Notice
from afterword.server.governance.compliance import erasure, issue_states
from afterword.server.governance.compliance.models import Entry, Excerpt, Monthly, Report
from afterword.server.governance.compliance.reports.figures import figures_of
from afterword.server.governance.compliance.reports.schemas import Figures, Violation
from afterword.server.governance.compliance.reports.scope import Scope, frameworks, period_of
from afterword.server.governance.compliance.reports.tally import Tally
from afterword.server.ingest.conversations.known_secrets import secrets_of
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.monitoring.alerts.delivery import announce
from afterword.server.monitoring.alerts.models import PERSONAL, ChannelType, Delivery
from afterword.server.monitoring.analytics.periods import DAY, EARLIEST, LATEST, Granularity, Zone
from afterword.server.platform.database.threads import in_database
from afterword.server.platform.tasks import background
from afterword.server.platform.web.environment import public_url
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.redaction.policies import outbound

MAKE = "make_compliance_report"
MONTHLY_TOPIC = "monthly report"
PAGE_SIZE = 250
RETRY_SECONDS = 300

Day = Annotated[date, Field(ge=EARLIEST, le=LATEST)]
Found = list[tuple[int, Violation]]  # Each violation, with the primary key of its conversation.


# Step 1: request.


class ReportRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")  # Otherwise a misspelled `agents` would select every agent.

    framework: Text
    first_day: Day
    last_day: Day
    agents: list[Identifier] = Field(default=[], description="Unless given, all that have had its criteria.")
    time_zone: Zone = "UTC"


@transaction.atomic
def request_report(request: ReportRequest, author: str = "") -> Report:
    known = frameworks()
    if not (framework := known.get(request.framework.strip().casefold())):
        names = ", ".join(each.name for each in known.values())
        raise InputError.at("framework", f"should be one that a criterion's clause names: {names or 'none'}")
    if request.last_day < request.first_day:
        raise InputError.at("last_day", "should not be before the first day")
    if request.first_day > timezone.localdate(timezone=ZoneInfo(request.time_zone)):
        raise InputError.at("first_day", "should not be in the future")
    made_up = dict(Agent.objects.values_list("pk", "madeup"))
    for id in request.agents:
        if id not in made_up:
            raise InputError.at("agents", f"there is no agent with the id {id!r}")
        if made_up[id]:
            raise InputError.at("agents", f"the demo made up the history of {id!r}, so it is no evidence")
    report = Report.objects.create(
        **request.model_dump(include={"first_day", "last_day", "time_zone"}),
        framework=framework.name,
        agent_ids=sorted(set(request.agents) or framework.agent_ids),
        author=author,
    )
    background.enqueue(MAKE, [report.pk])
    return report


def _enqueue_unfinished() -> None:
    unfinished = Report.objects.filter(figures__isnull=True).order_by("pk")
    # An attempt that began before a restore has lost pages. Skip far past its number, so that it stops.
    unfinished.update(attempt=F("attempt") + 100)
    background.enqueue(MAKE, unfinished.values_list("pk", flat=True))


@transaction.atomic
def delete(report: Report) -> None:
    # Lock the report first, so that a running task cannot add entries while they are being deleted.
    if Report.objects.select_for_update().filter(pk=report.pk).only("pk").first():
        report.delete()


# Step 2: read.


@background.task(MAKE, refill=_enqueue_unfinished)
async def make_report(report_id: int) -> None:
    if not (report := await in_database(begin_attempt, report_id)):
        return
    await issue_states.pass_on_all()  # An issue that was resolved a moment ago must count as resolved.
    as_of, scope = timezone.now(), await in_database(Scope, report)
    tally, ids = await in_database(Tally, scope), await in_database(scope.conversation_ids)
    try:
        for start in range(0, len(ids), PAGE_SIZE):
            found = await in_database(tally.read, ids[start : start + PAGE_SIZE])
            await asyncio.to_thread(_redact, found, scope, await secrets_of({pk for pk, _ in found}))
            if not await in_database(_store_page, report, found, 100 * start // len(ids)):
                return
    except RedactionUnavailableError as error:
        await in_database(_retry_later, report, str(error))
        return
    await in_database(_finish, report, await in_database(figures_of, tally, as_of))


@transaction.atomic
def begin_attempt(report_id: int) -> Report | None:
    """Discard what earlier attempts stored. Return None if the report is finished or was deleted."""
    if not Report.objects.filter(pk=report_id, figures__isnull=True).update(attempt=F("attempt") + 1):
        return None
    for model in (Entry, Excerpt):
        model.objects.filter(report=report_id).delete()
    return Report.objects.get(pk=report_id)


def _update(report: Report, **columns: object) -> bool:
    """Update and lock a report. Return False if it was deleted, or a later attempt has begun."""
    return bool(Report.objects.filter(pk=report.pk, attempt=report.attempt).update(**columns))


def _redact(found: Found, scope: Scope, secrets: dict[int, frozenset[Secret]]) -> None:
    for pk, violation in found:
        redact = replace(outbound(scope.agents[violation.agent_id]), known=secrets.get(pk, frozenset()))
        violation.criterion = scope.redacted(violation.agent_id, violation.criterion)
        details = violation.details
        assert details
        details.interaction_id = redact.identifier(details.interaction_id)
        details.rationale, details.label_note = redact(details.rationale), redact(details.label_note)
        details.evidence = [Evidence(message=e.message, quote=redact(e.quote)) for e in details.evidence]
        for step in details.history:
            step.note = redact(step.note)


@transaction.atomic
def _store_page(report: Report, found: Found, percent: int) -> bool:
    # Don't quote a conversation that was erased, or became incognito, after it was read.
    quotable = Conversation.objects.filter(pk__in={pk for pk, _ in found}, never_evaluated="")
    kept = set(quotable.select_for_update().order_by("pk").values_list("pk", flat=True))
    if not _update(report, percent_read=percent):
        return False
    entries, excerpts = [], []
    for pk, violation in found:
        data = violation.model_dump(mode="json")
        place = {"report_id": report.pk, "number": violation.number}
        details = data.pop("details")
        entries.append(Entry(**place, violation=data))
        if pk in kept:
            excerpts.append(Excerpt(**place, conversation_id=pk, details=details))
    Entry.objects.bulk_create(entries)
    Excerpt.objects.bulk_create(excerpts)
    erasure.drop_withdrawn_quotes(Excerpt.objects.filter(report=report.pk, conversation__in=kept))
    return True


@transaction.atomic
def _retry_later(report: Report, problem: str) -> None:
    if _update(report, problem=problem):
        background.enqueue(MAKE, [report.pk], delay=RETRY_SECONDS)


# Step 3: finish.


@transaction.atomic
def _finish(report: Report, figures: Figures) -> None:
    is_ours = _update(report, figures=figures.model_dump(mode="json"), percent_read=100, problem="")
    if is_ours and not report.author:
        _tell_owners(report)


def _tell_owners(report: Report) -> None:
    """Notify each owner once, however many of the agents they own. Webhooks are called for every agent."""
    told = {""}
    for agent in Agent.objects.filter(pk__in=report.agent_ids):
        owner = agent.owner_email.casefold()
        announce(
            agent.id,
            MONTHLY_TOPIC,
            report.pk,
            [ChannelType.WEBHOOK] if owner in told else [*PERSONAL, ChannelType.WEBHOOK],
        )
        told.add(owner)


def monthly_notice(delivery: Delivery) -> Notice | None:
    """Send only a link, since the report may also cover other owners' agents."""
    if not (report := Report.objects.filter(pk=delivery.subject or 0).defer("figures").first()):
        return None
    title = f"The {report.framework} report for {dateformat.format(report.first_day, 'F Y')} is ready"
    url = public_url("compliance_report", report.pk)
    details = {"report_id": report.pk, "framework": report.framework}
    return delivery.notice("compliance.monthly_report", title, url, details=details)


# The schedule: a report each month (UTC) for every framework that a rubric referred to in that month.

GRACE = timedelta(hours=2)  # Gives the month's last conversations time to be evaluated.


def monthly_is_on() -> bool:
    return not Monthly.objects.filter(enabled=False).exists()


def set_monthly(on: bool) -> None:
    Monthly.objects.update_or_create({"enabled": on}, {"enabled": on, "next_month": _last_month()}, pk=1)


@background.periodic_task("7 * * * *")
def ask_for_monthly_reports() -> None:
    """Request the reports that are due, including months missed while no worker ran.

    A month that ends while monthly reports are switched off gets none.
    """
    monthly, _ = Monthly.objects.get_or_create(pk=1, defaults={"next_month": _last_month()})
    month = monthly.next_month
    while month <= _last_month():
        following = Granularity.MONTH.after(month)
        with transaction.atomic():
            # Compare and set, so that only one worker requests this month's reports.
            if Monthly.objects.filter(next_month=month).update(next_month=following) and monthly_is_on():
                _request_for_each_framework(month, following - DAY)
        month = following


def _request_for_each_framework(first: date, last: date) -> None:
    period = period_of(first, last, "UTC")
    for framework in frameworks(period.since, period.until).values():
        agents = list(framework.agent_ids)
        request_report(ReportRequest(framework=framework.name, first_day=first, last_day=last, agents=agents))


def _last_month() -> date:
    today = timezone.localdate(timezone.now() - GRACE, UTC)
    return (today.replace(day=1) - DAY).replace(day=1)
