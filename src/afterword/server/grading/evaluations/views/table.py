"""A list's columns and rows. Cells are worded here, which is quicker than in a template."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from django.utils.html import format_html

from afterword.core.grade import Grade
from afterword.core.metadata import metadata_values
from afterword.core.rubric import DataPoint, DataType
from afterword.core.text import shorten
from afterword.server.grading.evaluations.models import ConversationSummary, State
from afterword.server.grading.evaluations.query.data_points import NUMERIC, namesakes_of, shown
from afterword.server.grading.evaluations.query.names import names_of
from afterword.server.grading.evaluations.rollups.counts import RollupKind
from afterword.server.grading.evaluations.segments.values import COST, LATENCY, METADATA
from afterword.server.grading.evaluations.views.chips import RANGES
from afterword.server.grading.evaluations.views.filter_form import FilterForm
from afterword.server.grading.evaluations.views.findings import headline
from afterword.server.grading.evaluations.views.record import delay, dollars

BUILT_IN = {
    "agent": "Agent",
    "tags": "Tags",
    "issue": "Issue",
    "topic": "Topic",
    "sentiment": "Sentiment",
    "version": "Agent version",
    "user_id": "User",
    "messages": "Messages",
    **RANGES,
}
MAX_COLUMNS = 40
MAX_CELL = 200
# Only what a row shows. Building model instances is much of a list's cost.
LOADED = ConversationSummary.objects.select_related("conversation", "current").only(
    *("agent", "latest", "at", "state", "reason", "grade", "sentiment", "version"),
    *("corrected", "added_tags", "removed_tags", "counted"),
    *(f"current__{name}" for name in ("status", "error_code", "revision", "details")),
    *(f"conversation__{name}" for name in ("external_id", "revision", "preview", "message_count")),
    *(f"conversation__{name}" for name in ("user_id", "metadata", LATENCY, COST)),
)

_Reader = Callable[[ConversationSummary], str]
_READERS: dict[str, _Reader] = {
    "tags": lambda row: ", ".join(row.tags),
    "sentiment": lambda row: row.sentiment.capitalize(),
    "version": lambda row: row.version,
    "user_id": lambda row: row.conversation.user_id,
    "messages": lambda row: f"{row.conversation.message_count:,}",
    LATENCY: lambda row: "" if (ms := row.conversation.latency_ms) is None else delay(ms),
    COST: lambda row: "" if (usd := row.conversation.cost_usd) is None else dollars(usd),
}


@dataclass(frozen=True)
class Column:
    label: str
    read: _Reader
    is_numeric: bool = False
    sorted: str = ""  # The value for `aria-sort`, if the list can be sorted by it.
    next_sort: str | None = None


@dataclass(frozen=True)
class Row:
    summary: ConversationSummary
    id: str
    title: str
    notes: list[str]
    cells: list[tuple[Column, str]]


def chosen_columns(form: FilterForm, several_agents: bool) -> list[str]:
    """Return the names of the chosen columns, and of the data points that the list filters or sorts by."""
    needed = [condition.point.id for condition in form.conditions]
    needed += [form.sorting.point.id] if form.sorting and form.sorting.point else []
    default = [] if needed else ["agent", "tags"] if several_agents else ["tags"]
    return list(dict.fromkeys([*(form.query.getlist("column") or default), *needed]))[:MAX_COLUMNS]


def columns_of(form: FilterForm, names: list[str], rows: Sequence[ConversationSummary]) -> Iterator[Column]:
    """Yield the columns. A name that is none of them, such as a removed data point's, is left out."""
    points = form.points if form.query.keys() & {"column", "where", "sort"} else {}
    for name in names:
        if name in points:
            yield _data_column(form, points[name])
        elif name in _READERS:
            yield Column(BUILT_IN[name], _READERS[name], is_numeric=name in ("messages", *RANGES))
        elif name == "agent":
            yield Column(BUILT_IN[name], lambda row: form.agents.get(row.agent_id, ""))
        elif name in BUILT_IN:
            yield Column(BUILT_IN[name], _names_reader(RollupKind(name), rows))
        elif name.startswith(METADATA):
            yield _metadata_column(name.removeprefix(METADATA))


def is_unsure(summary: ConversationSummary) -> bool:
    """Tell whether any criterion is undecided. `counted` is quicker, but empty just after an upgrade."""
    if summary.counted:
        return RollupKind.UNSURE in summary.counted
    return bool(summary.result and summary.result.unsure())


def row_of(summary: ConversationSummary, columns: list[Column], by_summary: bool) -> Row:
    conversation, run = summary.conversation, summary.current
    summarised = run.details.get("summary") if by_summary and run else ""
    title = summarised or conversation.preview or conversation.external_id
    cells = [(column, shorten(column.read(summary), MAX_CELL) or "–") for column in columns]
    return Row(summary, str(summary.pk), title, list(_notes(summary)), cells)


def _notes(summary: ConversationSummary) -> Iterator[str]:
    """Yield what went wrong, and anything that makes the grade less than final."""
    if summary.is_corrected:
        yield "Corrected by a person"
    if summary.is_outdated:
        yield "Outdated"
    # Most rows are a plain Pass, whose result need not be parsed.
    if (summary.grade != Grade.PASS or is_unsure(summary)) and (result := summary.result):
        if result.grade and result.grade is not Grade.PASS:
            yield format_html(
                '<span class="cause {}">{}</span>', result.grade.label.lower(), headline(result)
            )
        if doubts := result.unsure() if result.grade is Grade.PASS else result.other_doubts:
            yield f"Unsure of {', '.join(criterion.name for criterion in doubts)}"
    if summary.awaits_judge:
        yield "Waiting for the judge"
    elif summary.grade and summary.state in (State.WAITING, State.ACTIVE):
        yield "Being evaluated again" if summary.state == State.WAITING else "Still going on"
    if summary.reason:
        yield summary.explanation


def _data_column(form: FilterForm, point: DataPoint) -> Column:
    """Its heading cycles through both directions and no sort. Only text starts ascending."""
    sorts = [point.id, f"-{point.id}"][:: 1 if point.data_type is DataType.STRING else -1]
    way, following = "none", list[str | None]([*sorts, None])
    if form.sorting and form.sorting.point == point:
        way = "descending" if form.sorting.descending else "ascending"
        following = following[sorts.index(f"-{point.id}" if form.sorting.descending else point.id) + 1 :]
    is_numeric = point.data_type in NUMERIC
    ids = [each.id for each in (point, *namesakes_of(point, form.points))]

    def read(row: ConversationSummary) -> str:
        return next((shown(value) for id, value in row.values.items() if id in ids), "")

    return Column(point.name, read, is_numeric, way, following[0])


def _metadata_column(key: str) -> Column:
    return Column(key, lambda row: ", ".join(metadata_values(row.conversation.metadata).get(key, [])))


def _names_reader(kind: RollupKind, rows: Sequence[ConversationSummary]) -> _Reader:
    """Look up the issues or the topics of a whole page at once."""
    names = names_of(kind, {id for row in rows for id in row.counted.get(kind, [])})
    return lambda row: ", ".join(names[id] for id in row.counted.get(kind, []) if id in names)
