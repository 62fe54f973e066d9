"""Finds the secrets in stored conversations, to redact them from what a judge or a person wrote."""

import asyncio
import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from django.core.cache import cache
from pydantic_core import to_json

from afterword.core.conversation import Message
from afterword.core.redaction import Redactor, Secret
from afterword.core.rubric import READING_FIELDS
from afterword.server.ingest.conversations.models import Conversation, ReplacedChunk, messages_of
from afterword.server.platform.database.threads import in_database
from afterword.server.setup.agents.models import Agent, AgentVersion
from afterword.server.setup.redaction.policies import outbound, ready
from afterword.server.setup.rubrics.models import RubricVersion

_READ_AT_ONCE = 20
_WORTH_CACHING_BYTES = 100_000
_END_OF_A_PARAGRAPH = re.compile(r"(?<=[.。])\r?\n")  # A heading stays with the text below it.


async def secrets_of(primary_keys: Iterable[int]) -> dict[int, frozenset[Secret]]:
    """Return the secrets that each conversation holds or once held, with those of its agent.

    The judge may repeat a secret without the context that identifies it. The search runs outside the
    database threads, so that a large conversation holds up no other task.
    """
    remaining = list(primary_keys)
    redactors: dict[str, Redactor] = {}
    secrets = {}
    for start in range(0, len(remaining), _READ_AT_ONCE):
        batch = remaining[start : start + _READ_AT_ONCE]
        for pk, agent_id, messages, metadata in await in_database(_read, batch):
            if agent_id not in redactors:
                redact, texts = await in_database(outbound, agent_id), await in_database(texts_of, agent_id)
                redactors[agent_id] = await asyncio.to_thread(redact.knowing, [], *texts)
            secrets[pk] = (await asyncio.to_thread(redactors[agent_id].knowing, messages, metadata)).known
    return secrets


def outbound_about(agent: Agent, external_ids: Iterable[str]) -> Redactor:
    """Return the agent's outbound redactor, which also knows its secrets and those of these conversations."""
    redact = ready(outbound(agent)).knowing([], *texts_of(agent.id))
    named = Conversation.objects.filter(agent=agent, external_id__in=external_ids)
    for pk in list(named.values_list("pk", flat=True)):  # One at a time, since each may have 20 MB.
        for _, _, messages, metadata in _read([pk]):
            redact = replace(redact, known=redact.known | _secrets_in(redact, messages, metadata))
    return redact


def _secrets_in(redact: Redactor, messages: list[Message], metadata: str) -> frozenset[Secret]:
    """Search a conversation. A large one is read page by page, so its result stays in memory for a while.

    The key is a hash of the text, so the result cannot be reached once the conversation changes or is erased.
    """

    def search() -> frozenset[Secret]:
        return replace(redact, known=frozenset()).knowing(messages, metadata).known

    searched = to_json([sorted(redact.kinds), redact.phone_region, messages, metadata])
    if len(searched) < _WORTH_CACHING_BYTES:
        return search()
    return frozenset(cache.get_or_set(f"secrets:{hashlib.sha256(searched).hexdigest()}", search) or ())


def texts_of(agent_id: str) -> set[str]:
    """Return the paragraphs of the agent's description, and of all its instructions and rubrics so far.

    Old versions count: a leaked secret is soon removed from them, but stays in what the judge wrote.
    """
    rubrics = RubricVersion.objects.filter(agent=agent_id).values_list("data__criteria", flat=True)
    texts = [
        *Agent.objects.filter(pk=agent_id).values_list("description", flat=True),
        *(version.prompt for version in AgentVersion.objects.filter(agent=agent_id).defer("tools")),
        *(
            c.get(field, "")
            for criteria in rubrics
            for c in criteria
            for field in ("prompt", *READING_FIELDS)
        ),
    ]
    # Versions share most of their text, which is then searched only once.
    return {part for text in texts for part in _END_OF_A_PARAGRAPH.split(text)}


def _read(primary_keys: Sequence[int]) -> list[tuple[int, str, list[Message], str]]:
    rows = list(Conversation.objects.filter(pk__in=primary_keys).only("agent", "metadata"))
    messages, replaced = messages_of(rows), messages_of(rows, ReplacedChunk)
    return [
        (
            row.pk,
            row.agent_id,
            messages[row.pk] + replaced[row.pk],
            json.dumps(row.metadata, ensure_ascii=False),
        )
        for row in rows
    ]
