"""Queues conversations for sorting into topics, and runs that in the background.

One task does it for all agents, on a queue of its own. It imports and loads the embedding model only when
there is work, so a process that never sorts does not pay for it.
"""

import logging
import time
from contextlib import suppress
from datetime import timedelta
from typing import TYPE_CHECKING

from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404
from django.utils import timezone

from afterword.core.daemon_thread import in_thread
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.monitoring.topics.models import ModelFailure, Placement, Topic
from afterword.server.platform.database.threads import in_database
from afterword.server.platform.tasks import background
from afterword.server.platform.web.environment import environment
from afterword.server.setup.agents.models import Agent

if TYPE_CHECKING:
    from afterword.topics.embedder import Embedder

logger = logging.getLogger(__name__)

TASK, QUEUE = "sort_into_topics", f"{background.GENERAL}/topics"
RETRY_DOWNLOAD_AFTER = timedelta(minutes=15)
START_AT_ONCE_FROM = 20  # Conversations in one request. Fewer wait for the next minute.

_embedder: "Embedder | None" = None


def queue_for_topics(agent: Agent, conversations: list[Conversation], hold: bool) -> None:
    """Have stored conversations wait for a topic, unless they have been sorted before."""
    rows = [Placement(conversation=row, agent=agent) for row in conversations if not row.never_evaluated]
    Placement.objects.bulk_create(rows, ignore_conflicts=True)
    if len(rows) >= START_AT_ONCE_FROM:
        start()


def start(delay: float = 0) -> None:
    if environment().topics:
        background.enqueue(TASK, [0], QUEUE, priority=background.Priority.BACKFILL, delay=delay)


def agents_with_work() -> QuerySet[Agent]:
    waiting = Placement.objects.filter(agent=OuterRef("pk"), waiting=True)
    underived = Topic.objects.filter(agent=OuterRef("pk"), centroid=b"")
    return Agent.objects.filter(Exists(waiting) | Exists(underived))


def _due() -> list[Agent]:
    must_wait = not environment().topics or ModelFailure.objects.filter(retry_at__gt=timezone.now()).exists()
    return [] if must_wait else list(agents_with_work())


@background.periodic_task("* * * * *")
def start_sorting_into_topics() -> None:
    if _due():
        start()


@background.task(TASK)
async def sort_into_topics(_: int) -> None:
    """Sort one batch of each agent. Then rest for as long as that took, to leave time for grading."""
    if not (agents := await in_database(_due)) or not (embedder := await _load_model()):
        return
    started = time.monotonic()
    for agent in agents:
        await in_database(_sort, agent, embedder)
    if await in_database(_due):
        await in_database(start, time.monotonic() - started)


def _sort(agent: Agent, embedder: "Embedder") -> None:
    from afterword.server.monitoring.topics.sorting import sort_batch

    with suppress(Http404):  # The agent has been deleted meanwhile.
        sort_batch(agent, embedder)


async def _load_model() -> "Embedder | None":
    """Return the model, or record why it cannot be had."""
    global _embedder
    if not _embedder:
        try:
            # A daemon thread, so that a server can stop in the middle of the download.
            _embedder = await in_thread(_open_model)
        except Exception as error:
            await in_database(_record_failure, str(error))
        else:
            await in_database(ModelFailure.objects.all().delete)
    return _embedder


def _open_model() -> "Embedder":
    from afterword.topics.embedder import open_embedder

    return open_embedder()


def _record_failure(message: str) -> None:
    failure = {"message": message, "retry_at": timezone.now() + RETRY_DOWNLOAD_AFTER}
    _, is_first = ModelFailure.objects.update_or_create(pk=1, defaults=failure)
    if is_first:
        logger.warning("Topics wait for their model. %s", message)
