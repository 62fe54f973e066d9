from typing import Any, Literal

from django.http import HttpRequest
from ninja import HeaderEx, P, Router, Status
from pydantic import BaseModel, Field

from afterword.core.conversation import Identifier, Shape
from afterword.core.errors import InputError, parse
from afterword.core.receipts import ReceiptOutcome, Totals
from afterword.core.text import JsonObject
from afterword.formats.conversations import conversations_in, read_messages
from afterword.formats.conversations.messages import inside
from afterword.server.ingest.conversations import erasure, services
from afterword.server.ingest.conversations.append import append
from afterword.server.ingest.conversations.known_secrets import outbound_about
from afterword.server.ingest.conversations.late_metadata import add_metadata
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.platform.accounts.key_auth import KeyAuth
from afterword.server.platform.accounts.models import Scope
from afterword.server.platform.audit import log
from afterword.server.platform.audit.models import EntryKind
from afterword.server.platform.web.api import documented_body, json_object, json_or_lines_body
from afterword.server.platform.web.parameters import note_ignored
from afterword.server.setup.agents.services import find_agent

router = Router(tags=["Conversations"])

_MESSAGES = [
    {"role": "user", "content": "Where is order 5521?"},
    {"role": "assistant", "content": "It arrives on Friday."},
]


class Addition(Shape):
    messages: list[Any] = []
    status: Literal["completed", "active"] = "completed"
    incognito: bool = False
    user_id: Identifier | None = None
    metadata: JsonObject | None = None


class MetadataChanges(BaseModel):
    metadata: JsonObject = Field(description="The keys to set. A key that is null is removed.")


class MetadataReply(BaseModel):
    metadata: dict[str, Any]


class Outgoing(BaseModel):
    texts: list[tuple[str, str]] = Field(
        max_length=10_000,
        description="Pairs of a field's name, which may show it to be a secret, and its text.",
    )
    session_ids: list[Identifier] = Field(
        default=[], max_length=100, description="The conversations that the texts come from or speak of."
    )


class Redacted(BaseModel):
    texts: list[str]


class Receipt(BaseModel):
    id: str
    state: str = Field(description="`active`, or the status of its latest run.")
    outcome: ReceiptOutcome
    kept_apart_from: str | None = Field(
        description="If a different conversation was stored under the same id, the id that it has now."
    )


class Receipts(Totals):
    conversations: list[Receipt]

    @classmethod
    def of(cls, receipts: list[services.Receipt]) -> "Receipts":
        # A new conversation still has the summary that was just stored for it, which saves a query.
        states = {r.row.pk: _state_of_new(r.row) for r in receipts if r.outcome is ReceiptOutcome.ADDED}
        states |= _states([receipt.row for receipt in receipts if receipt.row.pk not in states])
        listed = [
            Receipt(
                id=receipt.row.external_id,
                state=states[receipt.row.pk],
                outcome=receipt.outcome,
                kept_apart_from=receipt.kept_apart_from.external_id if receipt.kept_apart_from else None,
            )
            for receipt in receipts
        ]
        return cls(conversations=listed, **services.totals_of(receipts).model_dump())


def _state_of_new(row: Conversation) -> str:
    run = row.summary.latest
    return run.status if run and row.status == "completed" else row.status


def _states(rows: list[Conversation]) -> dict[int, str]:
    if not rows:
        return {}
    found = Conversation.objects.filter(pk__in=[row.pk for row in rows])
    states = found.values_list("pk", "status", "summary__latest__status")
    known = {pk: latest if status == "completed" else status for pk, status, latest in states}
    return {row.pk: known.get(row.pk, "erased") for row in rows}


@router.post(
    "/agents/{agent_id}/conversations",
    response={202: Receipts},
    auth=KeyAuth(Scope.INGEST),
    openapi_extra=documented_body({"id": "c-1", "messages": _MESSAGES}),
)
def send_conversations(
    request: HttpRequest, agent_id: str, hold: bool = False, replace: bool = False
) -> Status[Receipts]:
    """Stores a conversation, or `{conversations: [...]}` with up to 1,000, and answers once all are on disk.

    Sending an id again extends or corrects its conversation, and an older copy changes nothing. If it is a
    different conversation, both are kept. With `replace`, what is stored under the id is erased first.
    With `hold`, conversations are stored, but not evaluated until someone asks.
    The body may also be JSON Lines, such as an export with transcripts.
    """
    agent, conversations = find_agent(agent_id), conversations_in(json_or_lines_body(request))
    intake = services.Intake(agent, conversations, hold=hold, replace=replace)
    receipts = intake.save()
    if intake.to_erase:  # Ingest is left out of the audit log, but an erasure belongs in it.
        by, route = log.actor_of(request), "api:send_conversations"
        log.record(
            EntryKind.ERASED,
            "Replaced conversations",
            by=by,
            route=route,
            agent_id=agent.id,
            conversations=len(intake.to_erase),
        )
    return Status(202, Receipts.of(receipts))


