"""Sending recorded conversations in the background."""

import atexit
import logging
import os
import threading
from collections import deque
from itertools import count

from afterword.client.connection import ATTEMPTS, BATCH_BYTES, BATCH_SIZE, Connection, ServerError

logger = logging.getLogger("afterword")

MAX_WAITING_BYTES = 100_000_000
EXIT_SECONDS = 5.0


class _Sender:
    """One thread that sends for every client of a process, in the order of recording."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._changed = threading.Condition()
        self._waiting: deque[tuple[Connection, str, bytes]] = deque()
        self._bytes = 0
        self._thread: threading.Thread | None = None
        self._awaited = threading.Event()
        self._has_ended = self._gave_up = False

    def add(self, client: Connection, name: str, body: bytes) -> None:
        with self._changed:
            if self._gave_up:
                raise TimeoutError("the program ended while the server was away")
            if self._bytes + len(body) > MAX_WAITING_BYTES:
                raise BufferError("too much is waiting to be sent")
            if not self._thread:
                thread = threading.Thread(target=self._run, name="afterword", daemon=True)
                thread.start()
                self._thread = thread
            self._waiting.append((client, name, body))
            self._bytes += len(body)
            self._changed.notify_all()
        if self._has_ended:  # Recorded by an exit handler that runs after ours.
            self.finish()

    def flush(self, timeout: float) -> bool:
        with self._changed:
            if self._waiting and timeout > 0:
                self._awaited.set()
            return self._changed.wait_for(lambda: not self._waiting, timeout)

    def finish(self) -> None:
        self._has_ended = True
        if not self.flush(EXIT_SECONDS):
            with self._changed:
                self._gave_up = True
                log_dropped([name for _, name, _ in self._waiting], "the program ended before they were sent")

    def _pause(self, seconds: float) -> None:
        """A flush cuts it short: the server may be back, and the program about to end."""
        self._awaited.wait(seconds)
        self._awaited.clear()

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting)
                client, size = self._waiting[0][0], 0
                batch: list[tuple[str, bytes]] = []
                for owner, name, body in self._waiting:
                    if batch and (
                        owner is not client or len(batch) == BATCH_SIZE or size + len(body) > BATCH_BYTES
                    ):
                        break
                    batch.append((name, body))
                    size += len(body)
            self._deliver(client, batch)
            with self._changed:
                for _ in batch:
                    self._waiting.popleft()
                self._bytes -= size
                self._changed.notify_all()

    def _deliver(self, client: Connection, batch: list[tuple[str, bytes]]) -> None:
        """An outage is waited out. A refused batch is halved, so that only the bad conversation is lost."""
        for attempt in count():
            try:
                client.send([body for _, body in batch])
            except ServerError as error:
                if error.is_outage or (error.status == 500 and attempt < ATTEMPTS):
                    if attempt == 1:
                        logger.warning("%s Recorded conversations wait until it answers.", error)
                    self._pause(error.delay(attempt))
                    continue
                if len(batch) > 1 and error.status in (400, 413, 500):
                    self._deliver(client, batch[: len(batch) // 2])
                    self._deliver(client, batch[len(batch) // 2 :])
                else:
                    log_dropped([name for name, _ in batch], error)
            except Exception as error:
                log_dropped([name for name, _ in batch], error)
            return


def log_dropped(names: list[str], reason: object) -> None:
    logger.error("Dropped conversation%s %s: %s", "s" * (len(names) > 1), ", ".join(names), reason)


sender = _Sender()
atexit.register(sender.finish)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=sender.reset)
