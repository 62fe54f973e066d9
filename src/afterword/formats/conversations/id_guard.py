"""The same id again replaces a conversation. In an import, it must not replace somebody else's."""

from collections.abc import Sequence

from afterword.core.conversation import Conversation, Message
from afterword.core.errors import InputError

_COMPARED = 8


class IdGuard:
    """Two exports may both number their tickets from 1."""

    def __init__(self) -> None:
        self._openings: dict[str, tuple[int, ...]] = {}

    def remember(self, name: str, messages: Sequence[Message]) -> None:
        self._openings[name] = _opening(messages)

    def checked(self, conversation: Conversation) -> Conversation | InputError:
        """One that went on, or was corrected, still shares half of its first messages."""
        if not conversation.id:
            return conversation
        new, old = _opening(conversation.messages), self._openings.get(conversation.id, ())
        if not conversation.incognito and 2 * len(set(new) & set(old)) < min(len(new), len(old)):
            return InputError.at(
                f"conversation {conversation.id}",
                "has the id of a different conversation, which was kept; give it an id of its own",
            )
        self._openings[conversation.id] = new
        return conversation


def _opening(messages: Sequence[Message]) -> tuple[int, ...]:
    said = [
        message.content for message in messages if message.role in ("user", "assistant") and message.content
    ]
    return tuple(set(map(hash, said[:_COMPARED])))
