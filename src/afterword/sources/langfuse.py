"""Fetch conversations from Langfuse, and write grades back as scores.

Langfuse Cloud and Langfuse 4 are read through the Observations API v2. A self-hosted Langfuse 3 does not
have it, and is read through the traces API, which later versions have dropped.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from typing import Any
from urllib.parse import quote

from pydantic import Field, SecretStr

from afterword.core.errors import InputError
from afterword.formats.conversations.traces import Span, langfuse
from afterword.formats.conversations.traces.platform_fields import utc_time
from afterword.sources.base import GradeReport, SourceError
from afterword.sources.http import Api, StatusError
from afterword.sources.trace_checksums import ListedProject
from afterword.sources.tracing import (
    GRADE_NAME,
    STARTED_AT,
    Address,
    Record,
    Records,
    TracingSource,
    grade_id,
    is_session,
    pages,
)

LIST_SIZE = 1000
CONTENT_SIZE = 200
TRACE_LIST_SIZE = 100  # The most that Langfuse 3 allows.
_CONTENT = "core,basic,io,metadata,model,usage,trace_context"


class Langfuse(TracingSource):
    kind = "langfuse"
    title = "Langfuse"
    help = "In your Langfuse project, open Settings, then API Keys, and create a pair of keys."

    url: Address = Field(
        default="https://cloud.langfuse.com",
        title="Address",
        description="For the US region, https://us.cloud.langfuse.com.",
    )
    public_key: str = Field(min_length=1, title="Public key", description="It starts with pk-lf-.")
    secret_key: SecretStr = Field(min_length=1, title="Secret key", description="It starts with sk-lf-.")
    environment: str = Field(
        default="", title="Environment", description="Such as production. Leave it empty for all."
    )

    @contextmanager
    def connect(self) -> Iterator["_Project"]:
        with self._api() as api:
            yield _Project(api, self)

    def write_back(self, report: GradeReport) -> None:
        score_id = grade_id(self.kind, report)
        with self._api() as api:
            if report.grade is None:
                api.request("DELETE", f"scores/{score_id}", allowed=(404,))
                return
            score = {
                "id": score_id,
                "timestamp": report.metadata.get(STARTED_AT),  # A score is replaced only if this is the same.
                "sessionId" if is_session(report) else "traceId": report.conversation_id,
                "name": GRADE_NAME,
                "dataType": "CATEGORICAL",
                "value": report.grade,
                "comment": report.comment,
                "environment": report.metadata.get("environment"),
            }
            reply = api.request("POST", "scores", json={key: value for key, value in score.items() if value})
            if isinstance(reply, dict) and reply.get("rejected"):
                raise SourceError("Langfuse rejected the score.")

    @property
    def site(self) -> str:
        """Return the address of Langfuse's pages, even if the API's address was given."""
        return self.url.removesuffix("/api/public")

    def _api(self) -> Api:
        keys = (self.public_key, self.secret_key.get_secret_value())
        return Api(self.title, f"{self.site}/api/public/", auth=keys)


class _Project(ListedProject):
    def __init__(self, api: Api, source: Langfuse) -> None:
        self._api = api
        self._source = source
        self._is_version_3 = False

    def listing(self, start: datetime, end: datetime, token: str | None) -> Records:
        times = [_condition("startTime", ">=", start), _condition("startTime", "<", end)]
        if found := self._observations(times, "core,basic", LIST_SIZE, token):
            return found
        traces, token = self._traces(token, fromTimestamp=_time(start), toTimestamp=_time(end))
        records = []
        for trace in traces:
            revision = repr((sorted(trace.get("observations") or []), trace.get("latency")))
            records += self._records([next(langfuse.observation_rows(trace))[1]], revision)
        return records, token

    def records(self, trace_ids: list[str]) -> Iterator[Record]:
        yield from self._all_observations("traceId", trace_ids, _CONTENT, CONTENT_SIZE)
        for trace_id in trace_ids if self._is_version_3 else []:
            if trace := self._api.request("GET", f"traces/{quote(trace_id, safe='')}", allowed=(404,)):
                yield from self._records([row for _, row in langfuse.observation_rows(trace)])

    def session_traces(self, session_ids: list[str]) -> Iterator[str]:
        for record in self._all_observations("sessionId", session_ids, "core,basic", LIST_SIZE):
            yield record.trace_id
        for session_id in session_ids if self._is_version_3 else []:
            yield from (trace["id"] for trace in pages(partial(self._traces, sessionId=session_id)))

    def span(self, record: Record) -> Span | InputError:
        return langfuse.observation_span(record.data)

    def link(self, first: Record, session_id: str | None) -> str:
        page = ("sessions", session_id) if session_id else ("traces", first.trace_id)
        project = first.data.get("projectId") or self._api.request("GET", "projects")["data"][0]["id"]
        path = "/".join(quote(part, safe="", errors="replace") for part in ("project", project, *page))
        return f"{self._source.site}/{path}"

    def total(self, start: datetime, end: datetime) -> int:
        times = {"fromTimestamp": _time(start), "toTimestamp": _time(end)}
        if self._is_version_3:
            reply = self._api.request("GET", "traces", params=times | self._environment() | {"limit": 1})
            return int(reply["meta"]["totalItems"])
        filters = [_condition(key, "any of", [value]) for key, value in self._environment().items()]
        query = {"view": "observations", "metrics": [{"measure": "count", "aggregation": "count"}]}
        params = {"query": json.dumps(query | times | {"filters": filters})}
        return int(self._api.request("GET", "v2/metrics", params=params)["data"][0]["count_count"])

    def _all_observations(self, column: str, ids: list[str], fields: str, limit: int) -> Iterator[Record]:
        conditions = [_condition(column, "any of", ids)]
        return pages(lambda token: self._observations(conditions, fields, limit, token) or ([], None))

    def _observations(
        self, conditions: list[Any], fields: str, limit: int, token: str | None
    ) -> Records | None:
        """Return a page of observations, or None if this is Langfuse 3."""
        if self._is_version_3:
            return None
        params = {"filter": json.dumps(conditions), "fields": fields, "limit": limit, **self._environment()}
        try:
            reply = self._api.request(
                "GET", "v2/observations", params=params | ({"cursor": token} if token else {})
            )
        except StatusError as error:
            if error.status not in (404, 501):
                raise
            self._is_version_3 = True
            return None
        return self._records(reply["data"]), reply["meta"].get("cursor")

    def _traces(self, token: str | None, **filters: str) -> tuple[list[dict[str, Any]], str | None]:
        # With the oldest first, a new trace moves no other to another page.
        page = int(token) if token and token.isdecimal() else 1
        params = {"page": page, "limit": TRACE_LIST_SIZE, "orderBy": "timestamp.asc"}
        params |= {"fields": "core,observations,metrics", **filters, **self._environment()}
        reply = self._api.request("GET", "traces", params=params)
        return reply["data"], str(page + 1) if page < reply["meta"]["totalPages"] else None

    def _environment(self) -> dict[str, Any]:
        return {"environment": self._source.environment} if self._source.environment else {}

    def _records(self, rows: list[dict[str, Any]], revision: str = "") -> list[Record]:
        return [
            Record(
                trace_id=row["traceId"],
                span_id=row["id"],
                parent_id=None if langfuse.is_root(row) else row["parentObservationId"],
                session_id=row.get("sessionId") or None,
                start=start,
                end=utc_time(row.get("endTime")) or (start if row["type"] == "EVENT" else None),
                data=row,
                revision=revision,
            )
            for row in rows
            # Langfuse traces its own judges and experiments in environments with this prefix.
            if not (row.get("environment") or "").startswith("langfuse")
            and (start := utc_time(row["startTime"]))
            and row.get("traceId")
        ]


def _condition(column: str, operator: str, value: datetime | list[str]) -> dict[str, Any]:
    if isinstance(value, datetime):
        return {"type": "datetime", "column": column, "operator": operator, "value": _time(value)}
    return {"type": "stringOptions", "column": column, "operator": operator, "value": value}


def _time(time: datetime) -> str:
    return time.isoformat(timespec="milliseconds").replace("+00:00", "Z")
