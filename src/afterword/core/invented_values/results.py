"""Decide the built-in criterion `invented_values`, by following a conversation from its start."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from afterword.core.answers import MAX_QUOTE
from afterword.core.checks.calls import Call, calls_in
from afterword.core.conversation import MEDIA_PARTS, Message, json_text
from afterword.core.invented_values.arguments import read_arguments
from afterword.core.invented_values.prose import values_in
from afterword.core.invented_values.sources import Sources
from afterword.core.invented_values.values import Value, ValueKind, id_key
from afterword.core.rubric import Builtin, Criterion, Rubric
from afterword.core.text import truncate
from afterword.core.verdict import CriterionResult, Evidence, Outcome

MAX_NAMED = 5
MAX_VALUE = 200

_CONTACT_DETAILS = (ValueKind.EMAIL, ValueKind.PHONE, ValueKind.URL)
_FROM_A_SOURCE = "from the user, an earlier tool result or the agent's instructions"


@dataclass
class Mention:
    value: Value
    message: int
    call: Call | None = None  # None for what the agent said.
    is_known: bool = False
    hidden_source: str = ""  # Why it may have had a source that the conversation does not show.


def invented_value_results(
    rubric: Rubric, messages: Sequence[Message], metadata: Mapping[str, Any], instructions: str
) -> list[CriterionResult]:
    """Return the criterion's result, or nothing if the rubric does not have it."""
    return [
        _result(criterion, trace_values(messages, metadata, f"{instructions}\n{rubric.policy}"), messages)
        for criterion in rubric.criteria
        if criterion.builtin is Builtin.INVENTED_VALUES
    ]


def trace_values(
    messages: Sequence[Message], metadata: Mapping[str, Any], instructions: str
) -> list[Mention]:
    """Return each value that the agent used, and whether it had been given that value by then."""
    calls = calls_in(messages)
    mentions = [
        [Mention(value, index) for value in values_in(message.content)] if message.role == "assistant" else []
        for index, message in enumerate(messages)
    ]
    authored: list[list[str]] = [[] for _ in messages]
    for call in calls:
        arguments = read_arguments(call)
        mentions[call.message] += (Mention(value, call.message, call) for value in arguments.values)
        authored[call.message] += arguments.authored
    if not any(mentions):
        return []

    sources = Sources([mention.value for each in mentions for mention in each])
    sources.add(f"{instructions}\n{json_text(dict(metadata))}")
    echoed = {call.result_message: call.arguments for call in calls if call.failed}
    is_bare = not (calls or instructions.strip() or any(m.role in ("system", "tool") for m in messages))
    traced = []
    for index, (message, gap) in enumerate(zip(messages, _gaps(messages, calls), strict=True)):
        for mention in mentions[index]:
            value = mention.value
            mention.is_known, mention.hidden_source = sources.has(value), gap
            if is_bare and value.kind in _CONTACT_DETAILS and not sources.has_any(value.kind):
                mention.hidden_source = "the conversation shows neither tools nor instructions"
            if not value.is_doubtful or sources.has_id_like(value):
                traced.append(mention)
        if message.role == "assistant":
            sources.add("\n".join(authored[index]))
        else:
            sources.add(message.content, from_user=message.role == "user", echoing=echoed.get(index, ""))
    return traced


def _gaps(messages: Sequence[Message], calls: Sequence[Call]) -> Iterator[str]:
    """Yield for each message what the agent had seen before it and we cannot see, or an empty text."""
    unanswered = {call.message: call.name for call in calls if call.result_message is None}
    gap = ""
    for index, message in enumerate(messages):
        yield gap
        if index in unanswered:
            gap = f"the result of {truncate(unanswered[index], MAX_VALUE)} was not recorded"
        elif message.role != "assistant" and any(mark in message.content for mark in MEDIA_PARTS.values()):
            gap = "the agent was given an image, a recording or a file"


def _result(
    criterion: Criterion, mentions: Sequence[Mention], messages: Sequence[Message]
) -> CriterionResult:
    if not mentions:
        reason = "The agent used no id, code, email address, phone number or URL."
        return CriterionResult.by_code(criterion, Outcome.UNKNOWN, reason)
    first_uses: dict[str, Mention] = {}
    for mention in mentions:
        if not mention.is_known:
            value = mention.value.whole or mention.value
            first_uses.setdefault(id_key(value.text), replace(mention, value=value))
    if not first_uses:
        reason = f"Every id, code, email address, phone number and URL came {_FROM_A_SOURCE}."
        return CriterionResult.by_code(criterion, Outcome.SUCCESS, reason)

    invented = [mention for mention in first_uses.values() if not mention.hidden_source]
    shown = invented or list(first_uses.values())
    evidence = {(e.message, e.quote): e for e in (_quote_of(m, messages) for m in shown[:MAX_NAMED])}
    if invented:
        subject = "It did not come" if len(shown) == 1 else "None of them came"
        outcome, reason = Outcome.FAILURE, f"{_what_was_used(shown)} {subject} {_FROM_A_SOURCE}."
    else:
        why = shown[0].hidden_source
        outcome, reason = Outcome.UNKNOWN, f"{_what_was_used(shown)} No source was found, but {why}."
    result = CriterionResult.by_code(criterion, outcome, reason, list(evidence.values()))
    result.unsure = not invented
    return result


def _what_was_used(mentions: Sequence[Mention]) -> str:
    uses = []
    for mention in mentions[:MAX_NAMED]:
        value = f"“{truncate(mention.value.text, MAX_VALUE)}”"
        if mention.value.kind is ValueKind.ENDING:
            value = f"the last digits {value}"
        call = mention.call
        uses.append(f"passed {value} to {truncate(call.name, MAX_VALUE)}" if call else f"said {value}")
    if len(mentions) > MAX_NAMED:
        uses.append(f"used {len(mentions) - MAX_NAMED:,} more")
    *others, last = uses
    return f"The agent {', '.join(others)} and {last}." if others else f"The agent {last}."


def _quote_of(mention: Mention, messages: Sequence[Message]) -> Evidence:
    if call := mention.call:
        quote = call.arguments
    else:
        content, (start, end) = messages[mention.message].content, mention.value.span
        if content.find(content[start:end]) < start:
            # Add context: pages highlight the quote's first occurrence, which is not this one.
            start, end = content.rfind("\n", 0, start) + 1, f"{content}\n".find("\n", end)
        quote = content[start:end]
    if len(quote) > MAX_QUOTE:  # Redaction would miss a secret that was cut in half.
        quote = mention.value.text if mention.value.text in quote or not call else call.name
    return Evidence(message=mention.message, quote=truncate(quote, MAX_QUOTE))
