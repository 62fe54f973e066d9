"""Any model, shown only what is left after redaction. A name model is slow, and so runs in a thread."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from afterword.core.redaction import PLACEHOLDER, Kind, RedactionUnavailableError, Redactor
from afterword.core.redaction.masking import Mask
from afterword.core.verdict import Verdict
from afterword.judge.base import Answer, Case, Judge, JudgeSetupError, Reply, Value


class Redacting:
    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self.name, self.concurrency = judge.name, judge.concurrency

    async def evaluate(self, case: Case) -> Answer[Verdict]:
        if case.redactor:
            case = await redacted(lambda: _redacted_case(case))
        return await self._judge.evaluate(_explained(case))

    async def ask(self, instructions: str, question: str, reply: type[Reply]) -> Answer[Reply]:
        return await self._judge.ask(instructions, question, reply)

    async def close(self) -> None:
        await self._judge.close()


async def ask_masked(
    judge: Judge, redactor: Redactor, instructions: str, question: str, reply: type[Reply]
) -> Answer[Reply]:
    """The answer gets back what was hidden, so a proposal that repeats a support address keeps it."""
    if not redactor:
        return await judge.ask(instructions, question, reply)
    mask = Mask(redactor)
    answer = await judge.ask(instructions, await redacted(lambda: mask.hide(question)), reply)
    return replace(answer, value=mask.restore(answer.value))


async def redacted(redact: Callable[[], Value]) -> Value:
    try:
        return await asyncio.to_thread(redact)
    except RedactionUnavailableError as error:
        raise JudgeSetupError(
            f"The judge was not asked, since the text could not be redacted. {error}"
        ) from None


def _redacted_case(case: Case) -> Case:
    redact = case.redactor
    lessons = {
        criterion: [replace(each, excerpt=redact(each.excerpt), note=redact(each.note)) for each in own]
        for criterion, own in case.lessons.items()
    }
    return replace(
        case,
        messages=redact.messages(case.messages),
        agent_instructions=redact(case.agent_instructions),
        lessons=lessons,
    )


def _explained(case: Case) -> Case:
    """Or the judge would credit the agent with having hidden what it leaked."""
    texts = (
        t for m in case.messages for t in (m.content, *(call.function.arguments for call in m.tool_calls))
    )
    used = {found for text in texts for found in PLACEHOLDER.findall(text)}
    if not (meanings := [f"{k.placeholder} is {k.in_words}" for k in Kind if k.placeholder in used]):
        return case
    return replace(
        case, legend=f"Written out in the conversation, and hidden only from you: {'; '.join(meanings)}."
    )
