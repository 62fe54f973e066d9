"""What a worker does for reviews."""

from django.db import transaction

from afterword.server.alerts.receivers import alert_on_critical
from afterword.server.evaluations import standings
from afterword.server.evaluations.running import Finished
from afterword.server.reviews.labelling import ALERT
from afterword.server.worker import jobs
from afterword.server.worker.database import in_database
from afterword.server.worker.jobs import Ticket


@jobs.handles(ALERT)
async def alert_after_label(ticket: Ticket) -> None:
    await in_database(_alert_if_still_critical, ticket)


@transaction.atomic
def _alert_if_still_critical(ticket: Ticket) -> None:
    rows = standings.locked([ticket.target])
    if jobs.finish(ticket) and rows and (run := rows[0].current) and (result := rows[0].result):
        alert_on_critical([Finished(run, rows[0].conversation, result)], by_label=True)
