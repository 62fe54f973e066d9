"""The text of an alert: `notice_of` writes it, and `outgoing` redacts and shortens it."""

import re
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from django.db.models import Exists, OuterRef
from django.urls import reverse

from afterword.core.conversation import Message
from afterword.core.evaluation import Result
from afterword.core.grade import Grade
from afterword.core.redaction import Redactor, Secret
from afterword.core.rubric import Priority
from afterword.notifiers.notice import CriticalConversation, FailedGolden, Notice
from afterword.server.grading.evaluations.models import ConversationSummary, GradedConversation, Run
from afterword.server.monitoring.alerts.models import Delivery
from afterword.server.platform.web.environment import public_address, public_url

MAX_FINDINGS = 100  # More than any channel lists.

Writer = Callable[[Delivery], Notice | None]
# The messages that a notice's findings may quote, by each finding's `evaluation_id`.
Transcripts = dict[str, list[Message]]
# The secrets found in each conversation that a notice may quote, by the finding's `evaluation_id`.
SecretsByEvaluation = Mapping[str, frozenset[Secret]]

# By topic, filled in `server/wiring.py`. Text is written at sending, so no copy outlives an erasure.
WRITERS: dict[str, Writer] = {}
# For the topics that quote transcripts, so that the secrets in those can be redacted.
TRANSCRIPT_READERS: dict[str, Callable[[Delivery], Transcripts]] = {}
# Takes the failures of ignored issues out of results. `server/wiring.py` puts the real function here.
without_ignored: Callable[[list[GradedConversation]], list[GradedConversation]] = list
# Returns the path of each conversation's issue, by its id. `server/wiring.py` puts the real function here.
issue_paths: Callable[[Sequence[ConversationSummary]], Mapping[int, str]] = lambda summaries: {}  # noqa: E731


def transcripts_of(delivery_id: int) -> Transcripts:
    delivery = Delivery.objects.filter(pk=delivery_id, topic__in=TRANSCRIPT_READERS).first()
    return TRANSCRIPT_READERS[delivery.topic](delivery) if delivery else {}


def notice_of(delivery: Delivery) -> Notice | None:
    """Write a delivery's message. Return None if its subject has been erased, or cleared by a label."""
    if delivery.topic:
        return WRITERS[delivery.topic](delivery)
    cleared = ConversationSummary.objects.filter(pk=OuterRef("conversation"), current=OuterRef("pk"))
    critical = delivery.runs.exclude(Exists(cleared.exclude(grade=Grade.CRITICAL)))
    agent, count = delivery.agent, critical.count()
    if not count:
        return None
    runs = critical.select_related("conversation__summary__current").order_by("pk")[:MAX_FINDINGS]
    address, issues = public_address(), issue_paths([run.conversation.summary for run in runs])
    findings = tuple(_finding(each, address, issues.get(each.conversation.pk, "")) for each in _news_in(runs))
    if count == 1:
        kind, title, url = "evaluation.critical", f"Critical: {agent.name}", findings[0].url
    else:
        kind, title = "evaluation.digest", f"{count:,} Critical conversations: {agent.name}"
        url = public_url("dashboard", agent=agent.id, grade=Grade.CRITICAL)
    return delivery.notice(kind, title, url, findings=findings, count=count)


def notice_for_test() -> Notice:
    return Notice(
        str(uuid.uuid4()), "test", "A test from Afterword: alerts reach you here", "", public_url("dashboard")
    )


def _news_in(runs: Iterable[Run]) -> list[GradedConversation]:
    """Return the results as people have corrected them, and without their ignored failures."""
    graded = []
    for run in runs:
        summary = run.conversation.summary
        corrected = summary.current_id == run.pk and summary.corrected
        graded.append(
            GradedConversation(run, run.conversation, Result(**corrected) if corrected else run.result)
        )
    # If all of a result's issues have been ignored since its alert was made, it still needs a cause.
    return [
        rest if rest.result.tool_failures or rest.result.failed(Priority.CRITICAL) else whole
        for whole, rest in zip(graded, without_ignored(graded), strict=True)
    ]


def _finding(graded: GradedConversation, address: str, issue_path: str) -> CriticalConversation:
    run, result = graded.run, graded.result
    return CriticalConversation(
        conversation_id=run.conversation.external_id,
        evaluation_id=str(run.public_id),
        cause=result.cause,
        detail=_detail(result),
        summary=result.summary or "",
        url=address + reverse("conversation", args=[run.conversation_id]),
        issue_url=issue_path and address + issue_path,
    )


def _detail(result: Result) -> str:
    # Leave out a tool's own error text: it often holds a token or a customer's record.
    reasons = (f"{c.name}: {c.rationale}" for c in result.failed(Priority.CRITICAL)[:5])
    return "\n".join(" ".join(reason.split()) for reason in reasons)


def outgoing(notice: Notice, redact: Redactor, agent_name: str, secrets: SecretsByEvaluation) -> Notice:
    """Redact a notice, and only then shorten it, since half of a secret would not be recognised."""
    # Keep the agent's name, which often looks like a person's.
    redact = replace(redact, spared=lambda text: (at.span() for at in _whole_word(agent_name).finditer(text)))
    # Keep `accepted_by` too: it is the email of one of the installation's own users.
    kept = {key: value for key, value in notice.details.items() if key == "accepted_by"}
    return replace(
        notice,
        title=redact(notice.title),
        text=redact(notice.text),
        details=redact.json(notice.details) | kept,
        findings=tuple(
            _redact_finding(finding, replace(redact, known=secrets.get(finding.evaluation_id, frozenset())))
            for finding in notice.findings
        ),
    )


def _whole_word(name: str) -> re.Pattern[str]:
    """Match a name on its own, but not inside an address or a password such as "Shop#2027"."""
    return re.compile(rf"(?<![^\s“(]){re.escape(name)}(?=(?:['’]s|[.,:”)])?(?:\s|\Z))")


def _redact_finding(
    finding: CriticalConversation | FailedGolden, redact: Redactor
) -> CriticalConversation | FailedGolden:
    if isinstance(finding, CriticalConversation):
        finding = replace(finding, conversation_id=redact.identifier(finding.conversation_id))
    else:
        name, evaluation_id = redact.shortened(finding.name, 200), redact.identifier(finding.evaluation_id)
        finding = replace(finding, name=name, evaluation_id=evaluation_id)
    return replace(
        finding,
        cause=redact.shortened(finding.cause, 500),
        detail="\n".join(redact.shortened(line, 500) for line in finding.detail.splitlines()),
        summary=redact.shortened(finding.summary, 1_000),
    )
