"""Deriving the lists' indexes and the counts anew from the conversations and their runs."""

import logging

from django.db import transaction

from afterword.server.conversations import search
from afterword.server.conversations.models import messages_of
from afterword.server.evaluations import standings
from afterword.server.evaluations.models import Count, Datum, Facet, Standing

logger = logging.getLogger(__name__)

_AT_ONCE = 200


def rebuild() -> int:
    """Returns the number of conversations. Nothing else may write meanwhile."""
    with transaction.atomic():
        for model in (Count, Facet, Datum):
            model.objects.all().delete()
        number = Standing.objects.update(state="", counted={})
    catch_up()
    return number


def catch_up() -> None:
    """Derives the standings that have no state. It runs at every start, and so survives an interruption."""
    pending = Standing.objects.filter(state="")
    if (number := pending.count()) > 10 * _AT_ONCE:
        logger.warning("Indexing and counting %s conversations.", f"{number:,}")
    while ids := list(pending.values_list("pk", flat=True)[:_AT_ONCE]):
        with transaction.atomic():
            rows = standings.locked(ids)
            search.remove(ids)
            search.add(messages_of([standing.conversation for standing in rows]))
            standings.update(rows)
