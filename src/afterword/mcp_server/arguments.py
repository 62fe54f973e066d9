"""The arguments that several tools share, and the one way in which tools read from the API."""

from typing import Annotated, Any, Literal
from urllib.parse import quote

from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel, ConfigDict, Field

from afterword.client.connection import Connection
from afterword.core.grade import Grade

Agent = Annotated[str, Field(pattern=r"^\w[\w.:@-]{0,99}$", description="An agent's id, from list_agents.")]
Id = Annotated[int, Field(ge=1, lt=2**63)]
Cursor = Annotated[str | None, Field(description="From the previous page's result.")]
PageSize = Annotated[int, Field(ge=1, le=25)]
Days = Annotated[int, Field(ge=1, le=3650, description="Count the conversations of this many recent days.")]

GRADES = {grade.value: grade.name.lower() for grade in Grade}  # The API's names, and those of the pages.


class Filters(BaseModel):
    """A conversation must meet every filter that is given."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    grade: Literal["pass", "warning", "critical"] | None = None
    search: str | None = Field(None, description="Words that the transcript holds.")
    issue: int | None = Field(None, description="An id from list_issues.")
    topic: str | None = Field(None, description="An id from list_topics.")
    criterion: str | None = Field(None, description="The id of a criterion that failed, from get_metrics.")
    tag: str | None = None
    version: str | None = Field(None, description="The agent's version.")
    user_id: str | None = None
    metadata: dict[str, str | bool] = Field({}, description='Exact values, such as {"plan": "gold"}.')
    where: list[str] = Field(
        [],
        description="Conditions on data points, such as `Amount:min:50`. The tests are is, contains, min, "
        "max, under, present and missing.",
    )
    since: str | None = Field(None, description="It ended at or after this ISO date or time, in UTC.")
    until: str | None = Field(None, description="It ended before this.")
    min_latency_ms: float | None = Field(None, description="Of the agent's slowest reply.")
    min_cost_usd: float | None = Field(None, description="The agent's own cost.")

    def query(self) -> dict[str, Any]:
        query = self.model_dump(exclude={"metadata"}) | {
            "grade": self.grade and Grade[self.grade.upper()].value
        }
        return query | {f"metadata.{key}": value for key, value in self.metadata.items()}


NO_FILTERS = Filters()


def get(agent: str, route: str, /, **query: Any) -> Any:
    params = {name: value for name, value in query.items() if value is not None}
    return Connection(agent).request("GET", route, params=params)


def post(agent: str, route: str, /, **body: Any) -> Any:
    return Connection(agent).request("POST", route, json={k: v for k, v in body.items() if v is not None})


def in_path(id: str) -> str:
    """Quote an id for a URL's path. Refuse one that a client, a proxy or the server would read as a route."""
    if not id or {".", ".."} & set(id.split("/")) or id.endswith("/messages"):
        raise ToolError("That cannot be an id. Copy one from an earlier result.")
    return quote(id, safe="")


def pick(row: dict[str, Any], *names: str, **renamed: str) -> dict[str, Any]:
    """Return the named fields of an API's reply, except for empty ones."""
    sources = renamed | {name: name for name in names}
    return {name: row[source] for name, source in sources.items() if row.get(source) not in (None, "", [])}
