"""Puts an entry's details into words. Stored entries cannot be changed, so this also reads the oldest."""

import re
from datetime import UTC, datetime
from typing import Any

# The names that the Privacy page gives to what is redacted, and to when.
REDACTION_WORDS = {
    "cards": "card numbers",
    "credentials": "passwords and keys",
    "ibans": "IBANs",
    "ssns": "social security numbers",
    "emails": "email addresses",
    "phones": "phone numbers",
    "names": "people's names",
    "off": "never",
    "outbound": "on the way out",
    "judge": "before the judge",
    "storage": "before storage",
}
_CODED_REDACTION = re.compile(r"(?<=[:;] )(\w+|phone region) (\w+) → (\w+)(?=;|$)")

_ORDER = ["changes", "contents", "filtered_by", "file"]  # PostgreSQL does not keep the order of JSON keys.
_LABELS = {"erased": "Conversations erased", "enabled": "Switched on", "state": "New state"}


def lines_of(details: dict[str, Any]) -> list[str]:
    lines: list[str] = []
    for name in [*(name for name in _ORDER if name in details), *sorted(details.keys() - _ORDER)]:
        value = details[name]
        if name == "changes":
            lines += map(_change, value)
        elif name == "status":
            lines.append(f"The server failed (error {value}), so the change may not have been saved.")
        else:
            label = _LABELS.get(name, name.replace("_", " ").capitalize())
            lines.append(f"{label}: {('yes' if value else 'no') if isinstance(value, bool) else value}")
    return lines


def minute_in_utc(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def change_in_words(name: str, before: str, after: str) -> str:
    """Quote a value of several words, so that it does not run into the setting's name."""
    before, after = (f"“{value}”" if " " in value else value for value in (before, after))
    return f"{name} {before} → {after}"


def _change(sentence: str) -> str:
    """Reword the codes of release 0.1.0, which wrote "none" for a redaction setting that had its default."""
    if not sentence.startswith("Redaction: "):
        return sentence
    words = REDACTION_WORDS | {"none": "(default)"}
    return _CODED_REDACTION.sub(
        lambda found: change_in_words(*(words.get(code, code) for code in found.groups())), sentence
    )
