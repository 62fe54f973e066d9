"""What a worker does for alerts."""

import asyncio

from afterword.core.redaction import RedactionUnavailableError
from afterword.notifiers.notice import DeliveryError, Finding, Notice
from afterword.server.alerts import channels, delivery
from afterword.server.alerts.models import Medium
from afterword.server.alerts.outgoing import outgoing
from afterword.server.conversations.models import Conversation
from afterword.server.conversations.redacting import credentials_of
from afterword.server.redaction.policies import outbound
from afterword.server.worker import jobs
from afterword.server.worker.database import in_database
from afterword.server.worker.jobs import Ticket


@jobs.handles(delivery.DELIVER)
async def deliver(ticket: Ticket) -> None:
    if not (parcel := await in_database(delivery.begin, ticket)):
        return
    try:
        if not parcel.agent.owner_email and parcel.medium is not Medium.WEBHOOK:
            raise DeliveryError("The agent has no owner. Give it an owner's email.", permanent=True)
        notifier = await in_database(channels.notifier, parcel.medium)
        credentials = await in_database(_credentials, parcel)
        await asyncio.to_thread(lambda: notifier.send(_notice(parcel, credentials), parcel.agent.owner_email))
    except DeliveryError as error:
        await in_database(delivery.finish, ticket, error)
    else:
        await in_database(delivery.finish, ticket, None)


def _credentials(parcel: delivery.Parcel) -> dict[str, frozenset[str]]:
    ids = [finding.conversation_id for finding in parcel.notice.findings if isinstance(finding, Finding)]
    rows = list(Conversation.objects.filter(agent=parcel.agent, external_id__in=ids).only("external_id"))
    found = credentials_of(rows)
    return {row.external_id: found[row.pk] for row in rows}


def _notice(parcel: delivery.Parcel, credentials: dict[str, frozenset[str]]) -> Notice:
    try:
        return outgoing(parcel.notice, outbound(parcel.agent), parcel.agent.name, credentials)
    except RedactionUnavailableError as error:
        raise DeliveryError(f"It could not be redacted. {error}", permanent=True) from None
