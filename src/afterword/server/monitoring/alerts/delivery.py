"""The path of an alert, from a Critical grade to Slack, email or a webhook.

1. **Create.** The transaction that records a grade calls `alert_on_critical`. If the conversation has not yet
   alerted for the same reason, each channel gets a `Delivery`, or the run joins a digest. DBOS then calls
   `deliver` on that channel's own queue, so that a channel that hangs delays no other.
2. **Prepare.** One transaction closes the digest and writes the message (`wording.py`). The text is never
   stored, so a conversation that was erased or cleared meanwhile is left out.
3. **Send.** The message is redacted (`wording.py`) and handed to the channel's notifier, outside any
   transaction.
4. **Record.** One transaction marks the delivery as sent or failed, or enqueues the next attempt.

Other features, such as drift and golden runs, enter at step 1 through `announce`.

After a crash, DBOS calls `deliver` again. Steps 2 and 4 ignore a delivery that has ended, so a message is
repeated only if the crash came between steps 3 and 4. A repeat carries the same id.
"""

import asyncio
import hashlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any, cast

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from afterword.core.evaluation import Result
from afterword.core.grade import Grade
from afterword.core.redaction import BUILT_IN, RedactionUnavailableError, Redactor
from afterword.core.retry import backoff
from afterword.core.rubric import Priority
from afterword.core.text import storable
from afterword.core.verdict import Outcome
from afterword.notifiers.email import Email
from afterword.notifiers.notice import CriticalConversation, DeliveryError, Notice, Notifier
from afterword.notifiers.slack import Slack
from afterword.notifiers.webhook import Webhook
from afterword.server.grading.evaluations.models import (
    Batch,
    ConversationSummary,
    GradedConversation,
    Run,
    State,
)
from afterword.server.grading.evaluations.queueing import LIVE_FOR
from afterword.server.grading.labels.models import Label
from afterword.server.ingest.conversations.known_secrets import secrets_of
from afterword.server.monitoring.alerts import wording
from afterword.server.monitoring.alerts.models import (
    PERSONAL,
    AlertFingerprint,
    Channel,
    ChannelType,
    Delivery,
)
from afterword.server.monitoring.alerts.wording import SecretsByEvaluation, outgoing
from afterword.server.platform.accounts.models import User
from afterword.server.platform.database.threads import in_database
from afterword.server.platform.events.models import Event, EventName
from afterword.server.platform.tasks import background
from afterword.server.platform.web.environment import environment
from afterword.server.platform.web.secrets import UnreadableSecretError
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.redaction.policies import outbound

DELIVER = "deliver_alert"
STORM = 10  # After this many alerts about one agent within the window, the rest are gathered into digests.
STORM_WINDOW = timedelta(minutes=1)
DIGEST_SECONDS = 30  # How long a storm's digest collects runs.
IMPORT_POLL_SECONDS = 2
MAX_ATTEMPTS = 100  # About eight hours in all.
MAX_DELAY_SECONDS = 300
MAX_RETRY_AFTER_SECONDS = 3_600

# Each says whether more of an agent's history is on its way. `server/wiring.py` lists them.
import_checks: list[Callable[[str], bool]] = []


@dataclass(frozen=True)
class OutgoingAlert:
    delivery_id: int
    channel_type: ChannelType
    agent: Agent
    recipient: str  # An email address.
    notice: Notice  # Not yet redacted.


# Step 1: create.


def alert_on_critical(finished: list[GradedConversation], by_label: bool = False) -> None:
    """Alert on each Critical result that has a new reason. `by_label` means that a person gave it."""
    critical = [each for each in finished if each.result.grade is Grade.CRITICAL]
    if not critical or not (channel_types := channels_in_use()):
        return
    for each in wording.without_ignored(critical):
        run, result = each.run, each.result
        known = AlertFingerprint.objects.filter(conversation=run.conversation_id)
        if new := _fingerprints(run, result) - set(known.values_list("key", flat=True)):
            rows = [AlertFingerprint(conversation_id=run.conversation_id, key=key) for key in new]
            AlertFingerprint.objects.bulk_create(rows)
            for channel_type in channel_types:
                _delivery_for(run, channel_type, by_label).runs.add(run)


def _fingerprints(run: Run, result: Result) -> set[str]:
    """Return a hash for each reason why a result is Critical: a failed tool, or a failed criterion."""
    tools = [f"tool {failure.tool}" for failure in result.tool_failures]
    criteria = [f"criterion {criterion.id}" for criterion in result.failed(Priority.CRITICAL)]
    reasons = [*tools, *criteria, *_failures_after_a_false_alarm(run, result)]
    return {hashlib.sha256(reason.encode()).hexdigest() for reason in reasons}


def _failures_after_a_false_alarm(run: Run, result: Result) -> Iterator[str]:
    """Count a criterion as a new reason if a person cleared it, and it then failed in later messages."""
    failures = {criterion.id: criterion for criterion in result.failed(Priority.CRITICAL)}
    labels = Label.objects.filter(conversation=run.conversation_id, criterion_id__in=failures)
    for label in labels.exclude(value=Outcome.FAILURE):
        quoted = [evidence.message for evidence in failures[label.criterion_id].evidence]
        if max(quoted, default=run.conversation.message_count - 1) >= label.message_count:
            yield f"criterion {label.criterion_id} after {label.message_count}"


