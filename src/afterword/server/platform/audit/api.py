from django.http import HttpRequest, StreamingHttpResponse
from ninja import Query, Router, Schema
from pydantic import Field

from afterword.server.platform.audit.search import EntryFilter, EntryOut, Format, download

router = Router(tags=["Audit log"])


class AuditQuery(EntryFilter):
    page_size: int = Field(default=100, ge=1, le=1_000)
    cursor: str | None = Field(default=None, pattern=r"^[0-9]{1,18}$")


class ExportQuery(EntryFilter):
    format: Format


class EntryList(Schema):
    entries: list[EntryOut]
    next_cursor: str | None


@router.get("/audit-log", response=EntryList)
def list_audit_entries(request: HttpRequest, query: Query[AuditQuery]) -> EntryList:
    """Lists entries, newest first. It needs an admin key for all agents."""
    entries, cursor = query.page(int(query.cursor) if query.cursor else None, query.page_size)
    return EntryList(entries=EntryOut.of_all(entries), next_cursor=str(cursor) if cursor else None)


@router.get("/audit-log/export")
def export_audit_entries(request: HttpRequest, query: Query[ExportQuery]) -> StreamingHttpResponse:
    """Streams every entry that matches."""
    return download(request, query, query.format)
