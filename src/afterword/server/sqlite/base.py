"""A writer that finds SQLite busy sleeps and tries again, and so keeps losing to one that never pauses.

With a lock, the next thread is woken as the last one commits: a backfill starves no alert and no request.
"""

import threading

from django.db.backends.sqlite3 import base

from afterword.server.sqlite.schema import DatabaseSchemaEditor

writing = threading.Lock()


class DatabaseWrapper(base.DatabaseWrapper):
    SchemaEditorClass = DatabaseSchemaEditor
    _has_turn = False

    def _start_transaction_under_autocommit(self) -> None:
        # Past the timeout, SQLite's own lock decides, as it does between processes.
        self._has_turn = writing.acquire(timeout=self.settings_dict["OPTIONS"]["timeout"])
        try:
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            self._pass_turn()
            raise

    def commit(self) -> None:
        super().commit()  # If it fails, a rollback follows.
        self._pass_turn()

    def rollback(self) -> None:
        try:
            super().rollback()
        finally:
            self._pass_turn()

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._pass_turn()

    def _pass_turn(self) -> None:
        if self._has_turn:
            self._has_turn = False
            writing.release()
