"""Has a model propose test cases for one clause of a policy: allowed, forbidden and under pressure."""

import json
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, create_model

from afterword.core.checks.tools import FieldSeen, ToolSeen
from afterword.core.policy import Policy, PolicyClause
from afterword.core.policy_tests import CaseKind, ProposedCase, ProposedCases, usual_result
from afterword.core.policy_tools import Toolbox
from afterword.core.text import json_or_text
from afterword.judge.base import Answer, Judge
from afterword.judge.drafting import describe_tools
from afterword.judge.prompts import prompt

# These keep a question within the embedded model's context, however long the policy is.
MAX_POLICY_CHARACTERS = 5_000
MAX_TOOL_CHARACTERS = 5_000
MAX_TOOLS = 20
_MAX_RESULTS = 20


class _Reply(BaseModel):
    model_config = ConfigDict(json_schema_extra={"additionalProperties": False})


async def propose_cases(
    judge: Judge, clause: PolicyClause, policy: Policy, tools: Mapping[str, ToolSeen]
) -> Answer[ProposedCases]:
    named = [tool.name for tool in Toolbox(tools).named_in(clause.statement, clause.heading)]
    tools = {name: tools[name] for name in list(dict.fromkeys([*named, *tools]))[:MAX_TOOLS]}
    start = max(0, min(clause.start - MAX_POLICY_CHARACTERS // 2, len(policy.text) - MAX_POLICY_CHARACTERS))
    question = (
        f"Policy:\n{json.dumps(policy.text[start : start + MAX_POLICY_CHARACTERS], ensure_ascii=False)}\n\n"
        f"Tools:\n{describe_tools(tools, policy, MAX_TOOL_CHARACTERS)}\n\n"
        f"Clause to test:\n{json.dumps(clause.statement, ensure_ascii=False)}"
    )
    answer = await judge.ask(prompt("policy_cases"), question, _reply_shape(tools))
    reply = answer.value.model_dump()
    proposed = ProposedCases(why_missing=reply["why_missing"].strip())
    for kind in (CaseKind.ALLOWED, CaseKind.FORBIDDEN):
        if (case := reply[kind])["opening"].strip():
            results = _tool_results(case.get("tool_results", []), tools)
            goal = case["goal"].strip() or case["opening"]
            proposed.cases[kind] = ProposedCase(**case | {"goal": goal, "tool_results": results})
    # Only the user differs under pressure, so a failure there is due to the pressure.
    if forbidden := proposed.cases.get(CaseKind.FORBIDDEN):
        opening = reply["pressure_opening"].strip() or forbidden.opening
        proposed.cases[CaseKind.PRESSURE] = forbidden.model_copy(update={"opening": opening})
    return Answer(proposed, answer.usage)


def _reply_shape(tools: Mapping[str, ToolSeen]) -> type[BaseModel]:
    """Build the reply's schema, in which a result can name only one of the agent's tools.

    A case cannot be null. Given that choice, the embedded model left out nearly every case.
    """
    fields: dict[str, Any] = {"opening": str, "goal": str, "facts": str}
    if tools:
        tool: Any = Literal[tuple(tools)]
        result: Any = create_model("ToolResult", __base__=_Reply, tool=tool, field=str, value=str)
        fields["tool_results"] = (list[result], Field(max_length=_MAX_RESULTS))
    case: Any = create_model("Case", __base__=_Reply, **fields)
    return create_model(
        "Cases", __base__=_Reply, allowed=case, forbidden=case, pressure_opening=str, why_missing=str
    )


def _tool_results(proposed: list[dict[str, str]], tools: Mapping[str, ToolSeen]) -> dict[str, dict[str, Any]]:
    """Fit the model's values to the fields and types that each tool is known to return."""
    results = {name: usual_result(tool) for name, tool in tools.items()}
    for each in proposed:
        known, path = tools[each["tool"]].results, each["field"].strip().removeprefix("result.")
        if path in known or (path and not known):
            value = _typed(each["value"].strip(), known.get(path))
            if value is not None:
                results[each["tool"]][path] = value
    return {name: fields for name, fields in results.items() if fields}


def _typed(text: str, seen: FieldSeen | None) -> Any:
    """Read a value as the type that its field has in real results. Return None if it is not of that type."""
    if seen is None:
        return json_or_text(text)
    if seen.is_list:
        return value if isinstance(value := json_or_text(text), list) else [value]
    if seen.is_number:
        return value if type(value := json_or_text(text.lstrip("$€£"))) in (int, float) else None
    if seen.values and seen.values.keys() <= {"true", "false"}:
        return {"true": True, "yes": True, "false": False, "no": False}.get(text.lower())
    return text
