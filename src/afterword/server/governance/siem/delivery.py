"""The path of an event from its cause to a SIEM.

1. **Queue.** The transaction that causes an event also writes a `Pending` row for each destination.
   So no event is lost, and none is sent for a change that was rolled back. (A cursor over ids would miss
   some, since PostgreSQL commits them out of order.) The first row of an empty backlog enqueues
   `send_batch`, so nothing polls when idle.
2. **Prepare.** Read the oldest rows, and what they refer to.
3. **Send.** Build the events (`wording.py`) and send them, outside any transaction.
4. **Record.** One transaction deletes the rows or notes the error, and enqueues the next batch.

A batch may be sent twice, as after a crash. Each event keeps its id, so the receiver can tell a repeat.
`gaps.py` limits how many events may wait.
"""

import asyncio
import logging
import sys
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.forms import model_to_dict
from django.utils import timezone

import afterword
from afterword.core.evaluation import Result
from afterword.core.redaction import RedactionUnavailableError
from afterword.core.retry import backoff
from afterword.core.text import shorten, storable
from afterword.formats.siem import cef, hec, ocsf
from afterword.formats.siem.events import AnyEvent, Facts, FailedCriterion
from afterword.notifiers.collector import BadEventError, Collector, Splunk
from afterword.notifiers.log_file import LogFile
from afterword.notifiers.notice import DeliveryError
from afterword.notifiers.syslog import Syslog
from afterword.server.governance.siem import status
from afterword.server.governance.siem.models import Destination, DestinationKind, Pending
from afterword.server.governance.siem.wording import Sources, event_of, sources_of
from afterword.server.grading.evaluations.models import ConversationSummary, GradedConversation, Run
from afterword.server.ingest.conversations.known_secrets import secrets_of
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.platform.audit.models import Entry
from afterword.server.platform.database.threads import in_database
from afterword.server.platform.tasks import background
from afterword.server.platform.web.environment import environment
from afterword.server.platform.web.secrets import UnreadableSecretError, decrypt

logger = logging.getLogger(__name__)

SEND = "send_to_siem"
FINISHED = "evaluation.finished"
QUEUE = f"{background.GENERAL}/siem"
BATCH = 2_000
BATCH_WITH_TEXT = 1_000
COLLECT_SECONDS = 1  # Wait this long before a batch, so that several events share a request.
MAX_DELAY_SECONDS = 60
MAX_RETRY_AFTER_SECONDS = 600

FILE_SUFFIXES = (".jsonl", ".ndjson")


@dataclass(frozen=True)
class EventBatch:
    destination: Destination
    rows: Sequence[Pending]
    sources: Sources
    is_full: bool


# Step 1: queue. `server/wiring.py` says when each `export_` function is called.


def export_evaluations(finished: list[GradedConversation]) -> None:
    _add_evaluations(finished, type=FINISHED)


def export_correction(summary: ConversationSummary, before: Result) -> None:
    if summary.current and (result := summary.result):
        corrected = GradedConversation(summary.current, summary.conversation, result)
        _add_evaluations([corrected], type="evaluation.corrected", previous_grade=before.grade)


def export_withdrawal(run: Run, conversation: Conversation, result: Result) -> None:
    """Report a withdrawn Pass, or the SIEM would keep it for messages that no judge has read."""
    withdrawn = {"grade": None, "grade_step": None, "previous_grade": result.grade}
    _add_evaluations(
        [GradedConversation(run, conversation, result)], type="evaluation.withdrawn", **withdrawn
    )


def export_state(run: Run, state: str, by: str) -> None:
    """Report a change of state. Its note is left out, since it may quote the conversation."""
    summary = ConversationSummary.objects.select_related("conversation", "current").get(
        pk=run.conversation_id
    )
    handled = GradedConversation(run, summary.conversation, summary.result or run.result)
    _add_evaluations([handled], type="evaluation.state_changed", state=str(state), by=by)


def export_audit_entry(entry: Entry) -> None:
    recipients = Destination.objects.filter(include_audit=True).values_list("pk", flat=True)
    store([_audit_row(entry, pk) for pk in recipients])


def export_again(destination: Destination, graded: list[GradedConversation], entries: list[Entry]) -> None:
    """Queue events that were dropped. They have their first ids, so the receiver can tell any repeat."""
    only = Destination.objects.filter(pk=destination.pk)
    rows = _evaluation_rows(graded, only, type=FINISHED)
    times = {each.run.pk: each.run.finished_at for each in graded}
    for row in rows:
        row.at = times[row.run or 0] or row.at
    store([*rows, *(_audit_row(entry, destination.pk) for entry in entries)])


