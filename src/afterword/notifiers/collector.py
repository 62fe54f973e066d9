"""A collector that takes JSON Lines over HTTP."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import httpx

from afterword.notifiers.notice import TIMEOUT_SECONDS, DeliveryError, refusal
from afterword.notifiers.tls import trusting

MAX_BODY_BYTES = 500_000  # Many collectors refuse a megabyte.


@dataclass(frozen=True)
class Collector:
    url: str = field(repr=False)
    token: str = field(repr=False)
    authority: str = ""

    def send(self, lines: Sequence[bytes]) -> None:
        headers = {"content-type": "application/x-ndjson"}
        if self.token:
            headers["authorization"] = self.token if " " in self.token else f"Bearer {self.token}"
        with connected("The collector", headers, self.authority) as client:
            for body in bodies(lines):
                with client.stream("POST", self.url, content=body) as response:
                    if not response.is_success:
                        raise refusal(
                            "The collector", response.status_code, response.headers.get("retry-after")
                        )


@contextmanager
def connected(who: str, headers: dict[str, str], authority: str) -> Iterator[httpx.Client]:
    try:
        with httpx.Client(headers=headers, verify=trusting(authority), timeout=TIMEOUT_SECONDS) as client:
            yield client
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise DeliveryError(f"{who} could not be reached: {error}") from None


def bodies(lines: Sequence[bytes]) -> Iterator[bytes]:
    body = bytearray()
    for line in lines:
        if body and len(body) + len(line) > MAX_BODY_BYTES:
            yield bytes(body)
            body.clear()
        body += line
    yield bytes(body)
