"""A training set goes to another company, or into a model that may repeat it, so it is always redacted."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

from afterword.core.redaction import BUILT_IN, Redactor
from afterword.core.rubric import Rubric
from afterword.server.evaluations.filters import Filter
from afterword.server.exports.records import Record, records
from afterword.server.redaction.policies import outbound, ready

_DIGEST = re.compile("c-[0-9a-f]{16}")  # The name of a conversation that came with no id.


def redacted_records(selection: Filter) -> Iterator[Record]:
    redactor_of = cache(lambda agent_id: ready(outbound(agent_id)))
    rule = cache(Redactor(BUILT_IN).__call__)
    for record in records(selection, with_messages=True):
        redact = redactor_of(record.agent_id).knowing(record.messages)
        messages = redact.messages(record.messages)
        # Beside the rest of the text, a digest of the whole would let what was redacted be guessed.
        is_telling = _DIGEST.fullmatch(record.id) and messages != record.messages
        yield replace(
            record,
            id="" if is_telling else redact.identifier(record.id),
            messages=messages,
            rubric=record.rubric and _rubric(record.rubric, rule),
            evaluation=record.evaluation and redact.result(record.evaluation),
            instructions=redact(record.instructions),
            tools=redact.json(record.tools),
        )


def _rubric(rubric: Rubric, redact: Callable[[str], str]) -> Rubric:
    """A rule may spell out the secret that it guards."""
    criteria = [
        c.model_copy(update={"name": redact(c.name), "prompt": redact(c.prompt)}) for c in rubric.criteria
    ]
    return rubric.model_copy(update={"criteria": criteria})
