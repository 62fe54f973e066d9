"""Storing an uploaded file's conversations, to be evaluated once their cost has been seen."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from afterword.core.conversation import Conversation
from afterword.core.errors import InputError, Problem
from afterword.formats.conversations import MappingNeededError, Question
from afterword.server.agents.models import Agent
from afterword.server.conversations.clashes import without_clashes
from afterword.server.conversations.services import store
from afterword.server.evaluations.models import Standing, State

PROBLEMS_SHOWN = 50
_AT_ONCE = 200
_CHARACTERS_AT_ONCE = 10_000_000


@dataclass
class Upload:
    read: int = 0
    unread: int = 0
    problems: list[Problem] = field(default_factory=list)
    unevaluated: list[int] = field(default_factory=list)  # The rest were here, and graded, already.
    question: Question | None = None  # About a table, of which nothing was read.

    def refuse(self, error: InputError) -> None:
        self.unread += 1
        if isinstance(error, MappingNeededError):
            self.question = error.question
        self.problems += error.problems[: PROBLEMS_SHOWN - len(self.problems)]


def store_upload(agent: Agent, records: Iterable[Conversation | InputError]) -> Upload:
    upload, waiting, characters = Upload(), [], 0
    for record in records:
        if isinstance(record, InputError):
            upload.refuse(record)
            continue
        waiting.append(record)
        characters += sum(len(message.content) for message in record.messages)
        if len(waiting) >= _AT_ONCE or characters >= _CHARACTERS_AT_ONCE:
            _store(agent, _unclashing(agent, waiting, upload), upload)
            waiting, characters = [], 0
    if waiting:
        _store(agent, _unclashing(agent, waiting, upload), upload)
    return upload


def _unclashing(agent: Agent, conversations: list[Conversation], upload: Upload) -> list[Conversation]:
    kept, clashes = without_clashes(agent, conversations)
    for clash in clashes:
        upload.refuse(clash)
    return kept


def _store(agent: Agent, conversations: list[Conversation], upload: Upload) -> None:
    try:
        rows = store(agent, conversations, hold=True)
    except InputError as error:
        # One conversation past a limit must not lose those stored with it.
        if len(conversations) == 1:
            upload.refuse(error)
        else:
            for conversation in conversations:
                _store(agent, [conversation], upload)
        return
    upload.read += len(conversations)
    ungraded = Standing.objects.filter(
        pk__in=[row.pk for row in rows], state__in=[State.SKIPPED, State.FAILED]
    )
    upload.unevaluated += ungraded.values_list("pk", flat=True)
