"""Fetch conversations from Arize Phoenix, and write grades back as annotations."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from typing import Any
from urllib.parse import quote

from pydantic import Field, SecretStr

from afterword.core.errors import InputError
from afterword.formats.conversations.traces import Span, phoenix
from afterword.formats.conversations.traces.platform_fields import utc_time
from afterword.sources.base import Cursor, GradeReport, SourceError
from afterword.sources.http import Api, StatusError
from afterword.sources.tracing import (
    GRADE_NAME,
    SCORES,
    Address,
    Project,
    Record,
    Records,
    TracingSource,
    grade_id,
    is_session,
    pages,
)

PAGE_SIZE = 200
FIRST_PAGE_SIZE = 10  # Phoenix lists spans with their content, and often none is new.

_COUNT = """query ($id: ID!, $times: TimeRange) {
    node(id: $id) { ... on Project { recordCount(timeRange: $times) } }
}"""


class Phoenix(TracingSource):
    kind = "phoenix"
    title = "Phoenix"
    help = "If your Phoenix asks people to sign in, open its Settings and create an API key."

    url: Address = Field(
        title="Address",
        description="Such as http://localhost:6006, or https://app.phoenix.arize.com/s/YOUR-SPACE.",
    )
    api_key: SecretStr = Field(
        default=SecretStr(""), title="API key", description="Leave it empty if Phoenix has no sign-in."
    )
    project: str = Field(default="default", min_length=1, title="Project", description="Its name or its ID.")

    @contextmanager
    def connect(self) -> Iterator["_Project"]:
        key = self.api_key.get_secret_value()
        with Api(self.title, self.url, headers={"Authorization": f"Bearer {key}"} if key else {}) as api:
            yield _Project(api, self)

    def write_back(self, report: GradeReport) -> None:
        subject = "session" if is_session(report) else "trace"
        identity = {"name": GRADE_NAME, "identifier": grade_id(self.project, report)}
        with self.connect() as project:
            if report.grade is None:
                path = f"{project.path}/{subject}_annotations"
                # The name and the identifier select this one annotation. `delete_all` means "of any date".
                project.api.request("DELETE", path, params=identity | {"delete_all": True})
                return
            result = {"label": report.grade, "score": SCORES[report.grade], "explanation": report.comment}
            annotation = {f"{subject}_id": report.conversation_id, "annotator_kind": "LLM", "result": result}
            body = {"data": [identity | annotation]}
            project.api.request("POST", f"v1/{subject}_annotations", params={"sync": True}, json=body)


class _Project(Project):
    def __init__(self, api: Api, source: Phoenix) -> None:
        self.api = api
        self.path = f"v1/projects/{quote(source.project, safe='')}"
        self._source = source

    def changes(self, since: datetime, state: Cursor) -> tuple[list[str], bool]:
        """Go from the span that was stored last back to the one that the previous round began with.

        Phoenix lists spans in the order of their arrival, so this finds a span however late it comes.
        """
        token, known = state.get("token"), state.get("known")
        limit = FIRST_PAGE_SIZE if known and not token else PAGE_SIZE
        records, next_token = self._spans(token, start_time=since.isoformat(), limit=limit)
        marks = [f"{record.data['id']} {record.span_id}" for record in records]
        if not token:
            state["newest"] = marks[0] if marks else known
        if known in marks:
            records, next_token = records[: marks.index(known)], None
        state.update(token=next_token, known=known if next_token else state["newest"])
        return [record.trace_id for record in records], not next_token

    def listing(self, start: datetime, end: datetime, token: str | None) -> Records:
        return self._spans(token, start_time=start.isoformat(), end_time=end.isoformat())

    def records(self, trace_ids: list[str]) -> Iterator[Record]:
        for record in pages(partial(self._spans, trace_id=trace_ids)):
            if record.trace_id not in trace_ids:
                raise SourceError(
                    "This Phoenix is too old to list a trace's spans. Upgrade it.", permanent=True
                )
            yield record

    def session_traces(self, session_ids: list[str]) -> Iterator[str]:
        traces = pages(partial(self._page, "traces", session_identifier=session_ids, limit=1000))
        return (trace["trace_id"] for trace in traces)

    def span(self, record: Record) -> Span | InputError:
        return phoenix.read_span(record.data)

    def link(self, first: Record, session_id: str | None) -> str:
        page, id_ = ("sessions", session_id) if session_id else ("traces", first.trace_id)
        return f"{self._source.url}/redirects/{page}/{quote(id_, safe='', errors='replace')}"

    def total(self, start: datetime, end: datetime) -> int:
        times = {"start": start.isoformat(), "end": end.isoformat()}
        variables = {"id": self.api.request("GET", self.path)["data"]["id"], "times": times}
        reply = self.api.request("POST", "graphql", json={"query": _COUNT, "variables": variables})
        return int(reply["data"]["node"]["recordCount"])

    def _spans(self, token: str | None, **params: Any) -> Records:
        spans, token = self._page("spans", token, **{"limit": PAGE_SIZE} | params)
        records = [
            Record(
                trace_id=span["context"]["trace_id"],
                span_id=span["context"]["span_id"],
                parent_id=span.get("parent_id") or None,
                session_id=str(span["attributes"].get("session.id", "")).strip() or None,
                start=start,
                end=utc_time(span["end_time"]),
                data=span,
            )
            for span in spans
            if (start := utc_time(span["start_time"]))
        ]
        return records, token

    def _page(self, subject: str, token: str | None, **params: Any) -> tuple[list[Any], str | None]:
        try:
            cursor = {"cursor": token} if token else {}
            reply = self.api.request("GET", f"{self.path}/{subject}", params=params | cursor)
        except StatusError as error:
            if error.status != 404:
                raise
            message = f"Phoenix has no project named {self._source.project!r} at this address."
            raise SourceError(message, permanent=True) from None
        return reply["data"], reply.get("next_cursor")
