"""The last step before any notice is sent: it is redacted, and only then cut to length."""

import re
from collections.abc import Mapping
from dataclasses import replace

from afterword.core.redaction import Redactor
from afterword.core.text import shorten
from afterword.notifiers.notice import FailedGolden, Finding, Notice

# A test's name and its cause were cut when they were stored, perhaps in the middle of a key or an address.
_CUT_WORD = re.compile(r"(?<![\w@.+/=-])[\w@.+/=-]+(?=…)", re.ASCII)


def outgoing(
    notice: Notice, redact: Redactor, agent_name: str, credentials: Mapping[str, frozenset[str]]
) -> Notice:
    """`credentials` are those of each finding's conversation, by its id."""
    # Many agents are named as people are.
    redact = replace(redact, spared=lambda text: (at.span() for at in _whole_word(agent_name).finditer(text)))
    return replace(
        notice,
        title=redact(notice.title),
        text=redact(notice.text),
        details=redact.json(notice.details),
        findings=tuple(
            _finding(finding, replace(redact, known=credentials.get(finding.name, frozenset())))
            for finding in notice.findings
        ),
    )


def _whole_word(name: str) -> re.Pattern[str]:
    """Not as a part of an address, or of a password such as "Shop#2027"."""
    return re.compile(rf"(?<![^\s“(]){re.escape(name)}(?=(?:['’]s|[.,:”)])?(?:\s|\Z))")


def _finding(finding: Finding | FailedGolden, redact: Redactor) -> Finding | FailedGolden:
    def short(text: str, limit: int) -> str:
        return shorten(_CUT_WORD.sub("", redact(text)), limit)

    if isinstance(finding, Finding):
        finding = replace(finding, conversation_id=redact.identifier(finding.conversation_id))
    else:
        finding = replace(finding, name=short(finding.name, 200))
    return replace(
        finding,
        cause=short(finding.cause, 500),
        detail="\n".join(short(line, 500) for line in finding.detail.splitlines()),
        summary=short(finding.summary, 1_000),
    )
