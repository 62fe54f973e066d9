"""Puts placeholders in the place of card numbers, credentials and personal details."""

from afterword.core.redaction.kinds import BUILT_IN, PLACEHOLDER, Kind, RedactionUnavailableError, Span
from afterword.core.redaction.policy import Policy, Where
from afterword.core.redaction.redactor import NOTHING, Redactor, credentials_in

__all__ = [
    "BUILT_IN",
    "NOTHING",
    "PLACEHOLDER",
    "Kind",
    "Policy",
    "RedactionUnavailableError",
    "Redactor",
    "Span",
    "Where",
    "credentials_in",
]