def _delivery_for(run: Run, channel_type: ChannelType, by_label: bool) -> Delivery:
    """Return a delivery for this run alone, or the open digest of its batch, its import or a storm."""
    # A person has just set the label, so it alerts at once even if the run was part of a batch or an import.
    batch_id = None if by_label else run.batch_id
    of_history = not (by_label or run.requested) and run.of_history
    fields = {
        "agent_id": run.conversation.agent_id,
        "channel_type": channel_type,
        "batch_id": batch_id,
        "of_history": of_history,
    }
    storm = not batch_id and _in_a_storm(fields)
    if not (batch_id or of_history or storm):
        single = Delivery.objects.create(**fields, state=Delivery.State.SENDING)
        _enqueue(single)
        return single
    digest = Delivery.objects.select_for_update().filter(**fields, state=Delivery.State.COLLECTING).first()
    if not digest:
        digest = Delivery.objects.create(**fields, state=Delivery.State.COLLECTING)
        if not batch_id:
            _enqueue(digest, DIGEST_SECONDS if storm else 0)
    return digest


def _in_a_storm(fields: dict[str, Any]) -> bool:
    """Count recent runs rather than messages, so that a lasting storm stays in digests."""
    recent = Delivery.objects.filter(**fields, created_at__gt=timezone.now() - STORM_WINDOW)
    return Delivery.runs.through.objects.filter(delivery__in=recent)[:STORM].count() >= STORM


def send_the_batch_digest(batch: Batch) -> None:
    for delivery in Delivery.objects.filter(batch=batch, state=Delivery.State.COLLECTING):
        _enqueue(delivery)


def announce(
    agent_id: str,
    topic: str,
    subject: int,
    channel_types: Collection[ChannelType] = tuple(ChannelType),
    recipient: User | None = None,
) -> None:
    """Tell the owner, or `recipient`, about the row with the id `subject`. `wording.WRITERS` has the text."""
    fields = {"agent_id": agent_id, "topic": topic, "subject": subject, "state": Delivery.State.SENDING}
    for channel_type in channels_in_use():
        if channel_type in channel_types:
            _enqueue(Delivery.objects.create(**fields, channel_type=channel_type, recipient=recipient))


def _enqueue(delivery: Delivery, delay: float = 0) -> None:
    background.enqueue(DELIVER, [delivery.pk], f"{background.ALERTS}/{delivery.channel_type}", delay=delay)


def _enqueue_unsent() -> None:
    """Enqueue every unsent delivery, except the digest of a batch that is still running."""
    closed = Q(state=Delivery.State.COLLECTING) & (Q(batch=None) | Q(batch__finished_at__isnull=False))
    for delivery in Delivery.objects.filter(Q(state=Delivery.State.SENDING) | closed).order_by("pk"):
        _enqueue(delivery)


@background.task(DELIVER, refill=_enqueue_unsent)
async def deliver(delivery_id: int) -> None:
    """Take one delivery through steps 2 to 4."""
    if not (alert := await in_database(prepare, delivery_id)):
        return
    try:
        await _send(alert)
    except DeliveryError as error:
        await in_database(record, delivery_id, error)
    else:
        await in_database(record, delivery_id, None)


# Step 2: prepare.


@transaction.atomic
def prepare(delivery_id: int) -> OutgoingAlert | None:
    """Write the message. Return None if the delivery has ended, must wait, or has nothing left to say."""
    unsent = Delivery.objects.filter(state__in=[Delivery.State.COLLECTING, Delivery.State.SENDING])
    if not (delivery := unsent.select_for_update().filter(pk=delivery_id).first()):
        return None
    if delivery.state == Delivery.State.COLLECTING:
        if delivery.of_history and _import_is_still_running(delivery):
            _enqueue(delivery, IMPORT_POLL_SECONDS)
            return None
        delivery.state = Delivery.State.SENDING
        delivery.save(update_fields=["state"])
    if not (notice := wording.notice_of(delivery)):
        delivery.delete()
        return None
    recipient = (delivery.recipient and delivery.recipient.email) or delivery.agent.owner_email
    return OutgoingAlert(delivery_id, ChannelType(delivery.channel_type), delivery.agent, recipient, notice)


def _import_is_still_running(delivery: Delivery) -> bool:
    """No request marks the end of an import. Wait until its conversations are graded, for an hour at most."""
    now = timezone.now()
    waiting = ConversationSummary.objects.filter(
        agent=delivery.agent_id, state=State.WAITING, at__lt=now - LIVE_FOR
    )
    is_recent = now - delivery.created_at < timedelta(hours=1)
    return is_recent and (waiting.exists() or any(check(delivery.agent_id) for check in import_checks))


# Step 3: send.


