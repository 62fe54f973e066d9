"""How long a busy server asks to be left alone."""


def seconds_in(header: str | None) -> float | None:
    """Of a Retry-After header that gives a whole number of them."""
    return float(header) if header and header.isdecimal() else None
