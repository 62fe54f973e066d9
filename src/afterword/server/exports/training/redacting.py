"""A training set goes to another company, or into a model that may repeat it, so it is always redacted."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from afterword.server.evaluations.filters import Filter
from afterword.server.exports.records import Record, records
from afterword.server.redaction.policies import outbound, ready


def redacted_records(selection: Filter) -> Iterator[Record]:
    redactor_of = cache(lambda agent_id: ready(outbound(agent_id)))
    for record in records(selection, with_messages=True):
        redact = redactor_of(record.agent_id)
        yield replace(
            record,
            id=redact.identifier(record.id),
            messages=redact.messages(record.messages),
            evaluation=record.evaluation and redact.result(record.evaluation),
            instructions=redact(record.instructions),
            tools=redact.json(record.tools),
        )
