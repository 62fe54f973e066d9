"""Extends Waitress's connections, so that no client can fill the disk or take every thread.

Waitress receives a whole body before it calls the application, and lets a thread wait without end for a
client that has stopped reading. None of its settings changes that, so these subclasses do three things:

1. Before a large body is received, the application is shown the headers and may refuse the request.
2. A thread that sends a large response is replaced in the pool for as long as that takes.
3. A client that keeps the server waiting is disconnected.
"""

import copy
import socket
import threading
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, cast

from django.db import connections
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.task import ThreadedTaskDispatcher, WSGITask

# A body of up to this size is received from anyone, and is kept in memory.
SMALL_BODY_BYTES = 1_000_000
# The key of a function in the WSGI environment, present when the application is shown only the headers.
# The application calls it with the most bytes that it accepts. If it does not, its response is the refusal.
ADMIT_BODY = "afterword.admit_body"

THREADS = 8
LARGE_RESPONSE_BYTES = 4_000_000
MAX_LARGE_RESPONSES = 24

MAX_PAUSE_SECONDS = 30
MIN_BYTES_A_SECOND = 10_000
MAX_TRANSFER_SECONDS = 3600
# A client is slow once the server has waited this long for it. Slow clients may not use up the connections.
SLOW_SECONDS = 2
MAX_SLOW_CLIENTS = 250


