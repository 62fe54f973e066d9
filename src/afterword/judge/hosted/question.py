"""Build a hosted judge's user message. Its content is untrusted, so it stays out of the system prompt."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from afterword.core.labelled_example import LabelledExample
from afterword.core.rubric import Priority
from afterword.core.text import shorten, truncate
from afterword.core.transcript import without_middle
from afterword.core.verdict import Outcome
from afterword.judge.base import Case
from afterword.judge.escape import escape_delimiters
from afterword.judge.hosted.questionnaire import NOT_APPLICABLE, numbered
from afterword.judge.limits import MAX_EXAMPLE_CHARACTERS, MAX_INSTRUCTION_CHARACTERS, MAX_METADATA_CHARACTERS
from afterword.judge.prompts import prompt

EXAMPLES_A_CRITERION = 3
_MAX_NOTE = 300
_LEAST_WORTH_SHOWING = 500
_LEAST_OF_A_METADATA_ENTRY = 100


def question(case: Case, background: str, transcript: str, notice: str = "") -> str:
    """Join all that differs between conversations, which would keep the system prompt from being cached."""
    legend = case.legend and f"{case.legend}\n\n"
    closing = " ".join(filter(None, [prompt("evaluate_end"), notice]))
    return f"{legend}{background}<transcript>\n{escape_delimiters(transcript)}\n</transcript>\n{closing}"


def background(case: Case, room: int) -> str:
    """Render the stored instructions, labelled examples and metadata, in about `room` characters."""
    instructions = _instructions(case, room)
    if room < _LEAST_WORTH_SHOWING:
        return instructions and f"{instructions}\n\n"
    room = max(room - len(instructions), 0)
    metadata = _metadata(case.metadata_without_links, min(room // 2, MAX_METADATA_CHARACTERS))
    examples = _examples(case, min(room - len(metadata), MAX_EXAMPLE_CHARACTERS))
    return "".join(f"{section}\n\n" for section in (instructions, examples, metadata) if section)


def _instructions(case: Case, room: int) -> str:
    """Render the instructions that the transcript lacks. If they are the policy to follow, cut nothing."""
    is_the_policy = case.rubric.has_follows_policy and not case.rubric.policy
    text = "" if case.own_instructions else case.agent_instructions
    if is_the_policy and sum(len(message.model_dump_json()) for message in case.messages) > room:
        text = case.policy  # The transcript may be trimmed, and its system message with it.
    if not text.strip() or (room < _LEAST_WORTH_SHOWING and not is_the_policy):
        return ""
    text = "\n  ".join(text.strip().splitlines())
    if not is_the_policy:
        text = without_middle(text, min(room * 2 // 3, MAX_INSTRUCTION_CHARACTERS))
    return prompt("evaluate_instructions", text=escape_delimiters(text))


def _metadata(metadata: Mapping[str, Any], room: int) -> str:
    """Render an entry a line. The shortest come first, so that a huge one cannot crowd out the others."""
    entries = sorted((json_line({k: v}) for k, v in metadata.items()), key=len)
    lines: list[str] = []
    for entry in entries:
        left = len(entries) - len(lines)
        line = truncate(entry, max(room // left - 1, _LEAST_OF_A_METADATA_ENTRY))
        if len(line) >= room:
            lines.append(f"[{left} more left out]")
            break
        lines.append(escape_delimiters(line))
        room -= len(line) + 1
    return prompt("evaluate_metadata", lines="\n".join(lines)) if lines else ""


def json_line(fields: Mapping[str, Any]) -> str:
    # JSON leaves the line separators of Unicode as they are.
    return " ".join(json.dumps(fields, ensure_ascii=False).splitlines())


def _examples(case: Case, room: int) -> str:
    """Pick examples round-robin, so that each criterion has one before any has two."""
    candidates = [
        ((rank, example.label is example.judged, criterion.priority is not Priority.CRITICAL), key, example)
        for key, criterion in numbered("c", case.rubric.criteria).items()
        for rank, example in enumerate(_most_useful(case.examples.get(criterion.id, ())))
    ]
    lines = []
    for _, key, example in sorted(candidates, key=lambda candidate: candidate[0]):
        reason = {"reason": shorten(example.note, _MAX_NOTE)} if example.note else {}
        result = NOT_APPLICABLE if example.label is Outcome.UNKNOWN else example.label
        line = json_line({"id": key, "excerpt": example.excerpt, **reason, "result": result})
        if len(line) < room:
            lines.append(escape_delimiters(line))
            room -= len(line) + 1
    return prompt("evaluate_examples", lines="\n".join(lines)) if lines else ""


def _most_useful(labelled: Sequence[LabelledExample]) -> Iterator[LabelledExample]:
    """Yield the newest corrections first, and each label once before any repeats, to avoid bias."""
    left = [example for example in labelled if example.excerpt]
    shown = set()
    for _ in range(min(len(left), EXAMPLES_A_CRITERION)):
        best = min(left, key=lambda example: (example.label in shown, example.label is example.judged))
        left.remove(best)
        shown.add(best.label)
        yield best