async def _send(alert: OutgoingAlert) -> None:
    agent = alert.agent
    if not alert.recipient and alert.channel_type in PERSONAL:
        raise DeliveryError("The agent has no owner. Give it an owner's email.", permanent=True)
    notifier = await in_database(notifier_for, alert.channel_type)
    secrets = await _secrets(alert)
    try:
        notice = await asyncio.to_thread(lambda: outgoing(alert.notice, outbound(agent), agent.name, secrets))
    except RedactionUnavailableError as error:
        raise DeliveryError(f"It could not be redacted. {error}", permanent=True) from None
    # DBOS's thread pool has no upper limit, so a call that hangs here takes no thread from another channel.
    await asyncio.to_thread(notifier.send, notice, alert.recipient)


async def _secrets(alert: OutgoingAlert) -> SecretsByEvaluation:
    """Find the secrets in the transcripts that a notice quotes, which a quote alone may not reveal."""
    if runs := [
        each.evaluation_id for each in alert.notice.findings if isinstance(each, CriticalConversation)
    ]:
        conversations = await in_database(_conversations_of, runs)
        secrets = await secrets_of(set(conversations.values()))
        return {run: secrets.get(pk, frozenset()) for run, pk in conversations.items()}
    return {
        evaluation_id: (await asyncio.to_thread(Redactor(BUILT_IN).knowing, messages)).known
        for evaluation_id, messages in (await in_database(wording.transcripts_of, alert.delivery_id)).items()
    }


def _conversations_of(runs: list[str]) -> dict[str, int]:
    """Look conversations up by their runs, since a sender may have reused a conversation's own id."""
    rows = Run.objects.filter(public_id__in=runs).values_list("public_id", "conversation")
    return {str(run): conversation for run, conversation in rows}


# Step 4: record.


@transaction.atomic
def record(delivery_id: int, error: DeliveryError | None) -> None:
    """Store the outcome of an attempt, unless the delivery was deleted or has ended meanwhile."""
    sending = Delivery.objects.select_for_update().filter(state=Delivery.State.SENDING)
    if not (delivery := sending.filter(pk=delivery_id).first()):
        return
    delivery.attempts, delivery.error = delivery.attempts + 1, storable(str(error or ""))
    if error and not error.permanent and delivery.attempts < MAX_ATTEMPTS:
        delay = backoff(delivery.attempts, first=1, longest=MAX_DELAY_SECONDS)
        _enqueue(delivery, max(delay, min(error.retry_after or 0, MAX_RETRY_AFTER_SECONDS)))
    else:
        delivery.state = Delivery.State.FAILED if error else Delivery.State.SENT
    delivery.save()
    if not error and not delivery.topic:
        # Stored events call the type of channel `medium`.
        details = {"medium": delivery.channel_type, "runs": delivery.runs.count()}
        Event.of(EventName.ALERT_SENT, delivery.agent_id, **details).save()


@transaction.atomic
def retry_undelivered() -> None:
    """Try every failed or delayed delivery now. Failed alerts merge into a digest per agent and channel."""
    digests: dict[tuple[object, ...], Delivery] = {}
    for delivery in Delivery.objects.select_for_update().filter(state=Delivery.State.FAILED).order_by("pk"):
        digest = digests.setdefault(
            (delivery.agent_id, delivery.channel_type, delivery.topic, delivery.subject), delivery
        )
        if digest is not delivery:
            digest.runs.add(*delivery.runs.values_list("pk", flat=True))
            delivery.delete()
    for digest in digests.values():
        digest.state, digest.attempts, digest.error = Delivery.State.SENDING, 0, ""
        digest.save()
    for delivery in Delivery.objects.filter(state=Delivery.State.SENDING).order_by("pk"):
        _enqueue(delivery)


# The channels.


def channels_in_use() -> list[ChannelType]:
    """Return the channels that an admin has set up, on the Alerts page or in the environment."""
    stored = set(Channel.objects.values_list("channel_type", flat=True))
    if environment().slack_token:
        stored.add(ChannelType.SLACK)
    if ChannelType.SLACK not in stored:
        stored.discard(ChannelType.SLACK_CHANNEL)  # It posts with Slack's token.
    return [channel_type for channel_type in ChannelType if channel_type in stored]


def notifier_for(channel_type: ChannelType) -> Notifier:
    settings = environment()
    if channel_type is ChannelType.SLACK and settings.slack_token:
        return Slack(settings.slack_token.get_secret_value(), settings.slack_url)
    if not (channel := Channel.objects.filter(channel_type=channel_type).first()):
        raise DeliveryError(f"{channel_type.label} is not set up.", permanent=True)
    try:
        secrets = channel.secrets()
    except UnreadableSecretError as error:
        raise DeliveryError(str(error), permanent=True) from None
    match channel_type:
        case ChannelType.SLACK:
            return Slack(url=settings.slack_url, **secrets)
        case ChannelType.EMAIL:
            return Email(**channel.settings, **secrets)
        case ChannelType.WEBHOOK:
            return Webhook(**secrets)
        case ChannelType.SLACK_CHANNEL:
            return replace(cast(Slack, notifier_for(ChannelType.SLACK)), **channel.settings)
