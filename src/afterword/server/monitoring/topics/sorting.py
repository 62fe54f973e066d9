"""Sorts an agent's waiting conversations into topics, a batch at a time.

The model works outside any transaction. What it found is then saved under the agent's lock, and only for
conversations that still begin as they did.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from django.db import transaction

from afterword.core.conversation import Message
from afterword.core.redaction import BUILT_IN, RedactionUnavailableError
from afterword.server.grading.evaluations import summaries
from afterword.server.grading.evaluations.models import ConversationSummary
from afterword.server.ingest.conversations.models import Conversation, messages_of
from afterword.server.monitoring.topics.membership import members_of, move
from afterword.server.monitoring.topics.models import Placement, Topic
from afterword.server.platform.audit.log import keyed_digest
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.agents.services import lock
from afterword.server.setup.redaction.policies import outbound
from afterword.topics.embedder import WIDTH, Embedder, Vectors
from afterword.topics.grouping import MAX_COMPARED, NO_TOPIC, SMALLEST_TOPIC, centroid_of, group
from afterword.topics.naming import NAMED_FROM, name_of
from afterword.topics.openings import MESSAGES_READ, openings_of

AT_ONCE = 250
_LOADED_AT_ONCE = 25
# A topic is marked as new only if this many conversations had been sorted before its first one arrived.
_SETTLED_AFTER = 30


@dataclass(frozen=True)
class Beginning:
    """The first messages of a conversation, as they were read."""

    conversation: Conversation
    messages: list[Message]


def sort_batch(agent: Agent, embedder: Embedder) -> None:
    """Give the newest waiting conversations a topic. Those that fit none may found one, now or later."""
    _derive_all(agent, embedder)
    topics = list(agent.topics.order_by("pk"))
    placements = Placement.objects.filter(agent=agent).order_by("-pk")
    waiting = _read(placements.filter(waiting=True).values_list("pk", flat=True)[:AT_ONCE])
    # Without its centroid a topic would be founded a second time.
    if not waiting or not all(topic.centroid for topic in topics):
        return
    texts = openings_of([each.messages for each in waiting.values()], embedder)
    openings = {pk: text for pk, text in zip(waiting, texts, strict=True) if text}
    left_over = dict(placements.filter(vector__isnull=False).values_list("pk", "vector"))
    vectors = np.concatenate(
        [embedder.embed_with_words(list(openings.values())), _decode(left_over.values())]
    )
    numbers = group(vectors, _decode(topic.centroid for topic in topics))
    found = dict(zip([*openings, *left_over], numbers.tolist(), strict=True))
    _save(agent, topics, waiting, found, dict(zip(openings, map(_encode, vectors), strict=False)))
    _derive_all(agent, embedder)


@transaction.atomic
def _save(
    agent: Agent,
    known: list[Topic],
    waiting: dict[int, Beginning],
    found: dict[int, int],
    vectors: dict[int, bytes],
) -> None:
    """`found` has the result of `group` for each conversation with an opening, waiting or left over."""
    lock(agent)
    rows = summaries.locked({*waiting, *(pk for pk, number in found.items() if number != NO_TOPIC)})
    topics = agent.topics.in_bulk()
    if topics.keys() != {topic.pk for topic in known}:
        return  # Another worker has been at the same batch.
    is_waiting = dict(Placement.objects.filter(pk__in=[row.pk for row in rows]).values_list("pk", "waiting"))
    changed = _changed(waiting, rows)
    # A conversation without an opening may have got one from any new message.
    changed |= {row.pk for row in rows if row.pk not in found and _has_new_revision(waiting, row)}
    rows = [row for row in rows if row.pk not in changed and is_waiting.get(row.pk) == (row.pk in waiting)]

    groups = defaultdict(list)
    for row in rows:
        groups[found.get(row.pk, NO_TOPIC)].append(row)
    before = {row.pk: row.topic for row in rows}
    for number, members in sorted(groups.items()):
        if 0 <= number < len(known):
            topic_id = known[number].pk
        else:
            topic_id = 0 if number == NO_TOPIC else _found_topic(agent, members).pk
        for row in members:
            move(row, topic_id, topics)
    moved = [row for row in rows if row.topic != before[row.pk]]
    summaries.update(moved)
    agent.topics.filter(sample__in=[row.pk for row in moved]).update(centroid=b"")  # An edit moved these.
    for topic in agent.topics.filter(pk__in={row.topic for row in moved}).order_by("pk"):
        _count_joined(topic, sum(row.topic == topic.pk for row in moved))

    Placement.objects.filter(pk__in=[row.pk for row in rows if row.topic]).update(waiting=False, vector=None)
    # One with no opening yet loses its row, so that its next message makes it wait again.
    Placement.objects.filter(pk__in=[row.pk for row in rows if row.pk not in found]).delete()
    unplaced = [row.pk for row in rows if not row.topic and row.pk in vectors]
    kept = [Placement(pk=pk, waiting=False, vector=vectors[pk]) for pk in unplaced]
    Placement.objects.bulk_update(kept, ["waiting", "vector"])
    left_over = Placement.objects.filter(agent=agent, vector__isnull=False).order_by("-pk")
    oldest = left_over.select_for_update(skip_locked=True).values_list("pk", flat=True)[MAX_COMPARED:]
    Placement.objects.filter(pk__in=list(oldest)).update(vector=None)


def _found_topic(agent: Agent, founders: list[ConversationSummary]) -> Topic:
    earlier = ConversationSummary.objects.filter(agent=agent, pk__lt=founders[0].pk).order_by("-pk")
    latest = list(earlier.values_list("pk", flat=True)[: 2 * AT_ONCE])
    is_new = Placement.objects.filter(pk__in=latest, waiting=False).count() >= _SETTLED_AFTER
    return agent.topics.create(new_since=min(row.at for row in founders) if is_new else None)


def _count_joined(topic: Topic, more: int) -> None:
    """A young topic is derived anew whenever its size passes a power of two. After that it stays put."""
    joined = topic.joined + more
    has_grown = topic.joined < NAMED_FROM and joined.bit_length() > topic.joined.bit_length()
    Topic.objects.filter(pk=topic.pk).update(joined=joined, **{"centroid": b""} if has_grown else {})


def _derive_all(agent: Agent, embedder: Embedder) -> None:
    for topic in agent.topics.filter(centroid=b"").order_by("-joined", "pk"):
        _derive(agent, topic, embedder)


def _derive(agent: Agent, topic: Topic, embedder: Embedder) -> None:
    """Derive a topic's centroid, name and example from its newest conversations."""
    sample = _read(members_of(topic).reverse()[:NAMED_FROM])
    if len(sample) < SMALLEST_TOPIC:
        _dissolve(agent, topic)
        return
    beginnings = [each.messages for each in sample.values()]
    try:
        redact = outbound(agent)
        openings = openings_of(beginnings, embedder, replace(redact, kinds=redact.kinds | BUILT_IN))
        may_be_named = True
    except RedactionUnavailableError:
        openings, may_be_named = openings_of(beginnings, embedder), False
    vectors = embedder.embed_with_words(openings)
    centroid = centroid_of(vectors)
    taken = set(agent.topics.exclude(pk=topic.pk).values_list("name", flat=True))
    name = name_of(
        openings if may_be_named else [],
        centroid,
        embedder,
        taken,
        is_former_name=lambda name: keyed_digest(name) == topic.name_digest,
    )
    # The page shows the example's preview, so prefer one whose preview is its opening, and not "Hi".
    typicality = {
        pk: (opening[:20] in sample[pk].conversation.preview, similarity)
        for pk, opening, similarity in zip(sample, openings, vectors @ centroid, strict=True)
    }
    with transaction.atomic():
        lock(agent)
        rows = summaries.locked({*sample, *topic.sample.values_list("pk", flat=True)})
        is_whole = sample.keys() <= {row.pk for row in rows if row.topic == topic.pk}
        if is_whole and not _changed(sample, rows):
            topic.sample.update(sample_of=None)
            Placement.objects.filter(pk__in=sample).update(sample_of=topic)
            Topic.objects.filter(pk=topic.pk).update(
                name=name,
                name_digest=keyed_digest(name),
                centroid=_encode(centroid),
                example_id=max(typicality, key=typicality.__getitem__),
            )


