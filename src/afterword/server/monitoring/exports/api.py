from typing import Literal

from django.http import HttpRequest, StreamingHttpResponse
from django.utils import timezone
from ninja import Query, Router, Schema
from pydantic import Field

from afterword.core.errors import InputError, Problem
from afterword.core.grade import Grade
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.query.ordering import Order
from afterword.server.grading.evaluations.query.segment_filters import ANY_METADATA, read_metadata
from afterword.server.grading.evaluations.views.filter_form import FilterForm
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.monitoring.analytics.periods import Zone
from afterword.server.monitoring.exports import audit, tables
from afterword.server.monitoring.exports.download import download
from afterword.server.monitoring.exports.training.archive import archive
from afterword.server.monitoring.exports.training.options import Options
from afterword.server.platform.accounts.key_auth import READER
from afterword.server.platform.web.parameters import documented_query
from afterword.server.setup.agents.services import find_agent

router = Router(tags=["Export"])

# An export takes the address of any list: its filters, and the parameters that arrange its page.
_OF_A_LIST = documented_query(
    *(name for name in FilterForm.base_fields if name != "agent"),
    ANY_METADATA,
    "where",
    "sort",
    "column",
    "view",
)
_GRADES = {grade.label.lower(): grade.value for grade in Grade}


class ExportQuery(Schema):
    session_id: list[str] = Field(default=[], max_length=1_000, description="Only these conversations.")
    page: Literal["chats", "evaluations"] = Field(
        default="chats", description="The Evaluations page leaves out conversations that have had no run."
    )
    time_zone: Zone = Field(default="UTC", description="Of the days in `period`, `first_day` and `last_day`.")
    end_mark: str = Field(
        default="",
        pattern=r"^[0-9a-f]{0,64}$",
        description="Sent back after the file, to show that it is whole.",
    )


class TableQuery(ExportQuery):
    format: tables.Format
    transcripts: bool = False


class TrainingQuery(ExportQuery, Options):
    pass


@router.get("/agents/{agent_id}/export", auth=READER, openapi_extra=_OF_A_LIST)
def export_evaluations(
    request: HttpRequest, agent_id: str, query: Query[TableQuery]
) -> StreamingHttpResponse:
    """Streams a row for each conversation. It takes the filters and the `sort` in a list's address."""
    selection, order = _selection_and_order(request, agent_id, query)
    pieces = tables.export(selection, order, query.format, query.transcripts, timezone.get_current_timezone())
    audit.note_table(request, selection, query.transcripts)
    return download(f"{agent_id}-evaluations", query.format, pieces, query.end_mark)


@router.get("/agents/{agent_id}/training-data", auth=READER, openapi_extra=_OF_A_LIST)
def export_training_data(
    request: HttpRequest, agent_id: str, query: Query[TrainingQuery]
) -> StreamingHttpResponse:
    """Streams a zip archive: examples to train and to test on, their labels, and what was left out."""
    selection, _ = _selection_and_order(request, agent_id, query)
    pieces = archive(selection, Options(**query.model_dump()))
    audit.note_training_data(request, selection, query)
    return download(f"{agent_id}-{query.kind}", "zip", pieces, query.end_mark)


def _selection_and_order(request: HttpRequest, agent_id: str, query: ExportQuery) -> tuple[Filter, Order]:
    """Turn the query into a filter and an order, as a list's page does."""
    given = request.GET.copy()
    read_metadata(given)  # Read before the form does, so that an error names its parameter.
    given["agent"] = find_agent(agent_id).id
    given["grade"] = _GRADES.get(given.get("grade", "").lower(), given.get("grade", ""))
    if (given.get("first_day") or given.get("last_day")) and not given.get("period"):
        given["period"] = "dates"
    form = FilterForm(given, also=list(given))  # The API has already refused unknown parameters.
    # Only the days depend on the zone: `since` and `until` were read above, as UTC.
    with timezone.override(query.time_zone):
        selection = form.selection(has_run=query.page == "evaluations")
    order = form.sorting or Order.natural(selection)
    if form.errors:
        places = {name: name.replace("__all__", "where") for name in form.errors}
        raise InputError(*(Problem(place, str(form.errors[name][0])) for name, place in places.items()))
    if query.session_id:
        named = Conversation.objects.filter(agent=agent_id, external_id__in=query.session_id)
        found = dict(named.values_list("external_id", "pk"))
        if missing := [name for name in query.session_id if name not in found]:
            raise InputError.at("session_id", f"the agent has no conversation {missing[0]!r}")
        selection.ids = list(found.values())
    return selection, order
