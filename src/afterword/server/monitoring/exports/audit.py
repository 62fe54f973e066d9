"""Says in an export's audit entry what it held. The log is never erased, so typed values stay out of it."""

from datetime import datetime

from django.http import HttpRequest
from django.template.defaultfilters import pluralize

from afterword.core.grade import Grade
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.monitoring.exports.training.options import Options
from afterword.server.platform.audit.log import note
from afterword.server.platform.audit.wording import minute_in_utc

_FILTERS = {
    "criterion": "a failed criterion",
    "data": "data points",
    "ids": "chosen conversations",
    "search": "search words",
    "since": "ended from",
    "until": "ended before",
    "unsure_of": "a criterion that the judge was unsure of",
    "user_id": "end user",
    **dict.fromkeys(["min_latency_ms", "under_latency_ms"], "reply time"),
    **dict.fromkeys(["min_cost_usd", "under_cost_usd"], "cost"),
}
_GRADES: dict[str, str] = {grade.value: grade.label for grade in Grade}


def note_table(request: HttpRequest, selection: Filter, transcripts: bool) -> None:
    held = "grades and full transcripts" if transcripts else "grades and quotes but no transcripts"
    _note(request, selection, f"{_conversations(selection)}, with {held}")


def note_training_data(request: HttpRequest, selection: Filter, options: Options) -> None:
    _note(
        request, selection, f"{options.kind.heading}, with the text, drawn from {_conversations(selection)}"
    )


def _conversations(selection: Filter) -> str:
    count = selection.rows().count()
    return f"{count:,} conversation{pluralize(count)}"


def _note(request: HttpRequest, selection: Filter, contents: str) -> None:
    ids = {
        "agent_id": selection.agent,
        "user_id": selection.user_id,
        "conversation_id": selection.conversation,
    }
    given = selection.model_dump(exclude_defaults=True, exclude={"agent", "has_run", "up_to"})
    filters = "; ".join(dict.fromkeys(_in_words(name, value) for name, value in given.items()))
    note(request, contents=contents, **{k: v for k, v in (ids | {"filtered_by": filters}).items() if v})


def _in_words(name: str, value: object) -> str:
    words = _FILTERS.get(name, name.replace("_", " "))
    if isinstance(value, datetime):
        return f"{words} {minute_in_utc(value)}"
    return f"{words} {_GRADES[str(value)]}" if name == "grade" and value in _GRADES else words
