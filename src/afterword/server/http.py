"""The HTTP server."""

from typing import Protocol

from django.core.handlers.wsgi import WSGIHandler
from waitress.server import create_server

from afterword.core.errors import InputError

MAX_UPLOAD_BYTES = 1_100_000_000


class HttpServer(Protocol):
    def run(self) -> None:
        """Returns on Ctrl-C."""


def listen(host: str, port: int) -> HttpServer:
    try:
        return create_server(
            WSGIHandler(),
            host=host,
            port=port,
            threads=8,
            connection_limit=1000,
            asyncore_use_poll=True,
            recv_bytes=2**18,
            max_request_body_size=MAX_UPLOAD_BYTES,
            clear_untrusted_proxy_headers=False,  # web/proxies.py decides whom to believe.
            ident="Afterword",
        )
    except (OSError, ValueError) as error:
        raise InputError.at(f"Cannot listen on {host}:{port}", f"{error}. Try --port or --host.") from None
