"""Other tools' own export files."""

import json

from afterword.core.conversation import Conversation
from afterword.core.tool_failure import find_tool_failures
from afterword.formats.conversations import conversations_in, read_conversations


def counts(conversation):
    messages = conversation.messages
    return {
        "user_messages": sum(m.role == "user" for m in messages),
        "assistant_text_messages": sum(m.role == "assistant" and bool(m.content) for m in messages),
        "tool_calls": sum(len(m.tool_calls) for m in messages),
        "tool_results": sum(m.role == "tool" for m in messages),
    }


def read(path):
    with path.open("rb") as file:
        found = list(read_conversations(file, path.name))
    assert [str(item) for item in found if not isinstance(item, Conversation)] == []
    return found


def test_every_native_file_has_its_expected_counts(shared):
    folder = shared / "data/conversations/native"
    files = json.loads((folder / "expected.json").read_text())["files"]
    assert len(files) == 19
    for name, expected in files.items():
        found = read(folder / name)
        wanted = [{k: v for k, v in item.items() if k != "id"} for item in expected["per_conversation"]]
        assert [counts(conversation) for conversation in found] == wanted, name
        assert conversations_in([conversation.to_json() for conversation in found]) == found, name
        if name.endswith(".json"):
            assert conversations_in(json.loads((folder / name).read_bytes())) == found, name


def test_exactly_the_labelled_support_conversations_have_a_tool_failure(shared):
    path = shared / "data/conversations/labelled/support_agent.jsonl"
    rows = map(json.loads, path.read_bytes().splitlines())
    labelled = {row["id"] for row in rows if row["labels"]["had_tool_failure"]}
    assert len(labelled) == 33
    assert {c.id for c in read(path) if find_tool_failures(c.messages)} == labelled
