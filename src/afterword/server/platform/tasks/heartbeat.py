"""Says that this worker is alive, and removes those that are not, so that their workflows are recovered."""

import uuid
from datetime import timedelta
from typing import Any

from django.db import connection, transaction
from django.db.backends.signals import connection_created
from django.db.models.functions import Now
from django.dispatch import receiver

from afterword.server.platform.tasks.models import Worker

WORKER_ID = uuid.uuid4().hex
SECONDS = 2
SILENT_AFTER = timedelta(seconds=10)

activity = ""  # What the dashboard shows of this worker, such as a model's download.


def activities() -> list[str]:
    alive = Worker.objects.filter(seen_at__gt=Now() - SILENT_AFTER)
    return list(alive.exclude(activity="").values_list("activity", flat=True))


@transaction.atomic
def beat() -> None:
    """Record that this worker is alive, and remove the workers that have gone silent.

    It goes by the database's clock, or a machine whose own clock ran fast would take all others for dead.
    """
    # Whatever made this beat late, such as a busy database, may have held up the other workers too.
    is_on_time = Worker.objects.filter(id=WORKER_ID, seen_at__gt=Now() - SILENT_AFTER / 2).exists()
    Worker(WORKER_ID, seen_at=Now(), activity=activity[:200]).save()
    silent = Worker.objects.filter(seen_at__lt=Now() - SILENT_AFTER)
    if is_on_time and (dead := list(silent.values_list("id", flat=True))):
        if connection.vendor == "postgresql":  # A frozen process keeps its locks until its sessions end.
            connection.cursor().execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
                "WHERE usename = current_user AND application_name = ANY(%s)",
                [list(map(session_name, dead))],
            )
        silent.filter(id__in=dead).delete()


def session_name(worker_id: str = WORKER_ID) -> str:
    return f"afterword {worker_id}"


@receiver(connection_created)
def set_up_the_session(connection: Any, **_: Any) -> None:
    if connection.vendor == "postgresql":
        connection.connection.execute(f"SET application_name = '{session_name()}'")
        # PostgreSQL overestimates the lists' queries, and would compile them for longer than they run.
        connection.connection.execute("SET jit = off")
