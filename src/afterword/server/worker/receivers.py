from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.dispatch import receiver

_LIMIT = "idle_in_transaction_session_timeout"


@receiver(connection_created)
def let_no_lost_process_keep_its_locks(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """When a machine freezes or loses power, PostgreSQL sees no end of its connection for hours."""
    if connection.vendor == "postgresql":
        statement = "SELECT set_config(%s, '60s', false) WHERE current_setting(%s) = '0'"
        connection.connection.execute(statement, [_LIMIT, _LIMIT])