class Request(HTTPRequestParser):
    admitted_bytes = SMALL_BODY_BYTES
    # Set on the copy of a request that holds only its headers.
    original: "Request | None" = None

    def received(self, data: bytes) -> int:
        # Waitress copies the rest of the data for each chunk, which is slow for much data in tiny chunks.
        return super().received(data[:8192] if self.chunked else data)

    @property
    def size(self) -> int:
        """The body's declared size or, if it is chunked, its size so far."""
        if self.chunked and self.body_rcv is not None:
            # The framing around the chunks counts too, or a client could send it without end.
            return max(len(self.body_rcv), self.body_bytes_received // 2)
        return self.content_length

    @property
    def needs_admission(self) -> bool:
        return not self.completed and self.size > self.admitted_bytes

    def headers_only(self) -> "Request":
        headers = copy.copy(self)
        headers.original, headers.body_rcv = self, None
        headers.headers = {**self.headers, "CONTENT_LENGTH": str(self.size), "CONNECTION": "close"}
        return headers


class Task(WSGITask):
    """Calls the application. Nothing is sent if it was shown only the headers and admitted the body."""

    request: Request  # type: ignore[assignment]  # Waitress's stubs have the wrong type.
    _has_admitted = False

    def get_environment(self) -> dict[str, Any]:
        environ = super().get_environment()
        if self.request.original:
            environ[ADMIT_BODY] = self._admit
        return environ

    def write(self, data: bytes) -> None:
        if not self._has_admitted:
            super().write(data)

    def _admit(self, limit: int) -> None:
        assert self.request.original
        self.request.original.admitted_bytes, self._has_admitted = limit, True


class ThreadPool(ThreadedTaskDispatcher):
    """Keeps `THREADS` threads for ordinary requests, and one more for each large response being sent."""

    def __init__(self) -> None:
        super().__init__()
        self._senders: set[Connection] = set()
        self._senders_lock = threading.Lock()
        self.set_thread_count(THREADS)

    def add_sender(self, connection: "Connection") -> None:
        with self._senders_lock:
            if len(self._senders) >= MAX_LARGE_RESPONSES:
                slowest = min(self._senders, key=lambda sender: sender.seconds_left)
                slowest.is_evicted = True
                self._senders.remove(slowest)
            self._senders.add(connection)
            self.set_thread_count(THREADS + len(self._senders))

    def remove_sender(self, connection: "Connection") -> None:
        with self._senders_lock:
            self._senders.discard(connection)
            self.set_thread_count(THREADS + len(self._senders))

    def handler_thread(self, thread_no: int) -> None:
        try:
            super().handler_thread(thread_no)
        finally:
            connections.close_all()


class Connection(HTTPChannel):
    """`service` and `write_soon` run in the pool's threads, and the rest in the server's loop."""

    parser_class = Request
    task_class = Task

    # Waitress's stubs lack these, or have the wrong types.
    request: Request | None
    requests: list[Request]
    requests_lock: threading.Lock
    server: Any

    # Time that is spent waiting for the client is taken off `seconds_left`, and each byte moved earns some
    # back. So a client runs out by one long pause, or by staying below the minimum speed.
    seconds_left: float = MAX_PAUSE_SECONDS
    seconds_waited = 0.0
    is_evicted = False

    _response_bytes = 0
    _is_large_response = False
    _is_discarding = False

    def received(self, data: bytes) -> bool:
        if self._is_discarding:
            return False
        self._earn_time(len(data))
        was_read = super().received(data)
        with self.requests_lock:
            if was_read and self.request and self.request.needs_admission and not self.close_when_flushed:
                # Waitress reads no more from this connection until it has served the queued requests.
                self.requests.append(self.request.headers_only())
                if len(self.requests) == 1:
                    self.server.add_task(self)
        return was_read

    def send_continue(self) -> None:
        # Waitress calls this again once the body has been admitted.
        if self.request and not self.request.needs_admission:
            super().send_continue()

    def handle_write(self) -> None:
        # Between requests Waitress takes no lock, though a request's thread may be sending "100 Continue".
        # During a request it only tries the lock, and so spins for as long as that thread is sending.
        with self.outbuf_lock:
            super().handle_write()

    def send(self, data: bytes, do_close: bool = True) -> int:
        sent = super().send(data, do_close)
        self._earn_time(sent)
        return sent

    def service(self) -> None:
        self.seconds_left, self.seconds_waited, self._response_bytes = MAX_PAUSE_SECONDS, 0, 0
        try:
            super().service()
        finally:
            if self._is_large_response:
                self._is_large_response = False
                self._pool.remove_sender(self)

    def write_soon(self, data: bytes) -> int:
        self._response_bytes += len(data)
        # Earlier responses that the client has not read can also make this thread wait.
        size = max(self._response_bytes, self.total_outbufs_len + len(data))
        if size > LARGE_RESPONSE_BYTES and not self._is_large_response:
            self._is_large_response = True
            self._pool.add_sender(self)
        return super().write_soon(data)

    def handle_close(self) -> None:
        """After a refusal, goes on reading and discarding the body until the client stops or time is up.

        Closing at once would reset the connection, and a client that is still sending would lose the reply.
        """
        if self.will_close and self.request and not self.requests and self.socket:
            with suppress(OSError):
                self.socket.shutdown(socket.SHUT_WR)
                self.request, self.will_close, self._is_discarding = None, False, True
                return
        super().handle_close()

    def disconnect(self) -> None:
        """Closes at once. A thread that was waiting for this client is interrupted."""
        super().handle_close()

    def count_waiting(self, seconds: float) -> None:
        """Counts the seconds against the client, unless it was the client who waited for the server."""
        if self.total_outbufs_len:
            # A slow reader may have made room, but too little for the system to call the socket writable.
            self.handle_write()
        if self.total_outbufs_len or not self.requests:
            self.seconds_left -= seconds
            self.seconds_waited += seconds

    def _earn_time(self, byte_count: int) -> None:
        self.seconds_left = min(self.seconds_left + byte_count / MIN_BYTES_A_SECOND, MAX_PAUSE_SECONDS)

    @property
    def _pool(self) -> ThreadPool:
        return cast(ThreadPool, self.server.task_dispatcher)


def disconnect_slow_clients(clients: Iterable[Connection], seconds: float) -> None:
    """Called from the server's loop, with the seconds that have passed since the last call."""
    slow = []
    for client in clients:
        client.count_waiting(seconds)
        if client.is_evicted or client.seconds_left <= 0 or client.seconds_waited > MAX_TRANSFER_SECONDS:
            client.disconnect()
        elif client.seconds_waited > SLOW_SECONDS:
            slow.append(client)
    slow.sort(key=lambda client: client.seconds_left, reverse=True)
    for client in slow[MAX_SLOW_CLIENTS:]:
        client.disconnect()
