"""The tools that count. Each docstring is written for the assistant."""

from typing import Annotated, Any, Literal

from pydantic import Field

from afterword.mcp_server.arguments import (
    GRADES,
    NO_FILTERS,
    Agent,
    Cursor,
    Days,
    Filters,
    PageSize,
    get,
    in_path,
    pick,
)
from afterword.mcp_server.results import as_text, next_page, result

_BY = r"^(day|week|month|criterion|topic|version|user_id|latency_ms|cost_usd|metadata\..+)$"


def get_metrics(agent: Agent, days: Days = 30, filters: Filters = NO_FILTERS) -> str:
    """Count the grades and tags of the conversations that meet the filters.

    It also names the rubric's criteria and data points. If `weighted_rates` is there, the agent grades only a
    sample: report those rates, and don't divide the counts.
    """
    found = get(agent, "evaluations/metrics", days=days, **filters.query())
    rubric = get(agent, "evaluation-config")["config"]
    data = {
        "days": days,
        "grades": {GRADES[grade]: count for grade, count in found["grades"].items()},
        "weighted_rates": {GRADES[g]: rate for g, rate in found.get("weighted_rates", {}).items()} or None,
        "tags": as_text(found["tags"]),
        "criteria": [pick(each, criterion_id="id", criterion="name") for each in rubric["criteria"]],
        "data_points": [pick(each, "data_type", data_point="name") for each in rubric["data_points"]],
    }
    return result(agent, data)


def compare_rates(
    agent: Agent,
    by: Annotated[
        str,
        Field(
            pattern=_BY,
            description="`day`, `week`, `month`, `criterion`, `topic`, `version`, `user_id`, `latency_ms`, "
            "`cost_usd`, or `metadata.KEY`.",
        ),
    ],
    period: Annotated[
        Literal["7d", "30d", "week", "month"], Field(description="Not used by day, week or month.")
    ] = "7d",
) -> str:
    """See when or where an agent does badly, and what got worse.

    By day, week or month it gives the pass rate over time. By criterion it gives failure rates, and by any
    other segment pass rates, each `now` and in the period `before`. A rate is `hits` of `count`, with its 95%
    `interval`. Call a difference real only if its `verdict` does.
    """
    if by in ("day", "week", "month"):
        series = get(agent, "/analytics/trends", agent=agent, step=by)["series"]
        points = next(each["points"] for each in series if (each["kind"], each["key"]) == ("grade", "pass"))
        return result(agent, {"pass_rates": [pick(point, "since") | _rate(point) for point in points]})
    if by == "criterion":
        changes = get(agent, "/analytics/changes", agent=agent, compare=period)["changes"]
        rows = [
            pick(each, criterion_id="key", criterion="name") | _change(each)
            for each in changes
            if each["kind"] == "criterion" and not each["segment"]
        ]
        return result(agent, {"failure_rates": rows})
    found = get(agent, "/analytics/segments", agent=agent, by=by, compare=period)
    rows = [_segment(by, each) | _change(each) for each in found["segments"]]
    return result(
        agent,
        {"pass_rates": rows},
        f"{found['left_out']} segments with fewer failures are left out." if found["left_out"] else None,
        "Only the latest conversations of each period are counted." if found["is_partial"] else None,
    )


def summarize_data_point(
    agent: Agent,
    data_point: Annotated[str, Field(description="Its name, from get_metrics.")],
    filters: Filters = NO_FILTERS,
) -> str:
    """Give the count, sum, average and distribution of a data point, over all time unless filtered.

    A data point is a value that the judge extracts from each conversation, such as the amount refunded.
    """
    found = get(agent, f"data-points/{in_path(data_point)}", **filters.query())["data_point"]
    data = pick(found, "data_type", "count", "missing", "sum", "average", "min", "max", data_point="name")
    data["distribution"] = [
        pick(group, "low", "high", "count")
        | {"value": None if group["value"] is None else as_text({found["name"]: group["value"]})}
        for group in found["distribution"]
    ]
    return result(agent, data | {"with_rarer_values": found["others"]})


def list_topics(agent: Agent, days: Days = 30, page_size: PageSize = 20, cursor: Cursor = None) -> str:
    """List what users come for, with each topic's pass rate. Topics with the most failures come first.

    Pass a `topic_id` as the filter `topic` to find or count its conversations.
    """
    page = get(agent, "topics", days=days, page_size=page_size, cursor=cursor)
    rows = [
        pick(t, "count", "graded", "pass_rate", "new", topic_id="id", topic="name") for t in page["topics"]
    ]
    return result(agent, {"status": page["status"], "topics": rows}, next_page(page["next_cursor"]))


def _segment(by: str, row: dict[str, Any]) -> dict[str, Any]:
    """Give a segment's value under its own key, which tells redaction what kind of value it is."""
    if by == "topic":
        return pick(row, topic_id="value", topic="name")
    return {by: row["name"]}


def _change(row: dict[str, Any]) -> dict[str, Any]:
    return {"now": _rate(row["now"]), "before": _rate(row["before"]), "verdict": row["verdict"]}


def _rate(point: dict[str, Any]) -> dict[str, Any]:
    return pick(point, "hits", "count", "rate", "interval") if point["count"] else {"count": 0}
