"""The tools that read agents, issues and conversations. Each docstring is written for the assistant."""

import secrets
from typing import Annotated, Any, Literal

from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from afterword.core.text import truncate
from afterword.mcp_server.arguments import (
    GRADES,
    NO_FILTERS,
    Agent,
    Cursor,
    Filters,
    Id,
    PageSize,
    get,
    in_path,
    pick,
)
from afterword.mcp_server.results import Excerpt, as_text, next_page, result, untrusted

_AGENTS_A_PAGE = 50
_TESTS_OF_AN_ISSUE = 20
# The cursor of a sorted list holds a data point's value, unredacted. The assistant gets a token in its place.
_cursors: dict[str, str] = {}


def list_agents(cursor: Annotated[int, Field(ge=0)] = 0) -> str:
    """List the agents that this key can read. Start here: every other tool needs an agent's id."""
    agents, end = get("", "/agents")["agents"], cursor + _AGENTS_A_PAGE
    rows = [
        {"agent_id": agent["id"], "name": truncate(agent["name"], 100), "version": agent["version"]}
        for agent in agents[cursor:end]
    ]
    more = f"\nThere is more. Repeat the call with cursor={end}." if end < len(agents) else ""
    return untrusted({"agents": rows}) + more


def list_issues(
    agent: Agent,
    state: Literal["open", "acknowledged", "resolved", "ignored"] | None = None,
    page_size: PageSize = 20,
    cursor: Cursor = None,
) -> str:
    """List an agent's issues, the most pressing first. Use it to decide what to fix.

    An issue is all the failures that have one cause, such as a tool's error or a broken rule. `count` is its
    number of conversations. Read one with get_issue.
    """
    page = get(agent, "issues", state=state, page_size=page_size, cursor=cursor)
    return result(agent, {"issues": list(map(_issue, page["issues"]))}, next_page(page["next_cursor"]))


def get_issue(agent: Agent, issue_id: Id) -> str:
    """Read one issue: its rule, its newest examples, its rate in each agent version, and its tests.

    `trend` counts its conversations on each of the last 14 days. Read an example with get_conversation, or
    list them all with find_conversations and the filter `issue`.
    """
    found = get(agent, f"issues/{issue_id}")
    issue, rule = found["issue"], found["criterion"] or {}
    tests = get(agent, f"issues/{issue_id}/goldens", page_size=_TESTS_OF_AN_ISSUE)
    data = _issue(issue) | {
        "rule": pick(rule, "name", "prompt", "fails_when", "words", "check", "source") or None,
        "trend": found["trend"],
        "versions": found["versions"],
        "examples": [pick(e, "reason", "quotes", conversation_id="session_id") for e in found["examples"]],
        "tests": [
            pick(test["golden"], test_id="evaluation_id", test="display_name") | pick(test, "last_outcome")
            for test in tests["goldens"]
        ],
    }
    return result(
        agent,
        data,
        None if tests["goldens"] else "It has no tests yet. make_tests makes them.",
        tests["next_cursor"] and "It has more tests than these. run_tests with its id runs them all.",
        about=[example["session_id"] for example in found["examples"]],
    )


def find_conversations(
    agent: Agent,
    filters: Filters = NO_FILTERS,
    sort: Annotated[str | None, Field(description="A data point's name; `-NAME` for highest first.")] = None,
    page_size: PageSize = 10,
    cursor: Cursor = None,
) -> str:
    """Find conversations, the newest first, each with its grade, summary, failures and data points.

    Read one with get_conversation. To count them, use get_metrics, and don't page through them all.
    """
    if cursor and not (cursor := _cursors.get(cursor)):
        raise ToolError("That cursor is unknown, or from before a restart. Start again without one.")
    page = get(agent, "evaluations", **filters.query(), sort=sort, page_size=page_size, cursor=cursor)
    if token := page["next_cursor"] and f"page-{secrets.token_hex(4)}":
        _cursors[token] = page["next_cursor"]
    rows = [
        _evaluation(each)
        | {
            "failed_criteria": [c["name"] for c in each["criteria_results"] if c["result"] == "failure"],
            "failed_tools": list(dict.fromkeys(failure["tool"] for failure in each["tool_failures"])),
        }
        for each in page["evaluations"]
    ]
    about = [each["interaction_id"] for each in page["evaluations"]]
    return result(agent, {"conversations": rows}, next_page(token), about=about)


