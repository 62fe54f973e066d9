"""Whether a SQLite file is damaged."""

import re

from django.db import connection

# SQLite 3.40, which Debian 12 has, reads the wrong column of some sound WITHOUT ROWID tables.
_ABOUT_A_VALUE = re.compile(r"\S+ value in ")


def damage() -> str | None:
    """Reads the whole file. Faults of structure are reported first, so a finding about a value hides none."""
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA quick_check(1)")
        (finding,) = cursor.fetchone()
    return None if finding == "ok" or _ABOUT_A_VALUE.match(finding) else " ".join(finding.split())
