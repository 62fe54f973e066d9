"""Read an Intercom conversation with its parts, as the API returns it when asked for one conversation."""

from collections import defaultdict, deque
from typing import Any

from afterword.core.conversation import HANDED_OVER, Identifier, Moment, Shape
from afterword.core.errors import InputError
from afterword.core.text import Text
from afterword.formats.conversations.pieces import Call, Draft, Result, marker
from afterword.formats.conversations.vendors.entries import Entry, conversation_of, joined, parse_record
from afterword.formats.conversations.vendors.updates import Update
from afterword.formats.html import is_html_body, text_of_html

MAX_PARTS = 500  # Intercom returns only the latest parts of a longer conversation.

_CUSTOMERS = ("user", "lead", "contact", "visitor")
_TEAM = ("admin", "bot", "team")
# Parts that only the team sees. A body in any other part, even an assignment or a closing, is a reply.
_PRIVATE_PARTS = ("note", "summary", "side_conversation")
_BOOKKEEPING = ("conversation_tags_updated",)  # Grades are written back as tags, and must change nothing.


class _Author(Shape):
    type: Text = ""
    name: Text = ""


class _Attachment(Entry):
    name: Text = ""
    content_type: Text = ""


class _Option(Entry):
    not_speech = ("translations",)
    text: Text = ""


class _Options(Entry):
    quick_reply_options: list[_Option] = []


class _Action(Shape):
    name: Text = ""
    result: Text = ""


class _Event(Shape):
    action: _Action = _Action()


class _Reference(Shape):
    type: Text = ""
    id: Text = ""


class _Part(Entry):
    """A part, or the conversation's `source`, which is its first message."""

    not_speech = ("delivered_as", "email_message_metadata", "tags", "app_package_code", "recipients")
    part_type: Text = "comment"
    subject: Text = ""
    body: Text = ""
    attachments: list[_Attachment] = []
    author: _Author = _Author()
    created_at: Moment | None = None
    redacted: bool = False
    assigned_to: _Reference | None = None
    metadata: _Options = _Options()
    event_details: _Event = _Event()

    def text(self) -> str:
        options = " | ".join(option.text for option in self.metadata.quick_reply_options)
        files = (f"{marker(file.content_type)} {file.name}".strip() for file in self.attachments)
        # A body is plain text if it was fetched with `display_as=plaintext`.
        texts = (text_of_html(text) if _is_html(text) else text for text in (self.subject, self.body))
        return joined(*texts, options, *files) or ("[deleted message]" if self.redacted else "")


class _Parts(Shape):
    conversation_parts: list[_Part]
    total_count: int = 0


class _Contacts(Shape):
    contacts: list[_Reference] = []


class _AiAgent(Shape):
    resolution_state: Text = ""


class _Rating(Shape):
    rating: int | None = None


class _Conversation(Shape):
    id: Identifier
    state: Text = "closed"
    created_at: Moment | None = None
    source: _Part = _Part()
    conversation_parts: _Parts
    contacts: _Contacts | list[_Reference] = []
    ai_agent: _AiAgent = _AiAgent()
    conversation_rating: _Rating = _Rating()


def recognises(record: dict[str, Any]) -> bool:
    is_summary = record.get("type") == "conversation" and isinstance(record.get("source"), dict)
    return is_summary or isinstance(record.get("conversation_parts"), dict)


def read(record: dict[str, Any]) -> list[Update]:
    if record.get("conversation_parts") is None:
        advice = "Intercom's lists hold only first messages, so get each conversation by its id"
        raise InputError.at("conversation_parts", f"is required: {advice}")
    found = parse_record(_Conversation, record)
    parts = found.conversation_parts.conversation_parts
    if len(parts) == MAX_PARTS or found.conversation_parts.total_count > len(parts):
        # What is missing could be the failure, so grading the rest could wrongly pass.
        reason = f"Intercom gives only the latest {MAX_PARTS} parts, so it cannot be graded as a whole"
        raise InputError.at("conversation_parts", f"is not the whole conversation. {reason}")
    contacts = found.contacts if isinstance(found.contacts, list) else found.contacts.contacts
    assignee = next((part.assigned_to for part in reversed(parts) if part.assigned_to), _Reference())
    fields = {
        "id": found.id,
        "status": "completed" if found.state == "closed" else "active",
        "user_id": contacts[0].id if contacts else None,
    }
    metadata = {
        "assigned_to": assignee.id and f"{assignee.type} {assignee.id}",
        "fin_resolution": found.ai_agent.resolution_state,
        HANDED_OVER: _person_replied_after_bot(parts) or None,
        "rating": found.conversation_rating.rating,
    }
    drafts = _drafts(found.source.model_copy(update={"created_at": found.created_at}), parts)
    return [Update(conversation_of(fields, metadata, drafts))] if drafts else []


def _person_replied_after_bot(parts: list[_Part]) -> bool:
    replies = [p for p in parts if p.body and not any(word in p.part_type for word in _PRIVATE_PARTS)]
    authors = [part.author.type for part in replies]
    return "bot" in authors and "admin" in authors[authors.index("bot") :]


def _is_html(text: str) -> bool:
    return text.lstrip().startswith("<") or is_html_body(text)


def _drafts(source: _Part, parts: list[_Part]) -> list[Draft]:
    placed = [(f"conversation_parts.conversation_parts[{index}]", part) for index, part in enumerate(parts)]
    if all(part.created_at for part in parts):
        placed.sort(key=lambda item: item[1].created_at or 0)
    drafts: list[Draft] = []
    running: defaultdict[str, deque[str]] = defaultdict(deque)  # The ids of unfinished actions, by name.
    for place, part in [("source", source), *placed]:
        action, time = part.event_details.action, {"created_at": part.created_at}
        if part.part_type not in _BOOKKEEPING and (text := part.text()):
            drafts.append(_message(part, text, place) | time)
        is_finished = part.part_type == "custom_action_finished"
        if part.part_type == "custom_action_started" or (is_finished and not running[action.name]):
            running[action.name].append(call_id := f"action-{len(drafts)}")
            call = Call(call_id, action.name or "action", None)
            drafts.append({"role": "assistant", "tool_calls": [call.draft()]} | time)
        if is_finished:
            failed = action.result == "failed" if action.result else None
            result = Result(running[action.name].popleft(), action.name or None, action.result, failed)
            drafts.append(result.draft() | time)
    return drafts


def _message(part: _Part, text: str, place: str) -> Draft:
    author = part.author
    if author.type in _CUSTOMERS:
        return {"role": "user", "content": text}
    if author.type not in _TEAM:
        known = ", ".join(_CUSTOMERS + _TEAM)
        raise InputError.at(f"{place}.author.type", f"should be one of {known}, not {author.type!r:.60}")
    is_private = any(word in part.part_type for word in _PRIVATE_PARTS)
    return {"role": "assistant", "content": text, "name": author.name or None, "private": is_private or None}
