"""Send recorded conversations from a background thread."""

import atexit
import logging
import os
import threading
from collections import deque
from dataclasses import dataclass
from itertools import count, islice
from urllib.parse import quote

from afterword.client.connection import ATTEMPTS, BATCH_BYTES, BATCH_SIZE, Connection, ServerError

logger = logging.getLogger("afterword")

MAX_WAITING_BYTES = 100_000_000
EXIT_SECONDS = 5.0


@dataclass(frozen=True)
class Recorded:
    """A conversation, or messages or metadata to add to one, that waits to be sent."""

    client: Connection
    name: str  # The conversation's id.
    body: bytes
    replace: bool = False
    # Only an append has a key. Every attempt sends the same one, so that the server stores it once.
    idempotency_key: str = ""
    is_metadata: bool = False  # The body has metadata to add, and no messages.

    @property
    def is_sent_alone(self) -> bool:
        return self.replace or self.is_metadata or bool(self.idempotency_key)


class _Sender:
    """One thread that sends for every client of a process, in the order of recording."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._changed = threading.Condition()
        self._waiting: deque[Recorded] = deque()
        self._bytes = 0
        self._thread: threading.Thread | None = None
        self._flush_requested = threading.Event()
        self._has_ended = self._gave_up = False

    def add(self, item: Recorded) -> None:
        with self._changed:
            if self._gave_up:
                raise TimeoutError("the program ended while the server was away")
            if self._bytes + len(item.body) > MAX_WAITING_BYTES:
                raise BufferError("too much is waiting to be sent")
            if not self._thread:
                thread = threading.Thread(target=self._run, name="afterword", daemon=True)
                thread.start()
                self._thread = thread
            self._waiting.append(item)
            self._bytes += len(item.body)
            self._changed.notify_all()
        if self._has_ended:  # Recorded by an exit handler that runs after ours.
            self.finish()

    def flush(self, timeout: float) -> bool:
        with self._changed:
            if self._waiting and timeout > 0:
                self._flush_requested.set()
            return self._changed.wait_for(lambda: not self._waiting, timeout)

    def finish(self) -> None:
        self._has_ended = True
        if not self.flush(EXIT_SECONDS):
            with self._changed:
                self._gave_up = True
                log_dropped([item.name for item in self._waiting], "the program ended before they were sent")

    def _pause(self, seconds: float) -> None:
        """Sleep, unless a flush interrupts: the server may be back, and the program about to end."""
        self._flush_requested.wait(seconds)
        self._flush_requested.clear()

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting)
                batch = self._next_batch()
            self._deliver(batch)
            with self._changed:
                for _ in batch:
                    self._waiting.popleft()
                self._bytes -= sum(len(item.body) for item in batch)
                self._changed.notify_all()

    def _next_batch(self) -> list[Recorded]:
        first = self._waiting[0]
        batch, size = [first], len(first.body)
        for item in islice(self._waiting, 1, BATCH_SIZE):
            size += len(item.body)
            if (
                first.is_sent_alone
                or item.is_sent_alone
                or item.client is not first.client
                or size > BATCH_BYTES
            ):
                break
            batch.append(item)
        return batch

    def _deliver(self, batch: list[Recorded]) -> None:
        """Send a batch, retrying through outages.

        Split a refused batch, so that only the bad item is lost.
        """
        for attempt in count():
            try:
                _send(batch)
            except ServerError as error:
                if error.is_outage or (error.status == 500 and attempt < ATTEMPTS):
                    if attempt == 1:
                        logger.warning("%s Recorded conversations wait until it answers.", error)
                    self._pause(error.delay(attempt))
                    continue
                if len(batch) > 1 and error.status in (400, 413, 500):
                    self._deliver(batch[: len(batch) // 2])
                    self._deliver(batch[len(batch) // 2 :])
                else:
                    log_dropped([item.name for item in batch], error)
            except Exception as error:
                log_dropped([item.name for item in batch], error)
            return


def _send(batch: list[Recorded]) -> None:
    first = batch[0]
    if first.is_metadata:
        first.client.request("PATCH", f"conversations/{quote(first.name, safe='')}", content=first.body)
    elif first.idempotency_key:
        first.client.send_append(first.name, first.body, first.idempotency_key)
    else:
        first.client.send([item.body for item in batch], **({"replace": "true"} if first.replace else {}))


def log_dropped(names: list[str], reason: object) -> None:
    logger.error("Dropped conversation%s %s: %s", "s" * (len(names) > 1), ", ".join(names), reason)


sender = _Sender()
atexit.register(sender.finish)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=sender.reset)
