"""Fetch conversations from LangSmith, and write grades back as feedback.

Runs are read through version 2 of its API. A self-hosted LangSmith before 0.16 has only version 1.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import cached_property, partial
from typing import Any
from urllib.parse import quote

from pydantic import Field, SecretStr

from afterword.core.conversation import TRACE_IDS
from afterword.core.errors import InputError
from afterword.formats.conversations.traces import Span, langsmith
from afterword.formats.conversations.traces.platform_fields import utc_time
from afterword.sources import tracing
from afterword.sources.base import GradeReport, SourceError
from afterword.sources.http import Api, StatusError
from afterword.sources.trace_checksums import ListedProject
from afterword.sources.tracing import (
    GRADE_NAME,
    SCORES,
    Address,
    Record,
    Records,
    TracingSource,
    grade_id,
    pages,
)

LIST_SIZE = 1000
CONTENT_SIZE = 200
VERSION_1_SIZE = 100  # The most that version 1 allows.
LONGEST_QUERY = timedelta(days=400)  # LangSmith refuses more than 401.

_LISTED = ("id", "trace_id", "thread_id", "dotted_order", "start_time", "end_time")
_CONTENT = (
    *(*_LISTED, "name", "run_type", "status", "error", "inputs", "outputs", "extra", "tags"),
    *("prompt_tokens", "completion_tokens", "total_cost"),
)


class LangSmith(TracingSource):
    kind = "langsmith"
    title = "LangSmith"
    help = "In LangSmith, open Settings, then API Keys, and create a key for your project's workspace."

    url: Address = Field(
        default="https://api.smith.langchain.com",
        title="Address",
        description="Of the API. For the EU region, https://eu.api.smith.langchain.com.",
    )
    api_key: SecretStr = Field(min_length=1, title="API key", description="It starts with lsv2_.")
    project: str = Field(min_length=1, title="Project", description="The name of the tracing project.")
    workspace_id: str = Field(
        default="", title="Workspace ID", description="Only for a key that reaches several workspaces."
    )

    @contextmanager
    def connect(self) -> Iterator["_Project"]:
        headers = {"X-API-Key": self.api_key.get_secret_value(), "X-Tenant-Id": self.workspace_id}
        url = self.url.removesuffix("/v1").removesuffix("/api")
        with Api(self.title, f"{url}/api/", headers={k: v for k, v in headers.items() if v}) as api:
            yield _Project(api, self.project, url)

    def write_back(self, report: GradeReport) -> None:
        """Put the grade on the conversation's first trace, which stays the same when a thread goes on."""
        with self.connect() as project:
            api, feedback_id = project.api, grade_id(project.details["id"], report)
            if report.grade is None:
                api.request("DELETE", f"v1/feedback/{feedback_id}", allowed=(404,))
                return
            grade = {"score": SCORES[report.grade], "value": report.grade, "comment": report.comment}
            try:
                api.request("PATCH", f"v1/feedback/{feedback_id}", json=grade)
            except StatusError as error:
                if error.status != 404:
                    raise
                trace_id = next(iter(report.metadata.get(TRACE_IDS, ())), report.conversation_id)
                feedback = {
                    "id": feedback_id,
                    "key": GRADE_NAME,
                    "run_id": trace_id,
                    "trace_id": trace_id,
                    "session_id": project.details["id"],
                    "feedback_source": {"type": "model"},
                    "extend_trace_retention": False,  # A trace that is kept longer costs more.
                }
                api.request("POST", "v1/feedback", json=feedback | grade)


class _Project(ListedProject):
    def __init__(self, api: Api, name: str, url: str) -> None:
        self.api = api
        self._name = name
        self._site = url.replace("api.smith.langchain.com", "smith.langchain.com")
        self._is_version_1 = False

    @cached_property
    def details(self) -> dict[str, Any]:
        match self.api.request("GET", "v1/sessions", params={"name": self._name, "limit": 1}):
            case [{"id": str(), "tenant_id": str()} as details, *_]:
                return dict(details)
        raise SourceError(f"LangSmith has no project named {self._name!r} for this key.", permanent=True)

    def listing(self, start: datetime, end: datetime, token: str | None) -> Records:
        return self._runs(_LISTED, token, start=start, end=end)

    def records(self, trace_ids: list[str]) -> Iterator[Record]:
        return pages(partial(self._runs, _CONTENT, condition=f"in(trace_id, {json.dumps(trace_ids)})"))

    def session_traces(self, session_ids: list[str]) -> Iterator[str]:
        each = [f"eq(thread_id, {json.dumps(id_, ensure_ascii=False)})" for id_ in session_ids]
        condition = each[0] if len(each) == 1 else f"or({', '.join(each)})"
        return (record.trace_id for record in pages(partial(self._runs, _LISTED, condition=condition)))

    def span(self, record: Record) -> Span | InputError:
        return langsmith.run_span(record.data)

    def link(self, first: Record, session_id: str | None) -> str:
        project = f"{self._site}/o/{self.details['tenant_id']}/projects/p/{self.details['id']}"
        return f"{project}/r/{quote(first.span_id, safe='')}"

    def total(self, start: datetime, end: datetime) -> int:
        query = {"session": [self.details["id"]], "start_time": start.isoformat()}
        return int(self.api.request("POST", "v1/runs/stats", json=query)["run_count"])

    def _runs(
        self,
        fields: tuple[str, ...],
        token: str | None,
        condition: str | None = None,
        start: datetime | None = None,
        end: datetime | None = None,
    ) -> Records:
        # A whole day keeps the query the same from one page to the next.
        latest = end or tracing.now().replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=1)
        start = max(start or latest - LONGEST_QUERY, latest - LONGEST_QUERY)
        project_id = self.details["id"]
        if not self._is_version_1:
            query = {
                "project_ids": [project_id],
                "selects": [field.upper() for field in fields],
                "min_start_time": start.isoformat(),
                "max_start_time": latest.isoformat(),
                "page_size": LIST_SIZE if fields == _LISTED else CONTENT_SIZE,
            }
            if reply := self._query(
                "v2", query | {"filter": condition, "cursor": token}, allowed=(404, 405, 501)
            ):
                return _records(reply["items"] or []), reply.get("next_cursor")
            self._is_version_1 = True
        query = {
            "session": [project_id],
            "select": list(fields),
            "start_time": start.isoformat(),
            "filter": f'lt(start_time, "{end.isoformat()}")' if end else condition,
            "limit": VERSION_1_SIZE,
        }
        reply = self._query("v1", query | {"cursor": token})
        return _records(reply["runs"]), reply["cursors"].get("next")

    def _query(self, version: str, query: dict[str, Any], allowed: tuple[int, ...] = ()) -> Any:
        body = {key: value for key, value in query.items() if value}
        return self.api.request("POST", f"{version}/runs/query", allowed, json=body)


def _records(runs: list[dict[str, Any]]) -> list[Record]:
    return [
        Record(
            trace_id=langsmith.trace_id(run),
            span_id=run["id"],
            parent_id=langsmith.parent_id(run),
            session_id=str(thread) if (thread := langsmith.thread_id(run)) else None,
            start=start,
            end=utc_time(run.get("end_time")),
            data=run,
        )
        for run in runs
        if (start := utc_time(run["start_time"]))
    ]