@router.post(
    "/agents/{agent_id}/conversations/{path:conversation_id}/messages",
    response={202: Receipts},
    auth=KeyAuth(Scope.INGEST),
    openapi_extra=documented_body({"messages": _MESSAGES, "status": "completed"}),
)
def append_messages(
    request: HttpRequest,
    agent_id: str,
    conversation_id: str,
    idempotency_key: HeaderEx[str, P(alias="Idempotency-Key")] = "",
) -> Status[Receipts]:
    """Appends messages to a conversation. It is then evaluated again, unless `status` is `active`.

    A retry with the same `Idempotency-Key` is stored once.
    """
    body = json_object(request)
    addition = parse(Addition, body)
    # Refuse a body with misnamed fields, or it would complete the conversation and lose its messages.
    if "messages" not in addition.model_fields_set and not (
        body.keys() - {"user_id", "metadata"} and body.keys() <= Addition.model_fields.keys()
    ):
        raise InputError.at("messages", "is required: a list of the messages to add")
    note_ignored(request, (name for name in body if name not in Addition.model_fields))
    with inside("messages"):
        messages = read_messages(addition.messages)
    receipt = append(
        find_agent(agent_id),
        conversation_id,
        messages,
        addition.status,
        incognito=addition.incognito,
        user_id=addition.user_id,
        metadata=addition.metadata,
        idempotency_key=idempotency_key,
    )
    return Status(202, Receipts.of([receipt]))


@router.get("/agents/{agent_id}/conversations/{path:conversation_id}", auth=KeyAuth(Scope.READ))
def get_conversation(request: HttpRequest, agent_id: str, conversation_id: str) -> dict[str, Any]:
    """Returns a stored conversation, with its messages and the `state` of its evaluation."""
    row = services.find_conversation(find_agent(agent_id), conversation_id)
    conversation = {
        "id": row.external_id,
        "original_id": row.original_id,
        "agent_id": row.agent_id,
        "status": row.status,
        "state": _states([row])[row.pk],
        "incognito": row.incognito,
        "system": row.system,
        "agent_version": row.agent_version,
        "user_id": row.user_id or None,
        "completed_at": row.completed_at if row.status == "completed" else None,
        "metadata": row.metadata,
        "messages": [message.to_json() for message in row.messages()],
        "replaced_messages": [message.to_json() for message in row.replaced_messages()],
    }
    return {"conversation": conversation}


@router.patch(
    "/agents/{agent_id}/conversations/{path:conversation_id}",
    response=MetadataReply,
    auth=KeyAuth(Scope.INGEST),
)
def change_metadata(
    request: HttpRequest, agent_id: str, conversation_id: str, changes: MetadataChanges
) -> MetadataReply:
    """Merges keys into the metadata, such as a rating that came later. The grade stays as it is."""
    row = add_metadata(find_agent(agent_id), conversation_id, changes.metadata)
    # Return only what was sent, since a key that may ingest may not read.
    return MetadataReply(metadata={key: row.metadata.get(key) for key in changes.metadata})


@router.post("/agents/{agent_id}/redaction/outbound", response=Redacted, auth=KeyAuth(Scope.READ))
def redact_outbound(request: HttpRequest, agent_id: str, body: Outgoing) -> Redacted:
    """Redacts texts as alerts are, for a program that passes on what it has read. Nothing is stored.

    The secrets of the named conversations are also hidden where a text repeats them with no other sign.
    """
    redact = outbound_about(find_agent(agent_id), body.session_ids)
    texts = [
        redact.user_id(text) if name == "user_id" else str(*redact.json({name: text}).values())
        for name, text in body.texts
    ]
    return Redacted(texts=texts)


@router.delete("/agents/{agent_id}/conversations/{path:conversation_id}", response={204: None})
def erase_conversation(request: HttpRequest, agent_id: str, conversation_id: str) -> Status[None]:
    """Erases the conversation, its evaluations and its alerts."""
    erasure.erase(services.find_conversation(find_agent(agent_id), conversation_id))
    return Status(204, None)
