"""Finds a conversation's opening: the first sentences in which its user says what they came for."""

import re
from collections.abc import Sequence

from afterword.core.conversation import Message
from afterword.core.redaction import NOTHING, PLACEHOLDER, Redactor
from afterword.topics.embedder import Embedder

MESSAGES_READ = 10  # An opening is looked for only this far into a conversation.
_CHARACTERS_READ, _SENTENCES_READ, _SENTENCES_KEPT = 600, 6, 3

# The model finds sentences like these in any language.
_SMALL_TALK = (
    *("Hello", "Hi there!", "Good morning", "How are you?", "Are you there?", "Is anyone there?"),
    *("Can you help me?", "I need some help, please.", "Could you assist me with that?", "Help!"),
    *("I have a question.", "Thank you", "Yes", "No", "OK", "Sure!", "My name is John Smith."),
    *("My name is Maria.", "Hi, I am Alex.", "Hello, AI assistant.", "I am Tom and I need your help."),
)
_SMALL_TALK_SIMILARITY = 0.7

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")
_ASCII_WORD = re.compile(r"[!-~]*[a-zA-Z0-9]")
_SIGN_OF_AN_ID = re.compile(r"[\d@_]|://")


def openings_of(
    conversations: Sequence[Sequence[Message]], embedder: Embedder, redact: Redactor = NOTHING
) -> list[str]:
    """Return each conversation's opening, or "" if its user has only made small talk.

    Openings that will name a topic must be redacted.
    """
    unread = [_user_texts(messages[:MESSAGES_READ], redact) for messages in conversations]
    openings = [""] * len(conversations)
    # Each round reads the next message of the conversations that have no opening yet.
    while waiting := [n for n, texts in enumerate(unread) if texts and not openings[n]]:
        sentences = {n: _sentences(unread[n].pop(0)) for n in waiting}
        distinct = list({sentence for each in sentences.values() for sentence in each})
        similarity = embedder.similarity(distinct, _SMALL_TALK).max(axis=1)
        requests = {
            s for s, alike in zip(distinct, similarity, strict=True) if alike < _SMALL_TALK_SIMILARITY
        }
        for n in waiting:
            openings[n] = " ".join([s for s in sentences[n] if s in requests][:_SENTENCES_KEPT])
    return openings


def _user_texts(messages: Sequence[Message], redact: Redactor) -> list[str]:
    # The agent's messages count too: one may have asked for the password that the next one gives.
    spoken = [
        Message(role=message.role, content=message.content.strip()[: 2 * _CHARACTERS_READ])
        for message in messages
        if message.role in ("user", "assistant")
    ]
    knowing = redact.knowing(spoken)
    return [knowing(message.content) for message in spoken if message.role == "user"]


def _sentences(text: str) -> list[str]:
    """Split a message into sentences, without numbers, ids and addresses, which say nothing of its topic."""
    text = PLACEHOLDER.sub("", text)[:_CHARACTERS_READ]
    text = _ASCII_WORD.sub(lambda word: "" if _SIGN_OF_AN_ID.search(word[0]) else word[0], text)
    parts = (" ".join(part.split()) for part in _SENTENCE_END.split(text))
    return [part for part in parts if any(map(str.isalpha, part))][:_SENTENCES_READ]
