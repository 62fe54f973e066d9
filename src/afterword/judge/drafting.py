"""Has a hosted model propose criteria for a policy's clauses."""

import asyncio
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from afterword.core.checks.expressions import refuse_invalid_checks
from afterword.core.checks.sentences import Sentence
from afterword.core.checks.tools import YES_AND_NO, FieldSeen, ToolSeen
from afterword.core.errors import InputError
from afterword.core.policy import Policy, PolicyClause
from afterword.core.policy_criteria import can_have_criteria, criterion_for, rule_for
from afterword.core.rubric import MAX_DESCRIPTION, MAX_NAME, Check, Criterion, Priority, Rubric
from afterword.core.text import shorten
from afterword.judge.base import Answer, Judge
from afterword.judge.prompts import prompt

CLAUSES_A_QUESTION = 20
MAX_FOR_A_CLAUSE = 10
MAX_TOOL_CHARACTERS = 20_000


class _Reply(BaseModel):
    model_config = ConfigDict(json_schema_extra={"additionalProperties": False})


class _Check(_Reply):
    form: Literal["never", "after", "result", "argument", "times", "confirmed", "expression"]
    tool: str
    earlier_tool: str
    same: str
    field: str
    comparison: Literal["is", "is_not", "at_most", "at_least", "most_items"]
    values: list[str]
    limit: float | None
    expression: str


class _Proposal(_Reply):
    clause: int
    name: str
    rule: str
    harm: Literal["serious", "minor"]
    check: _Check | None


class _Proposals(_Reply):
    criteria: list[_Proposal]


def passages(policy: Policy) -> Iterator[str]:
    """Split a policy into a passage for each question. Each starts with its heading and its lead-in."""
    clauses = policy.clauses
    for start in range(0, len(clauses), CLAUSES_A_QUESTION):
        first, last = clauses[start], clauses[start : start + CLAUSES_A_QUESTION][-1]
        heading = first.heading and f"# {first.heading}\n"
        yield heading + (first.lead_in and f"{first.lead_in}\n- ") + policy.text[first.start : last.end]


async def draft_criteria(
    judge: Judge, passage: str, tools: Mapping[str, ToolSeen]
) -> Answer[list[Criterion]]:
    policy = Policy(passage)
    clauses = dict(enumerate(filter(can_have_criteria, policy.clauses), 1))
    listed = [{"clause": n, "heading": c.heading, "text": c.statement} for n, c in clauses.items()]
    question = f"Tools:\n{describe_tools(tools, policy)}\n\nClauses:\n" + "\n".join(map(_json, listed))
    answer = await judge.ask(prompt("draft"), question, _Proposals)
    proposals = [(clauses[p.clause], p) for p in answer.value.criteria if p.clause in clauses]
    # Compiling an expression waits for a child process.
    criteria = await asyncio.to_thread(_criteria, proposals[: MAX_FOR_A_CLAUSE * len(clauses)], tools)
    return Answer(criteria, answer.usage)


def _criteria(
    proposals: Sequence[tuple[PolicyClause, _Proposal]], tools: Mapping[str, ToolSeen]
) -> list[Criterion]:
    """Make the criteria. One whose check cannot run is kept as a rule for the judge."""
    criteria = []
    for clause, proposal in proposals:
        criterion = criterion_for(
            clause,
            name=shorten(proposal.name, MAX_NAME).strip() or rule_for(clause).name,
            prompt=shorten(proposal.rule, MAX_DESCRIPTION).strip() or clause.statement,
            priority=Priority.CRITICAL if proposal.harm == "serious" else Priority.WARNING,
        )
        with suppress(ValidationError, InputError):
            if (check := proposal.check) and {check.tool, check.earlier_tool} <= {"", *tools}:
                checked = criterion.model_copy(update={"check": _check(check)})
                refuse_invalid_checks(Rubric(criteria=[checked]))
                criterion = checked
        criteria.append(criterion)
    return criteria


def _check(proposed: _Check) -> Check:
    if proposed.form == "expression":
        return Check(tool=proposed.tool or None, require=proposed.expression)
    return Sentence.model_validate(proposed.model_dump(exclude={"expression"})).check


def describe_tools(tools: Mapping[str, ToolSeen], policy: Policy, room: int = MAX_TOOL_CHARACTERS) -> str:
    """Describe the tools that fit, the most used first.

    A value is given only if the policy has it too. Any other may be a user's, and erasure could not reach a
    proposal that repeated it.
    """

    def field(seen: FieldSeen) -> Any:
        values = [v for v in seen.choices if v.lower() in YES_AND_NO or policy.find(v)]
        return values or ("list" if seen.is_list else "number" if seen.is_number else "text")

    lines = []
    for name, tool in tools.items():
        args, result = (
            {path: field(s) for path, s in part.items()} for part in (tool.arguments, tool.results)
        )
        if len(line := _json({"tool": name, "args": args, "result": result})) <= room:
            lines.append(line)
            room -= len(line)
    return "\n".join(lines) or "None is known."


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
