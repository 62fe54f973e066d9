"""The tools that try a criterion, and make and run tests. Each docstring is written for the assistant."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Annotated, Any, Literal

from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel, ConfigDict, Field

from afterword.mcp_server.arguments import GRADES, Agent, Cursor, Id, PageSize, get, pick, post
from afterword.mcp_server.conversations import criteria_results
from afterword.mcp_server.results import next_page, result

Wait = Annotated[int, Field(ge=0, le=45, description="Wait up to this many seconds for it to finish.")]

_POLL_SECONDS = 0.5
_TRIED_A_PAGE = 10
_REASONS = 10


class Check(BaseModel):
    model_config = ConfigDict(extra="forbid")

    tool: str | None = Field(None, description="Check each call of this tool. By default, check once.")
    require: str = Field(
        description="A CEL expression that must hold. With `tool` it sees args, result, failed, before, "
        "user_said and metadata. Without, it sees calls, messages and metadata."
    )


class Criterion(BaseModel):
    """Give one of `prompt`, `words` and `check`. Only a prompt costs credits."""

    model_config = ConfigDict(extra="forbid")

    name: str = Field(description="The name of an existing criterion tries this in its place.")
    prompt: str | None = Field(None, description="A rule for the judge: “The agent never offers a discount.”")
    words: list[str] | None = Field(None, description="Words that the agent must never say.")
    check: Check | None = None
    priority: Literal["warning", "critical"] | None = Field(
        None, description="By default, that of the criterion it replaces, or warning."
    )


def try_criterion(
    agent: Agent,
    criterion: Criterion,
    conversations: Annotated[int, Field(ge=1, le=200, description="How many of the latest to read.")] = 20,
    max_credits: Annotated[int, Field(ge=0, description="The most to spend. 1,000 credits are $1.")] = 0,
) -> str:
    """Try a rule on recent conversations, to see which break it and which grades would change.

    The rubric and the grades stay as they are. It can cost money: it starts only if `max_credits` covers
    `max_credit_cost`. So call it without `max_credits` first to learn the cost, and get the user's consent.
    Read the results with get_trial. Needs an admin key.
    """
    rubric = get(agent, "evaluation-config")["config"]["criteria"]
    others = [each for each in rubric if each["name"].casefold() != criterion.name.strip().casefold()]
    replaced: dict[str, Any] = next((each for each in rubric if each not in others), {})
    criteria = [*others, pick(replaced, "priority") | criterion.model_dump(exclude_none=True)]
    trial = post(agent, "trials/criteria", criteria=criteria, conversations=conversations, dry_run=True)[
        "trial"
    ]
    if (most := trial["max_credit_cost"]) > max_credits:
        advice = f"Nothing was started or spent. If the user agrees, repeat the call with max_credits={most}."
        return result(agent, pick(trial, "credit_cost", "max_credit_cost", conversations="steps"), advice)
    trial = post(agent, f"trials/{trial['id']}/start")["trial"]
    return result(agent, _trial(trial), f"It has started. Call get_trial with trial_id={trial['id']}.")


def get_trial(
    agent: Agent, trial_id: Id, wait_seconds: Wait = 20, cursor: Annotated[int, Field(ge=0)] = 0
) -> str:
    """Read the results of try_criterion: counts, then the conversations that fail or would change grade."""
    trial = _when_done(lambda: get(agent, f"trials/{trial_id}")["trial"], wait_seconds)
    change, end = trial["change"] or {}, cursor + _TRIED_A_PAGE
    notable = [
        row
        for row in change.get("conversations", [])
        if row["flips"] or any(r["result"] == "failure" or r.get("unsure") for r in row["criteria_results"])
    ]
    rows = [
        {
            "conversation_id": row["session_id"],
            "grade_before": GRADES.get(row["before"]),
            "grade_after": GRADES.get(row["after"]),
            "criteria": criteria_results(row["criteria_results"]),
        }
        for row in notable[cursor:end]
    ]
    return result(
        agent,
        _trial(trial) | pick(change, "flips", "compared", "criteria") | {"conversations": rows},
        _unfinished(trial),
        f"There is more. Repeat the call with cursor={end}." if end < len(notable) else None,
        about=[row["conversation_id"] for row in rows],
    )


def make_tests(agent: Agent, issue_id: Id, cursor: Cursor = None) -> str:
    """Save tests made from an issue's failures. Near-duplicates and those already made are left out.

    Each replays a conversation up to its bad turn, with its tool results as mocks, and checks the rule that
    was broken. So they fail until the agent is fixed. Needs an admin key.
    """
    made = post(agent, "goldens/from-failures", issue=str(issue_id), cursor=cursor)
    reasons = Counter(each["reason"] for each in made["left_out"]).most_common(_REASONS)
    data = {
        "tests": [pick(golden, test_id="evaluation_id", test="display_name") for golden in made["goldens"]],
        "left_out": [{"reason": reason, "conversations": count} for reason, count in reasons],
    }
    more = (
        "A limit was reached. Repeat the call for more."
        if made["cut_short"]
        else next_page(made["next_cursor"])
    )
    return result(agent, data, f"Run the issue's tests with run_tests and issue_id={issue_id}.", more)


def run_tests(
    agent: Agent,
    issue_id: Annotated[Id | None, Field(description="Run only this issue's tests.")] = None,
    test_ids: Annotated[list[str] | None, Field(min_length=1, description="Run only these.")] = None,
    tag: Annotated[str | None, Field(description="Run only the tests with this tag.")] = None,
    repeat: Annotated[int, Field(ge=1, le=10, description="How often to play each test.")] = 1,
) -> str:
    """Start the agent's tests, by default all, and return a `run_id` for get_test_run.

    The server plays them against the target that an admin has set up, so a fix counts only once that target
    runs it. It can cost money: it calls the agent, and asks the judge. Needs an admin key.
    """
    if issue_id:
        test_ids = [id for id in _tests_of(agent, issue_id) if not test_ids or id in test_ids]
        if not test_ids:
            raise ToolError("The issue has no such tests. make_tests makes them, and get_issue lists them.")
    run = post(agent, "golden-runs", evaluation_ids=test_ids, tag=tag, repeat=repeat)["run"]
    return result(agent, _run(run), f"It has started. Call get_test_run with run_id={run['number']}.")


def get_test_run(
    agent: Agent, run_id: Id, wait_seconds: Wait = 20, page_size: PageSize = 10, cursor: Cursor = None
) -> str:
    """Read a test run: its outcome and counts, then each test, with what went wrong if it did not pass.

    ERROR means that a test could not be played or judged, and SKIPPED that nothing in it could be checked.
    Neither is a pass.
    """
    run = _when_done(lambda: get(agent, f"golden-runs/{run_id}")["run"], wait_seconds)
    page = get(agent, "golden-results", run=run_id, page_size=page_size, cursor=cursor)
    names = ("outcome", "played", "passes", "newly_failing", "fixed", "flaky")
    rows = [
        pick(each, *names, test_id="evaluation_id", test="display_name") | _what_went_wrong(agent, each)
        for each in page["results"]
    ]
    return result(agent, _run(run) | {"tests": rows}, _unfinished(run), next_page(page["next_cursor"]))


def _tests_of(agent: str, issue_id: int) -> Iterator[str]:
    cursor = None
    while True:
        page = get(agent, f"issues/{issue_id}/goldens", page_size=100, cursor=cursor)
        yield from (test["golden"]["evaluation_id"] for test in page["goldens"])
        if not (cursor := page["next_cursor"]):
            return


def _what_went_wrong(agent: str, test: dict[str, Any]) -> dict[str, Any]:
    """Return the failed or skipped checks of the first replay that went as the test did."""
    if test["outcome"] not in ("FAIL", "ERROR", "SKIPPED"):
        return {}
    replays = get(agent, f"golden-results/{test['id']}")["replays"]
    replay = next((each for each in replays if each["outcome"] == test["outcome"]), None)
    if not replay:
        return pick(test, error="cause")
    checks = [
        pick(part, "turn_index") | pick(check, "subject", "message", "expected", "actual")
        for part in (*replay["turns"], replay)
        for check in part["checks"]
        if check["outcome"] in ("FAIL", "ERROR", test["outcome"])
    ]
    said = [event["text"] for turn in replay["turns"] for event in turn["events"] if event["kind"] == "text"]
    name = "skipped_checks" if test["outcome"] == "SKIPPED" else "failed_checks"
    return pick(replay, "error") | {name: checks, "last_reply": said[-1] if said else None}


def _when_done(read: Callable[[], dict[str, Any]], seconds: int) -> dict[str, Any]:
    deadline = time.monotonic() + seconds
    while (work := read())["status"] == "running" and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
    return work


def _unfinished(work: dict[str, Any]) -> str | None:
    return "It is still running, so this is partial. Call again." if work["status"] == "running" else None


def _trial(trial: dict[str, Any]) -> dict[str, Any]:
    errors = [{"error": error, "count": count} for error, count in trial["errors"].items()]
    names = ("status", "steps", "done", "credit_cost", "max_credit_cost", "url")
    return pick(trial, *names, trial_id="id", credits_spent="credits") | {"errors": errors or None}


def _run(run: dict[str, Any]) -> dict[str, Any]:
    names = ("status", "outcome", "counts", "newly_failing", "fixed", "flaky", "agent_version")
    return pick(run, *names, run_id="number", tests_not_in_this_run="left_out", credits_spent="credits")
