import io
import json

from afterword.core.conversation import Conversation, tool_results
from afterword.core.errors import InputError
from afterword.core.tool_failure import has_failed
from afterword.formats.conversations import TableMapping, conversations_in, read_conversations


def read(data, name="f", **mapping):
    """Returns the conversations and the errors of bytes, text, or a value to be written as JSON."""
    if not isinstance(data, bytes):
        data = (data if isinstance(data, str) else json.dumps(data)).encode()
    found = list(read_conversations(io.BytesIO(data), name, TableMapping(**mapping)))
    assert found
    assert all(isinstance(item, Conversation | InputError) for item in found)
    return [f for f in found if isinstance(f, Conversation)], [f for f in found if isinstance(f, InputError)]


def only(data, **mapping):
    conversations, errors = read(data, **mapping)
    assert list(map(str, errors)) == []
    (conversation,) = conversations
    return conversation


def to_conversation(body):
    (conversation,) = conversations_in(body)
    return conversation


def lines(conversation):
    """A message a line, short enough to compare."""
    tools = {index: name for index, name, _ in tool_results(conversation.messages)}
    return [
        f"{tools[index]} {'failed' if has_failed(m) else 'gave'}: {m.content}"
        if m.role == "tool"
        else f"{m.role}: {m.content}" + "".join(f"<{call.function.name}>" for call in m.tool_calls)
        for index, m in enumerate(conversation.messages)
    ]