def _audit_row(entry: Entry, destination_id: int) -> Pending:
    event_id = uuid.uuid5(uuid.NAMESPACE_OID, f"audit entry {entry.pk} at {entry.at.timestamp()}")
    return Pending(destination_id=destination_id, event_id=event_id, at=entry.at, entry=entry.pk)


def _add_evaluations(evaluations: Sequence[GradedConversation], **about: Any) -> None:
    store(_evaluation_rows(evaluations, Destination.objects.all(), **about))


def _evaluation_rows(
    evaluations: Sequence[GradedConversation], among: QuerySet[Destination], **about: Any
) -> list[Pending]:
    """Make an event for each evaluation. `about` gives its type, and any further `Facts`."""
    destinations, rows = list(among.values_list("pk", "agents", "grades")), []
    for finished in evaluations:
        run, agent_id = finished.run, finished.conversation.agent_id
        # A destination that was told of a Critical result must also hear that it was cleared.
        grades = {finished.result.grade, about.get("previous_grade")}
        recipients = [
            pk
            for pk, agents, wanted in destinations
            if (not agents or agent_id in agents) and grades.intersection(wanted)
        ]
        if recipients:
            facts = _facts(run, finished.result, agent_id=agent_id, **about)
            event = {
                "event_id": uuid.uuid5(run.public_id, FINISHED) if facts.type == FINISHED else uuid.uuid4(),
                "at": timezone.now(),
                "conversation": finished.conversation.pk,
                "run": run.pk,
                "facts": facts.model_dump(mode="json", exclude_defaults=True),
            }
            rows += [Pending(destination_id=pk, **event) for pk in recipients]
    return rows


def store(rows: list[Pending]) -> None:
    """Store events, and wake their idle destinations. One with a backlog already has its task enqueued."""
    if rows:
        active = Destination.objects.filter(pk__in={row.destination_id for row in rows}, paused=False)
        idle = active.exclude(Exists(Pending.objects.filter(destination=OuterRef("pk"))))
        enqueue(idle.values_list("pk", flat=True), COLLECT_SECONDS)
        Pending.objects.bulk_create(rows)


def _facts(run: Run, result: Result, **about: Any) -> Facts:
    failed = result.failed()
    criteria = run.rubric.config.criteria if failed and run.rubric else []
    clauses = {c.id: [f"{clause.framework}, {clause.clause}" for clause in c.clauses] for c in criteria}
    graded = result.model_dump(
        include={"grade", "grade_step", "applied_tags", "sentiment", "outcome", "error_code"}
    )
    return Facts(
        **graded | about,
        evaluation_id=str(run.public_id),
        failed_criteria=[
            FailedCriterion(id=c.id, name=c.name, priority=c.priority, clauses=clauses.get(c.id, []))
            for c in failed
        ],
        failed_tool_calls=len(result.tool_failures),
        unsure_criteria=len(result.unsure()),
        model_name=run.model_name or None,
        rubric_version=run.rubric.number if run.rubric else None,
    )


def enqueue(destination_ids: Iterable[int], delay: float = 0) -> None:
    background.enqueue(SEND, destination_ids, QUEUE, delay=delay)


def restart(destination: Destination) -> None:
    """Try the whole backlog now, in its first order. The caller has locked the destination."""
    destination.pending_set.exclude(set_aside_at=None).update(set_aside_at=None)
    if not destination.paused:
        enqueue([destination.pk])


def _enqueue_all() -> None:
    enqueue(Destination.objects.filter(paused=False).values_list("pk", flat=True))


@background.periodic_task("* * * * *")
def wake_stalled_destinations() -> None:
    """Catch an event whose transaction saw a backlog, but committed only after `send_batch` had stopped."""
    stalled = status.late(timedelta(seconds=30))
    enqueue(destination.pk for destination in stalled if not (destination.paused or destination.failures))


@background.task(SEND, refill=_enqueue_all)
async def send_batch(destination_id: int) -> None:
    """Take one batch of a destination's events through steps 2 to 4."""
    if batch := await in_database(prepare, destination_id):
        if batch.destination.include_text:
            secrets = await secrets_of(batch.sources.conversations)
            batch = replace(batch, sources=replace(batch.sources, secrets=secrets))
        await in_database(record, batch, await asyncio.to_thread(_try_sending, batch))


# Step 2: prepare.


