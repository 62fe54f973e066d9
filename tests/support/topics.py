"""The real embedding model, which is downloaded once, and what users say about a few subjects."""

from functools import cache

from afterword.topics.embedder import open_embedder
from tests.support.samples import chat

REFUNDS = [
    "I want a refund for order 5521.",
    "Can I get a refund, please?",
    "Hello! My refund has not arrived.",
    "How do I ask for a refund?",
    "Please refund my purchase.",
]
PASSWORDS = [
    "I forgot my password.",
    "How do I reset my password?",
    "My password does not work any more.",
    "Hi there. I need a new password.",
]
WEATHER = ["What is the weather like today?", "Tell me the weather forecast.", "How is the weather outside?"]
ODD_ONE = "Do penguins have knees?"

embedder = cache(open_embedder)


def chats(prefix, questions, **fields):
    return [chat(f"{prefix}-{n}", question=question, **fields) for n, question in enumerate(questions)]
