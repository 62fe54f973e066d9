"""Whom to trust at the other end."""

import ssl


def trusting(authority: str) -> ssl.SSLContext:
    """Only these PEM certificates, or without any the system's. The host's name is always checked."""
    return ssl.create_default_context(cadata=authority or None)