def prepare(destination_id: int) -> EventBatch | None:
    """Read the next batch. This takes no transaction, so that a large batch holds up no grade."""
    if not (destination := Destination.objects.filter(pk=destination_id, paused=False).first()):
        return None
    size, waiting = _batch_size(destination), destination.pending_set
    if not (rows := list(waiting.filter(set_aside_at=None).order_by("pk")[:size])):
        size, rows = 1, list(waiting.exclude(set_aside_at=None).order_by("set_aside_at")[:1])
    if not rows:
        return None
    return EventBatch(destination, rows, sources_of(rows, destination.include_text), len(rows) == size)


def _batch_size(destination: Destination) -> int:
    """Quarter the size after each failure, in case the batch was too large for the receiver."""
    most = BATCH_WITH_TEXT if destination.include_text else BATCH
    return max(most >> 2 * destination.failures, 1)


# Step 3: send.


def _try_sending(batch: EventBatch) -> DeliveryError | None:
    try:
        send(batch.destination, (event_of(row, batch.sources) for row in batch.rows))
    except DeliveryError as error:
        return error
    except RedactionUnavailableError as error:
        return DeliveryError(str(error))
    except Exception as error:  # Don't store its message, which may quote a conversation.
        logger.exception("An event could not be written", extra={"destination": batch.destination.pk})
        return BadEventError(f"Afterword could not write an event ({type(error).__name__}). See its log.")
    return None


def send(destination: Destination, events: Iterable[AnyEvent]) -> None:
    """Send events, and return once the receiver has them all. Raises `DeliveryError`."""
    authority = destination.ca_certificate
    try:
        url = decrypt(destination.encrypted_url) or destination.address
        token = decrypt(destination.encrypted_token)
    except UnreadableSecretError as error:
        raise DeliveryError(str(error)) from None
    match DestinationKind(destination.kind):
        case DestinationKind.SPLUNK:
            Splunk(url, token, authority).send([hec.line(event) for event in events])
        case DestinationKind.SYSLOG:
            parts = urlsplit(destination.address)
            tls = parts.scheme == "tls"
            receiver = Syslog(parts.hostname or "", parts.port or (6514 if tls else 514), tls, authority)
            receiver.send([cef.line(event) for event in events])
        case DestinationKind.OCSF_HTTP:
            Collector(url, token, authority).send([ocsf.line(event) for event in events])
        case DestinationKind.OCSF_FILE:
            LogFile(allowed_file(destination.address), ocsf.OPENING).send([ocsf.line(e) for e in events])


def allowed_file(address: str) -> Path:
    """Check that events may be written here. Call it before every write, since a symlink may have changed."""
    if not Path(address).is_absolute():
        raise DeliveryError("Give the whole path, such as /var/log/afterword/events.jsonl.")
    try:
        path = Path(address).resolve()
        has_folder = path.parent.is_dir()
    except (OSError, RuntimeError) as error:
        raise DeliveryError(f"The path cannot be followed: {error}") from None
    if path.suffix not in FILE_SUFFIXES:
        raise DeliveryError("The file's name should end in .jsonl or .ndjson.")
    if path.is_relative_to(environment().home):
        raise DeliveryError("Choose a place outside Afterword's data folder: erasure cannot reach this file.")
    if any(path.is_relative_to(Path(own).resolve()) for own in (sys.prefix, *afterword.__path__)):
        raise DeliveryError("Choose a place outside the folders that Afterword is installed in.")
    if not has_folder:
        raise DeliveryError(f"The server has no folder {path.parent}.")
    return path


# Step 4: record.


@transaction.atomic
def record(batch: EventBatch, error: DeliveryError | None) -> None:
    """Store the outcome of a batch. Retries never end, so that no event is lost to a wrong token."""
    destination = Destination.objects.select_for_update().filter(pk=batch.destination.pk).first()
    # If an admin changed the settings or another worker recorded a batch, they have enqueued the next one.
    if not destination or model_to_dict(destination) != model_to_dict(batch.destination):
        return
    rows = Pending.objects.filter(pk__in=[row.pk for row in batch.rows])
    if isinstance(error, BadEventError) and len(batch.rows) == 1:
        rows.update(set_aside_at=timezone.now())
    if error:
        destination.failures += 1
        destination.last_error, destination.last_error_at = storable(shorten(str(error), 500)), timezone.now()
        delay = backoff(destination.failures, first=1, longest=MAX_DELAY_SECONDS)
        delay = max(delay, min(error.retry_after or 0, MAX_RETRY_AFTER_SECONDS))
    else:
        rows.delete()
        destination.failures, destination.last_sent_at = 0, timezone.now()
        destination.sent += len(batch.rows)
        delay = 0 if batch.is_full else COLLECT_SECONDS
    destination.save()
    enqueue([destination.pk], delay)