@transaction.atomic
def _dissolve(agent: Agent, topic: Topic) -> None:
    """Delete a topic that has too few conversations left. Those are sorted again."""
    lock(agent)
    if len(ids := list(members_of(topic)[:SMALLEST_TOPIC])) < SMALLEST_TOPIC:
        for row in (rows := summaries.locked(ids)):
            move(row, 0, {topic.pk: topic})
        summaries.update(rows)
        Placement.objects.filter(pk__in=ids).update(waiting=True)
        topic.delete()


def _read(ids: Iterable[int]) -> dict[int, Beginning]:
    read: dict[int, Beginning] = {}
    rows = list(Conversation.objects.filter(pk__in=list(ids)).defer("metadata").order_by("pk"))
    for start in range(0, len(rows), _LOADED_AT_ONCE):
        messages = messages_of(some := rows[start : start + _LOADED_AT_ONCE])
        read |= {row.pk: Beginning(row, messages[row.pk][:MESSAGES_READ]) for row in some}
    return read


def _changed(read: dict[int, Beginning], rows: Collection[ConversationSummary]) -> set[int]:
    """Return the conversations that no longer begin as they did. More messages are no such change."""
    now = _read(row.pk for row in rows if _has_new_revision(read, row))
    return {pk for pk in now if now[pk].messages[: len(read[pk].messages)] != read[pk].messages}


def _has_new_revision(read: dict[int, Beginning], row: ConversationSummary) -> bool:
    return row.pk in read and row.conversation.revision != read[row.pk].conversation.revision


def _encode(vector: Vectors) -> bytes:
    return vector.astype("<f2").tobytes()


def _decode(stored: Iterable[Any]) -> Vectors:
    return np.frombuffer(b"".join(stored), "<f2").reshape(-1, WIDTH).astype(np.float32)
