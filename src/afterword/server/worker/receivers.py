from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.dispatch import receiver

from afterword.server.worker import sessions


@receiver(connection_created)
def sign_the_session(connection: BaseDatabaseWrapper, **_: Any) -> None:
    sessions.sign(connection)
