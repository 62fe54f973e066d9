"""Evaluates a stream of conversations with no database."""

import asyncio
import uuid
from collections.abc import AsyncGenerator, Iterable
from datetime import UTC, datetime

from afterword.core.conversation import Conversation
from afterword.core.evaluation import Evaluation, Result, judged, reason_to_skip, unjudged
from afterword.core.rubric import Rubric
from afterword.judge.base import Case, Judge, JudgeError, JudgeSetupError
from afterword.judge.in_order import in_order
from afterword.judge.retry import with_retries

# How far to read past a slow conversation, in multiples of the judge's concurrency.
_READ_AHEAD = 8


def evaluate_all(
    judge: Judge, conversations: Iterable[Conversation], rubric: Rubric, agent_description: str = ""
) -> AsyncGenerator[Evaluation]:
    """Judges many at once and yields in the order given. A `JudgeSetupError` ends the stream."""
    slots = asyncio.Semaphore(judge.concurrency)

    async def result_of(conversation: Conversation) -> Result:
        if code := reason_to_skip(conversation):
            return Result(status=code.status, error_code=code)
        case = Case(conversation.messages, rubric, agent_description=agent_description)
        try:
            async with slots:
                answer = await with_retries(lambda: judge.evaluate(case))
        except JudgeSetupError:
            raise
        except JudgeError as error:
            return unjudged(case.messages, rubric, error.code, str(error))
        return judged(case.messages, rubric, answer.value)

    async def evaluate(conversation: Conversation) -> Evaluation:
        return Evaluation(
            **dict(await result_of(conversation)),
            evaluation_id=str(uuid.uuid4()),
            interaction_id=conversation.id_or_digest(),
            created_ts=datetime.now(UTC),
            model_name=judge.name,
        )

    return in_order(map(evaluate, conversations), judge.concurrency * _READ_AHEAD)
