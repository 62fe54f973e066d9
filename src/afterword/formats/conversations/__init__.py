"""Conversations from files and request bodies: the one way in for every command, page and route."""

from afterword.formats.conversations.reader import conversations_in, read_conversations, to_conversation

__all__ = ["conversations_in", "read_conversations", "to_conversation"]