def get_conversation(
    agent: Agent,
    conversation_id: str,
    first_message: Annotated[int, Field(ge=0, description="The index of the first message to show.")] = 0,
    page_size: Annotated[int, Field(ge=1, le=50)] = 30,
    first_character: Annotated[int, Field(ge=0, description="Where to start in the first message.")] = 0,
) -> str:
    """Read a conversation's messages and tool calls. The first page also has its grade and the evidence.

    Evidence names a message by its index, so in a long conversation set `first_message` just before that.
    Long texts are cut. To read on in one, ask for that message with `page_size` 1 and `first_character`.
    """
    conversation = get(agent, f"conversations/{in_path(conversation_id)}")["conversation"]
    messages, end = conversation["messages"], first_message + page_size
    if first_message and first_message >= len(messages):
        raise ToolError(f"It has only {len(messages)} messages, and the first has the index 0.")
    data = {"conversation_id": conversation["id"], "message_count": len(messages)}
    if not first_message and not first_character:
        data |= pick(conversation, "state", "agent_version", "user_id", "completed_at")
        data["metadata"] = as_text(conversation["metadata"])
        for evaluation in get(agent, "evaluations", session_id=conversation_id)["evaluations"]:
            data |= _evaluation(evaluation)
            data["evidence"] = {
                "tool_failures": evaluation["tool_failures"],
                "criteria": criteria_results(evaluation["criteria_results"]),
            }
    data["messages"] = [
        _message(index, message, first_character if index == first_message else 0)
        for index, message in enumerate(messages[first_message:end], first_message)
    ]
    more = f"There is more. Repeat the call with first_message={end}." if end < len(messages) else None
    return result(agent, data, more, about=[conversation["id"]])


def criteria_results(results: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Put the failures first and the doubts next, since a long list is cut at its end."""
    ordered = sorted(results, key=lambda each: (each["result"] != "failure", not each.get("unsure")))
    return [
        pick(each, "result", "rationale", "evidence", "passage", criterion="name")
        | {"priority": GRADES[each["priority"]], "unsure": each.get("unsure") or None}
        for each in ordered
    ]


def _issue(issue: dict[str, Any]) -> dict[str, Any]:
    names = ("title", "state", "critical", "regressed", "count", "first_seen", "last_seen", "url")
    return pick(issue, *names, issue_id="id")


def _evaluation(evaluation: dict[str, Any]) -> dict[str, Any]:
    values = {each["name"]: each["value"] for each in evaluation["data_results"] if each["value"] is not None}
    names = ("status", "error_code", "error_message", "summary", "sentiment")
    renamed = {"conversation_id": "interaction_id", "outcome": "call_successful", "tags": "applied_tags"}
    return pick(evaluation, *names, evaluated_at="created_ts", **renamed) | {
        "grade": GRADES.get(evaluation["grade"]),
        "outdated": evaluation["outdated"] or None,
        "data_points": as_text(values),
    }


def _message(index: int, message: dict[str, Any], start: int) -> dict[str, Any]:
    calls = [call["function"] for call in message.get("tool_calls", [])]
    return {
        "index": index,
        **pick(message, "role", "name", "is_error"),
        "content": Excerpt(message["content"], start) if message["content"] else None,
        "tool_calls": [{"tool": c["name"], "arguments": Excerpt(c["arguments"], start)} for c in calls]
        or None,
    }
