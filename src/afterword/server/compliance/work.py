"""What a worker does for compliance reports."""

from afterword.server.compliance.reports import making, monthly
from afterword.server.compliance.reports.asking import MAKE
from afterword.server.worker import jobs


@jobs.handles(MAKE)
async def make_report(ticket: jobs.Ticket) -> None:
    await making.make(ticket)


@jobs.every("7 * * * *")
def ask_for_monthly_reports() -> None:
    monthly.ask_for_due_reports()
