"""The HTTP server."""

import time
from contextlib import suppress
from typing import Any

from django.core.handlers.wsgi import WSGIHandler
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer, create_server

from afterword.core.errors import InputError

MAX_UPLOAD_BYTES = 1_100_000_000
DRAIN_SECONDS = 10


class HttpServer:
    """It listens from the moment it is made."""

    def __init__(self, host: str, port: int) -> None:
        self._sockets: dict[int, Any] = {}
        try:
            create_server(
                WSGIHandler(),
                self._sockets,
                host=host,
                port=port,
                threads=8,
                connection_limit=1000,
                recv_bytes=2**18,
                max_request_body_size=MAX_UPLOAD_BYTES,
                clear_untrusted_proxy_headers=False,  # web/proxies.py decides whom to believe.
                ident="Afterword",
            )
        except (OSError, ValueError) as error:
            advice = f"{error}. Try --port or --host."
            raise InputError.at(f"Cannot listen on {host}:{port}", advice) from None

    def run(self) -> None:
        """Until Ctrl-C. Then it refuses new connections, and answers the requests that it has begun."""
        with suppress(KeyboardInterrupt):
            wasyncore.loop(timeout=1, use_poll=True, map=self._sockets)
        for listener in [each for each in self._sockets.values() if isinstance(each, BaseWSGIServer)]:
            wasyncore.dispatcher.close(listener)  # Its own `close` would also cut its threads off.
        deadline = time.monotonic() + DRAIN_SECONDS
        while self._hang_up_on_the_idle() and time.monotonic() < deadline:
            wasyncore.loop(timeout=0.05, use_poll=True, map=self._sockets, count=1)

    def _hang_up_on_the_idle(self) -> bool:
        """Tells whether any connection is left."""
        channels = [each for each in self._sockets.values() if isinstance(each, HTTPChannel)]
        for channel in channels:
            if not (channel.request or channel.requests or channel.total_outbufs_len):
                channel.will_close = True
        return bool(channels)
